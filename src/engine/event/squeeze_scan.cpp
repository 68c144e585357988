#include <algorithm>

#include "carom/engine/event/squeezes.hpp"

// The broad phase of a squeeze: who belongs to a group, and for how long nobody else can.
namespace carom::event {
namespace {

/// In radii. A pair gets a spring within this gap, which takes in a whole rack at once, but does
/// not chain through a dense fluid. It loses it beyond the second, which sets the time between
/// scans.
constexpr double skin = 1.0 / 64;
constexpr double parting_gap = 1.0 / 16;

/// An impact may carry a ball a millimetre into a pocket's circle, and it drops when that is over.
/// A group that has taken this many steps is no impact, and the ball drops out of it.
constexpr std::uint64_t steps_before_dropping = 1024;

}  // namespace

/// Gravity and the cloth accelerate each of the two by g at most.
double Squeezes::time_to_close(double gap, double speed) const {
    if (gap <= 0) return 0;
    return gap / (speed + std::sqrt(gravity_ * gap));
}

void Squeezes::scan(Group& group) {
    Squeeze& squeeze = group.squeeze;
    squeeze.measure_open_springs(around_);
    std::erase_if(squeeze.springs, [&](const Squeeze::Spring& spring) {
        return spring.indentation.depth < -parting_gap * squeeze.balls[spring.a].radius;
    });
    list_known_pairs(squeeze);

    Clearance clearance;
    for (std::uint32_t place = 0; place < squeeze.balls.size(); ++place) {
        clearance.gap = std::min(clearance.gap, keep_up(squeeze.balls[place]));
        scan_barriers(group, place, clearance);
        scan_balls(group, place, clearance);
    }
    for (const auto& [ball, event] : pocketed_)
        remove_springs_of(group, world_.squeezed[ball].place);

    double lightest = 0;  // as an inverse mass
    for (const Squeeze::Ball& ball : squeeze.balls)
        lightest = std::max(lightest, ball.inverse_mass);
    group.speed_limit =
        std::sqrt(2 * (squeeze.kinetic_energy() + squeeze.elastic_energy(around_)) * lightest);
    if (group.speed_limit == 0 && gravity_ == 0) return dissolve(group, false);

    const double speed = group.speed_limit + std::max(clearance.speed, group.speed_limit);
    group.scan_due = world_.now + time_to_close(clearance.gap, speed);
    group.steps_at_scan = group.steps;
    release_idle_members(group);
    if (!squeeze.balls.empty()) {
        group.best_step = 0;
        plan_step(group);
        schedule(group);
    }
    predict_released();
}

/// Brings a member's record up to date, which keeps up its orientation, and renews its shell in
/// good time. Returns how far it can go within the shell.
double Squeezes::keep_up(Squeeze::Ball& ball) {
    Balls& balls = world_.balls;
    balls.hold(ball.id, ball.position, ball.velocity, ball.spin, world_.now);
    const NeighbourLists::Shell& shell = world_.neighbours.shell(ball.id);
    if (std::isinf(shell.slack)) return infinity;
    if (length(ball.position - shell.anchor) > shell.slack / 2) {
        balls.wrap(ball.id, world_.now);
        ball.position = balls[ball.id].position;
        world_.neighbours.renew(ball.id, {ball.position, {}, {}});
    }
    return shell.slack - length(ball.position - shell.anchor);
}

void Squeezes::list_known_pairs(const Squeeze& squeeze) {
    known_pairs_.clear();
    for (const Squeeze::Spring& spring : squeeze.springs) {
        const BodyIndex a = squeeze.balls[spring.a].id;
        if (spring.b == immovable) {
            known_pairs_.emplace_back(a, true, spring.other);
        } else {
            const auto b = static_cast<BodyIndex>(spring.other);
            known_pairs_.emplace_back(std::min(a, b), false, std::max(a, b));
        }
    }
    std::ranges::sort(known_pairs_);
}

void Squeezes::scan_balls(Group& group, std::uint32_t place, Clearance& clearance) {
    const Balls& balls = world_.balls;
    const BodyIndex ball = group.squeeze.balls[place].id;
    const Vec3 position = group.squeeze.balls[place].position;
    const double radius = balls.radius(ball);
    for (const BodyIndex other : world_.neighbours.balls_near(ball)) {
        const auto [its_group, its_place] = world_.squeezed[other];
        if (its_group == group.index && its_place < place) continue;  // it has looked already

        BallPath path;
        double speed = 0;
        double doubt = 0;  // how far it may have moved within its own group's step
        if (world_.is_squeezed(other)) {
            const Group& theirs = groups_[its_group];
            path.position = theirs.squeeze.balls[its_place].position;
            if (its_group != group.index) speed = theirs.speed_limit;
            doubt = speed * (world_.now - theirs.squeeze.time);
        } else {
            path = balls.path(other, world_.now);
            if (path.velocity != Vec3{}) speed = length(path.velocity);
        }
        const double reach = radius + balls.radius(other);
        const double distance_squared = length_squared(world_.shortest(path.position - position));
        const double of_interest = reach + doubt + std::max(clearance.gap, skin * radius);
        if (speed <= clearance.speed && distance_squared > square(of_interest)) continue;
        const double gap = std::sqrt(distance_squared) - reach - doubt;
        const bool is_static = balls.is_static(other);
        const std::uint64_t number = is_static ? WorldSurroundings::static_ball + other : other;
        const PairKey key = is_static
                                ? PairKey{ball, true, number}
                                : PairKey{std::min(ball, other), false, std::max(ball, other)};
        if (its_group == group.index || is_static) {
            if (std::ranges::binary_search(known_pairs_, key)) continue;
        }
        if (gap > skin * radius) {
            clearance = {std::min(clearance.gap, gap), std::max(clearance.speed, speed)};
            continue;
        }

        if (!is_static && !world_.is_squeezed(other)) admit(group, other);
        if (!is_static && world_.squeezed[other].group != group.index)
            merge(group, group_of(other));
        const BodyKind& own = world_.scene->kind_of(ball);
        const BodyKind& theirs = world_.scene->kind_of(other);
        group.squeeze.add_spring(
            {place, is_static ? immovable : world_.squeezed[other].place, number,
             hertz_stiffness(own.elasticity.compliance() + theirs.elasticity.compliance(),
                             radius * theirs.radius / reach),
             pair_material(own.material, theirs.material)},
            around_, preloading_);
    }
}

/// A wall is rigid, and flat on the scale of the contact. A segment's spring covers its ends.
void Squeezes::scan_barriers(Group& group, std::uint32_t place, Clearance& clearance) {
    const Squeeze::Ball& ball = group.squeeze.balls[place];
    const BallPath still{ball.position, {}, {}};
    clearance.gap = std::min(clearance.gap, ball.radius);  // as far as this looks
    bool is_pocketed = false;
    world_.neighbours.for_barriers_near(
        ball.id, still.swept_box(2 * ball.radius, 0), [&](std::uint32_t index) {
            const Barrier& barrier = world_.barriers[index];
            if (barrier.takes_balls()) {
                if (is_pocketed || group.steps < steps_before_dropping ||
                    !barrier.lies_within(ball.position, 0))
                    return;
                is_pocketed = true;
                pocketed_.emplace_back(ball.id, Event(world_.now, EventType::barrier, index));
                return;
            }
            if (barrier.type == Barrier::Type::cylinder && barrier.size == 0) return;
            if (std::ranges::binary_search(known_pairs_, PairKey{ball.id, true, index})) return;
            const double gap = barrier.nearest(ball.position, ball.radius).gap;
            if (gap > skin * ball.radius) {
                clearance.gap = std::min(clearance.gap, gap);
            } else {
                const BodyKind& kind = world_.scene->kind_of(ball.id);
                group.squeeze.add_spring(
                    {place, immovable, index,
                     hertz_stiffness(kind.elasticity.compliance(), ball.radius),
                     pair_material(kind.material, world_.colliders[barrier.collider].material)},
                    around_, preloading_);
            }
        });
}

/// The other group cuts its step short, and its balls and springs follow this one's.
void Squeezes::merge(Group& group, Group& other) {
    step_to_now(other);
    Squeeze& squeeze = group.squeeze;
    const auto first = static_cast<std::uint32_t>(squeeze.balls.size());
    for (const Squeeze::Ball& ball : other.squeeze.balls) {
        world_.squeezed[ball.id] = {group.index, static_cast<std::uint32_t>(squeeze.balls.size())};
        squeeze.balls.push_back(ball);
        calendar_.schedule(ball.id, Event());
    }
    for (Squeeze::Spring spring : other.squeeze.springs) {
        spring.a += first;
        if (spring.b != immovable) spring.b += first;
        squeeze.springs.push_back(spring);
    }
    squeeze.lost += other.squeeze.lost;
    group.last_step = other.last_step;
    close_group(other);

    // Pairs that this scan has added are not met again, so it does no harm to list them.
    list_known_pairs(squeeze);
}

void Squeezes::remove_springs_of(Group& group, std::uint32_t place) {
    const auto is_its = [&](const Squeeze::Spring& spring) {
        return spring.a == place || spring.b == place;
    };
    for (Squeeze::Spring& spring : group.squeeze.springs) {
        if (is_its(spring)) group.squeeze.release(spring, around_);
    }
    std::erase_if(group.squeeze.springs, is_its);
    log_spells(group);
}

/// Lets go of the members that have no spring, and closes the group if that is all of them.
void Squeezes::release_idle_members(Group& group) {
    Squeeze& squeeze = group.squeeze;
    new_places_.assign(squeeze.balls.size(), immovable);
    for (const Squeeze::Spring& spring : squeeze.springs) {
        new_places_[spring.a] = 0;
        if (spring.b != immovable) new_places_[spring.b] = 0;
    }
    std::uint32_t kept = 0;
    for (std::size_t place = 0; place < new_places_.size(); ++place) {
        const Squeeze::Ball ball = squeeze.balls[place];
        if (new_places_[place] == immovable) {
            release(ball, false);
            continue;
        }
        new_places_[place] = world_.squeezed[ball.id].place = kept;
        squeeze.balls[kept++] = ball;
    }
    squeeze.balls.resize(kept);
    for (Squeeze::Spring& spring : squeeze.springs) {
        spring.a = new_places_[spring.a];
        if (spring.b != immovable) spring.b = new_places_[spring.b];
    }
    if (kept > 0) return;
    lost_ += squeeze.lost;
    close_group(group);
}

void Squeezes::notice_new_paths() {
    const Balls& balls = world_.balls;
    for (const auto& [ball, member] : predictor_.members_passed()) {
        if (!world_.is_squeezed(member) || world_.is_squeezed(ball)) continue;
        Group& group = group_of(member);
        const BallPath path = balls.path(ball, world_.now);
        const Vec3 position = group.squeeze.balls[world_.squeezed[member].place].position;
        const double gap = length(world_.shortest(position - path.position)) - balls.radius(ball) -
                           balls.radius(member) -
                           group.speed_limit * (world_.now - group.squeeze.time);
        const double due =
            world_.now + time_to_close(gap, group.speed_limit + length(path.velocity));
        group.scan_due = std::min(group.scan_due, due);
        if (due >= group.step_end) continue;
        group.step_end = due;
        schedule(group);
    }
    predictor_.members_passed().clear();
}

}  // namespace carom::event
