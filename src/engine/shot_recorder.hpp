#pragma once

#include <optional>

#include "carom/engine/observer.hpp"
#include "carom/engine/shot.hpp"

namespace carom {

/// Keeps the account of the latest strike. Simulation adds one to every run that has a strike.
class ShotRecorder final : public Observer {
public:
    [[nodiscard]] static bool applies_to(const Scene& scene);

    [[nodiscard]] const Shot& shot() const { return shot_; }

    [[nodiscard]] Interests interests() const override { return {.impacts = true}; }
    void on_action(const Action& action, const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;

private:
    void note_hit(BodyIndex ball);
    void note_rail(const Collision& collision, const Scene& scene);

    Shot shot_;
    std::optional<Collision> last_rail_;  ///< of the struck ball
};

}  // namespace carom
