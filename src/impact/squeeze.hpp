#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/geometry/space.hpp"
#include "carom/impact/cluster.hpp"
#include "carom/impact/slate.hpp"
#include "carom/impact/squeeze_friction.hpp"
#include "carom/math/packed_vector.hpp"

namespace carom {

/// How far one surface reaches into another; negative if they are apart.
struct Indentation {
    Vec3 normal;  ///< from the ball to the other
    double depth = 0;
};

/// What the balls of a squeeze move in.
class SqueezeSurroundings {
public:
    virtual ~SqueezeSurroundings() = default;

    /// A ball against the wall or static ball that the caller has numbered `obstacle`.
    [[nodiscard]] virtual Indentation indentation(std::uint64_t obstacle, Vec3 position,
                                                  double radius) const = 0;

    const Space* periodic_space = nullptr;  ///< null unless it repeats
    Vec3 gravity;
    const Slate* slate = nullptr;  ///< on a table
    bool balls_fly = false;        ///< or else the slate holds them down too
};

/// The work of F = k depth^1.5.
inline double spring_energy(double stiffness, double depth) {
    return depth > 0 ? 0.4 * stiffness * (depth * depth) * std::sqrt(depth) : 0;
}

/// Balls of real stiffness while they press on each other, integrated in real time.
///
/// Each contact is a Hertz spring, F = k depth^1.5 while it closes and e^2 times that while it
/// opens, with Coulomb friction. Nothing is frozen, so normals turn and gaps close. The slate is a
/// rigid support that cannot pull.
///
/// A step is one of the position Verlet method: drift, kick, drift. It starts and ends with
/// positions and velocities at one instant, so it may be cut short at any time.
/// squeeze_step.cpp has this part.
class Squeeze {
public:
    struct Ball {
        std::uint32_t id = 0;  ///< the caller's
        Vec3 position;
        Vec3 velocity;
        Vec3 spin;
        double radius = 0;
        double inverse_mass = 0;
        double inverse_inertia = 0;

        // By friction, the cloth's included, at the end of the last step, if it was pressed then.
        PackedVec3 friction_acceleration;
        PackedVec3 friction_spin_rate;

        // Within a step in which it is pressed.
        PackedVec3 start_velocity;
        PackedVec3 start_spin;
        PackedVec3 predicted_velocity;  ///< at its end, should friction and loss go on as they were
        PackedVec3 predicted_spin;
        PackedVec3 conservative_kick;  ///< the change of velocity by gravity and elastic forces
        PackedVec3 lossy_kick;         ///< by restitution, and by friction beyond its last rate
        PackedVec3 lossy_spin_kick;
        double predicted_support = 0;  ///< the change of velocity by the slate
        int loaded_springs = 0;
        int gripping_springs = 0;
        bool was_pressed = false;
    };

    /// One unbroken time of contact, or a landing on the slate: a row of the log.
    struct Spell {
        std::uint32_t a = 0;      ///< a ball's id
        std::uint64_t other = 0;  ///< a ball's id, an obstacle, or `slate`
        double start = 0;         ///< as `time` counts
        Vec3 point;               ///< at the start, like the normal
        Vec3 normal;
        double approach_speed = 0;  ///< the highest
        double impulse = 0;         ///< along the normal
        double mobility = 0;        ///< the change of closing speed for a unit impulse
        bool is_obstacle = false;
    };
    static constexpr std::uint64_t slate = ~std::uint64_t{0};

    /// A pair that touches or soon may.
    struct Spring {
        std::uint32_t a = 0;          ///< into `balls`
        std::uint32_t b = immovable;  ///< likewise
        std::uint64_t other = 0;      ///< b's id, or the obstacle
        double stiffness = 0;
        Material material;

        /// Overlap that the pair had when it was found, and that does not push.
        double offset = 0;

        // As of the middle of the last step in which it touched, or when it was last measured.
        Indentation indentation;
        double arm_share = 1;  ///< of each ball's radius, to the point of contact
        PackedVec3 impulse;    ///< on b

