#pragma once

#include <optional>
#include <variant>

#include "carom/geometry/convex.hpp"
#include "carom/geometry/shapes/support_table.hpp"
#include "carom/math/constants.hpp"

/// The forms that the core of a shape can take. Queries need nothing of one but `support`.
namespace carom::cores {

/// A box along the axes; with sides of no length, a point or a segment.
struct Box {
    Vec3 half;

    [[nodiscard]] Vec3 support(Vec3 direction) const {
        return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y),
                std::copysign(half.z, direction.z)};
    }
};

using Hull = SupportTable;

/// The hull of two balls or two discs on the z axis, under a linear map: every curved shape.
struct Spindle {
    struct End {
        double z;
        double radius;
    };

    std::array<End, 2> ends;
    bool has_discs = false;
    std::optional<Mat3> map;

    /// A map L takes the support function s to L s(L^T d).
    [[nodiscard]] Vec3 unmapped(Vec3 direction) const {
        return map ? transpose_times(*map, direction) : direction;
    }
    [[nodiscard]] Vec3 mapped(Vec3 point) const { return map ? *map * point : point; }

    /// The part of an unmapped direction that the ends are round in.
    [[nodiscard]] Vec3 radial(Vec3 direction) const {
        return has_discs ? horizontal(direction) : direction;
    }

    [[nodiscard]] Vec3 support(Vec3 direction) const {
        const Vec3 local = unmapped(direction);
        const Vec3 outward = radial(local);
        const double size = length(outward);
        const auto height = [&](const End& end) { return end.z * local.z + end.radius * size; };
        const End& end = ends[static_cast<std::size_t>(height(ends[1]) > height(ends[0]))];
        return mapped(Vec3{0, 0, end.z} + (size > 0 ? end.radius / size : 0) * outward);
    }
};

}  // namespace carom::cores

namespace carom {

inline Vec3 magnitudes(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

struct Convex::Core {
    using Form = std::variant<cores::Box, cores::Hull, cores::Spindle>;

    Form form;
    Vec3 center;        ///< of the core's bounding box
    Vec3 half_size;     ///< of that box
    double radius = 0;  ///< of a ball about `center` that holds the core

    /// Of a ball about `center` within the core; minus infinity if none is known.
    double inner_radius = -infinity;

    bool is_segment = false;   ///< a Box with at most one side
    bool is_cylinder = false;  ///< a Spindle of like discs, with no map

    std::optional<Polytope> polytope;
    std::vector<std::vector<std::uint32_t>> faces_at;  ///< each vertex of the polytope
    MassProperties mass;                               ///< of the whole shape

    [[nodiscard]] bool is_box() const { return std::holds_alternative<cores::Box>(form); }
    [[nodiscard]] bool is_curved() const { return !polytope; }
    [[nodiscard]] bool is_point() const { return radius == 0; }

    /// Tests in turn rather than std::visit, which compilers do not reliably inline.
    [[nodiscard, gnu::always_inline]] Vec3 support(Vec3 direction) const {
        if (const auto* box = std::get_if<cores::Box>(&form)) return box->support(direction);
        if (const auto* hull = std::get_if<cores::Hull>(&form)) return hull->support(direction);
        return std::get_if<cores::Spindle>(&form)->support(direction);
    }
};

}  // namespace carom
