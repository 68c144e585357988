#include "carom/render/layers/scenery_layers.hpp"

#include <map>

#include "carom/render/meshes/contours.hpp"

namespace carom::render {
namespace {

constexpr int glass_shades = 10;

/// In page units. A belt lies on a body's surface, and must not be hidden by that.
constexpr double belt_lift = 3;

/// In page units. A wall that has moved less does not show where it started.
constexpr double least_wall_move = 4;

Pose pose_at(const std::shared_ptr<const Drive>& drive, double t) {
    return drive ? Pose{drive->place({}, t), to_matrix(drive->turn_at(t))} : Pose{};
}

Mark mark_of(const Prop& prop, const Pose& pose, const Style& style, const Camera& camera) {
    if (prop.radius > 0) {
        return Disc{camera.project(pose.to_world(prop.lines[0][0])), camera.scale * prop.radius,
                    style};
    }
    Path path;
    std::vector<Point> points;
    for (const Polyline& line : prop.lines) {
        points.clear();
        for (const Vec3 point : line) points.push_back(camera.project(pose.to_world(point)));
        prop.is_closed ? path.add_polygon(points) : path.add_polyline(points);
    }
    return Figure{std::move(path), style};
}

void add_chevrons(Path& path, const Belt& belt, const Camera& camera, double t,
                  const DepthBuffer* bodies) {
    const Pose pose = pose_at(belt.drive, t);
    const double arm = length(belt.arm);
    const double pitch = Belt::pitch * arm;
    const Vec3 along = unit(belt.to - belt.from);
    const Vec3 back = -std::copysign(arm, belt.speed) * along;
    const double lead = belt.speed * t - belt.phase;
    const double first = lead - pitch * std::floor(lead / pitch);
    for (int i = 0; first >= 0 && first + i * pitch < length(belt.to - belt.from); ++i) {
        const Vec3 tip = belt.from + (first + i * pitch) * along;
        const Spot spot = camera.spot(pose.to_world(tip));
        const bool is_hidden =
            bodies != nullptr && bodies->at(spot.at).depth > spot.depth + belt_lift;
        if (is_hidden || !camera.window.reaches(spot.at)) continue;
        path.add_polyline(std::array{camera.project(pose.to_world(tip + back + belt.arm)), spot.at,
                                     camera.project(pose.to_world(tip + back - belt.arm))});
    }
}

/// Whether a triangle of glass is in front of the bodies at most of the pixels where it meets them.
bool veils(const std::array<Spot, 3>& corners, const DepthBuffer& bodies) {
    std::ptrdiff_t votes = 0;
    bodies.scan({.triangles = {corners}}, [&](std::size_t pixel, double depth) {
        if (bodies[pixel].item != DepthBuffer::nothing)
            votes += depth > bodies[pixel].depth ? 1 : -1;
    });
    return votes > 0;
}

/// Triangles that face one way, have one shade and lie on one side of the bodies are one figure.
void add_glass(SceneryMarks& marks, const Glass& glass, const Camera& camera, double t,
               const DepthBuffer* bodies) {
    const TriangleMesh& mesh = *glass.mesh;
    const Pose pose = composed(pose_at(glass.drive, t), glass.pose);
    std::vector<Spot> spots;
    std::vector<Point> places;
    for (const Vec3 point : mesh.points()) {
        spots.push_back(camera.spot(pose.to_world(point)));
        places.push_back(spots.back().at);
    }

    const Vec3 light = transpose_times(camera.view * pose.rotation, painting::light);
    std::map<std::tuple<bool, bool, int>, std::vector<std::uint32_t>> panes;
    std::array<std::vector<std::uint32_t>, 2> contours;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
        const auto [a, b, c] = mesh.triangles()[triangle];
        const bool in_front = bodies != nullptr && veils({spots[a], spots[b], spots[c]}, *bodies);
        const auto shade = static_cast<int>(
            std::lround(glass_shades * std::abs(dot(mesh.normal(triangle), light))));
        panes[{in_front, faces_viewer(mesh, triangle, places), shade}].push_back(triangle);
        for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            if (mesh.is_last_on_edge(edge) && is_contour(mesh, edge, places))
                contours[in_front ? 1 : 0].push_back(edge);
        }
    }

