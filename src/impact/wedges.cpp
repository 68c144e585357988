#include "carom/impact/wedges.hpp"

#include <algorithm>
#include <numeric>

#include "carom/math/constants.hpp"

namespace carom {
namespace {

/// Sweeps spent on finding a body's way out. If none is found, the full test decides.
constexpr int escape_sweeps = 12;

/// A way out clears a contact if it opens it by this share of its speed. The contact then has at
/// most wedge_tolerance / this = 1e-4 of any impulses that cancel.
constexpr double least_opening = 1e-2;

/// Each pass of the filter multiplies impulses that cancel to within a share a by
/// 1 / (1 + (a / wedge_tolerance)^2), so four leave 1e-8 of those that miss by ten times too much.
constexpr int filter_passes = 4;

/// Rounding of 1e-16, over a softness of 1e-12, leaves this much noise in the closing speeds and
/// the filtered impulses, with a margin of a hundred.
constexpr double filter_noise = 1e-2;

/// Smaller filtered impulses are all that is left of a wedge that is not there.
constexpr double least_self_stress = 1e-9;

/// A contact depends on others if impulses on it and them cancel to twice wedge_tolerance. What
/// they leave, squared, is its pivot.
constexpr double redundant_pivot = square(2 * wedge_tolerance);

/// The softness at which impulses are shared: they have the least norm to about this, and rounding
/// over it is no more.
constexpr double sharing_softness = 1e-8;

/// A direction that closes none of a body's contacts, given the unit vectors along which they push
/// it, or zero if none is found. It is their sum, projected on each half space in turn.
Vec3 way_out(std::span<const Vec3> pushes) {
    Vec3 way = std::accumulate(pushes.begin(), pushes.end(), Vec3{});
    for (int sweep = 0; sweep < escape_sweeps; ++sweep) {
        const double allowed = -wedge_tolerance * largest_magnitude(way);
        bool clear = true;
        for (const Vec3 push : pushes) {
            const double opening = dot(way, push);
            if (opening >= allowed) continue;
            way -= opening * push;
            clear = false;
        }
        if (clear) return way;
    }
    return {};
}

}  // namespace

bool Wedges::find_and_lock(ContactSystem& system, bool on_cloth) {
    if (system.size() < 2 || rule_out_by_escape(system, on_cloth)) return false;

    copy_geometry(system, on_cloth);
    is_wedged_.assign(system.size(), 0);
    for (std::uint32_t seed = 0; seed < system.size(); ++seed) {
        if (is_candidate_[seed] == 0) continue;
        gather(seed, is_candidate_);
        mark_wedged();
    }
    for (std::uint32_t seed = 0; seed < system.size(); ++seed) {
        if (is_wedged_[seed] == 0) continue;
        gather(seed, is_wedged_);
        system.add_lock(group_, choose_independent(), on_cloth);
    }
    if (system.locks().empty()) return false;
    system.link_contacts();
    return true;
}

/// If one body can move so that some of its contacts open and none closes, those are not wedged,
/// and its neighbours are the freer. That clears a rack or a heap from the outside in, at a cost
/// in proportion to its contacts. Returns whether it cleared all.
bool Wedges::rule_out_by_escape(const ContactSystem& system, bool on_cloth) {
    const Cluster& cluster = system.cluster();
    is_candidate_.assign(system.size(), 1);
    is_queued_.assign(cluster.bodies.size(), 1);
    queue_.resize(cluster.bodies.size());
    std::iota(queue_.begin(), queue_.end(), 0);
    std::uint32_t candidates = system.size();
    for (std::size_t next = 0; next < queue_.size() && candidates > 0; ++next) {
        const std::uint32_t body = queue_[next];
        is_queued_[body] = 0;
        group_.clear();
        pushes_.clear();
        for (const std::uint32_t index : system.contacts_of(body)) {
            if (is_candidate_[index] == 0) continue;
            const ImpactContact& contact = cluster.contacts[index];
            const Vec3 push = contact.a == body ? -contact.normal : contact.normal;
            group_.push_back(index);
            pushes_.push_back(on_cloth && push.z != 0 ? unit(horizontal(push)) : push);
        }
        const Vec3 way = way_out(pushes_);
        const double least = least_opening * largest_magnitude(way);
        for (std::size_t i = 0; i < group_.size(); ++i) {
            if (dot(way, pushes_[i]) <= least) continue;
            is_candidate_[group_[i]] = 0;
            --candidates;
            const ImpactContact& contact = cluster.contacts[group_[i]];
            for (const std::uint32_t side : {contact.a, contact.b}) {
                if (side != immovable && std::exchange(is_queued_[side], 1) == 0)
                    queue_.push_back(side);
            }
        }
    }
    return candidates == 0;
}

/// Each body gets unit mass, at the distance of its farthest contact, so that torques count as
/// forces do.
void Wedges::copy_geometry(const ContactSystem& system, bool on_cloth) {
    const Cluster& cluster = system.cluster();
    unit_masses_.contacts = cluster.contacts;
    unit_masses_.bodies.clear();
    for (std::uint32_t body = 0; body < cluster.bodies.size(); ++body) {
        double reach_squared = 0;
        for (const std::uint32_t index : system.contacts_of(body)) {
            const ImpactContact& contact = cluster.contacts[index];
            reach_squared = std::max(
                reach_squared, length_squared(contact.a == body ? contact.arm_a : contact.arm_b));
        }
        unit_masses_.bodies.push_back(
            {.inverse_mass = 1,
             .inverse_inertia = diagonal(reach_squared > 0 ? 1 / reach_squared : 0)});
    }
    geometry_.attach(unit_masses_, system.balls_only());
    if (on_cloth) geometry_.confine_to_cloth();
}

/// Moves the marked contacts that are linked to the seed into `group_`, breadth first.
void Wedges::gather(std::uint32_t seed, std::vector<char>& marks) {
    group_.assign(1, seed);
    marks[seed] = 0;
    geometry_.begin_search();
    for (std::size_t next = 0; next < group_.size(); ++next) {
        geometry_.for_each_adjacent(group_[next], [&](std::uint32_t other) {
            if (std::exchange(marks[other], 0) != 0) group_.push_back(other);
        });
    }
}

/// One set of impulses that cancel need not involve every wedged contact, so it looks again, with
/// those that it knows as equalities, until it finds no more.
void Wedges::mark_wedged() {
    known_.assign(group_.size(), 0);
    while (std::find(known_.begin(), known_.end(), 0) != known_.end() && mark_self_stress()) {
    }
    for (std::size_t i = 0; i < group_.size(); ++i) is_wedged_[group_[i]] = known_[i];
}

/// Asks every contact that is not `known_` to open at unit speed, against a softness s of
/// wedge_tolerance squared. Those that can do so at impulses near 1, while wedged ones take
/// impulses near 1 / s that cancel. Returns whether it added any to `known_`.
bool Wedges::mark_self_stress() {
    constexpr double softness = square(wedge_tolerance);
    const std::size_t size = group_.size();
    wanted_.resize(size);
    impulses_.resize(size);
    for (std::size_t i = 0; i < size; ++i) wanted_[i] = known_[i] != 0 ? 0 : 1;
    pivoting_.solve(geometry_, {group_, wanted_, known_, softness, filter_noise}, impulses_);
    for (double& impulse : impulses_) impulse *= softness;
    for (int pass = 1; pass < filter_passes; ++pass) {
        for (std::size_t i = 0; i < size; ++i)
            impulses_[i] *= softness * geometry_.coupling(group_[i], group_[i]);
        pivoting_.solve_active(impulses_);
    }

    double largest = 0;
    for (std::size_t i = 0; i < size; ++i) largest = std::max(largest, wanted_[i] * impulses_[i]);
    if (largest < least_self_stress || !cancels(impulses_)) return false;
    for (std::size_t i = 0; i < size; ++i) {
        if (impulses_[i] > filter_noise * largest) known_[i] = 1;
    }
    return true;
}

/// Walls that move must get no work from the impulses either: if they part, the contacts can open,
/// and if they crush the bodies, no equalities can hold.
bool Wedges::cancels(std::span<const double> impulses) {
    slowing_.resize(group_.size());
    geometry_.multiply(group_, impulses, slowing_);
    const double allowed = square(wedge_tolerance) * sum_of_products(impulses, impulses);
    double power = 0;
    double speed_squared = 0;
    for (std::size_t i = 0; i < group_.size(); ++i) {
        power += impulses[i] * geometry_.closing_speed(group_[i]);  // its bodies are at rest
        speed_squared += length_squared(unit_masses_.contacts[group_[i]].surface_velocity);
    }
    return sum_of_products(impulses, slowing_) <= allowed &&
           square(power) <= allowed * speed_squared;
}

/// Dividing by a small pivot magnifies rounding in all the later ones, so contacts that are barely
/// independent wait until the others have been tried.
ContactGroup Wedges::choose_independent() {
    independent_.clear();
    doubtful_ = group_;
    for (const double least_pivot : {1e-2, 1e-4}) {
        std::size_t kept = 0;
        for (const std::uint32_t contact : doubtful_) {
            const double pivot = independent_.append(geometry_, contact, 0, least_pivot);
            if (pivot > redundant_pivot && pivot <= least_pivot) doubtful_[kept++] = contact;
        }
        doubtful_.resize(kept);
    }
    for (const std::uint32_t contact : doubtful_) {
        impulses_.clear();  // those of the others that best cancel a unit impulse on this one
        for (const std::uint32_t other : independent_.contacts())
            impulses_.push_back(geometry_.coupling(contact, other));
        independent_.solve(impulses_);
        independent_.append(geometry_, contact, 0,
                            redundant_pivot * (1 + sum_of_products(impulses_, impulses_)));
    }
    return independent_.contacts();
}

/// All impulses with the effect of x give the closing speeds A x. Among those that are not
/// negative, a slight softness picks the shortest; one refinement then makes up for its yielding.
std::span<const double> Wedges::share_reactions(Lock& lock) {
    const std::size_t size = lock.contacts.size();
    impulses_.assign(size, 0);
    if (sum_of_products(lock.reactions, lock.reactions) == 0) return impulses_;

    by_contact_.resize(geometry_.size());
    for (const std::uint32_t contact : lock.contacts) by_contact_[contact] = 0;
    double largest = 0;
    for (std::size_t i = 0; i < lock.reactions.size(); ++i) {
        largest = std::max(largest, std::abs(lock.reactions[i]));
        by_contact_[lock.basis.contacts()[i]] = std::exchange(lock.reactions[i], 0);
    }
    for (std::size_t i = 0; i < size; ++i) impulses_[i] = by_contact_[lock.contacts[i]];
    wanted_.resize(size);
    slowing_.resize(size);
    geometry_.multiply(lock.contacts, impulses_, wanted_);

    const double rounding = 64 * epsilon * largest;
    pivoting_.solve(geometry_, {lock.contacts, wanted_, {}, sharing_softness, rounding}, impulses_);
    geometry_.multiply(lock.contacts, impulses_, slowing_);
    for (std::size_t i = 0; i < size; ++i) wanted_[i] -= slowing_[i];
    pivoting_.solve_active(wanted_);
    for (std::size_t i = 0; i < size; ++i) {
        const double impulse = impulses_[i] + wanted_[i];
        impulses_[i] = impulse > rounding ? impulse : 0;
    }
    return impulses_;
}

}  // namespace carom
