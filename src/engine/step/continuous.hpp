#pragma once

#include "carom/engine/step/contacts/crush.hpp"
#include "carom/engine/step/islands/planner.hpp"
#include "carom/engine/step/meeting.hpp"
#include "carom/engine/step/predictor.hpp"
#include "carom/engine/step/step_solver.hpp"
#include "carom/engine/step/stepper.hpp"

namespace carom::step {

/// The step solver's default mode. A step goes through these stages:
///
///   1. Broad phase: bodies that may leave their shells get new ones, and with them new pairs.
///   2. Narrow phase: pairs that touch are measured, and lasting contacts begin or end.
///   3. Islands: bodies in contact are grouped, and those that are still fall asleep.
///   4. Contact solving: each island's forces are found, which gives every body a path.
///   5. Prediction: the times of impact of those paths.
///   6. Events, in order of time. Each takes a few bodies in hand, and stages 2 to 5 are repeated
///      for those alone.
///   7. Every body is moved to the end of its path.
class ContinuousStepper final : public Stepper {
public:
    explicit ContinuousStepper(const StepOptions& options) : pool_(options.threads) {
        world_.always_substep = options.always_substep;
        always_repack_ = options.always_repack;
    }

    void reset(const Scene& scene, Observer* observer) override;
    [[nodiscard]] std::vector<ContactForce> contact_forces() const override {
        return islands_.contact_forces();
    }
    [[nodiscard]] std::vector<BodyIndex> bodies_within(Vec3 center, double radius) const override {
        return broad_phase_.bodies_within(center, radius);
    }

private:
    void begin_step() override;
    double next_event_time() override { return predictor_.next_time(); }
    void handle_event() override;
    void end_step() override;
    [[nodiscard]] bool is_at_rest() const override {
        return islands_.is_all_asleep() && !world_.has_sweeping;
    }
    [[nodiscard]] std::span<const BodyIndex> awake_bodies() const override {
        return islands_.awake();
    }
    void disturb(BodyIndex index) override;
    void on_placed(BodyIndex index, bool was_pocketed) override;
    void on_pocketed() override { islands_.count_out(); }
    void resume() override { plan(false); }
    [[nodiscard]] State state_of(const Body& body) const override {
        return islands_.state_of(body);
    }
    void show_open_accounts() const override { islands_.show_open_accounts(); }

    void renew_shells();
    void plan(bool begins_step);
    void touch(const Event& event);
    [[nodiscard]] bool heap_can_mend(const Pair& pair, Vec3 normal) const;
    void publish_news();

    ThreadPool pool_;
    Islands islands_{world_, pool_, clock_, ledger_};
    Planner planner_{world_, pool_, clock_, islands_, ledger_};
    Predictor predictor_{world_, pool_, clock_, islands_, broad_phase_};
    Meeting meeting_{world_, clock_, islands_, impacts_};
    CrushWatch crush_watch_;
    std::vector<char> needs_shell_;
    bool always_repack_ = false;
};

}  // namespace carom::step
