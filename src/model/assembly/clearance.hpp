#pragma once

#include <vector>

#include "carom/geometry/broad_phase/grid.hpp"
#include "carom/model/assembly/body_set.hpp"
#include "carom/model/collider.hpp"

// Distances between the bodies of a scene, and to its walls. No solver uses this code.
namespace carom::assembly {

struct Overlap {
    double depth = 0;  ///< negative where there is a gap
    Vec3 normal;       ///< the direction in which the first body would get clear
};

/// Exact if the gap is below `reach`; otherwise the depth is just no more than -`reach`.
[[nodiscard]] Overlap overlap_of(const Scene& scene, BodyIndex body, BodyIndex other,
                                 double reach = 0);

/// The deepest overlap that counts as touching, for bodies of these radii at this position.
[[nodiscard]] double allowed_overlap(double radius, double other_radius, Vec3 position);

/// The centre of the sphere that holds a body.
[[nodiscard]] Vec3 center_of(const Scene& scene, BodyIndex body);

/// The box that a body takes up, relative to its position.
[[nodiscard]] Box extent_of(const BodyKind& kind, Quaternion orientation);

/// The positions at which a body lies within a region, if there are any.
[[nodiscard]] std::optional<Box> room_for(const Scene& scene, BodyIndex body, const Box& region);

/// Whether `wall` is a pocket that takes a body at this position.
[[nodiscard]] bool takes(const Scene& scene, const Wall& wall, Vec3 position);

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

/// Finds the walls that a body overlaps or is behind.
class WallProbe {
public:
    explicit WallProbe(const Scene& scene);

    /// At most one for each wall, among those nearer than `reach`.
    const std::vector<WallOverlap>& overlaps_of(BodyIndex body, double reach = 0);

private:
    /// A segment, or one of its images in periodic space.
    struct Segment {
        Vec3 from;
        Vec3 to;
        WallIndex wall;
    };

    void prepare();

    const Scene& scene_;
    bool only_table_walls_;
    bool is_prepared_ = false;      ///< on a table, most scenes never need the colliders
    std::vector<Collider> others_;  ///< than segments
    std::vector<Segment> segments_;
    std::optional<Grid> grid_;  ///< of the segments, where they are many
    std::vector<std::uint32_t> near_;
    std::vector<WallOverlap> found_;
};

}  // namespace carom::assembly
