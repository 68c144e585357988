// The step solver, beside Box2D 2.4 and Bullet where they are installed.
//
//     benchmark_step [gas|pyramid|pile|funnel|threads|growth|all] [REPEATS]
//
// Each line gives the time, its ratio to the first line's, the change of energy as a share of the
// start's, the deepest overlap at the end (bodies are about 1 across) and the digest.

#include <string>

#include "step/contest.hpp"
#include "step/workloads.hpp"
#ifdef CAROM_WITH_BOX2D
#include "step/box2d.hpp"
#endif
#ifdef CAROM_WITH_BULLET
#include "step/bullet.hpp"
#endif

namespace carom::benchmark {
namespace {

std::vector<Engine> with_peers(std::vector<Engine> engines, [[maybe_unused]] int dimensions) {
#ifdef CAROM_WITH_BOX2D
    if (dimensions == 2) engines.push_back({"Box2D 2.4", run_box2d});
#endif
#ifdef CAROM_WITH_BULLET
    if (dimensions == 3) engines.push_back({"Bullet", run_bullet});
#endif
    return engines;
}

/// Returns whether `choice` named anything.
bool run_choice(const std::string& choice, int repeats) {
    bool ran = false;
    const auto wants = [&](const char* name) {
        const bool wanted = choice == "all" || choice == name;
        ran = ran || wanted;
        return wanted;
    };
    const Engine own = carom_engine("carom", {});
    if (wants("gas")) compare("Gas", disc_gas(100, 600), with_peers({own}, 2), repeats);
    if (wants("pyramid")) compare("Pyramid", box_pyramid(100, 300), with_peers({own}, 2), repeats);
    if (wants("pile")) compare("Pile", convex_pile(10, 20, 300), with_peers({own}, 3), repeats);
    if (wants("funnel")) {
        compare("Funnel of 1,000 triangles", funnel(10, 300), with_peers({own}, 3), repeats);
        compare("Funnel of 100,000 triangles", funnel(100, 300), with_peers({own}, 3), repeats);
    }
    if (wants("threads")) {
        const std::vector<Engine> teams{carom_engine("two threads", {.threads = 2}, true),
                                        carom_engine("one thread", {}, true)};
        compare("Pile", convex_pile(20, 20, 200), teams, repeats);
        compare("Pyramid", box_pyramid(200, 100), teams, repeats);
    }
    if (wants("growth")) {
        for (const int per_side : {100, 1000})
            compare("Gas", disc_gas(per_side, 120), {own}, repeats);
    }
    return ran;
}

}  // namespace
}  // namespace carom::benchmark

int main(int count, char** arguments) {
    const int repeats = count > 2 ? std::max(1, std::stoi(arguments[2])) : 1;
    if (carom::benchmark::run_choice(count > 1 ? arguments[1] : "all", repeats)) return 0;
    std::fputs("usage: benchmark_step [gas|pyramid|pile|funnel|threads|growth|all] [REPEATS]\n",
               stderr);
    return 2;
}
