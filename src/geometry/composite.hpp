#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/geometry/box_tree.hpp"
#include "carom/geometry/convex.hpp"
#include "carom/geometry/triangle_mesh.hpp"

namespace carom {

/// A convex shape, placed in the frame of the body that it is part of.
struct ConvexPart {
    Convex convex;
    Pose pose;
};

/// Any shape made ready for queries, as the union of convex parts and meshes, all in the shape's
/// own frame. It never changes, and may be shared between threads.
class Composite {
public:
    /// The image of `shape` under the linear `map`, as for Convex. A compound needs a part, a
    /// polygon must be simple and in 2D, and a mesh closed and in 3D.
    explicit Composite(const Shape& shape, int dimensions = 3, const Mat3& map = identity);

    explicit Composite(Convex convex);

    /// The triangles alone, with nothing behind them. They need not be closed.
    [[nodiscard]] static Composite surface(std::shared_ptr<const TriangleMesh> mesh);

    [[nodiscard]] int dimensions() const { return dimensions_; }

    /// A polygon has some for itself, and a mesh none.
    [[nodiscard]] const std::vector<ConvexPart>& parts() const { return parts_; }

    /// Its items are the parts.
    [[nodiscard]] const BoxTree& tree() const { return tree_; }

    [[nodiscard]] const std::vector<std::shared_ptr<const TriangleMesh>>& meshes() const {
        return meshes_;
    }

    /// A point within each mesh; none if they are only surfaces.
    [[nodiscard]] const std::vector<Vec3>& inner_points() const { return inner_points_; }

    /// Of its polygons, anticlockwise. Their parts have the same corners.
    [[nodiscard]] const std::vector<std::vector<Vec3>>& outlines() const { return outlines_; }

    /// The whole shape if it was given as a convex one, and otherwise null.
    [[nodiscard]] const Convex* convex() const { return is_convex_ ? &parts_[0].convex : nullptr; }

    // These are as for Convex.
    [[nodiscard]] Vec3 support(Vec3 direction) const;
    [[nodiscard]] double bounding_radius(Vec3 center = {}) const;
    [[nodiscard]] BoundingBox bounding_box(const Pose& pose = {}) const;

    /// Each part counts in full, also where it overlaps another. One with no density has 1.
    [[nodiscard]] const MassProperties& mass_properties() const { return mass_properties_; }

    /// The sum of density times volume, if any part has a density.
    [[nodiscard]] std::optional<double> mass() const { return mass_; }

private:
    class Builder;

    Composite() = default;

    void plant_tree();

    std::vector<ConvexPart> parts_;
    BoxTree tree_;
    std::vector<std::shared_ptr<const TriangleMesh>> meshes_;
    std::vector<Vec3> inner_points_;
    std::vector<std::vector<Vec3>> outlines_;
    MassProperties mass_properties_;
    std::optional<double> mass_;
    int dimensions_ = 3;
    bool is_convex_ = false;
};

}  // namespace carom
