#pragma once

#include <vector>

#include "carom/engine/step/world/world.hpp"
#include "carom/geometry/broad_phase/grid.hpp"

namespace carom::step {

/// The broad phase: it keeps the world's pairs.
///
/// Each body has a shell, a sphere that stays put while the body moves inside it (a Verlet list's
/// skin), and their colliders are paired while two shells meet. A body that reaches its shell gets
/// a new one, and only its own pairs change. A shell holds a few steps of its body's motion, but
/// never so many neighbours that a fast body pairs with a whole crowd.
///
/// A driven thing's skin holds all of its shape's travel, and is renewed only between steps.
class BroadPhase {
public:
    explicit BroadPhase(World& world) : world_(world) {}

    void reset();

    /// Whether a settled body needs a new shell: it may leave its own within `span`, or has slowed
    /// so much that a smaller one would save pairs.
    [[nodiscard]] bool needs_shell(BodyIndex index, double span) const;

    /// The earliest time at which a body on its present path may leave its shell.
    [[nodiscard]] double exit_time(BodyIndex index, double now) const;

    /// True only if it does not before `end`. This is the quicker to tell.
    [[nodiscard]] bool stays_inside(BodyIndex index, double now, double end) const;

    /// Gives a body a new shell. Returns the pairs that this adds, valid until the next call.
    std::span<const PairIndex> renew(BodyIndex index, double now);

    /// At the start of a step that ends at `end`: renews the shells that driven things may leave in
    /// it, and their pairs.
    void renew_driven(double now, double end);

    /// Every body whose shell meets this ball.
    [[nodiscard]] std::vector<BodyIndex> bodies_within(Vec3 center, double radius) const;

    /// Drops every pair of a body, and its shell too unless it is fixed.
    void isolate(BodyIndex index);

private:
    struct Shell {
        Vec3 center;        ///< not wrapped
        double skin = 0;    ///< how far the body's centre may stray from `center`
        double radius = 0;  ///< 0 while it is not in the grid
    };

    /// A neighbour and the image of it that is meant.
    struct Sighting {
        BodyIndex body;
        Vec3 shift;
        bool is_paired = false;
    };

    /// What a piece of wall is, or the first collider of a body.
    [[nodiscard]] const Proxy& proxy_of(BodyIndex index) const {
        return world_.proxies[world_.bodies[index].properties->first_proxy];
    }

    void plan_grids();
    [[nodiscard]] double skin_for(BodyIndex index, Vec3 velocity) const;
    void move_shell(BodyIndex index, const Shell& shell);
    void fix_shell(BodyIndex index, double skin);
    void look_around(BodyIndex index);
    void update_pairs(BodyIndex index, double now, bool only_driven);
    void sight_images(BodyIndex index, BodyIndex other);
    void sight_enclosure(BodyIndex index, BodyIndex wall);
    void link(BodyIndex index, const Sighting& sighting, double now);
    void add_pair(Pair pair, double now);
    void unlink(PairIndex index);

    World& world_;
    std::vector<Shell> shells_;
    Grid grid_;          ///< bodies, pockets and meshes
    Grid segment_grid_;  ///< flat, since segments and arcs stand upright without end
    bool has_segments_ = false;
    bool has_ghost_pairs_ = false;
    std::vector<BodyIndex> enclosures_;  ///< planes, sinks and circles, which every body checks
    std::vector<double>
        driven_turns_;  ///< as World::driven: its turn_travel when its shell was made
    double widest_skin_ = 0;
    double driven_skin_ = 0;  ///< the least

    std::vector<PairIndex> unused_;
    std::vector<PairIndex> added_;
    std::vector<std::uint32_t> found_;
    std::vector<Sighting> sightings_;
};

}  // namespace carom::step
