#include "carom/engine/step/islands/planner.hpp"

#include "carom/engine/step/contacts/contact_state.hpp"
#include "carom/engine/step/islands/workload.hpp"

namespace carom::step {

void Planner::reset() {
    heaps_.reset();
    components_.reset(world_.body_count);
    is_still_.assign(world_.body_count, 0);
    islands_by_root_.assign(world_.body_count, no_island);
}

void Planner::plan(Occasion occasion) {
    opened_.clear();
    if (occasion.begins_step) mend_heaps();
    find_still_bodies(occasion);
    heaps_.grow();
    if (!solve_directly()) heaps_.grow();
    solve_heaps();
    release_lone_bodies();
    if (occasion.begins_step) carry_on_heaps();
}

void Planner::mend_heaps() {
    bool has_any = false;
    for (IslandIndex index = 0; index < islands_.size(); ++index) {
        Island& island = islands_[index];
        if (island.method != Island::Method::heap) continue;
        has_any = true;
        if (!island.heap->mend(clock_.now, clock_.end, island.account))
            islands_.take(island.bodies.front());
    }
    if (has_any) heaps_.take_heaps_near_hand();
}

void Planner::find_still_bodies(Occasion occasion) {
    const std::span<const BodyIndex> bodies = islands_.in_hand();
    pool_.for_each(bodies.size(), tuning::bodies_per_task, [&](std::size_t place, int) {
        const BodyIndex index = bodies[place];
        const Body& body = world_.bodies[index];
        const tuning::Stillness& rule =
            body.in_heap ? tuning::heap_stillness : tuning::direct_stillness;
        is_still_[index] = body.is_awake() && (occasion.begins_step || world_.gravity == 0) &&
                           islands_.sleep.is_still(world_, index, clock_.time(), rule);
    });
    // Where sleep is turned off, a run to rest still ends once everything is still.
    if (world_.scene->settings.sleep || world_.gravity == 0 ||
        (occasion.awaits_rest && may_sleep(islands_.awake())))
        return;
    for (const BodyIndex index : bodies) is_still_[index] = 0;
}

bool Planner::may_sleep(std::span<const BodyIndex> bodies) const {
    return std::ranges::all_of(bodies, [&](BodyIndex index) { return is_still_[index] != 0; });
}

void Planner::build_islands(Island::Method method, std::span<const BodyIndex> bodies,
                            std::span<const NearPair> pairs) {
    built_.clear();
    if (pairs.empty()) return;
    for (const BodyIndex index : bodies) components_.add(index);
    for (const NearPair& pair : pairs) {
        if (islands_.is_in_hand(pair.b)) components_.join(pair.a, pair.b);
    }
    for (const NearPair& pair : pairs) {
        const BodyIndex root = components_.root_of(pair.a);
        IslandIndex& index = islands_by_root_[root];
        if (index == no_island)
            index = built_.emplace_back(islands_.create(method, components_.size_of(root)));
        Island& island = islands_[index];
        island.pairs.push_back(pair.pair);
        if (method == Island::Method::heap) island.near.push_back(pair);
    }
    for (const BodyIndex index : bodies) {
        const IslandIndex island = islands_by_root_[components_.root_of(index)];
        if (island != no_island) islands_.join(island, index);
    }
    for (const BodyIndex index : bodies) islands_by_root_[index] = no_island;
}

/// The narrow phase outside heaps, for the pairs that a body leads and that are settled.
void Planner::find_lasting_pairs(BodyIndex index, std::vector<NearPair>& found) {
    for (const Edge edge : world_.bodies[index].edges) {
        const bool is_in_hand = islands_.is_in_hand(edge.other);
        if (is_in_hand && edge.other < index) continue;
        const Body& other = world_.bodies[edge.other];
        if (is_in_hand ? other.in_heap || !other.is_awake() : other.moves()) continue;
        Pair& pair = world_.pairs[edge.pair];
        update_contact(world_, pair);
        if (pair.lasting) found.push_back({edge.pair, pair.a, pair.b, 0});
    }
}

/// Returns false if some island must become a heap after all.
bool Planner::solve_directly() {
    bodies_.clear();
    for (const BodyIndex index : islands_.in_hand()) {
        Body& body = world_.bodies[index];
        if (body.in_heap || !body.is_awake()) continue;
        world_.let_fly(body);
        bodies_.push_back(index);
    }
    collector_.collect(pool_, bodies_.size(), tuning::bodies_per_task, lasting_,
                       [&](std::size_t place, std::vector<NearPair>& found) {
                           find_lasting_pairs(bodies_[place], found);
                       });
    build_islands(Island::Method::direct, bodies_, lasting_);
    std::erase_if(built_, [&](IslandIndex index) {
        const bool sleeps = may_sleep(islands_[index].bodies);
        if (sleeps) islands_.put_to_sleep(islands_[index]);
        return sleeps;
    });
    pool_.for_each(built_.size(), tuning::islands_per_task, [&](std::size_t place, int thread) {
        Island& island = islands_[built_[place]];
        island.has_failed = !open_direct(island, thread);
    });

    bool is_solved = true;
    for (const IslandIndex index : built_) {
        Island& island = islands_[index];
        if (island.has_failed) {
            workload::make_heap(world_, island.bodies);
            is_solved = false;
            continue;
        }
        ledger_.book(island.account);
        log_new_contacts(island);
        opened_.push_back(index);
    }
    return is_solved;
}

bool Planner::open_direct(Island& island, int thread) {
    const double credit = workload::credit(world_, island.bodies);
    if (credit <= 0 || !workload::plan_direct(world_, island.bodies, island.pairs, island.order))
        return false;
    if (!islands_.rattle(thread).open(island.group(), clock_.now, clock_.end, credit)) {
        workload::charge_failure(world_, island.bodies);
        return false;
    }
    for (const BodyIndex index : island.bodies)
        world_.bodies[index].planned_until = island.interval.until;
    return true;
}

/// A lasting contact has one row of the log, when it first carries a force.
void Planner::log_new_contacts(const Island& island) {
    const double span = island.interval.until - clock_.now;
    for (const PairIndex index : island.pairs) {
        Pair& pair = world_.pairs[index];
        if (pair.logged) continue;

        // Neighbours that merely touch are left with a trace of force by the solve's tolerance.
        const double speeds = world_.bodies[pair.a].surface_speed() + world_.speed_of_b(pair) +
                              world_.gravity * clock_.end;
        if (pair.manifold->force() * clock_.end * world_.mobility(pair) <=
            tuning::solver_noise * speeds)
            continue;
        if (!continues_along_wall(pair)) {
            Collision& row = islands_.news.rows.emplace_back(
                collision_of(world_, pair, resultant_force(world_, pair)));
            row.impulse *= span;
        }
        pair.logged = true;
    }
    islands_.news.end_impact();
}

/// Passing from one segment of a polyline to the next begins no new contact.
bool Planner::continues_along_wall(const Pair& pair) const {
    const std::optional<WallIndex> wall = world_.proxies[pair.proxy_b].wall;
    return wall && std::ranges::any_of(world_.bodies[pair.a].edges, [&](Edge edge) {
               const Pair& other = world_.pairs[edge.pair];
               return other.logged && world_.proxies[other.proxy_b].wall == wall &&
                      dot(other.normal, pair.normal) > 1 - tuning::contact_slop;
           });
}

void Planner::solve_heaps() {
    build_islands(Island::Method::heap, heaps_.bodies(), heaps_.near_pairs());
    heaps_.clear();
    for (const IslandIndex index : built_) {
        Island& island = islands_[index];
        if (may_sleep(island.bodies)) {
            islands_.put_to_sleep(island);
            continue;
        }
        island.heap->pack(island.bodies, island.near, island.account);
        island.interval.until = island.heap->open(clock_.now, clock_.end);
        ledger_.book(island.account);
        opened_.push_back(index);
    }
}

/// What is left flies freely, or without gravity may have stopped.
void Planner::release_lone_bodies() {
    for (const BodyIndex index : islands_.in_hand()) {
        Body& body = world_.bodies[index];
        if (body.island == no_island && body.is_awake()) {
            body.in_heap = false;
            if (clock_.now == 0) body.debt = 0;
            body.effort = 1;
            body.recoverable = 0;
            if (world_.gravity == 0 && is_still_[index] != 0) islands_.put_to_sleep(index);
        }
        is_still_[index] = 0;
    }
}

void Planner::carry_on_heaps() {
    for (IslandIndex index = 0; index < islands_.size(); ++index) {
        Island& island = islands_[index];
        if (island.method != Island::Method::heap || island.age == 0) continue;
        island.interval.until = island.heap->open(clock_.now, clock_.end);
        islands_.add_to_hand(island.bodies);
        opened_.push_back(index);
    }
}

}  // namespace carom::step
