#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "carom/model/assembly/draft.hpp"

// The key `material`, and `pairs`.
namespace carom::assembly {
namespace {

/// Each name that the scenario gives, with the first place where it does.
std::map<std::string, KeyPath> material_names(const Scenario& scenario) {
    std::map<std::string, KeyPath> names;
    const auto see = [&](const std::string& name, const KeyPath& owner) {
        if (!name.empty()) names.emplace(name, owner / "material");
    };
    const auto see_body = [&](const BodySpec& body, const KeyPath& path) {
        if (body.material) see(*body.material, path);
    };
    see_body(scenario.defaults, "defaults");
    for (std::size_t i = 0; i < scenario.bodies.size(); ++i)
        see_body(scenario.bodies[i], {"bodies", i});
    for (std::size_t i = 0; i < scenario.layouts.size(); ++i) {
        see_body(scenario.layouts[i].body, KeyPath("layouts", i) / "body");
        if (const auto* file = std::get_if<FileSpec>(&scenario.layouts[i].type)) {
            for (const BodySpec& row : file->rows) see_body(row, {"layouts", i});
        }
    }
    for (const BodySpec& change : scenario.overrides) see_body(change, "bodies");
    for (std::size_t i = 0; i < scenario.walls.size(); ++i)
        see(scenario.walls[i].material, {"walls", i});
    if (scenario.bounds) see(scenario.bounds->material, "bounds");
    return names;
}

std::string known_names(const std::vector<NamedMaterial>& materials) {
    constexpr std::size_t most_shown = 12;
    if (materials.empty()) return "none has the key material";
    std::string text = "the materials are ";
    for (std::size_t i = 0; i < std::min(materials.size(), most_shown); ++i)
        text += (i == 0 ? "" : ", ") + quoted_id(materials[i].name);
    return materials.size() > most_shown ? text + ", ..." : text;
}

/// Gives each pair's rule to both of its materials.
class PairAssembler {
public:
    /// `materials` is sorted by name.
    PairAssembler(Draft& draft, std::vector<NamedMaterial>& materials)
        : draft_(draft), materials_(materials) {}

    void add(std::size_t index) {
        const PairSpec& pair = draft_.scenario.pairs[index];
        const KeyPath path("pairs", index);
        const WallMaterial values = given_material(pair);
        draft_.check.material(values, path);
        if (pair.between.size() != 2) {
            draft_.check.fail(path / "between", "needs the names of two materials, not " +
                                                    std::to_string(pair.between.size()));
            return;
        }
        NamedMaterial* a = find(pair.between[0], path / "between");
        NamedMaterial* b =
            pair.between[1] == pair.between[0] ? a : find(pair.between[1], path / "between");
        if (a == nullptr || b == nullptr) return;

        const auto [first, is_new] = listed_.emplace(std::minmax(a, b), index);
        if (!is_new) {
            draft_.check.fail(path / "between",
                              "the pair of " + quoted_id(a->name) + " and " + quoted_id(b->name) +
                                  " is listed twice: " + KeyPath("pairs", first->second).text() +
                                  " has it too");
            return;
        }
        if (!pair.collide && values != WallMaterial{})
            draft_.warn(path, "the two do not collide, so restitution and friction have no effect");
        a->rules.push_back({b, values, pair.collide});
        if (a != b) b->rules.push_back({a, values, pair.collide});
    }

private:
    NamedMaterial* find(const std::string& name, const KeyPath& path) {
        const auto found = std::ranges::lower_bound(materials_, name, {}, &NamedMaterial::name);
        if (found != materials_.end() && found->name == name) return &*found;
        draft_.check.fail(path, "unknown material " + quoted_id(name) +
                                    ": no body or wall is made of it; " + known_names(materials_));
        return nullptr;
    }

    Draft& draft_;
    std::vector<NamedMaterial>& materials_;
    std::map<std::pair<NamedMaterial*, NamedMaterial*>, std::size_t> listed_;
};

}  // namespace

void add_materials(Draft& draft) {
    const std::map<std::string, KeyPath> names = material_names(draft.scenario);
    if (names.empty() && draft.scenario.pairs.empty()) return;
    auto materials = std::make_shared<std::vector<NamedMaterial>>();
    for (const auto& [name, path] : names) materials->push_back({name, {}});

    PairAssembler pairs(draft, *materials);
    for (std::size_t i = 0; i < draft.scenario.pairs.size(); ++i) pairs.add(i);
    for (const NamedMaterial& material : *materials) {
        draft.materials.emplace(material.name, &material);
        if (!material.rules.empty()) continue;
        draft.warn(names.at(material.name),
                   quoted_id(material.name) + " is in none of the pairs, so it has no effect");
    }
    draft.scene.materials = std::move(materials);
}

}  // namespace carom::assembly
