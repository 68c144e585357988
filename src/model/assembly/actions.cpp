#include <algorithm>

#include "carom/model/assembly/aim.hpp"
#include "carom/model/assembly/body_maker.hpp"
#include "carom/model/assembly/probes.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/presets.hpp"

namespace carom::assembly {
namespace {

/// Past this offset from the centre, in radii, a real tip slips off the ball.
constexpr double miscue_offset = 0.5;

/// The ball's mass over the cue's end mass, for a typical shaft.
constexpr double end_mass_ratio = 30;

using ActionType = decltype(Action::what);

/// Turns an action as written into one that names bodies by index.
struct ActionMaker {
    Draft& draft;
    WallProbe& probe;
    KeyPath path;
    double at;

    ActionType operator()(const StrikeSpec& spec) const {
        actions::Strike strike{.speed = spec.speed.value_or(0),
                               .elevation_deg = spec.elevation_deg,
                               .tip_left = spec.tip.left,
                               .tip_up = spec.tip.up};
        draft.check.required(spec.speed, Range::not_negative, path / "speed");
        set_aim(draft, spec, path, strike);
        check_tip(spec);
        const double restitution =
            check_cue(spec.cue, strike.speed).value_or(strike.cue.restitution);

        const std::optional<BodyIndex> body = movable_body(spec.body);
        if (!body) return strike;
        const BodyKind& kind = draft.scene.kind_of(*body);
        if (!kind.is_ball()) draft.check.fail(path / "body", "only a ball can be struck");
        strike.body = *body;
        strike.cue = {spec.cue.mass.value_or(usual_cue_mass(kind.mass)),
                      spec.cue.end_mass.value_or(kind.mass / end_mass_ratio), restitution};
        return strike;
    }

    ActionType operator()(const SetSpec& spec) const {
        Checker& check = draft.check;
        actions::Set set;
        if (!spec.position && !spec.velocity && !spec.spin) {
            check.fail(path, "sets nothing; give a position, a velocity or a spin");
        }
        if (spec.position && check.vector(spec.position, path / "position")) {
            set.position = spec.position.value();
        }
        if (spec.velocity && check.vector(spec.velocity, path / "velocity")) {
            set.velocity = spec.velocity.value();
            if (draft.on_table()) check_level(draft, *set.velocity, path / "velocity");
        }
        if (spec.spin && check.spin(spec.spin, path / "spin")) set.spin = spec.spin.value();

        const std::optional<BodyIndex> body = movable_body(spec.body);
        set.body = body.value_or(0);
        if (body && set.position) place(*body, spec.position, *set.position);
        return set;
    }

    ActionType operator()(const ScaleSpeedSpec& spec) const {
        draft.check.required(spec.factor, Range::any, path / "factor");
        return actions::ScaleSpeed{spec.factor.value_or(1)};
    }

    [[nodiscard]] std::optional<BodyIndex> movable_body(const std::string& id) const {
        const std::optional<BodyIndex> body = draft.find_body(id, path / "body");
        if (body && draft.scene.kind_of(*body).is_static) {
            draft.check.fail(path / "body", quoted_id(id) + " is static, and never moves");
        }
        return body;
    }

    /// Off a table the cue is as much heavier than the ball as a pool cue is.
    [[nodiscard]] double usual_cue_mass(double ball_mass) const {
        if (draft.on_table()) return equipment_of(draft.scenario.table->preset).cue_mass;
        const Equipment pool = equipment_of(TablePreset::pool_9ft);
        return ball_mass * (pool.cue_mass / pool.ball_mass);
    }

    void check_tip(const StrikeSpec& spec) const {
        Checker& check = draft.check;
        if (!(spec.elevation_deg >= 0 && spec.elevation_deg <= 90)) {
            check.fail(path / "elevation_deg", "must be between 0 and 90");
        } else if (spec.elevation_deg > 0 && !draft.on_table()) {
            check.fail(path / "elevation_deg", "a raised cue needs a table");
        }
        const double offset = length({spec.tip.left, spec.tip.up, 0});
        if (!(offset < 1)) {
            check.fail(path / "tip",
                       "misses the ball: it is " + rounded_text(offset) + " radii from the centre");
        } else if (offset > 0 && draft.scene.dimensions() == 2) {
            check.fail(path / "tip", "an off-centre tip needs a table or 3D; in 2D, set the spin");
        } else if (offset > miscue_offset * (1 + 4 * epsilon)) {
            draft.warn(path / "tip", "is " + rounded_text(offset) +
                                         " radii from the centre; past about 0.5 a real cue slips "
                                         "(a miscue), and this one does not");
        }
    }

