#include <algorithm>
#include <utility>

#include "carom/impact/squeeze.hpp"
#include "carom/impact/squeeze_friction.hpp"
#include "carom/math/constants.hpp"
#include "carom/math/processor.hpp"

// The force of a spring splits in two, as under the rigid hertz law. The part e^2 F is elastic. The
// rest acts only against closing, as friction acts only against slip, and both go no further than
// stopping what they oppose.
//
// A step first predicts its end, with loss and friction as they last were. Each contact then
// settles its impulse from the velocities at the start and at that end, which no other contact
// changes meanwhile. That keeps symmetry.
namespace carom {
namespace {

/// Friction is settled once a round changes no slip by this share of the group's highest speed.
/// What is left is made up in the next step.
constexpr double settled_slip_share = 3e-4;
constexpr int most_friction_rounds = 8;

bool are_apart(const Squeeze::Ball& a, const Squeeze::Ball& b) {
    return length_squared(b.position - a.position) > square(a.radius + b.radius);
}

}  // namespace

/// Each stage is a short loop of its own, so that the processor can work on several balls or
/// springs while it waits for a root or a quotient.
class Squeeze::Step {
public:
    Step(Squeeze& squeeze, double duration, const SqueezeSurroundings& around,
         const FrictionTable& frictions)
        : squeeze_(squeeze),
          balls_(squeeze.balls),
          springs_(squeeze.springs),
          around_(around),
          frictions_(frictions),
          duration_(duration),
          rate_(1 / duration) {}

    [[gnu::flatten]] void take() { take_inline(); }
#if CAROM_HAS_AVX2
    [[gnu::flatten]] CAROM_AVX2 void take_wide() { take_inline(); }
#endif

private:
    [[gnu::always_inline]] void take_inline() {
        for (Ball& ball : balls_) {
            ball.position += duration_ / 2 * ball.velocity;
            ball.was_pressed = std::exchange(ball.loaded_springs, 0) > 0;
        }
        find_loaded_springs();
        for (const std::uint32_t index : squeeze_.pressed_) predict_support(balls_[index]);
        for_each<&Step::apply_normal>(squeeze_.loaded_);
        for (const std::uint32_t index : squeeze_.pressed_) predict_again(balls_[index]);
        for_each<&Step::find_slips>(squeeze_.loaded_);
        squeeze_.gripping_.clear();
        for_each<&Step::slide_or_grip>(squeeze_.loaded_);
        if (!squeeze_.gripping_.empty()) settle_grips();
        for (Ball& ball : balls_) {
            if (ball.loaded_springs > 0) {
                finish_pressed(ball);
            } else {
                finish_free(ball);
            }
        }
        squeeze_.lost += lost_;
        squeeze_.time += duration_;
    }

    template <auto Stage>
    [[gnu::always_inline]] void for_each(const std::vector<std::uint32_t>& indices) {
        for (const std::uint32_t index : indices) {
            Spring& spring = springs_[index];
            (this->*Stage)(spring, balls_[spring.a], other_of(spring));
        }
    }

    [[nodiscard]] Ball& other_of(const Spring& spring) const {
        return spring.b == immovable ? squeeze_.obstacle_ : balls_[spring.b];
    }

    /// Counts a loaded spring of the ball's. The first begins its prediction.
    void press(std::uint32_t index) const {
        Ball& ball = balls_[index];
        if (ball.loaded_springs++ > 0) return;
        squeeze_.pressed_.push_back(index);
        if (!ball.was_pressed) {
            ball.friction_acceleration.clear();
            ball.friction_spin_rate.clear();
        }
        ball.start_velocity = packed(ball.velocity);
        ball.start_spin = packed(ball.spin);
        ball.conservative_kick = duration_ * packed(around_.gravity);
        ball.predicted_velocity =
            ball.start_velocity + ball.conservative_kick + duration_ * ball.friction_acceleration;
        ball.predicted_spin = ball.start_spin + duration_ * ball.friction_spin_rate;
        ball.lossy_kick.clear();
        ball.lossy_spin_kick.clear();
        ball.predicted_support = 0;
        ball.gripping_springs = 0;
    }

    void find_loaded_springs() {
        squeeze_.pressed_.clear();
        squeeze_.loaded_.clear();
        const bool is_periodic = around_.periodic_space != nullptr;
        std::uint32_t next = 0;
        for (Spring& spring : springs_) {
            const std::uint32_t index = next++;
            Ball& a = balls_[spring.a];
            if (!spring.is_loaded() && spring.offset == 0 && spring.b != immovable &&
                !is_periodic && are_apart(a, balls_[spring.b]))
                continue;
            spring.indentation = squeeze_.measure(spring, around_);
            spring.offset = std::clamp(spring.indentation.depth, 0.0, spring.offset);
            spring.indentation.depth -= spring.offset;
            if (spring.indentation.depth > 0) {
                load(spring, a, other_of(spring));
                squeeze_.loaded_.push_back(index);
            } else if (spring.is_loaded()) {
                squeeze_.end_spell(spring);
            }
        }
    }

