#pragma once

#include <cstdint>

namespace carom {

/// The times start + k * interval, as people would write them: 0.3, where arithmetic on doubles
/// gives 0.30000000000000004.
///
/// It recovers the fractions that were typed, such as 1/10 or 1/60, works in whole numbers, and
/// rounds once at the end. Numbers that are no simple fraction take plain arithmetic.
class FrameClock {
public:
    FrameClock(double start, double interval);

    [[nodiscard]] double operator[](std::uint64_t index) const;

private:
    double start_;
    double interval_;

    // Whole numbers: time k is (first + k * step) / denominator. The last is 0 if there are none.
    double first_ = 0;
    double step_ = 0;
    double denominator_ = 0;
};

}  // namespace carom
