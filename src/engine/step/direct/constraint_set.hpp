#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/direct/contact_problem.hpp"
#include "carom/engine/step/world/twist.hpp"
#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// Puts the contacts of some settled bodies as constraints, and reads the answer back.
class ConstraintSet {
public:
    /// What a constraint stands for.
    struct Source {
        enum class Type : std::uint8_t { normal, sliding, turning };

        Type type = Type::normal;
        PairIndex pair = 0;
        int place = 0;  ///< of its point in the manifold
        WorldPoint at;
        std::array<Vec3, 2> axes{};  ///< of its rows; those of turning are as long as the size
        Rows speed;                  ///< when it was listed

        /// The impulse on b, or for turning the angular impulse.
        [[nodiscard]] Vec3 vector_of(Rows rows) const {
            return rows.first * axes[0] + rows.second * axes[1];
        }
        [[nodiscard]] Rows rows_of(Vec3 vector) const {
            return {dot(vector, axes[0]), dot(vector, axes[1])};
        }
    };

    explicit ConstraintSet(World& world)
        : world_(world), problem_(ContactProblem::make(world.scene->dimensions())) {}

    /// Starts anew. `order` must be for these bodies, in this order.
    void reset(std::span<const BodyIndex> bodies, const Elimination& order);

    /// Adds the points of a pair that have a bit in `points`, with or without their friction.
    void add(PairIndex index, std::uint32_t points, bool with_friction);

    /// Sets the impulses to the manifolds' forces times `time`, and lets them act.
    void warm_start(double time);

    /// Stores the impulses in the manifolds, as the forces that give them in `time`.
    void keep_forces(double time);

    /// The change of a body's velocity and spin from all the impulses so far.
    [[nodiscard]] Twist change_of(const Body& body) const;

    [[nodiscard]] ContactProblem& problem() { return *problem_; }
    [[nodiscard]] std::size_t size() const { return sources_.size(); }
    [[nodiscard]] Constraint& constraint(std::size_t index) { return problem_->constraints[index]; }
    [[nodiscard]] const Constraint& constraint(std::size_t index) const {
        return problem_->constraints[index];
    }
    [[nodiscard]] const Source& source(std::size_t index) const { return sources_[index]; }

private:
    Constraint& add_constraint(Source source, int row_count);
    [[nodiscard]] Constraint::Jacobian jacobian(const Body& body, Vec3 force, Vec3 torque) const;

    World& world_;
    std::unique_ptr<ContactProblem> problem_;
    std::vector<Source> sources_;

    // By turn of elimination, which is each body's slot.
    std::vector<Response> responses_;
    std::vector<double> root_inverse_masses_;
};

}  // namespace carom::step
