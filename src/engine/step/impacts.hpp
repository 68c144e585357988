#pragma once

#include <span>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/engine/step/world.hpp"
#include "carom/impact/resolver.hpp"

namespace carom::step {

/// Sums the impulses at the points of one pair into one, at their centre of pressure.
struct Blow {
    double impulse = 0;
    Touch weighted;  ///< each part times its impulse
    double approach_speed = 0;

    void add(const Touch& touch, double point_impulse, double point_approach);

    /// Where the sum acts. The impulse must be positive.
    [[nodiscard]] Touch touch() const;
};

/// The row of the log for a blow between settled bodies, without its time and number.
[[nodiscard]] Collision collision_of(const World& world, const Pair& pair, const Blow& blow);

/// The part of the virial that an impulse on b makes; none if b is a wall.
[[nodiscard]] double virial_of(const World& world, const Pair& pair, Vec3 impulse);

/// A pair that takes part in an impact, with those of its points whose gap is at most `widest`.
struct Touching {
    PairIndex pair;
    double widest;

    friend bool operator==(const Touching&, const Touching&) = default;
};

/// Hands a cluster of settled bodies to the impact laws, and takes back the result.
class Impacts {
public:
    /// Changes the bodies' velocities and the tally, but for its counts of impacts and collisions.
    /// Returns a row for each pair that carried an impulse, valid until the next call.
    std::span<Collision> resolve(World& world, std::span<const BodyIndex> bodies,
                                 std::span<Touching> pairs, Tally& tally);

private:
    void add_contacts(const World& world, const Touching& touching, Tally& tally);
    [[nodiscard]] bool repeats_a_contact(const ImpactContact& contact, double size) const;

    ImpactResolver resolver_;
    Cluster cluster_;
    std::vector<std::size_t> ends_;  ///< of each pair's contacts
    std::vector<Collision> rows_;
};

}  // namespace carom::step
