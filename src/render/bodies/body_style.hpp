#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "carom/geometry/triangle_mesh.hpp"
#include "carom/model/scene.hpp"
#include "carom/render/drawing.hpp"

namespace carom::render {

/// An ellipsoid along a body's axes. It may be flat, or a point.
struct Ellipsoid {
    Vec3 center;
    Vec3 radii;
};

struct Facet {
    Vec3 normal;
    std::vector<Vec3> corners;
};

/// A spherical cap of colour on a ball: where the normal is within an angle, 90 degrees at most, of
/// an axis.
struct Decal {
    Vec3 axis;
    double cosine = 0;
    Color color;
};

enum class Shading : std::uint8_t {
    flat,     ///< in 2D, unlit: one facet, or if it is concave one mesh
    faceted,  ///< a polytope: each facet has its shade
    smooth,   ///< curved: bands of equal light, under any flat ends
    ball,
    concave,  ///< convex parts and meshes
};

struct BodyPart;

/// How a body looks, in its own frame: all that BodyPainter needs, and its counterpart in the
/// replay page.
struct BodyStyle {
    Shading shading = Shading::ball;
    double radius = 0;                  ///< of a sphere about the origin that holds it
    std::vector<Ellipsoid> ellipsoids;  ///< its shape, or its hull if it is concave, is their hull
    std::vector<Facet> facets;
    Color color;
    std::vector<Decal> decals;
    std::string number;  ///< written at both ends of a ball's z axis
    std::shared_ptr<const Image> image;
    std::vector<BodyPart> parts;
    std::vector<std::shared_ptr<const TriangleMesh>> meshes;
    bool is_simplified = false;  ///< whether those have fewer triangles than the body's
    std::vector<Facet> pips;     ///< of a die
};

struct BodyPart {
    BodyStyle style;  ///< only its shape
    Pose pose;        ///< in the frame of the body
};

/// The styles and the labels of a list of bodies.
struct BodyStyles {
    std::vector<BodyStyle> distinct;
    std::vector<std::size_t> indices;   ///< by slot; like bodies share a style
    std::vector<std::string> labels;    ///< by slot; empty for none
    bool is_game = false;               ///< the balls are those of pool, snooker or carom
    std::vector<std::string> warnings;  ///< of colours and images that cannot be used

    [[nodiscard]] const BodyStyle& of(std::size_t slot) const { return distinct[indices[slot]]; }
};

/// Throws InputError for an image that cannot be used.
using ImageLoader = std::function<Image(const std::string&)>;

/// Bodies that are `traced` get a colour of their own even among many. Both lists are sorted.
[[nodiscard]] BodyStyles make_body_styles(const Scene& scene, std::span<const BodyIndex> bodies,
                                          std::span<const BodyIndex> traced,
                                          const ImageLoader& load = load_image);

/// A style with the shape of this kind of body, and no colour yet.
[[nodiscard]] BodyStyle shape_style(const BodyKind& kind, int dimensions,
                                    std::size_t most_triangles = SIZE_MAX);

}  // namespace carom::render
