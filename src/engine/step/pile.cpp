#include "carom/engine/step/pile.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "carom/engine/step/lasting.hpp"

namespace carom::step {
namespace {

constexpr BodyIndex no_body = std::numeric_limits<BodyIndex>::max();

// In one stride no body moves more than its size or turns more than this many radians, within a
// limit on the strides in a step; and none could fall from rest more than this share of its size.
constexpr double longest_turn = 0.5;
constexpr double most_strides = 64;
constexpr double longest_fall = 0.02;

/// A small pile can afford more substeps: as many as make this many solves of a link in a step.
constexpr double cheap_solves = 8000;
constexpr double most_cheap_substeps = 64;

// The effort rises while more than the first share of the contacts need repair, or repair fails,
// and eases below the second.
constexpr double sinking_share = 0.02;
constexpr double sound_share = 0.004;
constexpr double effort_rise = 1.2;
constexpr double effort_ease = 0.95;
constexpr double most_effort = 64;

/// Round bodies would roll and spin in the hollows of a pile for ever. There, and only there, their
/// spin falls by this times g / radius in unit time, if they have friction.
constexpr double rolling_resistance = 0.05;

bool rolls(const Kind& kind) {
    return kind.material.friction.acts() &&
           (kind.rounding > 0 || kind.convex->polytope() == nullptr);
}

}  // namespace

/// Sections of even slabs share no body, nor do those of odd ones.
template <class Work>
void Pile::for_each_section(const Work& work) {
    const std::uint32_t slabs = slabs_.count();
    if (slabs == 1) return work(sections_[0]);
    for (const std::size_t parity : {0, 1}) {
        pool_.run(slabs / 2, [&](std::size_t task, int) { work(sections_[2 * task + parity]); });
    }
    work(sections_[slabs]);
}

template <class Work>
void Pile::for_each_slot(const Work& work) {
    pool_.for_each(slot_bodies_.size(), bodies_per_task,
                   [&](std::size_t slot, int) { work(static_cast<std::uint32_t>(slot)); });
}

void Pile::reset() {
    longest_stride_ = infinity;
    effort_ = 1;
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
    if (bodies_.empty()) return;

    members_.resize(near.size());
    pool_.for_each(near.size(), pairs_per_task,
                   [&](std::size_t index, int) { examine(members_[index] = {near[index]}); });
    overlapping_.clear();
    for (const Member& member : members_) {
        if (member.depth == infinity) {
            overlapping_.push_back(member.near.pair);
        } else {
            tally.max_overlap = std::max(tally.max_overlap, member.depth);
        }
    }
    const OverlapRepair::Outcome repaired = repair_.run(world_, overlapping_);
    tally.max_overlap = std::max(tally.max_overlap, repaired.deepest);
    tally.energy_added += std::max(repaired.energy_added, 0.0);
    adapt_effort(repaired.complete ? overlapping_.size() : members_.size());
    find_longest_stride();
}

void Pile::examine(Member& member) const {
    const Body& a = world_.bodies[member.near.a];
    if (!a.in_pile || a.role == Role::asleep || world_.bodies[member.near.b].role == Role::asleep) {
        return;
    }
    Pair& pair = world_.pairs[member.near.pair];
    measure_in_pile(world_, pair, member.near.margin);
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
    member.depth = -least > tolerated_overlap * pair.size ? infinity : -least;
}

void Pile::adapt_effort(std::size_t overlapping) {
    const double share = static_cast<double>(overlapping) / members_.size();
    if (share > sinking_share) effort_ = std::min(effort_ * effort_rise, most_effort);
    if (share < sound_share) effort_ = std::max(effort_ * effort_ease, 1.0);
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
    const double step = world_.scene->settings.timestep;
    if (rate_squared > 0)
        longest_stride_ = std::max(1 / std::sqrt(rate_squared), step / most_strides);
    longest_stride_ = std::min(
        longest_stride_, time_to_cover(longest_fall * sizes / bodies_.size(), 0, world_.gravity));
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
        if (!section.rows) section.rows = ContactRows::make(world_.scene->dimensions());
    }
    slot_bodies_.assign(slots, no_body);
    slots_.assign(world_.bodies.size(), no_body);
    for (const BodyIndex index : bodies_) {
        slot_bodies_[slots_[index] = sections_[slabs_.slab_of(index)].ground++] = index;
    }
    link_count_ = 0;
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
    }
    responses_.resize(slots);
    velocities_.resize(slots);
    last_velocities_.resize(slots);
    moves_.resize(slots);
    colours_.resize(slots);
    pushed_.resize(slots);
    gains_.resize(slots);
}

