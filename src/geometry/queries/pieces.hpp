#pragma once

#include <cstdint>

#include "carom/geometry/composite.hpp"
#include "carom/geometry/shapes/convex_triangle.hpp"

namespace carom {

/// The pieces under one of a shape's trees: its convex parts, or the triangles of one mesh.
struct PieceSet {
    const Composite* shape;
    const TriangleMesh* mesh;  ///< null for the parts

    [[nodiscard]] const BoxTree& tree() const { return mesh ? mesh->tree() : shape->tree(); }

    [[nodiscard]] ConvexPart piece(std::uint32_t item) const {
        if (mesh == nullptr) return shape->parts()[item];
        return {ConvexTriangle(mesh->corners(item)).convex(), {}};
    }
};

template <class Visit>
void for_each_piece_set(const Composite& shape, Visit visit) {
    if (!shape.parts().empty()) visit(PieceSet{&shape, nullptr});
    for (const auto& mesh : shape.meshes()) visit(PieceSet{&shape, mesh.get()});
}

/// Branch and bound over all pairs of a piece of `a` and a piece of `b`, with `bound(box, box)`
/// and `visit(piece, piece)`, which may lower `limit`.
template <class Bound, class Visit>
void search_pairs_of_pieces(const Composite& a, const Composite& b, const double& limit,
                            Bound bound, Visit visit) {
    for_each_piece_set(a, [&](const PieceSet& of_a) {
        for_each_piece_set(b, [&](const PieceSet& of_b) {
            const auto visit_items = [&](std::uint32_t item_a, std::uint32_t item_b) {
                visit(of_a.piece(item_a), of_b.piece(item_b));
                return limit;
            };
            of_a.tree().nearest_pairs_first(of_b.tree(), bound, visit_items, limit);
        });
    });
}

}  // namespace carom
