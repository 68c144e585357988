#include <bit>
#include <numeric>
#include <utility>

#include "carom/engine/step/lanes.hpp"
#include "carom/engine/step/lasting.hpp"
#include "carom/engine/step/pile.hpp"
#include "carom/math/large_array.hpp"

namespace carom::step {
namespace {

/// Overlaps are undone no faster than this times sqrt(g size), which lifts nothing visibly.
constexpr double push_speed = 0.02;

/// A pile on its springs bobs up and down for a long time, which a rigid one would not. While it is
/// quiet and on the ground, that motion is damped at this times sqrt(g / size).
constexpr double bobbing_damping = 1.5;

// A pile is quiet while no contact has moved this share of its size since it was packed. It is
// packed again after so many strides all the same, since only then can it be logged or sleep.
constexpr double quiet_move = 0.02;
constexpr int most_quiet_strides = 32;

/// Round bodies would roll and spin in the hollows of a pile for ever. There, and only there, their
/// spin falls by this times g / radius in unit time, if they have friction.
constexpr double rolling_resistance = 0.05;

bool rolls(const Kind& kind) {
    return kind.material.friction.acts() &&
           (kind.rounding > 0 || kind.convex->polytope() == nullptr);
}

/// Ending a substep is little work for each body.
constexpr std::size_t slots_per_task = 1024;

/// The change of velocity over a substep is that of gravity and of all the impulses. Adding it
/// again starts the next from the same forces, with no pass over the contacts.
void end_substep(double substep, std::size_t count, Twist* __restrict velocities,
                 Twist* __restrict last_velocities, Twist* __restrict moves) {
    using Two = Lanes<2>;
    for (std::size_t part = 0; part < count * sizeof(Twist) / sizeof(Two); ++part) {
        const Two velocity = Two::read(velocities, part);
        (Two::read(moves, part) + Two::all(substep) * velocity).write(moves, part);
        (velocity + (velocity - Two::read(last_velocities, part))).write(velocities, part);
        velocity.write(last_velocities, part);
    }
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
    constexpr std::size_t ahead = 4;  // slots put the bodies in no order in memory
    pool_.for_each(slot_bodies_.size(), bodies_per_task, [&](std::size_t slot, int) {
        if (slot + ahead < slot_bodies_.size() && slot_bodies_[slot + ahead] != no_body)
            prefetch_all(world_.bodies[slot_bodies_[slot + ahead]]);
        work(static_cast<std::uint32_t>(slot));
    });
}

void Pile::plan(double span, Tally& tally) {
    if (bodies_.empty()) return;
    span_ = span;
    if (strides_ == 0) {
        lay_out();
        substeps_ = substeps_for(span);
        const double share = bobbing_damping * span * std::sqrt(world_.gravity / mean_size_);
        damping_ = is_grounded_ ? std::sqrt(share) * unit(world_.scene->gravity) : Vec3{};
    }
    for_each_slot([&](std::uint32_t slot) { load(slot); });
    if (strides_ == 0) for_each_section([&](Section& section) { build(section); });
    run_substeps();
    if (strides_ == 0) for_each_section([&](Section& section) { collect(section); });
    for_each_slot([&](std::uint32_t slot) { gains_[slot] = set_path(slot); });
    tally.energy_added += std::max(0.0, std::accumulate(gains_.begin(), gains_.end(), 0.0));
    ++strides_;
}

void Pile::run_substeps() {
    const double substep = span_ / substeps_;
    const Softness softness{1 / substep, push_speed * std::sqrt(world_.gravity * mean_size_)};
    for (int done = 0; done < substeps_; ++done) {
        for_each_section(
            [&](Section& section) { section.rows->substep(velocities_, moves_, softness); });
        pool_.for_ranges(slot_bodies_.size(), slots_per_task,
                         [&](std::size_t from, std::size_t to, int /*thread*/) {
                             end_substep(substep, to - from, &velocities_[from],
                                         &last_velocities_[from], &moves_[from]);
                         });
    }
}

/// The change of a body's velocity over the stride from all that is not contact.
Twist Pile::outside_change(const Body& body, const Response& response) const {
    const Kind& kind = *body.kind;
    const State& state = body.path.from;
    Vec3 spin = state.spin;
    if (kind.wobbles) {
        // One explicit step of Euler's equations, held to the energy that it started with.
        const Vec3 own = transpose_times(body.rotation, spin);
        const Vec3 momentum = kind.inertia * own;
        const Vec3 next = own + span_ * (kind.inverse_inertia * cross(momentum, own));
        const double energy = dot(next, kind.inertia * next);
        if (energy > 0) spin = body.rotation * (std::sqrt(dot(own, momentum) / energy) * next);
    }
    if (world_.gravity > 0 && rolls(kind) && spin != Vec3{}) {
        spin *= std::max(
            0.0, 1 - rolling_resistance * world_.gravity * span_ / (kind.size * length(spin)));
    }
    Vec3 change = body.path.velocity_at(span_) - state.velocity;
    if (strides_ > 0) change -= dot(damping_, state.velocity) * damping_;
    return {change, spin == state.spin ? Vec3{} : response.whitened(body, spin - state.spin)};
}

/// Leaves a body's velocity as it would be after the first substep if no impulse changed.
void Pile::load(std::uint32_t slot) {
    if (strides_ == 0) {
        moves_[slot] = kicks_[slot] = velocities_[slot] = last_velocities_[slot] = {};
        responses_[slot] = {};
    }
    pushed_[slot] = strides_ == 0 ? 0 : 1;
    earlier_moves_[slot] = moves_[slot];
    if (slot_bodies_[slot] == no_body) return;

    Body& body = world_.bodies[slot_bodies_[slot]];
    body.role = Role::piled;
    if (strides_ == 0) {
        responses_[slot] = Response::of(body);
        velocities_[slot] = last_velocities_[slot] = {
            body.path.from.velocity, responses_[slot].whitened(body, body.path.from.spin)};
    }
    const Twist kick = 1.0 / substeps_ * outside_change(body, responses_[slot]);
    velocities_[slot] = velocities_[slot] + (kick - kicks_[slot]);
    kicks_[slot] = kick;
}

void Pile::build(Section& section) {
    const double substep = span_ / substeps_;
    section.rows->build(world_, section.links, responses_, section.ground, colours_,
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

void Pile::collect(Section& section) {
    const double substep = span_ / substeps_;
    section.rows->collect([&](const Link& link, const LinkLoad& load) {
        Pair& pair = world_.pairs[link.pair];
        if (!pair.piled) return;  // a pocket has taken one of the two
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
double Pile::set_path(std::uint32_t slot) {
    if (slot_bodies_[slot] == no_body || pushed_[slot] == 0) return 0;
    Body& body = world_.bodies[slot_bodies_[slot]];
    const Response& response = responses_[slot];
    const Twist& last = last_velocities_[slot];
    const double rate = 1 / span_;
    const Twist mean = rate * (moves_[slot] - earlier_moves_[slot]);
    Path& path = body.path;
    const Vec3 first_spin = response.whitened(body, path.from.spin);
    path.chord = true;
    path.drift = mean.linear;
    path.turn_rate = path.from.spin + response.root * (mean.angular - first_spin);
    path.acceleration = rate * (last.linear - path.from.velocity);
    path.angular_acceleration = rate * (response.root * (last.angular - first_spin));
    leeways_[slot] = quiet_move / 2 * body.kind->size;
    if (body.kind->swing_radius > 0) {
        leeways_[slot] -= body.kind->swing_radius * length(response.root * moves_[slot].angular);
    }

    const double linear = (length_squared(last.linear) - length_squared(path.from.velocity)) / 2 -
                          span_ * dot(world_.scene->gravity, mean.linear);
    return body.kind->mass * linear +
           (length_squared(last.angular) - length_squared(first_spin)) / 2;
}

/// Whether the packed contacts will serve for another stride, if the bodies keep their pace.
bool Pile::is_quiet() {
    if (strides_ >= most_quiet_strides) return false;
    for (std::size_t slot = 0; slot < slot_bodies_.size(); ++slot) {
        if (slot_bodies_[slot] == no_body) leeways_[slot] = infinity;
        if (slot_bodies_[slot] != no_body && (pushed_[slot] == 0 || leeways_[slot] <= 0))
            return false;
    }
    const double pace = (strides_ + 1.0) / strides_;
    for (std::uint32_t slab = 0; slab <= slabs_.count(); ++slab) {
        for (const Link& link : sections_[slab].links) {
            const double leeway = std::min(leeways_[link.a], leeways_[link.b]);
            const Vec3 move = pace * (moves_[link.b].linear - moves_[link.a].linear);
            if (length_squared(move) > leeway * leeway) return false;
        }
    }
    return true;
}

std::span<Collision> Pile::finish(bool undisturbed, Tally& tally) {
    rows_.clear();
    carries_on_ = !bodies_.empty() && undisturbed && is_quiet();
    if (bodies_.empty()) return rows_;
    if (strides_ > 1 && !carries_on_) for_each_section([&](Section& section) { collect(section); });

    double gain = 0;
    for (Section& section : sections_) {
        tally.virial += std::exchange(section.virial, 0);
        for (Arrival& arrival : section.arrivals) {
            Pair& pair = world_.pairs[arrival.pair];
            if (!pair.piled) continue;  // a pocket has taken one of the two
            const double stopping = arrival.blow.impulse;
            if (strides_ == 1) gain += rebound(pair, arrival.blow);
            const double rebounding = arrival.blow.impulse - stopping;
            if (rebounding > 0) carries_on_ = false;
            tally.virial += virial_of(world_, pair, rebounding * pair.normal);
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
