#include "carom/engine/step/direct/rattle.hpp"

#include "carom/engine/step/contacts/contact_state.hpp"
#include "carom/engine/step/contacts/resultant.hpp"

namespace carom::step {
namespace {

using SourceType = ConstraintSet::Source::Type;

/// A bit for each point of a settled pair that passes `test(point, world_point)`.
template <class Test>
std::uint32_t points_where(const World& world, const Pair& pair, const Test& test) {
    const PosedPair shapes = world.posed(pair);
    std::uint32_t points = 0;
    for (int place = 0; place < pair.manifold->count; ++place) {
        const ContactPoint& point = pair.manifold->points[place];
        if (test(point, world_point(point, shapes, pair.normal))) points |= 1U << place;
    }
    return points;
}

/// Whether the law lets a constraint take energy. One that holds does no work, so whatever work it
/// does is an error, and must show as one.
bool dissipates(const Manifold& manifold, SourceType type) {
    return type == SourceType::turning || manifold.lands ||
           (type == SourceType::sliding && manifold.slips);
}

}  // namespace

bool Rattle::open(const Group& group, double now, double end, double most_work) {
    Interval& interval = group.interval;
    find_tolerance(group);
    engage(group);
    double longest = longest_interval(group);
    double span = 0;
    while (true) {
        const double intervals = std::ceil((end - now) / longest * (1 - 1e-9));
        interval.until = intervals > 1 ? now + (end - now) / intervals : end;

        // Forces that closed the gaps within a mere sliver of time would be huge.
        span = std::max(interval.until - now, longest / 2);
        if (!stop_closing(group, span, most_work) || !find_forces(group, span, most_work))
            return false;

        // Only now is it known how fast the contact points travel, and what the forces do.
        const bool gains = gains_energy(group, span);
        for (std::size_t k = 0; gains && k < group.pairs.size(); ++k) {
            double& pace = world_.pairs[group.pairs[k]].manifold->pace;
            pace = std::max(pace, 4 * tuning::longest_move / span);
        }
        longest = longest_interval(group);
        if (longest >= span / 2 && gains) return false;
        if (longest >= span / 2) break;
    }
    interval.start = now;
    interval.longest = longest;
    find_dissipation(group, span);
    interval.supply = 2 / span * work_of_driven(0);
    interval.supply_rate = (2 / span * work_of_driven(span) - interval.supply) / span;
    set_.keep_forces(span / 2);
    for (const PairIndex pair : group.pairs) world_.pairs[pair].manifold->absorbs = false;
    return true;
}

void Rattle::close(const Group& group, double now) {
    const Interval& interval = group.interval;
    const double span = now - interval.start;
    if (span == 0) return;

    if (world_.records_loads || world_.scene->space.repeats()) {
        for (const PairIndex index : group.pairs) {
            const Pair& pair = world_.pairs[index];
            book_impulse(group, pair, span / 2 * whole_force(world_, pair));
        }
    }
    for (const BodyIndex index : group.bodies) world_.settle(world_.bodies[index], now);
    for (const PairIndex index : group.pairs) {
        Pair& pair = world_.pairs[index];
        world_.refresh(pair);
        group.account.deepest = std::max(group.account.deepest, -pair.gap);

        // Only a contact that rolls undisturbed has an energy to keep over many intervals.
        Manifold& manifold = *pair.manifold;
        const double memory = tuning::pace_memory * world_.scene->settings.timestep;
        manifold.pace *= manifold.lands || manifold.slips ? 0 : memory / (memory + span);
    }
    find_tolerance(group);
    push_out(group);
    find_last_forces(group, span);
}

void Rattle::find_tolerance(const Group& group) {
    speed_ = 0;
    for (const BodyIndex index : group.bodies) {
        const Body& body = world_.bodies[index];
        const State& state = body.path.from;
        const double by_gravity = std::min(world_.gravity * world_.scene->settings.timestep,
                                           std::sqrt(world_.gravity * body.properties->size));
        speed_ = std::max(speed_, length(state.velocity) +
                                      body.properties->radius * length(state.spin) + by_gravity);
    }
    if (world_.driven.empty()) return;
    for (const PairIndex index : group.pairs) {
        const Pair& pair = world_.pairs[index];
        if (const DrivenPath* driver = world_.driver_of(pair))
            speed_ =
                std::max(speed_, world_.driven_speed(pair) +
                                     driver->peak_acceleration * world_.scene->settings.timestep);
    }
}

/// The work that driven things do through the solved impulses, at the velocities that they will
/// have `from_now`, to first order.
double Rattle::work_of_driven(double from_now) const {
    double work = 0;
    for (std::size_t index = 0; index < set_.size() && !world_.driven.empty(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Pair& pair = world_.pairs[source.pair];
        const Path& path = world_.bodies[pair.b].path;
        if (path.driven == nullptr) continue;
        const Vec3 velocity = source.type == SourceType::turning
                                  ? path.from.spin
                                  : world_.surface_velocity(pair, source.at) +
                                        from_now * path.acceleration_at(path.start);
        work -= dot(set_.constraint(index).impulse, source.rows_of(velocity));
    }
    return work;
}

bool Rattle::solve(const Group& group, double most_work) {
    const ContactProblem::Outcome outcome = set_.problem().solve(
        tuning::solve_tolerance * speed_, tuning::newton_iterations * world_.contact_iterations(),
        most_work - group.interval.work);
    group.interval.work += outcome.work;
    return outcome.error <= tuning::failed_solve * speed_;
}

/// Gives the bodies what the solved impulses do, and tells the account of those.
void Rattle::apply_change(const Group& group) {
    for (const BodyIndex index : group.bodies) {
        Body& body = world_.bodies[index];
        const Twist change = set_.change_of(body);
        body.path.from.velocity += change.linear;
        body.path.from.spin += change.angular;
    }
    if (!world_.records_loads && !world_.scene->space.repeats()) return;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        if (source.type == SourceType::turning) continue;
        book_impulse(group, world_.pairs[source.pair],
                     source.vector_of(set_.constraint(index).impulse));
    }
}

void Rattle::book_impulse(const Group& group, const Pair& pair, Vec3 impulse) const {
    if (world_.records_loads && !world_.bodies[pair.b].moves())
        group.account.loads.push_back({pair.b, impulse});
    if (world_.scene->space.repeats()) group.account.virial += virial_of(world_, pair, impulse);
}

/// Raises each contact's pace to what its motion asks for.
double Rattle::longest_interval(const Group& group) {
    const double step = world_.scene->settings.timestep;
    double fastest = 0;
    for (const PairIndex index : group.pairs) {
        const Pair& pair = world_.pairs[index];
        const Body& a = world_.bodies[pair.a];
        const Body& b = world_.bodies[pair.b];
        const auto turning = [](const Body& body) {
            return body.properties->turn_radius > 0 ? length(body.path.from.spin) : 0;
        };
        const bool on_plane = world_.proxies[pair.proxy_b].type == ShapeType::plane;
        const double passing = on_plane ? 0 : length(a.path.from.velocity - b.path.from.velocity);
        const double falling = std::sqrt(tuning::longest_move * world_.gravity / (2 * pair.size));
        double& pace = pair.manifold->pace;
        pace = std::max({pace, turning(a), turning(b), passing / pair.size, falling});
        if (b.is_driven())
            pace =
                std::max(pace, b.path.driven->pace * tuning::longest_move / tuning::longest_phase);
        fastest = std::max(fastest, pace);
    }
    if (fastest * step <= tuning::longest_move) return step;
    return std::max(tuning::longest_move / fastest, step / tuning::most_intervals);
}

/// Lists the points that the solves will hold, and has the others watched for their landing.
void Rattle::engage(const Group& group) {
    engaged_.clear();
    for (const PairIndex index : group.pairs) {
        Pair& pair = world_.pairs[index];
        Manifold& manifold = *pair.manifold;
        const double fastest = manifold.absorbs ? infinity : arrival_speed(world_, pair);
        const std::uint32_t points = engaged_.emplace_back(
            points_where(world_, pair, [&](const ContactPoint& /*point*/, const WorldPoint& at) {
                return at.gap <= pair.slop() && world_.closing_speed(pair, at) <= fastest;
            }));
        manifold.watched = ~points & ((1U << manifold.count) - 1);
        if (points == 0) manifold.forget_forces();
    }
    group.interval.work += tuning::work_per_pair * group.pairs.size();
}

/// A plastic impact, which leaves each point no faster than a steady force can stop within its gap.
bool Rattle::stop_closing(const Group& group, double span, double most_work) {
    set_.reset(group.bodies, group.order);
    for (std::size_t k = 0; k < group.pairs.size(); ++k)
        set_.add(group.pairs[k], engaged_[k], true);
    const auto allowance = [&](const ConstraintSet::Source& source) {
        return Rows{source.type == SourceType::normal ? 2 * std::max(source.at.gap, 0.0) / span
                                                      : 0};
    };
    bool closes = false;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        closes =
            closes || (source.type == SourceType::normal &&
                       (source.speed + allowance(source)).first < -tuning::solver_noise * speed_);
    }
    if (!closes) return true;

