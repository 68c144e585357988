#pragma once

#include "carom/geometry/pose.hpp"
#include "carom/render/bodies/body_style.hpp"
#include "carom/render/depth_buffer.hpp"

/// Draws a body of some style and pose as marks. replay/shaders.js does the same in the replay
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
inline constexpr Color dropped_shade = black.faded(0.3);  ///< over a body that lies in a pocket
inline constexpr Color number_ink = rgb(0x14161a);

}  // namespace painting

/// The level ground on which bodies cast shadows.
struct Floor {
    Vec3 point;
    Vec3 normal;
    Vec3 sun;  ///< the unit vector towards it
    Color shade;
};

/// How a body differs from its style in one frame.
struct Guise {
    std::optional<Color> color;  ///< in place of its own, and of its image
    double size = 1;
    bool has_dropped = false;  ///< it is darker, as if seen down a pocket
};

/// One body, as a camera sees it.
class BodyPainter {
public:
    /// Along some direction, as offsets on the page: the body's middle, and half its width.
    struct Span {
        Point shift;
        Point half;
    };

    BodyPainter(const BodyStyle& style, const Pose& pose, const Camera& camera,
                const Guise& guise = {});

    [[nodiscard]] const BodyStyle& style() const { return *style_; }
    [[nodiscard]] Color color() const { return guise_.color.value_or(style_->color); }
    [[nodiscard]] const Spot& center() const { return center_; }
    [[nodiscard]] bool is_in_view() const { return camera_->window.reaches(center_.at, radius_); }

    /// Whether it can hide nothing of itself. Any other body is painted by its Pieces.
    [[nodiscard]] bool is_one_piece() const;

    // These two are for a body in one piece.
    void paint(Marks& marks) const;
    [[nodiscard]] Relief relief() const;

    /// For a concave body, those of its parts and meshes in one path.
    [[nodiscard]] Path silhouette() const;
    [[nodiscard]] Mark outline(const Style& style) const;

    /// Its silhouette, with the edges that show if it has facets.
    [[nodiscard]] Mark sketch(const Style& style) const;

    void add_shadow(Path& shadows, const Floor& floor) const;

    /// How far it reaches from its origin along a direction in the view's axes, in page units.
    [[nodiscard]] double reach(Vec3 direction) const {
        return scale_ * dot(direction, farthest(direction));
    }
    [[nodiscard]] Span span(Vec3 direction) const;

    // What its pieces need. Points and normals are in the body's own frame.
    [[nodiscard]] BodyPainter part(const BodyPart& part) const;
    [[nodiscard]] Spot spot(Vec3 point) const { return spot_of(turn_ * point); }
    [[nodiscard]] std::vector<Point> places(std::span<const Vec3> points) const;
    [[nodiscard]] bool shows(const Facet& facet) const;
    [[nodiscard]] Color shade(Vec3 normal) const;
    [[nodiscard]] Color pip_color() const;
    [[nodiscard]] Style edge_style() const;
    void paint_image(Marks& marks, Path outline) const;

private:
    [[nodiscard]] bool is_a_dot() const { return radius_ <= 2 * painting::least_radius; }
    [[nodiscard]] bool has_image() const { return style_->image && !guise_.color; }

    // `seen` is an offset from the body's origin, in the view's axes.
    [[nodiscard]] Vec3 farthest(Vec3 direction) const;
    [[nodiscard]] Point place(Vec3 seen) const { return center_.at + scale_ * on_page(seen); }
    [[nodiscard]] Spot spot_of(Vec3 seen) const {
        return {place(seen), center_.depth + scale_ * seen.z};
    }

    template <typename Curve>
    void trace(std::vector<Point>& points, const Curve& curve, double from, double to) const;
    [[nodiscard]] std::vector<Point> cap(Vec3 axis, double cosine) const;
    void add_curved_relief(Relief& relief) const;

    void paint_ball(Marks& marks) const;
    void paint_bands(Marks& marks) const;
    void paint_facets(Marks& marks) const;

    const BodyStyle* style_;
    const Camera* camera_;
    Pose pose_;
    Guise guise_;
    Mat3 turn_;  ///< from the body's axes to the view's
    Spot center_;
    double scale_;
    double radius_;  ///< on the page
};

}  // namespace carom::render
