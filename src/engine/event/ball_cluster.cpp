#include "carom/engine/event/ball_cluster.hpp"

#include <algorithm>
#include <tuple>

namespace carom::event {
namespace {

constexpr std::uint32_t no_cause = ~std::uint32_t{0};

/// Two pieces of wall that both touch a ball are one contact if their normals are this close,
/// squared. Within the default tolerance, a corner can lie 5e-5 radii to the side of a face's
/// point.
constexpr double same_normal = 1e-8;

}  // namespace

void BallCluster::gather(const World& world, BodyIndex ball, const Event& cause, double bridged) {
    bridged_ = bridged;
    has_moving_wall = false;
    if (places_.size() < world.balls.size()) places_.resize(world.balls.size(), immovable);
    for (const Member& member : members) places_[member.ball] = immovable;
    members.clear();
    links.clear();
    cluster.clear();

    admit(world, ball);
    for (std::size_t next = 0; next < members.size(); ++next) {
        const Member member = members[next];
        const auto cause_if = [&](EventType type) -> std::uint32_t {
            return next == 0 && cause.type() == type ? cause.target() : no_cause;
        };
        if (!world.has_real_stiffness()) link_balls(world, member, cause_if(EventType::ball));
        link_barriers(world, member, cause_if(EventType::barrier));
    }

    std::sort(links.begin(), links.end(), [](const Link& a, const Link& b) {
        const auto order = [](const Link& link) {
            if (link.barrier != nullptr) return std::tuple(link.ball, true, link.other);
            return std::tuple(std::min(link.ball, link.other), false,
                              std::max(link.ball, link.other));
        };
        return order(a) < order(b);
    });
    for (const Link& link : links) cluster.contacts.push_back(contact_for(world, link));
}

void BallCluster::admit(const World& world, BodyIndex ball) {
    places_[ball] = static_cast<std::uint32_t>(members.size());
    const Member& member = members.emplace_back(
        Member{ball, world.balls.path(ball, world.now), world.balls.spin(ball, world.now)});
    const BallKind& kind = world.balls.kind(ball);
    const double inertia = ball_inertia_factor(world.scene->dimensions()) * square(kind.radius);
    cluster.bodies.push_back({world.balls.clock().decay(world.now) * member.path.velocity,
                              member.spin, kind.inverse_mass,
                              diagonal(kind.inverse_mass / inertia)});
}

void BallCluster::link_balls(const World& world, const Member& member, std::uint32_t cause) {
    const Balls& balls = world.balls;
    const double radius = balls.radius(member.ball);
    // A generous bound, so that most neighbours need no tolerances of their own.
    const double widest_gap =
        radius / 1024 + bridged_ + 2 * world.tolerances(member.ball, member.path, radius).touching;
    const auto offset_to = [&](const BallPath& path) {
        return world.shortest(path.position - member.path.position);
    };
    const auto is_near = [&](BodyIndex other) {
        const double farthest =
            other == cause ? infinity : radius + balls.radius(other) + widest_gap;
        return length_squared(offset_to(balls.path(other, world.now))) <= square(farthest);
    };
    for (const BodyIndex other : filter_.keep(world.neighbours.balls_near(member.ball), is_near)) {
        if (places_[other] < places_[member.ball]) continue;  // it has looked at this pair already
        const BallPath path = balls.path(other, world.now);
        const Vec3 offset = offset_to(path);
        const double reach = radius + balls.radius(other);
        const double distance = length(offset);
        const Tolerances tolerances = world.tolerances(member.ball, member.path, other, path);
        if (other != cause && distance - reach > tolerances.touching + bridged_) continue;
        const Vec3 normal = distance > 0 ? offset / distance : unit_x;
        links.push_back(
            {member.ball, other, nullptr, normal, distance - reach, tolerances, other == cause});
        if (places_[other] == immovable && !balls.is_static(other)) admit(world, other);
    }
}

void BallCluster::link_barriers(const World& world, const Member& member, std::uint32_t cause) {
    const double radius = world.balls.radius(member.ball);
    const Tolerances of_ball = world.tolerances(member.ball, member.path, radius);
    const auto first = static_cast<std::ptrdiff_t>(links.size());
    const auto consider = [&](std::uint32_t index, bool is_cause) {
        const Barrier& barrier = world.barriers[index];
        if (barrier.takes_balls()) return;
        const Tolerances tolerances = world.tolerances(barrier, of_ball);
        const double widest_gap = tolerances.touching + bridged_;
        const BallPath path = world.seen_from(barrier, member.path);
        if (!is_cause && !barrier.lies_within(path.position, radius + widest_gap)) return;
        const Proximity proximity = barrier.proximity(path, radius);
        if (!is_cause && (proximity.gap > widest_gap || !barrier.faces(path.position, tolerances)))
            return;
        has_moving_wall = has_moving_wall || barrier.drive != nullptr;
        const Link link{member.ball,   index,      &barrier, proximity.normal,
                        proximity.gap, tolerances, is_cause};
        const auto twin =
            std::find_if(links.begin() + first, links.end(), [&](const Link& earlier) {
                return length_squared(earlier.normal - link.normal) < same_normal &&
                       earlier.drive() == link.drive();
            });
        if (twin == links.end()) {
            links.push_back(link);
        } else if (!twin->is_cause && barrier.is_flat() && !twin->barrier->is_flat()) {
            *twin = link;
        }
    };
    if (cause != no_cause) consider(cause, true);
    world.neighbours.for_barriers_near(
        member.ball, member.path.swept_box(radius + of_ball.touching + bridged_, 0),
        [&](std::uint32_t index) {
            if (index != cause) consider(index, false);
        });
}

ImpactContact BallCluster::contact_for(const World& world, const Link& link) const {
    const Scene& scene = *world.scene;
    const BodyKind& kind = scene.kind_of(link.ball);
    ImpactContact contact;
    contact.a = places_[link.ball];
    contact.normal = link.normal;
    contact.arm_a = kind.radius * link.normal;
    if (link.barrier != nullptr) {
        const Collider& collider = world.colliders[link.barrier->collider];
        contact.material = pair_material(kind.material, collider.material);
        contact.reduced_radius = kind.radius;
        if (link.drive() != nullptr)
            contact.surface_velocity = link.drive()->velocity_at(world.elapsed());
        contact.cushion = scene.walls[collider.owner.index].is_cushion();
        if (scene.balls_fly()) {  // in the air, the nose is an ordinary wall
            const BallPath& path = members[contact.a].path;
            contact.cushion =
                contact.cushion && !is_airborne(path.position, path.velocity, kind.radius);
        }
        return contact;
    }
    const BodyKind& other = scene.kind_of(link.other);
    contact.b = places_[link.other];
    contact.arm_b = -other.radius * link.normal;
    contact.material = pair_material(kind.material, other.material);
    contact.reduced_radius = kind.radius * other.radius / (kind.radius + other.radius);
    return contact;
}

Proximity BallCluster::proximity(const World& world, std::size_t contact, Vec3 acceleration_a,
                                 Vec3 acceleration_b) const {
    const Link& link = links[contact];
    const std::uint32_t a = cluster.contacts[contact].a;
    const std::uint32_t b = cluster.contacts[contact].b;
    const double radius = world.balls.radius(link.ball);
    const BallPath own{members[a].path.position, cluster.bodies[a].velocity, acceleration_a};
    if (link.barrier != nullptr)
        return link.barrier->proximity(world.seen_from(*link.barrier, own), radius);

    const BallPath other = b == immovable ? world.balls.path(link.other, world.now)
                                          : BallPath{members[b].path.position,
                                                     cluster.bodies[b].velocity, acceleration_b};
    return RoundContact{world.relative(own, other), radius + world.balls.radius(link.other)}
        .proximity();
}

}  // namespace carom::event
