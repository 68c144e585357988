#include "carom/render/run/survey.hpp"

#include <array>

namespace carom::render {
namespace {

/// As a share of the run: far above the rounding of a solver's clock, and far below what a chart
/// or six digits can show.
constexpr double just_before = 1e-9;

/// Collects one more than `most` at the most.
struct EventTimes final : Observer {
    [[nodiscard]] Interests interests() const override { return {.impacts = most > 0}; }
    void on_impact(std::span<const Collision> collisions, const Snapshot& /*state*/) override {
        if (!collisions.empty()) add(collisions[0].time);
    }
    void on_action(const Action& /*action*/, const Snapshot& state) override { add(state.time()); }

    void add(double time) {
        if (times.size() <= most) times.push_back(time);
    }

    std::size_t most = 0;
    std::vector<double> times;
};

}  // namespace

Survey survey_run(const Scene& scene, Simulation& simulation, std::size_t most_events) {
    EventTimes events;
    events.most = most_events;
    const double end = simulation.run(scene, std::array<Observer*, 1>{&events}).time;
    Survey survey{end - scene.settings.start_time};
    if (events.times.size() > most_events) return survey;
    std::sort(events.times.begin(), events.times.end());
    for (const double time : events.times) {
        const double before = time - just_before * survey.duration;
        if (before > scene.settings.start_time) survey.before_events.push_back(before);
    }
    return survey;
}

}  // namespace carom::render
