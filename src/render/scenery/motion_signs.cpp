#include "carom/render/scenery/motion_signs.hpp"

#include "carom/geometry/bounds.hpp"
#include "carom/render/scenery/plane_patch.hpp"

namespace carom::render {
namespace {

// In page units.
constexpr double chevron_arm = 4;

// In arms.
constexpr double spin_margin = 3;
constexpr double arrow_length = 5;
constexpr double belt_spacing = 14;

/// A belt that reaches farther than this many pitches is far off the page.
constexpr double most_chevrons = 200;

/// More driven bodies than this would be lost among their signs.
constexpr std::size_t most_signed_bodies = 200;

/// The belts of a body of this shape. One that is curved in 3D gets one, around its widest part.
void add_belts(MotionSigns& signs, const BodyStyle& style, const Pose& pose, int dimensions) {
    const auto in_world = [&pose](Polyline points) {
        for (Vec3& point : points) point = pose.to_world(point);
        return points;
    };
    for (const BodyPart& part : style.parts)
        add_belts(signs, part.style, composed(pose, part.pose), dimensions);
    for (const auto& mesh : style.meshes) {
        if (dimensions == 3) signs.add_belt_over(*mesh, pose);
        for (std::uint32_t edge = 0; dimensions == 2 && edge < mesh->edge_count(); ++edge) {
            if (mesh->next_on_edge(edge) != edge) continue;
            signs.add_belt_along(in_world({mesh->points()[mesh->edge_start(edge)],
                                           mesh->points()[mesh->edge_end(edge)]}),
                                 {});
        }
    }
    for (const Facet& facet : style.facets) {
        Polyline corners = in_world(facet.corners);
        if (dimensions == 3) signs.add_belt_over(corners, pose.rotation * facet.normal);
        corners.push_back(corners[0]);
        if (dimensions == 2) signs.add_belt_along(corners, {});
    }
    if (style.shading != Shading::ball && style.shading != Shading::smooth) return;
    const Ellipsoid& widest = *std::max_element(
        style.ellipsoids.begin(), style.ellipsoids.end(),
        [](const Ellipsoid& a, const Ellipsoid& b) { return a.radii.x < b.radii.x; });
    signs.add_belt_along(
        in_world(arc_points(widest.center, widest.radii.x * unit_x, widest.radii.y * unit_y)),
        dimensions == 2 ? Vec3{} : pose.rotation * unit_z);
}

}  // namespace

MotionSigns::MotionSigns(std::shared_ptr<const Drive> drive, const Setting& setting,
                         Scenery& scenery)
    : drive_(std::move(drive)),
      camera_(setting.camera),
      scenery_(scenery),
      arm_(chevron_arm / camera_.scale) {}

Polyline MotionSigns::chevron(Vec3 tip, Vec3 heading, Vec3 across) const {
    return {tip + arm_ * (across - heading), tip, tip - arm_ * (across + heading)};
}

/// A ring just outside it, where it is widest, or at both ends of a drum.
void MotionSigns::add_spin(std::span<const Vec3> points, std::vector<Polyline>& lines) const {
    const Vec3 axis = unit(drive_->spin);
    double radius = 0;
    for (const Vec3 point : points)
        radius = std::max(radius, length(tangential(point - drive_->center, axis)));
    double low = infinity;
    double high = -infinity;
    for (const Vec3 point : points) {
        if (length(tangential(point - drive_->center, axis)) < radius - arm_) continue;
        low = std::min(low, dot(point - drive_->center, axis));
        high = std::max(high, dot(point - drive_->center, axis));
    }
    radius += spin_margin * arm_;
    const int count = static_cast<int>(std::clamp(radius / (4 * arm_), 3.0, 8.0));
    const Vec3 u = cross(perpendicular(axis), axis);
    const Vec3 v = cross(axis, u);
    for (const double height : {low, high}) {
        const Vec3 center = drive_->center + height * axis;
        for (int i = 0; i < count; ++i) {
            const double degrees = 360.0 * i / count;
            const double tail = arrow_length * arm_ / radius * 180 / pi;
            lines.push_back(arc_points(center, radius * u, radius * v, degrees - tail, degrees));
            const Vec3 tip = lines.back().back();
            const Vec3 out = unit(tip - center);
            lines.push_back(chevron(tip, cross(axis, out), out));
        }
        if (high - low < arrow_length * arm_) return;
    }
}

void MotionSigns::add_motion(std::span<const Vec3> points) {
    if (!drive_ || !drive_->moves() || points.empty()) return;
    Prop signs{.style = drive_line, .in_front = true, .drive = drive_};
    const Vec3 middle = center_of(box_around(points));
    const auto add_arrow = [&](Vec3 direction) {
        const Vec3 tip = middle + arrow_length * arm_ * direction;
        const Vec3 across = cross(direction, camera_.toward_viewer());
        signs.lines.push_back({middle, tip});
        signs.lines.push_back(
            chevron(tip, direction, across == Vec3{} ? perpendicular(direction) : unit(across)));
    };
    if (drive_->turns()) add_spin(points, signs.lines);
    if (drive_->velocity != Vec3{}) add_arrow(unit(drive_->velocity));
    if (drive_->oscillation.acts()) {
        add_arrow(unit(drive_->oscillation.amplitude));
        add_arrow(-unit(drive_->oscillation.amplitude));
    }
    scenery_.props.push_back(std::move(signs));
}

/// If `across` is zero, the chevrons lie in the xy plane.
void MotionSigns::add_belt_along(std::span<const Vec3> line, Vec3 across) {
    double travelled = 0;
    for (std::size_t i = 1; slides() && i < line.size(); ++i) {
        const Vec3 along = line[i] - line[i - 1];
        const double speed = dot(drive_->surface_velocity, unit(along));
        const Vec3 arm = arm_ * (across == Vec3{} ? cross(unit_z, unit(along)) : across);
        const bool shows = std::abs(speed) > edge_on_cosine * length(drive_->surface_velocity);
        if (shows && length(along) < most_chevrons * Belt::pitch * arm_)
            scenery_.belts.push_back({line[i - 1], line[i], arm, speed, travelled, drive_});
        travelled += length(along);
    }
}

/// The lines and their phases are measured from the origin, so they run on from one polygon of a
/// flat surface to the next.
void MotionSigns::add_belt_over(std::span<const Vec3> polygon, Vec3 normal) {
    if (!slides() || polygon.size() < 3) return;
    const Vec3 slide = tangential(drive_->surface_velocity, normal);
    const BoundingBox box = box_around(polygon);
    const double size = length(box.max - box.min);
    if (length(slide) <= edge_on_cosine * length(drive_->surface_velocity) ||
        size > most_chevrons * Belt::pitch * arm_) {
        return;
    }
    const Vec3 heading = unit(slide);
    const Vec3 across = cross(normal, heading);
    std::vector<walls::Plane> sides;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3 side = polygon[(i + 1) % polygon.size()] - polygon[i];
        sides.push_back({polygon[i], cross(normal, side)});
    }
    const double spacing = belt_spacing * arm_;
    const Vec3 first = polygon[0] - std::fmod(dot(polygon[0], across), spacing) * across;
    const int count = static_cast<int>(size / spacing) + 1;
    for (int i = -count; i <= count; ++i) {
        const Vec3 middle = first + i * spacing * across;
        const Polyline ends = clipped({middle - size * heading, middle + size * heading}, sides);
        if (ends.empty()) continue;
        const auto [from, to] = std::minmax_element(ends.begin(), ends.end(), [&](Vec3 a, Vec3 b) {
            return dot(a, heading) < dot(b, heading);
        });
        if (*from == *to) continue;
        scenery_.belts.push_back(
            {*from, *to, arm_ * across, length(slide), dot(*from, heading), drive_});
    }
}

