#include "carom/engine/simulation.hpp"
#include "carom/render/run/recorder.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace carom::render {

TEST_CASE("a long run is thinned evenly, and keeps its first and last frames") {
    // The ball strikes a wall at t = 0.5, 1.5, ...
    const Scene scene = scene_in(R"({"simulation": {"duration": 100, "timestep": 1},
        "bounds": {"min": [0, 0], "max": [2, 2]},
        "bodies": [{"position": [1, 1], "velocity": [1, 0], "radius": 0.5}]})");
    Recorder recorder({{0}, {0}, {0}, /*max_frames=*/10, /*max_arcs=*/1000, /*max_collisions=*/30});
    const std::vector<Observer*> observers{&recorder};
    Simulation().run(scene, observers);
    const Recording recording = recorder.take();

    std::vector<double> times;
    for (const Frame& frame : recording.frames) times.push_back(frame.time);
    CHECK(times == std::vector<double>{0, 16, 32, 48, 64, 80, 96, 100});
    REQUIRE(recording.collisions.size() == 25);
    CHECK(recording.collisions[1].collision.time == 4.5);
    CHECK(recording.tracks.at(0).arcs.size() == 101);
    CHECK(recording.notes.size() == 2);
}

}  // namespace carom::render
