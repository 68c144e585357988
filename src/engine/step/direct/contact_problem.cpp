#include "carom/engine/step/direct/contact_problem.hpp"

#include <algorithm>
#include <numeric>

#include "carom/engine/step/tuning.hpp"
#include "carom/math/constants.hpp"

namespace carom::step {
namespace {

/// An allowed impulse, and its derivative by the one that was projected: a symmetric matrix.
struct Projection {
    Rows impulse;
    double first = 0;
    double mixed = 0;
    double second = 0;

    [[nodiscard]] Rows times(Rows rows) const {
        return {first * rows.first + mixed * rows.second,
                mixed * rows.first + second * rows.second};
    }
};

Projection unchanged(Rows impulse) { return {impulse, 1, 0, 1}; }

/// On the rim of the friction disc an impulse can only turn, which it does by this `slope`.
Projection on_rim(Rows direction, double limit, double slope) {
    return {limit * direction, slope * square(direction.second),
            -slope * direction.first * direction.second, slope * square(direction.first)};
}

Projection project(const Constraint& constraint, Rows impulse, double limit) {
    if (constraint.is_normal()) return impulse.first > 0 ? unchanged(impulse) : Projection{};
    if (limit <= 0) return {};
    if (dot(impulse, impulse) <= square(limit)) return unchanged(impulse);
    const double size = length(impulse);
    return on_rim(1 / size * impulse, limit, limit / size);
}

/// For bodies with N degrees of freedom.
template <int N>
class NewtonSolver final : public ContactProblem {
public:
    void reset(const Elimination& order, std::span<const double> root_inverse_masses) override {
        order_ = &order;
        root_inverse_masses_ = root_inverse_masses;
        constraints.clear();
        change_.assign(order.size() * N, 0);
    }

    void apply_impulses() override {
        step_.assign(change_.size(), 0);
        for (const Constraint& constraint : constraints)
            push(constraint, constraint.impulse, step_);
        advance_by_step();
    }

    Outcome solve(double tolerance, int most_iterations, double most_work) override {
        begin();
        double error = largest_error(false);
        double best = error;
        double penalty = tuning::first_penalty;
        int stalls = 0;
        while (error > tolerance && stalls < tuning::most_stalls && iterations_ < most_iterations &&
               work_ < most_work) {
            follow_normal_impulses();
            const int before = iterations_;
            if (!minimise(penalty, tolerance, error) && penalty > tuning::softest_penalty) {
                penalty = std::max(tuning::softest_penalty, penalty / tuning::penalty_factor);
                continue;
            }
            adopt(&Scratch::trial);
            const bool was_easy = iterations_ - before <= tuning::most_line_searches / 2;
            if (was_easy && largest_error(true) * tuning::penalty_factor > error)
                penalty = std::min(tuning::stiffest_penalty, penalty * tuning::penalty_factor);

            error = largest_error(false);
            // An error that no update lowers is the rounding, or a slight contradiction in a jam.
            const bool is_fair = best <= tuning::failed_solve / tuning::solve_tolerance * tolerance;
            stalls = is_fair && error > tuning::stalled_error * best ? stalls + 1 : 0;
            if (error >= best) continue;
            best = error;
            for (std::size_t k = 0; k < scratch_.size(); ++k)
                scratch_[k].best = constraints[k].impulse;
        }
        if (!(error <= best)) adopt(&Scratch::best);
        return {best, work_};
    }

    Outcome relax(double tolerance) override {
        begin();
        const double error = largest_error(false);
        if (error > tolerance && minimise(tuning::first_penalty, tolerance, error))
            adopt(&Scratch::trial);
        return {largest_error(false), work_};
    }

    [[nodiscard]] Constraint::Jacobian change_of(std::uint32_t turn) const override {
        Constraint::Jacobian change{};
        std::copy_n(&change_[turn * N], N, change.begin());
        return change;
    }

private:
    /// What a solve keeps for each constraint.
    struct Scratch {
        double mass = 0;   ///< effective, as if the two bodies touched nothing else
        double limit = 0;  ///< of friction, held through an update
        double lag = 0;    ///< how far the last limit was from what the normal impulses allowed
        Rows best;
        Rows trial;  ///< q
        Rows speed;  ///< u + J x
        Rows slope;  ///< J times the Newton step
        Projection projection;
    };

