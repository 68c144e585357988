#include "carom/engine/step/heap/packing.hpp"

#include <numeric>
#include <utility>

#include "carom/engine/step/contacts/contact_state.hpp"
#include "carom/engine/step/contacts/corners.hpp"
#include "carom/engine/step/contacts/crush.hpp"

namespace carom::step {
namespace {

/// How many of a contact's points make a link: the first, and those that follow with its very
/// normal.
std::uint32_t link_length(std::span<const HeapPoint> points) {
    std::uint32_t count = 1;
    while (count < std::min<std::size_t>(points.size(), Manifold::capacity) &&
           points[count].at.normal == points.front().at.normal)
        ++count;
    return count;
}

/// The ratio of a pair's masses, if the heavier presses on the lighter: by its weight, by moving in
/// on it, or as their last force shows. Otherwise 1.
double pressing_ratio(const World& world, const Pair& pair, Vec3 normal, double closing,
                      double gap) {
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    if (!b.moves()) return 1;
    const double ratio = a.properties->mass * b.properties->inverse_mass;
    if (ratio <= tuning::bearable_mass_ratio && ratio * tuning::bearable_mass_ratio >= 1) return 1;

    const Vec3 to_lighter = ratio > 1 ? normal : -normal;
    const bool moves_in = dot(to_lighter, (ratio > 1 ? a : b).path.from.velocity) > closing / 2;
    const double step = world.scene->settings.timestep;
    const double overload =
        pair.manifold->force() * world.mobility(pair) - tuning::bearable_mass_ratio * world.gravity;
    const double sinking = std::max(moves_in ? closing * step - std::max(gap, 0.0) : 0,
                                    overload * square(step / tuning::default_iterations));
    const bool presses = dot(to_lighter, world.scene->gravity) > 0 ||
                         sinking > tuning::pressed_strain * world.overlap_tolerance() * pair.size;
    return presses ? std::max(ratio, 1 / ratio) : 1;
}

}  // namespace

void Packing::pack(std::span<const BodyIndex> bodies, std::span<const NearPair> near,
                   Account& account) {
    deal_slots(bodies);
    recall_effort(bodies);
    for (PointStore& store : stores_) store.clear();
    first_contact_ = 0;
    examine_all(near);
    const bool is_repaired = repair(near, account);
    deal_driven_slots();
    deal_links();
    cut_time(bodies, is_repaired);
}

bool Packing::add(std::span<const NearPair> near, Account& account) {
    first_contact_ = heap_.contacts.size();
    examine_all(near);
    const bool is_sound = std::ranges::all_of(findings_, [&](const Finding& finding) {
        return finding.strain <= 1 &&
               finding.mass_ratio <= std::max(mass_ratio_, tuning::bearable_mass_ratio);
    });
    if (!is_sound || count_sagging(tuning::sunk_strain) > few_contacts()) return false;

    Section& last = sections().back();
    std::erase_if(last.links, [](const Link& link) { return link.count == 0; });
    for (std::size_t index = 0; index < near.size(); ++index) {
        if (!findings_[index].has_points) continue;
        account.deepest = std::max(account.deepest, findings_[index].depth);
        const HeapContact& contact = heap_.contacts[first_contact_ + index];
        for (HeapPoint& point : contact.points)
            point.at.gap += Closing(heap_, contact, point.at).by(heap_.moves);
        link(index, last, (heap_.moves[contact.b] - heap_.moves[contact.a]).linear);
    }
    return true;
}

void Packing::deal_slots(std::span<const BodyIndex> bodies) {
    slabs_.cut(world_, bodies);
    if (sections_.size() <= slabs_.count()) sections_.resize(slabs_.count() + 1);

    // Until the slots are dealt, a section's ground counts its bodies and then runs through them.
    for (Section& section : sections_) section.ground = 0;
    for (std::size_t place = 0; place < bodies.size(); ++place)
        ++sections_[slabs_.slab_of(place)].ground;
    std::uint32_t slots = 0;
    for (Section& section : sections()) {
        slots += std::exchange(section.ground, slots) + 1;
        section.links.clear();
        section.arrivals.clear();
        if (!section.rows) section.rows = ContactRows::make(world_.scene->dimensions());
    }
    heap_.bodies.assign(slots, HeapState::ground);
    heap_.masses.assign(slots, 0);
    slot_slabs_.resize(slots);
    double sizes = 0;
    for (std::size_t place = 0; place < bodies.size(); ++place) {
        const std::uint32_t slot = sections_[slabs_.slab_of(place)].ground++;
        Body& body = world_.bodies[bodies[place]];
        body.slot = slot;
        sizes += body.properties->size;
        heap_.masses[slot] = body.properties->mass;
        heap_.bodies[slot] = bodies[place];
        slot_slabs_[slot] = slabs_.slab_of(place);
    }
    mean_size_ = sizes / static_cast<double>(bodies.size());
}

void Packing::examine_all(std::span<const NearPair> near) {
    heap_.contacts.resize(first_contact_ + near.size());
    findings_.resize(near.size());
    stores_.resize(std::max(stores_.size(), near.size() / tuning::pairs_per_task + 1));
    pool_.for_ranges(
        near.size(), tuning::pairs_per_task, [&](std::size_t from, std::size_t to, int) {
            for (std::size_t index = from; index < to; ++index) {
                prefetch_ahead(world_, near.first(to), index);  // later pairs are another thread's
                examine(index, near[index]);
            }
        });
    smooth_joints(near);
}

/// The narrow phase, for one near pair.
void Packing::examine(std::size_t index, const NearPair& near) {
    Pair& pair = world_.pairs[near.pair];
    HeapContact& contact = heap_.contacts[first_contact_ + index];
    Finding& finding = findings_[index] = {};
    contact.pair = near.pair;
    contact.places = 0;
    measure_in_heap(world_, pair, near.margin);

    const PosedPair shapes = world_.posed(pair);
    double least = infinity;
    PointStore& store = stores_[index / tuning::pairs_per_task];
    HeapPoint* const points = store.room();
    std::size_t count = 0;
    double fastest = 0;
    for (int place = 0; place < (pair.has_points ? pair.manifold->count : 0); ++place) {
        ContactPoint& point = pair.manifold->points[place];
        const WorldPoint at = world_point(point, shapes, pair.normal);
        least = std::min(least, at.gap);
        if (at.gap > near.margin) {
            point.forget_force();
            continue;
        }
        contact.places |= 1U << place;
        const double closing = world_.closing_speed(pair, at);
        points[count++] = {at, point.force, point.friction, 0, closing};
        fastest = std::max(fastest, closing);
    }
    contact.points = store.keep(count);
    update_contact_in_heap(pair, least, false);
    world_.covers[near.pair] = count == 0        ? Cover::none
                               : pair.is_concave ? Cover::part
                                                 : Cover::whole;
    if (count == 0) return;
    ++pair.stamp;

    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    const Material material = world_.material_of(pair);
    contact.a = a.slot;
    contact.b = b.moves() ? b.slot : sections_[slot_slabs_[a.slot]].ground;
    contact.is_central = shapes.a.type == ShapeType::ball &&
                         (b.moves() ? shapes.b.type == ShapeType::ball : !b.is_driven());
    contact.impact_speed = impact_speed_in_heap(world_, pair, material);
    const HeapPoint& first = contact.points.front();
    contact.friction = world_.friction_at(pair, material.friction, first.at);
    contact.rolling_friction = material.rolling_friction;
    contact.spinning_friction = material.spinning_friction;
    contact.torque = pair.manifold->torque;

    // If its points were kept, it has not moved into its overlap.
    const bool is_steady = pair.apart + pair.shift != shapes.offset;
    const double tolerated = world_.overlap_tolerance() * pair.size;
    finding = {
        .has_points = true,
        .arrives = fastest > contact.impact_speed,
        .is_support =
            !b.moves() && dot(first.at.normal, world_.scene->gravity) > world_.gravity / 2,
        .is_new = !pair.lasting || !pair.logged,
        .is_lossy = material.is_lossy(),
        .has_one_normal = pair.has_plane_between(),
        .is_driven = b.is_driven(),
        .may_trip = !is_steady && shapes.a.convex && shapes.b.convex &&
                    first.approach_speed > tuning::head_on * length(world_.slip(pair, first.at)) &&
                    first.approach_speed >
                        tuning::heap_stillness.speed * std::sqrt(world_.gravity * pair.size),
        .depth = -least,
        .strain = -least / tolerated,
        .sag = is_steady ? std::min(-least, tuning::corner_mobility * world_.mobility(pair) *
                                                pair.manifold->force() * give_) /
                               tolerated
                         : 0,
        .slack = tuning::sunk_strain * tolerated + least,
        .caution =
            pair.is_concave ? (tuning::quiet_move - tuning::quiet_concave_move) * pair.size : 0,
        .mass_ratio = pressing_ratio(world_, pair, first.at.normal, fastest, least),
        .load = pair.manifold->force() * pair.size};
}

/// A body that slides towards a surface flush with its support takes that support's normal. One
/// pair reads others here, so threads cannot share this.
void Packing::smooth_joints(std::span<const NearPair> near) {
    for (std::size_t index = 0; index < near.size(); ++index) {
        if (!findings_[index].may_trip) continue;
        Pair& pair = world_.pairs[near[index].pair];
        const double flush = world_.overlap_tolerance() * pair.size;
        const std::optional<Vec3> normal =
            support_normal(world_, pair, -flush, flush, tuning::square_on);
        if (!normal) continue;
        const Vec3 point = heap_.contacts[first_contact_ + index].points.front().at.arm_a;
        world_.keep_gap(pair, {gap_along(world_.posed(pair), *normal), *normal, point}, infinity);
        examine(index, near[index]);
    }
}

/// Returns whether it has succeeded.
bool Packing::repair(std::span<const NearPair> near, Account& account) {
    overlapping_.clear();
    for (std::size_t index = 0; index < near.size(); ++index) {
        if (findings_[index].strain > 1) {
            overlapping_.push_back(near[index].pair);
        } else {
            account.deepest = std::max(account.deepest, findings_[index].depth);
        }
    }
    sunk_ = count_sagging(tuning::sunk_strain);
    unsound_ = count_sagging(tuning::sound_strain);
    if (overlapping_.empty()) return true;

    const std::uint64_t last_search = world_.searches;
    const OverlapRepair::Outcome outcome = repair_.run(world_, pool_, overlapping_);
    account.deepest = std::max(account.deepest, outcome.deepest);
    pool_.for_each(near.size(), tuning::pairs_per_task, [&](std::size_t index, int) {
        const NearPair& pair = near[index];
        if (std::max(world_.bodies[pair.a].visit, world_.bodies[pair.b].visit) > last_search)
            examine(index, pair);
    });
    if (!outcome.complete && world_.has_sweeping) {
        overlapping_.clear();
        for (const NearPair& pair : near) {
            world_.refresh(world_.pairs[pair.pair]);
            overlapping_.push_back(pair.pair);
        }
        check_for_crush(world_, overlapping_, tuning::crushed_strain * world_.overlap_tolerance());
        for (std::size_t index = 0; index < near.size(); ++index) examine(index, near[index]);
    }
    return outcome.complete;
}

/// Contacts with one driven thing stand together, so that its path is worked out once for all.
void Packing::deal_driven_slots() {
    std::vector<std::uint32_t>& driven = heap_.driven_contacts;
    const auto pair_of = [&](std::uint32_t index) -> const Pair& {
        return world_.pairs[heap_.contacts[index].pair];
    };
    driven.clear();
    for (std::uint32_t index = 0; index < findings_.size(); ++index) {
        if (findings_[index].is_driven) driven.push_back(index);
    }
    std::ranges::stable_sort(driven, {}, [&](std::uint32_t index) { return pair_of(index).b; });
    for (std::size_t place = 0; place < driven.size(); ++place)
        heap_.contacts[driven[place]].b = static_cast<std::uint32_t>(heap_.bodies.size() + place);
}

void Packing::link(std::size_t index, Section& section, Vec3 apart) {
    const Finding& finding = findings_[index];
    const auto place = static_cast<std::uint32_t>(first_contact_ + index);
    const HeapContact& contact = heap_.contacts[place];
    is_lossy_ = is_lossy_ || finding.is_lossy;
    if (finding.arrives) section.arrivals.push_back(place);  // no pass has yet looked ahead
    for (std::span<HeapPoint> left = contact.points; !left.empty();) {
        const std::uint32_t count = finding.has_one_normal ? left.size() : link_length(left);
        section.links.push_back({place, contact.a, contact.b, count, left.data(), apart,
                                 static_cast<float>(finding.slack),
                                 static_cast<float>(finding.caution), finding.is_new});
        left = left.subspan(count);
    }
}

void Packing::deal_links() {
    contact_count_ = 0;
    mass_ratio_ = 1;
    double load = 0;
    is_lossy_ = world_.scene->drag > 0;
    for (std::uint32_t index = 0; index < findings_.size(); ++index) {
        const Finding& finding = findings_[index];
        if (!finding.has_points) continue;
        ++contact_count_;
        mass_ratio_ = std::max(mass_ratio_, finding.mass_ratio);
        load += finding.load;

        const HeapContact& contact = heap_.contacts[index];
        const std::uint32_t first = slot_slabs_[contact.a];
        const std::uint32_t second = heap_.is_fixed(contact.b) ? first : slot_slabs_[contact.b];
        const auto [low, high] = std::minmax(first, second);
        link(index, sections_[high - low <= 1 ? low : slabs_.count()], {});
    }
    const double weight =
        std::accumulate(heap_.masses.begin(), heap_.masses.end(), 0.0) * world_.gravity;
    sinking_energy_ = world_.overlap_tolerance() * mean_size_ * weight;
    elastic_limit_ = world_.overlap_tolerance() * load;
}

}  // namespace carom::step
