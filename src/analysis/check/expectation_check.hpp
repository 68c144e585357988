#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "carom/analysis/findings.hpp"
#include "carom/analysis/tolerance.hpp"
#include "carom/engine/observer.hpp"
#include "carom/model/expectation.hpp"

namespace carom {

/// Holds a run against an `expect` block, whose ids and keys the scenario reader has checked.
class ExpectationCheck final : public Observer {
public:
    ExpectationCheck(const Expectation& expect, const Scene& scene, Tolerance tolerance);

    [[nodiscard]] Interests interests() const override { return {.impacts = !sought_.empty()}; }
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_end(const Summary& summary, const Snapshot& state) override;

    /// After the run: how many things were held against it. What accepts anything does not count.
    [[nodiscard]] std::size_t checked() const { return checked_; }

    /// After the run: the first few that fail, in order of time, and the largest error.
    [[nodiscard]] std::vector<std::string> failures() const;

private:
    /// A listed collision, and the row of the log that has come nearest to it.
    struct Sought {
        const ExpectedCollision* wanted;
        std::optional<Collision> nearest;
        bool is_found = false;
    };

    [[nodiscard]] bool holds(const ExpectedNumber& want, double got) const;
    [[nodiscard]] bool matches(const ExpectedCollision& want, const Collision& got) const;
    void judge_collision(const Sought& sought, double end_time);
    void judge_body(const ExpectedBody& body, const Snapshot& state);
    void judge_summary(const ExpectedSummaryValue& value, const Summary& summary);

    struct Place {
        double time;
        std::string subject;
    };
    void judge(const Place& place, const std::string& field, const ExpectedNumber& want,
               double got);
    void judge_vector(const Place& place, const std::string& field, const ExpectedVector& want,
                      std::span<const double> got);
    void judge_text(const Place& place, const std::string& field, const std::string& want,
                    const std::string& got);

    const Expectation& expect_;
    const Scene& scene_;
    Tolerance tolerance_;
    std::multimap<std::pair<std::string, std::string>, Sought> sought_;  ///< by the ids, in order
    std::size_t checked_ = 0;
    std::vector<Difference> differences_;
};

}  // namespace carom
