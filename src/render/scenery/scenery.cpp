#include "carom/render/scenery/scenery.hpp"

#include "carom/render/scenery/motion_signs.hpp"
#include "carom/render/scenery/table.hpp"
#include "carom/render/scenery/walls.hpp"

namespace carom::render {
namespace {

/// The one plane that lies under the bodies.
void find_floor(const Scene& scene, Scenery& scenery) {
    std::size_t count = 0;
    for (const Wall& wall : scene.walls) {
        const auto* plane = std::get_if<walls::Plane>(&wall.shape);
        if (plane == nullptr || dot(plane->normal, -unit(scene.gravity)) < 0.3) continue;
        scenery.floor = {plane->point, plane->normal, plane->normal, wall_ink.faded(0.18)};
        scenery.floor_drive = wall.drive;
        ++count;
    }
    if (count > 1 || scene.dimensions() == 2) scenery.floor.reset();
}

}  // namespace

double round_length(double most) {
    double power = 1;
    while (power > most) power /= 10;
    while (10 * power <= most) power *= 10;
    return power * (5 * power <= most ? 5 : 2 * power <= most ? 2 : 1);
}

Polyline arc_points(Vec3 center, Vec3 u, Vec3 v, double from_deg, double to_deg) {
    const int steps = std::max(static_cast<int>(std::ceil((to_deg - from_deg) / 2)), 1);
    Polyline points;
    for (int i = 0; i <= steps; ++i) {
        const Vec3 spoke = direction_degrees(from_deg + (to_deg - from_deg) * i / steps);
        points.push_back(center + spoke.x * u + spoke.y * v);
    }
    return points;
}

Scenery build_scenery(const Setting& setting) {
    const Scene& scene = setting.scene;
    const bool is_flat_table =
        setting.is_game && scene.dimensions() == 2 && scene.bounds && !scene.space.repeats();
    Scenery scenery = scene.table     ? table_scenery(scene, setting.camera)
                      : is_flat_table ? flat_table_scenery(scene, setting.camera)
                                      : Scenery{};
    if (!scenery.is_dark) find_floor(scene, scenery);

    std::vector<const Wall*> drawn;
    for (const Wall& wall : scene.walls) {
        const bool is_of_table = wall.source == WallSource::table ||
                                 (wall.source == WallSource::bounds && is_flat_table);
        if (!is_of_table && !wall.is_nominal()) drawn.push_back(&wall);
    }
    // Planes are opaque, and everything else stands in front of them.
    std::stable_partition(drawn.begin(), drawn.end(), [](const Wall* wall) {
        return std::holds_alternative<walls::Plane>(wall->shape);
    });
    for (const Wall* wall : drawn) add_wall(*wall, setting, scenery);
    if (scene.bounds && scene.space.repeats()) add_seams(scene, scenery);
    add_signs_of_bodies(setting, scenery);
    return scenery;
}

}  // namespace carom::render
