#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "carom/analysis/check/near_misses.hpp"
#include "carom/analysis/check/verdicts.hpp"

namespace carom {

/// Holds a run against an `expect` block, whose ids and keys the scenario reader has checked.
class ExpectationCheck final : public Observer {
public:
    ExpectationCheck(const Expectation& expect, const Scene& scene, Tolerance tolerance);

    /// Before the run: lets `shortfall` tell a near miss from a wide one, at a small cost.
    void watch_near_misses();

    [[nodiscard]] Interests interests() const override;
    [[nodiscard]] double next_moment() const override;
    void on_start(const Snapshot& state) override { near_misses_.on_start(state); }
    void on_moment(const Snapshot& state) override;
    void on_action(const Action& action, const Snapshot& state) override {
        near_misses_.on_action(action, state);
    }
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_end(const Summary& summary, const Snapshot& state) override;

    /// After the run: how many things were held against it. What accepts anything does not count.
    [[nodiscard]] std::size_t checked() const { return verdicts_.checked(); }

    /// After the run: the first few that fail, in order of time, and the largest error.
    [[nodiscard]] std::vector<std::string> failures() const;

    /// After the run: how far it is from meeting the block, and 0 exactly if it does. A number that
    /// is off adds up to 1. Any other failure adds 1, and up to 1 more for each body that had to
    /// meet something and passed it by.
    [[nodiscard]] double shortfall() const { return verdicts_.shortfall(); }

    /// After the run: how far the worst of the block's numbers was missed, within the tolerance or
    /// not.
    [[nodiscard]] std::optional<double> largest_error() const { return verdicts_.largest_error(); }

private:
    using Place = Verdicts::Place;

    /// A listed collision, and the row of the log that has come nearest to it.
    struct Sought {
        const ExpectedCollision* wanted;
        std::optional<Collision> nearest;
        bool is_found = false;
    };

    [[nodiscard]] bool matches(const ExpectedCollision& want, const Collision& got) const;
    void judge_collision(const Sought& sought, double end_time);
    void judge_moments(double until, const Snapshot& state);
    void judge_body(const ExpectedBody& body, double time, const Snapshot& state);
    void judge_turn(const ExpectedBody& body, const Place& place, Quaternion got);
    void judge_pocket(const ExpectedBody& body, const Place& place, BodyIndex index,
                      std::optional<WallIndex> got);
    void judge_summary(const ExpectedSummaryValue& value, const Summary& summary,
                       const Snapshot& state);

    void watch(const std::string& a, const std::string& b);
    void watch_body(const std::string& id);
    [[nodiscard]] double passed_by(const std::string& a, const std::string& b) const;
    [[nodiscard]] double left_untouched(BodyIndex body, const Snapshot& state) const;
    [[nodiscard]] double length_scale(BodyIndex body) const;

    const Expectation& expect_;
    const Scene& scene_;
    Verdicts verdicts_;
    std::multimap<std::pair<std::string, std::string>, Sought> sought_;  ///< by the ids, in order
    std::vector<const ExpectedMoment*> moments_;  ///< still to come, the latest first
    NearMisses near_misses_;
    std::string struck_;  ///< the id of the ball of the last strike, if near misses are watched
};

}  // namespace carom