    /// Returns the restitution of its tip at this speed, if it has one that is sound.
    [[nodiscard]] std::optional<double> check_cue(const CueSpec& cue, double speed) const {
        draft.check.if_given(cue.mass, Range::positive, path / "cue.mass");
        draft.check.if_given(cue.end_mass, Range::not_negative, path / "cue.end_mass");
        if (!cue.restitution) return std::nullopt;
        const Restitution given(*cue.restitution, cue.restitution_curve);
        if (!draft.check.restitution(given, path / "cue.restitution")) return std::nullopt;
        return given.at(speed);
    }

    /// Where the other bodies will be is not known yet, nor, if the action waits for rest, where
    /// the walls that move will be.
    void place(BodyIndex body, const VectorSpec& written, Vec3& position) const {
        Scene& scene = draft.scene;
        const BodyKind& kind = scene.kind_of(body);
        const KeyPath here = path / "position";
        if (draft.on_table()) put_on_table(draft, written, kind.radius, here, position);
        position = scene.space.wrap(position);
        if (scene.table && !is_over_table(scene, position, kind.radius)) {
            draft.check.fail(here, "is off the table");
            return;
        }

        // How a body that is not a ball will be turned is not known either.
        const double allowed =
            allowed_overlap(kind.radius, 0, position) + (kind.is_ball() ? 0 : kind.radius);
        if (at != until_rest) probe.move_walls(at - scene.settings.start_time);
        std::swap(position, scene.bodies.positions[body]);
        const std::vector<WallOverlap>& overlaps = probe.overlaps_of(body);
        std::swap(position, scene.bodies.positions[body]);
        for (const WallOverlap& overlap : overlaps) {
            if (overlap.depth <= allowed || (at == until_rest && scene.walls[overlap.wall].moves()))
                continue;
            draft.check.fail(here, "puts " + draft.name_of(body) + " into or beyond the wall " +
                                       quoted_id(scene.walls[overlap.wall].id) + " by " +
                                       rounded_text(overlap.depth));
            return;
        }
    }
};

double time_of(Draft& draft, std::optional<double> at, const KeyPath& path) {
    const Settings& settings = draft.scene.settings;
    if (at == until_rest) return until_rest;
    if (!at || !draft.check.number(*at, Range::any, path)) return settings.start_time;
    if (*at < settings.start_time) {
        draft.check.fail(path, "is before the start_time, " + number_text(settings.start_time));
    } else if (*at > settings.start_time + *settings.duration) {
        draft.warn(path, "is after the end of the run, so this action will not happen");
    }
    return *at;
}

/// Actions at the start go first. The others are sorted by time between those that wait for rest.
void put_in_order(std::vector<Action>& actions, double start_time) {
    if (actions.size() < 2) return;
    auto first = std::stable_partition(actions.begin(), actions.end(), [&](const Action& action) {
        return action.at == start_time;
    });
    while (first != actions.end()) {
        const auto last = std::find_if(
            first, actions.end(), [](const Action& action) { return action.at == until_rest; });
        std::stable_sort(first, last, [](const Action& a, const Action& b) { return a.at < b.at; });
        first = last == actions.end() ? last : last + 1;
    }
}

}  // namespace

void add_actions(Draft& draft) {
    const std::vector<ActionSpec>& specs = draft.scenario.actions;
    WallProbe probe(draft.scene);
    for (std::size_t i = 0; i < specs.size(); ++i) {
        const KeyPath path("actions", i);
        const double at = time_of(draft, specs[i].at, path / "at");
        draft.scene.actions.push_back(
            {at, std::visit(ActionMaker{draft, probe, path, at}, specs[i].type)});
    }
    put_in_order(draft.scene.actions, draft.scene.settings.start_time);
}

}  // namespace carom::assembly
