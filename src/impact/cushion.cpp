#include "carom/impact/cushion.hpp"

#include <algorithm>
#include <utility>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

// The nose of a cushion meets a ball above its equator, so the line from the centre to the contact
// tilts up by an angle whose sine is height / radius - 1. Impulses here are per unit mass. All
// three models treat the cushion as fixed and the ball as staying on the cloth, which holds for
// shots up to a few m/s; a real cushion gives way, and a real ball hops, under harder ones.
namespace carom {
namespace {

/// An impulse across the surface of a sphere changes the slip there by 1 + 5/2 times itself.
constexpr double slip_per_impulse = 3.5;

/// `mathavan` is right to about 1e-4 of the speed with the first. The second gives about 1e-3,
/// which is ten times closer than a cushion can be calibrated.
constexpr int fine_steps = 64;
constexpr int calibrated_steps = 16;

/// The constants of one bounce.
struct Rail {
    CushionModel model;
    double restitution;  ///< at the speed of this approach
    double friction;
    double cloth_friction;
    int compression_steps;  ///< of the coarser of `mathavan`'s two integrations
};

struct RailBall {
    Vec3 velocity;
    Vec3 rim;  ///< the spin times the radius

    /// The velocity of the surface along itself, in the unit direction `toward` from the centre.
    [[nodiscard]] Vec3 slip(Vec3 toward) const {
        return tangential(velocity, toward) + cross(rim, toward);
    }

    void push(Vec3 toward, Vec3 impulse) {
        velocity += impulse;
        rim += 2.5 * cross(toward, impulse);
    }

    /// Coulomb friction: at most `limit`, and no more than stops the slip.
    void apply_friction(Vec3 toward, double limit) {
        const Vec3 sliding = slip(toward);
        const double speed = length(sliding);
        push(toward,
             -(limit * slip_per_impulse < speed ? limit / speed : 1 / slip_per_impulse) * sliding);
    }

    [[nodiscard]] double twice_energy() const {
        return length_squared(velocity) + 0.4 * length_squared(rim);
    }
};

/// Han (2005), with its test for sticking corrected: one instant impulse with Coulomb friction.
double rigid_bounce(const Rail& rail, Vec3 nose, RailBall& ball) {
    const double impulse = (1 + rail.restitution) * dot(ball.velocity, nose);
    ball.apply_friction(nose, rail.friction * impulse);
    ball.velocity -= impulse * nose;
    return impulse;
}

/// The slip that is left after Stronge's compliant impact, in which the surface is a spring behind
/// a slider, so that it can store slip and give it back reversed.
///
/// In the phase T of the normal spring, the normal force is vn sin T up to pi/2, and then
/// vn cos((T - pi/2) / e). The tangential force F and the slip y obey F' = (W^2 / 3.5) y and
/// y' = -3.5 F, with F held within the friction limit. The leapfrog is good to about 1e-5 of y.
double compliant_slip(const Rail& rail, double approach_speed, double slip) {
    constexpr double frequency_ratio = 1.8;  // W, of the tangential spring to the normal one
    constexpr double stiffness = frequency_ratio * frequency_ratio / slip_per_impulse;
    constexpr int steps = 192;  // in each quarter turn of the normal force's sine
    static const portable::SineCosine turn = portable::sin_cos(pi / 2 / steps);

    double limit = 0;  // of friction, which is the sine in question
    double limit_rate = rail.friction * approach_speed;
    double force = 0;
    for (const double step : {pi / 2 / steps, rail.restitution * pi / 2 / steps}) {
        for (int i = 0; i < steps; ++i) {
            const double next_limit = turn.cosine * limit + turn.sine * limit_rate;
            limit_rate = turn.cosine * limit_rate - turn.sine * limit;
            limit = std::abs(next_limit);

            slip -= slip_per_impulse * step / 2 * force;
            force = std::clamp(force + stiffness * step * slip, -limit, limit);
            slip -= slip_per_impulse * step / 2 * force;
        }
    }
    return slip;
}

double compliant_bounce(const Rail& rail, Vec3 nose, RailBall& ball) {
    const double approach_speed = dot(ball.velocity, nose);
    const Vec3 sliding = ball.slip(nose);
    const double before = length(sliding);
    const double after = compliant_slip(rail, approach_speed, before);
    ball.push(nose, (after - before) / slip_per_impulse * unit(sliding));

    const double impulse = (1 + rail.restitution) * approach_speed;
    ball.velocity -= impulse * nose;
    return impulse;
}

/// The ball after the nose has given it a little more impulse. The nose presses it down, the slate
/// takes that, and so the cloth rubs as well.
RailBall mathavan_step(const Rail& rail, Vec3 nose, double impulse, RailBall ball) {
    ball.velocity -= impulse * horizontal(nose);
    ball.apply_friction(nose, rail.friction * impulse);
    const double pressed = impulse * nose.z - ball.velocity.z;
    ball.velocity.z = 0;
    ball.apply_friction(-unit_z, rail.cloth_friction * std::max(pressed, 0.0));
    return ball;
}

/// Mathavan, Jackson and Parkin (2010): integrates over the nose's impulse. Compression ends when
/// the approach does, and the rebound when it has done e^2 times the work of compression.
class MathavanIntegration {
public:
    MathavanIntegration(const Rail& rail, Vec3 nose, int compression_steps, const RailBall& start)
        : ball(start),
          rail_(rail),
          nose_(nose),
          step_(dot(start.velocity, nose) / (length_squared(horizontal(nose)) * compression_steps)),
          steps_left_(16 * compression_steps) {}  // friction can jam a ball under the nose

