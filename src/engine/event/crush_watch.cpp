#include "carom/engine/event/crush_watch.hpp"

#include "carom/engine/crush.hpp"
#include "carom/impact/wedges.hpp"

namespace carom::event {
namespace {

/// Forces that balance have some two normals at more than a right angle, by at least this cosine.
constexpr double least_opposition = 1e-3;

/// A closing speed below this share of the balls' own is what the law's rounding leaves.
constexpr double rounded_closing = 1e-9;

/// A mean flight is taken over this many hits, which leaves it uncertain by a few percent.
constexpr std::uint32_t hits_per_mean = 1024;

/// Balls rattle once their mean flight is below this many radii, and has shrunk by this factor.
constexpr double rattling_flight = 1e-2;
constexpr double least_shrinking = 4;

/// Gaps up to this many mean flights link a crowd.
constexpr double linking_flights = 4;

/// A crowd with gaps of f radii can give way by at most this many times sqrt(f) of its depth, for a
/// chain of balls that buckles shortens with the square of its bend. At `rattling_flight` that is
/// 30%, which is more than lies between the loosest jam and the densest packing.
constexpr double most_give = 3;

using Link = BallCluster::Link;

const Drive& drive_or_none(const Link& link) {
    static const Drive none;
    return link.drive() != nullptr ? *link.drive() : none;
}

/// Throws if `crushes(press, anvil)` holds for a moving wall of the group and something that faces
/// it and cannot be pushed away.
template <class Crushes>
void check_vices(const World& world, const BallCluster& group, const Crushes& crushes) {
    std::vector<const Barrier*> tried;
    for (const Link& press : group.links) {
        if (press.drive() == nullptr || std::ranges::count(tried, press.barrier) > 0) continue;
        tried.push_back(press.barrier);
        for (std::size_t i = 0; i < group.links.size(); ++i) {
            const Link& anvil = group.links[i];
            if (group.cluster.contacts[i].b != immovable ||
                dot(press.normal, anvil.normal) > -least_opposition || !crushes(press, anvil))
                continue;
            std::vector<BodyIndex> bodies;
            for (const BallCluster::Member& member : group.members) bodies.push_back(member.ball);
            std::vector<WallIndex> walls{press.partner(world)};
            (anvil.barrier != nullptr ? walls : bodies).push_back(anvil.partner(world));
            throw crushed(*world.scene, bodies, walls,
                          world.balls.clock().scenario_time(world.now));
        }
    }
}

double approach_speed(const World& world, const Link& press, const Link& anvil) {
    const double now = world.elapsed();
    return dot(drive_or_none(anvil).velocity_at(now) - press.drive()->velocity_at(now),
               press.normal);
}

/// How much nearer two walls come before they part again or the run ends, looking at ever longer
/// spans from `span` on.
double approach_ahead(const World& world, const Link& press, const Link& anvil, double span) {
    constexpr double span_growth = 1.25;
    const double now = world.elapsed();
    const double left = world.scene->settings.duration.value_or(infinity) - now;
    const auto nearness = [&](double time) {
        return dot(drive_or_none(anvil).shift_at(time) - press.drive()->shift_at(time),
                   press.normal);
    };
    double most = 0;
    for (; span < infinity; span *= span_growth) {
        const double nearer = nearness(now + std::min(span, left)) - nearness(now);
        if (!(nearer > most)) break;
        most = nearer;
    }
    return most;
}

/// How far a group extends along a direction.
double depth_of(const World& world, const BallCluster& group, Vec3 direction) {
    double low = infinity;
    double high = -infinity;
    for (const BallCluster::Member& member : group.members) {
        const double middle = dot(member.path.position, direction);
        low = std::min(low, middle - world.balls.radius(member.ball));
        high = std::max(high, middle + world.balls.radius(member.ball));
    }
    return high - low;
}

}  // namespace

void CrushWatch::reset(const World& world) {
    rattles_.assign(world.balls.can_be_carried() ? world.barriers.size() : 0, {});
}

/// Balls that touch are crushed if the law has found no velocities that keep them apart.
void CrushWatch::watch(const World& world, const BallCluster& group) {
    double fastest = 0;
    for (const BallCluster::Member& member : group.members)
        fastest = std::max(fastest, largest_magnitude(member.path.velocity));
    double closing = 0;
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        const ImpactContact& contact = group.cluster.contacts[i];
        fastest = std::max(fastest, largest_magnitude(contact.surface_velocity));
        closing = std::max(closing, dot(contact_velocity(group.cluster, contact), contact.normal));
        if (group.links[i].drive() != nullptr && contact.impulse > 0) note_hit(world, group, i);
    }
    if (closing <= rounded_closing * fastest) return;
    check_vices(world, group, [&](const Link& press, const Link& anvil) {
        const double approach = approach_speed(world, press, anvil);
        return approach > rounded_closing * fastest && closing > wedge_tolerance * approach;
    });
}

void CrushWatch::check_stalled(const World& world, const BallCluster& group) {
    check_vices(world, group, [&](const Link& press, const Link& anvil) {
        return approach_speed(world, press, anvil) > 0;
    });
}

/// Elastic balls never come to touch. They rattle ever faster, in a number of impacts without end,
/// while their flights shrink with the room that is left. They are crushed if the walls are to
/// close in by more than the crowd between them could give way.
void CrushWatch::note_hit(const World& world, const BallCluster& group, std::size_t link) {
    const BodyIndex ball = group.links[link].ball;
    const double radius = world.balls.radius(ball);
    const double speed = group.cluster.contacts[link].approach_speed;
    Rattle& rattle = rattles_[group.links[link].other];
    rattle.flights += speed * (world.now - world.balls[ball].clock) / radius;
    if (++rattle.hits < hits_per_mean) return;

    const double flight = rattle.flights / hits_per_mean;
    rattle = {.mark = std::max(rattle.mark, flight)};
    if (flight > rattling_flight || flight * least_shrinking > rattle.mark) return;

    crowd_.gather(world, ball, Event(), linking_flights * flight * radius);
    bool is_caught = false;
    check_vices(world, crowd_, [&](const Link& press, const Link& anvil) {
        const double approach = approach_speed(world, press, anvil);
        if (!(approach > 0)) return false;
        is_caught = true;
        const double give = most_give * std::sqrt(flight) * depth_of(world, crowd_, press.normal);
        return approach_ahead(world, press, anvil, give / approach / hits_per_mean) > give;
    });
    if (!is_caught) rattle.mark = least_shrinking * flight / 2;  // look again when it has halved
}

}  // namespace carom::event
