#include "carom/model/assembly/walls.hpp"

#include <algorithm>
#include <map>

#include "carom/model/walls/wall_types.hpp"

namespace carom::assembly {
namespace {

std::string id_of_wall(const Scenario& scenario, std::size_t index) {
    const std::string& id = scenario.walls[index].id;
    return id.empty() ? "wall" + std::to_string(index) : id;
}

void add_listed_wall(Draft& draft, std::size_t index) {
    const WallSpec& wall = draft.scenario.walls[index];
    const KeyPath path("walls", index);
    const WallMaterial material = given_material(wall);
    draft.check.material(material, path);
    if (std::holds_alternative<PocketSpec>(wall.type) && material != WallMaterial{}) {
        draft.warn(path,
                   "nothing bounces off a pocket, so restitution and friction have no effect");
    }
    const auto build = [&](const auto& type) { return walls::build(type, draft, path); };
    if (std::optional<WallShape> shape = std::visit(build, wall.type)) {
        draft.scene.walls.push_back(
            with_material(Wall{id_of_wall(draft.scenario, index), std::move(*shape)}, material));
    }
}

void add_bounds(Draft& draft, const BoundsSpec& bounds) {
    Scene& scene = draft.scene;
    const std::size_t axes = scene.dimensions();
    const WallMaterial material = given_material(bounds);
    draft.check.material(material, "bounds");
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
            const std::string id = "xyz"[axis] + std::string(low ? "min" : "max");
            scene.walls.push_back(with_material(Wall{id, plane, WallSource::bounds}, material));
        }
    }
    if (scene.walls.size() == walls_before && material != WallMaterial{}) {
        draft.warn("bounds", "every axis is periodic, so restitution and friction have no effect");
    }
}

void check_planes_repeat(Draft& draft) {
    for (std::size_t i = 0; i < draft.scenario.walls.size(); ++i) {
        const auto* plane = std::get_if<PlaneSpec>(&draft.scenario.walls[i].type);
        if (plane == nullptr) continue;
        if (product_by_axis(plane->normal.value(), draft.scene.space.period) == Vec3{}) continue;
        draft.check.fail(KeyPath("walls", i) / "normal",
                         "a plane cannot cut across a periodic axis; make that axis not periodic");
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
