#include "carom/engine/event/contact_time.hpp"

#include <optional>

#include "carom/math/polynomial.hpp"

namespace carom::event {
namespace {

/// Less than this share of the accelerations involved is rounding, as between two balls that roll
/// side by side.
constexpr double least_acceleration_share = 1e-9;

/// Prediction's test for a pressed contact is this many times stricter than the impact's, so that
/// rounding cannot schedule an impact that then finds nothing to do.
constexpr double prediction_caution = 4;

/// Touching, not closing, and not opening fast enough to part by more than the slop.
bool is_idle(const Proximity& proximity, const Tolerances& tolerances) {
    if (proximity.gap > tolerances.touching || proximity.closing_speed > tolerances.speed)
        return false;
    return proximity.closing_speed >= -tolerances.speed ||
           square(proximity.closing_speed) < 2 * proximity.closing_acceleration * tolerances.slop;
}

/// How deep an idle contact may get; nothing if it is due now.
std::optional<double> idle_depth(const Proximity& proximity, double force,
                                 const Tolerances& tolerances, double horizon) {
    if (is_pressed(proximity, prediction_caution * force, horizon / prediction_caution,
                   tolerances.slop)) {
        return std::nullopt;
    }
    return std::max(0.0, -proximity.gap) + tolerances.slop;
}

/// With offset r, relative velocity v and reach R, contact means (v.v) t^2 + 2 b t + c = 0, where
/// b = r.v and c = r.r - R^2. Its discriminant is written (v.v) R^2 - |r x v|^2, which keeps its
/// digits at any range, and the root as c / (sqrt(D) - b), which adds two positive terms.
double straight_time(Vec3 r, Vec3 v, double reach, double graze) {
    const double b = dot(r, v);
    if (b >= 0) return infinity;
    const double speed_squared = length_squared(v);
    const double discriminant = speed_squared * square(reach) - length_squared(cross(r, v));
    if (discriminant <= speed_squared * graze) return infinity;
    return std::max(0.0, (length_squared(r) - square(reach)) / (std::sqrt(discriminant) - b));
}

}  // namespace

bool is_pressed(const Proximity& proximity, double force, double time, double depth) {
    if (!(proximity.closing_acceleration > least_acceleration_share * force)) return false;
    return time * (proximity.closing_acceleration * time / 2 + proximity.closing_speed) > depth;
}

Proximity RoundContact::proximity() const {
    const double distance = length(relative.position);
    const double side = inside ? -1 : 1;
    if (distance == 0) return {.normal = unit_x, .gap = -side * reach};
    const Vec3 normal = relative.position / (side * distance);
    // Sliding past at speed u makes the distance of the centres accelerate by u^2 / distance.
    const double centripetal = length_squared(tangential(relative.velocity, normal)) / distance;
    return {normal, side * (distance - reach), -dot(relative.velocity, normal),
            -dot(relative.acceleration, normal) - side * centripetal};
}

double time_to_contact(const Proximity& flat, double force, const Tolerances& tolerances,
                       double horizon) {
    double gap = flat.gap;
    if (is_idle(flat, tolerances)) {
        const std::optional<double> depth = idle_depth(flat, force, tolerances, horizon);
        if (!depth) return 0;
        gap += *depth;
    }
    return first_fall(std::array{gap, -flat.closing_speed, -flat.closing_acceleration / 2}, horizon,
                      tolerances.rounding);
}

double time_to_contact(const RoundContact& round, double force, const Tolerances& tolerances,
                       double horizon) {
    const auto& [r, v, a] = round.relative;
    const double side = round.inside ? -1 : 1;
    double reach = round.reach;
    if (side * (length_squared(r) - square(reach + side * tolerances.touching)) <= 0) {
        if (const Proximity proximity = round.proximity(); is_idle(proximity, tolerances)) {
            const std::optional<double> depth = idle_depth(proximity, force, tolerances, horizon);
            if (!depth) return 0;
            reach -= side * *depth;
        }
    }

    // f = |r + v t + a t^2 / 2|^2 - R^2 is about 2 R times the gap.
    const double graze = 2 * reach * tolerances.rounding;
    const double c = length_squared(r) - square(reach);
    if (const double leading = length_squared(a) / 4; leading > 0) {
        return first_fall(std::array{side * c, side * 2 * dot(r, v), side * (dot(v, v) + dot(a, r)),
                                     side * dot(a, v), side * leading},
                          horizon, graze);
    }
    if (round.inside) return first_fall(std::array{-c, -2 * dot(r, v), -dot(v, v)}, horizon, graze);
    const double time = straight_time(r, v, reach, graze);
    return time <= horizon ? time : infinity;
}

}  // namespace carom::event
