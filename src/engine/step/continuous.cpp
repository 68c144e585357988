#include "carom/engine/step/continuous.hpp"

namespace carom::step {
namespace {

constexpr std::size_t islands_per_task = 8;

/// Of a pair's speeds; ten times the tolerance of an island's solve.
constexpr double trace_share = 1e-7;

// What `flags_` holds while bodies are sorted; 0 for one that is not awake.
constexpr char is_awake_flag = 1;
constexpr char is_still_flag = 2;

/// The longest span of at most `limit` that goes into `whole` a whole number of times.
double even_part(double whole, double limit) {
    return limit < whole ? whole / std::ceil(whole / limit) : whole;
}

}  // namespace

void ContinuousStepper::reset(const Scene& scene, Observer* observer) {
    Stepper::reset(scene, observer);
    if (dimensions_ != scene.dimensions()) {
        dimensions_ = scene.dimensions();
        workers_.clear();
        while (std::ssize(workers_) < pool_.size()) workers_.push_back({IslandSolver(world_), {}});
    }
    pile_.reset();
    undisturbed_ = false;
}

double ContinuousStepper::begin_stride(double longest, bool /*begins_step*/) {
    span_ = even_part(longest, pile_.longest_stride());
    if (!undisturbed_ || !pile_.can_carry_on(span_)) {
        renew_shells(span_);
        std::span<const NearPair> near = survey_.find_near(span_);
        while (wake_near_piles(near)) near = survey_.find_near(span_);
        sort_and_sleep(near);
        pile_.gather(near, tally_);
        span_ = even_part(span_, pile_.longest_stride());
    }
    pile_.plan(span_, tally_);

    events_.clear();
    open_islands();
    undisturbed_ = pile_.size() == awake_count_;
    predict_all();
    return span_;
}

void ContinuousStepper::renew_shells(double span) {
    flags_.resize(world_.body_count);
    pool_.for_each(world_.body_count, bodies_per_task, [&](std::size_t index, int) {
        flags_[index] = is_awake(world_.bodies[index].role) && neighbours_.needs_shell(index, span);
    });
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        if (flags_[index] != 0) neighbours_.renew(index, 0);
    }
}

/// A sleeping island wakes when it is hit, but piles have no times of impact: whatever sleeps in
/// one or beside one wakes as soon as something comes near.
bool ContinuousStepper::wake_near_piles(std::span<const NearPair> near) {
    bool woke = false;
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        flags_[index] = world_.bodies[index].role == Role::asleep;
    }
    for (const NearPair& pair : near) {
        if (pair.b >= world_.body_count || (flags_[pair.a] == 0 && flags_[pair.b] == 0)) continue;
        const BodyIndex sleeper = flags_[pair.a] != 0 ? pair.a : pair.b;
        if (world_.bodies[pair.a].in_pile || world_.bodies[pair.b].in_pile) {
            wake(sleeper);
            woke = true;
        }
    }
    return woke;
}

void ContinuousStepper::wake(BodyIndex seed) {
    changed_.clear();
    const auto rouse = [&](BodyIndex index) {
        if (world_.bodies[index].role != Role::asleep) return;
        rouse_body(index);
        changed_.push_back(index);
    };
    rouse(seed);
    std::size_t next = 0;
    while (next < changed_.size()) {
        const BodyIndex index = changed_[next++];
        for (const PairIndex place : world_.bodies[index].pairs) {
            const Pair& pair = world_.pairs[place];
            if (pair.lasting || pair.piled) rouse(pair.other(index));
        }
    }
    for (const BodyIndex index : changed_) announce_motion_change(index);
}

void ContinuousStepper::rouse_body(BodyIndex index) {
    Body& body = world_.bodies[index];
    body.path.start = now_;
    world_.let_fly(body);
    stillness_.disturb(index);
    ++awake_count_;
}

void ContinuousStepper::put_to_sleep(BodyIndex index) {
    World::halt(world_.bodies[index], Role::asleep);
    --awake_count_;
}

/// Decides which bodies are in piles, finds the islands of the rest, and lets those sleep that are
/// still in every part.
void ContinuousStepper::sort_and_sleep(std::span<const NearPair> near) {
    crowds_.sort(world_, near);
    pool_.for_each(world_.body_count, bodies_per_task, [&](std::size_t index, int) {
        Body& body = world_.bodies[index];
        flags_[index] = 0;
        if (!is_awake(body.role)) return;
        body.in_pile = crowds_.is_in_pile(index);
        const Stillness::Rule& rule = body.in_pile ? Stillness::lenient : Stillness::strict;
        const bool still = may_sleep_ && stillness_.is_still(world_, index, time(), rule);
        flags_[index] = still ? is_still_flag : is_awake_flag;
    });
    awake_count_ = 0;
    restless_.assign(world_.body_count, 0);
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        awake_count_ += flags_[index] != 0 ? 1 : 0;
        if (flags_[index] == is_awake_flag) restless_[crowds_.crowd_of(index)] = 1;
    }

    find_islands_and_sleepers(near);
}

