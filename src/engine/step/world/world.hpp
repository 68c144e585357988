#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/world/body.hpp"
#include "carom/engine/step/world/pair.hpp"
#include "carom/math/large_array.hpp"

namespace carom::step {

/// Everything that changes during a run, shared by the stages of the step solver.
///
/// A body is *settled* at a time when its path starts there. One that is not awake is always
/// settled. Functions that take a pair and no time need both its bodies settled.
struct World {
    const Scene* scene = nullptr;
    std::vector<BodyProperties> properties;
    std::vector<Proxy> proxies;
    std::vector<ColliderMaterial> materials;
    LargeArray<Body> bodies;  ///< the scene's, and then the pieces of wall
    LargeArray<Pair> pairs;
    std::vector<Cover> covers;  ///< by pair; most of a heap's pairs are read for nothing else

    /// The bodies that can move and are in the scene, in ascending order.
    std::vector<BodyIndex> present;

    std::vector<BodyIndex> driven;  ///< bodies and pieces of wall
    std::vector<DrivenPath> driven_paths;
    bool has_sweeping = false;  ///< the shape of some driven thing goes somewhere
    double origin = 0;          ///< the time at which the step began
    BodyIndex body_count = 0;
    double gravity = 0;  ///< its strength
    std::uint64_t searches = 0;
    bool records_loads = false;
    bool always_substep = false;  ///< see StepOptions

    /// Lays out the bodies and walls at the scene's first instant, with no pairs.
    void reset(const Scene& start);

    /// Puts a body at a state given as the scene gives it, on a path of free flight.
    void place(Body& body, const BodyState& state, double time) const;

    /// Moves the start of a body's path along it.
    void settle(Body& body, double time) const;

    /// Makes the times of paths count from `time`, and settles what is driven at `now` after it.
    void begin_step(double time, double now);

    /// Settles the driven things that a body is paired with, or all of them. They are settled only
    /// as they are needed, so that an event costs nothing for those far from it.
    void settle_driven_beside(const Body& body, double time);
    void settle_driven(double time);

    /// The time in the run at which a body is settled.
    [[nodiscard]] double time_of(const Body& body) const { return origin + body.path.start; }

    /// Wakes a settled body, and takes the contact forces off it.
    void let_fly(Body& body) const;

    /// Brings a settled body to a dead stop.
    static void halt(Body& body, Role role);

    /// Shifts a settled body and turns it by a small angle, keeping its kinetic energy.
    static void nudge(Body& body, Vec3 move, Vec3 turn);

    [[nodiscard]] PosedPair posed(const Pair& pair) const {
        const Body& a = bodies[pair.a];
        const Body& b = bodies[pair.b];
        return {proxies[pair.proxy_a], a.rotation, proxies[pair.proxy_b], b.rotation,
                b.path.from.position - a.path.from.position + pair.shift};
    }

    [[nodiscard]] bool is_in_heap(const Pair& pair) const {
        return covers[&pair - pairs.data()] != Cover::none;
    }

    /// For a loop over the pairs of these bodies, sends early for those of a later one.
    void prefetch_pairs(std::span<const BodyIndex> list, std::size_t place) const {
        constexpr std::size_t ahead = 3;
        if (place + 6 * ahead >= list.size()) return;
        prefetch(&bodies[list[place + 6 * ahead]].edges);
        prefetch(bodies[list[place + 4 * ahead]].edges.data());
        for (const Edge edge : bodies[list[place + ahead]].edges) {
            if (edge.other > list[place + ahead]) prefetch_all(pairs[edge.pair]);
        }
    }

    /// The narrow phase: measures the gap, and finds the contact points if it is at most `limit`.
    void measure(Pair& pair, double limit, Care care) const;

    /// The second half of `measure`, for a gap that the caller has found.
    void keep_gap(Pair& pair, const Gap& gap, double limit) const;

    /// Makes the contact points exact, unless nothing has moved since they were found.
    void refresh(Pair& pair) const;

