#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/account.hpp"
#include "carom/engine/step/contacts/impacts.hpp"
#include "carom/engine/step/heap/heap_state.hpp"

namespace carom::step {

/// A row of the log that a heap has made.
struct HeapRow {
    PairIndex pair = 0;
    std::uint32_t pulse = 0;  ///< shared by the rows of one impact, among those of a substep
    Collision collision;
};

/// The impacts in a heap. They follow the same law as any other, but take place at the start of the
/// substep in which their gaps would close.
///
/// Only closing contacts take part in a round of the law. So instead of gathering all that touches,
/// each round looks at the contacts of the bodies that the last one struck: the cluster grows along
/// the pulse, and costs its length.
class Pulses {
public:
    Pulses(const World& world, HeapState& heap) : world_(world), heap_(heap) {}

    /// The heap has new contacts.
    void forget_contacts() { starts_.clear(); }

    /// How many more contacts the pulses may cross, besides those at which they begin. A scene
    /// that gives `max_iterations` is bounded by that alone.
    void allow(double work) { work_left_ = work; }

    /// Resolves those of `arrivals` that are impacts within `substep`, and all that follows.
    void run(std::span<const std::uint32_t> arrivals, double time, double substep, Account& account,
             std::vector<HeapRow>& rows);

    /// The slots whose velocities the last run changed.
    [[nodiscard]] std::span<const std::uint32_t> struck() const { return struck_; }

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    /// A contact that has carried an impulse in this run.
    struct Hit {
        std::uint32_t contact;
        Resultant sum;
        Vec3 whole;
    };

    void list_contacts_by_slot();
    void prefetch_round(std::size_t place) const;
    void load_if_closing(std::uint32_t index, double time, double substep);
    std::uint32_t load_body(std::uint32_t slot);
    void apply_round();
    void strike(std::uint32_t slot, Vec3 impulse, Vec3 arm);
    std::uint32_t pulse_of(std::uint32_t slot);
    void report(Account& account, std::vector<HeapRow>& rows);

    const World& world_;
    HeapState& heap_;
    ImpactResolver resolver_;
    Cluster cluster_;
    std::vector<ThermalContact> thermal_;
    double work_left_ = 0;

    std::vector<std::uint32_t> starts_;  ///< by slot, into `adjacent_`; empty until it is needed
    std::vector<std::uint32_t> adjacent_;

    std::vector<std::uint32_t> round_;    ///< the contacts to look at
    std::vector<std::uint32_t> members_;  ///< the slots of the cluster's bodies
    std::vector<std::uint32_t> sources_;  ///< the contacts of the cluster's points
    std::vector<std::uint32_t> struck_;
    std::vector<Hit> hits_;

    // Each of these is `none`, or zero, between uses.
    std::vector<std::uint32_t> places_;      ///< by slot, in the cluster
    std::vector<std::uint32_t> parents_;     ///< by slot, a forest of the pulses
    std::vector<std::uint32_t> hit_places_;  ///< by contact
    std::vector<char> is_queued_;            ///< by contact
};

}  // namespace carom::step
