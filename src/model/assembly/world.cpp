#include <algorithm>
#include <functional>

#include "carom/model/assembly/draft.hpp"
#include "carom/model/assembly/traits.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/build.hpp"
#include "carom/model/limits.hpp"

// The settings and the forces, and whether the parts of a scenario go together.
namespace carom::assembly {
namespace {

constexpr double usual_duration = 10;

/// Any wider, and bodies that are plainly apart would touch.
constexpr double widest_contact_tolerance = 0.1;

/// Any deeper, and the middle of one body could reach the surface of another.
constexpr double widest_overlap_tolerance = 0.5;

void check_frames(Checker& check, double duration, double interval, const KeyPath& path) {
    if (duration == until_rest || duration <= limits::frames * interval) return;
    check.fail(path, "divides the duration into " + rounded_text(duration / interval) +
                         " frames or steps, past the limit of " + number_text(limits::frames));
}

void check_times(Checker& check, const Settings& written, const Settings& settings) {
    const std::size_t problems_before = check.problem_count();
    check.number(settings.timestep, Range::positive, "simulation.timestep");
    check.if_given(written.sample_interval, Range::positive, "simulation.sample_interval");
    check.number(settings.start_time, Range::any, "simulation.start_time");
    if (settings.duration != until_rest) {
        check.number(*settings.duration, Range::not_negative, "simulation.duration");
    }
    if (check.problem_count() > problems_before) return;

    if (written.sample_interval) {
        check_frames(check, *settings.duration, *written.sample_interval,
                     "simulation.sample_interval");
    }
    if (!written.sample_interval || settings.solver == SolverKind::step) {
        check_frames(check, *settings.duration, settings.timestep, "simulation.timestep");
    }
}

void check_efforts(Checker& check, const Settings& settings) {
    if (settings.max_iterations == 0U)
        check.fail("simulation.max_iterations", "must be at least 1");
    if (settings.max_collisions == 0U)
        check.fail("simulation.max_collisions", "must be at least 1");
    if (settings.contact_iterations == 0U) {
        check.fail("simulation.contact_iterations", "must be at least 1");
    }
    check.number(settings.rest_speed, Range::not_negative, "simulation.rest_speed");
    const KeyPath overlap = "simulation.overlap_tolerance";
    if (check.if_given(settings.overlap_tolerance, Range::positive, overlap) &&
        settings.overlap_tolerance > widest_overlap_tolerance) {
        check.fail(overlap, "must be at most " + number_text(widest_overlap_tolerance));
    }
    const KeyPath tolerance = "simulation.contact_tolerance";
    if (check.number(settings.contact_tolerance, Range::not_negative, tolerance) &&
        settings.contact_tolerance > widest_contact_tolerance) {
        check.fail(tolerance, "must be at most " + number_text(widest_contact_tolerance));
    }
}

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

void check_materials_supported(Draft& draft) {
    const Scene& scene = draft.scene;
    if (scene.table || scene.settings.solver != SolverKind::event) return;
    const auto refuse = [&](const Material& material, const std::string& owner) {
        const char* key = material.rolling_friction > 0 ? "rolling_friction" : "spinning_friction";
        draft.check.fail("simulation.solver", std::string("the event solver does not support ") +
                                                  key + ", which " + owner +
                                                  " has; use the step solver");
    };
    const auto body = first_body_whose_kind(
        scene, [](const BodyKind& kind) { return kind.material.resists_turning(); });
    if (body) return refuse(scene.kind_of(*body).material, draft.name_of(*body));
    for (const Wall& wall : scene.walls) {
        const Material material = with_material(Material{}, wall);
        if (material.resists_turning()) return refuse(material, "the wall " + quoted_id(wall.id));
    }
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

void set_world(Draft& draft) {
    const Scenario& scenario = draft.scenario;
    Checker& check = draft.check;
    if (scenario.dimensions && scenario.dimensions != draft.scene.dimensions()) {
        check.fail("dimensions", scenario.table ? "must be 3 on a table" : "must be 2 or 3");
    }
    if (check.vector(scenario.gravity, "gravity")) draft.scene.gravity = scenario.gravity.value();
    if (check.number(scenario.drag, Range::not_negative, "drag")) draft.scene.drag = scenario.drag;

    Settings& settings = draft.scene.settings = scenario.simulation;
    settings.solver = choose_solver(scenario);
    if (scenario.table && scenario.table->is_full() && !settings.impact_is_given &&
        settings.impact == Settings{}.impact) {
        settings.impact = ImpactLaw::hertz;
    }
    settings.impact_is_given = true;
    settings.sample_interval = settings.sample_interval.value_or(settings.timestep);
    settings.duration = settings.duration.value_or(scenario.table ? until_rest : usual_duration);
    check_times(check, scenario.simulation, settings);
    check_efforts(check, settings);
}

void check_combinations(Draft& draft) {
    const Scene& scene = draft.scene;
    check_shapes_supported(draft);
    check_materials_supported(draft);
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
    warn_of_idle_settings(draft);
}

}  // namespace carom::assembly
