#include "carom/engine/step/islands/islands.hpp"

#include <bit>
#include <utility>

#include "carom/engine/step/islands/workload.hpp"

namespace carom::step {

using Method = Island::Method;

void Islands::reset() {
    // The order of islands shows in the log, so it must not depend on an earlier scene.
    islands_.clear();
    for (std::vector<IslandIndex>& of_size : unused_) of_size.clear();
    if (std::exchange(dimensions_, world_.scene->dimensions()) != world_.scene->dimensions()) {
        rattles_.clear();
        while (std::ssize(rattles_) < pool_.size())
            rattles_.push_back(std::make_unique<Rattle>(world_));
    }
    sleep.reset(world_.body_count);
    news.clear();
    in_hand_.clear();
    awake_.clear();
    is_in_hand_.assign(world_.bodies.size(), 0);
    is_listed_.assign(world_.body_count, 0);
    awake_count_ = 0;
    for (const BodyIndex index : world_.present) count_in(index);
}

void Islands::count_in(BodyIndex index) {
    ++awake_count_;
    sleep.disturb(index);
    if (std::exchange(is_listed_[index], 1) == 0) awake_.push_back(index);
    if (std::exchange(is_in_hand_[index], 1) == 0) in_hand_.push_back(index);
}

void Islands::take(BodyIndex index) {
    const Body& body = world_.bodies[index];
    if (!body.moves() || body.role == Role::pocketed) return;
    if (body.island == no_island) return hold(index);

    const IslandIndex place = body.island;
    Island& island = islands_[place];
    for (const BodyIndex member : island.bodies)
        world_.settle_driven_beside(world_.bodies[member], clock_.now);
    switch (island.method) {
        case Method::direct: close_direct(island, 0); break;
        case Method::heap:
            close_heap(island);
            release_heap(island);
            break;
        case Method::asleep:
            for_each_steady_load(island, [&](BodyIndex on, Vec3 impulse) {
                island.account.loads.push_back({on, impulse});
            });
            break;
        case Method::unused: break;
    }
    dissolve(place);
    for (const BodyIndex member : island.bodies) hold(member);
}

void Islands::hold(BodyIndex index) {
    Body& body = world_.bodies[index];
    world_.settle(body, clock_.now);
    world_.settle_driven_beside(body, clock_.now);
    ++body.stamp;
    if (body.role == Role::asleep) {
        body.role = Role::awake;
        count_in(index);
        news.changed_motion.push_back(index);
    } else if (std::exchange(is_in_hand_[index], 1) == 0) {
        in_hand_.push_back(index);
    }
}

void Islands::add_to_hand(std::span<const BodyIndex> bodies) {
    for (const BodyIndex index : bodies) is_in_hand_[in_hand_.emplace_back(index)] = 1;
}

void Islands::empty_hand() {
    for (const BodyIndex index : in_hand_) is_in_hand_[index] = 0;
    in_hand_.clear();
}

void Islands::close_direct(Island& island, int thread) {
    rattle(thread).close(island.group(), clock_.now);
    workload::charge_direct(world_, island.bodies, island.interval.work, island.interval.longest);
}

void Islands::close_heap(Island& island) {
    island.age += clock_.now - std::exchange(island.interval.start, clock_.now);
    if (!island.heap->close(clock_.now, island.account)) island.must_repack = true;
    report_rows(*island.heap, infinity);
}

/// A heap that has paid its debt, and is thin enough, goes back to the direct solver.
void Islands::release_heap(Island& island) {
    island.heap->release(clock_.now, island.account);
    report_rows(*island.heap, infinity);
    workload::charge_heap(world_, island.bodies, island.heap->event_count());
    if (!workload::pay(world_, island.bodies, island.age / world_.scene->settings.timestep) ||
        island.age == 0)
        return;

    // Pairs have come and gone since it was packed.
    island.pairs.clear();
    for (const BodyIndex index : island.bodies) {
        const Body& body = world_.bodies[index];
        for (const Edge edge : body.edges) {
            if (edge.other > index && world_.bodies[edge.other].island == body.island)
                island.pairs.push_back(edge.pair);
        }
    }
    if (!workload::plan_direct(world_, island.bodies, island.pairs, island.order)) return;
    for (const BodyIndex index : island.bodies) world_.bodies[index].in_heap = false;
}

void Islands::dissolve(IslandIndex index) {
    Island& island = islands_[index];
    ledger_.book(island.account);
    for (const BodyIndex member : island.bodies) world_.bodies[member].island = no_island;
    island.method = Method::unused;
    ++island.stamp;
    unused_[island.size_class].push_back(index);
}

void Islands::end_step(bool may_carry_on) {
    pool_.for_each(size(), tuning::islands_per_task, [&](std::size_t index, int thread) {
        Island& island = islands_[index];
        if (island.method != Method::direct) return;
        close_direct(island, thread);
        workload::pay(world_, island.bodies, 1);
    });
    for (IslandIndex index = size(); index-- > 0;) {
        Island& island = islands_[index];
        if (island.method == Method::heap) {
            close_heap(island);
            ledger_.book(island.account);
            if (may_carry_on && !island.must_repack) {
                island.interval.start = 0;
                continue;
            }
            release_heap(island);
        }
        if (island.method == Method::direct || island.method == Method::heap) dissolve(index);
    }

    std::erase_if(awake_, [&](BodyIndex index) {
        is_listed_[index] = world_.bodies[index].is_awake() ? 1 : 0;
        return is_listed_[index] == 0;
    });
    if (!std::ranges::is_sorted(awake_)) std::ranges::sort(awake_);
    empty_hand();
    pool_.for_each(awake_.size(), tuning::bodies_per_task, [&](std::size_t place, int) {
        Body& body = world_.bodies[awake_[place]];
        world_.settle(body, clock_.now);
        body.path.start = 0;
        is_in_hand_[awake_[place]] = body.island == no_island ? 1 : 0;
    });
    std::ranges::copy_if(awake_, std::back_inserter(in_hand_),
                         [&](BodyIndex index) { return is_in_hand(index); });
}

IslandIndex Islands::create(Method method, std::uint32_t body_count) {
    const int size_class = std::bit_width(body_count);
    std::vector<IslandIndex>& unused = unused_[size_class];
    if (unused.empty()) {
        unused.push_back(size());
        islands_.push_back({.size_class = size_class});
    }
    const IslandIndex index = unused.back();
    unused.pop_back();
    Island& island = islands_[index];
    island.method = method;
    island.bodies.clear();
    island.pairs.clear();
    island.near.clear();
    island.account.clear();
    island.interval = {.start = clock_.now, .until = clock_.end};
    island.age = 0;
    island.has_failed = island.must_repack = false;
    if (method == Method::heap && !island.heap) island.heap = std::make_unique<Heap>(world_, pool_);
    return index;
}

void Islands::join(IslandIndex island, BodyIndex body) {
    islands_[island].bodies.push_back(body);
    world_.bodies[body].island = island;
}

void Islands::put_to_sleep(Island& island) {
    island.method = Method::asleep;
    island.interval.start = clock_.time();
    std::erase_if(island.pairs, [&](PairIndex index) { return !world_.pairs[index].lasting; });
    for (const BodyIndex index : island.bodies) put_to_sleep(index);
}

void Islands::put_to_sleep(BodyIndex index) {
    Body& body = world_.bodies[index];
    // A body that merely starts at rest has not changed its motion.
    if (world_.gravity > 0 || body.path.from.velocity != Vec3{})
        news.changed_motion.push_back(index);
    ledger_.lose(body.kinetic_energy());
    World::halt(body, Role::asleep);
    count_out();
}

void Islands::report_rows(Heap& heap, double until) {
    const std::span<const HeapRow> rows = heap.rows();
    std::size_t count = 0;
    for (; count < rows.size() && rows[count].collision.time <= until; ++count) {
        const HeapRow& row = rows[count];
        if (count > 0 && (row.pulse != rows[count - 1].pulse ||
                          row.collision.time != rows[count - 1].collision.time))
            news.end_impact();
        news.rows.push_back(row.collision);
    }
    news.end_impact();
    heap.take_rows(count);
}

State Islands::state_of(const Body& body) const {
    if (!body.is_under_way()) return body.path.from;
    if (body.path.is_chord) return islands_[body.island].heap->state_at(body, clock_.now);
    return body.path.state_at(clock_.now, *body.properties);
}

template <class Visit>
void Islands::for_each_steady_load(const Island& island, const Visit& visit) const {
    if (!world_.records_loads) return;
    const double span =
        (island.method == Method::asleep ? clock_.time() : clock_.now) - island.interval.start;
    for (const PairIndex index : island.pairs) {
        const Pair& pair = world_.pairs[index];
        if (!world_.bodies[pair.b].moves()) visit(pair.b, span * whole_force(world_, pair));
    }
}

void Islands::show_open_accounts() const {
    const auto show_load = [&](BodyIndex on, Vec3 impulse) { ledger_.show_load(on, impulse); };
    for (const Island& island : islands_) {
        switch (island.method) {
            case Method::direct:
                ledger_.show_lost(std::max(0.0, island.interval.lost_by(clock_.now)));
                ledger_.show_work(island.interval.supplied_by(clock_.now));
                for_each_steady_load(island, show_load);
                break;
            case Method::heap:
                ledger_.show_lost(island.heap->lost_by(clock_.now));
                ledger_.show_work(island.heap->work_by(clock_.now));
                for (const Load& load : island.heap->loads())
                    show_load(load.on, load.impulse_by(clock_.now));
                break;
            case Method::asleep: for_each_steady_load(island, show_load); break;
            case Method::unused: break;
        }
    }
}

std::vector<ContactForce> Islands::contact_forces() const {
    std::vector<ContactForce> forces;
    for (const Island& island : islands_) {
        if (island.method == Method::unused) continue;
        if (island.method == Method::heap) {
            island.heap->add_contact_forces(forces);
            continue;
        }
        for (const PairIndex index : island.pairs) {
            const Pair& pair = world_.pairs[index];
            const Resultant sum = resultant_force(world_, pair);
            if (sum.size > 0)
                forces.push_back(contact_force_of(world_, pair, sum, whole_force(world_, pair)));
        }
    }
    return forces;
}

}  // namespace carom::step
