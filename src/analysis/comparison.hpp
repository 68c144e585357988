#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "carom/analysis/findings.hpp"
#include "carom/analysis/row_pairing.hpp"
#include "carom/analysis/tolerance.hpp"

namespace carom {

/// Compares two tables as they stream in. Each side must come in order of time, but the rows of one
/// instant may come in any order.
class Comparison final : private RowPairing::Judge {
public:
    /// Hears the error in each column of a pair, or none for a row without a partner.
    using ErrorSink = std::function<void(double time, std::span<const double> errors)>;

    struct Rules {
        std::vector<std::string> columns;  ///< of the cells
        Tolerances tolerances;
        double until = infinity;             ///< later rows serve only as partners
        bool common_times = false;           ///< pass over the times that only one side has
        std::array<std::string, 2> files{};  ///< of the two sides, for rows that have a line
        ErrorSink errors{};
    };

    explicit Comparison(Rules rules);

    [[nodiscard]] const Rules& rules() const { return rules_; }
    [[nodiscard]] const Tolerance& time_tolerance() const { return pairing_.times(); }

    void add(Side side, TableRow row) { pairing_.add(side, std::move(row)); }

    /// Says that no more rows of this side come before `time`.
    void reach(Side side, double time) { pairing_.reach(side, time); }

    /// Whether every row up to `until` has been judged.
    [[nodiscard]] bool is_done() const { return is_late(pairing_.frontier()); }

    /// Ends both sides.
    [[nodiscard]] Findings finish();

private:
    /// While the first difference is a row with no partner, the next such row of the other side
    /// with the same ids is most likely the same row at another time.
    struct Stray {
        Side side;
        TableRow row;
    };

    /// With `common_times`, rows without a partner count only if another of their instant has one.
    struct Instant {
        double time = -infinity;
        bool is_common = false;
        std::vector<TableRow> strays{};
    };

    void on_pair(const TableRow& wanted, TableRow& found) override;
    void on_stray(Side side, TableRow& row) override;

    [[nodiscard]] bool is_late(double time) const;
    Instant& instant_at(Side side, double time);
    void note_stray(Side side, const TableRow& row);
    void compare(const TableRow& wanted, const TableRow& found);
    void align(const TableRow& wanted, TableRow& found) const;
    [[nodiscard]] bool is_largest(double error) const;
    [[nodiscard]] std::string place_of(Side side, const TableRow& row) const;
    [[nodiscard]] Difference describe(const TableRow& wanted, const TableRow& found,
                                      const std::string& column, const TableRow::Cell& want,
                                      const TableRow::Cell& have, double error) const;

    Rules rules_;
    std::vector<Tolerance> tolerances_;  ///< of each column
    std::vector<double> errors_;         ///< of each column, in the last pair
    RowPairing pairing_;
    std::array<Instant, 2> instants_;
    std::optional<Stray> first_stray_;
    Findings findings_;
};

}  // namespace carom
