#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/account.hpp"
#include "carom/engine/step/contacts/resultant.hpp"
#include "carom/impact/resolver.hpp"
#include "carom/impact/thermal.hpp"

namespace carom::step {

/// A pair that takes part in an impact, with those of its points whose gap is at most `widest`.
struct Touching {
    PairIndex pair;
    double widest;
};

/// What the impact laws need of a pair, but for the point and the bodies' places in the cluster.
[[nodiscard]] ImpactContact impact_contact_of(const World& world, const Pair& pair);

/// The same for a pair with a thermal wall, whose point is at `place` in the cluster.
[[nodiscard]] ThermalContact thermal_contact_of(const World& world, const Pair& pair,
                                                std::size_t place, double time, bool is_closing);

/// Hands a cluster of settled bodies to the impact laws, and takes back the result.
class Impacts {
public:
    /// Changes the bodies' velocities. Returns a row of the log for each pair that carried an
    /// impulse, valid until the next call.
    std::span<Collision> resolve(World& world, std::span<const BodyIndex> bodies,
                                 std::span<Touching> pairs, Account& account);

private:
    ImpactRules load_cluster(World& world, std::span<const BodyIndex> bodies,
                             std::span<const Touching> pairs, Account& account);
    void add_contacts(const World& world, const Touching& touching, Account& account);
    [[nodiscard]] bool repeats_a_contact(const ImpactContact& contact, double size) const;

    ImpactResolver resolver_;
    Cluster cluster_;
    std::vector<ThermalContact> thermal_;
    std::vector<std::size_t> ends_;  ///< of each pair's contacts
    std::vector<Collision> rows_;
};

}  // namespace carom::step
