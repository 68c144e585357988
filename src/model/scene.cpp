#include "carom/model/scene.hpp"

#include <cmath>

#include "carom/model/solid.hpp"

namespace carom {

bool Scene::has_ghost_pairs() const {
    return materials && std::ranges::any_of(*materials, [](const NamedMaterial& material) {
               return !std::ranges::all_of(material.rules, &PairRule::collide);
           });
}

bool Scene::has_drives() const {
    const auto is_driven = [](const auto& owner) { return owner.drive != nullptr; };
    return std::ranges::any_of(walls, is_driven) || std::ranges::any_of(kinds, is_driven);
}

bool Scene::has_thermal_walls() const {
    return std::ranges::any_of(walls,
                               [](const Wall& wall) { return wall.temperature.has_value(); });
}

bool Scene::has_sinks() const { return std::ranges::any_of(walls, &Wall::is_sink); }

BodyState Scene::initial_state(BodyIndex body) const {
    if (kind_of(body).drive) return driven_state(body, 0);
    BodyState state = entry_state(body);
    if (source_of(body) != nullptr) {
        state.velocity = state.spin = {};
        state.motion = Motion::waiting;
    }
    return state;
}

BodyState Scene::entry_state(BodyIndex body) const {
    BodyState state;
    state.position = bodies.positions[body];
    state.velocity = bodies.velocities[body];
    if (!bodies.spins.empty()) state.spin = bodies.spins[body];
    if (!bodies.orientations.empty()) state.orientation = bodies.orientations[body];
    if (const auto held = bodies.pocketed.find(body); held != bodies.pocketed.end()) {
        state.motion = Motion::pocketed;
        state.pocket = held->second;
    }
    return state;
}

BodyState Scene::driven_state(BodyIndex body, double t) const {
    BodyState state = entry_state(body);
    const BodyKind& kind = kind_of(body);
    if (!kind.drive || !kind.drive->moves()) {
        if (!state.pocket) state.motion = Motion::resting;
        return state;
    }
    const Drive& drive = *kind.drive;
    const Vec3 unwrapped = drive.place(state.position, t);
    state.orientation = drive.turn_at(t) * state.orientation;
    const Vec3 arm = kind.is_ball() ? Vec3{} : rotate(state.orientation, kind.solid->center);
    state.velocity = drive.velocity_of(unwrapped + arm, t);
    state.spin = drive.spin;
    state.position = space.wrap(unwrapped);
    for (int axis = 0; axis < 3; ++axis) {
        if (space.period[axis] > 0)
            state.wraps[axis] = std::round((unwrapped - state.position)[axis] / space.period[axis]);
    }
    return state;
}

}  // namespace carom