    [[nodiscard]] bool is_over() const { return steps_left_ == 0; }

    void advance() {
        if (is_over()) return;
        --steps_left_;
        const RailBall next = mathavan_step(rail_, nose_, step_, ball);
        const double from = dot(ball.velocity, nose_);
        const double to = dot(next.velocity, nose_);
        double share = 1;
        if (is_compressing_) {
            if (!(to >= 0)) share = from / (from - to);
        } else if (step_ * -(from + to) / 2 > work_) {
            // The root of -step (from x + (to - from) x^2 / 2) = work that does not cancel.
            const double left = 2 * work_ / step_;
            share = left / (std::sqrt(std::max(from * from + (from - to) * left, 0.0)) - from);
        }
        ball.velocity += share * (next.velocity - ball.velocity);
        ball.rim += share * (next.rim - ball.rim);
        impulse += share * step_;
        work_ += share * step_ * (from + dot(ball.velocity, nose_)) / 2;

        if (share != 1) {  // the compression is over, or else the rebound
            work_ *= std::exchange(is_compressing_, false) ? square(rail_.restitution) : 0;
        }
        if (!is_compressing_ && !(work_ > 0)) steps_left_ = 0;
    }

    RailBall ball;
    double impulse = 0;

private:
    const Rail& rail_;
    Vec3 nose_;
    double step_;
    int steps_left_;
    bool is_compressing_ = true;
    double work_ = 0;  ///< done so far, and then what the rebound has left to give back
};

/// The error of that integration is in proportion to its step, so two of them cancel most of it
/// (Richardson's extrapolation). Each step waits on two roots, so they run side by side.
[[gnu::flatten]] double mathavan_bounce(const Rail& rail, Vec3 nose, RailBall& ball) {
    MathavanIntegration coarse(rail, nose, rail.compression_steps, ball);
    MathavanIntegration fine(rail, nose, 2 * rail.compression_steps, ball);
    while (!coarse.is_over() || !fine.is_over()) {
        fine.advance();
        coarse.advance();
        fine.advance();
    }
    ball = {2 * fine.ball.velocity - coarse.ball.velocity, 2 * fine.ball.rim - coarse.ball.rim};
    return 2 * fine.impulse - coarse.impulse;
}

double bounce_once(const Rail& rail, Vec3 nose, RailBall& ball) {
    switch (rail.model) {
        case CushionModel::rigid: return rigid_bounce(rail, nose, ball);
        case CushionModel::compliant: return compliant_bounce(rail, nose, ball);
        default: return mathavan_bounce(rail, nose, ball);
    }
}

}  // namespace

Vec3 nose_direction(const Cushion& cushion, double radius, Vec3 normal) {
    const double sine = cushion.height / radius - 1;
    return std::sqrt(1 - sine * sine) * normal + sine * unit_z;
}

double bounce_off_cushion(const Table& table, double radius, Vec3 normal, Vec3& velocity,
                          Vec3& spin) {
    if (dot(velocity, normal) <= 0) return 0;
    const Vec3 nose = nose_direction(table.cushion, radius, normal);

    const Rail rail{table.cushion.model, table.cushion.restitution_at(dot(velocity, normal)),
                    table.cushion.friction, table.cloth.sliding,
                    table.model == TableModel::flat ? fine_steps : calibrated_steps};
    RailBall ball{horizontal(velocity), radius * spin};
    const double energy_before = ball.twice_energy();

    // Off a dead cushion the tilted impulse leaves some approach, so it strikes again, each time
    // more softly. The last trace is simply taken away.
    constexpr int most_bounces = 16;
    double impulse = 0;
    for (int i = 0; i < most_bounces && dot(ball.velocity, normal) > 0; ++i) {
        impulse += bounce_once(rail, nose, ball);
        ball.velocity.z = 0;
    }
    const double trace = std::max(dot(ball.velocity, normal), 0.0);
    ball.velocity -= trace * normal;

    // With no loss in the model, the error of an integration could otherwise be a gain.
    const double energy = ball.twice_energy();
    const double scale = energy > energy_before ? std::sqrt(energy_before / energy) : 1;
    velocity = scale * ball.velocity;
    spin = scale * ball.rim / radius;
    return impulse + trace / std::sqrt(1 - square(nose.z));
}

}  // namespace carom
