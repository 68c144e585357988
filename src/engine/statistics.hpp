#pragma once

#include <chrono>
#include <string>

#include "carom/engine/observer_list.hpp"

namespace carom {

/// Times a run. It stands between the solver and the other observers, so as to tell their time from
/// the solver's. Set-up is counted from `began`, which should be before the scenario was read.
class Statistics : public Observer {
public:
    using Clock = std::chrono::steady_clock;

    Statistics(Clock::time_point began, std::span<Observer* const> outputs)
        : outputs_(outputs), began_(began) {}

    [[nodiscard]] Interests interests() const override { return outputs_.interests(); }
    void on_start(const Snapshot& state) override;
    void on_frame(const Snapshot& state) override;
    [[nodiscard]] double next_moment() const override { return outputs_.next_moment(); }
    void on_moment(const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_action(const Action& action, const Snapshot& state) override;
    void on_motion_change(BodyIndex body, const Snapshot& state) override;
    void on_entry(BodyIndex body, const Snapshot& state) override;
    void on_end(const Summary& summary, const Snapshot& state) override;

    /// Some lines for people, once the run has ended. Time since then counts as output.
    [[nodiscard]] std::string report() const;

private:
    template <class Work>
    void time_output(Work work);

    ObserverList outputs_;
    Clock::time_point began_;
    Clock::time_point started_;
    Clock::time_point ended_;
    Clock::duration output_{};
    std::uint64_t events_ = 0;
    std::uint64_t collisions_ = 0;
};

}  // namespace carom
