#pragma once

#include "carom/geometry/pose.hpp"
#include "carom/render/bodies/body_style.hpp"
#include "carom/render/camera.hpp"

/// Draws a body of some style and pose as marks. replay/painter.js does the same in the replay
/// page, with the numbers below, and a test compares their pixels.
namespace carom::render {

namespace painting {

inline constexpr Vec3 light{-0.36, 0.6, 0.714};  ///< towards the lamp, in the view's axes
inline constexpr double neutral = 0.62;    ///< the cosine with it at which a colour is its own
inline constexpr double darkest = 0.36;    ///< the black mixed into what faces away from it
inline constexpr double brightest = 0.26;  ///< the white mixed into what faces it squarely
inline constexpr double edge_darkness = 0.45;
inline constexpr double least_radius = 1.2;  ///< in page units, so that no body vanishes
inline constexpr double label_size = 11;
inline constexpr double dropped_size = 0.85;  ///< of a body that lies in a pocket
inline constexpr Color dropped_shade = black.faded(0.3);
inline constexpr Color number_ink = rgb(0x14161a);

}  // namespace painting

/// The level ground on which bodies cast shadows.
struct Floor {
    Vec3 point;
    Vec3 normal;
    Vec3 sun;  ///< the unit vector towards it
    Color shade;
};

/// One body, as a camera sees it.
class BodyPainter {
public:
    BodyPainter(const BodyStyle& style, const Pose& pose, const Camera& camera);

    [[nodiscard]] bool is_in_view() const { return camera_.window.reaches(center_, radius_); }

    void paint(Marks& marks) const;

    /// Paints it smaller and darker, as if seen down a pocket.
    void paint_dropped(Marks& marks) const;

    /// Its silhouette.
    [[nodiscard]] Mark outline(const Style& style) const;

    /// Its silhouette, with the edges that show if it has facets.
    [[nodiscard]] Mark sketch(const Style& style) const;

    void add_shadow(Path& shadows, const Floor& floor) const;

    /// On the body if the text fits there, and otherwise above it.
    [[nodiscard]] Text label(const std::string& text, Color ink, Color halo) const;

    /// How far it reaches from its origin along a direction in the view's axes, in page units.
    [[nodiscard]] double reach(Vec3 direction) const {
        return scale_ * dot(direction, farthest(direction));
    }

private:
    /// Along some direction, as offsets on the page: the body's middle, and half its width.
    struct Span {
        Point shift;
        Point half;
    };

    [[nodiscard]] Span span(Vec3 direction) const;
    [[nodiscard]] Vec3 farthest(Vec3 direction) const;
    [[nodiscard]] Point place(Vec3 seen) const { return center_ + scale_ * on_page(seen); }

    template <typename Curve>
    void trace(std::vector<Point>& points, const Curve& curve, double from, double to) const;
    [[nodiscard]] std::vector<Point> silhouette() const;
    [[nodiscard]] std::vector<Point> cap(Vec3 axis, double cosine) const;

    /// None if it faces away.
    [[nodiscard]] std::vector<Point> corners_of(const Facet& facet) const;

    [[nodiscard]] Style edge_style() const;
    void paint_ball(Marks& marks) const;
    void paint_bands(Marks& marks) const;
    void paint_facets(Marks& marks) const;
    void paint_image(Marks& marks) const;

    const BodyStyle& style_;
    const Camera& camera_;
    Vec3 position_;
    Mat3 turn_;  ///< from the body's axes to the view's
    Point center_;
    double scale_;
    double radius_;  ///< on the page
};

}  // namespace carom::render
