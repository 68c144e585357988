#pragma once

#include <cstdint>
#include <memory>

#include "carom/impact/contact_system.hpp"

namespace carom {

struct HertzOutcome {
    bool finished = true;
    std::uint32_t rounds = 0;  ///< the most compressions that any one contact went through
    double lost = 0;           ///< the energy that restitution, friction and the cloth took
};

/// The hertz law: every contact is a spring with F = k depth^1.5, and all act at once.
/// It keeps its working memory from one impact to the next.
class HertzLaw {
public:
    HertzLaw();
    HertzLaw(HertzLaw&&) noexcept;
    HertzLaw& operator=(HertzLaw&&) noexcept;
    ~HertzLaw();

    /// Integrates until every contact is open and none closes faster than `closing_speed`. Adds to
    /// each contact's `impulse`, and sets its `approach_speed` if it had carried none. Contacts
    /// marked `cushion` are left to the caller. With `on_cloth`, velocities stay level.
    ///
    /// If that takes more than `max_rounds`, the outcome is not `finished` and the cluster is left
    /// part of the way, with no energy gained, for the caller to apply the cap.
    HertzOutcome resolve(Cluster& cluster, double closing_speed, std::uint32_t max_rounds,
                         bool on_cloth);

    /// The same under the system's selected locks. Wedged contacts are no springs.
    HertzOutcome resolve(ContactSystem& system, double closing_speed, std::uint32_t max_rounds,
                         bool on_cloth);

private:
    class Integrator;
    std::unique_ptr<Integrator> integrator_;
};

}  // namespace carom
