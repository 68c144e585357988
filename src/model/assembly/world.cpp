#include "carom/model/assembly/draft.hpp"
#include "carom/model/build.hpp"
#include "carom/model/limits.hpp"

// The settings and the forces.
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

}  // namespace carom::assembly
