#include "carom/engine/step/heap/driven_contacts.hpp"

namespace carom::step {
namespace {

/// The root of a slot's inverse inertia. Its square is lost in any sum with a real body's, and as a
/// power of two it rounds nothing in a lever or a whitened spin.
constexpr double unyielding = 0x1p-300;

}  // namespace

void DrivenContacts::pack() {
    Response response{0, diagonal(unyielding)};
    if (world_.scene->dimensions() == 2) response.root = {.z = {unyielding, 0, 0}};
    for (const std::uint32_t index : heap_.driven_contacts) {
        const std::uint32_t slot = heap_.contacts[index].b;
        const Path& path = world_.bodies[world_.pairs[heap_.contacts[index].pair].b].path;
        heap_.responses[slot] = response;
        set_guess(index, path.from, path.start);
        heap_.velocities.set(slot, heap_.guesses[slot]);
    }
}

void DrivenContacts::begin_substep(double time, double substep) {
    const DrivenPath* known = nullptr;
    State mean;
    for (const std::uint32_t index : heap_.driven_contacts) {
        const DrivenPath* path = world_.driver_of(world_.pairs[heap_.contacts[index].pair]);
        if (path != known) {
            known = path;
            mean = path->state_at(time);
            mean.velocity = (path->state_at(time + substep).position - mean.position) / substep;
        }
        set_guess(index, mean, time + substep / 2);
    }
}

void DrivenContacts::end_substep(double substep) {
    for (std::size_t slot = heap_.bodies.size(); slot < heap_.guesses.size(); ++slot) {
        heap_.velocities.set(slot, heap_.guesses[slot]);
        heap_.moves.add(slot, substep * heap_.guesses[slot]);
    }
}

/// On a hollow wall the points of a contact differ in their normals. A belt is along the surface at
/// all of them if it is put as a spin about the centre.
void DrivenContacts::set_guess(std::uint32_t index, const State& state, double time) {
    const HeapContact& contact = heap_.contacts[index];
    const Pair& pair = world_.pairs[contact.pair];
    const WorldPoint& at = contact.points.front().at;
    const Vec3 belt = world_.driver_of(pair)->belt_at(at.normal, time);
    Twist motion{state.velocity, state.spin};
    if (world_.proxies[pair.proxy_b].is_hollow()) {
        motion.angular += cross(at.arm_b, belt) / length_squared(at.arm_b);
    } else {
        motion.linear += belt;
    }
    const Vec3 spin = world_.scene->dimensions() == 2 ? Vec3{motion.angular.z} : motion.angular;
    heap_.guesses.set(contact.b, {motion.linear, spin / unyielding});
}

}  // namespace carom::step
