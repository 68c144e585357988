#include "carom/geometry/point_scan.hpp"

#include <bit>

#include "carom/math/constants.hpp"
#include "carom/math/processor.hpp"

#if CAROM_HAS_AVX2
#include <immintrin.h>
#endif

namespace carom {

namespace {

std::uint32_t scan_plain(std::span<const PointScan::Block> blocks, double x, double y, double z) {
    double most = -infinity;
    std::uint32_t best = 0;
    std::uint32_t index = 0;
    for (std::size_t lane = 0; lane < 4; ++lane) {
        for (const PointScan::Block& block : blocks) {
            const double height = block.x[lane] * x + block.y[lane] * y + block.z[lane] * z;
            best = height > most ? index : best;
            most = std::max(most, height);
            ++index;
        }
    }
    return best;
}

#if CAROM_HAS_AVX2
CAROM_AVX2 std::uint32_t scan_wide(std::span<const PointScan::Block> blocks, double x, double y,
                                   double z) {
    __m256d most = _mm256_set1_pd(-infinity);
    __m256i best = _mm256_setzero_si256();
    __m256i index = _mm256_setzero_si256();
    for (const PointScan::Block& block : blocks) {
        const __m256d height = _mm256_load_pd(block.x.data()) * x +
                               _mm256_load_pd(block.y.data()) * y +
                               _mm256_load_pd(block.z.data()) * z;
        // Indices only grow, so a maximum serves for a blend, and is faster.
        const __m256i higher = _mm256_castpd_si256(_mm256_cmp_pd(height, most, _CMP_GT_OQ));
        best = _mm256_max_epi32(best, index & higher);
        most = _mm256_max_pd(height, most);
        index += 1;
    }
    __m256d top = _mm256_max_pd(most, _mm256_permute2f128_pd(most, most, 1));
    top = _mm256_max_pd(top, _mm256_permute_pd(top, 0b0101));
    const auto winners =
        static_cast<unsigned>(_mm256_movemask_pd(_mm256_cmp_pd(most, top, _CMP_EQ_OQ)));
    const int lane = std::countr_zero(winners);
    return static_cast<std::uint32_t>(lane * blocks.size() + best[lane]);
}
#endif

}  // namespace

PointScan::PointScan(std::span<const Vec3> points)
    : blocks_((points.size() + 3) / 4), scan_(scan_plain) {
    for (std::size_t index = 0; index < 4 * blocks_.size(); ++index) {
        const Vec3& point = points[index < points.size() ? index : 0];  // a repeat never wins
        Block& block = blocks_[index % blocks_.size()];
        const std::size_t lane = index / blocks_.size();
        block.x[lane] = point.x;
        block.y[lane] = point.y;
        block.z[lane] = point.z;
    }
#if CAROM_HAS_AVX2
    if (vectors_enabled()) scan_ = scan_wide;
#endif
}

}  // namespace carom
