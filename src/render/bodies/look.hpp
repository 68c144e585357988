#pragma once

#include <memory>
#include <string>
#include <vector>

#include "carom/model/scene.hpp"
#include "carom/render/drawing.hpp"

namespace carom::render {

/// An ellipsoid along a body's axes. It may be flat, or a point.
struct Lobe {
    Vec3 center;
    Vec3 radii;
};

struct Facet {
    Vec3 normal;
    std::vector<Vec3> corners;
};

/// The paint on a ball wherever its normal is within an angle, 90 degrees at most, of an axis.
struct Patch {
    Vec3 axis;
    double cosine = 0;
    Color color;
};

enum class Finish : std::uint8_t {
    flat,     ///< in 2D: one facet, unlit
    faceted,  ///< a polytope: each facet has its shade
    smooth,   ///< curved: bands of equal light, under any flat ends
    ball,
};

/// How a body looks, in its own frame: all that a painter needs, be it the one that makes drawings
/// or its twin in the replay page.
struct Look {
    Finish finish = Finish::ball;
    double radius = 0;        ///< of a sphere about the origin that holds it
    std::vector<Lobe> lobes;  ///< its shape is their convex hull
    std::vector<Facet> facets;
    Color color;
    std::vector<Patch> patches;
    std::string number;  ///< written at both ends of a ball's z axis
    std::shared_ptr<const Image> image;
};

/// The looks and the labels of a list of bodies.
struct Cast {
    std::vector<Look> looks;
    std::vector<std::size_t> look_indices;  ///< by slot; like bodies share a look
    std::vector<std::string> labels;        ///< by slot; empty for none
    bool is_game = false;                   ///< the balls are those of pool, snooker or carom
    std::vector<std::string> warnings;      ///< of colours and images that cannot be used

    [[nodiscard]] const Look& look(std::size_t slot) const { return looks[look_indices[slot]]; }
};

/// Bodies that are `traced` stand out in a crowd. Both lists ascend.
[[nodiscard]] Cast make_cast(const Scene& scene, std::span<const BodyIndex> bodies,
                             std::span<const BodyIndex> traced);

/// A look with the shape of this kind of body, and no paint.
[[nodiscard]] Look shape_look(const BodyKind& kind, int dimensions);

}  // namespace carom::render
