#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/account.hpp"
#include "carom/engine/step/direct/constraint_set.hpp"

namespace carom::step {

/// An interval through which a group of bodies in lasting contact is under constant forces.
struct Interval {
    double start = 0;
    double until = 0;
    double longest = infinity;  ///< the length that accuracy allows

    /// The power with which friction and landing points take energy, and its rate of change.
    double dissipation = 0;
    double dissipation_rate = 0;

    /// Likewise the power that driven things put in.
    double supply = 0;
    double supply_rate = 0;

    double work = 0;  ///< of the solves since it was last read

    /// The energy taken by then, if the forces are left to act.
    [[nodiscard]] double lost_by(double time) const {
        const double span = time - start;
        return span * (dissipation + span / 2 * dissipation_rate);
    }
    [[nodiscard]] double supplied_by(double time) const {
        const double span = time - start;
        return span * (supply + span / 2 * supply_rate);
    }
};

/// The direct solver's integrator: RATTLE (Andersen 1983), with rolling as McLachlan and Perlmutter
/// (2006) treat it. Each interval h is a velocity Verlet step with two solves:
///
///   1. the forces at the start, which leave no gap smaller at the end than zero and, where
///      friction holds, no slip in the middle;
///   2. the forces at the end, which leave nothing closing or slipping there.
///
/// Each acts for h / 2 at the contact points of its own instant. That is symmetric in time, so it
/// is of second order, exact while forces are constant, and makes no energy drift: not even where a
/// contact point runs round a rim far faster than the body moves.
class Rattle {
public:
    struct Group {
        std::span<const BodyIndex> bodies;
        std::span<const PairIndex> pairs;  ///< in lasting contact
        const Elimination& order;
        Interval& interval;
        Account& account;
    };

    explicit Rattle(World& world) : world_(world), set_(world) {}

    /// Finds the forces on settled bodies in free flight, and sets them on their paths until `end`
    /// at the latest. Returns false, with no forces found, if a solve fails within `most_work`.
    bool open(const Group& group, double now, double end, double most_work);

    /// Settles the bodies at `now`, which may be early, and leaves their contacts at rest.
    void close(const Group& group, double now);

private:
    /// Where a body's path takes it by the end of the interval.
    struct Ending {
        Vec3 move;
        Mat3 rotation;
        Vec3 first_spin;  ///< after the first half of the torque
        Vec3 last_spin;   ///< before the second
    };

    void find_tolerance(const Group& group);
    bool solve(const Group& group, double most_work);
    void apply_change(const Group& group);
    void book_impulse(const Group& group, const Pair& pair, Vec3 impulse) const;
    double longest_interval(const Group& group);
    [[nodiscard]] double work_of_driven(double from_now) const;

    // Opening.
    void engage(const Group& group);
    bool stop_closing(const Group& group, double span, double most_work);
    bool find_forces(const Group& group, double span, double most_work);
    void guess_loads(const Group& group, double span);
    void set_paths(const Group& group, double span);
    double forecast(const Group& group, double span);
    [[nodiscard]] Ending ending_of(const Body& body, double span) const;
    [[nodiscard]] bool gains_energy(const Group& group, double span) const;
    void find_dissipation(const Group& group, double span);

    // Closing.
    void push_out(const Group& group);
    void find_last_forces(const Group& group, double span);

    World& world_;
    ConstraintSet set_;
    double speed_ = 0;                    ///< of the group, which its tolerances are shares of
    std::vector<std::uint32_t> engaged_;  ///< by pair, a bit for each point that a solve holds
    std::vector<Ending> endings_;         ///< by slot
};

}  // namespace carom::step
