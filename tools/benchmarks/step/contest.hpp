#pragma once

#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "../timing.hpp"
#include "carom/engine/step/step_solver.hpp"
#include "carom/engine/totals.hpp"
#include "carom/model/inspector.hpp"

namespace carom::benchmark {

/// Where an engine left a scene, in a form that carom's own measures can read.
struct Finish final : Snapshot {
    const Scene* start = nullptr;
    std::vector<BodyState> bodies;
    Tally counts;
    double seconds = 0;  ///< of stepping alone

    [[nodiscard]] const Scene& scene() const override { return *start; }
    [[nodiscard]] double time() const override { return *start->settings.duration; }
    [[nodiscard]] BodyState body(BodyIndex index) const override { return bodies[index]; }
    [[nodiscard]] const Tally& tally() const override { return counts; }
};

/// Runs a scene to its end with no body ever asleep.
struct Engine {
    std::string name;
    std::function<void(const Scene&, Finish&)> run;
};

inline int steps_of(const Scene& scene) {
    return static_cast<int>(std::lround(*scene.settings.duration / scene.settings.timestep));
}

/// Threads are timed by the clock on the wall, and so is the single thread beside them.
inline Engine carom_engine(std::string name, StepOptions options, bool wall_clock = false) {
    return {std::move(name), [=](const Scene& scene, Finish& finish) {
                const auto solver = make_step_solver(options);
                Scene sleepless = scene;
                sleepless.settings.sleep = false;
                solver->reset(sleepless, nullptr);
                const auto began = std::chrono::steady_clock::now();
                finish.seconds =
                    cpu_seconds([&] { solver->advance_to(*scene.settings.duration, false); });
                const std::chrono::duration<double> waited =
                    std::chrono::steady_clock::now() - began;
                if (wall_clock) finish.seconds = waited.count();
                for (BodyIndex index = 0; index < scene.body_count(); ++index) {
                    finish.bodies[index] = solver->body(index);
                }
            }};
}

inline double deepest_overlap(const Finish& finish) {
    Inspector inspector(finish.scene());
    for (BodyIndex index = 0; index < finish.bodies.size(); ++index)
        inspector.move(index, finish.bodies[index]);
    const auto fault = inspector.find_overlap({});
    return fault ? fault->depth : 0;
}

/// Times the engines in turn, `repeats` times over, and prints each one's median beside the
/// first's.
inline void compare(const char* title, const Scene& scene, const std::vector<Engine>& engines,
                    int repeats) {
    Finish start;
    start.start = &scene;
    for (BodyIndex index = 0; index < scene.body_count(); ++index)
        start.bodies.push_back(scene.initial_state(index));
    std::vector<Finish> finishes(engines.size(), start);
    std::vector<std::vector<double>> times(engines.size());
    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (std::size_t which = 0; which < engines.size(); ++which) {
            engines[which].run(scene, finishes[which]);
            times[which].push_back(finishes[which].seconds);
        }
    }
    std::printf("%s: %u bodies, %d steps\n", title, scene.body_count(), steps_of(scene));
    for (std::size_t which = 0; which < engines.size(); ++which) {
        const Finish& finish = finishes[which];
        const double seconds = median(times[which]);
        std::printf(
            "  %-22s %8.1f ns per body and step (%5.2f)  energy %+.1e  overlap %.4f  %s\n",
            engines[which].name.c_str(), 1e9 * seconds / scene.body_count() / steps_of(scene),
            seconds / median(times[0]), totals_of(finish).energy() / totals_of(start).energy() - 1,
            deepest_overlap(finish), digest_text(digest_of(finish)).c_str());
    }
    std::fflush(stdout);
}

}  // namespace carom::benchmark
