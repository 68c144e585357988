#pragma once

#include <cstdint>

#include "carom/math/vector.hpp"

namespace carom {

/// A vector as it was written: absent, one to three numbers, or a length and an angle.
class VectorSpec {
public:
    constexpr VectorSpec() = default;

    /// A lone number: a spin about z, or a uniform scale.
    constexpr VectorSpec(double z) : numbers_{0, 0, z}, count_(1), given_(all) {}
    constexpr VectorSpec(double x, double y) : numbers_{x, y, 0}, count_(2), given_(all) {}
    constexpr VectorSpec(double x, double y, double z)
        : numbers_{x, y, z}, count_(3), given_(all) {}
    constexpr VectorSpec(Vec3 v) : VectorSpec(v.x, v.y, v.z) {}

    /// The first `dimensions` numbers of `v`.
    [[nodiscard]] static constexpr VectorSpec of(Vec3 v, int dimensions) {
        return dimensions == 2 ? VectorSpec(v.x, v.y) : VectorSpec(v);
    }

    /// In the xy plane, at an angle from +x towards +y.
    [[nodiscard]] static VectorSpec polar(double length, double angle_deg);

    [[nodiscard]] constexpr bool has_value() const { return given_ != 0; }
    explicit constexpr operator bool() const { return has_value(); }

    /// How many numbers were written; 0 for the polar form, which suits both 2D and 3D.
    [[nodiscard]] constexpr int count() const { return count_; }
    [[nodiscard]] constexpr bool is_polar() const { return polar_; }

    /// Zero where absent.
    [[nodiscard]] Vec3 value() const { return polar_ ? polar_value() : numbers_; }
    [[nodiscard]] double length() const;
    [[nodiscard]] double angle_deg() const;

    // Each of these changes one part of a vector, whichever way it was written. An absent vector
    // takes its other parts from the one that it overrides.
    void set_length(double length);
    void set_angle_deg(double angle_deg);
    void set_component(int axis, double value);

    /// This vector, with whatever it leaves out taken from `base`.
    [[nodiscard]] VectorSpec over(const VectorSpec& base) const {
        return given_ == all ? *this : given_ == 0 ? base : completed_from(base);
    }

private:
    static constexpr std::uint8_t all = 0b111;

    [[nodiscard]] Vec3 polar_value() const;
    [[nodiscard]] VectorSpec completed_from(VectorSpec base) const;
    void set_part(bool polar, int part, double value);

    Vec3 numbers_;  ///< x, y, z; or, if polar, length, angle in degrees, and z over the length
    std::uint8_t count_ = 0;
    std::uint8_t given_ = 0;  ///< a bit for each of `numbers_`
    bool polar_ = false;
};

}  // namespace carom
