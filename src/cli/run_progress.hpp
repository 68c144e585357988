#pragma once

#include "carom/cli/progress_bar.hpp"
#include "carom/engine/observer.hpp"

namespace carom::cli {

/// Shows the progress of one run.
class RunProgress final : public Observer {
public:
    RunProgress(const Scene& scene, bool wanted) : settings_(scene.settings), bar_(wanted) {}

    /// False if nothing will ever be shown, and the observer need not be attached.
    [[nodiscard]] bool enabled() const { return bar_.enabled(); }

    [[nodiscard]] Interests interests() const override;
    void on_frame(const Snapshot& state) override { show(state); }
    void on_impact(std::span<const Collision> /*collisions*/, const Snapshot& state) override {
        show(state);
    }
    void on_end(const Summary& /*summary*/, const Snapshot& /*state*/) override { bar_.clear(); }

private:
    void show(const Snapshot& state);

    const Settings& settings_;
    ProgressBar bar_;
};

}  // namespace carom::cli
