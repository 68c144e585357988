#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "carom/model/assembly/body_set.hpp"
#include "carom/model/assembly/checker.hpp"
#include "carom/model/scenario.hpp"
#include "carom/model/scene.hpp"

/// The steps by which `build_scene` turns a Scenario into a Scene. Each reports what is wrong and
/// leaves that part out, so that the later steps can still find their own problems.
namespace carom::assembly {

/// The bodies that one layout made.
struct LayoutBodies {
    BodyIndex first = 0;
    BodyIndex count = 0;
    bool apart = false;              ///< known not to overlap one another
    std::uint64_t first_number = 1;  ///< in their ids

    [[nodiscard]] BodyIndex end() const { return first + count; }
};

/// A scene under construction.
struct Draft {
    const Scenario& scenario;
    Scene& scene;
    Checker check;

    BodySpec preset;                    ///< the body keys that a table supplies
    std::vector<LayoutBodies> layouts;  ///< one for each of the scenario's
    bool all_layouts_built = true;

    /// Bodies that take up no room: pocketed, waiting, unsound or not yet placed.
    BodySet absent;

    std::map<std::string, const NamedMaterial*> materials;  ///< the scene's, by name

    /// Drives that spin each body about its own position, once that is known.
    std::set<const Drive*> uncentered;

    /// Null for an empty name.
    [[nodiscard]] const NamedMaterial* material(const std::string& name) const {
        return name.empty() ? nullptr : materials.at(name);
    }

    [[nodiscard]] bool on_table() const { return scenario.table.has_value(); }

    /// The listed body, or the layout that made it.
    [[nodiscard]] KeyPath path_of(BodyIndex body) const {
        for (std::size_t i = 0; i < layouts.size(); ++i) {
            if (body >= layouts[i].first && body < layouts[i].end()) return {"layouts", i};
        }
        return {"bodies", body};
    }

    [[nodiscard]] KeyPath position_path(BodyIndex body) const {
        return body < scenario.bodies.size() ? path_of(body) / "position" : path_of(body);
    }

    [[nodiscard]] std::string name_of(BodyIndex body) const {
        return quoted_id(scene.bodies.ids[body]);
    }

    /// The body with this id, or a problem.
    std::optional<BodyIndex> find_body(const std::string& id, const KeyPath& path) {
        const std::optional<BodyIndex> body = scene.bodies.ids.find(id);
        if (id.empty()) {
            check.fail(path, "is required");
        } else if (!body && all_layouts_built) {
            check.fail(path, "there is no body " + quoted_id(id));
        }
        return body;
    }

    void warn(const KeyPath& path, const std::string& message) {
        scene.warnings.push_back(path.text() + ": " + message);
    }
};

// In the order in which they run.
void set_world(Draft& draft);
void add_materials(Draft& draft);
void add_walls(Draft& draft);
void add_table(Draft& draft);
void add_bodies(Draft& draft);
void center_drives(Draft& draft);
void check_wall_ids(Draft& draft);
void settle_placement(Draft& draft);
void add_actions(Draft& draft);
void check_combinations(Draft& draft);

}  // namespace carom::assembly
