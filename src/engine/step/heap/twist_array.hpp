#pragma once

#include <algorithm>

#include "carom/engine/step/world/twist.hpp"
#include "carom/math/large_array.hpp"

namespace carom::step {

/// How many of a twist's six numbers are stored. In 2D the last two are always zero.
constexpr std::size_t twist_width(int dimensions) { return dimensions == 2 ? 4 : 6; }

/// A twist for each slot of a heap, as plain numbers for the vector code.
class TwistArray {
public:
    explicit TwistArray(int dimensions) : width_(twist_width(dimensions)) {}

    [[nodiscard]] std::size_t size() const { return numbers_.size() / width_; }
    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] bool is_flat() const { return width_ == twist_width(2); }

    void assign_zeros(std::size_t count) { numbers_.assign(count * width_, 0); }
    void grow_to(std::size_t count) { numbers_.resize(std::max(numbers_.size(), count * width_)); }

    [[nodiscard]] double* data(std::size_t slot = 0) { return numbers_.data() + slot * width_; }
    [[nodiscard]] const double* data(std::size_t slot = 0) const {
        return numbers_.data() + slot * width_;
    }

    [[nodiscard]] Twist operator[](std::size_t slot) const {
        const double* at = data(slot);
        return {{at[0], at[1], at[2]}, is_flat() ? Vec3{at[3]} : Vec3{at[3], at[4], at[5]}};
    }

    void set(std::size_t slot, const Twist& twist) {
        double* at = data(slot);
        at[0] = twist.linear.x;
        at[1] = twist.linear.y;
        at[2] = twist.linear.z;
        at[3] = twist.angular.x;
        if (is_flat()) return;
        at[4] = twist.angular.y;
        at[5] = twist.angular.z;
    }

    void add(std::size_t slot, const Twist& change) { set(slot, (*this)[slot] + change); }

private:
    std::size_t width_;
    LargeArray<double> numbers_;
};

}  // namespace carom::step
