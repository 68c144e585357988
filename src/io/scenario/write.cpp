#include "carom/io/scenario/write.hpp"

#include <algorithm>

#include "carom/io/scenario/final_state.hpp"
#include "carom/io/scenario/load.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/model/build.hpp"

namespace carom {
namespace {

/// A scene before anything has happened.
class UnstartedRun final : public Snapshot {
public:
    explicit UnstartedRun(const Scene& scene) : scene_(scene) {}

    [[nodiscard]] const Scene& scene() const override { return scene_; }
    [[nodiscard]] double time() const override { return scene_.settings.start_time; }
    [[nodiscard]] BodyState body(BodyIndex index) const override {
        return scene_.initial_state(index);
    }
    [[nodiscard]] const Tally& tally() const override { return tally_; }

private:
    const Scene& scene_;
    Tally tally_;
};

Scenario read_back(std::string text) {
    TextSource source("the written scenario", std::move(text));
    return read_scenario(source).scenario;
}

Scenario with_bodies_listed(const Scenario& scenario, const Scene& scene) {
    Scenario listed = listed_scenario(scene);
    listed.actions = scenario.actions;
    listed.expect = scenario.expect;
    return listed;
}

/// Takes out the members of `json` that are as in `blank`, and the objects that this leaves empty.
void drop_defaults(Json& json, const Json& blank) {
    std::erase_if(std::get<Json::Object>(json.value), [&](JsonMember& member) {
        const Json* usual = blank.find(member.key);
        if (usual == nullptr) return false;
        if (member.value.object() == nullptr) return json_text(member.value) == json_text(*usual);
        drop_defaults(member.value, *usual);
        return member.value.object()->empty();
    });
}

std::string plain_text(const Scenario& scenario) {
    Json document = scenario_json(scenario);
    drop_defaults(document, scenario_json({}));
    return indented_json_text(document) + '\n';
}

/// An option can give one part of a vector and leave the rest to the defaults. A file cannot.
bool has_the_vectors_of(const Scene& scene, const std::string& text) {
    try {
        const Bodies bodies = build_scene(read_back(text)).bodies;
        return bodies.positions == scene.bodies.positions &&
               bodies.velocities == scene.bodies.velocities && bodies.spins == scene.bodies.spins;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

Json scenario_json(const Scenario& scenario) {
    const int dimensions = dimensions_of(scenario);
    Json document = schema::scenario()->write(scenario, dimensions);
    Json overrides = schema::list(schema::body())->write(scenario.overrides, dimensions);
    if (!overrides.is_null()) document.add("overrides", std::move(overrides));
    return document;
}

/// A final state drops the actions whose time has come, so all are made to wait while it is
/// written.
Scenario listed_scenario(Scene scene) {
    const std::vector<Action> actions = scene.actions;
    for (Action& action : scene.actions) action.at = until_rest;
    std::string text;
    write_final_state({}, UnstartedRun(scene), [&](std::string_view piece) { text += piece; });
    Scenario listed = read_back(std::move(text));
    for (std::size_t index = 0; index < actions.size(); ++index) {
        listed.actions.at(index).at = actions[index].at;
    }
    return listed;
}

std::string scenario_text(const Scenario& scenario, bool reads_other_files) {
    const Scene scene = build_scene(scenario);
    const bool has_images = std::ranges::any_of(
        scene.appearances, [](const Appearance& look) { return !look.image.empty(); });
    if (scenario.overrides.empty() && !reads_other_files && !has_images) {
        std::string text = plain_text(scenario);
        if (has_the_vectors_of(scene, text)) return text;
    }
    return plain_text(with_bodies_listed(scenario, scene));
}

}  // namespace carom
