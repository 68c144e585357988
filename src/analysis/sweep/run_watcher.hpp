#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "carom/analysis/check/expectation_check.hpp"
#include "carom/analysis/sweep/log_cell.hpp"
#include "carom/model/scenario.hpp"

namespace carom {

/// Keeps the few rows of a run's collision log that a report asks for.
class CollisionPicker : public Observer {
public:
    /// Stands for the last row, however many there are.
    static constexpr std::uint64_t last = UINT64_MAX;

    void want(std::uint64_t row) { picked_[row].reset(); }
    void want_ball_orientations() { ball_orientations_ = true; }
    [[nodiscard]] bool wants_any() const { return !picked_.empty() || ball_orientations_; }

    /// Before each run.
    void reset();

    [[nodiscard]] const std::optional<Collision>& operator[](std::uint64_t row) const {
        return picked_.at(row);
    }

    [[nodiscard]] Interests interests() const override {
        return {.impacts = !picked_.empty(), .ball_orientations = ball_orientations_};
    }
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;

private:
    std::map<std::uint64_t, std::optional<Collision>> picked_;
    std::uint64_t rows_ = 0;
    bool ball_orientations_ = false;
};

/// What a report must learn while a run goes on. Each thread has its own copy.
struct Watchlist {
    CollisionPicker picker{};
    std::optional<LogCell> log{};
    bool checks_expect = false;
};

class RunWatcher {
public:
    explicit RunWatcher(Watchlist list) : list_(std::move(list)) {}

    /// The observers for a run, which must not outlive the scenario and the scene. Throws
    /// InputError if `expect` speaks of what this scene lacks.
    [[nodiscard]] std::span<Observer* const> watch(const Scenario& scenario, const Scene& scene);

    // After the run.
    [[nodiscard]] const CollisionPicker& picked() const { return list_.picker; }
    [[nodiscard]] std::optional<LogCell>& log() { return list_.log; }
    [[nodiscard]] const std::optional<ExpectationCheck>& expectation() const {
        return expectation_;
    }

private:
    Watchlist list_;
    std::optional<ExpectationCheck> expectation_;
    std::vector<Observer*> observers_;
};

}  // namespace carom
