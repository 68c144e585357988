#pragma once

#include <vector>

#include "carom/engine/simulation.hpp"
#include "carom/engine/verifier.hpp"
#include "carom/model/build.hpp"

namespace carom::testing {

inline std::vector<BodyState> states_in(const Snapshot& state) {
    std::vector<BodyState> states;
    for (BodyIndex body = 0; body < state.scene().body_count(); ++body)
        states.push_back(state.body(body));
    return states;
}

/// All that a run under the verifier gave.
struct Record : Observer {
    explicit Record(const Scenario& scenario) : Record(build_scene(scenario)) {}

    explicit Record(const Scene& scene) {
        Verifier verifier;
        const std::vector<Observer*> observers{this, &verifier};
        Simulation simulation;
        summary = simulation.run(scene, observers);
        bodies = states_in(simulation.state());
    }

    void on_frame(const Snapshot& state) override { frame_times.push_back(state.time()); }
    void on_impact(std::span<const Collision> rows, const Snapshot& /*state*/) override {
        log.insert(log.end(), rows.begin(), rows.end());
    }

    Summary summary;
    std::vector<BodyState> bodies;  ///< at the end
    std::vector<Collision> log;
    std::vector<double> frame_times;
};

}  // namespace carom::testing