    /// Keeps a spell's row of the log up to date, and its restitution.
    void follow_spell(Spring& spring, const Ball& a) {
        const auto [normal, depth] = spring.indentation;
        const double speed = spring.start_speed;
        if (spring.steps == 0) {
            const double since = speed * duration_ > depth ? depth / speed : duration_;
            spring.spell = {.a = a.id,
                            .other = spring.other,
                            .start = squeeze_.time + duration_ / 2 - since,
                            .point = a.position - since * a.velocity + a.radius * normal,
                            .normal = normal,
                            .mobility = spring.mobility,
                            .is_obstacle = spring.b == immovable};
            spring.loss_share = 1;
        }
        if (spring.steps < steps_of_lasting_contact && ++spring.steps == steps_of_lasting_contact)
            squeeze_.spells.push_back(spring.spell);
        if (!(speed > spring.spell.approach_speed)) return;
        spring.spell.approach_speed = speed;
        if (spring.material.restitution_curve == nullptr) return;
        const double share = square(spring.material.restitution_at(speed));
        squeeze_.lost += (std::exchange(spring.elastic_share, share) - share) *
                         spring_energy(spring.stiffness, depth - duration_ / 2 * speed);
    }

    /// Works out a spring's force in the middle of the step, and adds it to the prediction.
    void load(Spring& spring, Ball& a, Ball& b) {
        press(spring.a);
        if (spring.b != immovable) press(spring.b);
        const double depth = spring.indentation.depth;
        spring.normal = packed(spring.indentation.normal);
        spring.start_speed = dot(a.start_velocity - b.start_velocity, spring.normal);
        follow_spell(spring, a);

        spring.impulse_per_depth = duration_ * spring.stiffness * std::sqrt(depth);
        const double acting = spring.elastic_share + spring.loss_share * (1 - spring.elastic_share);
        const PackedVec3 impulse = acting * spring.impulse_per_depth * depth * spring.normal;
        a.predicted_velocity -= a.inverse_mass * impulse;
        b.predicted_velocity += b.inverse_mass * impulse;
    }

    [[nodiscard]] bool is_held(const Ball& ball, double rising) const {
        return around_.slate != nullptr && ball.position.z <= ball.radius &&
               (rising < 0 || !around_.balls_fly);
    }

    void predict_support(Ball& ball) const {
        const double rising = ball.predicted_velocity.lanes[2] - ball.predicted_support;
        const double support = is_held(ball, rising) ? -rising : 0;
        ball.predicted_velocity += (support - ball.predicted_support) * packed(unit_z);
        ball.predicted_support = support;
    }

    /// The lossy part of the force acts for the share of the step in which its contact closes, or
    /// holds the contact still if that takes less. Contacts that share a ball each stop only their
    /// share, or together they would overshoot.
    ///
    /// The force is taken where the depth is greater by h^2 / 12 times its acceleration, for a step
    /// h. That makes Verlet's method Numerov's, whose error of timing is of the fourth order.
    void apply_normal(Spring& spring, Ball& a, Ball& b) const {
        const double depth = spring.indentation.depth;
        const double whole =  // the lossy part, as a change of speed
            (1 - spring.elastic_share) * spring.impulse_per_depth * depth * spring.mobility;
        const double start = spring.start_speed;
        const double end =  // without that part
            dot(a.predicted_velocity - b.predicted_velocity, spring.normal) +
            spring.loss_share * whole;
        double share = end > 0 ? 1 : 0;
        if (start > 0 ? end < whole : end > 0 && whole > 0) {
            const int sharers = std::max(a.loaded_springs, b.loaded_springs);
            const double holding =
                whole > 0 ? spring.loss_share + (end / whole - spring.loss_share) / sharers : 0;
            share = start > 0 ? std::max(start / (start - end + whole), holding)
                              : std::min(end / (end - start), holding);
            share = std::clamp(share, 0.0, 1.0);
        }
        spring.loss_share = share;

        const double deepening = duration_ / 12 * (end - share * whole - start);
        const double full = spring.impulse_per_depth * std::max(depth + 1.5 * deepening, 0.0);
        const double elastic = spring.elastic_share * full;
        const double lossy = share * (full - elastic);
        const PackedVec3 on_a = a.inverse_mass * spring.normal;
        const PackedVec3 on_b = b.inverse_mass * spring.normal;
        a.conservative_kick -= elastic * on_a;
        b.conservative_kick += elastic * on_b;
        a.lossy_kick -= lossy * on_a;
        b.lossy_kick += lossy * on_b;

        spring.arm_share = 1 - (depth + spring.offset) / (a.radius + b.radius);
        spring.impulse = (elastic + lossy) * spring.normal;
        spring.spell.impulse += elastic + lossy;
        spring.step_friction.pressing = elastic + lossy;
    }

