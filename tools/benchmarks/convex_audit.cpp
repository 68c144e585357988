// Audits the convex queries on many more hard pairs than the unit tests have time for.
//
//     benchmark_convex_audit [PAIRS [SEED]]

#include <cstdio>
#include <cstdlib>
#include <new>

#include "geometry/audit.hpp"
#include "timing.hpp"

namespace {

std::size_t allocations = 0;

using namespace carom;

constexpr long pairs_per_batch = 5000;
constexpr int shapes_per_batch = 110;
constexpr int climbs_per_pair = 4;

struct Tally {
    long faults = 0;
    int most_iterations = 0;
    Digest digest;
};

Separation answer_to(const test::HardPair& pair) {
    return signed_distance(pair.a->convex, pair.pose_a, pair.b->convex, pair.pose_b);
}

/// The thread's workspace has grown to fit by now.
bool allocates_when_asked_again(const test::HardPair& pair) {
    const std::size_t before = allocations;
    answer_to(pair);
    return allocations != before;
}

/// One batch in five is in 2D, and they take turns at three scales.
void audit_batch(std::uint64_t seed, long count, Tally& tally) {
    constexpr std::array scales{1.0, 1e-6, 1e6};
    test::HardPairs pairs(seed, seed % 5 == 0 ? 2 : 3, shapes_per_batch, scales[seed % 3]);
    for (long number = 0; number < count; ++number) {
        const test::HardPair pair = pairs.next();
        const Separation answer = answer_to(pair);
        tally.digest.add(answer.distance);
        tally.most_iterations = std::max(tally.most_iterations, answer.iterations);
        std::string_view fault = test::fault_in(pair, answer, climbs_per_pair);
        if (number % 50 == 0 && allocates_when_asked_again(pair)) fault = "it allocates";
        if (fault == test::no_fault) continue;
        ++tally.faults;
        std::printf(
            "seed %llu pair %ld (%s; kinds %zu, %zu; sizes %.2g, %.2g): %s. Distance %.3g, "
            "%d iterations\n",
            static_cast<unsigned long long>(seed), number, pair.family.data(),
            pair.a->shape.index(), pair.b->shape.index(), pair.a->size, pair.b->size, fault.data(),
            answer.distance, answer.iterations);
    }
}

}  // namespace

void* operator new(std::size_t bytes) {
    ++allocations;
    if (void* memory = std::malloc(bytes)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

int main(int count, char** words) {
    const long pairs = count > 1 ? std::atol(words[1]) : 1'000'000;
    std::uint64_t seed = count > 2 ? std::atol(words[2]) : 1;
    Tally tally;
    const double seconds = benchmark::cpu_seconds([&] {
        for (long left = pairs; left > 0; left -= pairs_per_batch) {
            audit_batch(seed++, std::min(left, pairs_per_batch), tally);
        }
    });
    std::printf("%ld pairs, %ld faults, at most %d iterations, %.1f s, digest %016llx\n", pairs,
                tally.faults, tally.most_iterations, seconds,
                static_cast<unsigned long long>(tally.digest.value()));
    return tally.faults == 0 ? 0 : 1;
}
