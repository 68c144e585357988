#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/analysis/findings.hpp"
#include "carom/analysis/tolerance.hpp"
#include "carom/model/expectation.hpp"

namespace carom {

/// Maps a miss to [0, 1], with 1/2 at `scale`, so that misses in any units can be added and none
/// outweighs the rest.
[[nodiscard]] double shortfall_of(double miss, double scale);

/// How far `got` is from the number or the range.
[[nodiscard]] double miss_of(const ExpectedNumber& want, double got);

/// Holds single values against what is expected of them, and keeps the account.
class Verdicts {
public:
    /// What a value is of.
    struct Place {
        double time;
        std::string subject;
    };

    /// Stands for the size of the number that is wanted, or 1 if that is 0.
    static constexpr double own_scale = 0;

    explicit Verdicts(Tolerance tolerance) : tolerance_(tolerance) {}

    /// A range is exact: its ends are the tolerance.
    [[nodiscard]] bool holds(const ExpectedNumber& want, double got) const;

    /// `scale` is the size of a fair miss, for `shortfall`.
    void number(const Place& place, const std::string& field, const ExpectedNumber& want,
                double got, double scale = own_scale);

    /// `may_lack_z` lets two numbers stand for three.
    void vector(const Place& place, const std::string& field, const ExpectedVector& want,
                std::span<const double> got, bool may_lack_z, double scale = own_scale);

    /// Returns whether they are the same.
    bool text(const Place& place, const std::string& field, const std::string& want,
              const std::string& got);

    /// Something that did not happen at all.
    void fail(const Place& place, const std::string& account);

    /// Grades the last failure: how much worse it is than the least of its kind.
    void add_shortfall(double more) { shortfall_ += more; }

    [[nodiscard]] std::size_t checked() const { return checked_; }
    [[nodiscard]] const std::vector<Difference>& differences() const { return differences_; }
    [[nodiscard]] double shortfall() const { return shortfall_; }
    [[nodiscard]] std::optional<double> largest_error() const { return largest_error_; }

private:
    Tolerance tolerance_;
    std::size_t checked_ = 0;
    std::vector<Difference> differences_;
    double shortfall_ = 0;
    std::optional<double> largest_error_;
};

[[nodiscard]] bool accepts_anything(const ExpectedNumber& want);
[[nodiscard]] std::string expected_text(const ExpectedNumber& want);

}  // namespace carom
