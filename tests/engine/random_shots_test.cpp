#include "../../tools/benchmarks/random_shots.hpp"

#include "support/catch.hpp"

namespace carom {

TEST_CASE("random shots on every table come to rest with no fault") {
    Simulation simulation;
    for (const TablePreset preset : benchmark::all_presets) {
        std::uint64_t collisions = 0;
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            CAPTURE(static_cast<int>(preset), seed);
            const Scene scene = build_scene(benchmark::ShotMaker(preset, seed).scenario());
            Summary summary;
            REQUIRE(benchmark::fault_of_shot(simulation, scene, summary) == std::string());
            collisions += summary.tally.collisions;
        }
        CHECK(collisions > 2000);
    }
}

}  // namespace carom
