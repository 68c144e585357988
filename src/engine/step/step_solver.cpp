#include "carom/engine/step/step_solver.hpp"

#include "carom/engine/step/classic.hpp"
#include "carom/engine/step/continuous.hpp"

namespace carom {
namespace {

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
    [[nodiscard]] std::vector<ContactForce> contact_forces() const override {
        return mode_->contact_forces();
    }
    [[nodiscard]] Vec3 impulse_on_wall(WallIndex wall) const override {
        return mode_->impulse_on_wall(wall);
    }
    [[nodiscard]] Vec3 impulse_on_static_body(BodyIndex body) const override {
        return mode_->impulse_on_static_body(body);
    }

private:
    Solver& mode_for(const Scene& scene) {
        if (!scene.settings.continuous) {
            if (!classic_) classic_ = std::make_unique<step::ClassicStepper>();
            return *classic_;
        }
        if (!continuous_) continuous_ = std::make_unique<step::ContinuousStepper>(options_);
        return *continuous_;
    }

    StepOptions options_;
    std::unique_ptr<Solver> classic_;
    std::unique_ptr<Solver> continuous_;
    Solver* mode_ = nullptr;
};

}  // namespace

std::unique_ptr<Solver> make_step_solver(const StepOptions& options) {
    return std::make_unique<StepSolver>(options);
}

}  // namespace carom
