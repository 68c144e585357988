#include "carom/engine/step/ledger.hpp"

#include <utility>

namespace carom::step {

void Ledger::reset() {
    tally.pocketed.clear();
    tally = {.pocketed = std::move(tally.pocketed)};
    work_ = lost_ = kinetic_integral_ = 0;
    last_unconverged_ = 0;
    booked_.assign(world_.records_loads ? world_.body_count + world_.scene->walls.size() : 0, {});
    shown_ = booked_;
}

void Ledger::book(Account& account) {
    add_work(account.work);
    lost_ += account.lost;
    tally.virial += account.virial;
    tally.max_overlap = std::max(tally.max_overlap, account.deepest);
    tally.capped_impacts += account.capped_impacts;
    if (account.is_cut_short && std::exchange(last_unconverged_, tally.events) != tally.events)
        ++tally.unconverged_steps;
    for (const Load& load : account.loads) booked_[place_of(load.on)] += load.impulse;
    account.clear();
}

void Ledger::add_work(double work) {
    work_ += work;
    tally.add_work(work);
}

void Ledger::retire(Body& body) {
    lost_ += std::exchange(body.lost_to_drag, 0);
    kinetic_integral_ += std::exchange(body.kinetic_integral, 0);
}

void Ledger::show_booked(double now) {
    tally.work = work_;
    tally.lost = lost_;
    shown_ = booked_;
    const bool is_periodic = world_.scene->space.repeats();
    if (!is_periodic && world_.scene->drag == 0) return;

    tally.kinetic_integral = kinetic_integral_;
    for (const BodyIndex index : world_.present) {
        const Body& body = world_.bodies[index];
        const double mass = body.is_awake() ? body.properties->mass : 0;
        tally.lost += body.lost_to_drag + mass * body.path.drag_work(now);
        if (is_periodic)
            tally.kinetic_integral +=
                body.kinetic_integral + mass * body.path.kinetic_integral(now);
    }
}

std::size_t Ledger::place_of(BodyIndex fixed) const {
    const Proxy& proxy = world_.proxies[world_.bodies[fixed].properties->first_proxy];
    return proxy.wall ? world_.body_count + *proxy.wall : fixed;
}

}  // namespace carom::step
