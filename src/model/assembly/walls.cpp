#include "carom/model/assembly/walls.hpp"

#include <algorithm>
#include <map>

#include "carom/model/assembly/drives.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom::assembly {
namespace {

std::string id_of_wall(const Scenario& scenario, std::size_t index) {
    const std::string& id = scenario.walls[index].id;
    return id.empty() ? "wall" + std::to_string(index) : id;
}

/// The keys that listed walls and the bounds share, less the wall's id and shape.
template <class Spec>
Wall surface_of(Draft& draft, const Spec& spec, const KeyPath& path) {
    draft.check.material(given_material(spec), path);
    draft.check.if_given(spec.temperature, Range::positive, path / "temperature");
    Wall wall = with_material(Wall{}, spec);
    wall.named = draft.material(spec.material);
    wall.temperature = spec.temperature;
    if (wall.temperature && given_material(spec) != WallMaterial{})
        draft.warn(path,
                   "a ball leaves a thermal wall at a random velocity, so restitution and friction "
                   "have no effect");
    return wall;
}

void add_listed_wall(Draft& draft, std::size_t index) {
    const WallSpec& spec = draft.scenario.walls[index];
    const KeyPath path("walls", index);
    Wall wall = surface_of(draft, spec, path);
    const auto build = [&](const auto& type) { return walls::build(type, draft, path); };
    std::optional<WallShape> shape = std::visit(build, spec.type);
    if (!shape) return;
    wall.id = id_of_wall(draft.scenario, index);
    wall.shape = std::move(*shape);
    wall.drive = drive_of_wall(draft, spec, wall.shape, path);

    if (wall.is_pocket()) {
        const std::string cause =
            wall.is_sink() ? "nothing bounces off a sink" : "nothing bounces off a pocket";
        if (given_material(spec) != WallMaterial{})
            draft.warn(path, cause + ", so restitution and friction have no effect");
        if (spec.temperature)
            draft.check.fail(path / "temperature", cause + ", so it cannot be thermal");
        if (spec.surface_velocity)
            draft.check.fail(path / "surface_velocity", cause + ", so it cannot be a belt");
    }
    draft.scene.walls.push_back(std::move(wall));
}

void add_bounds(Draft& draft, const BoundsSpec& bounds) {
    Scene& scene = draft.scene;
    const std::size_t axes = scene.dimensions();
    Wall side = surface_of(draft, bounds, "bounds");
    side.source = WallSource::bounds;
    const std::vector<bool>& flags = bounds.periodic;
    const bool flags_sound =
        flags.size() <= 1 || flags.size() == axes ||
        draft.check.wrong_dimensions("bounds.periodic",
                                     "has " + std::to_string(flags.size()) + " flags");
    const std::optional<Box> box = check_box(draft, bounds.min, bounds.max, "bounds");
    if (!box || !flags_sound) return;

    scene.bounds = box;
    scene.space.origin = box->min;
    const std::size_t walls_before = scene.walls.size();
    for (int axis = 0; axis < scene.dimensions(); ++axis) {
        if (!flags.empty() && flags[flags.size() == 1 ? 0 : axis]) {
            scene.space.period[axis] = box->max[axis] - box->min[axis];
            continue;
        }
        for (const bool low : {true, false}) {
            walls::Plane plane;
            plane.point[axis] = low ? box->min[axis] : box->max[axis];
            plane.normal[axis] = low ? 1 : -1;
            side.id = "xyz"[axis] + std::string(low ? "min" : "max");
            side.shape = plane;
            scene.walls.push_back(side);
        }
    }
    if (scene.walls.size() > walls_before) return;
    if (given_material(bounds) != WallMaterial{})
        draft.warn("bounds", "every axis is periodic, so restitution and friction have no effect");
    if (bounds.temperature)
        draft.check.fail("bounds.temperature",
                         "every axis is periodic, so there is no wall to heat");
}

void check_planes_repeat(Draft& draft) {
    for (std::size_t i = 0; i < draft.scenario.walls.size(); ++i) {
        const auto* plane = std::get_if<PlaneSpec>(&draft.scenario.walls[i].type);
        const auto* sink = std::get_if<SinkSpec>(&draft.scenario.walls[i].type);
        if (plane == nullptr && sink == nullptr) continue;
        const Vec3 normal = (plane != nullptr ? plane->normal : sink->normal).value();
        if (product_by_axis(normal, draft.scene.space.period) == Vec3{}) continue;
        draft.check.fail(KeyPath("walls", i) / "normal",
                         std::string(plane != nullptr ? "a plane" : "a sink") +
                             " cannot cut across a periodic axis; make that axis not periodic");
    }
}

}  // namespace

std::optional<Box> check_box(Draft& draft, const VectorSpec& min, const VectorSpec& max,
                             const KeyPath& path) {
    const bool has_min = draft.check.required(min, path / "min");
    if (!draft.check.required(max, path / "max") || !has_min) return std::nullopt;
    const Box box{min.value(), max.value()};
    for (int axis = 0; axis < draft.scene.free_axes(); ++axis) {
        if (box.min[axis] < box.max[axis]) continue;
        draft.check.fail(path / "max", std::string("must be above min along ") + "xyz"[axis] +
                                           ", but " + number_text(box.max[axis]) +
                                           " is not above " + number_text(box.min[axis]));
        return std::nullopt;
    }
    return box;
}

void add_walls(Draft& draft) {
    for (std::size_t i = 0; i < draft.scenario.walls.size(); ++i) add_listed_wall(draft, i);
    if (!draft.scenario.bounds) return;
    if (draft.on_table()) {
        draft.check.fail("bounds", "a table has cushions, and cannot have bounds as well");
    } else {
        add_bounds(draft, *draft.scenario.bounds);
        check_planes_repeat(draft);
    }
}

void check_wall_ids(Draft& draft) {
    const BodyIds& ids = draft.scene.bodies.ids;
    std::map<std::string, std::size_t> listed;
    for (std::size_t i = 0; i < draft.scenario.walls.size(); ++i) {
        const std::string id = id_of_wall(draft.scenario, i);
        const auto [first, is_new] = listed.emplace(id, i);
        const std::optional<BodyIndex> body = ids.find(id);
        if (is_new && !body) continue;
        const KeyPath owner = body ? draft.path_of(*body) : KeyPath("walls", first->second);
        draft.check.fail(KeyPath("walls", i) / "id",
                         "duplicate id " + quoted_id(id) + ": " + owner.text() + " has it too");
    }

    std::string_view previous;  // the pieces of a cushion share an id
    for (const Wall& wall : draft.scene.walls) {
        if (wall.source == WallSource::listed || wall.id == previous) continue;
        previous = wall.id;
        const std::optional<BodyIndex> body = ids.find(wall.id);
        const auto other = listed.find(wall.id);
        if (!body && other == listed.end()) continue;
        draft.check.fail((body ? draft.path_of(*body) : KeyPath("walls", other->second)) / "id",
                         "duplicate id " + quoted_id(wall.id) + ": a wall of the " +
                             (draft.on_table() ? "table" : "bounds") + " has it too");
    }
}

}  // namespace carom::assembly
