// Hard spheres in a periodic box: collisions per second of the event solver, and memory per ball.
//
//     benchmark_spheres                     the standard sizes and packings
//     benchmark_spheres CELLS PACKING [N]   4 CELLS^3 balls, timed over about N collisions

#include <sys/resource.h>

#include <cstdio>
#include <string>

#include "carom/engine/solver.hpp"
#include "carom/engine/totals.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/build.hpp"
#include "timing.hpp"

namespace carom::benchmark {
namespace {

/// Collisions for each ball before the clock starts, so that the lattice's first rush is over.
constexpr std::uint64_t warm_up_collisions = 3;

Scene fcc_gas(std::uint64_t cells, double packing) {
    const double side = static_cast<double>(cells) * portable::cbrt(4 * pi / 6 / packing);
    Scenario scenario;
    scenario.bounds = {.min = {0, 0, 0}, .max = {side, side, side}, .periodic = {true}};
    scenario.layouts.push_back({LatticeSpec{LatticePattern::fcc, {cells}, 1.0}});
    return build_scene(scenario);
}

void time_gas(std::uint64_t cells, double packing, double collisions) {
    const Scene scene = fcc_gas(cells, packing);
    const auto solver = make_solver(SolverKind::event);
    solver->reset(scene, nullptr);
    while (solver->tally().collisions < warm_up_collisions * scene.body_count()) {
        solver->advance_to(solver->time() + 0.1, false);
    }
    const Tally before = solver->tally();
    const double end = solver->time() * (1 + collisions / static_cast<double>(before.collisions));
    const double seconds = cpu_seconds([&] { solver->advance_to(end, false); });

    const auto timed = static_cast<double>(solver->tally().collisions - before.collisions);
    const auto events = static_cast<double>(solver->tally().events - before.events);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf(
        "%8u balls, packing %.2f: %.2f M collisions/s, %.2f events each, peak %.0f B/ball, %s\n",
        scene.body_count(), packing, timed / seconds / 1e6, events / timed,
        1024.0 * static_cast<double>(usage.ru_maxrss) / scene.body_count(),
        digest_text(digest_of(*solver)).c_str());
}

}  // namespace
}  // namespace carom::benchmark

int main(int count, char** arguments) {
    using carom::benchmark::time_gas;
    constexpr double collisions = 2e6;
    if (count >= 3) {
        time_gas(std::stoul(arguments[1]), std::stod(arguments[2]),
                 count > 3 ? std::stod(arguments[3]) : collisions);
        return 0;
    }
    for (const std::uint64_t cells : {10, 20}) {
        for (const double packing : {0.30, 0.49}) time_gas(cells, packing, collisions);
    }
    for (const std::uint64_t cells : {40, 63}) time_gas(cells, 0.30, collisions);
}
