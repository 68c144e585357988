#include "carom/engine/step/step_solver.hpp"

#include "carom/engine/step/classic.hpp"
#include "carom/engine/step/continuous.hpp"

namespace carom {
namespace {

/// Nothing in such a scene can press two things together. A circle wall could: a ball may glide
/// along its inside.
bool is_elastic_gas(const Scene& scene) {
    const auto is_elastic_ball = [](const BodyKind& kind) {
        return kind.is_ball() && kind.material.restitution == 1;
    };
    const auto only_reflects = [](const Wall& wall) {
        return wall.restitution.value_or(1) == 1 &&
               !std::holds_alternative<walls::Circle>(wall.shape);
    };
    return scene.gravity == Vec3{} && std::ranges::all_of(scene.kinds, is_elastic_ball) &&
           std::ranges::all_of(scene.walls, only_reflects);
}

/// Passes everything on to the mode that suits the scene. Each is made once, for reuse.
class StepSolver final : public Solver {
public:
    explicit StepSolver(const StepOptions& options) : options_(options) {}

    void reset(const Scene& scene, Observer* observer) override {
        mode_ = &mode_for(scene);
        mode_->reset(scene, observer);
    }
    Stop advance_to(double time, bool stop_at_rest) override {
        return mode_->advance_to(time, stop_at_rest);
    }
    void set_body(BodyIndex index, const BodyState& state) override {
        mode_->set_body(index, state);
    }
    void book_work(double work) override { mode_->book_work(work); }

    [[nodiscard]] const Scene& scene() const override { return mode_->scene(); }
    [[nodiscard]] double time() const override { return mode_->time(); }
    [[nodiscard]] BodyState body(BodyIndex index) const override { return mode_->body(index); }
    [[nodiscard]] const Tally& tally() const override { return mode_->tally(); }

private:
    Solver& mode_for(const Scene& scene) {
        if (!scene.settings.continuous) {
            if (!classic_) classic_ = std::make_unique<step::ClassicStepper>();
            return *classic_;
        }
        if (options_.calendar_for_gases && is_elastic_gas(scene)) {
            if (!calendar_) calendar_ = make_solver(SolverKind::event);
            return *calendar_;
        }
        if (!continuous_) continuous_ = std::make_unique<step::ContinuousStepper>(options_);
        return *continuous_;
    }

    StepOptions options_;
    std::unique_ptr<Solver> classic_;
    std::unique_ptr<Solver> calendar_;
    std::unique_ptr<Solver> continuous_;
    Solver* mode_ = nullptr;
};

}  // namespace

std::unique_ptr<Solver> make_step_solver(const StepOptions& options) {
    return std::make_unique<StepSolver>(options);
}

}  // namespace carom
