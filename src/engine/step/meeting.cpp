#include "carom/engine/step/meeting.hpp"

#include "carom/engine/step/contacts/contact_state.hpp"
#include "carom/engine/step/contacts/corners.hpp"
#include "carom/engine/step/islands/workload.hpp"
#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

namespace carom::step {

std::span<Collision> Meeting::resolve(PairIndex first, Vec3 normal, Account& account) {
    Pair& pair = world_.pairs[first];
    islands_.take(pair.a);
    islands_.take(pair.b);
    if (!pair.lasting) pair.normal = normal;
    count_hit(first);
    is_impact_ = false;
    touching_.clear();
    slow_.clear();
    judge(first, true);
    if (touching_.empty()) return {};  // the search ran out, or corners pass each other

    gather(first);
    const std::span<const BodyIndex> bodies = islands_.in_hand();
    const std::uint64_t capped = account.capped_impacts;
    const std::span<Collision> rows =
        is_impact_ ? impacts_.resolve(world_, bodies, touching_, account) : std::span<Collision>{};

    // The contact solver takes over what the law has left closing. A cap leaves a collapse.
    const bool collapses = account.capped_impacts > capped;
    for (const Touching& touching : touching_) {
        Pair& other = world_.pairs[touching.pair];
        const bool is_jammed =
            collapses && bodies.size() > 2 && world_.material_of(other).restitution < 1;
        if (other.lasting || is_jammed) make_lasting(world_, other);
    }
    if (rows.empty()) {
        for (const PairIndex index : slow_) make_lasting(world_, world_.pairs[index]);
        make_lasting(world_, pair);
    }

    if (bodies.size() > 2) {
        workload::charge(world_, bodies,
                         tuning::work_per_pair * static_cast<double>(touching_.size()));
        if (workload::credit(world_, bodies) <= 0) workload::make_heap(world_, bodies);
    }
    return rows;
}

/// The hand grows as this goes through it. A pair belongs to the first of its bodies to come up.
void Meeting::gather(PairIndex first) {
    const std::uint64_t search = ++world_.searches;
    for (std::size_t next = 0; next < islands_.in_hand().size(); ++next) {
        Body& body = world_.bodies[islands_.in_hand()[next]];
        body.visit = search;
        for (const Edge edge : body.edges) {
            Pair& pair = world_.pairs[edge.pair];
            const Body& other = world_.bodies[edge.other];
            if (edge.pair == first || other.visit == search || other.in_heap || pair.is_pocket)
                continue;
            if (!pair.lasting && !touches_at(world_, pair, clock_.now, widest_touch(world_, pair)))
                continue;
            islands_.take(edge.other);
            judge(edge.pair, false);
        }
    }
}

void Meeting::judge(PairIndex index, bool is_first) {
    Pair& pair = world_.pairs[index];
    if (pair.lasting) {
        world_.refresh(pair);
    } else {
        const double flush = tuning::flush_slops * pair.slop();
        pair.normal =
            support_normal(world_, pair, -infinity, flush, infinity).value_or(pair.normal);
        world_.measure(pair, infinity, Care::exact);
    }
    // A time of impact is found to a tolerance, and the pair that it is for touches in any case.
    double widest = widest_touch(world_, pair);
    if (is_first && !pair.lasting && pair.has_points && pair.gap <= pair.slop())
        widest += std::max(
            world_point(pair.manifold->points[0], world_.posed(pair), pair.normal).gap, 0.0);
    if (pair.gap > widest && !pair.lasting) return;

    const ContactState state = state_on_meeting(world_, pair, widest);
    if (state == ContactState::apart) return;
    touching_.push_back({index, widest});
    if (state == ContactState::impact) {
        is_impact_ = true;
        if (!is_first) count_hit(index);
    } else if (!pair.lasting &&
               fastest_closing(world_, pair, widest) >
                   speed_noise(world_, pair,
                               world_.bodies[pair.a].surface_speed() + world_.speed_of_b(pair))) {
        slow_.push_back(index);
    }
}

void Meeting::count_hit(PairIndex index) {
    if (world_.pairs[index].hits++ == 0) hit_.push_back(index);
}

void Meeting::forget_hits() {
    for (const PairIndex index : hit_) world_.pairs[index].hits = 0;
    hit_.clear();
}

}  // namespace carom::step
