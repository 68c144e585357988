// How fast a trajectory is written, solver included. The goal for CSV is 2 million rows a second.

#include <cstdio>

#include "carom/engine/simulation.hpp"
#include "carom/io/output/run_writers.hpp"
#include "carom/model/build.hpp"
#include "timing.hpp"

namespace {

constexpr std::uint64_t ball_count = 1000;
constexpr int frame_count = 1001;

/// A dilute gas, in which every number has all its digits and the solver has little to do. Under
/// drag every velocity changes from frame to frame, which is the worst case.
carom::Scene gas(int dimensions, double drag) {
    const double side = dimensions == 2 ? 200 : 40;
    carom::Scenario scenario;
    scenario.simulation.duration = (frame_count - 1) * scenario.simulation.timestep;
    scenario.drag = drag;
    scenario.bounds = {.min = carom::VectorSpec::of({}, dimensions),
                       .max = carom::VectorSpec::of({side, side, side}, dimensions)};
    scenario.layouts = {{.type = carom::RandomSpec{.count = ball_count, .temperature = 1}}};
    return carom::build_scene(scenario);
}

void time_format(const carom::Scene& scene, const char* name) {
    carom::Summary summary;
    std::vector<double> seconds(5);
    for (double& each : seconds) {
        each = carom::benchmark::cpu_seconds([&] {
            carom::OutputFile file("/dev/null");
            const auto writer = trajectory_writer(
                scene, file, carom::format_named(name).value_or(carom::Format::csv));
            summary = carom::Simulation().run(scene, std::array{writer.get()});
            file.commit();
        });
    }
    std::printf("%dD %-5s drag %-4g %5.2f million rows/s  digest %s\n", scene.dimensions(), name,
                scene.drag, ball_count * frame_count / carom::benchmark::median(seconds) / 1e6,
                carom::digest_text(summary.digest).c_str());
}

}  // namespace

int main() {
    for (const int dimensions : {2, 3}) {
        for (const char* name : {"csv", "jsonl", "xyz"}) time_format(gas(dimensions, 0), name);
        time_format(gas(dimensions, 0.01), "csv");
    }
}
