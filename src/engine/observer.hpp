#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "carom/engine/body_list.hpp"
#include "carom/engine/summary.hpp"
#include "carom/model/scene.hpp"

namespace carom {

enum class CollisionKind : std::uint8_t { body, wall, cushion, pocket, cloth };

constexpr std::string_view name_of(CollisionKind kind) {
    switch (kind) {
        case CollisionKind::body: return "body";
        case CollisionKind::wall: return "wall";
        case CollisionKind::cushion: return "cushion";
        case CollisionKind::pocket: return "pocket";
        case CollisionKind::cloth: return "cloth";
    }
    return {};
}

/// A contact that carried an impulse, or a body taken by a pocket: one row of the collision log.
struct Collision {
    double time = 0;
    std::uint64_t impact = 0;  ///< from 1; shared by the contacts that were resolved together
    CollisionKind kind = CollisionKind::body;
    BodyIndex a = 0;
    std::uint32_t b = 0;  ///< a later BodyIndex than `a` if the kind is `body`, else a WallIndex
    Vec3 point;
    Vec3 normal;  ///< from a to b
    double approach_speed = 0;
    double impulse = 0;
};

/// A pair in lasting (persistent) contact, with all its points of contact taken as one.
struct ContactForce {
    CollisionKind kind = CollisionKind::body;
    BodyIndex a = 0;
    std::uint32_t b = 0;  ///< as in a Collision
    Vec3 point;           ///< the centre of pressure
    Vec3 normal;          ///< from a to b
    Vec3 force;           ///< the whole of it on b, friction included
};

/// A run at one instant. States are worked out on request, so looking costs only what is read.
class Snapshot {
public:
    virtual ~Snapshot() = default;

    [[nodiscard]] virtual const Scene& scene() const = 0;
    [[nodiscard]] virtual double time() const = 0;
    [[nodiscard]] virtual BodyState body(BodyIndex index) const = 0;
    [[nodiscard]] virtual const Tally& tally() const = 0;

    /// What balls of real stiffness have stored in their contacts.
    [[nodiscard]] virtual double elastic_energy() const { return 0; }

    /// The pairs now in lasting contact, in any order. It needs Interests::contact_forces.
    [[nodiscard]] virtual std::vector<ContactForce> contact_forces() const { return {}; }

    /// All the impulse taken since the start, from impacts and lasting contact alike. These need
    /// Interests::loads.
    [[nodiscard]] virtual Vec3 impulse_on_wall(WallIndex /*wall*/) const { return {}; }
    [[nodiscard]] virtual Vec3 impulse_on_static_body(BodyIndex /*body*/) const { return {}; }

    /// The bodies that have rows: all but those that wait in a source or have gone into a sink.
    [[nodiscard]] virtual BodyList present() const;
};

/// What an observer wants to be told. A run does no work for what nobody wants.
struct Interests {
    bool frames = false;
    bool impacts = false;
    bool motion_changes = false;
    bool ball_orientations = false;  ///< without it the event solver leaves balls unturned
    bool contact_forces = false;
    bool loads = false;
};

/// The plug-in point. Calls come in order of time, from the thread that runs the simulation, and
/// cannot change the motion. An exception thrown from one ends the run.
class Observer {
public:
    virtual ~Observer() = default;

    [[nodiscard]] virtual Interests interests() const { return {.frames = true, .impacts = true}; }

    /// After the actions at the start, and before any impact.
    virtual void on_start(const Snapshot& /*state*/) {}

    /// At each sample time and at the end, after any impact or action at that time.
    virtual void on_frame(const Snapshot& /*state*/) {}

    /// The next time at which `on_moment` is wanted, whatever the frames. It is asked again after
    /// each moment, frame and action. A moment that the run does not reach never comes.
    [[nodiscard]] virtual double next_moment() const { return infinity; }

    /// At that time, after any impact or action at it.
    virtual void on_moment(const Snapshot& /*state*/) {}

    /// Just after an impact, with its rows of the log. Balls of real stiffness take time to
    /// collide, so the state may then be a little later than the rows.
    virtual void on_impact(std::span<const Collision> /*collisions*/, const Snapshot& /*state*/) {}

    /// Just after an action. Those at the start come before `on_start`.
    virtual void on_action(const Action& /*action*/, const Snapshot& /*state*/) {}

    /// A body has begun to roll, stopped, fallen asleep or woken, other than in an impact.
    virtual void on_motion_change(BodyIndex /*body*/, const Snapshot& /*state*/) {}

    /// A source's body has just appeared. One that is due at the start comes after `on_start`, and
    /// before the first frame.
    virtual void on_entry(BodyIndex /*body*/, const Snapshot& /*state*/) {}

    virtual void on_end(const Summary& /*summary*/, const Snapshot& /*state*/) {}
};

}  // namespace carom
