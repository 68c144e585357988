#pragma once

#include "carom/geometry/query.hpp"
#include "carom/geometry/shapes/core.hpp"

namespace carom {

/// A point of the Minkowski difference, and where it came from: at = on_a - on_b.
struct DifferencePoint {
    Vec3 at;
    Vec3 on_a;

    [[nodiscard]] Vec3 on_b() const { return on_a - at; }
};

/// The separation of two cores, in the frame of a.
struct CoreSeparation {
    double distance;
    Vec3 normal;
    DifferencePoint witness;  ///< at = -distance * normal
    bool converged = true;
};

/// The Minkowski difference a - b of two cores, which holds the origin just when they meet. Its
/// height along a unit vector n, dot(n, support(n)), is how far the cores overlap along n.
///
/// It lives in the frame of a, so rounding follows the shapes' size and not where they are.
class Difference {
public:
    Difference(const Convex& a, const Pose& pose_a, const Convex& b, const Pose& pose_b,
               const QueryOptions& options)
        : a_(&a.core()),
          b_(&b.core()),
          pose_a_(&pose_a),
          b_in_a_{pose_a.to_local(pose_b.position), transpose(pose_a.rotation) * pose_b.rotation},
          between_(b_in_a_.to_world(b_->center) - a_->center),
          trace_(options.trace),
          is_planar_(a.dimensions() == 2) {
        // A support point and its height take a few dozen roundings at the size of the shapes, but
        // only a couple at the size of the gap between them.
        const double size =
            a_->radius + b_->radius + largest_magnitude(a_->center) + largest_magnitude(b_->center);
        noise_ = epsilon * (64 * size + 2 * largest_magnitude(between_));
        tolerance_ = noise_;
        if (is_curved()) {
            const double a_size = a_->radius + a.rounding();
            const double b_size = b_->radius + b.rounding();
            const double smaller = std::min(a_size, b_size);
            tolerance_ += options.tolerance * (smaller > 0 ? smaller : a_size + b_size);
        }
    }

    [[nodiscard, gnu::always_inline]] DifferencePoint support(Vec3 direction) const {
        const Vec3 on_a = a_->support(direction);
        const Vec3 on_b = b_->support(-transpose_times(b_in_a_.rotation, direction));
        return {on_a - b_in_a_.to_world(on_b), on_a};
    }

    [[nodiscard]] const Convex::Core& a() const { return *a_; }
    [[nodiscard]] const Convex::Core& b() const { return *b_; }
    [[nodiscard]] const Pose& b_in_a() const { return b_in_a_; }

    /// From the middle of a to the middle of b.
    [[nodiscard]] Vec3 between() const { return between_; }

    [[nodiscard]] bool is_planar() const { return is_planar_; }
    [[nodiscard]] bool is_curved() const { return a_->is_curved() || b_->is_curved(); }

    /// Lengths below this cannot be told from zero.
    [[nodiscard]] double noise() const { return noise_; }

    /// A search may stop once its bounds are this close. Polytopes are solved to rounding.
    [[nodiscard]] double tolerance() const { return tolerance_; }

    [[nodiscard]] int iterations() const { return iterations_; }

    /// A point of the difference that is nearest to `target`, which is on or near its boundary.
    [[nodiscard]] DifferencePoint nearest_to(Vec3 target, Vec3 normal) const;

    [[nodiscard]] bool is_traced() const { return trace_ != nullptr; }

    /// Counts an iteration. Its simplex, a range of points, is made only if there is a trace.
    template <class MakeSimplex>
    void end_iteration(bool expanding, MakeSimplex simplex) {
        ++iterations_;
        if (is_traced()) [[unlikely]]
            trace(expanding, simplex());
    }

private:
    void trace(bool expanding, std::span<const DifferencePoint> simplex) const;

    const Convex::Core* a_;
    const Convex::Core* b_;
    const Pose* pose_a_;
    Pose b_in_a_;
    Vec3 between_;
    const std::function<void(const TraceStep&)>* trace_;
    double noise_;
    double tolerance_;
    int iterations_ = 0;
    bool is_planar_;
};

}  // namespace carom