    for (std::size_t index = 0; index < set_.size(); ++index)
        set_.constraint(index).speed = set_.source(index).speed + allowance(set_.source(index));
    if (!solve(group, most_work)) return false;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Constraint& constraint = set_.constraint(index);
        const Rows after = constraint.speed - allowance(source);
        group.account.lost -= dot(constraint.impulse, source.speed + after) / 2;
    }
    group.account.work += work_of_driven(0);
    apply_change(group);
    set_.reset(group.bodies, group.order);
    for (std::size_t k = 0; k < group.pairs.size(); ++k)
        set_.add(group.pairs[k], engaged_[k], true);
    return true;
}

/// The conditions of the first solve are not linear in the forces. So the last forces give a
/// forecast of the interval, and the solve corrects what that misses: a step of Newton's method.
bool Rattle::find_forces(const Group& group, double span, double most_work) {
    set_.warm_start(span / 2);
    set_paths(group, span);
    for (int round = 0; round < tuning::most_forecasts; ++round) {
        const double bend = forecast(group, span);
        guess_loads(group, span);
        if (!solve(group, most_work)) return false;

        // The correction is itself wrong by the share that the contacts move in the interval.
        double error = 0;
        for (const BodyIndex index : group.bodies) {
            const Body& body = world_.bodies[index];
            const Twist change = set_.change_of(body);
            const Vec3 move =
                change.linear - span / 2 * (body.path.acceleration - world_.scene->gravity);
            const Vec3 turn = change.angular - span / 2 * body.path.angular_acceleration;
            error = std::max(error,
                             bend * span * (length(move) / body.properties->size + length(turn)));
        }
        set_paths(group, span);
        if (error <= tuning::forecast_error) break;
    }
    return true;
}