        // The integrator's.
        double mobility = 0;
        double frequency_factor = 0;   ///< w^10 over the energy of the contact
        double elastic_share = 1;      ///< e^2
        double loss_share = 0;         ///< how much of the rest of the force acted in the last step
        double impulse_per_depth = 0;  ///< of the whole force, over this step
        double start_speed = 0;        ///< of closing
        std::uint32_t steps = 0;       ///< in this spell; 0 while apart
        Spell spell;
        PackedVec3 normal;  ///< that of `indentation`
        StepFriction step_friction;
        PackedVec3 friction;  ///< the force on b at the end of the last step

        [[nodiscard]] bool is_loaded() const { return steps > 0; }
    };

    void clear();

    /// Adds a spring of which the caller has filled in the first group of members. Unless
    /// `is_preloaded`, any overlap becomes its `offset`.
    void add_spring(const Spring& given, const SqueezeSurroundings& around, bool is_preloaded);

    /// The length for the next step. It changes seldom, since only even steps keep the energy.
    /// Contacts are resolved as finely as if they closed at `least_speed`.
    double choose_step(double least_speed);

    void step(double duration, const SqueezeSurroundings& around);

    /// Brings the `indentation` of the springs that are not loaded up to date.
    void measure_open_springs(const SqueezeSurroundings& around);

    /// Whether no contact is loaded, and none is about to be.
    [[nodiscard]] bool is_over(const SqueezeSurroundings& around) const;

    /// Reports a spring's spell now, as for one that is taken away, and books its energy as lost.
    void release(Spring& spring, const SqueezeSurroundings& around);

    /// What the springs would give back.
    [[nodiscard]] double elastic_energy(const SqueezeSurroundings& around) const;
    [[nodiscard]] double kinetic_energy() const;

    /// The start of the earliest spell that has yet to be reported, or else `time`.
    [[nodiscard]] double earliest_unreported() const;

    /// Reports the spells that are going on, with their impulses so far.
    void report_open_spells();

    void shift_time(double by);

    std::vector<Ball> balls;
    std::vector<Spring> springs;
    double time = 0;
    double lost = 0;  ///< each impulse of restitution, friction or the slate, times its mean speed

    /// For the caller to take. A spell is reported at its end or, if it lasts, with its first part.
    std::vector<Spell> spells;

private:
    /// A spell this long is a lasting contact, some twenty times longer than an impact.
    static constexpr std::uint32_t steps_of_lasting_contact = 2048;

    [[nodiscard]] Indentation measure(const Spring& spring,
                                      const SqueezeSurroundings& around) const {
        const Ball& a = balls[spring.a];
        if (spring.b == immovable) return around.indentation(spring.other, a.position, a.radius);
        Vec3 offset = balls[spring.b].position - a.position;
        if (around.periodic_space != nullptr) offset = around.periodic_space->shortest(offset);
        const double distance = length(offset);
        return {distance > 0 ? (1 / distance) * offset : unit_x,
                a.radius + balls[spring.b].radius - distance};
    }

    [[nodiscard]] Vec3 relative_velocity(const Spring& spring) const;
    [[nodiscard]] double closing_speed(const Spring& spring) const;
    [[nodiscard]] double stored_energy(const Spring& spring,
                                       const SqueezeSurroundings& around) const;
    void end_spell(Spring& spring);

    class Step;  ///< in squeeze_step.cpp

    Ball obstacle_;  ///< stands for every one: it has no size, and nothing moves it
    std::vector<std::uint32_t> pressed_;   ///< into `balls`: those with a loaded spring
    std::vector<std::uint32_t> loaded_;    ///< into `springs`
    std::vector<std::uint32_t> gripping_;  ///< those of them that may stick or reverse
    double fastest_so_far_ = 0;
    double top_speed_ = 0;  ///< of any contact so far
    double step_ = 0;
};

}  // namespace carom
