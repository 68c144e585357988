#include "../../tools/benchmarks/random_shots.hpp"

#include "support/catch.hpp"

namespace carom {

TEST_CASE("random shots on every table come to rest with no fault") {
    const TableModel model = GENERATE(TableModel::flat, TableModel::full);
    const std::uint64_t shots = model == TableModel::flat ? 300 : 60;
    Simulation simulation;
    for (const TablePreset preset : benchmark::all_presets) {
        std::uint64_t collisions = 0;
        for (std::uint64_t seed = 0; seed < shots; ++seed) {
            CAPTURE(static_cast<int>(preset), static_cast<int>(model), seed);
            const Scene scene = build_scene(benchmark::ShotMaker(preset, seed, model).scenario());
            Summary summary;
            const std::string fault = benchmark::fault_of_shot(simulation, scene, summary);
            INFO(fault);
            REQUIRE(fault.empty());
            collisions += summary.tally.collisions;
        }
        CHECK(collisions > 7 * shots);
    }
}

TEST_CASE("shots in which balls collapse against each other or a dead cushion still end") {
    Simulation simulation;
    const auto [preset, seed] =
        GENERATE(std::pair{TablePreset::pool_9ft, 2860}, std::pair{TablePreset::pool_9ft, 8886},
                 std::pair{TablePreset::carom, 735}, std::pair{TablePreset::carom, 4467},
                 std::pair{TablePreset::carom, 8530}, std::pair{TablePreset::carom, 10335});
    Scene scene = build_scene(benchmark::ShotMaker(preset, seed).scenario());
    scene.settings.max_collisions = 20'000;
    Summary summary;
    const std::string fault = benchmark::fault_of_shot(simulation, scene, summary);
    INFO(fault);
    CHECK(fault.empty());
}

}  // namespace carom
