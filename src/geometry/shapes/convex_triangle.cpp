#include "carom/geometry/shapes/convex_triangle.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "carom/geometry/bounds.hpp"
#include "carom/geometry/shapes/core.hpp"
#include "carom/geometry/shapes/triangle.hpp"

namespace carom {

ConvexTriangle::ConvexTriangle(const std::array<Vec3, 3>& corners) {
    auto core = std::make_shared<Convex::Core>(Convex::Core{cores::Hull(corners)});
    core->polytope = {std::vector<Vec3>(3), {{{}, 0, {0, 1, 2}}, {{}, 0, {0, 2, 1}}}, 2};
    core->faces_at.resize(3);  // with none listed at a vertex, both faces are tried
    core_ = core.get();
    convex_.core_ = std::move(core);
    set(corners);
}

void ConvexTriangle::set(const std::array<Vec3, 3>& corners) {
    const auto [a, b, c] = corners;
    std::get<cores::Hull>(core_->form).move_triangle(corners);

    Polytope& polytope = *core_->polytope;
    std::copy(corners.begin(), corners.end(), polytope.vertices.begin());
    const Vec3 normal = unit_normal(corners);
    polytope.faces[0].normal = normal;
    polytope.faces[0].offset = dot(normal, a);
    polytope.faces[1].normal = -normal;
    polytope.faces[1].offset = -dot(normal, a);

    const BoundingBox box = box_around(corners);
    const Vec3 center = center_of(box);
    core_->center = center;
    core_->half_size = half_size_of(box);
    core_->radius = std::sqrt(std::max(
        {length_squared(a - center), length_squared(b - center), length_squared(c - center)}));
    core_->mass.center = (a + b + c) / 3;
}

}  // namespace carom
