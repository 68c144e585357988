// Plays seeded random shots on every table under the verifier, and exits with 1 on any fault.
//
//     benchmark_random_shots [COUNT]        100,000 shots a table by default
//     benchmark_random_shots TABLE SEED     prints one shot as a scenario; tables count from 0,
//                                           and from 5 they are full
#include "random_shots.hpp"

#include <cstdio>
#include <cstdlib>

#include "carom/io/scenario/final_state.hpp"
#include "timing.hpp"

namespace {

using namespace carom;

constexpr int preset_count = benchmark::all_presets.size();

Scenario shot_on(int table, std::uint64_t seed) {
    const TableModel model = table < preset_count ? TableModel::flat : TableModel::full;
    return benchmark::ShotMaker(benchmark::all_presets.at(table % preset_count), seed, model)
        .scenario();
}

/// The state just after the strike, set to run on to rest.
void print_shot(int table, std::uint64_t seed) {
    Scene scene = build_scene(shot_on(table, seed));
    scene.settings.duration = 0;
    Simulation simulation;
    const Summary summary = simulation.run(scene);
    scene.settings.duration = until_rest;
    write_final_state(summary, simulation.state(), [](std::string_view text) {
        std::fwrite(text.data(), 1, text.size(), stdout);
    });
}

/// Returns the number of faults.
int play_table(int table, int count) {
    constexpr std::array names{"pool-7ft", "pool-8ft", "pool-9ft", "snooker", "carom"};
    constexpr int faults_shown = 10;
    Simulation simulation;
    Scene scene;
    Digest digest;
    int faults = 0;
    int capped = 0;
    int busiest = 0;
    double most_rows = 0;
    double overlap = 0;

    const double seconds = benchmark::cpu_seconds([&] {
        for (int seed = 0; seed < count; ++seed) {
            build_scene(shot_on(table, seed), scene);
            Summary summary;
            const std::string fault = benchmark::fault_of_shot(simulation, scene, summary);
            if (!fault.empty() && ++faults <= faults_shown) {
                std::printf("table %d, seed %d: %s\n", table, seed, fault.c_str());
            }
            digest.add(summary.digest);
            capped += summary.tally.capped_impacts > 0 ? 1 : 0;
            overlap = std::max(overlap, summary.tally.max_overlap);
            if (summary.tally.collisions > most_rows) {
                most_rows = summary.tally.collisions;
                busiest = seed;
            }
        }
    });
    std::printf(
        "%-9s %s: %d shots, %d faults, %d capped, deepest overlap %.1e m, most log rows %.0f (seed "
        "%d), %.1f s  %s\n",
        names.at(table % preset_count), table < preset_count ? "flat" : "full", count, faults,
        capped, overlap, most_rows, busiest, seconds, digest_text(digest.value()).c_str());
    std::fflush(stdout);
    return faults;
}

}  // namespace

int main(int count, char** arguments) {
    if (count == 3) {
        print_shot(std::atoi(arguments[1]), std::atoi(arguments[2]));
        return 0;
    }
    const int shots = count == 2 ? std::atoi(arguments[1]) : 100'000;
    int faults = 0;
    for (int table = 0; table < 2 * preset_count; ++table) faults += play_table(table, shots);
    return faults == 0 && shots > 0 ? 0 : 1;
}
