#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "carom/engine/step/crowds.hpp"
#include "carom/engine/step/island.hpp"
#include "carom/engine/step/pile.hpp"
#include "carom/engine/step/step_solver.hpp"
#include "carom/engine/step/stepper.hpp"

namespace carom::step {

/// The step solver's default mode.
///
/// A stride begins by giving every body a path: free flight, or what its island's or its pile's
/// contact forces make of that (continuous.cpp). Then whatever those paths run into is handled in
/// order of time, and only the bodies concerned get new paths (events.cpp).
class ContinuousStepper final : public Stepper {
public:
    explicit ContinuousStepper(const StepOptions& options)
        : may_sleep_(options.sleep), pool_(options.threads) {}

    void reset(const Scene& scene, Observer* observer) override;

private:
    struct Event {
        enum class Type : std::uint8_t {
            meeting,  ///< of a pair; the others are of a body
            shell,    ///< it may leave its shell
            replan,   ///< its island's forces are out of date
            stop,     ///< drag has slowed it to the scene's `rest_speed`
        };

        double time;
        Type type;
        std::uint32_t index;
        std::uint32_t stamp;  ///< void if the pair's or body's has changed
        Vec3 normal;

        /// Later first, for a heap. No two events that are both valid tie.
        friend bool operator<(const Event& a, const Event& b) {
            return std::tie(a.time, a.type, a.index, a.stamp) >
                   std::tie(b.time, b.type, b.index, b.stamp);
        }
    };

    /// What each thread has for itself.
    struct alignas(64) Worker {
        IslandSolver solver;
        std::vector<Event> events;
    };

    double begin_stride(double longest, bool begins_step) override;
    double next_event_time() override;
    bool handle_event() override;
    void finish_stride() override;
    [[nodiscard]] bool is_at_rest() const override { return awake_count_ == 0; }
    void disturb(BodyIndex index) override;

    // Beginning a stride.
    void renew_shells(double span);
    bool wake_near_piles(std::span<const NearPair> near);
    void wake(BodyIndex seed);
    void rouse_body(BodyIndex index);
    void sort_and_sleep(std::span<const NearPair> near);
    void find_islands_and_sleepers(std::span<const NearPair> near);
    void put_to_sleep(BodyIndex index);
    void open_islands();
    void book(const Island& island, const IslandSolver::Plan& plan);
    [[nodiscard]] bool is_trace(const Pair& pair, double impulse) const;
    [[nodiscard]] bool continues_along_wall(const Pair& pair) const;
    void predict_all();

    // Events.
    void schedule(const Event& event);
    void predict(PairIndex index, std::vector<Event>& events);
    void predict_shell(BodyIndex index, std::vector<Event>& events) const;
    void predict_stop(BodyIndex index, std::vector<Event>& events) const;
    void schedule_all(std::vector<Event>& events);
    bool meet(PairIndex index, Vec3 normal);
    [[nodiscard]] bool pile_can_mend(const Pair& pair, Vec3 normal) const;
    void bring_to_now(BodyIndex index);
    void strike(PairIndex trigger, double widest);
    void replan();

    bool may_sleep_;
    ThreadPool pool_;
    Survey survey_{world_, pool_};
    Crowds crowds_;
    Pile pile_{world_, pool_};
    std::vector<Worker> workers_;
    int dimensions_ = 0;  ///< that the workers were made for

    double span_ = 0;  ///< of this stride
    std::size_t awake_count_ = 0;
    bool undisturbed_ = false;   ///< all that is awake is in piles, and has met nothing else
    std::vector<Event> events_;  ///< a heap

    Islands islands_;
    Islands brought_;  ///< to the time of the event in hand
    std::vector<IslandSolver::Plan> plans_;
    std::vector<char> flags_;         ///< by body, for the task in hand
    std::vector<char> restless_;      ///< by crowd
    std::vector<BodyIndex> changed_;  ///< waking, or falling asleep
    std::vector<Touching> touching_;
    std::vector<Collision> rows_;
};

}  // namespace carom::step
