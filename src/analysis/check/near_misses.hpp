#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"

namespace carom {

/// Tells how near a body came to another, or to a wall, so that a search can see which of two
/// misses was the better. It is a guide and no more: it takes a body for the ball that holds it,
/// and a path to be straight between one look and the next.
class NearMisses final : public Observer {
public:
    explicit NearMisses(const Scene& scene) : scene_(scene) {}

    /// Before the run. `other` is the id of a body or a wall; if empty, any pocket will do.
    void watch(BodyIndex body, const std::string& other);

    /// After the run: the least gap between their surfaces, or from the body's centre to a pocket.
    /// Infinite if it is not known.
    [[nodiscard]] double gap(BodyIndex body, const std::string& other) const;

    [[nodiscard]] Interests interests() const override { return {.impacts = !watches_.empty()}; }
    [[nodiscard]] double next_moment() const override { return next_look_; }
    void on_start(const Snapshot& state) override { look(state); }
    void on_moment(const Snapshot& state) override { look(state); }
    void on_action(const Action& /*action*/, const Snapshot& state) override { look(state); }
    void on_entry(BodyIndex /*body*/, const Snapshot& state) override { look(state); }
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_end(const Summary& /*summary*/, const Snapshot& state) override { look(state); }

private:
    struct Watch {
        BodyIndex body;
        std::string other;
        std::optional<BodyIndex> other_body{};
        std::vector<const Wall*> other_walls{};
        std::optional<Vec3> last_offset{};  ///< if they were closing at the last look
        double least_gap = infinity;
    };

    void look(const Snapshot& state);

    /// Returns how long it may be until the next look.
    double look_at(Watch& watch, const Snapshot& state) const;

    const Scene& scene_;
    std::vector<Watch> watches_;
    double next_look_ = infinity;
};

}  // namespace carom