int Pile::substeps_for(double span) const {
    const double cheap = std::min(cheap_solves / (link_count_ + 1), most_cheap_substeps);
    const double per_step = effort_ * std::max<double>(world_.contact_iterations(), cheap);
    const double step = std::min(world_.scene->settings.timestep, 4 * longest_stride_);
    return static_cast<int>(std::max(1.0, std::ceil(per_step * span / step - 0.01)));
}

void Pile::plan(double span, Tally& tally) {
    if (bodies_.empty()) return;
    lay_out();
    const int substeps = substeps_for(span);
    const double substep = span / substeps;
    for_each_slot([&](std::uint32_t slot) { load(slot, span, substeps); });
    for_each_section([&](Section& section) { build(section, substep); });

    for (int done = 1; done <= substeps; ++done) {
        for_each_section(
            [&](Section& section) { section.rows->substep(velocities_, moves_, 1 / substep); });
        // The change over this substep is that of gravity and of all the impulses. Adding it again
        // starts the next from the same forces, with no pass over the contacts.
        for_each_slot([&](std::uint32_t slot) {
            const Twist velocity = velocities_[slot];
            moves_[slot] = moves_[slot] + substep * velocity;
            velocities_[slot] =
                velocity + (velocity - std::exchange(last_velocities_[slot], velocity));
        });
    }
    for_each_section([&](Section& section) { collect(section, substep); });
    for_each_slot([&](std::uint32_t slot) { gains_[slot] = set_path(slot, span); });
    tally.energy_added += std::max(0.0, std::accumulate(gains_.begin(), gains_.end(), 0.0));
}

/// Gives a body its velocity, and on top of that one substep of all that is not contact.
void Pile::load(std::uint32_t slot, double span, int substeps) {
    moves_[slot] = {};
    pushed_[slot] = 0;
    if (slot_bodies_[slot] == no_body) {
        responses_[slot] = {};
        velocities_[slot] = last_velocities_[slot] = {};
        return;
    }
    Body& body = world_.bodies[slot_bodies_[slot]];
    const Kind& kind = *body.kind;
    const State& state = body.path.from;
    world_.let_fly(body);
    body.role = Role::piled;

    Vec3 spin = state.spin;
    if (kind.wobbles) {
        // One explicit step of Euler's equations, held to the energy that it started with.
        const Vec3 own = transpose_times(body.rotation, spin);
        const Vec3 momentum = kind.inertia * own;
        const Vec3 next = own + span * (kind.inverse_inertia * cross(momentum, own));
        const double energy = dot(next, kind.inertia * next);
        if (energy > 0) spin = body.rotation * (std::sqrt(dot(own, momentum) / energy) * next);
    }
    if (world_.gravity > 0 && spin != Vec3{} && rolls(kind)) {
        spin *= std::max(
            0.0, 1 - rolling_resistance * world_.gravity * span / (kind.radius * length(spin)));
    }
    const Response& response = responses_[slot] = Response::of(body);
    const Twist first{state.velocity, response.whitened(body, state.spin)};
    const Twist last{body.path.velocity_at(span), response.whitened(body, spin)};
    last_velocities_[slot] = first;
    velocities_[slot] = first + 1.0 / substeps * (last - first);
}

void Pile::build(Section& section, double substep) {
    section.rows->build(section.links, responses_, section.ground, colours_,
                        [&](const Link& link, LinkLoad& load) {
                            describe_link(world_, link, load);
                            const Manifold& manifold = *world_.pairs[link.pair].manifold;
                            for (std::uint32_t left = link.points; left != 0; left &= left - 1) {
                                const int place = std::countr_zero(left);
                                PointLoad& point = load.points[place];
                                point.allowance = point.touch.gap;
                                point.impulse = substep * manifold.points[place].force;
                                point.friction = substep * manifold.points[place].friction;
                            }
                        });
    section.rows->apply(velocities_);
}

