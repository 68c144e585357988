#include "carom/engine/step/heap/heap.hpp"

#include <bit>

#include "carom/engine/step/contacts/contact_state.hpp"
#include "carom/math/large_array.hpp"

namespace carom::step {

template <class Work>
void Heap::for_each_slot(const Work& work) {
    constexpr std::size_t ahead = 4;  // slots put the bodies in no order in memory
    const std::vector<BodyIndex>& bodies = state_.bodies;
    pool_.for_each(bodies.size(), tuning::bodies_per_task, [&](std::size_t slot, int) {
        if (slot + ahead < bodies.size() && bodies[slot + ahead] != HeapState::ground)
            prefetch_all(world_.bodies[bodies[slot + ahead]]);
        if (bodies[slot] != HeapState::ground) work(static_cast<std::uint32_t>(slot));
    });
}

void Heap::pack(std::span<const BodyIndex> bodies, std::span<const NearPair> near,
                Account& account) {
    packing_.pack(bodies, near, account);
    pulses_.forget_contacts();
    intervals_ = stored_ = 0;
    booked_virial_ = recoverable_ = 0;
    for (const BodyIndex index : bodies) recoverable_ += world_.bodies[index].recoverable;

    const std::size_t slots = state_.bodies.size() + state_.driven_contacts.size();
    state_.responses.assign(slots, {});
    for (TwistArray* twists : {&state_.velocities, &state_.guesses, &state_.moves})
        twists->assign_zeros(slots);
    kicks_.assign(state_.bodies.size(), {});
    first_spins_.resize(slots);
    colours_.resize(slots);
    for_each_slot(
        [&](std::uint32_t slot) { state_.take_pose(slot, world_.bodies[state_.bodies[slot]]); });
    driven_.pack();
    mending_.reset();
}

void Heap::pack_rows(Section& section) {
    section.rows->pack(state_, section.links, section.ground, colours_, substep_);
}

bool Heap::mend(double now, double end, Account& account) {
    Section& last = packing_.sections().back();
    last.rows->unpack(state_, last.links, substep_);
    const std::size_t contacts = state_.contacts.size();
    if (!mending_.renew(now, end, account)) return false;
    pack_rows(last);
    if (state_.contacts.size() > contacts) pulses_.forget_contacts();
    return true;
}

double Heap::open(double now, double end) {
    const double intervals = std::ceil((end - now) / packing_.longest_interval() * (1 - 1e-9));
    start_ = now;
    until_ = intervals > 1 ? now + (end - now) / intervals : end;
    if (intervals_ == 0) {
        // A sliver of time is a part of one substep: in a shorter one the springs would kick.
        const double longest = packing_.longest_substep();
        substeps_ = static_cast<int>(std::max(1.0, std::ceil((until_ - now) / longest - 0.01)));
        substep_ = std::max((until_ - now) / substeps_, longest / 2);
    }
    for_each_slot([&](std::uint32_t slot) { load(slot); });
    packing_.for_each_section([&](Section& section) {
        if (intervals_ == 0) pack_rows(section);
        section.rows->warm_start(state_);
    });
    state_.earlier_moves = state_.moves;
    history_.begin(state_.velocities, state_.bodies.size(), substeps_, substep_,
                   substep_ * world_.scene->gravity);
    entries_.assign(substeps_, {});
    rows_.clear();
    rows_taken_ = 0;
    pending_.clear();
    pulses_.allow((tuning::pulse_work +
                   tuning::pulse_work_per_contact * static_cast<double>(state_.contacts.size())) *
                  substeps_ * substep_ / world_.scene->settings.timestep);

    const Softness softness{
        1 / substep_, tuning::fastest_push * std::sqrt(world_.gravity * packing_.mean_size())};
    for (int substep = 0; substep < substeps_; ++substep) {
        resolve_impacts(substep);
        driven_.begin_substep(start_ + substep * substep_, substep_);
        packing_.for_each_section(
            [&](Section& section) { section.rows->solve(state_, softness, section.arrivals); });
        end_substep(substep);
        if (world_.records_loads) record_loads(substep);
    }
    for_each_slot([&](std::uint32_t slot) { set_chord(slot); });
    event_count_ = rows_.size();
    ++intervals_;
    is_open_ = true;
    return until_;
}

/// The change of a body's velocity over the interval from all that is not contact.
Twist Heap::outside_change(const Body& body) const {
    const double span = substeps_ * substep_;
    const BodyProperties& own = *body.properties;
    const State& state = body.path.from;
    const Flight by = flight(world_.scene->drag, span);
    Twist change{(by.fade - 1) * state.velocity + by.coast * world_.scene->gravity};
    if (!own.wobbles || state.spin == Vec3{}) return change;

    // One explicit step of Euler's equations, held to the energy that it started with.
    const Vec3 spin = transpose_times(body.rotation, state.spin);
    const Vec3 momentum = own.inertia * spin;
    const Vec3 next = spin + span * (own.inverse_inertia * cross(momentum, spin));
    const double energy = dot(next, own.inertia * next);
    if (energy > 0)
        change.angular =
            whitened(body, body.rotation * (std::sqrt(dot(spin, momentum) / energy) * next - spin));
    return change;
}

void Heap::load(std::uint32_t slot) {
    const Body& body = world_.bodies[state_.bodies[slot]];
    const Twist kick = 1.0 / substeps_ * outside_change(body);
    state_.guesses.set(slot, state_.velocities[slot] + kick);
    kicks_[slot] = kick;
    first_spins_[slot] = body.path.from.spin;
}

void Heap::resolve_impacts(int substep) {
    arrivals_.clear();
    for (Section& section : packing_.sections()) {
        arrivals_.insert(arrivals_.end(), section.arrivals.begin(), section.arrivals.end());
        section.arrivals.clear();
    }
    std::ranges::sort(arrivals_);
    arrivals_.erase(std::unique(arrivals_.begin(), arrivals_.end()), arrivals_.end());

    const std::size_t first_row = rows_.size();
    const std::size_t first_load = pending_.loads.size();
    const double time = start_ + substep * substep_;
    pulses_.run(arrivals_, world_.origin + time, substep_, pending_, rows_);
    for (HeapRow& row : std::span(rows_).subspan(first_row)) row.collision.time = time;
    for (Load& load : std::span(pending_.loads).subspan(first_load)) load.from = time;
    for (const std::uint32_t slot : pulses_.struck())
        history_.add_jump(slot, substep, state_.velocities[slot]);
    entries_[substep] = {.impact_loss = std::exchange(pending_.lost, 0),
                         .impact_work = std::exchange(pending_.work, 0),
                         .virial = std::exchange(pending_.virial, 0),
                         .capped_impacts = std::exchange(pending_.capped_impacts, 0)};
}

/// A warm start can overshoot where forces are violent, and one pass may not undo that. If the
/// contacts would give out more energy than sinking can have put in, all their impulses are scaled
/// to the share that leaves the least: a line search, which keeps momentum and Coulomb's law.
void Heap::end_substep(int substep) {
    const Vec3 fall = substep_ * world_.scene->gravity;
    double supplied = 0;
    for (const Section& section : packing_.sections()) {
        if (!section.links.empty()) supplied += section.rows->work_of_driven(state_);
    }
    double gain = integrator_.contact_work(fall) - supplied;
    if (gain > packing_.sinking_energy()) {
        const double share =
            integrator_.scale_impulses(kicks_, gain - packing_.sinking_energy(), supplied);
        if (share < 1) {
            packing_.for_each_section([&](Section& section) { section.rows->scale(share); });
            supplied *= share;
            gain = integrator_.contact_work(fall) - supplied;
        }
    }
    entries_[substep].contact_loss = -gain;
    entries_[substep].contact_work = supplied;
    driven_.end_substep(substep_);
    integrator_.move(substep_, fall, history_.velocities_after(substep));
}

void Heap::record_loads(int substep) {
    unpack();
    for (const HeapContact& contact : state_.contacts) {
        if (contact.points.empty() || !state_.is_fixed(contact.b)) continue;
        Vec3 force;
        for (const HeapPoint& point : contact.points) {
            force += point.force * point.at.normal + point.friction;
        }
        pending_.loads.push_back({world_.pairs[contact.pair].b, substep_ * force,
                                  start_ + substep * substep_, substep_});
    }
}

void Heap::set_chord(std::uint32_t slot) {
    Body& body = world_.bodies[state_.bodies[slot]];
    const Mat3& root = state_.responses[slot].root;
    const Twist mean =
        1 / (substeps_ * substep_) * (state_.moves[slot] - state_.earlier_moves[slot]);
    Path& path = body.path;
    path = {.from = path.from, .start = start_, .is_chord = true};
    path.from.velocity = mean.linear;
    path.from.spin += root * (mean.angular - history_.first_velocity(slot).angular);
    body.planned_until = until_;
}

/// Spin about an axis that a body has no inertia about is not among the whitened numbers, so those
/// give only the change of the first spin.
[[gnu::flatten]] State Heap::state_of(const Body& body, const History::Moment& moment,
                                      double elapsed) const {
    const Mat3& root = state_.responses[body.slot].root;
    const Vec3 first = history_.first_velocity(body.slot).angular;
    const Vec3 first_spin = first_spins_[body.slot];
    const State& from = body.path.from;
    const Vec3 turn = elapsed * first_spin + root * (moment.move.angular - elapsed * first);
    State state{from.position + moment.move.linear, moment.velocity.linear,
                first_spin + root * (moment.velocity.angular - first),
                turned(from.orientation, turn)};
    // The whitened spin is in the body's own axes, which have turned with it.
    if (body.properties->wobbles)
        state.spin = rotate(state.orientation, transpose_times(body.rotation, state.spin));
    return state;
}

State Heap::state_at(const Body& body, double time) const {
    if (!is_open_) return body.path.from;
    return state_of(body, history_.moment_of(body.slot, history_.instant_at(time - start_)),
                    time - start_);
}

/// The springs give back some of what they take. Any more than that is a gain, and an error.
/// So is all that they take where no contact is meant to take anything.
double Heap::contact_loss_by(History::Instant instant) const {
    double loss = instant.share * entries_[instant.substep].contact_loss;
    bool is_capped = entries_[instant.substep].capped_impacts > 0;
    for (const Entry& entry : std::span(entries_).first(instant.substep)) {
        loss += entry.contact_loss;
        is_capped = is_capped || entry.capped_impacts > 0;
    }
    return packing_.is_lossy() || is_capped ? std::max(loss, -recoverable_) : 0;
}

double Heap::lost_by(double time) const {
    if (!is_open_) return 0;
    const History::Instant instant = history_.instant_at(time - start_);
    double lost = contact_loss_by(instant);
    for (const Entry& entry : std::span(entries_).first(instant.substep + 1))
        lost += entry.impact_loss;
    return lost;
}

double Heap::work_by(double time) const {
    if (!is_open_) return 0;
    const History::Instant instant = history_.instant_at(time - start_);
    const Entry& last = entries_[instant.substep];
    double work = last.impact_work + instant.share * last.contact_work;
    for (const Entry& entry : std::span(entries_).first(instant.substep))
        work += entry.impact_work + entry.contact_work;
    return work;
}

bool Heap::close(double now, Account& account) {
    if (!is_open_) return true;
    const double elapsed = now - start_;
    const History::Instant instant = history_.instant_at(elapsed);
    const bool is_whole = instant.substep + instant.share == substeps_;
    account.work += work_by(now);
    account.lost += lost_by(now);
    recoverable_ = std::min(recoverable_ + contact_loss_by(instant), packing_.elastic_limit());
    for (const Entry& entry : std::span(entries_).first(instant.substep + 1)) {
        account.virial += entry.virial;
        account.capped_impacts += entry.capped_impacts;
    }
    for (const Load& load : pending_.loads)
        account.loads.push_back({load.on, load.impulse_by(now)});
    pending_.clear();
    const double last_impact = start_ + instant.substep * substep_;
    while (rows_.size() > rows_taken_ && rows_.back().collision.time > last_impact)
        rows_.pop_back();

    const double step = world_.scene->settings.timestep;
    const bool may_go_on = is_whole && std::abs(elapsed - step) <= 1e-6 * step &&
                           intervals_ < tuning::most_quiet_steps && state_.driven_contacts.empty();
    for_each_slot([&](std::uint32_t slot) {
        Body& body = world_.bodies[state_.bodies[slot]];
        if (may_go_on) mending_.note_motion(slot, body);
        const History::Moment moment =
            is_whole ? History::Moment{state_.moves[slot] - state_.earlier_moves[slot],
                                       state_.velocities[slot]}
                     : history_.moment_of(slot, instant);
        const State state = state_of(body, moment, elapsed);
        if (world_.scene->space.repeats())
            body.kinetic_integral += body.properties->mass * body.path.kinetic_integral(now);
        if (body.properties->turn_radius > 0) {
            const Quaternion turn = state.orientation * inverse(body.path.from.orientation);
            body.turn_travel += body.properties->turn_radius * 2 * length({turn.x, turn.y, turn.z});
        }
        body.rotation = to_matrix(state.orientation);
        body.path = {.from = state, .start = now};
    });
    is_open_ = false;
    for (const HeapRow& row : rows_) world_.pairs[row.pair].logged = true;
    if (world_.scene->space.repeats()) store_contacts(now, account);
    if (!may_go_on || !mending_.find_stale(event_count_)) return false;

    for (const std::uint32_t index : mending_.withdraw(substep_)) {
        HeapContact& contact = state_.contacts[index];
        booked_virial_ -= store(contact, now);
        world_.covers[contact.pair] = Cover::none;
        contact.points = {};
        pulses_.forget_contacts();
    }
    return true;
}

void Heap::unpack() {
    packing_.for_each_section(
        [&](Section& section) { section.rows->unpack(state_, section.links, substep_); });
}

/// Keeps the forces for the next warm start, and logs the contact if it has begun to bear. Returns
/// the virial of all its impulses.
double Heap::store(const HeapContact& contact, double now) {
    Pair& pair = world_.pairs[contact.pair];
    Resultant sum;
    std::uint32_t places = contact.places;
    for (const HeapPoint& point : contact.points) {
        const int place = std::countr_zero(std::exchange(places, places & (places - 1)));
        pair.manifold->points[place].force = point.force;
        pair.manifold->points[place].friction = point.friction;
        sum.add(point.at.normal, point.at.arm_a, point.impulse, point.approach_speed);
    }
    pair.manifold->torque = contact.torque;
    if (sum.size == 0) return 0;
    update_contact_in_heap(pair, 0, true);
    if (!pair.logged) {
        pair.logged = true;
        rows_.push_back({contact.pair,
                         static_cast<std::uint32_t>(state_.bodies.size() + rows_.size()),
                         collision_of(world_, pair, sum)});
        rows_.back().collision.time = now;
        ++event_count_;
    }
    return world_.scene->space.repeats() ? virial_of(world_, pair, sum.normal) : 0;
}

void Heap::store_contacts(double now, Account& account) {
    if (std::exchange(stored_, intervals_) == intervals_) return;
    unpack();
    double virial = 0;
    for (std::size_t index = 0; index < state_.contacts.size(); ++index) {
        prefetch_ahead(world_, state_.contacts, index);
        if (!state_.contacts[index].points.empty()) virial += store(state_.contacts[index], now);
    }
    account.virial += virial - std::exchange(booked_virial_, virial);
}

void Heap::release(double now, Account& account) {
    store_contacts(now, account);
    for (const HeapContact& contact : state_.contacts) {
        if (!contact.points.empty()) world_.covers[contact.pair] = Cover::none;
    }
    const auto count = static_cast<double>(state_.bodies.size() - packing_.sections().size());
    for (const BodyIndex index : state_.bodies) {
        if (index != HeapState::ground) world_.bodies[index].recoverable = recoverable_ / count;
    }
}

void Heap::add_contact_forces(std::vector<ContactForce>& forces) {
    unpack();
    for (const HeapContact& contact : state_.contacts) {
        Resultant sum;
        Vec3 friction;
        for (const HeapPoint& point : contact.points) {
            sum.add(point.at.normal, point.at.arm_a, point.force, 0);
            friction += point.friction;
        }
        if (sum.size > 0)
            forces.push_back(
                contact_force_of(world_, world_.pairs[contact.pair], sum, sum.normal + friction));
    }
}

}  // namespace carom::step
