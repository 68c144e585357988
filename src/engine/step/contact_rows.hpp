#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/world.hpp"

namespace carom::step {

/// A velocity and a spin, or a move and a turn.
///
/// The angular part is *whitened*: with L L^T the inverse inertia, the spin is L times it. In those
/// coordinates a contact's lever arm and the body's response to it are the same vector, so the
/// solver needs no matrices.
struct Twist {
    Vec3 linear;
    Vec3 angular;
};

constexpr Twist operator+(const Twist& a, const Twist& b) {
    return {a.linear + b.linear, a.angular + b.angular};
}
constexpr Twist operator-(const Twist& a, const Twist& b) {
    return {a.linear - b.linear, a.angular - b.angular};
}
constexpr Twist operator*(double s, const Twist& a) { return {s * a.linear, s * a.angular}; }

/// How a body answers an impulse. All zeros for one that is fixed.
struct Response {
    double inverse_mass = 0;
    Mat3 root;  ///< L, in the world's axes

    [[nodiscard]] static Response of(const Body& body) {
        const Mat3& own = body.kind->inverse_inertia_root;
        return {body.kind->inverse_mass, body.kind->wobbles ? body.rotation * own : own};
    }

    /// L^T I w undoes L, as far as the body can be turned at all.
    [[nodiscard]] Vec3 whitened(const Body& body, Vec3 spin) const {
        const Kind& kind = *body.kind;
        const Vec3 own = kind.wobbles ? transpose_times(body.rotation, spin) : spin;
        return transpose_times(kind.inverse_inertia_root, kind.inertia * own);
    }
};

/// Some points of one pair that share a normal.
struct Link {
    PairIndex pair = 0;
    std::uint32_t a = 0;  ///< slots: into the twists and responses
    std::uint32_t b = 0;
    std::uint32_t points = 0;  ///< one bit for each point of the manifold
};

/// Appends the links for these points of a pair. In a bowl each point has a normal of its own.
void add_links(const Pair& pair, const Link& link, std::vector<Link>& links);

/// What is asked of one contact point, and afterwards what it carried.
struct PointLoad {
    Touch touch;
    double allowance = 0;  ///< the speed at which it may close; in `substep`, its gap
    double least = 0;      ///< the least normal impulse; must be 0 for `substep`
    double impulse = 0;    ///< along the normal; the solve starts from it
    Vec3 friction;         ///< the tangential impulse on b, likewise
    double total = 0;      ///< the normal impulses of all substeps
};

struct LinkLoad {
    double friction_coefficient = 0;
    std::array<PointLoad, Manifold::capacity> points;  ///< by their places in the manifold
};

/// Single passes that each start from the last one's impulses would set a deep pile fluttering. So
/// in a substep a contact forgets a share of its impulse, and makes that up by pushing out a
/// smaller share of its overlap: a damped spring (Catto 2011). Under n times its own weight a body
/// then sinks by (leak / recovery) n g / rate^2.
struct Softness {
    static constexpr double leak = 0.06;
    static constexpr double recovery = 0.045;

    double rate = 0;          ///< substeps in unit time
    double fastest_push = 0;  ///< the speed at which an overlap that bears no load may be undone
};

/// Fills in the touches of a link's points and its coefficient of friction.
void describe_link(const World& world, const Link& link, LinkLoad& load);

/// Stores a link's impulses in its manifold, as forces.
void keep_forces(Pair& pair, const Link& link, const LinkLoad& load, double force_per_impulse);

/// Contacts with Coulomb friction, solved by projected Gauss-Seidel, several at a time.
///
/// Links are coloured so that no two of a colour share a body, and packed by colour into batches.
/// The order depends on nothing but the links, and so do the results.
class ContactRows {
public:
    using Describe = std::function<void(const Link&, LinkLoad&)>;
    using Report = std::function<void(const Link&, const LinkLoad&)>;

    /// Always four at a time: `converge` sums by lane, so its bits would depend on their number.
    [[nodiscard]] static std::unique_ptr<ContactRows> for_islands(int dimensions);

    /// Four or eight at a time, as the processor allows. Not for `converge`.
    [[nodiscard]] static std::unique_ptr<ContactRows> for_piles(int dimensions);

    virtual ~ContactRows() = default;

    /// `ground` is the slot of all fixed things. `colours` has a zero for each slot, and is left
    /// so.
    virtual void build(const World& world, std::span<const Link> links,
                       std::span<const Response> responses, std::uint32_t ground,
                       std::span<std::uint64_t> colours, const Describe& describe) = 0;

    /// Adds the effect of the present impulses.
    virtual void apply(std::span<Twist> velocities) = 0;

    /// One pass, in which each point may close the gap that `moves` has left it.
    virtual void substep(std::span<Twist> velocities, std::span<const Twist> moves,
                         const Softness& softness) = 0;

    /// Passes until no point's velocity changes by more than `tolerance`, or `most_passes` are
    /// spent. Returns the last such change.
    virtual double converge(std::span<Twist> velocities, double tolerance, int most_passes) = 0;

    /// Gives each link's `impulse`, `friction` and `total`, and starts the totals anew.
    virtual void collect(const Report& report) = 0;
};

}  // namespace carom::step
