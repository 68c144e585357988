#include "carom/render/bodies/painter.hpp"

#include <numeric>

#include "carom/math/portable.hpp"
#include "carom/render/meshes/contours.hpp"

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

BodyPainter::BodyPainter(const BodyStyle& style, const Pose& pose, const Camera& camera,
                         const Guise& guise)
    : style_(&style),
      camera_(&camera),
      pose_(pose),
      guise_(guise),
      turn_(camera.view * pose.rotation),
      center_(camera.spot(pose.position)),
      scale_(guise.size * camera.scale),
      radius_(std::max(scale_ * style.radius, painting::least_radius)) {}

BodyPainter BodyPainter::part(const BodyPart& part) const {
    const Pose inner{guise_.size * part.pose.position, part.pose.rotation};
    return {
        part.style, composed(pose_, inner), *camera_, {color(), guise_.size, guise_.has_dropped}};
}

bool BodyPainter::is_one_piece() const { return is_a_dot() || style_->shading != Shading::concave; }

std::vector<Point> BodyPainter::places(std::span<const Vec3> points) const {
    std::vector<Point> all;
    all.reserve(points.size());
    for (const Vec3 point : points) all.push_back(place(turn_ * point));
    return all;
}

bool BodyPainter::shows(const Facet& facet) const {
    return style_->shading == Shading::flat || (turn_ * facet.normal).z > 0;
}

Color BodyPainter::shade(Vec3 normal) const {
    return style_->shading == Shading::flat ? color()
                                            : lit(color(), dot(turn_ * normal, painting::light));
}

Color BodyPainter::pip_color() const { return is_light(color()) ? painting::number_ink : white; }