    for (const auto& [key, triangles] : panes) {
        const auto [in_front, faces, shade] = key;
        const double opacity =
            Glass::dullest + (Glass::clearest - Glass::dullest) * shade / glass_shades;
        Figure pane{.style = {.fill = wall_tint.faded(opacity)}};
        add_boundary(pane.path, mesh, triangles, places);
        (in_front ? marks.in_front : marks.glass).emplace_back(std::move(pane));
    }
    for (const bool in_front : {false, true}) {
        Figure lines{.style = wall_edge};
        add_edges(lines.path, mesh, contours[in_front ? 1 : 0], places);
        if (!lines.path.steps.empty())
            (in_front ? marks.in_front : marks.glass).emplace_back(std::move(lines));
    }
}

}  // namespace

SceneryMarks draw_scenery(const Scenery& scenery, const Camera& camera, double t,
                          const DepthBuffer* bodies) {
    SceneryMarks marks;
    if (scenery.room.visible() && camera.view.z.z < 1)
        marks.behind.emplace_back(Figure{polygon(camera.window.corners()), {.fill = scenery.room}});
    for (const Glass& glass : scenery.glass) add_glass(marks, glass, camera, t, bodies);
    for (const Prop& prop : scenery.props) {
        const Pose pose = pose_at(prop.drive, t);
        const double cosine = dot(pose.rotation * prop.facing, camera.toward_viewer());
        if (prop.facing != Vec3{} && cosine < edge_on_cosine) continue;
        (prop.in_front ? marks.in_front : marks.behind)
            .push_back(mark_of(prop, pose, prop.style, camera));
    }
    Path chevrons;
    for (const Belt& belt : scenery.belts) add_chevrons(chevrons, belt, camera, t, bodies);
    if (!chevrons.steps.empty())
        marks.in_front.emplace_back(Figure{std::move(chevrons), drive_line});
    return marks;
}

/// A circle that has spun in place has not moved, so turning alone does not count.
Marks draw_starts_of_walls(const Scenery& scenery, const Camera& camera, double t) {
    constexpr Style dashes{.stroke = wall_tint, .width = 1, .dash = 3};
    const auto has_moved = [&](const std::shared_ptr<const Drive>& drive) {
        return drive && camera.scale * length(drive->shift_at(t)) >= least_wall_move;
    };
    Marks marks;
    for (const Prop& prop : scenery.props) {
        if (prop.is_wall && has_moved(prop.drive))
            marks.push_back(mark_of(prop, {}, dashes, camera));
    }
    for (const auto& [mesh, pose, drive] : scenery.glass) {
        if (!has_moved(drive)) continue;
        std::vector<Point> places;
        for (const Vec3 point : mesh->points())
            places.push_back(camera.project(pose.to_world(point)));
        Figure outline{.style = dashes};
        add_boundary(outline.path, *mesh, triangles_facing_viewer(*mesh, places), places);
        marks.emplace_back(std::move(outline));
    }
    return marks;
}

std::optional<Floor> floor_in_view(const Scenery& scenery, const Camera& camera, double t) {
    constexpr double least_cosine = 0.01;
    if (!scenery.floor) return {};
    const Pose pose = pose_at(scenery.floor_drive, t);
    const auto& [point, normal, sun, shade] = *scenery.floor;
    const Floor floor{pose.to_world(point), pose.rotation * normal, pose.rotation * sun, shade};
    if (dot(floor.normal, camera.toward_viewer()) < least_cosine) return {};
    return floor;
}

}  // namespace carom::render
