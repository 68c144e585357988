#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "carom/analysis/tolerance.hpp"
#include "carom/math/constants.hpp"

namespace carom {

/// A row of a trajectory, a collision log or totals.
struct TableRow {
    /// A blank is empty text.
    using Cell = std::variant<double, std::string>;

    double time = 0;
    std::string id{};       ///< the body, or `a` in a log; empty where rows name none
    std::string partner{};  ///< `b` in a log
    std::vector<Cell> cells{};
    std::size_t line = 0;  ///< in its file; 0 if it has none
};

/// One of two tables that are compared. It indexes pairs of things.
struct Side {
    std::size_t index;

    static const Side expected;
    static const Side got;

    [[nodiscard]] constexpr Side other() const { return {1 - index}; }
    friend constexpr bool operator==(Side, Side) = default;
};

inline constexpr Side Side::expected{0};
inline constexpr Side Side::got{1};

/// Times that differ only as two ways of working out the same time do, by some thousands of
/// roundings. This is no tolerance of the user's, and never changes.
[[nodiscard]] inline bool same_instant(double a, double b) {
    return Tolerance{0, 1e-12}.agree(a, b);
}

/// An id as a number is spelt. Spreadsheets and numpy write 7 as 7.0 or 7e+00, and 007 as 7.
[[nodiscard]] std::string plain_id(const std::string& id);

/// The same for all rows about one body, or about one pair in either order.
[[nodiscard]] std::string subject_key(const TableRow& row);

/// Pairs up the rows of two tables as they stream in. Two rows about one subject are partners if
/// each has the other table's nearest time, and those of one instant pair up in order. So the
/// tolerance never chooses a partner, but only says whether it is near enough, and a looser one
/// can only turn two strays into a pair. Only rows whose partner is still in doubt are held.
class RowPairing {
public:
    /// Hears of every row once, in order of time.
    class Judge {
    public:
        virtual ~Judge() = default;
        virtual void on_pair(const TableRow& expected, TableRow& got) = 0;
        virtual void on_stray(Side side, TableRow& row) = 0;
    };

    RowPairing(Tolerance times, Judge& judge) : times_(times), judge_(judge) {}
    RowPairing(const RowPairing&) = delete;
    RowPairing& operator=(const RowPairing&) = delete;

    [[nodiscard]] const Tolerance& times() const { return times_; }

    void add(Side side, TableRow row);

    /// Says that no more rows of this side come before `time`.
    void reach(Side side, double time);

    /// The judge has heard of all rows before this time.
    [[nodiscard]] double frontier() const;

private:
    using Place = std::pair<double, std::uint64_t>;  ///< a time, and the order of arrival

    /// The rows of one subject on one side.
    struct Series {
        std::map<Place, TableRow> waiting;
        double last_judged = -infinity;
    };
    using Subject = std::array<Series, 2>;

    [[nodiscard]] bool is_ruled_out(const Subject& subject, Side side, double time,
                                    double partner_time) const;
    bool judge_oldest();
    TableRow take_oldest(Series& series);
    void forget_idle_subjects();

    Tolerance times_;
    Judge& judge_;
    std::unordered_map<std::string, Subject> subjects_;
    std::size_t most_subjects_ = 0;  ///< before the idle ones are next forgotten
    std::map<Place, std::pair<Subject*, Side>> waiting_;
    std::array<double, 2> reached_{-infinity, -infinity};
    std::uint64_t arrivals_ = 0;
};

}  // namespace carom