    /// A lower bound on the gap, without measuring it.
    [[nodiscard]] double least_gap(const Pair& pair) const {
        const Body& a = bodies[pair.a];
        const Body& b = bodies[pair.b];
        return pair.least_gap(b.path.from.position - a.path.from.position,
                              a.turn_travel + b.turn_travel);
    }

    /// The path of a pair's b if that is driven, or null.
    [[nodiscard]] const DrivenPath* driver_of(const Pair& pair) const {
        return bodies[pair.b].path.driven;
    }

    /// The velocity of b's surface at a contact point.
    [[nodiscard]] Vec3 surface_velocity(const Pair& pair, const WorldPoint& point) const {
        const Path& path = bodies[pair.b].path;
        const Vec3 rigid = path.from.velocity + cross(path.from.spin, point.arm_b);
        return path.driven == nullptr ? rigid
                                      : rigid + path.driven->belt_at(point.normal, path.start);
    }

    /// A bound on the speed of b's surface where a may touch it.
    [[nodiscard]] double speed_of_b(const Pair& pair) const {
        return bodies[pair.b].is_driven() ? driven_speed(pair) : bodies[pair.b].surface_speed();
    }
    [[nodiscard]] double driven_speed(const Pair& pair) const;

    /// A bound on the speed that tilting gives a plane near a, from `now` to `end`. The bodies need
    /// not be settled.
    [[nodiscard]] double tilt_speed(const Pair& pair, double now, double end) const;

    /// The velocity of a's surface relative to b's.
    [[nodiscard]] Vec3 slip(const Pair& pair, const WorldPoint& point) const {
        const State& a = bodies[pair.a].path.from;
        return a.velocity + cross(a.spin, point.arm_a) - surface_velocity(pair, point);
    }

    /// The speed at which the surfaces approach at a contact point.
    [[nodiscard]] double closing_speed(const Pair& pair, const WorldPoint& point) const {
        return dot(point.normal, slip(pair, point));
    }

    [[nodiscard]] Material material_of(const Pair& pair) const {
        return pair_material(std::get<Material>(materials[proxies[pair.proxy_a].material]),
                             materials[proxies[pair.proxy_b].material]);
    }

    /// The coefficient of a pair's friction, which if it is fitted depends on the slip.
    [[nodiscard]] double friction_at(const Pair& pair, const Friction& friction,
                                     const WorldPoint& point) const {
        return friction.fitted ? friction.at(length(tangential(slip(pair, point), point.normal)))
                               : friction.coefficient;
    }

    [[nodiscard]] bool is_thermal(const Pair& pair) const {
        return proxies[pair.proxy_b].temperature.has_value();
    }

    /// Whether either body is other than a ball, so that the pair is measured by iteration.
    [[nodiscard]] bool has_solid(const Pair& pair) const {
        return proxies[pair.proxy_a].is_solid() || proxies[pair.proxy_b].is_solid();
    }

    /// The sum of a pair's inverse masses.
    [[nodiscard]] double mobility(const Pair& pair) const {
        return bodies[pair.a].properties->inverse_mass + bodies[pair.b].properties->inverse_mass;
    }

    [[nodiscard]] int contact_iterations() const;

    /// The share of its size by which a lasting contact may sink.
    [[nodiscard]] double overlap_tolerance() const {
        return scene->settings.overlap_tolerance.value_or(tuning::default_overlap);
    }

    /// The widest gap at which a pair touches for the impact laws.
    [[nodiscard]] double touching_gap(const Pair& pair) const {
        return gap_within(pair, scene->settings.contact_tolerance);
    }

    /// This share of a pair's size, but no less than the rounding of its gap.
    [[nodiscard]] double gap_within(const Pair& pair, double share) const;

    /// The kinetic and potential energy of a settled body.
    [[nodiscard]] double energy_of(const Body& body) const {
        return body.kinetic_energy() -
               body.properties->mass * dot(scene->gravity, body.path.from.position);
    }

private:
    void find_driven();
    void survey_pair(Pair& pair, double limit, Care care) const;
};

}  // namespace carom::step