void Pile::collect(Section& section, double substep) {
    section.arrivals.clear();
    section.virial = 0;
    section.rows->collect([&](const Link& link, const LinkLoad& load) {
        Pair& pair = world_.pairs[link.pair];
        keep_forces(pair, link, load, 1 / substep);
        double total = 0;
        for (std::uint32_t left = link.points; left != 0; left &= left - 1) {
            total += load.points[std::countr_zero(left)].total;
        }
        if (total == 0) return;
        pushed_[link.a] = pushed_[link.b] = 1;
        if (world_.scene->space.repeats())
            section.virial += virial_of(world_, pair, total * pair.normal);
        if (std::exchange(pair.lasting, true) && pair.logged) return;

        Blow blow;
        for (std::uint32_t left = link.points; left != 0; left &= left - 1) {
            const int place = std::countr_zero(left);
            const Touch touch =
                touch_of(pair.manifold->points[place], world_.facing(pair), pair.normal);
            blow.add(touch, load.points[place].total, world_.closing_speed(pair, touch));
        }
        section.arrivals.push_back({link.pair, blow});
    });
}

/// A body that nothing pushed keeps its exact free flight. Returns the energy gained.
double Pile::set_path(std::uint32_t slot, double span) {
    if (slot_bodies_[slot] == no_body || pushed_[slot] == 0) return 0;
    Body& body = world_.bodies[slot_bodies_[slot]];
    const Response& response = responses_[slot];
    const Twist& last = last_velocities_[slot];
    Path& path = body.path;
    const Vec3 first_spin = response.whitened(body, path.from.spin);
    path.chord = true;
    path.drift = moves_[slot].linear / span;
    path.turn_rate = path.from.spin + response.root * (moves_[slot].angular / span - first_spin);
    path.acceleration = (last.linear - path.from.velocity) / span;
    path.angular_acceleration = response.root * (last.angular - first_spin) / span;

    const double linear = (length_squared(last.linear) - length_squared(path.from.velocity)) / 2 -
                          dot(world_.scene->gravity, moves_[slot].linear);
    return body.kind->mass * linear +
           (length_squared(last.angular) - length_squared(first_spin)) / 2;
}

std::span<Collision> Pile::finish(Tally& tally) {
    rows_.clear();
    if (bodies_.empty()) return rows_;
    double gain = 0;
    for (Section& section : sections_) {
        tally.virial += std::exchange(section.virial, 0);
        for (Arrival& arrival : section.arrivals) {
            Pair& pair = world_.pairs[arrival.pair];
            if (!pair.piled) continue;  // a pocket has taken one of the two
            const double before = arrival.blow.impulse;
            gain += rebound(pair, arrival.blow);
            tally.virial += virial_of(world_, pair, (arrival.blow.impulse - before) * pair.normal);
            if (!std::exchange(pair.logged, true))
                rows_.push_back(collision_of(world_, pair, arrival.blow));
        }
        section.arrivals.clear();
    }
    tally.energy_added += std::max(gain, 0.0);
    return rows_;
}

/// The substeps have stopped the contact. Newton's law would have it part at e times its speed of
/// approach, and Poisson's would add e times the impulse that stopped it; it gets the lesser.
/// Returns the energy that this gives back.
double Pile::rebound(const Pair& pair, Blow& blow) {
    const double restitution = world_.material_of(pair).restitution;
    if (restitution == 0 || blow.approach_speed <= slow_speed(world_, pair, world_.gravity))
        return 0;
    Body& a = world_.bodies[pair.a];
    Body& b = world_.bodies[pair.b];
    const Touch touch = blow.touch();
    const Vec3 turn_a = World::inverse_inertia_of(a) * cross(touch.arm_a, touch.normal);
    const Vec3 turn_b = World::inverse_inertia_of(b) * cross(touch.arm_b, touch.normal);
    const double mobility =
        a.kind->inverse_mass + b.kind->inverse_mass +
        dot(touch.normal, cross(turn_a, touch.arm_a) + cross(turn_b, touch.arm_b));
    const double closing = world_.closing_speed(pair, touch);
    const double impulse =
        std::min((closing + restitution * blow.approach_speed) / mobility,
                 restitution * blow.impulse + (1 + restitution) * closing / mobility);
    if (impulse <= 0) return 0;

    a.path.from.velocity -= impulse * a.kind->inverse_mass * touch.normal;
    a.path.from.spin -= impulse * turn_a;
    b.path.from.velocity += impulse * b.kind->inverse_mass * touch.normal;
    b.path.from.spin += impulse * turn_b;
    blow.add(touch, impulse, 0);
    pair.manifold->forget_forces();
    return impulse * (impulse * mobility / 2 - closing);
}

}  // namespace carom::step
