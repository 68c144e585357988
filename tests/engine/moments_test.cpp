#include "support/catch.hpp"
#include "support/runs.hpp"

namespace carom {
namespace {

/// Notes where the first body is at the listed times.
struct Stopwatch : Observer {
    explicit Stopwatch(std::vector<double> wanted) : times(std::move(wanted)) {}

    [[nodiscard]] double next_moment() const override {
        return places.size() < times.size() ? times[places.size()] : infinity;
    }
    void on_moment(const Snapshot& state) override {
        CHECK(state.time() == next_moment());
        places.push_back(state.body(0).position.x);
    }

    std::vector<double> times;
    std::vector<double> places;
};

TEST_CASE("each observer is shown its own moments, and looking changes nothing") {
    for (const SolverKind solver : {SolverKind::event, SolverKind::step}) {
        const Scene scene =
            build_scene({.simulation = {.solver = solver, .duration = 4},
                         .bodies = {{.id = "a", .position = {0, 0}, .velocity = {1, 0}}},
                         .actions = {{SetSpec{.body = "a", .position = {-8, 0}}, 2}}});
        Stopwatch uneven({0, 0.125, 0.125, 2, 4, 4.5});
        Stopwatch other({1.75});
        const std::vector<Observer*> observers{&uneven, &other};
        const std::uint64_t digest = Simulation().run(scene, observers).digest;

        const std::vector<double> wanted{0, 0.125, 0.125, -8, -6};  // 4.5 is past the end
        REQUIRE(uneven.places.size() == wanted.size());
        for (std::size_t at = 0; at < wanted.size(); ++at) {
            CHECK(std::abs(uneven.places[at] - wanted[at]) < 1e-12);
        }
        CHECK(other.places.size() == 1);
        CHECK(digest == Simulation().run(scene).digest);
    }
}

}  // namespace
}  // namespace carom