    [[nodiscard]] static Rows speed_from(const Constraint& constraint, std::span<const double> x) {
        const auto of_row = [&](int row) {
            const auto part = [&](const Constraint::Jacobian& jacobian, std::uint32_t turn) {
                return std::inner_product(jacobian.begin(), jacobian.begin() + N, &x[turn * N],
                                          0.0);
            };
            const double speed = part(constraint.on_a[row], constraint.a);
            if (constraint.b == Constraint::ground) return speed;
            return speed + part(constraint.on_b[row], constraint.b);
        };
        return {of_row(0), constraint.row_count == 2 ? of_row(1) : 0};
    }

    static void push(const Constraint& constraint, Rows impulse, std::span<double> x) {
        for (int row = 0; row < constraint.row_count; ++row) {
            const double size = row == 0 ? impulse.first : impulse.second;
            for (int k = 0; k < N; ++k) x[constraint.a * N + k] += size * constraint.on_a[row][k];
            if (constraint.b == Constraint::ground) continue;
            for (int k = 0; k < N; ++k) x[constraint.b * N + k] += size * constraint.on_b[row][k];
        }
    }

    void advance_by_step() {
        for (Constraint& constraint : constraints)
            constraint.speed = constraint.speed + speed_from(constraint, step_);
        for (std::size_t k = 0; k < change_.size(); ++k) change_[k] += step_[k];
    }

    /// Velocities always come from impulses, so that momentum is kept whatever the error.
    void adopt(Rows Scratch::*impulses) {
        step_.assign(change_.size(), 0);
        for (std::size_t k = 0; k < scratch_.size(); ++k) {
            push(constraints[k], scratch_[k].*impulses - constraints[k].impulse, step_);
            constraints[k].impulse = scratch_[k].*impulses;
        }
        advance_by_step();
    }

    void begin() {
        scratch_.resize(constraints.size());
        for (std::size_t k = 0; k < scratch_.size(); ++k) {
            const Constraint& constraint = constraints[k];
            double mobility = 0;
            for (int row = 0; row < constraint.row_count; ++row) {
                for (int i = 0; i < N; ++i)
                    mobility += square(constraint.on_a[row][i]) + square(constraint.on_b[row][i]);
            }
            // A body that cannot turn about an axis takes no torque about it.
            scratch_[k] = {.mass = mobility > 0 ? constraint.row_count / mobility : 0,
                           .best = constraint.impulse};
        }
        iterations_ = updates_ = 0;
        relaxation_ = 1;
        work_ = static_cast<double>(constraints.size()) / 2;
    }

    [[nodiscard]] double limit_of(const Constraint& constraint) const {
        double load = 0;
        for (std::uint32_t k = constraint.first_normal; k < constraint.end_normal; ++k)
            load += constraints[k].impulse.first;
        return constraint.coefficient * load;
    }

    /// The largest change of speed that solving one constraint alone would make.
    [[nodiscard]] double largest_error(bool with_held_limits) const {
        double largest = 0;
        for (std::size_t k = 0; k < scratch_.size(); ++k) {
            const Constraint& constraint = constraints[k];
            const double mass = scratch_[k].mass;
            if (mass == 0) continue;
            const double limit = with_held_limits ? scratch_[k].limit : limit_of(constraint);
            const Rows wanted =
                project(constraint, constraint.impulse - mass * constraint.speed, limit).impulse;
            const double error = length(wanted - constraint.impulse) / mass;
            if (!(error <= largest)) largest = std::isnan(error) ? infinity : error;
        }
        return largest;
    }

