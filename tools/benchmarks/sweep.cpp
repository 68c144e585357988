// What a sweep adds to each run, and how it scales. The scaling needs an otherwise idle machine.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <string>

#include "carom/analysis/sweep/scheduler.hpp"

namespace {

constexpr const char* two_balls = R"({"simulation": {"duration": 4}, "bodies": [
    {"id": "cue", "position": [0, 0], "velocity": [1, 0]}, {"position": [3, 0.2]}]})";

constexpr const char* pool_break = R"({"table": "pool-9ft",
    "bodies": [{"id": "cue", "position": [0.635, 0.72]}],
    "layouts": [{"type": "rack", "pattern": "eight-ball", "gap": 1e-4, "jitter": 5e-5}],
    "actions": [{"type": "strike", "body": "cue", "speed": 6.5, "aim_at": "1"}]})";

struct SweepTiming {
    double elapsed = 0;    ///< seconds by the wall clock
    double processor = 0;  ///< seconds of CPU, on all threads
    carom::Digest digest;
};

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// With `simulates` false, every run reports the first one's result, which leaves the overhead.
SweepTiming time_sweep(const char* scenario, const char* vary, std::uint64_t runs, int jobs,
                       bool simulates) {
    carom::TextSource text("benchmark", std::string(scenario));
    carom::Sweep sweep(read_scenario(text), {.vary = {vary}, .samples = 100, .seeds = runs / 100});
    carom::SweepWorkforce workforce{.jobs = jobs};
    carom::Summary first;
    if (!simulates) {
        workforce.perform = [&](std::uint64_t run, const carom::LoadedScenario& loaded,
                                carom::Simulation& simulation, auto /*observers*/) {
            if (run == 0) first = simulation.run(loaded.scene);
            return first;
        };
    }

    SweepTiming timing;
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t processor_start = std::clock();
    run_sweep(sweep, workforce, [&](const carom::RowBatch& batch) {
        if (!simulates) return;
        for (const char byte : batch.text) timing.digest.add(static_cast<std::uint64_t>(byte));
    });
    timing.elapsed = seconds_since(start);
    timing.processor = static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC;
    return timing;
}

void report(const char* name, const char* scenario, const char* vary, std::uint64_t runs) {
    const SweepTiming overhead = time_sweep(scenario, vary, runs, 1, false);
    std::printf("%s: overhead %.1f us a run (scenario copied and changed, scene built, row made)\n",
                name, 1e6 * overhead.processor / runs);
    double alone = 0;
    for (const int jobs : {1, 2}) {
        const SweepTiming timing = time_sweep(scenario, vary, runs, jobs, true);
        if (jobs == 1) alone = timing.elapsed;
        std::printf("  --jobs %d: %8.0f runs/s, %.2f times one job, %6.1f us of CPU a run, %s\n",
                    jobs, runs / timing.elapsed, alone / timing.elapsed,
                    1e6 * timing.processor / runs,
                    carom::digest_text(timing.digest.value()).c_str());
    }
}

/// Seconds of CPU for one job to make the rows and write them to the null device.
double time_rows(carom::Format format, const std::vector<std::string>& reported) {
    carom::TextSource text("benchmark", std::string(pool_break));
    carom::Sweep sweep(read_scenario(text), {.seeds = 500, .report = reported, .format = format});
    carom::OutputFile file("/dev/null");
    const std::clock_t start = std::clock();
    run_sweep(sweep, {}, [&](const carom::RowBatch& batch) { file.write(batch.text); });
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The two kinds of row take turns, so that a busy machine slows both alike.
void report_cost_of_log(const char* name, carom::Format format) {
    std::vector<double> ratios(21);
    for (double& ratio : ratios) ratio = time_rows(format, {"shot", "log"}) / time_rows(format, {});
    std::ranges::sort(ratios);
    std::printf(
        "a break's row in %s, with shot and log: %.2f times a plain one (quartiles %.2f, %.2f)\n",
        name, ratios[10], ratios[5], ratios[15]);
}

}  // namespace

int main() {
    report_cost_of_log("CSV", carom::Format::csv);
    report_cost_of_log("JSON Lines", carom::Format::jsonl);
    report("two balls", two_balls, "bodies.cue.velocity.speed=uniform(1,2)", 200'000);
    report("eight-ball break", pool_break, "actions[0].speed=uniform(5,8)", 10'000);
}
