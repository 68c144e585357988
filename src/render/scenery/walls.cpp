#include "carom/render/scenery/walls.hpp"

#include "carom/render/meshes/simplify.hpp"
#include "carom/render/scenery/motion_signs.hpp"
#include "carom/render/scenery/plane_patch.hpp"
#include "carom/render/scenery/table.hpp"

namespace carom::render {
namespace {

constexpr Style plain_line{.stroke = wall_ink, .width = 1.6};
constexpr Style thermal_line{.stroke = rgb(0xd43d2a), .width = 2.6};
constexpr Color sink_ink = rgb(0xb5483a);
constexpr Style sink_line{.stroke = sink_ink, .width = 1.4, .dash = 5};
constexpr double hatch_pitch = 7;  // in page units
constexpr double most_hatches = 1e4;
constexpr std::size_t most_wall_triangles = 20'000;

class WallBuilder {
public:
    WallBuilder(const Wall& wall, const Setting& setting, Scenery& scenery)
        : wall_(wall),
          setting_(setting),
          scene_(setting.scene),
          camera_(setting.camera),
          box_(scene_.bounds.value_or(setting.world_box)),
          scenery_(scenery),
          line_(wall.temperature ? thermal_line : plain_line),
          drive_(drawn_drive(wall)),
          signs_(drive_, setting, scenery) {}

    void operator()(const walls::Plane& plane) {
        if (is_edge_on(plane.normal)) return add_edge_on(plane.normal);
        const PlanePatch patch(wall_, scene_, box_);
        const Polyline& outline = patch.outline();
        const double light = std::max(0.0, dot(camera_.view * plane.normal, painting::light));
        const Color fill =
            mix(white, wall_.temperature ? line_.stroke : wall_tint, 0.26 - 0.17 * light);
        add({{outline}, {.fill = fill}, true, 0, plane.normal});
        add({patch.grid(), {{}, wall_tint.faded(0.3), 0.6}, false, 0, plane.normal});
        add({.lines = {outline}, .style = wall_edge, .is_closed = true, .is_wall = true});
        add({{outline}, wall_edge, true, 0, -plane.normal, /*in_front=*/true});
        signs_.add_motion(outline);
        signs_.add_belt_over(outline, plane.normal);
    }

    void operator()(const walls::Sink& sink) {
        if (is_edge_on(sink.normal)) return add_edge_on(sink.normal);
        const PlanePatch patch(wall_, scene_, box_);
        Style style = sink_line;
        style.fill = sink_ink.faded(0.07);
        add({.lines = {patch.outline()}, .style = style, .is_closed = true, .is_wall = true});
        signs_.add_motion(patch.outline());
    }

    void operator()(const walls::Polyline& line) {
        Polyline points = line.points;
        if (line.closed) points.push_back(points[0]);
        add_upright(std::move(points));
    }

    void operator()(const walls::Arc& arc) {
        add_upright(arc_points(arc.center, arc.radius * unit_x, arc.radius * unit_y,
                               arc.ends_deg[0], arc.ends_deg[1]));
    }

    void operator()(const walls::Circle& circle) {
        const auto& [center, radius] = circle;
        Polyline rim = arc_points(center, radius * unit_x, radius * unit_y);
        if (scene_.dimensions() == 3) {
            add({{{center}}, {.fill = wall_tint.faded(0.1)}, false, radius});
            add({{rim}, wall_edge});
        } else {
            const auto count = static_cast<int>(
                std::min(2 * pi * camera_.scale * radius / hatch_pitch, most_hatches));
            Prop hatching{.style = wall_edge};
            for (int i = 0; i < count; ++i) {
                const Vec3 outward = direction_degrees(360.0 * i / count);
                hatching.lines.push_back(hatch(center + radius * outward, outward));
            }
            add(std::move(hatching));
        }
        add({.lines = {{center}}, .style = line_, .radius = radius, .is_wall = true});
        signs_.add_belt_along(rim, scene_.dimensions() == 2 ? Vec3{} : unit_z);
        if (scene_.dimensions() == 3 && drive_ && drive_->turns()) {
            const Vec3 u = perpendicular(drive_->spin);
            rim = arc_points(center, radius * u, radius * cross(unit(drive_->spin), u));
        }
        signs_.add_motion(rim);
    }

