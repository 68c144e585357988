// Times build_scene on a rack, on large layouts and on a long list of bodies, and each cushion
// model.
#include <sys/resource.h>

#include <cstdio>

#include "carom/impact/cushion.hpp"
#include "carom/math/hash.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/build.hpp"
#include "carom/model/presets.hpp"
#include "timing.hpp"

namespace {

using namespace carom;

void report(const char* name, double seconds, const Digest& digest) {
    std::printf("%-44s %12.2f us  %016llx\n", name, 1e6 * seconds,
                static_cast<unsigned long long>(digest.value()));
}

void time_building(const char* name, const Scenario& scenario, int repeats = 1) {
    Scene scene;
    const double seconds = benchmark::cpu_seconds([&] {
        for (int i = 0; i < repeats; ++i) build_scene(scenario, scene);
    });
    Digest digest;
    for (const Vec3 position : scene.bodies.positions) digest.add(position);
    report(name, seconds / repeats, digest);
}

Scenario gas(LayoutSpec layout, int dimensions, double count, double packing) {
    const double side = dimensions == 2 ? std::sqrt(count * pi / 4 / packing)
                                        : portable::cbrt(count * pi / 6 / packing);
    Scenario scenario;
    scenario.bounds = {
        VectorSpec::of({}, dimensions), VectorSpec::of({side, side, side}, dimensions), {true}};
    scenario.layouts = {std::move(layout)};
    return scenario;
}

Scenario break_shot() {
    Scenario scenario;
    scenario.table.emplace();
    scenario.bodies = {{.id = "cue", .position = {0.6, 0.7}}};
    scenario.layouts = {{RackSpec{.pattern = RackPattern::eight_ball, .jitter = 1e-4}}};
    scenario.actions = {{StrikeSpec{.body = "cue", .speed = 6, .aim_at = "1"}}};
    return scenario;
}

Scenario listed_square(int side) {
    Scenario scenario;
    scenario.bodies.reserve(side * side);
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            scenario.bodies.push_back(
                {.id = std::to_string(row * side + column), .position = {1.5 * column, 1.5 * row}});
        }
    }
    return scenario;
}

void time_cushion(const char* name, CushionModel model) {
    constexpr int repeats = 2000;
    Equipment pool = equipment_of(TablePreset::pool_9ft);
    pool.table.cushion.model = model;
    Digest digest;
    const double seconds = benchmark::cpu_seconds([&] {
        for (int i = 0; i < repeats; ++i) {
            Vec3 velocity{1, i / 1000.0, 0};
            Vec3 spin = cross(unit_z, velocity) / pool.ball_radius;
            bounce_off_cushion(pool.table, pool.ball_radius, unit_x, velocity, spin);
            digest.add(velocity);
        }
    });
    report(name, seconds / repeats, digest);
}

}  // namespace

int main() {
    time_building("eight-ball rack on a table", break_shot(), 20'000);
    time_building("fcc lattice of 1,000,188",
                  gas({LatticeSpec{LatticePattern::fcc, {63}, 1}}, 3, 1'000'188, 0.3));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("  peak memory so far: %ld MB\n", usage.ru_maxrss / 1024);

    time_building("100,000 random spheres at 0.15", gas({RandomSpec{100'000}}, 3, 1e5, 0.15));
    time_building("100,000 random spheres at 0.3", gas({RandomSpec{100'000}}, 3, 1e5, 0.3));
    time_building("10,000 random spheres at 0.6", gas({RandomSpec{10'000}}, 3, 1e4, 0.6));
    time_building("10,000 random discs at 0.8", gas({RandomSpec{10'000}}, 2, 1e4, 0.8));
    time_building("1,000,000 listed discs", listed_square(1000));

    time_cushion("rigid cushion", CushionModel::rigid);
    time_cushion("compliant cushion", CushionModel::compliant);
    time_cushion("mathavan cushion", CushionModel::mathavan);
}
