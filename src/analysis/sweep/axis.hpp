#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/engine/frame_clock.hpp"
#include "carom/io/scenario/override.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/random.hpp"

namespace carom {

/// Far more than any machine will finish, and small enough for a run's number to be a double.
inline constexpr std::uint64_t max_sweep_runs = 1'000'000'000'000;

/// One `--vary PATH=VALUES`: a list `a,b,c`, a range `first:last:step` or `log(first,last,count)`,
/// or a draw from `uniform(low,high)`, `normal(mean,deviation)` or
/// `normal(mean,deviation,low,high)`.
class Axis {
public:
    /// Throws InputError.
    explicit Axis(std::string_view assignment);

    /// The path, with no value.
    [[nodiscard]] const Override& change() const { return change_; }

    [[nodiscard]] bool is_draw() const { return std::holds_alternative<Draw>(values_); }
    [[nodiscard]] bool is_list() const { return std::holds_alternative<Json::Array>(values_); }

    /// Of a list or a range.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] Json operator[](std::uint64_t index) const;

    [[nodiscard]] double draw(Random random) const;

private:
    struct Range {
        FrameClock ascending;
        double sign;  ///< -1 for a range that falls
    };

    struct LogRange {
        double first;
        double last;
    };

    struct Draw {
        bool is_normal;
        double first;
        double second;
        double low = -infinity;  ///< of a normal draw
        double high = infinity;
    };

    bool read_function(std::string_view text);
    void read_log_range(std::span<const double> numbers);
    void read_draw(bool is_normal, std::span<const double> numbers);
    bool read_range(std::string_view text);
    void read_list(std::string_view text);
    [[noreturn]] void refuse(std::string message) const;

    Override change_;
    std::variant<Json::Array, Range, LogRange, Draw> values_;
    std::uint64_t size_ = 1;
};

}  // namespace carom
