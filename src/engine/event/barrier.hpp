#pragma once

#include <array>
#include <span>
#include <vector>

#include "carom/engine/event/contact_time.hpp"
#include "carom/geometry/pose.hpp"
#include "carom/model/collider.hpp"

namespace carom::event {

/// One smooth surface of a wall's collider, made ready for finding times of impact.
struct Barrier {
    enum class Form : std::uint8_t {
        plane,
        side,    ///< of a polyline's segment, facing either way
        post,    ///< a polyline's point, or a jaw
        hollow,  ///< the inside of a circle
        pocket,
    };

    Form form = Form::plane;
    bool upright = false;        ///< it is the same at every height
    std::uint32_t collider = 0;  ///< into World::colliders
    Vec3 point;                  ///< on a plane, at the start of a side, or the centre
    Vec3 normal;                 ///< of a plane or a side
    double size = 0;             ///< a side's length, or the radius

    /// A side's direction. For a polyline's point, the directions of the segments that leave it:
    /// where a ball is beside one of them, the segment is nearer and the point does not count.
    std::array<Vec3, 2> along{};

    BoundingBox box{};

    [[nodiscard]] bool is_flat() const { return form == Form::plane || form == Form::side; }

    /// Whether it comes within `range` of a position.
    [[nodiscard]] bool lies_within(Vec3 position, double range) const {
        const Vec3 offset = upright ? horizontal(position - point) : position - point;
        switch (form) {
            case Form::plane: return dot(offset, normal) <= range;
            case Form::side:
                return length_squared(offset - std::clamp(dot(offset, along[0]), 0.0, size) *
                                                   along[0]) <= square(range);
            case Form::hollow: return length(offset) >= size - range;
            default: return length_squared(offset) <= square(size + range);
        }
    }

    /// Whether it is the nearest piece of its polyline to a ball there. Sides reach a little past
    /// their ends, so that rounding leaves no crack.
    [[nodiscard]] bool faces(Vec3 position, const Margins& margins) const;

    [[nodiscard]] Closeness closeness(const Path& path, double radius) const;

    /// Until the ball touches it, or for a pocket until the ball's centre enters.
    [[nodiscard]] double time_to_reach(const Path& path, double radius, const Margins& margins,
                                       double horizon) const;

    /// Until a ball that moves along a flat barrier has passed its end.
    [[nodiscard]] double time_to_pass(const Path& path, const Margins& margins) const;
};

/// The barriers of the walls' colliders. In periodic space, finite ones come with their images.
void make_barriers(const Scene& scene, std::span<const Collider> colliders,
                   std::vector<Barrier>& barriers);

}  // namespace carom::event