void MotionSigns::add_belt_over(const TriangleMesh& mesh, const Pose& pose) {
    for (std::uint32_t i = 0; slides() && i < mesh.triangles().size(); ++i) {
        std::array corners = mesh.corners(i);
        for (Vec3& corner : corners) corner = pose.to_world(corner);
        add_belt_over(corners, pose.rotation * mesh.normal(i));
    }
}

void add_signs_of_bodies(const Setting& setting, Scenery& scenery) {
    const Scene& scene = setting.scene;
    std::size_t count = 0;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        const BodyKind& kind = scene.kind_of(body);
        if (!kind.drive) continue;
        if (++count > most_signed_bodies) return;
        const BodyState start = scene.initial_state(body);
        const Pose pose{start.position, to_matrix(start.orientation)};
        const BodyStyle style = shape_style(kind, scene.dimensions());
        Polyline points;
        for (const auto& [center, radii] : style.ellipsoids) {
            for (const Vec3 out : {unit_x, -unit_x, unit_y, -unit_y})
                points.push_back(pose.to_world(center + product_by_axis(out, radii)));
        }
        MotionSigns signs(kind.drive, setting, scenery);
        signs.add_motion(points);
        add_belts(signs, style, pose, scene.dimensions());
    }
}

}  // namespace carom::render