    void operator()(const walls::Pocket& pocket) {
        const Style style = scenery_.is_dark ? Style{.fill = pocket_color}
                                             : Style{wall_ink.faded(0.75), wall_ink, 1.2};
        add({.lines = {{pocket.center}}, .style = style, .radius = pocket.radius, .is_wall = true});
        signs_.add_motion(std::array{pocket.center});
    }

    void operator()(const walls::Jaw& /*part of a table*/) {}

    void operator()(const walls::Mesh& wall) {
        const auto mesh = simplified(wall.mesh, most_wall_triangles);
        scenery_.is_simplified = scenery_.is_simplified || mesh != wall.mesh;
        scenery_.glass.push_back({mesh, wall.pose, drive_});
        Polyline points = mesh->points();
        for (Vec3& point : points) point = wall.pose.to_world(point);
        signs_.add_motion(points);
        signs_.add_belt_over(*mesh, wall.pose);
    }

private:
    [[nodiscard]] bool is_edge_on(Vec3 normal) const {
        const Vec3 eye = camera_.toward_viewer();
        const bool stays_so = !drive_ || length(cross(unit(drive_->spin), eye)) < edge_on_cosine ||
                              length(cross(unit(drive_->spin), normal)) < edge_on_cosine;
        return std::abs(dot(normal, eye)) < edge_on_cosine && stays_so && !setting_.is_orbited();
    }

    void add(Prop prop) {
        std::erase_if(prop.lines, [](const Polyline& line) { return line.empty(); });
        if (prop.lines.empty()) return;
        if (drive_ && drive_->moves()) prop.drive = drive_;
        scenery_.props.push_back(std::move(prop));
    }

    /// One of the strokes that mark the solid side of a wall.
    [[nodiscard]] Polyline hatch(Vec3 at, Vec3 outward) const {
        const Vec3 slant = outward + cross(outward, camera_.toward_viewer());
        return {at, at + 0.8 * hatch_pitch / camera_.scale * slant};
    }

    /// The two ends of a plane that is seen edge-on, within a box.
    [[nodiscard]] Polyline ends_within(Box box, Vec3 along) const {
        if (scene_.bounds) {
            box = {max_by_axis(box.min, scene_.bounds->min),
                   min_by_axis(box.max, scene_.bounds->max)};
        }
        const Polyline points = PlanePatch(wall_, scene_, box).outline();
        if (points.empty()) return {};
        const auto [first, last] =
            std::minmax_element(points.begin(), points.end(),
                                [along](Vec3 a, Vec3 b) { return dot(a, along) < dot(b, along); });
        return {*first, *first + dot(*last - *first, along) * along};
    }

    /// A line across the whole window, hatched on its solid side, or for a sink dashed.
    void add_edge_on(Vec3 normal) {
        const Vec3 along = cross(camera_.toward_viewer(), normal);
        const double windows = setting_.is_explored ? 2 : 1;
        const Vec3 reach = windows * camera_.window.size().length() / camera_.scale * Vec3{1, 1, 1};
        const Polyline ends = ends_within({camera_.focus - reach, camera_.focus + reach}, along);
        if (ends.empty()) return;

        const double pitch = hatch_pitch / camera_.scale;
        const bool is_fixed_in_view = !setting_.is_explored && !wall_.moves();
        Prop hatching{.style = wall_edge};
        for (int i = 0; !wall_.is_sink() && i * pitch < length(ends[1] - ends[0]); ++i) {
            const Vec3 at = ends[0] + i * pitch * along;
            if (!is_fixed_in_view || camera_.window.reaches(camera_.project(at), hatch_pitch))
                hatching.lines.push_back(hatch(at, -normal));
        }
        add(std::move(hatching));
        add({.lines = {ends}, .style = wall_.is_sink() ? sink_line : line_, .is_wall = true});
        signs_.add_motion(ends_within(box_, along));
        signs_.add_belt_along(ends, normal);
    }