void ContinuousStepper::find_islands_and_sleepers(std::span<const NearPair> near) {
    changed_.clear();
    islands_.clear(world_);
    for (const NearPair& pair : near) {
        if (crowds_.is_in_pile(pair.a)) {
            // What holds a sleeping pile together is what wakes it together.
            if (restless_[crowds_.crowd_of(pair.a)] == 0) world_.pairs[pair.pair].piled = true;
        } else if (pair.lasting && islands_.add(world_, pair.a)) {
            const std::span<const BodyIndex> bodies = islands_[islands_.size() - 1].bodies;
            if (std::ranges::all_of(
                    bodies, [&](BodyIndex index) { return flags_[index] == is_still_flag; })) {
                changed_.insert(changed_.end(), bodies.begin(), bodies.end());
            }
            for (const BodyIndex index : bodies) flags_[index] = 0;
        }
    }
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        if (flags_[index] != is_still_flag) continue;
        if (crowds_.is_in_pile(index) ? restless_[crowds_.crowd_of(index)] == 0
                                      : world_.gravity == 0) {
            changed_.push_back(index);
        }
    }
    // A body that merely starts at rest has not changed its motion.
    std::erase_if(changed_, [&](BodyIndex index) {
        const bool moved = world_.gravity > 0 || world_.bodies[index].path.from.velocity != Vec3{};
        put_to_sleep(index);
        return !moved;
    });
    for (const BodyIndex index : changed_) announce_motion_change(index);
}

void ContinuousStepper::open_islands() {
    const auto is_asleep = [&](const Island& island) {
        return world_.bodies[island.bodies.front()].role == Role::asleep;
    };
    plans_.resize(islands_.size());
    pool_.for_each(islands_.size(), islands_per_task, [&](std::size_t index, int thread) {
        if (!is_asleep(islands_[index]))
            plans_[index] = workers_[thread].solver.open(islands_[index], 0, span_);
    });
    for (std::size_t index = 0; index < islands_.size(); ++index) {
        if (!is_asleep(islands_[index])) book(islands_[index], plans_[index]);
    }
}

/// Notes an island's new plan, and logs the contacts that carry a force for the first time.
void ContinuousStepper::book(const Island& island, const IslandSolver::Plan& plan) {
    const BodyIndex first = island.bodies.front();
    if (plan.until < span_)
        schedule({plan.until, Event::Type::replan, first, world_.bodies[first].stamp});
    tally_.energy_added += plan.energy_added;
    rows_.clear();
    for (const PairIndex index : island.pairs) {
        Pair& pair = world_.pairs[index];
        tally_.max_overlap = std::max(tally_.max_overlap, -pair.gap);
        if (pair.logged && !scene().space.repeats()) continue;
        Blow blow;
        for (const ContactPoint& point : pair.manifold->used()) {
            blow.add(touch_of(point, world_.facing(pair), pair.normal),
                     point.force * (plan.until - now_), pair.manifold->approach_speed);
        }
        tally_.virial += virial_of(world_, pair, blow.weighted.normal);
        if (pair.logged || is_trace(pair, blow.impulse)) continue;
        if (!continues_along_wall(pair)) rows_.push_back(collision_of(world_, pair, blow));
        pair.logged = true;
    }
    if (!has_enough_collisions()) publish(rows_);
}

/// Neighbours that merely touch are left with a trace of force, from an island's unfinished solve.
bool ContinuousStepper::is_trace(const Pair& pair, double impulse) const {
    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    const double speeds =
        length(a.path.from.velocity) + length(b.path.from.velocity) + world_.gravity * span_;
    return impulse * (a.kind->inverse_mass + b.kind->inverse_mass) <= trace_share * speeds;
}

/// Passing from one segment of a polyline to the next begins no new contact.
bool ContinuousStepper::continues_along_wall(const Pair& pair) const {
    const Wall* wall = world_.bodies[pair.b].kind->wall;
    return wall != nullptr &&
           std::ranges::any_of(world_.bodies[pair.a].pairs, [&](PairIndex index) {
               const Pair& other = world_.pairs[index];
               return other.logged && world_.bodies[other.b].kind->wall == wall &&
                      dot(other.normal, pair.normal) > 1 - contact_slop;
           });
}

void ContinuousStepper::predict_all() {
    survey_.find_suspects(
        span_, [&](PairIndex pair, int thread) { predict(pair, workers_[thread].events); });
    pool_.for_each(world_.body_count, bodies_per_task, [&](std::size_t index, int thread) {
        if (!is_awake(world_.bodies[index].role)) return;
        predict_shell(index, workers_[thread].events);
        predict_stop(index, workers_[thread].events);
    });
    for (Worker& worker : workers_) schedule_all(worker.events);
}

void ContinuousStepper::finish_stride() {
    islands_.clear(world_);
    for (BodyIndex index = 0; !undisturbed_ && index < world_.body_count; ++index) {
        if (world_.bodies[index].role == Role::held) islands_.add(world_, index);
    }
    plans_.resize(islands_.size());
    pool_.for_each(islands_.size(), islands_per_task, [&](std::size_t index, int thread) {
        plans_[index].energy_added = workers_[thread].solver.close(islands_[index], now_);
    });
    for (const IslandSolver::Plan& plan : plans_) tally_.energy_added += plan.energy_added;

    pool_.for_each(world_.body_count, bodies_per_task, [&](std::size_t index, int) {
        Body& body = world_.bodies[index];
        if (!is_awake(body.role)) return;
        world_.settle(body, now_);
        world_.let_fly(body);
        body.path.start = 0;
    });
    undisturbed_ = undisturbed_ && now_ == span_;
    now_ = 0;
    for (Collision& row : pile_.finish(undisturbed_, tally_)) {
        if (!has_enough_collisions()) publish({&row, 1});
    }
}

/// What leans on a body must wake when that is moved.
void ContinuousStepper::disturb(BodyIndex index) {
    const Body& body = world_.bodies[index];
    undisturbed_ = false;
    stillness_.disturb(index);
    if (body.moves()) return wake(index);
    for (const Pair& pair : world_.pairs) {
        if (pair.in_use && pair.b == index) wake(pair.a);
    }
}

}  // namespace carom::step
