#include "carom/engine/event/contact_loads.hpp"

#include <algorithm>
#include <utility>

namespace carom::event {
namespace {

/// A change of velocity below this share of the speed is the rounding of the impact law.
constexpr double least_dropped_share = 1e-9;

}  // namespace

/// The integral of a sine is minus its derivative, over the square of the angular frequency.
Vec3 ContactLoads::Load::impulse_at(double time) const {
    Vec3 sum = impulse + (time - since) * force;
    for (const Sway& swing : swings) {
        sum += (swing.at(since).velocity - swing.at(time).velocity) /
               square(swing.rhythm->angular_frequency());
    }
    return sum;
}

/// Adds a contact, or with a `sign` of -1 takes it away.
void ContactLoads::Load::change(const Contact& by, int sign, double time) {
    impulse = impulse_at(time);
    since = time;
    contacts += sign;
    force += sign * by.steady.force;
    if (by.swing.acts()) {
        auto swing = std::ranges::find(swings, by.swing.rhythm, &Sway::rhythm);
        if (swing == swings.end()) swing = swings.insert(swing, {{}, by.swing.rhythm});
        swing->amplitude += sign * by.swing.amplitude;
    }
    if (contacts > 0) return;
    force = {};  // so that rounding leaves none behind
    swings.clear();
}

void ContactLoads::reset(const Scene& scene, bool wanted) {
    scene_ = &scene;
    wanted_ = wanted;
    contacts_.assign(wanted ? scene.body_count() : 0, {});
    on_balls_.assign(wanted ? scene.body_count() : 0, {});
    on_walls_.assign(wanted ? scene.walls.size() : 0, {});
}

ContactLoads::Load* ContactLoads::load_on(CollisionKind kind, std::uint32_t b) {
    if (kind != CollisionKind::body) return &on_walls_[b];
    return scene_->kind_of(b).is_static ? &on_balls_[b] : nullptr;
}

void ContactLoads::add_impulse(CollisionKind kind, std::uint32_t b, Vec3 impulse) {
    if (Load* load = load_on(kind, b)) load->impulse += impulse;
}

void ContactLoads::add_impulse(const World& world, const BallCluster::Link& link, Vec3 impulse) {
    add_impulse(link.kind(world), link.partner(world), impulse);
}

void ContactLoads::add_to_wall(WallIndex wall, Vec3 impulse) {
    if (wanted_) on_walls_[wall].impulse += impulse;
}

void ContactLoads::record(const World& world, const BallCluster& group,
                          std::span<const Support> supports) {
    if (!wanted_) return;
    for (std::size_t i = 0; i < group.links.size(); ++i)
        add_impulse(world, group.links[i], group.cluster.contacts[i].total_impulse);
    if (!scene_->table) add_dropped_momentum(world, group);

    const double time = world.balls.clock().scenario_time(world.now);
    for (const BallCluster::Member& member : group.members) release(member.ball, time);
    for (const Support& support : supports) {
        const BallCluster::Link& link = group.links[support.link];
        const Contact contact{{link.kind(world),
                               link.ball,
                               link.partner(world),
                               {},
                               link.normal,
                               support.force * link.normal},
                              {support.swing * link.normal, support.rhythm}};
        contacts_[link.ball].push_back(contact);
        if (Load* load = load_on(contact.steady.kind, contact.steady.b))
            load->change(contact, 1, since_start(time));
    }
}

/// A dropped bounce or a halt changes velocities without an impulse of the law. That momentum goes
/// where contacts that could both push and pull would have taken it.
void ContactLoads::add_dropped_momentum(const World& world, const BallCluster& group) {
    const double decay = world.balls.clock().decay(world.now);
    double fastest = 0;
    dropped_.clear();
    for (std::size_t i = 0; i < group.members.size(); ++i) {
        const Vec3 before = decay * group.members[i].path.velocity;
        const ImpactBody& after = group.cluster.bodies[i];
        dropped_.bodies.push_back({before - after.velocity, {}, after.inverse_mass});
        fastest = std::max(fastest, largest_magnitude(before));
    }
    for (const ImpactContact& contact : group.cluster.contacts) {
        for (const Vec3 normal : {contact.normal, -contact.normal})
            dropped_.contacts.push_back({.a = contact.a, .b = contact.b, .normal = normal});
        apply_impulse(dropped_, dropped_.contacts.back(), contact.total_impulse);
    }
    const auto is_explained = [&](const ImpactBody& body) {
        return largest_magnitude(body.velocity) <= least_dropped_share * fastest;
    };
    if (std::all_of(dropped_.bodies.begin(), dropped_.bodies.end(), is_explained)) return;

    resolver_.separate(dropped_, {});
    for (std::size_t i = 0; i < dropped_.contacts.size(); ++i)
        add_impulse(world, group.links[i / 2], dropped_.contacts[i].total_impulse);
}

void ContactLoads::release(BodyIndex ball, double time) {
    if (!wanted_) return;
    for (const Contact& contact : contacts_[ball]) {
        if (Load* load = load_on(contact.steady.kind, contact.steady.b))
            load->change(contact, -1, since_start(time));
    }
    contacts_[ball].clear();
}

void ContactLoads::release_all(double time) {
    for (BodyIndex ball = 0; ball < contacts_.size(); ++ball) release(ball, time);
}

std::vector<ContactForce> ContactLoads::forces(const World& world) const {
    std::vector<ContactForce> forces;
    if (!wanted_) return forces;
    world.balls.in_play().for_each([&](BodyIndex ball) {
        for (const auto& [steady, swing] : contacts_[ball]) {
            ContactForce contact = steady;
            if (swing.acts()) contact.force += swing.at(world.elapsed()).position;
            const Vec3 center = world.balls.path(contact.a, world.now).position;
            contact.point =
                scene_->space.wrap(center + world.balls.radius(contact.a) * contact.normal);
            if (contact.kind == CollisionKind::body && contact.b < contact.a) {
                std::swap(contact.a, contact.b);
                contact.normal = -contact.normal;
                contact.force = -contact.force;
            }
            forces.push_back(contact);
        }
    });
    return forces;
}

Vec3 ContactLoads::impulse_on_wall(WallIndex wall, double time) const {
    return wanted_ ? on_walls_[wall].impulse_at(since_start(time)) : Vec3{};
}

Vec3 ContactLoads::impulse_on_static_ball(BodyIndex ball, double time) const {
    return wanted_ ? on_balls_[ball].impulse_at(since_start(time)) : Vec3{};
}

}  // namespace carom::event