    /// A line from above, and from elsewhere glass as high as the picture.
    void add_upright(Polyline points) {
        const bool is_flat = scene_.dimensions() == 2;
        const bool is_from_above = std::abs(camera_.view.z.z) > 1 - edge_on_cosine;
        const double low = is_flat || scene_.table ? 0 : box_.min.z;
        for (Vec3& point : points) point.z = low;
        if (is_from_above) {
            const Style style{.stroke = scenery_.is_dark ? white : wall_ink, .width = 2};
            add({.lines = {points}, .style = style, .is_wall = true});
        }
        signs_.add_motion(points);
        if (is_from_above && !setting_.is_orbited()) return signs_.add_belt_along(points, {});

        std::vector<Vec3> corners;
        std::vector<TriangleMesh::Triangle> triangles;
        for (const Vec3 point : points) {
            const auto i = static_cast<std::uint32_t>(corners.size());
            corners.insert(corners.end(), {point, horizontal(point) + box_.max.z * unit_z});
            if (i > 0)
                triangles.insert(triangles.end(), {{i - 2, i, i + 1}, {i - 2, i + 1, i - 1}});
        }
        const auto mesh = simplified(
            std::make_shared<const TriangleMesh>(std::move(corners), std::move(triangles)),
            most_wall_triangles);
        scenery_.glass.push_back({mesh, {}, drive_});
        signs_.add_belt_over(*mesh, {});
    }

    const Wall& wall_;
    const Setting& setting_;
    const Scene& scene_;
    const Camera& camera_;
    Box box_;
    Scenery& scenery_;
    Style line_;
    std::shared_ptr<const Drive> drive_;
    MotionSigns signs_;
};

}  // namespace

std::shared_ptr<const Drive> drawn_drive(const Wall& wall) {
    const std::optional<walls::Plane> plane = plane_of(wall.shape);
    if (!wall.drive || !plane || wall.drive->turns()) return wall.drive;
    Drive drive = *wall.drive;
    drive.surface_velocity += tangential(drive.velocity, plane->normal);
    drive.velocity = dot(drive.velocity, plane->normal) * plane->normal;
    return std::make_shared<const Drive>(drive);
}

void add_wall(const Wall& wall, const Setting& setting, Scenery& scenery) {
    std::visit(WallBuilder(wall, setting, scenery), wall.shape);
}

/// Each is behind the bodies, and also in front if either side that meets there faces the viewer.
void add_seams(const Scene& scene, Scenery& scenery) {
    const Style dashes{.stroke = mix(wall_ink, white, 0.25), .width = 1, .dash = 4};
    const std::array corners = corners_of(scene.bounds.value_or(Box{}));
    for (int from = 0; from < 1 << scene.dimensions(); ++from) {
        for (int along = 0; along < scene.dimensions(); ++along) {
            bool is_seam = (from >> along & 1) == 0;
            std::vector<Vec3> normals;
            for (int axis = 0; axis < scene.dimensions(); ++axis) {
                if (axis == along) continue;
                is_seam = is_seam && scene.space.period[axis] > 0;
                normals.emplace_back()[axis] = (from >> axis & 1) != 0 ? 1 : -1;
            }
            if (!is_seam) continue;
            const Polyline edge{corners[from], corners[from | 1 << along]};
            scenery.props.push_back({{edge}, dashes});
            for (const Vec3 normal : normals)
                scenery.props.push_back({{edge}, dashes, false, 0, normal, /*in_front=*/true});
        }
    }
}

}  // namespace carom::render
