#include "carom/geometry/convex.hpp"
#include "carom/geometry/shapes/core.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/rotation.hpp"

namespace carom {

namespace {

/// The segment from `from` to `to`, or its leading end if it points along `direction`.
Feature segment_feature(Vec3 from, Vec3 to, Vec3 direction) {
    constexpr double end_on = 1e-8;  // below this sine, the normal would be mostly rounding
    const Vec3 sideways = tangential(unit(direction), unit(to - from));
    if (from == to || length(sideways) < end_on) {
        return {1, {dot(to - from, direction) > 0 ? to : from}, unit(direction)};
    }
    return {2, {from, to}, unit(sideways)};
}

std::uint32_t farthest_vertex(const Convex::Core& core, Vec3 direction) {
    if (const auto* hull = std::get_if<cores::Hull>(&core.form)) {
        return hull->index_of_support(direction);
    }
    const std::vector<Vec3>& vertices = core.polytope->vertices;
    const auto lower = [&](Vec3 a, Vec3 b) { return dot(a, direction) < dot(b, direction); };
    return std::max_element(vertices.begin(), vertices.end(), lower) - vertices.begin();
}

/// Of the faces at the farthest vertex, the one whose normal is nearest to `direction`.
const Polytope::Face& facing_face(const Convex::Core& core, Vec3 direction) {
    const std::vector<Polytope::Face>& faces = core.polytope->faces;
    const auto less_square = [&](const Polytope::Face& a, const Polytope::Face& b) {
        return dot(a.normal, direction) < dot(b.normal, direction);
    };
    const std::vector<std::uint32_t>& near = core.faces_at[farthest_vertex(core, direction)];
    if (near.empty()) {  // the vertex is a bump within a merged face
        return *std::max_element(faces.begin(), faces.end(), less_square);
    }
    return faces[*std::max_element(
        near.begin(), near.end(), [&](auto a, auto b) { return less_square(faces[a], faces[b]); })];
}

Feature polytope_feature(const Convex::Core& core, Vec3 direction) {
    const std::vector<Vec3>& vertices = core.polytope->vertices;
    if (core.polytope->faces.empty()) {
        return segment_feature(vertices.front(), vertices.back(), direction);
    }
    const Polytope::Face& face = facing_face(core, direction);
    const std::size_t corners = face.corners.size();
    Feature feature;
    feature.normal = face.normal;
    feature.count = static_cast<int>(std::min<std::size_t>(corners, Feature::capacity));
    if (corners <= Feature::capacity) {
        for (std::size_t place = 0; place < corners; ++place) {
            feature.points[place] = vertices[face.corners[place]];
        }
        return feature;
    }
    // Keep the first of each run of corners, so that the polygon holds still from call to call,
    // but let the farthest corner stand for its own run.
    const auto lower = [&](auto a, auto b) {
        return dot(vertices[a], direction) < dot(vertices[b], direction);
    };
    const std::size_t farthest =
        std::max_element(face.corners.begin(), face.corners.end(), lower) - face.corners.begin();
    for (std::size_t run = 0; run < Feature::capacity; ++run) {
        const std::size_t first = run * corners / Feature::capacity;
        const bool holds = first <= farthest && farthest < (run + 1) * corners / Feature::capacity;
        feature.points[run] = vertices[face.corners[holds ? farthest : first]];
    }
    return feature;
}

/// A polygon in a disc that faces `normal`: a regular one, but that the corner nearest to the unit
/// vector `outward` is moved there.
Feature disc_feature(const cores::Spindle& spindle, cores::Spindle::End disc, Vec3 outward,
                     Vec3 normal, bool clockwise) {
    static const auto regular = [] {
        std::array<Vec3, Feature::capacity> spokes;
        for (int place = 0; place < Feature::capacity; ++place) {
            spokes[place] = direction_degrees(360.0 * place / Feature::capacity);
        }
        return spokes;
    }();
    Feature feature{Feature::capacity, regular, normal};
    if (outward != Vec3{}) {
        *std::max_element(feature.points.begin(), feature.points.end(), [&](Vec3 a, Vec3 b) {
            return dot(a, outward) < dot(b, outward);
        }) = outward;
    }
    for (Vec3& point : feature.points)
        point = spindle.mapped(disc.radius * point + disc.z * unit_z);
    if (clockwise) std::reverse(feature.points.begin(), feature.points.end());
    return feature;
}

Feature spindle_feature(const cores::Spindle& spindle, Vec3 direction) {
    const Vec3 outward = unit(spindle.radial(spindle.unmapped(direction)));
    const auto tip = [&](cores::Spindle::End end) {
        return spindle.mapped(end.radius * outward + end.z * unit_z);
    };
    const auto [low, high] = spindle.ends;
    const Feature side = segment_feature(tip(low), tip(high), direction);
    if (!spindle.has_discs) return side;

    const auto leading = dot(tip(high) - tip(low), direction) > 0 ? high : low;
    const Vec3 axis = unit(cross(spindle.mapped(unit_x), spindle.mapped(unit_y)));
    const double facing = dot(axis, direction);
    const bool side_is_squarer = side.count == 2 && dot(side.normal, direction) >= std::abs(facing);
    // The base of a cone may lead while its outside faces away.
    const bool faces_away = facing * dot(axis, spindle.mapped(leading.z * unit_z)) < 0;
    if (leading.radius == 0 || facing == 0 || side_is_squarer || faces_away) return side;
    return disc_feature(spindle, leading, outward, facing < 0 ? -axis : axis, facing < 0);
}

}  // namespace

Feature Convex::feature(Vec3 direction) const {
    if (core_->polytope) return polytope_feature(*core_, direction);
    return spindle_feature(std::get<cores::Spindle>(core_->form), direction);
}

}  // namespace carom
