#include "carom/model/vector_spec.hpp"

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"
#include "carom/math/rotation.hpp"

namespace carom {

VectorSpec VectorSpec::polar(double length, double angle_deg) {
    VectorSpec vector;
    vector.numbers_ = {length, angle_deg, 0};
    vector.given_ = all;
    vector.polar_ = true;
    return vector;
}

Vec3 VectorSpec::polar_value() const {
    const auto [size, degrees, rise] = numbers_;
    return size * (std::sqrt(1 - rise * rise) * direction_degrees(degrees) + rise * unit_z);
}

double VectorSpec::length() const { return polar_ ? numbers_.x : carom::length(numbers_); }

double VectorSpec::angle_deg() const {
    if (polar_) return numbers_.y;
    if (horizontal(numbers_) == Vec3{}) return 0;
    return portable::atan2(numbers_.y, numbers_.x) / pi * 180;
}

void VectorSpec::set_length(double length) { set_part(true, 0, length); }
void VectorSpec::set_angle_deg(double angle_deg) { set_part(true, 1, angle_deg); }

void VectorSpec::set_component(int axis, double value) {
    set_part(false, axis, value);
    if (axis == 2 && count_ != 1) count_ = 3;
}

void VectorSpec::set_part(bool polar, int part, double value) {
    if (has_value() && polar != polar_) {
        numbers_ = polar ? Vec3{length(), angle_deg(), unit(numbers_).z} : polar_value();
        given_ = all;
    }
    polar_ = polar;
    numbers_[part] = value;
    given_ |= 1U << part;
}

VectorSpec VectorSpec::completed_from(VectorSpec base) const {
    if (!base.has_value()) return *this;
    for (int part = 0; part < 3; ++part) {
        if ((given_ >> part & 1) != 0) base.set_part(polar_, part, numbers_[part]);
    }
    base.count_ = std::max(base.count_, count_);
    return base;
}

}  // namespace carom