void Rattle::guess_loads(const Group& group, double span) {
    std::vector<Constraint>& constraints = set_.problem().constraints;
    const bool is_cold = std::ranges::all_of(
        constraints, [](const Constraint& one) { return one.impulse.first == 0; });
    double mass = 0;
    for (const BodyIndex index : group.bodies) mass += world_.bodies[index].properties->mass;
    for (std::size_t index = 0; index < constraints.size(); ++index) {
        const bool holds =
            is_cold && length(set_.source(index).speed) <= tuning::solver_noise * speed_;
        constraints[index].first_load = holds ? mass * world_.gravity * span / 2 : 0;
    }
}

void Rattle::set_paths(const Group& group, double span) {
    for (const BodyIndex index : group.bodies) {
        Body& body = world_.bodies[index];
        const Twist change = 2 / span * set_.change_of(body);
        body.path.acceleration = world_.scene->gravity + change.linear;
        body.path.angular_acceleration = change.angular;
    }
}

/// Gives each constraint the speed that the present paths leave it with. Returns how much the
/// contacts move meanwhile, in radians and sizes.
double Rattle::forecast(const Group& group, double span) {
    const Flight by = flight(world_.scene->drag, span);
    endings_.resize(group.bodies.size());
    for (const BodyIndex index : group.bodies) {
        const Body& body = world_.bodies[index];
        const Path& path = body.path;
        const Vec3 spin = path.from.spin + span / 2 * path.angular_acceleration;
        Ending& ending = endings_[body.slot];
        ending = {by.coast * path.from.velocity + by.fall * path.acceleration, body.rotation, spin,
                  spin};
        if (body.properties->turn_radius == 0) continue;
        Quaternion orientation = path.from.orientation;
        spin_freely(*body.properties, span, orientation, ending.last_spin);
        ending.rotation = to_matrix(orientation);
    }

    double bend = world_.scene->drag * span;
    FollowedPoints followed;
    Ending b;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Pair& pair = world_.pairs[source.pair];
        const Body& second = world_.bodies[pair.b];
        const Ending& a = endings_[world_.bodies[pair.a].slot];
        const bool is_next_pair = index == 0 || set_.source(index - 1).pair != source.pair;
        if (is_next_pair) b = ending_of(second, span);
        const Vec3 move = b.move - a.move;
        if (is_next_pair) {
            const PosedPair now = world_.posed(pair);
            const double turn =
                span * (now.a.is_solid() ? length(a.first_spin) : 0) +
                span *
                    (now.b.convex || now.b.concave || pair.is_tilting ? length(b.first_spin) : 0);
            const double moved =
                turn + (now.b.type == ShapeType::plane ? 0 : length(move) / pair.size);
            followed =
                follow(*pair.manifold, {now.a, a.rotation, now.b, b.rotation, now.offset + move},
                       pair.normal, moved);
            const double travel = followed.travel;
            const double fastest = tuning::longest_move * tuning::most_travel_intervals /
                                   world_.scene->settings.timestep;
            pair.manifold->pace =
                std::max(pair.manifold->pace, std::min(travel / pair.size / span, fastest));
            bend = std::max(bend, moved + travel / pair.size);
        }
        const WorldPoint& first = source.at;
        const WorldPoint& last = followed.points[source.place];
        Rows& speed = set_.constraint(index).speed;
        switch (source.type) {
            case SourceType::normal: speed = {(last.gap - std::min(first.gap, 0.0)) / span}; break;
            case SourceType::sliding: {
                Vec3 drift = move / span;
                Vec3 last_arm_b = last.arm_b;
                if (const DrivenPath* driver = second.path.driven) {
                    drift += driver->belt_at(unit(first.normal + last.normal),
                                             second.path.start + span / 2);
                    last_arm_b = last.arm_a - (world_.posed(pair).offset + move);
                }
                const Vec3 early =
                    drift + cross(b.first_spin, first.arm_b) - cross(a.first_spin, first.arm_a);
                const Vec3 late =
                    drift + cross(b.last_spin, last_arm_b) - cross(a.last_spin, last.arm_a);
                speed = source.rows_of(early + tangential(late, last.normal));
                speed = 0.5 * speed;
                break;
            }
            case SourceType::turning:
                speed =
                    0.5 * source.rows_of(b.first_spin + b.last_spin - a.first_spin - a.last_spin);
                break;
        }
    }
    return bend;
}

