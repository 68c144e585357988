#include "carom/io/output/summary_values.hpp"

#include <algorithm>
#include <array>

#include "carom/engine/shot_recorder.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

constexpr std::uint64_t summary_version = 1;

std::vector<std::string> ids_of_bodies(const Scene& scene, std::span<const BodyIndex> bodies) {
    std::vector<std::string> ids;
    ids.reserve(bodies.size());
    for (const BodyIndex body : bodies) ids.push_back(scene.bodies.ids[body]);
    return ids;
}

Value pocketed_ids(const Scene& scene, const Summary& summary) {
    if (!scene.table && std::ranges::none_of(scene.walls, &Wall::is_pocket)) return {};
    return ids_of_bodies(scene, summary.tally.pocketed);
}

Value shot_first_hit(const Scene& scene, const Summary& summary) {
    if (!summary.shot || summary.shot->balls_hit.empty()) return {};
    return scene.bodies.ids[summary.shot->balls_hit.front()];
}

template <std::vector<BodyIndex> Shot::*bodies>
Value shot_ids(const Scene& scene, const Summary& summary) {
    return summary.shot ? Value(ids_of_bodies(scene, *summary.shot.*bodies)) : Value();
}

Value shot_rail_after_contact(const Scene& /*scene*/, const Summary& summary) {
    return summary.shot ? Value(summary.shot->rail_after_contact) : Value();
}

Value shot_cushions(const Scene& /*scene*/, const Summary& summary) {
    if (!summary.shot || summary.shot->balls_hit.size() < 2) return {};
    return summary.shot->cushions;
}

template <Totals Summary::*moment>
Value summary_energy(const Scene& /*scene*/, const Summary& summary) {
    return (summary.*moment).energy();
}

template <Totals Summary::*moment>
Value summary_momentum(const Scene& scene, const Summary& summary) {
    return vector_value((summary.*moment).momentum, scene.dimensions());
}

template <Totals Summary::*moment>
Value summary_angular_momentum(const Scene& scene, const Summary& summary) {
    return axial_value((summary.*moment).angular_momentum, scene.dimensions());
}

template <auto member>
Value summary_tally(const Scene& /*scene*/, const Summary& summary) {
    return summary.tally.*member;
}

template <auto member>
Value summary_step_tally(const Scene& scene, const Summary& summary) {
    return scene.settings.solver == SolverKind::step ? Value(summary.tally.*member) : Value();
}

constexpr bool on_request = true;

constexpr auto all_summary_fields = std::to_array<SummaryField>({
    {"version", [](auto&, auto&) -> Value { return summary_version; }},
    {"name", [](auto& scene, auto&) -> Value { return scene.name; }},
    {"solver",
     [](auto& scene, auto&) -> Value { return std::string(name_of(scene.settings.solver)); }},
    {"impact",
     [](auto& scene, auto&) -> Value { return std::string(name_of(scene.settings.impact)); }},
    {"bodies", [](auto& scene, auto&) -> Value { return std::uint64_t{scene.body_count()}; }},
    {"time", [](auto&, auto& run) -> Value { return run.time; }},
    {"stopped", [](auto&, auto& run) -> Value { return std::string(name_of(run.stopped)); }},
    {"collisions", summary_tally<&Tally::collisions>},
    {"capped_impacts", summary_tally<&Tally::capped_impacts>},
    {"unconverged_steps", summary_step_tally<&Tally::unconverged_steps>, on_request},
    {"braked_bodies", summary_step_tally<&Tally::braked_bodies>, on_request},
    {"max_overlap", summary_tally<&Tally::max_overlap>},
    {"energy.initial", summary_energy<&Summary::initial>},
    {"energy.final", summary_energy<&Summary::final>},
    {"energy.work", summary_tally<&Tally::work>, on_request},
    {"energy.lost", summary_tally<&Tally::lost>, on_request},
    {"energy.error", [](auto&, auto& run) -> Value { return run.energy_error; }, on_request},
    {"momentum.initial", summary_momentum<&Summary::initial>},
    {"momentum.final", summary_momentum<&Summary::final>},
    {"angular_momentum.initial", summary_angular_momentum<&Summary::initial>},
    {"angular_momentum.final", summary_angular_momentum<&Summary::final>},
    {"pressure", [](auto&, auto& run) { return run.pressure ? Value(*run.pressure) : Value(); }},
    {"pocketed", pocketed_ids},
    {"shot.first_hit", shot_first_hit, on_request, ShotRecorder::applies_to},
    {"shot.balls_hit", shot_ids<&Shot::balls_hit>, on_request, ShotRecorder::applies_to},
    {"shot.rail_after_contact", shot_rail_after_contact, on_request, ShotRecorder::applies_to},
    {"shot.cushions_before_second_ball", shot_cushions, on_request, ShotRecorder::applies_to},
    {"shot.pocketed", shot_ids<&Shot::pocketed>, on_request, ShotRecorder::applies_to},
    {"digest", [](auto&, auto& run) -> Value { return digest_text(run.digest); }},
});

}  // namespace

std::span<const SummaryField> summary_fields() { return all_summary_fields; }

const SummaryField* find_summary_field(std::string_view path) {
    for (const SummaryField& field : all_summary_fields) {
        if (same_word(field.path, path)) return &field;
    }
    return nullptr;
}

std::string summary_json(const Scene& scene, const Summary& summary) {
    std::string text = "{";
    std::string_view open_group;  // paths such as "energy.final" make an object, on one line
    for (const SummaryField& field : all_summary_fields) {
        const Value value = field.read(scene, summary);
        const bool is_nothing = std::holds_alternative<std::monostate>(value);
        if (field.applies_to != nullptr ? !field.applies_to(scene) : is_nothing) continue;

        const std::string_view group = field.group();
        if (!group.empty() && group == open_group) {
            text += ", ";
        } else {
            if (!open_group.empty()) text += '}';
            text += text.size() > 1 ? ",\n  " : "\n  ";
            if (!group.empty()) text += json_text(group) + ": {";
            open_group = group;
        }
        text += json_text(field.key()) + ": ";
        append_json(text, value);
    }
    return text + (open_group.empty() ? "" : "}") + "\n}\n";
}

Value vector_value(Vec3 vector, int dimensions) {
    std::vector<double> components{vector.x, vector.y, vector.z};
    components.resize(dimensions);
    return components;
}

Value axial_value(Vec3 vector, int dimensions) {
    return dimensions == 2 ? Value(vector.z) : vector_value(vector, dimensions);
}

}  // namespace carom
