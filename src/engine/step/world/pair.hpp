#pragma once

#include <memory>

#include "carom/engine/step/narrow_phase/manifold.hpp"
#include "carom/engine/step/tuning.hpp"

namespace carom::step {

/// How far a heap keeps a pair apart, so that no impact need be predicted.
enum class Cover : std::uint8_t {
    none,
    whole,
    part,  ///< the pair is concave, and may meet where no points were looked for
};

/// Two colliders whose bodies' shells meet, with what was last measured between them. The record
/// is two cache lines.
struct Pair {
    BodyIndex a = 0;  ///< can move
    BodyIndex b = 0;  ///< later than a, unless it is fixed
    ProxyIndex proxy_a = 0;
    ProxyIndex proxy_b = 0;
    std::uint32_t stamp = 0;  ///< changes with each prediction, which voids the one before
    std::uint32_t hits = 0;   ///< impacts in this step
    float size = 0;           ///< of the smaller

    bool in_use : 1 = false;
    bool lasting : 1 = false;     ///< a persistent contact; see contacts/contact_state.hpp
    bool overlaps : 1 = false;    ///< as the classic mode last found
    bool logged : 1 = false;      ///< this contact has its row in the log
    bool has_points : 1 = false;  ///< the manifold is from the last measurement
    bool is_circle : 1 = false;   ///< b is a circle wall, with a inside
    bool is_concave : 1 = false;  ///< either has pieces; see narrow_phase/survey.hpp
    bool is_pocket : 1 = false;   ///< b is a pocket or a sink
    bool is_tilting : 1 = false;  ///< b is a plane whose normal turns

    double gap = 0;
    double turn_travel = 0;  ///< of both, when measured
    Vec3 normal;
    Vec3 apart;  ///< b's position less a's, when measured
    Vec3 shift;  ///< whole periods, which take b to its image beside a
    std::unique_ptr<Manifold> manifold;

    [[nodiscard]] double slop() const { return tuning::contact_slop * size; }

    /// Notes where the bodies were for a measurement. A tilting plane has no bound on its speed,
    /// so a measurement of it says nothing of any later time.
    void note_pose(Vec3 apart_now, double turn_travel_now) {
        apart = apart_now;
        turn_travel = is_tilting ? -infinity : turn_travel_now;
    }

    /// Whether the normal is that of a plane between the two, as it is for convex shapes.
    [[nodiscard]] bool has_plane_between() const { return !is_circle && !is_concave; }

    /// The most that moving b by `move` can narrow the gap.
    [[nodiscard]] double narrowing(Vec3 move) const {
        return has_plane_between() ? -dot(normal, move) : length(move);
    }

    /// A lower bound on the gap, from the last measurement and the motion since.
    [[nodiscard]] double least_gap(Vec3 apart_now, double turn_travel_now) const {
        return gap - narrowing(apart_now - apart) - (turn_travel_now - turn_travel);
    }
};

}  // namespace carom::step