    /// With the normal impulses as they have been settled.
    void predict_again(Ball& ball) const {
        ball.predicted_velocity = ball.start_velocity + ball.conservative_kick + ball.lossy_kick +
                                  duration_ * ball.friction_acceleration;
        ball.predicted_support = 0;
        predict_support(ball);
        ball.friction_acceleration.clear();
        ball.friction_spin_rate.clear();
    }

    template <auto Velocity, auto Spin>
    [[nodiscard, gnu::always_inline]] static PackedVec3 slip(const Spring& spring, const Ball& a,
                                                             const Ball& b) {
        const PackedVec3 rims = a.radius * (a.*Spin) + b.radius * (b.*Spin);
        return tangential(a.*Velocity - b.*Velocity, spring.normal) +
               spring.arm_share * cross(rims, spring.normal);
    }

    [[gnu::always_inline]] void predict_slip(Spring& spring, const Ball& a, const Ball& b) const {
        spring.step_friction.end_slip =
            slip<&Ball::predicted_velocity, &Ball::predicted_spin>(spring, a, b);
    }

    [[gnu::always_inline]] void find_slips(Spring& spring, const Ball& a, const Ball& b) const {
        if (!spring.material.friction.acts()) return;
        StepFriction& friction = spring.step_friction;
        friction.start_slip = slip<&Ball::start_velocity, &Ball::start_spin>(spring, a, b);
        predict_slip(spring, a, b);
        friction.mean_speed =
            std::sqrt(length_squared(friction.start_slip + friction.end_slip)) / 2;
    }

    [[gnu::always_inline]] void slide_or_grip(Spring& spring, Ball& a, Ball& b) const {
        if (!spring.material.friction.acts()) return;
        StepFriction& friction = spring.step_friction;
        friction.limit =
            friction.pressing * frictions_.at(spring.material.friction, friction.mean_speed);
        friction.mobility =
            spring.mobility + square(spring.arm_share) * (a.inverse_inertia * square(a.radius) +
                                                          b.inverse_inertia * square(b.radius));
        if (!friction.grips()) {
            friction.slide();
            return apply_friction(spring, a, b);
        }
        friction.guess(duration_ * tangential(spring.friction, spring.normal));
        squeeze_.gripping_.push_back(static_cast<std::uint32_t>(&spring - springs_.data()));
        ++a.gripping_springs;
        if (spring.b != immovable) ++b.gripping_springs;
    }

    /// Jacobi's method, from the forces of the last step. One round is enough while they change
    /// smoothly. When a contact sticks or reverses, its force jumps, and those of its neighbours
    /// must follow within the same step.
    [[gnu::always_inline]] void settle_grips() {
        const double settled = square(settled_slip_share * squeeze_.top_speed_);
        for (int round = 1;; ++round) {
            unsettled_ = 0;
            for_each<&Step::correct_friction>(squeeze_.gripping_);
            if (unsettled_ <= settled || round == most_friction_rounds) break;
            for_each<&Step::predict_correction>(squeeze_.gripping_);
            for (const std::uint32_t index : squeeze_.pressed_) predict_support(balls_[index]);
            for_each<&Step::predict_slip>(squeeze_.gripping_);
        }
        for_each<&Step::apply_friction>(squeeze_.gripping_);
    }

    /// A ball's n gripping contacts all turn it, so together they stop a slip up to 5n/7 times as
    /// fast as one does, and each holds back by (n + 1) / 2. As each starts from its last force,
    /// that is stable while the ratio of the two is under 4/3.
    [[gnu::always_inline]] void correct_friction(Spring& spring, const Ball& a, const Ball& b) {
        const int sharers = std::max(a.gripping_springs, b.gripping_springs);
        StepFriction& friction = spring.step_friction;
        friction.correct(2.0 / (sharers + 1));
        unsettled_ =
            std::max(unsettled_, square(friction.mobility) * length_squared(friction.correction));
    }

