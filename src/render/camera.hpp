#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "carom/math/matrix.hpp"
#include "carom/model/scene.hpp"
#include "carom/render/drawing.hpp"

namespace carom::render {

/// A parallel projection, so that one scale holds all over a picture. The rows of the matrix are
/// the directions that point right, up and at the viewer; it takes the world's axes to the view's.
using View = Mat3;

/// The names that `find_view` knows.
[[nodiscard]] std::span<const std::string_view> view_names();

/// A view by its name, or as "AZIMUTH,ELEVATION" in degrees.
[[nodiscard]] std::optional<View> find_view(std::string_view text, const Scene& scene);

[[nodiscard]] View default_view(const Scene& scene);

/// The direction that the named views keep upright.
[[nodiscard]] Vec3 up_in(const Scene& scene);

/// Where a vector in the view's axes points on the page.
constexpr Point on_page(Vec3 seen) { return {seen.x, -seen.y}; }

/// A point on the page, and how far it stands out towards the viewer, in page units.
struct Spot {
    Point at;
    double depth = 0;
};

struct Camera {
    View view = identity;
    Vec3 focus;        ///< shows at the centre of the window
    double scale = 1;  ///< page units to one of the scene's
    Rectangle window;

    [[nodiscard]] Vec3 toward_viewer() const { return view.z; }
    [[nodiscard]] Point along(Vec3 offset) const { return scale * on_page(view * offset); }
    [[nodiscard]] Point project(Vec3 point) const { return window.center() + along(point - focus); }
    [[nodiscard]] Spot spot(Vec3 point) const {
        return {project(point), scale * dot(point - focus, view.z)};
    }

    [[nodiscard]] std::vector<Point> project(std::span<const Vec3> points) const {
        std::vector<Point> projected;
        projected.reserve(points.size());
        for (const Vec3 point : points) projected.push_back(project(point));
        return projected;
    }
};

}  // namespace carom::render
