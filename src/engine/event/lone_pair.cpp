// The fast path of Impacts.

#include <algorithm>

#include "carom/engine/event/impacts.hpp"
#include "carom/impact/pair.hpp"

namespace carom::event {

/// Nearly every impact in a gas is of two balls alone. This assumes so, and lets the scans that
/// predict their next events show whether it was right. If not, or if anything else is out of the
/// ordinary, it leaves all as it was and returns false.
template <bool Plain, bool Falling>
bool Impacts::resolve_lone_pair(BodyIndex a, BodyIndex b) {
    if (!predictor_.flies_among_free(a) || !predictor_.flies_among_free(b)) return false;
    Balls& balls = world_.balls;
    const double now = world_.now;
    const Ball old_a = balls[a];
    const Ball old_b = balls[b];
    const BallKind& kind_a = balls.kind(a);
    const BallKind& kind_b = balls.kind(b);
    const auto move_up = [&](const Ball& ball) {
        const double time = now - ball.clock;
        return Falling ? BallPath{ball.position, ball.velocity, world_.scene->gravity}.after(time)
                       : BallPath{ball.position + time * ball.velocity, ball.velocity, {}};
    };
    const auto [position_a, incoming_a, acceleration_a] = move_up(old_a);
    const auto [position_b, incoming_b, acceleration_b] = move_up(old_b);
    const Vec3 offset = world_.shortest(position_b - position_a);

    // Working with the offset in place of the normal scales speeds by the distance and impulses by
    // its inverse, and needs no square root.
    const double distance_squared = length_squared(offset);
    const double reach = kind_a.radius + kind_b.radius;
    const double approach = dot(incoming_a - incoming_b, offset);
    const double speed_squared_a = length_squared(incoming_a);
    const double speed_squared_b = length_squared(incoming_b);
    const double noise_squared =
        square(closing_threshold) * std::max(speed_squared_a, speed_squared_b);
    const double touching =
        world_.scene->settings.contact_tolerance * std::min(kind_a.radius, kind_b.radius);
    if (approach <= 0 || square(approach) <= 4 * noise_squared * distance_squared ||
        distance_squared > square(reach + touching / 2) || kind_b.inverse_mass == 0) {
        return false;
    }

    const auto material_of = [&](const Ball& ball, const BallKind& kind) {
        return Plain ? Material{kind.restitution} : world_.scene->kinds[ball.kind].material;
    };
    const Material material = pair_material(material_of(old_a, kind_a), material_of(old_b, kind_b));
    const double per_distance = Plain ? 0 : 1 / std::sqrt(distance_squared);
    double restitution = material.restitution_at(approach * per_distance);
    CollapseGuard::Verdict verdict_a{};
    CollapseGuard::Verdict verdict_b{};
    if (guard_.is_needed()) {
        verdict_a = guard_.judge(world_, a, approach / reach);
        verdict_b = guard_.judge(world_, b, approach / reach);
        if (verdict_a.elastic || verdict_b.elastic) {
            if (Falling) return false;  // its contacts must hop
            restitution = 1;
        }
    }
    const double impulse = pair_impulse(
        approach, restitution, (kind_a.inverse_mass + kind_b.inverse_mass) * distance_squared);
    Vec3 velocity_a = incoming_a - (impulse * kind_a.inverse_mass) * offset;
    Vec3 velocity_b = incoming_b + (impulse * kind_b.inverse_mass) * offset;
    const bool is_rough = material.friction.acts();
    Rub friction;
    if (is_rough) {
        friction = rub(a, b, material.friction, per_distance * offset, incoming_a - incoming_b,
                       impulse * distance_squared * per_distance);
        velocity_a -= kind_a.inverse_mass * friction.impulse;
        velocity_b += kind_b.inverse_mass * friction.impulse;
    }
    if (std::min(length_squared(velocity_a), length_squared(velocity_b)) < noise_squared)
        return false;

    const double kinetic =
        Falling && world_.periodic
            ? balls.kinetic_since_change(a, now) + balls.kinetic_since_change(b, now)
            : (kind_a.mass * speed_squared_a * (now - old_a.clock) +
               kind_b.mass * speed_squared_b * (now - old_b.clock)) /
                  2;
    balls[a] = {position_a, now, velocity_a, old_a.changes + 1, old_a.kind};
    balls[b] = {position_b, now, velocity_b, old_b.changes + 1, old_b.kind};
    Event next_a;
    Event next_b;
    if (!predictor_.predict_if_alone<Falling>(a, next_a) ||
        !predictor_.predict_if_alone<Falling>(b, next_b)) {
        balls[a] = old_a;
        balls[b] = old_b;
        return false;
    }
    calendar_.schedule(a, next_a);
    calendar_.schedule(b, next_b);

    if (guard_.is_needed()) {
        guard_.record(a, verdict_a);
        guard_.record(b, verdict_b);
        lost_ += impulse * (1 - restitution) * approach / 2;  // times the mean speed of approach
    }
    if (is_rough) {
        balls.set_spin(a, friction.spin_a, now);
        balls.set_spin(b, friction.spin_b, now);
        lost_ += friction.lost;
    }
    balls.add_to_kinetic_integral(kinetic);
    ++tally_.impacts;
    ++tally_.collisions;
    tally_.virial += impulse * distance_squared;
    if (distance_squared < square(reach - tally_.max_overlap)) {
        tally_.max_overlap = std::max(tally_.max_overlap, reach - std::sqrt(distance_squared));
    }
    if (logging_) {
        const double distance = std::sqrt(distance_squared);
        log({.a = a,
             .b = b,
             .point = position_a + (kind_a.radius / distance) * offset,
             .normal = offset / distance,
             .approach_speed = approach / distance,
             .impulse = impulse * distance});
    }
    return true;
}

/// `velocity` is a's, as b sees it.
Impacts::Rub Impacts::rub(BodyIndex a, BodyIndex b, const Friction& friction, Vec3 normal,
                          Vec3 velocity, double normal_impulse) const {
    const Balls& balls = world_.balls;
    const BallKind& kind_a = balls.kind(a);
    const BallKind& kind_b = balls.kind(b);
    const Vec3 spin_a = balls.spin(a, world_.now);
    const Vec3 spin_b = balls.spin(b, world_.now);
    const Vec3 slip = tangential(velocity, normal) +
                      cross(kind_a.radius * spin_a + kind_b.radius * spin_b, normal);
    const double turning = 1 / ball_inertia_factor(world_.scene->dimensions());
    const double mobility = (kind_a.inverse_mass + kind_b.inverse_mass) * (1 + turning);
    const double coefficient = friction.fitted ? friction.at(length(slip)) : friction.coefficient;
    const Vec3 impulse = pair_friction_impulse(slip, mobility, coefficient * normal_impulse);
    const Vec3 twist = turning * cross(normal, impulse);
    return {impulse, spin_a - kind_a.inverse_mass / kind_a.radius * twist,
            spin_b - kind_b.inverse_mass / kind_b.radius * twist,
            dot(impulse, slip - mobility / 2 * impulse)};
}

void Impacts::choose_lone_pair() {
    const Balls& balls = world_.balls;
    const bool plain = std::ranges::none_of(world_.scene->kinds, [](const BodyKind& kind) {
        return kind.material.friction.acts() || kind.material.restitution_curve != nullptr ||
               kind.material.named != nullptr;
    });
    resolve_lone_pair_ = nullptr;
    if (world_.scene->drag > 0 || rules_.max_iterations == 0U) return;
    if (balls.fall_together()) {
        resolve_lone_pair_ = plain ? &Impacts::resolve_lone_pair<true, true>
                                   : &Impacts::resolve_lone_pair<false, true>;
    } else if (!balls.paths_curve() && (plain || balls.size() > few_balls)) {
        resolve_lone_pair_ = plain ? &Impacts::resolve_lone_pair<true, false>
                                   : &Impacts::resolve_lone_pair<false, false>;
    }
}

}  // namespace carom::event
