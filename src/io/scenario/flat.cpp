#include "carom/io/scenario/flat.hpp"

#include <utility>

#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/write.hpp"
#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

/// A source that draws the radii gives its bodies their size.
void fill_in_body(BodySpec& body, const BodySpec& shared, const BodyKind& kind,
                  bool is_sized = false) {
    if (!is_sized && !body.radius && !body.shape) body.shape = shared.shape;
    if (!body.scale) body.scale = shared.scale;
    body.image.reset();
    body.is_static = kind.is_static;
    for_each_material_key([](const char* /*name*/, auto& key, const auto& value) { key = value; },
                          body, kind.material);
}

/// Everything but the bodies, with the keys that a written scenario leaves out when they are idle.
Json flat_surroundings(Scenario scenario, const Scene& scene) {
    const int dimensions = scene.dimensions();
    scenario.simulation.sample_interval = scene.settings.sample_interval;
    scenario.gravity = VectorSpec::of(scene.gravity, dimensions);
    if (scenario.bounds) scenario.bounds->periodic.resize(dimensions);

    Json document = schema::scenario()->write(scenario, dimensions);
    auto& members = std::get<Json::Object>(document.value);
    std::erase_if(members, [](const JsonMember& member) { return member.key == "defaults"; });
    for (JsonMember& member : members) {
        if (member.key != "simulation" || member.value.find("sleep") != nullptr) continue;
        member.value.add("sleep", {scene.settings.sleep});
    }
    for (const char* list : {"walls", "actions"}) {
        if (document.find(list) == nullptr) document.add(list, {Json::Array{}});
    }
    return document;
}

}  // namespace

void write_flat_scenario(const Scene& scene, const std::function<void(std::string_view)>& write) {
    Scenario scenario = listed_scenario(scene);
    std::vector<BodySpec> bodies = std::exchange(scenario.bodies, {});
    const BodySpec shared = scenario.defaults;
    for (std::size_t index = 0; index < scene.sources.size(); ++index) {
        const Source& source = scene.sources[index];
        fill_in_body(scenario.layouts.at(index).body, shared, scene.kind_of(source.first),
                     source.radii.has_value());
    }

    std::string text = "{\n  \"version\": " + std::to_string(schema::scenario_version) + ",\n";
    const Json surroundings = flat_surroundings(std::move(scenario), scene);
    for (const JsonMember& member : *surroundings.object()) {
        text += "  " + json_text(member.key) + ": " + indented_json_text(member.value, 2) + ",\n";
    }
    write(text + "  \"bodies\": [");
    for (BodySpec& body : bodies) {
        fill_in_body(body, shared, scene.kind_of(scene.bodies.ids.find(body.id).value_or(0)));
        text = &body == bodies.data() ? "\n    " : ",\n    ";
        append_json(text, schema::body()->write(body, scene.dimensions()));
        write(text);
    }
    write("\n  ]\n}\n");
}

}  // namespace carom
