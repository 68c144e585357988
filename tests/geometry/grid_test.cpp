#include "carom/geometry/broad_phase/grid.hpp"

#include <algorithm>

#include "carom/math/random.hpp"
#include "support/catch.hpp"

namespace carom {

TEST_CASE("the grid finds what a scan of all spheres finds, each once") {
    for (std::uint64_t seed = 0; seed < 48; ++seed) {
        Random random(seed);
        const int dimensions = 2 + static_cast<int>(seed % 2);
        const double scale = seed % 3 == 0 ? 1e-6 : seed % 3 == 1 ? 1 : 1e6;
        const double side = scale * random.uniform(3, 30);
        const Vec3 corner{1e5 * scale, -7 * scale, 0};
        const Vec3 extent{side, side, dimensions == 3 ? side : 0};
        const Space space{dimensions, corner, seed % 8 < 4 ? extent : Vec3{}};
        const double size_ratio = seed % 16 < 8 ? 1 : 300;

        const auto somewhere = [&] { return corner + 1.5 * side * random.in_ball(dimensions); };
        std::vector<Vec3> centers;
        std::vector<double> radii;
        Grid grid;
        grid.reset({space, corner, corner + extent, 0.5 * scale, 0.5 * scale, 150});
        for (std::uint32_t item = 0; item < 150; ++item) {
            centers.push_back(somewhere());
            radii.push_back(0.5 * scale * std::pow(size_ratio, random.uniform(-0.6, 0.4)));
            grid.insert(item, centers[item], radii[item]);
        }
        std::vector<std::uint32_t> found;
        for (std::uint32_t item = 0; item < 150; ++item) {
            grid.erase(item, centers[item], radii[item]);
            centers[item] = somewhere();
            grid.insert(item, centers[item], radii[item]);
            grid.find_near(centers[item], radii[item], found);
            int wrong = 0;
            for (std::uint32_t other = 0; other < 150; ++other) {
                const double gap = length(space.shortest(centers[other] - centers[item])) -
                                   radii[item] - radii[other];
                const auto times = std::count(found.begin(), found.end(), other);
                if (times > 1 || (gap <= 0 && times == 0) || (gap > 0.01 * side && times > 0))
                    ++wrong;
            }
            CAPTURE(seed, item);
            REQUIRE(wrong == 0);
        }
    }
}

}  // namespace carom
