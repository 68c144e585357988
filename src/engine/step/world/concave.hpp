#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/engine/step/world/proxy.hpp"
#include "carom/geometry/triangle_mesh.hpp"

namespace carom::step {

/// The pieces of a body or a wall that is not convex: convex parts, triangles, or the surfaces of
/// an arc. Nothing is kept for a triangle but what the scene already holds.
struct Concave {
    /// A tree over the parts, or over the triangles of one mesh.
    struct Tree {
        const BoxTree* boxes = nullptr;
        const TriangleMesh* mesh = nullptr;
    };

    std::vector<Tree> trees;
    Pose pose;  ///< of the trees' frame, from its body's centre and in its body's axes

    /// Of a compound. Those of an arc are the cylinder that its outside lies on, and then its ends.
    std::vector<Proxy> parts;

    bool is_solid = false;  ///< its meshes are closed, and are met only from outside
    std::optional<colliders::Arc> arc;
};

}  // namespace carom::step