    /// Moves the limits of friction towards what the normal impulses allow. Friction changes those
    /// in turn, so the move is scaled by Aitken's rule, in the form of Irons and Tuck (1969).
    void follow_normal_impulses() {
        double along = 0;
        double spread = 0;
        for (std::size_t k = 0; k < scratch_.size(); ++k) {
            Scratch& own = scratch_[k];
            const double lag = limit_of(constraints[k]) - own.limit;
            along += own.lag * (lag - own.lag);
            spread += square(lag - own.lag);
            own.lag = lag;
        }
        if (++updates_ > tuning::plain_updates && spread > 0) {
            const double secant = -relaxation_ * along / spread;
            relaxation_ = secant > 0 ? std::clamp(secant, 1 / tuning::widest_relaxation,
                                                  tuning::widest_relaxation)
                                     : 1;
        }
        for (std::size_t k = 0; k < scratch_.size(); ++k) {
            Scratch& own = scratch_[k];
            const double least =
                updates_ == 1 ? constraints[k].coefficient * constraints[k].first_load : 0;
            own.limit = std::max(least, own.limit + relaxation_ * own.lag);
        }
    }

    /// A stiff penalty makes a constraint that is opening by a trifle look slack, and Newton's
    /// method would find each such again by a line search of its own. So the first iteration takes
    /// the constraints as the soft penalty of their own masses sees them, which is usually right.
    [[nodiscard]] Projection guess(std::size_t k, double penalty, double tolerance) const {
        const Constraint& constraint = constraints[k];
        const Scratch& own = scratch_[k];
        const Rows wanted = constraint.impulse - own.mass * constraint.speed;
        const double tie = own.mass * tolerance;
        Projection model;
        if (constraint.is_normal()) {
            if (wanted.first >= -tie) model = unchanged(constraint.impulse);
        } else if (own.limit > 0) {
            const double size = length(wanted);
            model = size <= own.limit + tie
                        ? unchanged(constraint.impulse)
                        : on_rim(1 / size * wanted, own.limit,
                                 std::min(1.0, own.limit / (size - own.limit) / penalty));
        }
        model.impulse = model.impulse - penalty * own.mass * model.times(constraint.speed);
        return model;
    }

    /// Leaves q in `trial`. Returns false if it has not been found to well within `error`.
    bool minimise(double penalty, double tolerance, double error) {
        const double target = std::max(tolerance / 4, tuning::update_accuracy * error);
        x_.assign(change_.size(), 0);
        for (std::size_t k = 0; k < scratch_.size(); ++k) {
            scratch_[k].speed = constraints[k].speed;
            scratch_[k].projection = guess(k, penalty, tolerance);
        }
        find_residual();
        for (int search = 0; search <= tuning::most_line_searches; ++search) {
            find_newton_step(penalty);
            const double share = search == 0 ? 1 : line_search(penalty);
            for (std::size_t k = 0; k < x_.size(); ++k) x_[k] += share * step_[k];
            for (std::size_t k = 0; k < scratch_.size(); ++k) {
                Scratch& own = scratch_[k];
                own.projection = project_at(k, penalty, share);
                own.speed = own.speed + share * own.slope;
                own.trial = own.projection.impulse;
            }
            if (find_residual() <= target) return true;
        }
        return false;
    }

    [[nodiscard]] Projection project_at(std::size_t k, double penalty, double share) const {
        const Scratch& own = scratch_[k];
        const Rows speed = own.speed + share * own.slope;
        return project(constraints[k], constraints[k].impulse - penalty * own.mass * speed,
                       own.limit);
    }

    /// Leaves J^T (q - p) - x in `step_`, and returns its largest part as a speed.
    double find_residual() {
        step_.resize(x_.size());
        for (std::size_t k = 0; k < x_.size(); ++k) step_[k] = -x_[k];
        for (std::size_t k = 0; k < scratch_.size(); ++k)
            push(constraints[k], scratch_[k].projection.impulse - constraints[k].impulse, step_);
        double largest = 0;
        for (std::size_t k = 0; k < step_.size(); ++k)
            largest = std::max(largest, std::abs(step_[k]) * root_inverse_masses_[k / N]);
        return largest;
    }

