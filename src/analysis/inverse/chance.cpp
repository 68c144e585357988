#include "carom/analysis/inverse/chance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "carom/analysis/inverse/evolution.hpp"

namespace carom::inversion {
namespace {

/// Draws are handed to the threads in bundles, which is cheaper than singly.
constexpr std::uint64_t draws_per_task = 8;

/// Each generation of a climb has this many samples for each free value, and as many again.
constexpr std::size_t samples_per_unknown = 24;

/// If fewer samples than one in this many succeed, the nearest misses make up the number.
constexpr std::size_t samples_per_elite = 6;

/// The first spread of a climb, as a share of the range, where the noise does not suggest one.
constexpr double usual_spread = 0.01;

/// Each generation is spread this much wider than the successes of the one before, or it would
/// shrink to a point before it had arrived. The last third are not, and close in.
constexpr double widening = 1.25;

constexpr std::uint64_t points_along_a_climb = 3;

/// A normal distribution whose covariance is the sum of the outer products of `axes`.
struct Cloud {
    Point mean;
    std::vector<Point> axes;

    /// One that falls outside the cube is put on its face, where the best point often is.
    [[nodiscard]] Point sample(Random& random) const {
        Point point = mean;
        for (const Point& axis : axes) {
            const double weight = random.normal();
            for (std::size_t at = 0; at < point.size(); ++at) point[at] += weight * axis[at];
        }
        for (double& share : point) share = std::clamp(share, 0.0, 1.0);
        return point;
    }
};

/// The spread is measured about the old mean, so that it stretches the way that the cloud is
/// moving.
Cloud cloud_of(std::span<const Candidate> elite, const Point& old_mean, double width) {
    const auto count = static_cast<double>(elite.size());
    Cloud cloud{Point(old_mean.size()), {}};
    for (const Candidate& member : elite) {
        Point& axis = cloud.axes.emplace_back(old_mean.size());
        for (std::size_t at = 0; at < axis.size(); ++at) {
            cloud.mean[at] += member.point[at];
            axis[at] = width * (member.point[at] - old_mean[at]) / std::sqrt(count);
        }
    }
    for (double& share : cloud.mean) share /= count;
    return cloud;
}

Cloud first_cloud(const Point& start, const Goal& goal) {
    Cloud cloud{start, {}};
    for (std::size_t unknown = 0; unknown < start.size(); ++unknown) {
        const double noise = goal.relative_noise(unknown);
        cloud.axes.emplace_back(start.size())[unknown] = noise > 0 ? 2 * noise : usual_spread;
    }
    return cloud;
}

}  // namespace

void draw_for(std::span<Contender> contenders, std::uint64_t draws, const Goal& goal,
              Random& random, Workers& workers) {
    // However many draws are asked for, there are few enough tasks to keep a count for each.
    constexpr std::uint64_t most_tasks_each = 1024;
    const std::uint64_t tasks_each =
        std::min((draws + draws_per_task - 1) / draws_per_task, most_tasks_each);
    const std::uint64_t seed = random.bits();
    std::vector<std::uint64_t> successes(contenders.size() * tasks_each);
    workers.for_each(successes.size(), [&](std::size_t task, Runner& runner) {
        const Point& point = contenders[task / tasks_each].point;
        for (std::uint64_t draw = task % tasks_each; draw < draws; draw += tasks_each) {
            if (goal.holds_under_noise(point, Random(seed, draw), runner)) ++successes[task];
        }
    });
    for (Contender& contender : contenders) contender.draws += draws;
    for (std::size_t task = 0; task < successes.size(); ++task) {
        contenders[task / tasks_each].successes += successes[task];
    }
}

std::vector<Point> ranked_by_chance(const std::vector<Point>& points, std::size_t places,
                                    std::uint64_t runs, const Goal& goal, Random& random,
                                    Workers& workers) {
    std::vector<Contender> contenders;
    contenders.reserve(points.size());
    for (const Point& point : points) contenders.push_back({point});

    std::span<Contender> field = contenders;
    const std::uint64_t rounds =
        std::max<std::uint64_t>(1, std::bit_width((field.size() - 1) / places));
    for (std::uint64_t round = 0; round < rounds && field.size() > 1; ++round) {
        draw_for(field, runs / rounds / field.size(), goal, random, workers);
        std::ranges::stable_sort(field, std::greater{}, &Contender::successes);
        field = field.first((field.size() + 1) / 2);
    }

    std::vector<Point> ranked;
    ranked.reserve(points.size());
    for (Contender& contender : contenders) ranked.push_back(std::move(contender.point));
    return ranked;
}

// The cross-entropy method. Each sample of a cloud gets one draw of the noise, and those that
// succeed make the next cloud. That multiplies the cloud's density by the chance, generation after
// generation, so it gathers where the chance is highest without the chance ever being estimated.
std::vector<Point> climb_from(const Point& start, std::uint64_t runs, const Goal& goal,
                              Random& random, Workers& workers) {
    std::vector<Candidate> samples(samples_per_unknown * (start.size() + 1));
    const std::uint64_t generations = runs / (samples.size() + 1);
    const std::uint64_t stride = std::max<std::uint64_t>(1, generations / points_along_a_climb);
    std::vector<Point> found;
    Cloud cloud = first_cloud(start, goal);
    for (std::uint64_t left = generations; left-- > 0;) {
        const std::uint64_t seed = random.bits();
        workers.for_each(samples.size(), [&](std::size_t index, Runner& runner) {
            Random own(seed, index);
            samples[index].point = cloud.sample(own);
            samples[index].cost = goal.noisy_shortfall(samples[index].point, own, runner);
        });
        sort_by_cost(samples);
        const std::size_t elite = std::max<std::size_t>(
            std::ranges::count(samples, 0.0, &Candidate::cost), samples.size() / samples_per_elite);
        cloud = cloud_of(std::span(samples).first(elite), cloud.mean,
                         3 * left >= generations ? widening : 1);

        if (left % stride != 0) continue;
        workers.for_each(1, [&](std::size_t /*index*/, Runner& runner) {
            if (goal.shortfall(cloud.mean, runner) == 0) found.insert(found.begin(), cloud.mean);
        });
    }
    return found;
}

}  // namespace carom::inversion
