#include "carom/engine/event/crush_watch.hpp"

#include "carom/engine/crush.hpp"

namespace carom::event {
namespace {

/// Balls that touch are crushed if the walls close in by this share of a radius more.
constexpr double jammed_give = 1e-6;

/// A way out between two walls does not count if it is this many times longer than their approach.
constexpr double greatest_leverage = 1e3;

/// The walls are looked at after so many spans of time, each this much longer than the last.
constexpr int most_spans = 128;
constexpr double span_growth = 1.25;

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
    if (closing > rounded_closing * fastest) check_jam(world, group);
}

void CrushWatch::check_jam(const World& world, const BallCluster& group) {
    check(world, group, jammed_give * world.balls.radius(group.members.front().ball));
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
    const double depth = depth_of(world, crowd_, group.links[link].normal);
    check(world, crowd_, most_give * std::sqrt(flight) * depth);
    rattle.mark = least_shrinking * flight / 2;  // look again when it has halved
}

/// Throws if the walls around a group close in by more than `give`, wherever it goes, before the
/// run ends or one of them has had time to turn back.
void CrushWatch::check(const World& world, const BallCluster& group, double give) {
    const double now = world.elapsed();
    double longest = world.scene->settings.duration.value_or(infinity) - now;
    double span = infinity;
    vice_.clear();
    jaws_.clear();
    for (std::size_t i = 0; i < group.links.size(); ++i) {
        const BallCluster::Link& link = group.links[i];
        const auto is_twin = [&](const BallCluster::Link* jaw) {
            return jaw->barrier == link.barrier && jaw->normal == link.normal;
        };
        if (group.cluster.contacts[i].b != immovable || std::ranges::any_of(jaws_, is_twin))
            continue;
        jaws_.push_back(&link);
        vice_.contacts.push_back({.normal = link.normal});
        if (link.drive() == nullptr) continue;
        span = std::min(span, give / link.barrier->top_speed);
        if (link.sway().acts()) longest = std::min(longest, 0.5 / link.sway().rhythm->frequency);
    }

    for (int look = 0; look < most_spans && span < infinity; ++look, span *= span_growth) {
        const double then = now + std::min(span, longest);
        for (std::size_t i = 0; i < jaws_.size(); ++i) {
            const Drive* drive = jaws_[i]->drive();
            vice_.contacts[i].surface_velocity =
                give / 2 * jaws_[i]->normal +
                (drive != nullptr ? drive->shift_at(then) - drive->shift_at(now) : Vec3{});
        }
        if (!has_no_way_out(give)) {
            if (span >= longest) return;
            continue;
        }
        std::vector<BodyIndex> bodies;
        std::vector<WallIndex> walls;
        for (const BallCluster::Member& member : group.members) bodies.push_back(member.ball);
        for (std::size_t i = 0; i < jaws_.size(); ++i) {
            const ImpactContact& contact = vice_.contacts[i];
            if (contact.impulse > 0 || dot(contact_velocity(vice_, contact), contact.normal) > 0)
                (jaws_[i]->barrier != nullptr ? walls : bodies).push_back(jaws_[i]->partner(world));
        }
        throw crushed(*world.scene, bodies, walls, world.balls.clock().scenario_time(world.now));
    }
}

bool CrushWatch::has_no_way_out(double give) {
    double farthest = give;
    for (ImpactContact& contact : vice_.contacts) {
        contact.impulse = 0;
        farthest = std::max(farthest, length(contact.surface_velocity));
    }
    vice_.bodies.assign(1, {.inverse_mass = 1});
    resolver_.separate(vice_, {});
    return !(length(vice_.bodies[0].velocity) <= greatest_leverage * farthest) ||
           std::ranges::any_of(vice_.contacts, [&](const ImpactContact& contact) {
               return dot(contact_velocity(vice_, contact), contact.normal) >
                      rounded_closing * farthest;
           });
}

}  // namespace carom::event
