#include <array>
#include <bit>
#include <cstddef>

#include "carom/engine/event/list_pool.hpp"
#include "carom/engine/event/scan.hpp"
#include "carom/math/processor.hpp"

#if CAROM_HAS_AVX2
#include <immintrin.h>

// g++ 12 warns of the lanes that its own intrinsics leave undefined on purpose.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"

namespace carom::event {
namespace {

/// Four adjacent numbers of each of eight records, as four vectors.
struct Quarters {
    __m512d first;
    __m512d second;
    __m512d third;
    __m512d fourth;
};

CAROM_AVX512 inline __m512d load_two(const double* low, const double* high) {
    return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_load_pd(low)), _mm256_load_pd(high), 1);
}

CAROM_AVX512 inline Quarters load_quarters(const std::array<const double*, 8>& rows, int column) {
    const __m512d a = load_two(rows[0] + column, rows[2] + column);
    const __m512d b = load_two(rows[1] + column, rows[3] + column);
    const __m512d c = load_two(rows[4] + column, rows[6] + column);
    const __m512d d = load_two(rows[5] + column, rows[7] + column);
    const __m512d even_low = _mm512_unpacklo_pd(a, b);
    const __m512d odd_low = _mm512_unpackhi_pd(a, b);
    const __m512d even_high = _mm512_unpacklo_pd(c, d);
    const __m512d odd_high = _mm512_unpackhi_pd(c, d);
    return {_mm512_shuffle_f64x2(even_low, even_high, 0x88),
            _mm512_shuffle_f64x2(odd_low, odd_high, 0x88),
            _mm512_shuffle_f64x2(even_low, even_high, 0xdd),
            _mm512_shuffle_f64x2(odd_low, odd_high, 0xdd)};
}

CAROM_AVX512 inline __m512d nearest_image(__m512d offset, double period, double inverse) {
    return offset -
           _mm512_roundscale_pd(offset * inverse, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC) *
               period;
}

template <ScanVariant Variant>
CAROM_AVX512 ScanResult scan_avx512(const Scan& scan) {
    static_assert(ListPool::group % 8 == 0);
    __m512d best_times = _mm512_set1_pd(infinity);
    __m512i best_places = _mm512_setzero_si512();
    __m512i places = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
    std::uint32_t set_aside = 0;

    const auto size = static_cast<std::uint32_t>(scan.neighbours.size());
    std::uint32_t done = 0;
    for (; done < size; done += 8, places += 8) {
        const BodyIndex* ids = scan.neighbours.data() + done;
        const auto row = [&](int lane) {
            return reinterpret_cast<const double*>(scan.balls + ids[lane]);
        };
        const std::array<const double*, 8> rows{row(0), row(1), row(2), row(3),
                                                row(4), row(5), row(6), row(7)};
        const auto [x, y, z, clock] = load_quarters(rows, 0);
        const auto [vx, vy, vz, counts] = load_quarters(rows, 4);

        const __m512d elapsed = scan.now - clock;
        __m512d rx = x + elapsed * vx - scan.position.x;
        __m512d ry = y + elapsed * vy - scan.position.y;
        __m512d rz = z + elapsed * vz - scan.position.z;
        __m512d ux = vx - scan.velocity.x;
        __m512d uy = vy - scan.velocity.y;
        __m512d uz = vz - scan.velocity.z;
        if constexpr (Variant.falling) {
            const __m512d drop = elapsed * elapsed * 0.5;
            rx += drop * scan.gravity.x;
            ry += drop * scan.gravity.y;
            rz += drop * scan.gravity.z;
            ux += elapsed * scan.gravity.x;
            uy += elapsed * scan.gravity.y;
            uz += elapsed * scan.gravity.z;
        }
        if constexpr (Variant.periodic) {
            rx = nearest_image(rx, scan.period.x, scan.inverse_period.x);
            ry = nearest_image(ry, scan.period.y, scan.inverse_period.y);
            rz = nearest_image(rz, scan.period.z, scan.inverse_period.z);
        }
        __m512d reach = _mm512_set1_pd(scan.radius + scan.radius);
        if constexpr (!Variant.equal_radii) {
            const auto radius = [&](int lane) {
                return scan.kinds[scan.balls[ids[lane]].kind].radius;
            };
            reach = scan.radius + _mm512_setr_pd(radius(0), radius(1), radius(2), radius(3),
                                                 radius(4), radius(5), radius(6), radius(7));
        }
        const __m512d b = rx * ux + ry * uy + rz * uz;
        const __m512d c = rx * rx + ry * ry + rz * rz - reach * reach;
        const __m512d speed_squared = ux * ux + uy * uy + uz * uz;
        const __m512d discriminant = b * b - speed_squared * c;

        __mmask8 lanes =
            _mm512_cmp_pd_mask(c, scan.touching * (2 * reach + scan.touching), _CMP_GT_OQ);
        lanes = _mm512_mask_cmp_pd_mask(lanes, c, farthest_squared * (reach * reach), _CMP_LE_OQ);
        set_aside += 8 - std::popcount(unsigned{lanes});
        lanes = _mm512_mask_cmp_pd_mask(lanes, b, _mm512_setzero_pd(), _CMP_LT_OQ);
        lanes = _mm512_mask_cmp_pd_mask(lanes, discriminant,
                                        speed_squared * (2 * reach * scan.rounding), _CMP_GT_OQ);
        const __m512d times = c / (_mm512_sqrt_pd(discriminant) - b);
        lanes = _mm512_mask_cmp_pd_mask(lanes, times, best_times, _CMP_LT_OQ);
        best_times = _mm512_mask_mov_pd(best_times, lanes, times);
        best_places = _mm512_mask_mov_epi64(best_places, lanes, places);
    }

    const double time = _mm512_reduce_min_pd(best_times);
    const __mmask8 tied = _mm512_cmp_pd_mask(best_times, _mm512_set1_pd(time), _CMP_EQ_OQ);
    const std::uint32_t padding = done - size;  // the ball touches itself
    return {time, static_cast<std::uint32_t>(_mm512_mask_reduce_min_epu64(tied, best_places)),
            set_aside - padding};
}

}  // namespace

ScanFunction choose_scan_avx512(ScanVariant variant) {
    return instantiate(variant, []<ScanVariant Variant> { return &scan_avx512<Variant>; });
}

}  // namespace carom::event

#pragma GCC diagnostic pop
#endif