    /// Turns the residual in `step_` into the Newton step.
    void find_newton_step(double penalty) {
        blocks_.assign(std::size_t{order_->block_count()} * N * N, 0);
        for (std::uint32_t turn = 0; turn < order_->size(); ++turn) {
            for (int i = 0; i < N; ++i) block(turn, turn)[i * N + i] = 1;
        }
        for (std::size_t k = 0; k < scratch_.size(); ++k)
            add_stiffness(constraints[k], scratch_[k].projection, penalty * scratch_[k].mass);
        factorize<N>(*order_, blocks_);
        substitute<N>(*order_, blocks_, step_);
        for (std::size_t k = 0; k < scratch_.size(); ++k)
            scratch_[k].slope = speed_from(constraints[k], step_);
        ++iterations_;
        work_ += constraints.size() + work_per_product(N == 3 ? 2 : 3) * order_->products();
    }

    double* block(std::uint32_t row, std::uint32_t column) {
        const std::uint32_t index =
            row == column ? order_->first_block(row) : order_->block_at(row, column);
        return &blocks_[std::size_t{index} * N * N];
    }

    /// Adds J^T r P' J for one constraint.
    void add_stiffness(const Constraint& constraint, const Projection& slope, double penalty) {
        if (slope.first == 0 && (constraint.row_count == 1 || slope.second == 0)) return;
        using Side = std::array<Constraint::Jacobian, 2>;
        const auto add = [&](double* __restrict target, const Side& left, const Side& right) {
            for (int i = 0; i < N; ++i) {
                const Rows weight = penalty * slope.times({left[0][i], left[1][i]});
                for (int j = 0; j < N; ++j) target[i * N + j] += weight.first * right[0][j];
                if (constraint.row_count == 1) continue;
                for (int j = 0; j < N; ++j) target[i * N + j] += weight.second * right[1][j];
            }
        };
        const std::uint32_t a = constraint.a;
        const std::uint32_t b = constraint.b;
        add(block(a, a), constraint.on_a, constraint.on_a);
        if (b == Constraint::ground) return;
        add(block(b, b), constraint.on_b, constraint.on_b);
        a > b ? add(block(a, b), constraint.on_a, constraint.on_b)
              : add(block(b, a), constraint.on_b, constraint.on_a);
    }

    /// The share of the Newton step at which the convex function is least: the root of its rising
    /// derivative, by Newton's rule kept within a bracket.
    double line_search(double penalty) {
        const double inertia = std::inner_product(step_.begin(), step_.end(), step_.begin(), 0.0);
        const double start = std::inner_product(step_.begin(), step_.end(), x_.begin(), 0.0);
        double descent = -start;
        for (std::size_t k = 0; k < scratch_.size(); ++k)
            descent +=
                dot(scratch_[k].slope, scratch_[k].projection.impulse - constraints[k].impulse);

        double low = 0;
        double high = 1;
        double share = 1;
        for (int round = 0; round < tuning::most_refinements; ++round) {
            double slope = start + share * inertia;
            double curvature = inertia;
            for (std::size_t k = 0; k < scratch_.size(); ++k) {
                const Scratch& own = scratch_[k];
                const Projection at = project_at(k, penalty, share);
                slope -= dot(own.slope, at.impulse - constraints[k].impulse);
                curvature += penalty * own.mass * dot(own.slope, at.times(own.slope));
            }
            work_ += static_cast<double>(scratch_.size()) / 8;
            if (!(std::abs(slope) > tuning::line_accuracy * descent) || (slope < 0 && share == 1))
                break;
            (slope < 0 ? low : high) = share;
            const double next = share - slope / curvature;
            share = next > low && next < high ? next : (low + high) / 2;
        }
        return share;
    }

    const Elimination* order_ = nullptr;
    std::span<const double> root_inverse_masses_;
    std::vector<Scratch> scratch_;
    std::vector<double> blocks_;

    // N numbers for each turn.
    std::vector<double> change_;
    std::vector<double> x_;
    std::vector<double> step_;

    int iterations_ = 0;
    int updates_ = 0;
    double relaxation_ = 1;
    double work_ = 0;
};

}  // namespace

std::unique_ptr<ContactProblem> ContactProblem::make(int dimensions) {
    if (dimensions == 2) return std::make_unique<NewtonSolver<3>>();
    return std::make_unique<NewtonSolver<6>>();
}

}  // namespace carom::step
