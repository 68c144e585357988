#include "carom/engine/stroke_check.hpp"

#include <algorithm>

#include "carom/impact/cue.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/presets.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

// The cue as a rod, in metres.
constexpr double cue_length = 1.45;
constexpr double cue_radius = 0.006;

/// No cue is quite level, or it would pass through the rail on nearly every shot. A stroke with
/// less elevation than this is checked as if it had this much.
constexpr double least_elevation_deg = 5;

/// A hop higher than this share of the radius is a jump: it changes what the ball can hit.
constexpr double least_jump = 0.25;

struct CueRod {
    Vec3 tip;
    Vec3 to_butt;  ///< a unit vector
};

CueRod cue_rod(const actions::Strike& strike, const BodyState& ball, double radius) {
    const Vec3 forward = unit(horizontal(ball.velocity));
    const auto [rise, run] =
        portable::sin_cos_degrees(std::max(strike.elevation_deg, least_elevation_deg));
    const Vec3 to_butt = rise * unit_z - run * forward;
    const Vec3 across =
        strike.tip_left * cross(unit_z, forward) + strike.tip_up * (rise * forward + run * unit_z);
    return {ball.position + radius * (across + std::sqrt(1 - length_squared(across)) * to_butt),
            to_butt};
}

bool meets_ball(const CueRod& cue, Vec3 center, double radius) {
    const double along = dot(center - cue.tip, cue.to_butt);
    return along > 0 && along < cue_length &&
           length(center - cue.tip - along * cue.to_butt) < radius + cue_radius;
}

bool meets_rail(const CueRod& cue, const Table& table) {
    double along = cue_length;  // to where it crosses a nose
    for (const int axis : {0, 1}) {
        const double far_side = axis == 0 ? table.length : table.width;
        if (cue.to_butt[axis] == 0) continue;
        const double nose = cue.to_butt[axis] > 0 ? far_side : 0;
        along = std::min(along, std::max((nose - cue.tip[axis]) / cue.to_butt[axis], 0.0));
    }
    return cue.tip.z + along * cue.to_butt.z - cue_radius < table.cushion.height;
}

/// How high the ball would bounce off the slate of a `full` table.
double jump_height(const actions::Strike& strike, const Scene& scene) {
    const BodyKind& kind = scene.kind_of(strike.body);
    const double speed = strike_ball(strike, kind.mass, {{}, kind.radius}).downward_speed;
    const Cloth cloth = equipment_of(scene.table->preset, TableModel::full).table.cloth;
    return square(cloth.restitution.at(speed) * speed) / (2 * length(scene.gravity));
}

}  // namespace

void warn_of_stroke(const actions::Strike& strike, const Snapshot& state,
                    std::vector<std::string>& warnings) {
    const Scene& scene = state.scene();
    if (!scene.table || strike.speed == 0) return;
    const auto warn = [&](const std::string& what) {
        warnings.push_back("the stroke on \"" + scene.bodies.ids[strike.body] +
                           "\" at t = " + rounded_text(state.time()) + " " + what);
    };
    const double radius = scene.kind_of(strike.body).radius;
    const CueRod cue = cue_rod(strike, state.body(strike.body), radius);
    for (BodyIndex other = 0; other < scene.body_count(); ++other) {
        const BodyState body = state.body(other);
        if (other == strike.body || body.pocket ||
            !meets_ball(cue, body.position, scene.kind_of(other).radius)) {
            continue;
        }
        warn("would take the cue through the ball \"" + scene.bodies.ids[other] +
             "\"; raise its elevation_deg");
        break;
    }
    if (meets_rail(cue, *scene.table))
        warn("would take the cue through the rail; raise its elevation_deg");

    if (scene.balls_fly() || strike.elevation_deg == 0) return;
    if (const double height = jump_height(strike, scene); height > least_jump * radius) {
        warn("would jump " + rounded_text(height) +
             " m high, but balls do not leave a flat table; set table.model to full");
    }
}

}  // namespace carom
