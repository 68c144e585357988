#include <algorithm>
#include <functional>

#include "carom/model/assembly/clearance.hpp"
#include "carom/model/assembly/draft.hpp"
#include "carom/model/assembly/drives.hpp"
#include "carom/model/assembly/traits.hpp"
#include "carom/model/assembly/walls.hpp"

// Whether the parts of a scenario go together, and its solver takes them.
namespace carom::assembly {
namespace {

template <class Holds>
std::optional<BodyIndex> first_body_whose_kind(const Scene& scene, Holds holds) {
    if (std::none_of(scene.kinds.begin(), scene.kinds.end(), holds)) return std::nullopt;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        if (holds(scene.kind_of(body))) return body;
    }
    return std::nullopt;
}

/// Why the scene can never come to rest, or null if it might.
const char* why_never_at_rest(const Draft& draft) {
    const Scene& scene = draft.scene;
    if (scene.table) {
        const Cloth& cloth = scene.table->cloth;
        return cloth.rolling > 0 && cloth.spin_decay > 0
                   ? nullptr
                   : "the cloth's rolling and spin_decay must be above 0";
    }
    const auto halts = [](const Action& action) {
        const auto* scale = std::get_if<actions::ScaleSpeed>(&action.what);
        return scale != nullptr && scale->factor == 0 && action.at != until_rest;
    };
    const auto moves = [](const BodyKind& kind) { return kind.drive && kind.drive->moves(); };
    if (std::ranges::any_of(scene.walls, &Wall::moves) || first_body_whose_kind(scene, moves))
        return "the motion of a wall or a static body never ends";
    if (std::any_of(scene.walls.begin(), scene.walls.end(), std::mem_fn(&Wall::is_pocket))) {
        return nullptr;
    }
    if (scene.gravity == Vec3{}) {
        if (scene.drag > 0 && scene.settings.rest_speed > 0) return nullptr;
        if (std::any_of(scene.actions.begin(), scene.actions.end(), halts)) return nullptr;
        return scene.drag > 0 ? "drag alone only slows a body; give simulation.rest_speed too"
                              : "there is no table, no drag with a rest_speed, and no gravity";
    }
    if (scene.walls.empty() && !first_body_whose_kind(scene, std::mem_fn(&BodyKind::is_static))) {
        return "there is nothing for falling bodies to land on";
    }
    if (scene.drag == 0 && !traits_of(draft.scenario).lossy) return "nothing takes energy away";
    if (scene.settings.solver == SolverKind::step) return nullptr;
    return "under gravity only the step solver lets bodies settle";
}

void check_rest(Draft& draft) {
    const auto refuse_if_restless = [&](const KeyPath& path) {
        if (const char* reason = why_never_at_rest(draft)) {
            draft.check.fail(
                path, std::string("is \"rest\", but nothing here could ever stop: ") + reason);
        }
    };
    const Settings& settings = draft.scene.settings;
    if (settings.duration == until_rest && !settings.max_collisions) {
        refuse_if_restless("simulation.duration");
    }
    for (std::size_t i = 0; i < draft.scenario.actions.size(); ++i) {
        if (draft.scenario.actions[i].at == until_rest)
            refuse_if_restless(KeyPath("actions", i) / "at");
    }
}

void check_shapes_supported(Draft& draft) {
    const Scene& scene = draft.scene;
    const auto body = first_body_whose_kind(scene, std::not_fn(std::mem_fn(&BodyKind::is_ball)));
    if (!body) return;
    const std::string culprit = ", and " + draft.name_of(*body) + " is not a ball";
    if (scene.table) {
        draft.check.fail(draft.path_of(*body), "a table takes only balls" + culprit);
    } else if (scene.settings.solver == SolverKind::event) {
        draft.check.fail("simulation.solver",
                         "the event solver takes only balls" + culprit + "; use the step solver");
    }
    if (scene.settings.impact == ImpactLaw::hertz) {
        draft.check.fail("simulation.impact", "the hertz law takes only balls" + culprit);
    }
}

const char* key_against_turning(const Material& material) {
    if (!material.resists_turning()) return nullptr;
    return material.rolling_friction > 0 ? "rolling_friction" : "spinning_friction";
}

const char* key_of_drive(const Drive& drive) {
    return drive.turns() ? "motion.spin" : drive.moves() ? "motion" : "surface_velocity";
}

/// The first thing, but for shapes, that needs the step solver, and who has it; empty if none does.
std::string what_needs_steps(const Draft& draft) {
    const Scene& scene = draft.scene;
    const auto owned = [](const char* key, const std::string& owner) {
        return key + (", which " + owner) + " has";
    };
    const auto body = first_body_whose_kind(
        scene, [](const BodyKind& kind) { return kind.material.resists_turning() || kind.drive; });
    if (body) {
        const BodyKind& kind = scene.kind_of(*body);
        return owned(kind.drive ? key_of_drive(*kind.drive) : key_against_turning(kind.material),
                     draft.name_of(*body));
    }
    for (const Wall& wall : scene.walls) {
        const std::string name = "the wall " + quoted_id(wall.id);
        if (const char* key = key_against_turning(with_material(Material{}, wall)))
            return owned(key, name);
        if (std::holds_alternative<walls::Mesh>(wall.shape)) return "a mesh, which " + name + " is";
        if (!wall.drive) continue;
        if (wall.drive->surface_velocity != Vec3{}) return owned("surface_velocity", name);
        const bool is_flat = std::holds_alternative<walls::Plane>(wall.shape) || wall.is_sink();
        if (is_driven_past_pistons(*wall.drive, is_flat))
            return owned(key_of_drive(*wall.drive), name) + " (only planes and sinks may shift)";
        if (scene.drag > 0) return "drag together with " + owned("motion", name);
    }
    for (std::size_t i = 0; i < draft.scenario.pairs.size(); ++i) {
        if (const char* key =
                key_against_turning(with_material(Material{}, draft.scenario.pairs[i])))
            return owned(key, KeyPath("pairs", i).text());
    }
    return {};
}

void check_event_solver_supports(Draft& draft) {
    if (draft.on_table() || draft.scene.settings.solver != SolverKind::event) return;
    const std::string culprit = what_needs_steps(draft);
    if (culprit.empty()) return;
    draft.check.fail("simulation.solver",
                     "the event solver does not support " + culprit + "; use the step solver");
}

/// The law of a thermal wall is that of a gas of balls.
void check_thermal_walls(Draft& draft) {
    const Scene& scene = draft.scene;
    for (const Wall& wall : scene.walls) {
        if (!wall.temperature) continue;
        const std::string name = "the thermal wall " + quoted_id(wall.id);
        if (draft.on_table()) {
            draft.check.fail("walls", name + " is not supported on a table");
            return;
        }
        const auto misfit = first_body_whose_kind(scene, [&](const BodyKind& kind) {
            return !kind.is_ball() && !kind.is_static && collide(kind.material.named, wall.named);
        });
        if (!misfit) continue;
        draft.check.fail(draft.path_of(*misfit), name + " takes only balls, and " +
                                                     draft.name_of(*misfit) + " is not a ball");
        return;
    }
}

/// Balls of real stiffness meet only walls that stand still and are not thermal.
void check_surroundings_of_squeezes(Draft& draft, const std::string& owner) {
    const Scene& scene = draft.scene;
    const auto refuse_if = [&](bool is_there, const char* path, const char* what) {
        if (is_there) draft.check.fail(path, what + (" is not supported together with a " + owner));
    };
    refuse_if(std::ranges::any_of(scene.walls, &Wall::moves), "walls", "motion");
    refuse_if(scene.has_thermal_walls(), "walls", "a thermal wall");
    refuse_if(scene.has_ghost_pairs(), "pairs", "\"collide\": false");
}

void check_stiffness_supported(Draft& draft) {
    const Scene& scene = draft.scene;
    const auto elastic = first_body_whose_kind(
        scene, [](const BodyKind& kind) { return !kind.elasticity.is_rigid(); });
    if (!elastic) return;
    const std::string owner = "young_modulus, which " + draft.name_of(*elastic) + " has";
    if (scene.settings.impact != ImpactLaw::hertz)
        return draft.warn("simulation.impact", "only the hertz law uses a " + owner);

    const auto rigid = first_body_whose_kind(
        scene, [](const BodyKind& kind) { return !kind.is_static && kind.elasticity.is_rigid(); });
    if (rigid) {
        draft.check.fail(draft.path_of(*rigid),
                         draft.name_of(*rigid) + " needs a " + owner +
                             ": give one to every ball that moves, or to none");
    }
    if (scene.settings.solver == SolverKind::step) {
        draft.check.fail("simulation.solver",
                         "the step solver does not support a " + owner + "; use the event solver");
    }
    check_surroundings_of_squeezes(draft, owner);
    if (scene.drag > 0) draft.check.fail("drag", "is not supported together with a " + owner);
    const auto is_plane = [](const Wall& wall) {
        return std::holds_alternative<walls::Plane>(wall.shape);
    };
    if (scene.space.repeats() && !std::ranges::all_of(scene.walls, is_plane)) {
        draft.check.fail("walls",
                         "in a periodic box only planes are supported together with a " + owner);
    }
}

void check_table_supported(Draft& draft) {
    const Scene& scene = draft.scene;
    const Settings& written = draft.scenario.simulation;
    if (written.solver == SolverKind::step) {
        draft.check.fail("simulation.solver",
                         "the step solver does not support a table; use the event solver");
    } else if (written.solver == SolverKind::automatic && !written.continuous) {
        draft.check.fail("simulation.continuous",
                         "false needs the step solver, which does not support a table");
    }
    if (scene.drag > 0)
        draft.check.fail("drag", "is not supported on a table, which has its cloth");

    // The nose must meet the ball below its top.
    const double height = scene.table->cushion.height;
    const auto misfit = first_body_whose_kind(scene, [&](const BodyKind& kind) {
        return kind.is_ball() && !kind.is_static &&
               (2 * kind.radius <= height ||
                (scene.table->pockets && kind.radius < 2 * pocket_chink));
    });
    if (!misfit) return;
    const double radius = scene.kind_of(*misfit).radius;
    draft.check.fail(
        draft.path_of(*misfit),
        draft.name_of(*misfit) + " has a radius of " + number_text(radius) +
            (2 * radius <= height
                 ? ", and would pass under the cushion's nose; lower table.cushion.height"
                 : ", but a table with pockets needs " + number_text(2 * pocket_chink)));
}

bool has_friction(const Draft& draft) {
    const auto rubs = [](const auto& owner) { return owner.friction && owner.friction->acts(); };
    const Scene& scene = draft.scene;
    return std::ranges::any_of(scene.walls, rubs) ||
           std::ranges::any_of(draft.scenario.pairs, rubs) ||
           std::ranges::any_of(scene.kinds,
                               [](const BodyKind& kind) { return kind.material.friction.acts(); });
}

void warn_of_idle_belts(Draft& draft) {
    const Scene& scene = draft.scene;
    const auto is_belt = [](const auto& owner) {
        return owner.drive && owner.drive->surface_velocity != Vec3{};
    };
    const auto is_idle_belt = [&](const Wall& wall) { return is_belt(wall) && !wall.temperature; };
    const bool of_wall = std::ranges::any_of(scene.walls, is_idle_belt);
    if ((of_wall || std::ranges::any_of(scene.kinds, is_belt)) && !has_friction(draft))
        draft.warn(of_wall ? "walls" : "bodies", "surface_velocity has no effect without friction");
}

void warn_of_idle_settings(Draft& draft) {
    const Settings& settings = draft.scene.settings;
    if (settings.rest_speed > 0 && draft.scene.drag == 0) {
        draft.warn("simulation.rest_speed", "has no effect without drag");
    }
    if (settings.solver != SolverKind::event) return;
    if (!settings.continuous) {
        draft.warn("simulation.continuous", "has no effect: the event solver is always continuous");
    }
    if (settings.contact_iterations) {
        draft.warn("simulation.contact_iterations", "has no effect on the event solver");
    }
    if (settings.overlap_tolerance) {
        draft.warn("simulation.overlap_tolerance", "has no effect on the event solver");
    }
}

}  // namespace

void check_combinations(Draft& draft) {
    const Scene& scene = draft.scene;
    check_shapes_supported(draft);
    check_event_solver_supports(draft);
    check_thermal_walls(draft);
    check_stiffness_supported(draft);
    if (scene.table) {
        check_table_supported(draft);
    } else if (scene.settings.solver == SolverKind::event && scene.gravity != Vec3{} &&
               scene.drag > 0) {
        draft.check.fail("simulation.solver",
                         "the event solver does not support gravity together with drag; use the "
                         "step solver");
    }
    check_rest(draft);
    warn_of_idle_belts(draft);
    warn_of_idle_settings(draft);
}

}  // namespace carom::assembly
