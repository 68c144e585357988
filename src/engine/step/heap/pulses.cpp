#include "carom/engine/step/heap/pulses.hpp"

#include <numeric>

namespace carom::step {

void Pulses::run(std::span<const std::uint32_t> arrivals, double time, double substep,
                 Account& account, std::vector<HeapRow>& rows) {
    struck_.clear();
    if (arrivals.empty()) return;
    if (starts_.empty()) list_contacts_by_slot();

    const Settings& settings = world_.scene->settings;
    round_.assign(arrivals.begin(), arrivals.end());
    for (std::uint32_t rounds = 0; !round_.empty(); ++rounds) {
        cluster_.clear();
        members_.clear();
        sources_.clear();
        thermal_.clear();
        for (std::size_t place = 0; place < round_.size(); ++place) {
            prefetch_round(place);
            is_queued_[round_[place]] = 0;
            load_if_closing(round_[place], time, substep);
        }
        round_.clear();
        for (const std::uint32_t slot : members_) places_[slot] = none;
        if (sources_.empty()) break;
        const bool is_spent =
            settings.max_iterations ? rounds >= *settings.max_iterations : work_left_ <= 0;
        if (rounds > 0 && is_spent) {
            ++account.capped_impacts;  // the contacts' springs absorb the rest
            break;
        }
        if (rounds > 0) work_left_ -= static_cast<double>(sources_.size());

        // The hertz law has no rounds that could be taken one by one.
        ImpactRules rules{.law = settings.impact, .cap_leaves_closing = true};
        if (settings.impact != ImpactLaw::hertz) rules.max_iterations = 1;
        rules.closing_floor = infinity;
        for (const std::uint32_t contact : sources_) {
            rules.closing_floor = std::min(
                rules.closing_floor, tuning::pulse_accuracy * heap_.contacts[contact].impact_speed);
        }
        for (const std::uint32_t slot : members_)
            rules.balls_only =
                rules.balls_only && world_.scene->kind_of(heap_.bodies[slot]).is_ball();
        const ImpactOutcome outcome = resolve_with_thermal_walls(
            resolver_, cluster_, rules, thermal_, world_.scene->dimensions());
        account.work += outcome.work;
        account.lost += outcome.lost;
        apply_round();
    }
    report(account, rows);
}

void Pulses::list_contacts_by_slot() {
    const std::size_t slots = heap_.bodies.size();
    const auto for_each_side = [&](const auto& visit) {
        for (std::uint32_t index = 0; index < heap_.contacts.size(); ++index) {
            const HeapContact& contact = heap_.contacts[index];
            if (contact.points.empty()) continue;
            visit(contact.a, index);
            if (!heap_.is_fixed(contact.b)) visit(contact.b, index);
        }
    };
    starts_.assign(slots + 2, 0);
    for_each_side([&](std::uint32_t slot, std::uint32_t /*contact*/) { ++starts_[slot + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    adjacent_.resize(starts_.back());
    for_each_side([&](std::uint32_t slot, std::uint32_t contact) {
        adjacent_[starts_[slot + 1]++] = contact;
    });

    places_.assign(slots, none);
    parents_.assign(slots, none);
    hit_places_.assign(heap_.contacts.size(), none);
    is_queued_.assign(heap_.contacts.size(), 0);
}

void Pulses::prefetch_round(std::size_t place) const {
    constexpr std::size_t ahead = 4;
    if (place + 2 * ahead >= round_.size()) return;
    prefetch_all(heap_.contacts[round_[place + 2 * ahead]]);
    const HeapContact& later = heap_.contacts[round_[place + ahead]];
    prefetch_all(later.points.front().at);
    prefetch(heap_.velocities.data(later.a));
    prefetch(heap_.velocities.data(later.b));
}

/// Adds a contact to the cluster if a point of it closes fast, and within the substep. Closing
/// points that are level with that one come too, or a face would land on one corner.
void Pulses::load_if_closing(std::uint32_t index, double time, double substep) {
    const HeapContact& contact = heap_.contacts[index];
    std::array<double, Manifold::most_points> gaps;
    double widest = -infinity;
    for (std::size_t place = 0; place < contact.points.size(); ++place) {
        const WorldPoint& at = contact.points[place].at;
        const Closing closing(heap_, contact, at);
        const double speed = closing.by(heap_.velocities);
        gaps[place] = speed > contact.impact_speed ? at.gap - closing.by(heap_.moves) : infinity;
        if (gaps[place] <= speed * substep) widest = std::max(widest, gaps[place]);
    }
    if (widest == -infinity) return;

    widest += world_.pairs[contact.pair].slop();
    for (std::size_t place = 0; place < contact.points.size(); ++place) {
        if (gaps[place] > widest) continue;
        const WorldPoint& at = contact.points[place].at;
        ImpactContact point = impact_contact_of(world_, world_.pairs[contact.pair]);
        point.a = load_body(contact.a);
        point.b = load_body(contact.b);
        point.normal = at.normal;
        point.arm_a = at.arm_a;
        point.arm_b = at.arm_b;
        if (heap_.is_driven(contact.b)) {
            const Twist wall = heap_.velocities[contact.b];
            point.surface_velocity =
                wall.linear + cross(heap_.responses[contact.b].root * wall.angular, at.arm_b);
        }
        if (const Pair& pair = world_.pairs[contact.pair]; world_.is_thermal(pair))
            thermal_.push_back(
                thermal_contact_of(world_, pair, cluster_.contacts.size(), time, true));
        cluster_.contacts.push_back(point);
        sources_.push_back(index);
    }
}

std::uint32_t Pulses::load_body(std::uint32_t slot) {
    if (heap_.is_fixed(slot)) return immovable;
    if (places_[slot] != none) return places_[slot];
    const auto& [inverse_mass, root] = heap_.responses[slot];
    const Twist velocity = heap_.velocities[slot];
    cluster_.bodies.push_back(
        {velocity.linear, root * velocity.angular, inverse_mass, root * transpose(root)});
    members_.push_back(slot);
    return places_[slot] = members_.size() - 1;
}

/// Gives the heap the cluster's impulses, and queues the contacts that they may have set closing.
void Pulses::apply_round() {
    for (std::size_t place = 0; place < sources_.size(); ++place) {
        const ImpactContact& point = cluster_.contacts[place];
        if (point.total_impulse == Vec3{}) continue;
        const std::uint32_t index = sources_[place];
        const HeapContact& contact = heap_.contacts[index];
        strike(contact.a, -point.total_impulse, point.arm_a);
        if (point.b != immovable) {
            strike(contact.b, point.total_impulse, point.arm_b);
            const std::uint32_t first = pulse_of(contact.a);
            const std::uint32_t second = pulse_of(contact.b);
            parents_[std::max(first, second)] = std::min(first, second);
        }
        if (hit_places_[index] == none) {
            hit_places_[index] = hits_.size();
            hits_.push_back({index});
        }
        Hit& hit = hits_[hit_places_[index]];
        hit.sum.add(point.normal, point.arm_a, point.impulse, point.approach_speed);
        hit.whole += point.total_impulse;
    }
    std::ranges::sort(round_);
}

void Pulses::strike(std::uint32_t slot, Vec3 impulse, Vec3 arm) {
    const Response& response = heap_.responses[slot];
    const Twist change{response.inverse_mass * impulse, response.lever(cross(arm, impulse))};
    heap_.velocities.add(slot, change);
    heap_.guesses.add(slot, change);
    if (parents_[slot] == none) parents_[slot] = struck_.emplace_back(slot);
    for (std::uint32_t place = starts_[slot]; place < starts_[slot + 1]; ++place) {
        if (std::exchange(is_queued_[adjacent_[place]], 1) == 0) round_.push_back(adjacent_[place]);
    }
}

std::uint32_t Pulses::pulse_of(std::uint32_t slot) {
    while (parents_[slot] != slot) slot = parents_[slot] = parents_[parents_[slot]];
    return slot;
}

void Pulses::report(Account& account, std::vector<HeapRow>& rows) {
    const std::size_t first_row = rows.size();
    for (Hit& hit : hits_) {
        const HeapContact& contact = heap_.contacts[hit.contact];
        const Pair& pair = world_.pairs[contact.pair];
        hit_places_[hit.contact] = none;
        if (world_.records_loads && !world_.bodies[pair.b].moves())
            account.loads.push_back({pair.b, hit.whole});
        if (hit.sum.size == 0) continue;
        account.virial += virial_of(world_, pair, hit.sum.normal);
        hit.sum.arm +=
            hit.sum.size * (heap_.moves[contact.a] - heap_.earlier_moves[contact.a]).linear;
        rows.push_back({contact.pair, pulse_of(contact.a), collision_of(world_, pair, hit.sum)});
    }
    std::ranges::stable_sort(std::span(rows).subspan(first_row), {}, &HeapRow::pulse);
    hits_.clear();
    for (const std::uint32_t slot : struck_) parents_[slot] = none;
}

}  // namespace carom::step
