#include "carom/model/assembly/walls.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "carom/model/presets.hpp"

namespace carom::assembly {
namespace {

/// Turns a wall as written into a shape, if it is sound.
struct WallMaker {
    Draft& draft;
    KeyPath path;

    std::optional<WallShape> operator()(const PlaneSpec& plane) const {
        const bool has_point = draft.check.required(plane.point, path / "point");
        if (!draft.check.required(plane.normal, path / "normal")) return std::nullopt;
        const Vec3 normal = plane.normal.value();
        if (length_squared(normal) == 0) return refuse("normal", "must not be zero");
        if (draft.on_table() && normal.z != 0) {
            return refuse("normal", "a plane on a table must stand upright, with a level normal");
        }
        if (!has_point) return std::nullopt;
        return walls::Plane{plane.point.value(), unit(normal)};
    }

    std::optional<WallShape> operator()(const PolylineSpec& line) const {
        const std::string list = path.text() + ".points";
        std::vector<Vec3> points;
        for (std::size_t i = 0; i < line.points.size(); ++i) {
            // It stands upright, so in 3D its points need no z.
            const VectorSpec& point = line.points[i];
            const VectorSpec full = VectorSpec::of(point.value(), draft.scene.dimensions());

            if (!draft.check.required(point.count() == 2 ? full : point, {list.c_str(), i})) {
                return std::nullopt;
            }
            const Vec3 corner = horizontal(point.value());
            if (points.empty() || corner != points.back()) points.push_back(corner);
        }
        if (line.closed && points.size() > 1 && points.front() == points.back()) points.pop_back();
        if (points.size() < 2) return refuse("points", "needs at least two different points");
        const bool closed = line.closed && points.size() > 2;
        return walls::Polyline{std::move(points), closed};
    }

    std::optional<WallShape> operator()(const CircleSpec& circle) const {
        if (!is_sound_round(circle.center, circle.radius)) return std::nullopt;
        Vec3 center = circle.center.value();
        if (draft.on_table() && circle.center.count() != 3) {
            const double preset = equipment_of(draft.scenario.table->preset).ball_radius;
            center.z = draft.scenario.defaults.radius.value_or(preset);  // level with the balls
        }
        return walls::Circle{center, *circle.radius};
    }

    std::optional<WallShape> operator()(const PocketSpec& pocket) const {
        if (!is_sound_round(pocket.center, pocket.radius)) return std::nullopt;
        return walls::Pocket{pocket.center.value(), *pocket.radius};
    }

    [[nodiscard]] bool is_sound_round(const VectorSpec& center,
                                      std::optional<double> radius) const {
        const bool has_center = draft.check.required(center, path / "center");
        return draft.check.required(radius, Range::positive, path / "radius") && has_center;
    }

    [[nodiscard]] std::nullopt_t refuse(const char* key, const char* message) const {
        draft.check.fail(path / key, message);
        return std::nullopt;
    }
};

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
    if (std::optional<WallShape> shape = std::visit(WallMaker{draft, path}, wall.type)) {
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
