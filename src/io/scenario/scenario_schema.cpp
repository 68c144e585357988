#include "carom/io/scenario/scenario_schema.hpp"

#include <algorithm>
#include <limits>

#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"
#include "carom/model/build.hpp"

namespace carom::schema {
namespace {

/// A key that is checked, but leaves nothing in the Scenario.
class CheckedKeySchema : public Schema<Scenario> {
public:
    CheckedKeySchema(void (*check)(const Input&), std::string_view schema)
        : check_(check), schema_(schema) {}

    void read(const Input& input, Scenario& /*scenario*/) const override { check_(input); }
    [[nodiscard]] Json write(const Scenario& /*scenario*/, int /*dimensions*/) const override {
        return {};
    }
    [[nodiscard]] Json json_schema(Json& /*definitions*/) const override {
        return literal(schema_);
    }

private:
    void (*check_)(const Input&);
    std::string_view schema_;
};

SchemaOf<int> dimension_count() {
    return simple<int>({
        [](const Input& input) -> std::optional<int> {
            const std::string* text = input.json().text();
            if (text != nullptr && same_word(*text, "2D")) return 2;
            if (text != nullptr && same_word(*text, "3D")) return 3;
            const std::optional<double> count = input.number();
            if (count && count != 2 && count != 3) return input.expected("2 or 3");
            return count;
        },
        [](const int& count, int) { return whole_json(count); },
        [](Json&) { return literal(R"({"enum": [2, 3]})"); },
    });
}

std::string listed_body_id(const BodySpec& spec, std::size_t index) {
    return spec.id.empty() ? "b" + std::to_string(index) : spec.id;
}

/// The key `bodies`, through which `--set` also reaches the bodies of the layouts.
class BodiesSchema : public LikeSchema<Scenario> {
public:
    BodiesSchema()
        : LikeSchema(
              key("", &Scenario::bodies, list<BodySpec>(body(), listed_body_id), "").schema) {}

protected:
    void set_part(const Route& route, const Input& input, Scenario& scenario) const override {
        const PathStep& step = route.step();
        const std::optional<std::size_t> index = listed_.find(step, scenario.bodies);
        const bool adds_one = index == scenario.bodies.size() && route.onward().arrived();
        if (scenario.layouts.empty() || adds_one || (index && index < scenario.bodies.size())) {
            return LikeSchema::set_part(route, input, scenario);
        }

        std::string id = step.name;
        if (index) {  // only the built scene knows how many bodies each layout makes
            const Scene scene = build_scene(scenario);
            if (index >= scene.body_count())
                return refuse_item(input, step, scene.body_count(), {});
            id = scene.bodies.ids[static_cast<BodyIndex>(*index)];
        }
        auto changes = std::find_if(scenario.overrides.begin(), scenario.overrides.end(),
                                    [&](const BodySpec& spec) { return spec.id == id; });
        if (changes == scenario.overrides.end()) changes = scenario.overrides.emplace(changes);
        const Input named_body = input.member(id, input.json());
        body()->set(route.onward(), named_body, *changes);
        if (!changes->id.empty() && changes->id != id) {
            named_body.fail("a layout names its own bodies; change its id_prefix");
        }
        changes->id = id;
    }

private:
    ListSchema<BodySpec> listed_{body(), listed_body_id};
};

/// The key `table`. A change to a part of a table does not bring one into being.
class TableKeySchema : public LikeSchema<Scenario> {
public:
    TableKeySchema() : LikeSchema(key("", &Scenario::table, table(), "").schema) {}

protected:
    void set_part(const Route& route, const Input& input, Scenario& scenario) const override {
        if (scenario.table || same_word(route.step().name, "preset")) {
            LikeSchema::set_part(route, input, scenario);
        } else {
            input.fail("the scenario has no table");
        }
    }
};

/// The key `expect`, which is passed over unless the reading wants it.
class ExpectKeySchema : public LikeSchema<Scenario> {
public:
    ExpectKeySchema() : LikeSchema(key("", &Scenario::expect, expectation(), "").schema) {}

    void read(const Input& input, Scenario& scenario) const override {
        if (input.reading().wants_expect) LikeSchema::read(input, scenario);
    }
};

Keys<Scenario> scenario_keys() {
    const auto read_text = [](const Input& input) { (void)input.text(); };
    return {
        {{"$schema", "Where an editor finds this schema."},
         adopt<Scenario>(new CheckedKeySchema(read_text, R"({"type": "string"})"))},
        {{"version", "Of the scenario format; 1 by default."},
         adopt<Scenario>(new CheckedKeySchema(read_version, R"({"enum": [1]})"))},
        key("name", &Scenario::name, text(), "A title, for summaries and pictures."),
        key("description", &Scenario::description, text(), "What the scenario shows."),
        key("dimensions", &Scenario::dimensions, dimension_count(),
            "By default the length of the file's vectors; 3 on a table."),
        key("simulation", &Scenario::simulation, simulation(), "How to simulate, and how long."),
        key("gravity", &Scenario::gravity, vector(), "An acceleration; none by default."),
        key("drag", &Scenario::drag, not_negative(), "k in dv/dt = -k v, for all bodies."),
        key("defaults", &Scenario::defaults, body(),
            "Body keys that apply wherever a body or a layout leaves them out."),
        key("bounds", &Scenario::bounds, bounds(), "A box, with walls xmin, xmax, ymin, ..."),
        key("walls", &Scenario::walls, wall_list(), "Obstacles, pockets and sinks."),
        key("pairs", &Scenario::pairs, list(material_pair()),
            "What holds where two named materials meet."),
        {{"table", "A billiard table, in SI units: the name of a preset, or an object."},
         adopt<Scenario>(new TableKeySchema)},
        {{"bodies", "Bodies, one by one. Each needs a position."},
         adopt<Scenario>(new BodiesSchema)},
        key("layouts", &Scenario::layouts, list(layout()), "Bodies, many at a time."),
        key("actions", &Scenario::actions, list(action()), "Things done to the bodies."),
        {{"expect", "What `carom check` requires of the run."},
         adopt<Scenario>(new ExpectKeySchema)},
    };
}

}  // namespace

void read_version(const Input& input) {
    if (input.json().is_null()) return;
    const std::optional<double> version = input.number();
    if (version > scenario_version) {
        throw InputError(input.problem("this is a version " + number_text(*version) +
                                       " scenario, and this release of carom reads only version " +
                                       std::to_string(scenario_version)));
    }
    if (version && version != scenario_version) input.expected(std::to_string(scenario_version));
}

const SchemaOf<Scenario>& scenario() {
    static const SchemaOf<Scenario> schema = object(scenario_keys());
    return schema;
}

}  // namespace carom::schema
