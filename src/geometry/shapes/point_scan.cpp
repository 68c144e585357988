#include "carom/geometry/shapes/point_scan.hpp"

#include <bit>

#include "carom/geometry/shapes/highest.hpp"
#include "carom/math/processor.hpp"

#if CAROM_HAS_AVX2
#include <immintrin.h>
#endif

namespace carom {

namespace {

std::size_t scan_plain(std::span<const PointBlock> blocks, double x, double y, double z) {
    Highest best;
    for (std::size_t lane = 0; lane < PointBlock::lanes; ++lane) {
        auto place = static_cast<std::uint32_t>(lane);
        for (const PointBlock& block : blocks) {
            best.offer(block.x[lane] * x + block.y[lane] * y + block.z[lane] * z, place);
            place += PointBlock::lanes;
        }
    }
    return best.index;
}

#if CAROM_HAS_AVX2
CAROM_AVX2 std::size_t scan_wide(std::span<const PointBlock> blocks, double x, double y, double z) {
    __m256d most = _mm256_set1_pd(-infinity);
    __m256i places = _mm256_set_epi64x(3, 2, 1, 0);
    __m256i best = places;
    for (const PointBlock& block : blocks) {
        const __m256d height = _mm256_load_pd(block.x.data()) * x +
                               _mm256_load_pd(block.y.data()) * y +
                               _mm256_load_pd(block.z.data()) * z;
        // Places only grow, so a maximum serves for a blend, and is faster.
        const __m256i higher = _mm256_castpd_si256(_mm256_cmp_pd(height, most, _CMP_GT_OQ));
        best = _mm256_max_epi32(best, places & higher);
        most = _mm256_max_pd(height, most);
        places += static_cast<long long>(PointBlock::lanes);
    }
    __m256d top = _mm256_max_pd(most, _mm256_permute2f128_pd(most, most, 1));
    top = _mm256_max_pd(top, _mm256_permute_pd(top, 0b0101));
    const int winners = _mm256_movemask_pd(_mm256_cmp_pd(most, top, _CMP_EQ_OQ));
    return static_cast<std::size_t>(best[std::countr_zero(static_cast<unsigned>(winners))]);
}
#endif

}  // namespace

PointScan plain_point_scan() { return scan_plain; }

PointScan fastest_point_scan() {
#if CAROM_HAS_AVX2
    if (vectors_enabled()) return scan_wide;
#endif
    return scan_plain;
}

}  // namespace carom
