#include "carom/engine/step/pile.hpp"

#include <utility>

namespace carom::step {
namespace {

// In one stride no body moves more than its size or turns more than this many radians, within a
// limit on the strides in a step; and none could fall from rest more than this share of its size.
constexpr double longest_turn = 0.5;
constexpr double most_strides = 64;
constexpr double longest_fall = 0.02;

/// A small pile can afford more substeps: as many as make this many solves of a link in a step.
constexpr double cheap_solves = 8000;
constexpr double most_cheap_substeps = 64;
constexpr double most_substeps = 4096;

/// A contact sinks as the mass on it times the square of the substep. Beyond this ratio of masses,
/// the substeps are shortened to make up for it.
constexpr double bearable_mass_ratio = 10;

// The effort rises while more than a few steady contacts have sunk nearly as far as is tolerated,
// or repair fails, and eases while hardly any has sunk a third as far. Each change of stiffness
// shakes the pile, so the two are far apart.
constexpr double few_contacts = 0.002;
constexpr double sunk_strain = 0.9;
constexpr double sound_strain = 0.3;
constexpr double effort_rise = 1.1;
constexpr double effort_ease = 0.03;

constexpr double most_effort = 64;

}  // namespace

void Pile::reset() {
    longest_stride_ = infinity;
    effort_ = 1;
    carries_on_ = false;
    strides_ = 0;
    bodies_.clear();
    sections_.clear();
}

void Pile::gather(std::span<const NearPair> near, Tally& tally) {
    bodies_.clear();
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        const Body& body = world_.bodies[index];
        if (body.in_pile && is_awake(body.role)) bodies_.push_back(index);
    }
    longest_stride_ = infinity;
    if (bodies_.empty()) {
        effort_ = 1;
        return;
    }

    members_.resize(near.size());
    pool_.for_each(near.size(), pairs_per_task,
                   [&](std::size_t index, int) { examine(members_[index] = {near[index]}); });
    overlapping_.clear();
    for (const Member& member : members_) {
        if (member.strain > 1) {
            overlapping_.push_back(member.near.pair);
        } else {
            tally.max_overlap = std::max(tally.max_overlap, member.depth);
        }
    }
    const std::uint64_t last_search = world_.searches;
    const OverlapRepair::Outcome repaired = repair_.run(world_, pool_, overlapping_);
    tally.max_overlap = std::max(tally.max_overlap, repaired.deepest);
    tally.energy_added += std::max(repaired.energy_added, 0.0);
    adapt_effort(repaired.complete);
    pool_.for_each(
        overlapping_.empty() ? 0 : near.size(), pairs_per_task, [&](std::size_t index, int) {
            const NearPair& pair = near[index];
            if (std::max(world_.bodies[pair.a].visit, world_.bodies[pair.b].visit) > last_search)
                examine(members_[index] = {pair});
        });
    strides_ = 0;
    find_longest_stride();
}

void Pile::examine(Member& member) const {
    const Body& a = world_.bodies[member.near.a];
    if (!a.in_pile || a.role == Role::asleep || world_.bodies[member.near.b].role == Role::asleep) {
        return;
    }
    Pair& pair = world_.pairs[member.near.pair];
    measure_in_pile(world_, pair, member.near.margin);
    pair.piled = false;
    if (!pair.has_points) return;

    const Facing facing = world_.facing(pair);
    double least = infinity;
    for (int place = 0; place < pair.manifold->count; ++place) {
        ContactPoint& point = pair.manifold->points[place];
        const double gap = touch_of(point, facing, pair.normal).gap;
        least = std::min(least, gap);
        if (gap <= member.near.margin) {
            member.points |= 1U << place;
        } else {
            point = {point.on_a, point.on_b};
        }
    }
    pair.piled = member.points != 0;
    if (least > parting_gap * pair.size) pair.logged = pair.lasting = false;
    member.depth = -least;
    if (facing.b.inverse_mass > 0)
        member.mass_ratio =
            std::max(facing.a.mass * facing.b.inverse_mass, facing.b.mass * facing.a.inverse_mass);
    member.strain = -least / (tolerated_overlap * pair.size);
    member.is_steady = pair.apart + pair.shift != facing.offset;
}