/// The support point: the offset of the body's farthest point along a direction, both in the view's
/// axes. On an ellipsoid with the radii R it is R^2 d / |R d|.
Vec3 BodyPainter::farthest(Vec3 direction) const {
    const Vec3 local = transpose_times(turn_, direction);
    Vec3 best;
    double best_reach = -infinity;
    for (const auto& [center, radii] : style_->ellipsoids) {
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

/// A flat mesh shows whichever way its triangles face.
Path BodyPainter::silhouette() const {
    Path path;
    for (const BodyPart& each : style_->parts) {
        const Path more = part(each).silhouette();
        path.steps.insert(path.steps.end(), more.steps.begin(), more.steps.end());
    }
    for (const auto& mesh : style_->meshes) {
        const std::vector<Point> points = places(mesh->points());
        std::vector<std::uint32_t> shown = triangles_facing_viewer(*mesh, points);
        if (style_->shading == Shading::flat) {
            shown.resize(mesh->triangles().size());
            std::iota(shown.begin(), shown.end(), 0);
        }
        add_boundary(path, *mesh, shown, points);
    }
    if (!path.steps.empty()) return path;
    std::vector<Point> points;
    trace(
        points, [this](double a) { return place(farthest(around(unit_x, unit_y, a))); }, 0, 2 * pi);
    return polygon(points);
}

/// The support point takes a grid on the near half of the sphere of normals to the body.
void BodyPainter::add_curved_relief(Relief& relief) const {
    const int rings = static_cast<int>(std::clamp(std::sqrt(radius_), 2.0, 16.0));
    const int spokes = 4 * rings;
    std::vector<Spot> inner(spokes, spot_of(farthest(unit_z)));
    std::vector<Spot> outer(spokes);
    for (int ring = 1; ring <= rings; ++ring) {
        const Vec3 tilt = direction_degrees(90.0 * ring / rings);
        for (int i = 0; i < spokes; ++i) {
            outer[i] =
                spot_of(farthest(tilt.x * unit_z + tilt.y * direction_degrees(360.0 * i / spokes)));
        }
        for (int i = 0, last = spokes - 1; i < spokes; last = i++)
            relief.add_polygon(std::array{inner[last], outer[last], outer[i], inner[i]});
        inner.swap(outer);
    }
}

Relief BodyPainter::relief() const {
    if (is_a_dot() || style_->shading == Shading::ball) return {center_, radius_};
    Relief relief;
    if (style_->shading == Shading::smooth) {
        add_curved_relief(relief);
        return relief;
    }
    const auto add = [&](std::span<const Vec3> corners) {
        std::vector<Spot> spots;
        for (const Vec3 corner : corners) spots.push_back(spot(corner));
        relief.add_polygon(spots);
    };
    for (const Facet& facet : style_->facets) {
        if (shows(facet)) add(facet.corners);
    }
    for (const auto& mesh : style_->meshes) {
        for (std::uint32_t i = 0; i < mesh->triangles().size(); ++i) add(mesh->corners(i));
    }
    return relief;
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
    if (style_->shading == Shading::ball) return Disc{center_.at, radius_, style};
    return Figure{silhouette(), style};
}

Mark BodyPainter::sketch(const Style& style) const {
    if (style_->shading != Shading::faceted) return outline(style);
    Path facets;
    for (const Facet& facet : style_->facets) {
        if (shows(facet)) facets.add_polygon(places(facet.corners));
    }
    return Figure{std::move(facets), style};
}

Style BodyPainter::edge_style() const {
    return {.stroke = mix(color(), black, painting::edge_darkness),
            .width = std::min(radius_ / 14, 1.0)};
}

void BodyPainter::paint(Marks& marks) const {
    if (is_a_dot()) {
        marks.emplace_back(Disc{center_.at, radius_, {.fill = color()}});
    } else if (style_->shading == Shading::ball) {
        paint_ball(marks);
    } else {
        if (style_->shading == Shading::smooth) paint_bands(marks);
        paint_facets(marks);
        if (has_image()) paint_image(marks, silhouette());
        if (style_->shading == Shading::smooth) marks.push_back(outline(edge_style()));
    }
    if (guise_.has_dropped) marks.push_back(outline({.fill = painting::dropped_shade}));
}

void BodyPainter::paint_ball(Marks& marks) const {
    marks.push_back(outline({.fill = color()}));
    for (const Decal& decal : style_->decals) {
        const std::vector<Point> points = cap(turn_ * decal.axis, decal.cosine);
        if (points.size() > 2) marks.emplace_back(Figure{polygon(points), {.fill = decal.color}});
    }
    const auto [x, y, z] = transpose(turn_);
    if (!style_->number.empty() && std::abs(z.z) > 0.45) {
        const double side = z.z > 0 ? 1 : -1;
        marks.emplace_back(Text{.at = center_.at + 0.9 * side * radius_ * on_page(z),
                                .text = style_->number,
                                .size = radius_ * (style_->number.size() == 1 ? 0.95 : 0.8),
                                .color = painting::number_ink,
                                .align = Align::center,
                                .bold = true,
                                .axes = {on_page(x), on_page(-side * y)}});
    }
    if (has_image()) {
        paint_image(marks, silhouette());
    } else {
        marks.emplace_back(Gloss{center_.at, radius_});
    }
    marks.push_back(outline(edge_style()));
}

/// Each band is the part of the surface that gets at least so much light, painted over the last.
/// A body that can be seen through has none, since their opacities would add up.
void BodyPainter::paint_bands(Marks& marks) const {
    if (color().opacity < 1) return marks.push_back(outline({.fill = color()}));
    const int bands = static_cast<int>(std::clamp(radius_ / 1.5, 6.0, 40.0));
    marks.push_back(outline({.fill = lit(color(), 0)}));
    for (int band = 1; band < bands; ++band) {
        const double cosine = static_cast<double>(band) / bands;
        marks.emplace_back(Figure{polygon(cap(painting::light, cosine)),
                                  {.fill = lit(color(), cosine + 0.5 / bands)}});
    }
}

void BodyPainter::paint_facets(Marks& marks) const {
    Style style = edge_style();
    for (const Facet& facet : style_->facets) {
        if (!shows(facet)) continue;
        style.fill = shade(facet.normal);
        marks.emplace_back(Figure{polygon(places(facet.corners)), style});
    }
    if (!style_->meshes.empty()) marks.push_back(outline({color(), style.stroke, style.width}));
    Path pips;
    for (const Facet& pip : style_->pips) {
        if (shows(pip)) pips.add_polygon(places(pip.corners));
    }
    if (!pips.steps.empty()) marks.emplace_back(Figure{std::move(pips), {.fill = pip_color()}});
}

/// An image turns with a body that turns in the plane of the page, and otherwise stays upright. It
/// is stretched over the body's width and height.
void BodyPainter::paint_image(Marks& marks, Path outline) const {
    if (!has_image()) return;
    const bool turns = std::abs(turn_.z.z) > 1 - 1e-6;
    const Vec3 right = turns ? transpose(turn_).x : unit_x;
    const Span width = span(right);
    const Span height = span(cross(right, unit_z));
    marks.emplace_back(Sprite{style_->image,
                              center_.at + width.shift + height.shift,
                              {width.half, height.half},
                              std::move(outline)});
}

/// The silhouette as the sun sees it, slid along its rays to the floor.
void BodyPainter::add_shadow(Path& shadows, const Floor& floor) const {
    const auto shadow_of = [&](Vec3 point) {
        const double height = dot(point - floor.point, floor.normal);
        return camera_->project(point - height / dot(floor.sun, floor.normal) * floor.sun);
    };
    if (!camera_->window.reaches(shadow_of(pose_.position), 2 * radius_)) return;
    if (!is_one_piece()) {
        for (const BodyPart& each : style_->parts) part(each).add_shadow(shadows, floor);
        for (const auto& mesh : style_->meshes) {
            std::vector<Point> points;
            for (const Vec3 point : mesh->points())
                points.push_back(shadow_of(pose_.to_world(point)));
            add_boundary(shadows, *mesh, triangles_facing_viewer(*mesh, points), points);
        }
        return;
    }
    const Vec3 u = camera_->view * perpendicular(floor.sun);
    const Vec3 v = cross(camera_->view * floor.sun, u);
    const auto rim = [&](double angle) {
        return shadow_of(pose_.position +
                         transpose_times(camera_->view, farthest(around(u, v, angle))));
    };
    std::vector<Point> points;
    trace(points, rim, 0, 2 * pi);
    shadows.add_polygon(points);
}

}  // namespace carom::render
