#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "carom/impact/cluster.hpp"
#include "carom/model/settings.hpp"
#include "carom/model/table.hpp"

namespace carom {

struct ImpactRules {
    ImpactLaw law = ImpactLaw::simultaneous;
    std::optional<std::uint32_t> max_iterations;  ///< absent: 1000, or 10 per contact if more
    bool balls_only = true;        ///< every normal passes through the centres of mass
    const Table* table = nullptr;  ///< whose cushions the contacts so marked are

    /// A contact that closes no faster than this takes no part. A solver gives its own accuracy.
    double closing_floor = 0;

    /// The cap only ends the rounds, as in simple engines: what still closes is left closing.
    bool cap_leaves_closing = false;

    /// The cap also falls once large groups have taken so many solver steps for each contact.
    std::optional<std::uint32_t> steps_per_contact{};

    [[nodiscard]] bool holds_balls_on_cloth() const {
        return table != nullptr && table->model == TableModel::flat;
    }
};

struct ImpactOutcome {
    std::uint32_t rounds = 0;
    bool capped = false;       ///< the cap ended it, or a wedge absorbed a velocity
    bool cut_short = false;    ///< some round's impulses had not converged when its work ran out
    double closing_speed = 0;  ///< no contact is left closing faster, but by `cap_leaves_closing`
    double energy_added = 0;   ///< by contacts' `least_separation`

    /// The energy taken by restitution, friction, cushions, the cloth and the cap: each impulse
    /// times the mean relative velocity where it acts. The kinetic energy changes by
    /// `work + energy_added - lost`.
    double lost = 0;
    double work = 0;  ///< done on the bodies by surfaces that move
};

/// Applies an impact law to a cluster: velocities and contacts in, velocities and impulses out.
/// It keeps its working memory from one impact to the next.
class ImpactResolver {
public:
    ImpactResolver();
    ImpactResolver(ImpactResolver&&) noexcept;
    ImpactResolver& operator=(ImpactResolver&&) noexcept;
    ~ImpactResolver();

    /// Applies the law, and then `separate` if a contact asks for a least separation. Wedged
    /// contacts are held shut; a cluster must contain the whole of a jam for it to be found.
    ImpactOutcome resolve(Cluster& cluster, const ImpactRules& rules);

    /// Adds the least impulses, without rebound or friction, that leave every contact opening at
    /// its `least_separation` or faster, and returns the change in kinetic energy. Where the bodies
    /// are wedged, so that no modest push can part them all, it changes nothing and returns
    /// nothing.
    std::optional<double> separate(Cluster& cluster, const ImpactRules& rules);

private:
    class Rounds;
    std::unique_ptr<Rounds> rounds_;
};

}  // namespace carom
