#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>

#include "carom/analysis/inverse/parametric_scenario.hpp"
#include "carom/analysis/scenario_variant.hpp"
#include "carom/engine/simulation.hpp"
#include "carom/math/thread_pool.hpp"

namespace carom::inversion {

class Runner;
class Workers;

/// Carries out independent tasks: Workers on all their threads, a Runner one after another.
class Executor {
public:
    using Task = std::function<void(std::size_t index, Runner&)>;

    virtual ~Executor() = default;
    virtual void for_each(std::size_t count, const Task& task) = 0;
};

/// Makes runs on one thread, and keeps its memory from one to the next.
class Runner final : public Executor {
public:
    Runner(Workers& workers, int threads) : workers_(workers), simulation_(threads) {}

    /// The scene with `values` for the first unknowns, or null if it is invalid. Either way it
    /// counts as a run.
    [[nodiscard]] Scene* build(const ParametricScenario& scenario, std::span<const double> values);

    /// Runs the scene that was last built. False if the run cannot finish.
    [[nodiscard]] bool simulate(Observer& observer);

    void for_each(std::size_t count, const Task& task) override;

private:
    Workers& workers_;
    const ParametricScenario* changes_owner_ = nullptr;
    std::vector<Override> changes_;
    ScenarioVariant variant_;
    Scene scene_;
    Simulation simulation_;
};

/// How much work a search or a fit may do, and with how many hands.
struct Effort {
    std::uint64_t runs = 0;  ///< at most
    int jobs = 1;            ///< runs at a time
    int threads = 1;         ///< for each run

    /// Told how many runs have been made, often, and only on the caller's thread. May be empty.
    std::function<void(std::uint64_t)> progress{};
};

/// The threads of a search or a fit. No result depends on their number, because tasks draw from
/// their own random streams, and are given their share of the runs before they start.
class Workers final : public Executor {
public:
    explicit Workers(const Effort& effort);

    void for_each(std::size_t count, const Task& task) override;

    [[nodiscard]] std::uint64_t runs() const { return runs_; }

    /// How many more runs make `limit` in all.
    [[nodiscard]] std::uint64_t runs_until(std::uint64_t limit) const {
        return limit - std::min(limit, runs());
    }

private:
    friend class Runner;
    void count_run(const Runner& runner);

    std::function<void(std::uint64_t)> progress_;
    std::atomic<std::uint64_t> runs_ = 0;
    std::deque<Runner> runners_;
    ThreadPool pool_;
};

}  // namespace carom::inversion
