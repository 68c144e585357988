#include "carom/render/bodies/painter.hpp"

#include "carom/math/portable.hpp"

namespace carom::render {
namespace {

/// The colour of a surface whose normal has this cosine with the light.
Color lit(Color color, double cosine) {
    using painting::neutral;
    const double excess = std::max(cosine, 0.0) - neutral;
    return excess < 0 ? mix(color, black, -excess / neutral * painting::darkest)
                      : mix(color, white, excess / (1 - neutral) * painting::brightest);
}

Vec3 around(Vec3 u, Vec3 v, double angle) {
    const auto [sine, cosine] = portable::sin_cos(angle);
    return cosine * u + sine * v;
}

double clamped_acos(double cosine) { return portable::acos(std::clamp(cosine, -1.0, 1.0)); }

}  // namespace

BodyPainter::BodyPainter(const BodyStyle& style, const Pose& pose, const Camera& camera)
    : style_(style),
      camera_(camera),
      position_(pose.position),
      turn_(camera.view * pose.rotation),
      center_(camera.project(pose.position)),
      scale_(camera.scale),
      radius_(std::max(camera.scale * style.radius, painting::least_radius)) {}

/// The support point: the offset of the body's farthest point along a direction, both in the view's
/// axes. On an ellipsoid with the radii R it is R^2 d / |R d|.
Vec3 BodyPainter::farthest(Vec3 direction) const {
    const Vec3 local = transpose_times(turn_, direction);
    Vec3 best;
    double best_reach = -infinity;
    for (const auto& [center, radii] : style_.ellipsoids) {
        const Vec3 point = center + product_by_axis(radii, unit(product_by_axis(radii, local)));
        if (dot(point, local) > best_reach) {
            best = point;
            best_reach = dot(point, local);
        }
    }
    return turn_ * best;
}

BodyPainter::Span BodyPainter::span(Vec3 direction) const {
    const double ahead = reach(direction);
    const double behind = reach(-direction);
    return {(ahead - behind) / 2 * on_page(direction), (ahead + behind) / 2 * on_page(direction)};
}

/// Appends the points of curve(angle) between two angles. Steps are halved until they are short
/// enough that a chord strays about 0.1 from a circle of the body's size. Along a straight side the
/// curve is discontinuous, so there is a least step.
template <typename Curve>
void BodyPainter::trace(std::vector<Point>& points, const Curve& curve, double from,
                        double to) const {
    constexpr double widest_step = 0.4;
    constexpr double least_step = widest_step / 128;
    const double longest_chord = 0.9 * std::sqrt(radius_);
    Point last = curve(from);
    points.push_back(last);
    for (double angle = from, step = widest_step; angle < to;) {
        const double next = std::min(angle + step, to);
        const Point point = curve(next);
        if ((point - last).length() > longest_chord && step > least_step) {
            step /= 2;
            continue;
        }
        if ((point - points.back()).length() > longest_chord / 8) points.push_back(point);
        last = point;
        angle = next;
        step = std::min(2 * step, widest_step);
    }
}

std::vector<Point> BodyPainter::silhouette() const {
    std::vector<Point> points;
    trace(
        points, [this](double a) { return place(farthest(around(unit_x, unit_y, a))); }, 0, 2 * pi);
    return points;
}

/// The outline of the visible surface whose normals n have n . axis >= cosine, for cosine >= 0.
///
/// On the sphere of normals that region is bounded by an arc of the cap's rim and an arc of the
/// horizon, n.z = 0; the support point takes both to the body. With e the direction in which the
/// axis leans, by s, and f = z x e, the rim is c axis + r (u cos a + f sin a), where u = axis x f
/// and r^2 = 1 - c^2. It shows where c axis.z + r s cos a >= 0. The horizon, e cos b + f sin b, is
/// inside the cap where s cos b >= c.
std::vector<Point> BodyPainter::cap(Vec3 axis, double cosine) const {
    const double lean = std::max(length(horizontal(axis)), epsilon);
    const Vec3 e = lean > epsilon ? horizontal(axis) / lean : unit_x;
    const Vec3 f = cross(unit_z, e);
    const Vec3 u = cross(axis, f);
    const double r = std::sqrt(1 - square(cosine));
    const double rim = clamped_acos(-cosine * axis.z / (r * lean));
    const double horizon = clamped_acos(cosine / lean);

    std::vector<Point> points;
    if (rim == 0) return points;
    trace(
        points, [&](double a) { return place(farthest(cosine * axis + r * around(u, f, a))); },
        -rim, rim);
    if (horizon == 0) return points;
    trace(
        points, [&](double b) { return place(farthest(around(e, -f, b))); }, -horizon, horizon);
    return points;
}

Mark BodyPainter::outline(const Style& style) const {
    if (style_.shading == Shading::ball) return Disc{center_, radius_, style};
    return Figure{polygon(silhouette()), style};
}

std::vector<Point> BodyPainter::corners_of(const Facet& facet) const {
    std::vector<Point> corners;
    if (style_.shading != Shading::flat && (turn_ * facet.normal).z <= 0) return corners;
    corners.reserve(facet.corners.size());
    for (const Vec3 corner : facet.corners) corners.push_back(place(turn_ * corner));
    return corners;
}

Mark BodyPainter::sketch(const Style& style) const {
    if (style_.shading != Shading::faceted) return outline(style);
    Path facets;
    for (const Facet& facet : style_.facets) facets.add_polygon(corners_of(facet));
    return Figure{std::move(facets), style};
}

Style BodyPainter::edge_style() const {
    return {.stroke = mix(style_.color, black, painting::edge_darkness),
            .width = std::min(radius_ / 14, 1.0)};
}

void BodyPainter::paint(Marks& marks) const {
    if (radius_ <= 2 * painting::least_radius) {
        marks.emplace_back(Disc{center_, radius_, {.fill = style_.color}});
    } else if (style_.shading == Shading::ball) {
        paint_ball(marks);
    } else {
        if (style_.shading == Shading::smooth) paint_bands(marks);
        paint_facets(marks);
        paint_image(marks);
        if (style_.shading == Shading::smooth) marks.push_back(outline(edge_style()));
    }
}

void BodyPainter::paint_dropped(Marks& marks) const {
    BodyPainter smaller = *this;
    smaller.scale_ *= painting::dropped_size;
    smaller.radius_ *= painting::dropped_size;
    smaller.paint(marks);
    marks.push_back(smaller.outline({.fill = painting::dropped_shade}));
}

void BodyPainter::paint_ball(Marks& marks) const {
    marks.push_back(outline({.fill = style_.color}));
    for (const Decal& decal : style_.decals) {
        const std::vector<Point> points = cap(turn_ * decal.axis, decal.cosine);
        if (points.size() > 2) marks.emplace_back(Figure{polygon(points), {.fill = decal.color}});
    }
    const auto [x, y, z] = transpose(turn_);
    if (!style_.number.empty() && std::abs(z.z) > 0.45) {
        const double side = z.z > 0 ? 1 : -1;
        marks.emplace_back(Text{.at = center_ + 0.9 * side * radius_ * on_page(z),
                                .text = style_.number,
                                .size = radius_ * (style_.number.size() == 1 ? 0.95 : 0.8),
                                .color = painting::number_ink,
                                .align = Align::center,
                                .bold = true,
                                .axes = {on_page(x), on_page(-side * y)}});
    }
    paint_image(marks);
    if (!style_.image) marks.emplace_back(Gloss{center_, radius_});
    marks.push_back(outline(edge_style()));
}

/// Each band is the part of the surface that gets at least so much light, painted over the last.
void BodyPainter::paint_bands(Marks& marks) const {
    const int bands = static_cast<int>(std::clamp(radius_ / 1.5, 6.0, 40.0));
    marks.push_back(outline({.fill = lit(style_.color, 0)}));
    for (int band = 1; band < bands; ++band) {
        const double cosine = static_cast<double>(band) / bands;
        marks.emplace_back(Figure{polygon(cap(painting::light, cosine)),
                                  {.fill = lit(style_.color, cosine + 0.5 / bands)}});
    }
}

void BodyPainter::paint_facets(Marks& marks) const {
    const bool is_flat = style_.shading == Shading::flat;
    for (const Facet& facet : style_.facets) {
        const std::vector<Point> corners = corners_of(facet);
        if (corners.empty()) continue;
        const Vec3 normal = turn_ * facet.normal;
        Style style = edge_style();
        style.fill = is_flat ? style_.color : lit(style_.color, dot(normal, painting::light));
        marks.emplace_back(Figure{polygon(corners), style});
    }
}

/// An image turns with a body that turns in the plane of the page, and otherwise stays upright. It
/// is stretched over the body's width and height.
void BodyPainter::paint_image(Marks& marks) const {
    if (!style_.image) return;
    const bool turns = std::abs(turn_.z.z) > 1 - 1e-6;
    const Vec3 right = turns ? transpose(turn_).x : unit_x;
    const Span width = span(right);
    const Span height = span(cross(right, unit_z));
    marks.emplace_back(Sprite{style_.image,
                              center_ + width.shift + height.shift,
                              {width.half, height.half},
                              polygon(silhouette())});
}

/// The silhouette as the sun sees it, slid along its rays to the floor.
void BodyPainter::add_shadow(Path& shadows, const Floor& floor) const {
    const Vec3 u = camera_.view * perpendicular(floor.sun);
    const Vec3 v = cross(camera_.view * floor.sun, u);
    const auto shadow = [&](double angle) {
        const Vec3 point = position_ + transpose_times(camera_.view, farthest(around(u, v, angle)));
        const double height = dot(point - floor.point, floor.normal);
        return camera_.project(point - height / dot(floor.sun, floor.normal) * floor.sun);
    };
    std::vector<Point> points;
    trace(points, shadow, 0, 2 * pi);
    if (camera_.window.reaches(points[0], 2 * radius_)) shadows.add_polygon(points);
}

Text BodyPainter::label(const std::string& text, Color ink, Color halo) const {
    const Span width = span(unit_x);
    const Span height = span(unit_y);
    const Point middle = center_ + width.shift + height.shift;
    double world_box = infinity;
    for (int degrees = 0; degrees < 180; degrees += 15) {
        world_box = std::min(world_box, 1.6 * span(direction_degrees(degrees)).half.length());
    }
    const double size =
        std::min(world_box / std::max(text_width(text), 1.2), 1.3 * painting::label_size);
    if (style_.number.empty() && !style_.image && size >= 0.8 * painting::label_size) {
        return {middle,        text, size, is_light(style_.color) ? painting::number_ink : white,
                Align::center, true};
    }
    const Point above = middle + height.half - Point{0, 0.75 * painting::label_size};
    return {above, text, painting::label_size, ink, Align::center, false, halo};
}

}  // namespace carom::render