    /// Adds the effect of an impulse or a force along the surface to two members of each ball.
    template <auto Velocity, auto Spin>
    [[gnu::always_inline]] static void add_tangential(const Spring& spring, const PackedVec3& on_b,
                                                      Ball& a, Ball& b) {
        const PackedVec3 turn = spring.arm_share * cross(spring.normal, on_b);
        a.*Velocity -= a.inverse_mass * on_b;
        b.*Velocity += b.inverse_mass * on_b;
        a.*Spin -= a.inverse_inertia * a.radius * turn;
        b.*Spin -= b.inverse_inertia * b.radius * turn;
    }

    [[gnu::always_inline]] void predict_correction(const Spring& spring, Ball& a, Ball& b) const {
        add_tangential<&Ball::predicted_velocity, &Ball::predicted_spin>(
            spring, spring.step_friction.correction, a, b);
    }

    [[gnu::always_inline]] void apply_friction(Spring& spring, Ball& a, Ball& b) const {
        const StepFriction& friction = spring.step_friction;
        spring.impulse += friction.impulse;
        spring.friction = rate_ * friction.at_end;
        add_tangential<&Ball::friction_acceleration, &Ball::friction_spin_rate>(
            spring, spring.friction, a, b);
        if (friction.swing == 0) return;
        add_tangential<&Ball::lossy_kick, &Ball::lossy_spin_kick>(
            spring, friction.impulse - friction.at_end, a, b);
    }

    void finish_pressed(Ball& ball) {
        const PackedVec3 unresisted = ball.start_velocity + ball.conservative_kick;
        const PackedVec3 kicked =
            unresisted + ball.lossy_kick + duration_ * ball.friction_acceleration;
        const PackedVec3 turned =
            ball.start_spin + ball.lossy_spin_kick + duration_ * ball.friction_spin_rate;
        Vec3 velocity = unpacked(kicked);
        Vec3 spin = unpacked(turned);
        if (meet_slate(ball, velocity, spin)) {
            ball.friction_acceleration += rate_ * (packed(horizontal(velocity - unpacked(kicked))));
            ball.friction_spin_rate += rate_ * (packed(spin) - turned);
        }
        finish(ball, unpacked(unresisted), velocity, spin);
    }

    void finish_free(Ball& ball) {
        const Vec3 unresisted = ball.velocity + duration_ * around_.gravity;
        if (ball.velocity == Vec3{} && ball.spin == Vec3{} && is_held(ball, unresisted.z)) return;
        Vec3 velocity = unresisted;
        Vec3 spin = ball.spin;
        meet_slate(ball, velocity, spin);
        finish(ball, unresisted, velocity, spin);
    }

    /// Changes the velocity and the spin that the ball is about to take. Returns whether the cloth
    /// has rubbed it and will go on doing so, as it does not after a landing.
    bool meet_slate(const Ball& ball, Vec3& velocity, Vec3& spin) const {
        if (!is_held(ball, velocity.z)) return false;
        double support = -std::exchange(velocity.z, 0);
        if (!(support > 0)) return false;
        const Slate& bed = *around_.slate;
        const double falling = -ball.velocity.z;
        if (falling > 0 && !bed.is_low_hop(0, falling)) {
            // It bounces, unless another is pressing on it.
            if (ball.loaded_springs == 0) velocity.z = bed.restitution_at(falling) * falling;
            support += velocity.z;
            squeeze_.spells.push_back({ball.id, slate, squeeze_.time + duration_ / 2,
                                       horizontal(ball.position), -unit_z, falling,
                                       support / ball.inverse_mass, ball.inverse_mass});
        }
        bed.resist(ball.radius, support, duration_, velocity, spin);
        return falling <= 0;
    }

    /// `unresisted` is the velocity that gravity and the elastic forces alone would have given it.
    void finish(Ball& ball, Vec3 unresisted, Vec3 velocity, Vec3 spin) {
        const double by_force = dot(unresisted - velocity, ball.velocity + velocity);
        const double by_torque = dot(ball.spin - spin, ball.spin + spin);
        lost_ += (by_force * ball.inverse_inertia + by_torque * ball.inverse_mass) /
                 (2 * ball.inverse_mass * ball.inverse_inertia);
        ball.velocity = velocity;
        ball.spin = spin;
        ball.position += duration_ / 2 * velocity;
    }

    Squeeze& squeeze_;
    const std::span<Ball> balls_;
    const std::span<Spring> springs_;
    const SqueezeSurroundings& around_;
    const FrictionTable& frictions_;
    const double duration_;
    const double rate_;
    double lost_ = 0;
    double unsettled_ = 0;  ///< the square of the largest change of slip in a round
};

void Squeeze::step(double duration, const SqueezeSurroundings& around) {
    static const FrictionTable frictions;
    Step step(*this, duration, around, frictions);
#if CAROM_HAS_AVX2
    if (vectors_enabled()) return step.take_wide();
#endif
    step.take();
}

}  // namespace carom
