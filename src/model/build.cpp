#include "carom/model/build.hpp"

#include "carom/model/assembly/draft.hpp"
#include "carom/model/assembly/traits.hpp"
#include "carom/model/warnings.hpp"

namespace carom {
namespace {

/// Empties a scene but keeps its memory.
void clear_scene(Scene& scene) {
    scene.bounds.reset();
    scene.table.reset();
    scene.gravity = {};
    scene.drag = 0;
    scene.walls.clear();
    scene.kinds.clear();
    scene.appearances.clear();
    scene.actions.clear();
    scene.warnings.clear();
    scene.sources.clear();
    scene.materials.reset();

    Bodies& bodies = scene.bodies;
    bodies.kinds.clear();
    bodies.positions.clear();
    bodies.velocities.clear();
    bodies.spins.clear();
    bodies.orientations.clear();
    bodies.appearances.clear();
    bodies.pocketed.clear();
    bodies.ids.clear();
}

}  // namespace

Scene build_scene(const Scenario& scenario) {
    Scene scene;
    build_scene(scenario, scene);
    return scene;
}

void build_scene(const Scenario& scenario, Scene& scene) {
    const assembly::Dimensions dimensions = assembly::find_dimensions(scenario);
    clear_scene(scene);
    scene.name = scenario.name;
    scene.description = scenario.description;
    scene.space = {.dimensions = dimensions.count};

    assembly::Draft draft{
        scenario, scene, {dimensions.count, scenario.table.has_value(), dimensions.source}};
    assembly::set_world(draft);
    assembly::add_materials(draft);
    assembly::add_walls(draft);
    assembly::add_table(draft);
    assembly::add_bodies(draft);
    assembly::center_drives(draft);
    assembly::check_wall_ids(draft);
    assembly::settle_placement(draft);
    assembly::add_actions(draft);
    assembly::check_combinations(draft);
    draft.check.throw_problems();
    merge_like_warnings(scene.warnings);
}

SolverKind choose_solver(const Scenario& scenario) {
    const Settings& settings = scenario.simulation;
    if (settings.solver != SolverKind::automatic) return settings.solver;
    if (scenario.table) return SolverKind::event;

    const assembly::Traits found = assembly::traits_of(scenario);
    if (found.elastic && settings.impact == ImpactLaw::hertz) return SolverKind::event;
    const bool settles = scenario.gravity.value() != Vec3{} && (scenario.drag > 0 || found.lossy);
    const bool needs_steps = !found.balls_only || found.has_mesh_wall || found.resists_turning ||
                             found.driven_past_pistons ||
                             (found.has_driven_wall && scenario.drag > 0) || !settings.continuous;
    return needs_steps || settles ? SolverKind::step : SolverKind::event;
}

int dimensions_of(const Scenario& scenario) { return assembly::find_dimensions(scenario).count; }

}  // namespace carom
