#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/heap/heap_state.hpp"

namespace carom::step {

/// Some points of one contact that share a normal. Those of a concave pair, or on a circle wall,
/// may differ in theirs.
struct Link {
    std::uint32_t contact = 0;
    std::uint32_t a = 0;  ///< slots
    std::uint32_t b = 0;
    std::uint32_t count = 0;  ///< 0 once it is withdrawn
    HeapPoint* first = nullptr;
    Vec3 apart;           ///< b's move less a's, when it was found
    float slack = 0;      ///< how much deeper it could then sink before it counts as sunk
    float caution = 0;    ///< how much less it may move than a convex contact
    bool is_new = false;  ///< it had yet to bear, or to be logged

    [[nodiscard]] std::span<HeapPoint> points() const { return {first, count}; }
};

/// A contact as a damped spring (Catto 2011) of natural frequency w and damping ratio z. For an
/// effective mass m, its impulse in a substep h is p = -m h (2 z w u + w^2 x), with x the overlap
/// and u the speed. That is the fixed point of the update
///
///     p -= m (u + recovery x / h) + leak p,    leak = 1 / (2 z w h),    recovery = w h / (2 z).
///
/// Under n times its own weight a body sinks by n g / w^2, which falls as the square of h.
struct Softness {
    double rate = 0;          ///< substeps in unit time
    double fastest_push = 0;  ///< the speed at which an overlap that bears no load may be undone

    static constexpr double leak = 1 / (2 * tuning::spring_damping * tuning::spring_frequency);
    static constexpr double recovery = tuning::spring_frequency / (2 * tuning::spring_damping);
};

/// Contacts with Coulomb friction, solved by projected Gauss-Seidel, four or eight at a time.
///
/// Links are coloured so that no two of a colour share a body, and packed by colour into batches.
/// The order depends on nothing but the links, and so do the results.
class ContactRows {
public:
    [[nodiscard]] static std::unique_ptr<ContactRows> make(int dimensions);

    virtual ~ContactRows() = default;

    /// Packs the links. `ground` is the slot of fixed things. `colours` has a zero for each slot,
    /// and is left so.
    virtual void pack(const HeapState& heap, std::span<const Link> links, std::uint32_t ground,
                      std::span<std::uint64_t> colours, double substep) = 0;

    /// Lets the last forces act on the guesses for one substep.
    virtual void warm_start(HeapState& heap) = 0;

    /// One pass, in which each point may close the gap that is left to it and no more. Adds to
    /// `arrivals` each contact that looks like making an impact in the next substep.
    virtual void solve(HeapState& heap, const Softness& softness,
                       std::vector<std::uint32_t>& arrivals) = 0;

    /// The work that driven things do through the last pass's impulses, at the mean of their
    /// velocities before and after it.
    [[nodiscard]] virtual double work_of_driven(const HeapState& heap) const = 0;

    /// Keeps this share of the last pass's impulses. The velocities are left to the caller.
    virtual void scale(double share) = 0;

    /// Writes the forces and impulses to the contacts of the links that were packed.
    virtual void unpack(HeapState& heap, std::span<const Link> links, double substep) const = 0;

    /// Whether the link at this place among them has carried an impulse.
    [[nodiscard]] virtual bool has_borne(std::size_t index) const = 0;

    /// Unpacks that link alone, and leaves it out of later passes.
    virtual void withdraw(HeapState& heap, std::size_t index, const Link& link, double substep) = 0;
};

}  // namespace carom::step
