#include "carom/engine/frame_clock.hpp"

#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

namespace carom {
namespace {

/// Doubles hold every whole number below this.
constexpr double exact_whole_numbers = 0x1p53;

/// Any double is near some fraction with a larger denominator, so that would be no evidence.
constexpr double largest_denominator = 1e7;

/// The denominator of a decimal or a simple fraction that rounds to `value`.
std::optional<double> typed_denominator(double value) {
    const auto fits = [&](double denominator) {
        return std::round(value * denominator) / denominator == value;
    };
    constexpr double decimal_digits = 1e14;
    for (double power = 1; power <= 1e18 && std::abs(value) * power < decimal_digits; power *= 10) {
        if (fits(power)) return power;
    }
    // The convergents of the continued fraction.
    double previous = 0;
    double rest = std::abs(value);
    for (double denominator = 1; denominator <= largest_denominator;) {
        if (fits(denominator)) return denominator;
        rest = 1 / (rest - std::floor(rest));
        previous = std::exchange(denominator, std::floor(rest) * denominator + previous);
    }
    return std::nullopt;
}

}  // namespace

FrameClock::FrameClock(double start, double interval) : start_(start), interval_(interval) {
    const std::optional<double> of_start = typed_denominator(start);
    const std::optional<double> of_interval = typed_denominator(interval);
    if (!of_start || !of_interval) return;
    const auto shared = static_cast<double>(
        std::gcd(static_cast<std::uint64_t>(*of_start), static_cast<std::uint64_t>(*of_interval)));
    denominator_ = *of_start / shared * *of_interval;
    first_ = std::round(start * *of_start) * (*of_interval / shared);
    step_ = std::round(interval * *of_interval) * (*of_start / shared);
}

double FrameClock::operator[](std::uint64_t index) const {
    const auto count = static_cast<double>(index);
    if (denominator_ > 0 && std::abs(first_) + count * step_ < exact_whole_numbers) {
        return (first_ + count * step_) / denominator_;
    }
    return start_ + count * interval_;
}

}  // namespace carom