void Pile::adapt_effort(bool repaired) {
    const auto are_many = [&](double strain) {
        return std::ranges::count_if(members_, [&](const Member& member) {
                   return member.is_steady && member.strain > strain;
               }) > few_contacts * members_.size();
    };
    if (!repaired || are_many(sunk_strain)) {
        effort_ = std::min(effort_ * effort_rise, most_effort);
    } else if (!are_many(sound_strain)) {
        effort_ = std::max(effort_ / (1 + effort_ease), 1.0);
    }
}

void Pile::find_longest_stride() {
    double rate_squared = 0;
    double sizes = 0;
    for (const BodyIndex index : bodies_) {
        const Body& body = world_.bodies[index];
        const State& state = body.path.from;
        rate_squared =
            std::max(rate_squared, length_squared(state.velocity) / square(body.kind->size));
        if (body.kind->swing_radius > 0) {
            rate_squared =
                std::max(rate_squared, length_squared(state.spin) / square(longest_turn));
        }
        sizes += body.kind->size;
    }
    mean_size_ = sizes / bodies_.size();
    const double step = world_.scene->settings.timestep;
    if (rate_squared > 0)
        longest_stride_ = std::max(1 / std::sqrt(rate_squared), step / most_strides);
    longest_stride_ =
        std::min(longest_stride_, time_to_cover(longest_fall * mean_size_, 0, world_.gravity));
}

void Pile::lay_out() {
    slabs_.cut(world_, bodies_);
    const std::uint32_t slabs = slabs_.count();
    if (sections_.size() <= slabs) sections_.resize(slabs + 1);

    // Until the slots are dealt, a section's ground counts its bodies and then runs through them.
    for (Section& section : sections_) section.ground = 0;
    for (const BodyIndex index : bodies_) ++sections_[slabs_.slab_of(index)].ground;
    std::uint32_t slots = 0;
    for (std::uint32_t slab = 0; slab <= slabs; ++slab) {
        Section& section = sections_[slab];
        slots += std::exchange(section.ground, slots) + 1;
        section.links.clear();
        if (!section.rows) section.rows = ContactRows::for_piles(world_.scene->dimensions());
    }
    slot_bodies_.assign(slots, no_body);
    slots_.assign(world_.bodies.size(), no_body);
    for (const BodyIndex index : bodies_) {
        slot_bodies_[slots_[index] = sections_[slabs_.slab_of(index)].ground++] = index;
    }
    link_count_ = 0;
    is_grounded_ = false;
    mass_ratio_ = 1;
    for (const Member& member : members_) {
        if (member.points == 0) continue;
        const NearPair& near = member.near;
        const bool is_fixed = slots_[near.b] == no_body;
        const std::uint32_t first = slabs_.slab_of(near.a);
        const std::uint32_t second = is_fixed ? first : slabs_.slab_of(near.b);
        const auto [low, high] = std::minmax(first, second);
        Section& section = sections_[high - low <= 1 ? low : slabs];
        const Link link{near.pair, slots_[near.a], is_fixed ? section.ground : slots_[near.b],
                        member.points};
        is_fixed ? add_links(world_.pairs[near.pair], link, section.links)
                 : section.links.push_back(link);
        ++link_count_;
        mass_ratio_ = std::max(mass_ratio_, member.mass_ratio);
        is_grounded_ = is_grounded_ || (is_fixed && near.lasting);
    }
    responses_.resize(slots);
    velocities_.resize(slots);
    last_velocities_.resize(slots);
    moves_.resize(slots);
    earlier_moves_.resize(slots);
    kicks_.resize(slots);
    leeways_.resize(slots);
    colours_.resize(slots);
    pushed_.resize(slots);
    gains_.resize(slots);
}

int Pile::substeps_for(double span) const {
    const double cheap = std::min(cheap_solves / (link_count_ + 1), most_cheap_substeps);
    const double asked = world_.contact_iterations();
    const double stiffening = std::sqrt(std::max(1.0, mass_ratio_ / bearable_mass_ratio));
    const double per_step =
        std::max(asked, std::min(effort_ * std::max(asked * stiffening, cheap), most_substeps));
    const double step = std::min(world_.scene->settings.timestep,
                                 time_to_cover(longest_fall * mean_size_, 0, world_.gravity));
    return static_cast<int>(std::max(1.0, std::ceil(per_step * span / step - 0.01)));
}

}  // namespace carom::step