Rattle::Ending Rattle::ending_of(const Body& body, double span) const {
    if (body.moves()) return endings_[body.slot];
    if (!body.is_driven()) return {.rotation = body.rotation};
    const State last = body.path.driven->state_at(body.path.start + span);
    return {last.position - body.path.from.position, to_matrix(last.orientation), last.spin,
            last.spin};
}

/// Whether the contact forces, acting throughout the interval, would do much work on the bodies.
bool Rattle::gains_energy(const Group& group, double span) const {
    double work = 0;
    double energy = 0;
    for (const BodyIndex index : group.bodies) {
        const Body& body = world_.bodies[index];
        const Path& path = body.path;
        const double mass = body.properties->mass;
        const Vec3 spin = path.from.spin + span / 2 * path.angular_acceleration;
        work += span * (mass * dot(path.acceleration - world_.scene->gravity,
                                   path.from.velocity + span / 2 * path.acceleration) +
                        dot(whitened(body, path.angular_acceleration), whitened(body, spin)));
        energy +=
            body.kinetic_energy() + mass * square(world_.gravity * world_.scene->settings.timestep);
    }
    const double supplied = 2 * work_of_driven(span / 2);
    return work - supplied > tuning::largest_gain * (energy + std::abs(supplied));
}

void Rattle::find_dissipation(const Group& group, double span) {
    for (const PairIndex index : group.pairs) {
        Manifold& manifold = *world_.pairs[index].manifold;
        manifold.slips = manifold.lands = false;
    }
    const double noise = tuning::solver_noise * speed_;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Constraint& constraint = set_.constraint(index);
        const Pair& pair = world_.pairs[source.pair];
        if (dot(constraint.impulse, constraint.impulse) == 0) continue;
        if (source.type == SourceType::sliding) {
            pair.manifold->slips |=
                std::max(length(source.speed), length(constraint.speed)) > noise;
        } else if (source.type == SourceType::normal) {
            pair.manifold->lands |= std::abs(source.speed.first) > noise ||
                                    source.at.gap > tuning::ignored_overlap * pair.size;
        }
    }
    Interval& interval = group.interval;
    interval.dissipation = interval.dissipation_rate = 0;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Pair& pair = world_.pairs[source.pair];
        if (!dissipates(*pair.manifold, source.type)) continue;
        const auto acceleration = [&](BodyIndex body, Vec3 arm) {
            const Path& path = world_.bodies[body].path;
            return source.type == SourceType::turning
                       ? path.angular_acceleration
                       : path.acceleration_at(path.start) + cross(path.angular_acceleration, arm);
        };
        const Rows force = 2 / span * set_.constraint(index).impulse;
        interval.dissipation -= dot(force, source.speed);
        interval.dissipation_rate -=
            dot(force, source.rows_of(acceleration(pair.b, source.at.arm_b) -
                                      acceleration(pair.a, source.at.arm_a)));
    }
}

