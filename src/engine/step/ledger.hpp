#pragma once

#include <vector>

#include "carom/engine/step/account.hpp"
#include "carom/engine/step/world/world.hpp"
#include "carom/engine/summary.hpp"

namespace carom::step {

/// The run's own account. Accounts that are closed are booked in it; a snapshot also shows what the
/// open ones have come to by its instant.
class Ledger {
public:
    explicit Ledger(const World& world) : world_(world) {}

    void reset();

    /// Books an account and empties it.
    void book(Account& account);

    /// Books energy that the model takes outside any account.
    void lose(double energy) { lost_ += energy; }

    /// Books the work of something outside any account.
    void add_work(double work);

    /// The booked work, less the booked losses.
    [[nodiscard]] double gain() const { return work_ - lost_; }

    /// Closes the account of a settled body that leaves the scene.
    void retire(Body& body);

    /// Shows what is booked, and what drag has taken by `now`. The next three add to it.
    void show_booked(double now);
    void show_work(double work) { tally.work += work; }
    void show_lost(double energy) { tally.lost += energy; }
    void show_load(BodyIndex on, Vec3 impulse) { shown_[place_of(on)] += impulse; }

    [[nodiscard]] Vec3 impulse_on_wall(WallIndex wall) const {
        return shown(world_.body_count + wall);
    }
    [[nodiscard]] Vec3 impulse_on_static_body(BodyIndex body) const { return shown(body); }

    Tally tally;

private:
    [[nodiscard]] std::size_t place_of(BodyIndex fixed) const;
    [[nodiscard]] Vec3 shown(std::size_t place) const {
        return shown_.empty() ? Vec3{} : shown_[place];
    }

    const World& world_;
    double work_ = 0;
    double lost_ = 0;
    double kinetic_integral_ = 0;         ///< of the bodies that have left
    std::uint64_t last_unconverged_ = 0;  ///< step

    // Impulses by body, and then by wall. They are empty unless World::records_loads.
    std::vector<Vec3> booked_;
    std::vector<Vec3> shown_;
};

}  // namespace carom::step
