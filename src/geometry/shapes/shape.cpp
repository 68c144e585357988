#include "carom/geometry/shape.hpp"

#include <algorithm>

namespace carom {

bool shapes::operator==(const Compound& a, const Compound& b) { return a.parts == b.parts; }

shapes::Part shapes::MeshSolid::placement() const {
    return {.position = position, .orientation = orientation, .scale = scale};
}

Quaternion shapes::Part::rotation() const {
    if (angle_deg) return rotation_degrees(unit_z, *angle_deg);
    if (!orientation) return {};
    if (const auto* turn = std::get_if<Turn>(&*orientation)) {
        return rotation_degrees(turn->axis, turn->angle_deg);
    }
    return unit(std::get<Quaternion>(*orientation));
}

bool is_convex(const Shape& shape) {
    return !std::holds_alternative<shapes::Compound>(shape) &&
           !std::holds_alternative<shapes::Polygon>(shape) &&
           !std::holds_alternative<shapes::MeshSolid>(shape);
}

bool has_part_densities(const Shape& shape) {
    const auto* compound = std::get_if<shapes::Compound>(&shape);
    return compound != nullptr &&
           std::ranges::any_of(compound->parts, [](const shapes::Part& part) {
               return part.density || has_part_densities(part.shape);
           });
}

}  // namespace carom