/// Moves bodies out of each other by the least that will do, and leaves their velocities.
void Rattle::push_out(const Group& group) {
    const auto is_deep = [&](PairIndex index) {
        return world_.pairs[index].gap <
               -world_.gap_within(world_.pairs[index], tuning::ignored_overlap);
    };
    if (std::ranges::none_of(group.pairs, is_deep)) return;

    set_.reset(group.bodies, group.order);
    for (const PairIndex index : group.pairs)
        set_.add(index, (1U << world_.pairs[index].manifold->count) - 1, false);
    double smallest = infinity;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const double gap = set_.source(index).at.gap;
        const double size = world_.pairs[set_.source(index).pair].size;
        const double overlap = -gap - tuning::ignored_overlap / 2 * size;
        set_.constraint(index).speed = {std::max(gap, 0.0) -
                                        std::clamp(overlap, 0.0, tuning::longest_push * size)};
        smallest = std::min(smallest, size);
    }
    group.interval.work += set_.problem().relax(tuning::level_gaps * smallest).work;
    for (const BodyIndex index : group.bodies) {
        const Twist move = set_.change_of(world_.bodies[index]);
        World::nudge(world_.bodies[index], move.linear, move.angular);
    }
    for (const PairIndex index : group.pairs) world_.refresh(world_.pairs[index]);
}

void Rattle::find_last_forces(const Group& group, double span) {
    engaged_.clear();
    for (const PairIndex index : group.pairs) {
        const Pair& pair = world_.pairs[index];
        const double fastest = arrival_speed(world_, pair);
        engaged_.push_back(
            points_where(world_, pair, [&](const ContactPoint& point, const WorldPoint& at) {
                return at.gap <= (point.force > 0 ? pair.slop() : tuning::level_gaps * pair.size) &&
                       world_.closing_speed(pair, at) <= fastest;
            }));
    }
    // The paths have let the first forces act throughout. Back to the velocities of the middle.
    const Vec3 fall = span / 2 * world_.scene->gravity;
    Vec3 first_impulses;
    for (const BodyIndex index : group.bodies) {
        Body& body = world_.bodies[index];
        const Vec3 change = span / 2 * body.path.acceleration - fall;
        body.path.from.velocity -= change;
        body.path.from.spin -= span / 2 * body.path.angular_acceleration;
        first_impulses += body.properties->mass * change;
    }
    set_.reset(group.bodies, group.order);
    for (std::size_t k = 0; k < group.pairs.size(); ++k)
        set_.add(group.pairs[k], engaged_[k], true);
    set_.warm_start(span / 2);
    group.account.is_cut_short |= !solve(group, infinity);

    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Constraint& constraint = set_.constraint(index);
        Manifold& manifold = *world_.pairs[source.pair].manifold;
        if (length(constraint.impulse) == 0) continue;
        if (source.type == SourceType::normal)
            manifold.lands |= manifold.points[source.place].force == 0 &&
                              source.speed.first < -tuning::path_noise * speed_;
        if (source.type == SourceType::sliding)
            manifold.slips |= length(constraint.speed) > tuning::solver_noise * speed_;
    }

    // Each impulse does work at the mean of the speeds before and after its half of the interval.
    const Interval& interval = group.interval;
    double lost = interval.lost_by(interval.start + span / 2);
    bool lands = false;
    for (std::size_t index = 0; index < set_.size(); ++index) {
        const ConstraintSet::Source& source = set_.source(index);
        const Constraint& constraint = set_.constraint(index);
        const Pair& pair = world_.pairs[source.pair];
        if (!dissipates(*pair.manifold, source.type)) continue;
        const Body& b = world_.bodies[pair.b];
        const Vec3 fall_past_b = source.type == SourceType::turning || b.moves()
                                     ? Vec3{}
                                     : fall - span / 2 * b.path.acceleration_at(b.path.start);
        const Rows before = source.speed + source.rows_of(fall_past_b);
        lost -= dot(constraint.impulse, before + constraint.speed) / 2;
        lands = lands || pair.manifold->lands;
    }
    // Where the two halves differ, as in a landing, that mean misses a part of gravity's work.
    if (lands) {
        Vec3 last_impulses;
        for (const BodyIndex index : group.bodies) {
            const Body& body = world_.bodies[index];
            last_impulses += body.properties->mass * set_.change_of(body).linear;
        }
        lost -= dot(fall, last_impulses - first_impulses) / 2;
    }
    group.account.lost += std::max(lost, 0.0);
    group.account.work +=
        interval.supplied_by(interval.start + span / 2) + work_of_driven(-span / 4);
    apply_change(group);

    // After a sliver of time the impulses are mostly the correction of the last solve's error.
    if (span >= (interval.until - interval.start) / 2 && span >= interval.longest / 4)
        set_.keep_forces(span / 2);
}

}  // namespace carom::step
