#include "carom/cli/output_kinds.hpp"

#include <array>

namespace carom::cli {
namespace {

std::string_view why_no_contacts(const Scene& scene) {
    if (scene.table)
        return "is not supported on a table, where pressed balls hop; use --loads or --collisions";
    if (scene.settings.solver == SolverKind::step && !scene.settings.continuous) {
        return "is not supported with simulation.continuous false, which has no lasting contact";
    }
    return {};
}

constexpr auto all_output_kinds = std::to_array<OutputKind>({
    {"--trajectory", "Write a row for each frame and body.", OutputKind::Layout::table_of_bodies,
     [](auto& to) { return trajectory_writer(to.scene, to.file, to.format, to.options); }},
    {"--collisions", "Write a row for each contact that carried an impulse.",
     OutputKind::Layout::table_of_bodies,
     [](auto& to) { return collision_writer(to.scene, to.file, to.format, to.options.bodies); }},
    {"--totals", "Write the energy and momentum of each frame.", OutputKind::Layout::table,
     [](auto& to) { return totals_writer(to.scene, to.file, to.format); }},
    {"--contacts", "Write the force in each lasting contact, at each frame.",
     OutputKind::Layout::table_of_bodies,
     [](auto& to) { return contact_writer(to.scene, to.file, to.format, to.options.bodies); },
     why_no_contacts},
    {"--loads", "Write the mean force on each wall and static body between frames.",
     OutputKind::Layout::table, [](auto& to) { return load_writer(to.scene, to.file, to.format); }},
    {"--summary", "Write a summary of the run, as JSON.", OutputKind::Layout::document,
     [](auto& to) { return summary_writer(to.file); }},
    {"--final", "Write the end state as a scenario that runs on from there.",
     OutputKind::Layout::document, [](auto& to) { return final_state_writer(to.file); }},
});

}  // namespace

std::span<const OutputKind> output_kinds() { return all_output_kinds; }

}  // namespace carom::cli
