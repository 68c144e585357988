// A 16-ball break at 10 m/s, played to rest: the time and the events of one, over many racks.
//
//     benchmark_break [RACKS]

#include <cstdio>
#include <string>

#include "carom/engine/simulation.hpp"
#include "carom/math/hash.hpp"
#include "carom/model/build.hpp"
#include "timing.hpp"

namespace carom::benchmark {
namespace {

void time_breaks(const char* name, TableModel model, double gap, std::uint64_t racks) {
    Scenario scenario;
    scenario.table = TableSpec{.preset = TablePreset::pool_8ft, .model = model};
    scenario.bodies = {
        {.id = "cue", .position = {0.58, 0.62}, .velocity = VectorSpec::polar(10, -1.7)}};
    scenario.layouts.push_back(
        {RackSpec{.pattern = RackPattern::eight_ball, .gap = gap, .jitter = gap / 2}});
    std::vector<Scene> scenes;
    for (std::uint64_t seed = 1; seed <= racks; ++seed) {
        scenario.simulation.seed = seed;
        scenario.bodies[0].position = {0.58, 0.62 + 1e-7 * static_cast<double>(seed)};
        scenes.push_back(build_scene(scenario));
    }

    Simulation simulation;
    Digest digest;
    double events = 0;
    double collisions = 0;
    const double seconds = cpu_seconds([&] {
        for (const Scene& scene : scenes) {
            const Summary summary = simulation.run(scene);
            digest.add(summary.digest);
            events += static_cast<double>(summary.tally.events);
            collisions += static_cast<double>(summary.tally.collisions);
        }
    });
    const auto count = static_cast<double>(racks);
    std::printf("%s: %.1f us a break, %.0f events, %.0f collisions, %s\n", name,
                seconds / count * 1e6, events / count, collisions / count,
                digest_text(digest.value()).c_str());
}

}  // namespace
}  // namespace carom::benchmark

int main(int count, char** arguments) {
    const std::uint64_t racks = count > 1 ? std::stoul(arguments[1]) : 2000;
    using carom::TableModel;
    carom::benchmark::time_breaks("flat, gaps of 0.1 mm", TableModel::flat, 1e-4, racks);
    carom::benchmark::time_breaks("flat, touching rack ", TableModel::flat, 0, racks);
    carom::benchmark::time_breaks("full, gaps of 0.1 mm", TableModel::full, 1e-4, racks);
    carom::benchmark::time_breaks("full, touching rack ", TableModel::full, 0, racks);
}
