#pragma once

#include <array>
#include <span>
#include <vector>

#include "carom/engine/event/swaying_contact.hpp"
#include "carom/geometry/pose.hpp"
#include "carom/model/collider.hpp"

namespace carom::event {

/// One smooth surface of a wall's collider, made ready for finding times of impact. One that moves
/// is held as it was at the start, and positions and paths are relative to that.
struct Barrier {
    enum class Type : std::uint8_t {
        plane,
        segment,   ///< of a polyline, facing either way
        cylinder,  ///< upright: a jaw or, with no radius, a polyline's vertex
        circle,    ///< its inside
        arc,       ///< upright, facing either way; its tips are cylinders
        pocket,
        sink,
    };

    Type type = Type::plane;
    bool upright = false;        ///< it is the same at every height
    std::uint32_t collider = 0;  ///< into World::colliders
    Vec3 point;                  ///< on a plane, at the start of a segment, or the centre
    Vec3 normal;                 ///< of a plane, a sink or a segment
    double size = 0;             ///< a segment's length, or the radius

    /// A segment's direction. For a polyline's vertex, the directions of the segments that leave
    /// it: where a ball is beside one of them, the segment is nearer and the vertex does not count.
    std::array<Vec3, 2> along{};

    BoundingBox box{};

    /// Above 0 for a `full` table's cushion or pocket. A ball in the air meets such a cushion as a
    /// level edge at this height, and leaves such a pocket to its flight.
    double nose_height = 0;

    const walls::Arc* arc = nullptr;  ///< of that type, for its angles

    // Of a plane or a sink that moves.
    const Drive* drive = nullptr;
    Vec3 middle_shift{};  ///< about which it oscillates
    double swing = 0;     ///< the length of its amplitude
    double top_speed = 0;

    [[nodiscard]] bool is_flat() const { return type == Type::plane || type == Type::segment; }
    [[nodiscard]] bool is_hollow() const { return type == Type::circle || type == Type::arc; }
    [[nodiscard]] bool takes_balls() const { return type == Type::pocket || type == Type::sink; }

    /// Whether it has no end, and so no box and no periodic image.
    [[nodiscard]] bool is_one_sided() const {
        return type == Type::plane || type == Type::sink || type == Type::circle;
    }

    /// How far its drive has taken it, a time after the scene's start.
    [[nodiscard]] SwayingPath shift_at(double elapsed) const {
        if (drive == nullptr) return {{}, elapsed};
        return {{middle_shift + elapsed * drive->velocity, drive->velocity, {}},
                elapsed,
                {sway_of(*drive)}};
    }

    /// Whether it ever comes within `range` of a fixed position.
    [[nodiscard]] bool may_reach(Vec3 position, double range) const {
        if (drive == nullptr) return lies_within(position, range);
        const double farthest = std::abs(dot(drive->oscillation.amplitude, normal));
        return dot(drive->velocity, normal) > 0 ||
               lies_within(position - middle_shift, range + farthest);
    }

    /// Whether it comes within `range` of a position.
    [[nodiscard]] bool lies_within(Vec3 position, double range) const {
        const Vec3 offset = upright ? horizontal(position - point) : position - point;
        switch (type) {
            case Type::plane:
            case Type::sink: return dot(offset, normal) <= range;
            case Type::segment:
                return length_squared(offset - std::clamp(dot(offset, along[0]), 0.0, size) *
                                                   along[0]) <= square(range);
            case Type::circle: return length(offset) >= size - range;
            case Type::arc: return nearest(position, 0).gap <= range;
            case Type::cylinder:
            case Type::pocket: break;
        }
        return length_squared(offset) <= square(size + range);
    }

    /// Whether it is the nearest piece of its polyline to a ball there. Segments and arcs reach
    /// a little past their ends, so that rounding leaves no crack.
    [[nodiscard]] bool faces(Vec3 position, const Tolerances& tolerances) const;

    [[nodiscard]] Proximity proximity(const BallPath& path, double radius) const;

    /// The normal and the gap alone, to the nearest point of the whole piece, ends included.
    [[nodiscard]] Proximity nearest(Vec3 position, double radius) const;

    /// Until the ball touches it, or for one that takes balls until the ball's centre enters.
    [[nodiscard]] double time_to_reach(const BallPath& path, double radius,
                                       const Tolerances& tolerances, double horizon) const;

    /// The same for any path.
    [[nodiscard]] Forecast forecast(SwayingPath path, double radius, const Tolerances& tolerances,
                                    double horizon) const;

    /// Until a ball that moves along a flat barrier has passed its end.
    [[nodiscard]] double time_to_pass(const BallPath& path, const Tolerances& tolerances) const;
};

/// The barriers of the walls' colliders. In periodic space, finite ones come with their images.
void make_barriers(const Scene& scene, std::span<const Collider> colliders,
                   std::vector<Barrier>& barriers);

}  // namespace carom::event
