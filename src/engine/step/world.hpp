#pragma once

#include <memory>
#include <vector>

#include "carom/engine/step/manifold.hpp"
#include "carom/engine/step/path.hpp"

namespace carom::step {

using PairIndex = std::uint32_t;

/// A gap below this share of the size is a contact for the contact solvers. It is wide enough to
/// cover their errors, and too narrow to see.
inline constexpr double contact_slop = 1e-4;

/// Shapes that have been this share of their size apart begin a new contact when they meet again.
inline constexpr double parting_gap = 0.01;

enum class Role : std::uint8_t {
    fixed,  ///< a static body or a piece of wall
    pocketed,
    asleep,
    free,  ///< in free flight
    held,  ///< in an island
    piled,
};

constexpr bool is_awake(Role role) { return role >= Role::free; }

/// A body or a piece of wall. Times count from the start of the current stride.
struct Body {
    const Kind* kind = nullptr;
    Role role = Role::fixed;
    bool in_pile = false;     ///< stays set while the pile sleeps
    std::uint32_t slot = 0;   ///< its place in the solver that holds it
    std::uint32_t stamp = 0;  ///< changes with its path, which voids its events
    std::uint64_t visit = 0;  ///< the last search that reached it

    /// How far turning can have moved its surface since the run began, and how fast that grows.
    double swing = 0;
    double swing_rate = 0;

    Mat3 rotation = identity;  ///< at the start of the path
    Path path;
    double held_until = 0;         ///< when its island must be solved again
    std::vector<PairIndex> pairs;  ///< not kept for a fixed one
    double kinetic_integral = 0;   ///< up to the start of the path; periodic runs
    double passed_speed = 0;       ///< the closing speed that the law let pass in its last impact

    [[nodiscard]] bool moves() const { return role != Role::fixed; }
    [[nodiscard]] double swing_at(double time) const {
        return swing + swing_rate * (time - path.start);
    }
};

/// Two shapes whose shells meet, with what was last measured between them.
struct Pair {
    BodyIndex a = 0;  ///< can move
    BodyIndex b = 0;  ///< later than a, unless it is fixed
    bool in_use = false;
    bool overlaps = false;    ///< as the classic mode last found
    bool lasting = false;     ///< a contact solver keeps them apart, and no impact is looked for
    bool piled = false;       ///< the pile's solver has it in this stride
    bool logged = false;      ///< this contact has its row in the log
    bool has_points = false;  ///< the manifold is from the last measurement
    bool hollow = false;      ///< b is a bowl
    std::uint32_t stamp = 0;  ///< changes with each prediction, which voids the one before
    std::uint32_t hits = 0;   ///< impacts in this stride
    float size = 0;           ///< of the smaller; a float keeps the record to two cache lines

    double gap = 0;
    double swing = 0;  ///< of both, when measured
    Vec3 normal;
    Vec3 apart;  ///< b's position less a's, when measured
    Vec3 shift;  ///< whole periods, which take b to its image beside a
    std::unique_ptr<Manifold> manifold;

    [[nodiscard]] BodyIndex other(BodyIndex body) const { return body == a ? b : a; }
    [[nodiscard]] double slop() const { return contact_slop * size; }

    /// The most that moving b by `move` can narrow the gap. The normal is that of a plane between
    /// the two; a bowl has no such plane.
    [[nodiscard]] double narrowing(Vec3 move) const {
        return hollow ? length(move) : -dot(normal, move);
    }

    /// A lower bound on the gap, from the last measurement and the motion since.
    [[nodiscard]] double least_gap(Vec3 apart_now, double swing_now) const {
        return gap - narrowing(apart_now - apart) - (swing_now - swing);
    }
};

/// Everything that changes during a run, shared by the parts of the step solver.
///
/// A body is *settled* at a time when its path starts there. One that is not awake is always
/// settled. Functions that take a pair and no time need both its bodies settled.
struct World {
    static constexpr std::uint32_t default_iterations = 6;
    static constexpr std::uint32_t most_iterations =
        1'000'000;  ///< keeps counts of passes in an int

    const Scene* scene = nullptr;
    std::vector<Kind> kinds;
    std::vector<Body> bodies;  ///< the scene's, and then the pieces of wall
    std::vector<Pair> pairs;
    BodyIndex body_count = 0;
    double gravity = 0;  ///< its strength
    std::uint64_t searches = 0;

    /// Lays out the bodies and walls at the scene's first instant, with no pairs.
    void reset(const Scene& start);

    /// Puts a body at a state given as the scene gives it, on a path of free flight.
    void place(Body& body, const BodyState& state, double time) const;

    /// Moves the start of a body's path along it.
    void settle(Body& body, double time) const;

    /// Takes the contact forces off a settled body.
    void let_fly(Body& body) const;

    /// Brings a settled body to a dead stop.
    static void halt(Body& body, Role role);

    [[nodiscard]] Facing facing(const Pair& pair) const {
        const Body& a = bodies[pair.a];
        const Body& b = bodies[pair.b];
        return {*a.kind, a.rotation, *b.kind, b.rotation,
                b.path.from.position - a.path.from.position + pair.shift};
    }

    /// Measures the gap, and finds the contact points if it is at most `limit`.
    void measure(Pair& pair, double limit, Care care) const;

    /// Makes the contact points exact, unless nothing has moved since they were found.
    void refresh(Pair& pair) const;

    /// The speed at which the surfaces approach at a contact point.
    [[nodiscard]] double closing_speed(const Pair& pair, const Touch& touch) const {
        return dot(touch.normal, slip(pair, touch));
    }

    /// The velocity of a's surface relative to b's.
    [[nodiscard]] Vec3 slip(const Pair& pair, const Touch& touch) const {
        const State& a = bodies[pair.a].path.from;
        const State& b = bodies[pair.b].path.from;
        return a.velocity + cross(a.spin, touch.arm_a) - (b.velocity + cross(b.spin, touch.arm_b));
    }

    [[nodiscard]] Material material_of(const Pair& pair) const {
        const Material& own = bodies[pair.a].kind->material;
        const Kind& other = *bodies[pair.b].kind;
        return other.wall != nullptr ? pair_material(own, other.wall->material())
                                     : pair_material(own, other.material);
    }

    [[nodiscard]] bool is_pocket(const Pair& pair) const {
        return bodies[pair.b].kind->form == Form::pocket;
    }

    [[nodiscard]] int contact_iterations() const {
        const std::uint32_t asked = scene->settings.contact_iterations.value_or(default_iterations);
        return static_cast<int>(std::min(asked, most_iterations));
    }

    /// The widest gap at which a pair touches for the impact laws.
    [[nodiscard]] double touching_gap(const Pair& pair) const {
        return gap_within(pair, scene->settings.contact_tolerance);
    }

    /// This share of a pair's size, but no less than the rounding of its gap.
    [[nodiscard]] double gap_within(const Pair& pair, double share) const;

    /// Kinetic plus potential, the latter counted from `level`.
    [[nodiscard]] double energy_of(const Kind& kind, const State& state, Vec3 level) const;

    /// The inverse inertia of a settled body in the world's axes.
    [[nodiscard]] static Mat3 inverse_inertia_of(const Body& body) {
        const Mat3& own = body.kind->inverse_inertia;
        return body.kind->wobbles ? body.rotation * own * transpose(body.rotation) : own;
    }

    /// The integral of a body's kinetic energy of translation from the start of the run.
    [[nodiscard]] static double kinetic_integral_at(const Body& body, double time);
};

}  // namespace carom::step
