#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "carom/analysis/findings.hpp"
#include "carom/analysis/tolerance.hpp"
#include "carom/math/constants.hpp"

namespace carom {

/// A row of a trajectory, a collision log or totals.
struct TableRow {
    using Cell = std::variant<double, std::string>;

    double time = 0;
    std::string id{};       ///< the body, or `a` in a log; empty where rows name none
    std::string partner{};  ///< `b` in a log
    std::vector<Cell> cells{};
    std::size_t line = 0;  ///< in its file; 0 if it has none
};

/// Pairs up the rows of two tables as they stream in, by time and ids, and compares each pair.
/// Each side must come in order of time, but the rows of one instant may come in any order. Only
/// rows whose partner may yet arrive are held.
class Comparison {
public:
    enum Side : std::uint8_t { expected, got };

    struct Rules {
        std::vector<std::string> columns;  ///< of the cells
        Tolerance numbers;
        Tolerance times;
        double until = infinity;             ///< a later row may go without a partner
        std::array<std::string, 2> files{};  ///< of the two sides, for rows that have a line
    };

    explicit Comparison(Rules rules) : rules_(std::move(rules)) {}

    void add(Side side, TableRow row);

    /// Says that no more rows of this side come before `time`.
    void reach(Side side, double time);

    /// Ends both sides.
    [[nodiscard]] Findings finish();

private:
    using Key = std::pair<std::string, std::string>;

    struct Waiting;
    using Index = std::multimap<Key, std::list<Waiting>::iterator>;

    struct Waiting {
        TableRow row;
        std::uint64_t arrival;
        Index::iterator entry;
    };

    /// The rows of one side that have no partner yet, oldest first.
    struct Queue {
        std::list<Waiting> rows;
        Index index;
        double reached = -infinity;
    };

    /// While the first difference is a row with no partner, the next such row of the other side
    /// with the same ids is most likely the same row at another time.
    struct Stray {
        Side side;
        Key key;
        TableRow row;
    };

    [[nodiscard]] static Key key_of(const TableRow& row);
    void drop_hopeless(Side side);
    void note_stray(Side side, const Waiting& waiting);
    void compare(const TableRow& wanted, TableRow& found, std::uint64_t arrival);
    void align(const TableRow& wanted, TableRow& found) const;
    [[nodiscard]] bool claims_first(double time, std::uint64_t arrival);
    [[nodiscard]] bool is_largest(double error) const;
    [[nodiscard]] std::string place_of(Side side, const TableRow& row) const;
    [[nodiscard]] Difference describe(const TableRow& wanted, const TableRow& found,
                                      const std::string& column, const TableRow::Cell& want,
                                      const TableRow::Cell& have, double error) const;

    Rules rules_;
    std::array<Queue, 2> queues_;
    std::uint64_t arrivals_ = 0;
    std::pair<double, std::uint64_t> first_place_{infinity, 0};  ///< time and arrival
    std::optional<Stray> first_stray_;
    Findings findings_;
};

}  // namespace carom
