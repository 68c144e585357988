// Gases of hard spheres: collisions per second of the event solver, and memory per ball.
//
//     benchmark_spheres                     the standard sizes and packings
//     benchmark_spheres CELLS PACKING [N]   4 CELLS^3 balls, timed over about N collisions
//     benchmark_spheres variants            10,000 balls: plain, shaken, rough and falling

#include <sys/resource.h>

#include <array>
#include <cstdio>
#include <string>

#include "carom/engine/solver.hpp"
#include "carom/engine/totals.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/build.hpp"
#include "carom/model/problem.hpp"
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

/// 10,000 balls at a packing of 0.3.
Scenario random_gas(bool periodic) {
    constexpr std::uint64_t count = 10'000;
    const double side = portable::cbrt(count * pi / 6 / 0.3);
    Scenario scenario;
    scenario.bounds = {.min = {0, 0, 0}, .max = {side, side, side}, .periodic = {periodic}};
    scenario.layouts.push_back({RandomSpec{count, {}, 1.0}});
    return scenario;
}

/// Slightly lossy balls in a box, all six sides of which shake aslant.
Scenario shaken_gas() {
    Scenario scenario = random_gas(false);
    const Vec3 corner = scenario.bounds->max.value();
    std::get<RandomSpec>(scenario.layouts[0].type).region = {{0, 0, 0}, scenario.bounds->max};
    scenario.bounds.reset();
    scenario.defaults.restitution = 0.98;
    for (const Vec3 axis : {unit_x, unit_y, unit_z}) {
        for (const auto& [point, normal] : {std::pair{Vec3{}, axis}, {corner, -axis}}) {
            WallSpec wall{"", PlaneSpec{VectorSpec::of(point, 3), VectorSpec::of(normal, 3)}};
            wall.motion = {.oscillation = OscillationSpec{{0.1, 0.1, 0.1}, 1.0}};
            scenario.walls.push_back(wall);
        }
    }
    return scenario;
}

/// A gas that has warmed up, and is then timed in turns.
class TimedGas {
public:
    TimedGas(Scene scene, std::string name) : scene_(std::move(scene)), name_(std::move(name)) {
        solver_->reset(scene_, nullptr);
        while (solver_->tally().collisions < warm_up_collisions * scene_.body_count())
            solver_->advance_to(solver_->time() + 0.1, false);
        before_ = solver_->tally();
        time_per_collision_ = solver_->time() / static_cast<double>(before_.collisions);
    }

    void run(double collisions) {
        const double end = solver_->time() + collisions * time_per_collision_;
        seconds_ += cpu_seconds([&] { solver_->advance_to(end, false); });
    }

    [[nodiscard]] double rate() const { return collisions() / seconds_; }
    [[nodiscard]] BodyIndex size() const { return scene_.body_count(); }

    /// All but the end of the line.
    void print() const {
        const auto events = static_cast<double>(solver_->tally().events - before_.events);
        std::printf("%8u balls, %s: %.2f M collisions/s, %.2f events each, %s", size(),
                    name_.c_str(), rate() / 1e6, events / collisions(),
                    digest_text(digest_of(*solver_)).c_str());
    }

private:
    [[nodiscard]] double collisions() const {
        return static_cast<double>(solver_->tally().collisions - before_.collisions);
    }

    Scene scene_;
    std::string name_;
    std::unique_ptr<Solver> solver_ = make_solver(SolverKind::event);
    Tally before_;
    double time_per_collision_ = 0;
    double seconds_ = 0;
};

void time_gas(std::uint64_t cells, double packing, double collisions) {
    TimedGas gas(fcc_gas(cells, packing), "packing " + number_text(packing));
    gas.run(collisions);
    gas.print();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf(", peak %.0f B/ball\n", 1024.0 * static_cast<double>(usage.ru_maxrss) / gas.size());
}

/// They take turns, so that a drift in the machine's speed does not show in the ratios.
void time_variants(double collisions) {
    constexpr int turns = 20;
    Scenario rough = random_gas(true);
    rough.defaults.friction = Friction{0.3};
    Scenario falling = random_gas(false);
    falling.gravity = {0, 0, -0.1};

    std::array<TimedGas, 4> gases{{{build_scene(random_gas(true)), "plain"},
                                   {build_scene(shaken_gas()), "shaken"},
                                   {build_scene(rough), "rough"},
                                   {build_scene(falling), "falling"}}};
    for (int turn = 0; turn < turns; ++turn) {
        for (TimedGas& gas : gases) gas.run(collisions / turns);
    }
    for (const TimedGas& gas : gases) {
        gas.print();
        std::printf(", %.2f of the plain gas\n", gas.rate() / gases[0].rate());
    }
}

}  // namespace
}  // namespace carom::benchmark

int main(int count, char** arguments) {
    using carom::benchmark::time_gas;
    constexpr double collisions = 2e6;
    if (count == 2 && arguments[1] == std::string("variants")) {
        carom::benchmark::time_variants(collisions / 2);
        return 0;
    }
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
