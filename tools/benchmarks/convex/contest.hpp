#pragma once

#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "../timing.hpp"
#include "carom/geometry/query.hpp"
#include "carom/math/random.hpp"
#include "carom/math/rotation.hpp"

/// Times convex queries from a cold start, for several libraries on the same pairs.
namespace carom::benchmark {

/// For curved shapes, whose size is about 1. Every library that has such a setting gets this one.
inline constexpr double curve_tolerance = 1e-6;

struct PosedPair {
    std::size_t a;  ///< into the shapes
    std::size_t b;
    Pose pose_a;
    Pose pose_b;
};

enum class Question { meets, distance, depth };

/// Answers pair number i: 1 or 0 for `meets`, else the signed distance. Empty if it cannot.
using Answerer = std::function<double(std::size_t)>;

struct Contender {
    std::string name;

    /// Builds the library's own shapes and transforms, which is not timed.
    std::function<Answerer(Question, const std::vector<Shape>&, const std::vector<PosedPair>&)>
        prepare;
};

struct Workload {
    std::string name;
    std::vector<Shape> shapes;  ///< a is one of the even ones, b of the odd
};

inline std::vector<Workload> workloads() {
    constexpr int shapes_each = 16;
    Random random(1);
    const auto size = [&] { return random.uniform(0.6, 1.6); };
    const auto hull = [&](int count) {
        const Vec3 radii = 0.6 * Vec3{size(), size(), size()};
        shapes::Hull made;
        while (count-- > 0) made.points.push_back(product_by_axis(radii, random.direction(3)));
        return made;
    };
    std::vector<Workload> all{
        {"box-box"}, {"32-point hulls"}, {"256-point hulls"}, {"capsule-cylinder"}};
    for (int number = 0; number < shapes_each; ++number) {
        all[0].shapes.emplace_back(shapes::Box{{size(), size(), size()}});
        all[1].shapes.emplace_back(hull(32));
        all[2].shapes.emplace_back(hull(256));
        all[3].shapes.push_back(number % 2 == 0 ? Shape{shapes::Capsule{0.35 * size(), size()}}
                                                : Shape{shapes::Cylinder{0.5 * size(), size()}});
    }
    return all;
}

/// Centres are 0.2 to 2.4 apart, so that about half the pairs meet. Distances are asked of those
/// that do not, and depths of those that do. There are too many for a branch predictor to learn.
inline std::vector<PosedPair> pairs_for(Question question, const std::vector<Convex>& shapes) {
    constexpr std::size_t count = 10'000;
    Random random(2);
    const auto rotation = [&] {
        return to_matrix(
            unit(Quaternion{random.normal(), random.normal(), random.normal(), random.normal()}));
    };
    const auto even = [&] { return 2 * random.below(shapes.size() / 2); };
    std::vector<PosedPair> pairs;
    while (pairs.size() < count) {
        PosedPair pair{even(), even() + 1, {random.in_ball(3), rotation()}, {{}, rotation()}};
        const double apart = random.uniform(0.2, 2.4);
        pair.pose_b.position = pair.pose_a.position + apart * random.direction(3);
        const bool meets = intersects(shapes[pair.a], pair.pose_a, shapes[pair.b], pair.pose_b);
        if (question == Question::meets || meets == (question == Question::depth)) {
            pairs.push_back(pair);
        }
    }
    return pairs;
}

inline Answerer carom_answerer(Question question, const std::vector<Convex>& shapes,
                               const std::vector<PosedPair>& pairs, int& iterations) {
    return [question, &shapes, &pairs, &iterations](std::size_t number) -> double {
        const auto& [a, b, pose_a, pose_b] = pairs[number];
        if (question == Question::meets) {
            return intersects(shapes[a], pose_a, shapes[b], pose_b, &iterations) ? 1 : 0;
        }
        const Separation found = (question == Question::distance ? distance : signed_distance)(
            shapes[a], pose_a, shapes[b], pose_b, {.tolerance = curve_tolerance});
        iterations = found.iterations;
        return found.distance;
    };
}

struct Entry {
    std::string name;
    Answerer answer;
    std::vector<double> answers{};
    std::vector<double> nanoseconds{};
};

/// The rounds take turns, so that a busy spell on the machine hits all entries alike.
inline void time_entries(std::vector<Entry>& entries, std::size_t pairs) {
    constexpr int rounds = 5;
    for (int round = 0; round < rounds; ++round) {
        for (Entry& entry : entries) {
            entry.answers.resize(pairs);
            const double seconds = cpu_seconds([&] {
                for (std::size_t pair = 0; pair < pairs; ++pair) {
                    entry.answers[pair] = entry.answer(pair);
                }
            });
            entry.nanoseconds.push_back(1e9 * seconds / static_cast<double>(pairs));
        }
    }
}

inline void print_peer(const Entry& peer, const Entry& ours) {
    constexpr double disagreement = 1e-4;
    int differing = 0;
    for (std::size_t pair = 0; pair < ours.answers.size(); ++pair) {
        if (!(std::abs(peer.answers[pair] - ours.answers[pair]) <= disagreement)) ++differing;
    }
    std::printf("    %-24s %7.0f ns %6.2f times carom's; %d answers differ by over %g\n",
                peer.name.c_str(), median(peer.nanoseconds),
                median(peer.nanoseconds) / median(ours.nanoseconds), differing, disagreement);
}

inline void run_contest(const Workload& workload, Question question,
                        const std::vector<Contender>& peers) {
    const std::vector<Convex> shapes(workload.shapes.begin(), workload.shapes.end());
    const std::vector<PosedPair> pairs = pairs_for(question, shapes);
    int iterations = 0;
    std::vector<Entry> entries{{"carom", carom_answerer(question, shapes, pairs, iterations)}};
    for (const Contender& peer : peers) {
        if (Answerer answer = peer.prepare(question, workload.shapes, pairs)) {
            entries.push_back({peer.name, std::move(answer)});
        }
    }
    time_entries(entries, pairs.size());

    Digest digest;
    double mean_iterations = 0;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        digest.add(entries[0].answer(pair));
        mean_iterations += iterations / static_cast<double>(pairs.size());
    }
    constexpr std::array names{"yes/no", "distance", "depth"};
    std::printf("%s, %s\n    %-24s %7.0f ns %6.2f iterations; digest %016llx\n",
                workload.name.c_str(), names[static_cast<std::size_t>(question)], "carom",
                median(entries[0].nanoseconds), mean_iterations,
                static_cast<unsigned long long>(digest.value()));
    for (std::size_t peer = 1; peer < entries.size(); ++peer) print_peer(entries[peer], entries[0]);
}

inline void run_contests(const std::vector<Contender>& peers) {
    for (const Workload& workload : workloads()) {
        for (const Question question : {Question::meets, Question::distance, Question::depth}) {
            run_contest(workload, question, peers);
        }
    }
}

}  // namespace carom::benchmark
