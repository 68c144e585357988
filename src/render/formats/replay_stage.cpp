#include "carom/geometry/bounds.hpp"
#include "carom/render/formats/replay_json.hpp"
#include "carom/render/meshes/contours.hpp"

namespace carom::render::replay {
namespace {

std::string style_json(const Style& style) {
    return json_object({{"fill", json_of(style.fill)},
                        {"stroke", json_of(style.stroke)},
                        {"width", json_of(style.width)},
                        {"dash", json_of(style.dash)}});
}

std::string prop_json(const Prop& prop, int digits) {
    const auto line_json = [digits](const Polyline& line) {
        return json_array(line, [digits](Vec3 point) { return json_of(point, digits); });
    };
    return json_object({{"lines", json_array(prop.lines, line_json)},
                        {"style", style_json(prop.style)},
                        {"isClosed", json_flag(prop.is_closed)},
                        {"radius", json_of(prop.radius, digits)},
                        {"facing", prop.facing == Vec3{} ? "null" : json_of(prop.facing)},
                        {"isInFront", json_flag(prop.in_front)},
                        {"drive", drive_json(prop.drive)}});
}

std::string belt_json(const Belt& belt, int digits) {
    return json_object({{"from", json_of(belt.from, digits)},
                        {"to", json_of(belt.to, digits)},
                        {"arm", json_of(belt.arm)},
                        {"speed", json_of(belt.speed)},
                        {"phase", json_of(belt.phase, digits)},
                        {"drive", drive_json(belt.drive)}});
}

/// Like a body, it is a model of unit size at a place.
std::string glass_json(const Glass& glass, int digits) {
    const BoundingBox box = box_around(glass.mesh->points());
    const double radius = length(half_size_of(box));
    const Pose centered{-(glass.pose.rotation * center_of(box)), glass.pose.rotation};
    return json_object({{"mesh", mesh_json(*glass.mesh, centered, radius)},
                        {"position", json_of(glass.pose.to_world(center_of(box)), digits)},
                        {"radius", json_of(radius)},
                        {"drive", drive_json(glass.drive)}});
}

std::string floor_json(const PageLayout& layout, int digits) {
    const Scenery& scenery = layout.scenery();
    if (!scenery.floor || !layout.has_shadows()) return "null";
    return json_object({{"point", json_of(scenery.floor->point, digits)},
                        {"normal", json_of(scenery.floor->normal)},
                        {"sun", json_of(scenery.floor->sun)},
                        {"shade", json_of(scenery.floor->shade)},
                        {"drive", drive_json(scenery.floor_drive)}});
}

}  // namespace

int place_digits(const Camera& camera) {
    const double farthest = camera.scale * largest_magnitude(camera.focus);
    int digits = page_digits;
    for (double reach = 1e3; reach < farthest && digits < 17; reach *= 10) ++digits;
    return digits;
}

/// In full, since a small error in a rate grows with the time.
std::string drive_json(const std::shared_ptr<const Drive>& drive) {
    constexpr int all = 17;
    if (!drive || !drive->moves()) return "null";
    return json_object({{"velocity", json_of(drive->velocity, all)},
                        {"spin", json_of(drive->spin, all)},
                        {"center", json_of(drive->center, all)},
                        {"amplitude", json_of(drive->oscillation.amplitude)},
                        {"rate", json_exact(drive->oscillation.angular_frequency())},
                        {"phase", json_of(drive->oscillation.phase)}});
}

std::string mesh_json(const TriangleMesh& mesh, const Pose& pose, double size) {
    std::vector<std::string> creases;
    for (std::uint32_t edge = 0; edge < mesh.edge_count(); ++edge) {
        if (!mesh.is_last_on_edge(edge) || !is_crease(mesh, edge)) continue;
        creases.push_back(std::to_string(mesh.edge_start(edge)));
        creases.push_back(std::to_string(mesh.edge_end(edge)));
    }
    const auto point_json = [&](Vec3 point) { return json_of(pose.to_world(point) / size); };
    const auto triangle_json = [](const TriangleMesh::Triangle& corners) {
        return json_array(corners, [](std::uint32_t corner) { return std::to_string(corner); });
    };
    return json_object({{"points", json_array(mesh.points(), point_json)},
                        {"triangles", json_array(mesh.triangles(), triangle_json)},
                        {"creases", json_array(creases)}});
}

std::string stage_json(const PageLayout& layout) {
    const Scene& scene = layout.scene();
    const Camera& camera = layout.camera();
    const Scenery& scenery = layout.scenery();
    const int digits = place_digits(camera);
    return json_object({
        {"size", json_of(camera.window.size())},
        {"view", json_of(camera.view)},
        {"focus", json_of(camera.focus, digits)},
        {"scale", json_of(camera.scale)},
        {"up", json_of(up_in(scene))},
        {"period", json_of(scene.space.period, digits)},
        {"corner", json_of(scene.bounds.value_or(Box{}).min, digits)},
        {"epoch", json_exact(scene.settings.start_time)},
        {"isDark", json_flag(scenery.is_dark)},
        {"room", json_of(scenery.room)},
        {"floor", floor_json(layout, digits)},
        {"props", json_array(scenery.props, [&](auto& each) { return prop_json(each, digits); })},
        {"belts", json_array(scenery.belts, [&](auto& each) { return belt_json(each, digits); })},
        {"glass", json_array(scenery.glass, [&](auto& each) { return glass_json(each, digits); })},
    });
}

}  // namespace carom::render::replay
