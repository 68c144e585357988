#pragma once

#include <span>
#include <vector>

#include "carom/engine/event/ball_cluster.hpp"
#include "carom/engine/event/collapse_guard.hpp"
#include "carom/engine/event/contact_loads.hpp"
#include "carom/engine/event/crush_watch.hpp"
#include "carom/engine/event/persistent_contacts.hpp"
#include "carom/engine/event/predictor.hpp"
#include "carom/engine/observer.hpp"
#include "carom/impact/thermal.hpp"

namespace carom::event {

/// Carries out impacts: it changes the balls, schedules their next events, and counts them.
class Impacts {
public:
    Impacts(World& world, Predictor& predictor, Calendar& calendar, ContactLoads& loads,
            Tally& tally)
        : world_(world), predictor_(predictor), calendar_(calendar), loads_(loads), tally_(tally) {}

    /// Without `logging`, `collisions` stays empty.
    void reset(bool logging);

    /// The ball meets its event's target.
    void resolve(BodyIndex ball, const Event& event);

    /// The ball's flight has come to its end.
    void end_flight(BodyIndex ball);

    /// The log's rows for the last call.
    [[nodiscard]] std::span<const Collision> collisions() const { return collisions_; }

    /// The energy that impacts have taken since the start.
    [[nodiscard]] double lost() const { return lost_; }

    /// The work of all that happens in an instant: impacts, pockets, and what else is booked here.
    [[nodiscard]] double work() const { return work_; }
    void book_work(double work) {
        work_ += work;
        tally_.add_work(work);
    }

    /// Releases the ball and all that it may hold up, and schedules their events.
    void release_cluster_of(BodyIndex ball);

private:
    /// What friction does to a lone pair.
    struct Rub {
        Vec3 impulse;  ///< on b
        Vec3 spin_a;
        Vec3 spin_b;
        double lost = 0;
    };

    /// `Plain` balls have only a constant restitution each.
    template <bool Plain, bool Falling>
    bool resolve_lone_pair(BodyIndex a, BodyIndex b);
    [[nodiscard]] Rub rub(BodyIndex a, BodyIndex b, const Friction& friction, Vec3 normal,
                          Vec3 velocity, double normal_impulse) const;
    void choose_lone_pair();
    void resolve_group(BodyIndex ball, const Event& event);
    [[nodiscard]] ImpactOutcome apply_law();
    void drop_into_pocket(BodyIndex ball, WallIndex pocket, Vec3 normal);
    void drop_low_hops();
    [[nodiscard]] bool is_lodged(BodyIndex ball);
    bool guard_against_collapse();
    void stop_sinking(double closing_speed);
    [[nodiscard]] bool is_stalled();
    void launch_members(double closing_speed);
    void book_contacts(double closing_speed);
    void log(Collision collision);

    World& world_;
    Predictor& predictor_;
    Calendar& calendar_;
    ContactLoads& loads_;
    Tally& tally_;

    bool logging_ = false;
    bool (Impacts::*resolve_lone_pair_)(BodyIndex, BodyIndex) = nullptr;  ///< where one serves
    ImpactRules rules_;
    ImpactResolver resolver_;
    BallCluster group_;
    PersistentContacts persistent_;
    CollapseGuard guard_;
    CrushWatch crush_watch_;
    bool has_thermal_walls_ = false;
    std::vector<ThermalContact> thermal_contacts_;
    double lost_ = 0;
    double work_ = 0;
    double last_time_ = 0;
    std::uint64_t last_impacts_ = 0;
    std::uint64_t at_last_time_ = 0;          ///< impacts
    std::vector<std::uint32_t> air_impacts_;  ///< each ball's with walls, since it last landed
    std::vector<BodyIndex> changed_;
    std::vector<Collision> collisions_;
};

}  // namespace carom::event
