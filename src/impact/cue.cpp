#include "carom/impact/cue.hpp"

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// `v` turned about z by the angle of the unit vector `turn`.
Vec3 turned_by(Vec3 v, Vec3 turn) { return turn.x * v + turn.y * cross(unit_z, v); }

/// A ball this near to the ghost ball's place, in radii, is there: the rest is rounding, and has no
/// direction.
constexpr double in_place_radii = 1e-9;

/// How far apart the centres of two touching balls are, seen from above.
double level_reach(const CueTarget& a, const CueTarget& b) {
    return std::sqrt(
        std::max(square(a.radius + b.radius) - square(b.position.z - a.position.z), 0.0));
}

Vec3 direction_to(Vec3 point, const CueTarget& ball) {
    const Vec3 offset = horizontal(point - ball.position);
    if (offset == Vec3{})
        throw RunError("a strike sends a ball towards the point where it already is");
    return unit(offset);
}

/// To cut a ball by c, the struck ball must pass its centre at (R1 + R2) sin c, which from a
/// distance d is an angle of asin((R1 + R2) sin c / d). Passing on the right sends it to the left,
/// and that is a positive cut.
Vec3 line_of_cut(double cut_deg, const CueTarget& struck, const CueTarget& aimed_at) {
    const Vec3 offset = horizontal(aimed_at.position - struck.position);
    if (offset == Vec3{}) return unit_x;
    const double reach = std::min(1.0, level_reach(struck, aimed_at) / length(offset));
    const double sine = reach * portable::sin_cos_degrees(cut_deg).sine;
    return turned_by(unit(offset), {std::sqrt(1 - sine * sine), -sine, 0});
}

/// Towards the ghost ball: the place where the struck ball touches the other on the side away from
/// the target.
Vec3 line_of_pot(Vec3 target, const CueTarget& struck, const CueTarget& aimed_at) {
    const Vec3 onward = direction_to(target, aimed_at);
    const Vec3 offset =
        horizontal(aimed_at.position - struck.position) - level_reach(struck, aimed_at) * onward;
    return length(offset) > in_place_radii * struck.radius ? unit(offset) : onward;
}

/// The level direction of the stroke. Like a player's first guess, it allows for neither squirt nor
/// throw.
Vec3 line_of_aim(const actions::Strike& strike, const CueTarget& struck,
                 const CueTarget& aimed_at) {
    const Vec3 line = strike.pot         ? line_of_pot(strike.pot->target, struck, aimed_at)
                      : strike.aim_at    ? line_of_cut(strike.cut_deg, struck, aimed_at)
                      : strike.aim_point ? direction_to(*strike.aim_point, struck)
                                         : direction_degrees(strike.angle_deg);
    return strike.aim_error_deg == 0 ? line
                                     : turned_by(line, direction_degrees(strike.aim_error_deg));
}

/// The direction by which the ball leaves the line of aim, away from the side of the tip
/// (Alciatore, technical proof A.31): tan = 2.5 a sqrt(1 - a^2) / (1 + m / m_end + 2.5 (1 - a^2)).
Vec3 squirt_of(double tip_left, double mass, double end_mass) {
    const double cosine_squared = 1 - tip_left * tip_left;
    return unit(Vec3{end_mass * (1 + 2.5 * cosine_squared) + mass,
                     -end_mass * 2.5 * tip_left * std::sqrt(cosine_squared), 0});
}

}  // namespace

// After Alciatore, technical proof A.30. The tip does not slip, so the impulse lies along the cue.
// A tip that is a radii to the left and b up finds the ball lighter, by 1 + 2.5 (a^2 + b^2), since
// part of the impulse turns it.
StruckMotion strike_ball(const actions::Strike& strike, double mass, const CueTarget& struck,
                         const CueTarget& aimed_at) {
    const Vec3 forward = line_of_aim(strike, struck, aimed_at);
    const auto [rise, run] = portable::sin_cos_degrees(strike.elevation_deg);
    const Vec3 left = cross(unit_z, forward);
    const Vec3 up = rise * forward + run * unit_z;

    const double a = strike.tip_left;
    const double b = strike.tip_up;
    const double speed = (1 + strike.cue.restitution) * strike.speed /
                         (1 + mass / strike.cue.mass + 2.5 * (a * a + b * b));
    return {turned_by(speed * run * forward, squirt_of(a, mass, strike.cue.end_mass)),
            2.5 * speed / struck.radius * (b * left - a * up), speed * rise};
}

}  // namespace carom
