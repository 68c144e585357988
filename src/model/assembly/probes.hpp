#pragma once

#include <optional>
#include <vector>

#include "carom/geometry/broad_phase/grid.hpp"
#include "carom/model/assembly/body_set.hpp"
#include "carom/model/assembly/clearance.hpp"

// Searches for the bodies and the walls that are near a body. No solver uses this code.
namespace carom::assembly {

/// Finds the bodies near a body, among those inserted.
class BroadPhase {
public:
    /// `region` is where bodies that are absent now will be put, if anywhere.
    explicit BroadPhase(const Scene& scene, const BodySet& absent,
                        const std::optional<Box>& region = std::nullopt);

    void insert(BodyIndex body);

    /// Those whose bounding spheres come within `reach` of this body's, in ascending order.
    const std::vector<BodyIndex>& near(BodyIndex body, double reach = 0);

private:
    const Scene& scene_;
    std::optional<Grid> grid_;    ///< absent for a few bodies
    std::vector<BodyIndex> all_;  ///< used in its place
    std::vector<Vec3> centers_;   ///< by body; only those inserted are set
    std::vector<BodyIndex> found_;
};

struct WallOverlap : Overlap {
    WallIndex wall = 0;
    bool one_sided = false;
};

/// Finds the walls that a body overlaps or is behind, of those that it collides with.
class WallProbe {
public:
    /// The walls are as at the start.
    explicit WallProbe(const Scene& scene);

    /// Puts the walls that move where they are this long after the start.
    void move_walls(double elapsed);

    /// At most one for each wall, among those nearer than `reach`.
    const std::vector<WallOverlap>& overlaps_of(BodyIndex body, double reach = 0);

    /// A pocket or a sink that would take the body where it is.
    [[nodiscard]] std::optional<WallIndex> taker_of(BodyIndex body) const;

private:
    /// The colliders of some walls, and their images in periodic space.
    struct Pieces {
        struct Segment {
            Vec3 from;
            Vec3 to;
            WallIndex wall;
        };

        bool is_prepared = false;  ///< on a table, most scenes never need the colliders
        std::vector<std::pair<ColliderShape, WallIndex>> others;  ///< than segments
        std::vector<Segment> segments;
        std::optional<Grid> grid;  ///< of the segments, where they are many
        std::vector<std::uint32_t> near;
    };

    void prepare(Pieces& pieces, bool of_moving_walls) const;
    void add_wall(Pieces& pieces, WallIndex wall) const;
    void probe(Pieces& pieces, BodyIndex body, double reach);
    void probe(const ColliderShape& shape, WallIndex wall, BodyIndex body, double reach);

    const Scene& scene_;
    bool only_table_walls_;
    double elapsed_ = 0;
    Pieces fixed_;
    Pieces moving_;
    std::vector<WallOverlap> found_;
};

}  // namespace carom::assembly
