#include <array>
#include <bit>
#include <cstddef>

#include "carom/engine/event/list_pool.hpp"
#include "carom/engine/event/scan.hpp"
#include "carom/math/processor.hpp"

#if CAROM_HAS_AVX2
#include <immintrin.h>

namespace carom::event {
namespace {

struct WideVec3 {
    __m256d x;
    __m256d y;
    __m256d z;
};

CAROM_AVX2 inline __m256d dot_of(const WideVec3& a, const WideVec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// Two adjacent numbers of each of four records, as one vector of firsts and one of seconds.
struct Columns {
    __m256d first;
    __m256d second;
};

CAROM_AVX2 inline Columns load_columns(const std::array<const double*, 4>& rows, int column) {
    const __m256d even = _mm256_loadu2_m128d(rows[2] + column, rows[0] + column);
    const __m256d odd = _mm256_loadu2_m128d(rows[3] + column, rows[1] + column);
    return {_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
}

CAROM_AVX2 inline __m256d nearest_image(__m256d offset, double period, double inverse) {
    return offset -
           _mm256_round_pd(offset * inverse, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC) *
               period;
}

CAROM_AVX2 inline __m256d least_lane(__m256d values) {
    values = _mm256_min_pd(values, _mm256_permute2f128_pd(values, values, 1));
    return _mm256_min_pd(values, _mm256_permute_pd(values, 5));
}

template <ScanVariant Variant>
CAROM_AVX2 ScanResult scan_avx2(const Scan& scan) {
    static_assert(ListPool::group % 4 == 0 && offsetof(Ball, clock) == 24 &&
                  offsetof(Ball, velocity) == 32);
    const __m256d never = _mm256_set1_pd(infinity);
    const __m256d zero = _mm256_setzero_pd();
    __m256d best_times = never;
    __m256d best_places = zero;
    __m256d places = _mm256_setr_pd(0, 1, 2, 3);
    std::uint32_t set_aside = 0;

    const auto size = static_cast<std::uint32_t>(scan.neighbours.size());
    std::uint32_t done = 0;
    for (; done < size; done += 4, places += 4) {
        const BodyIndex* ids = scan.neighbours.data() + done;
        const auto row = [&](int lane) {
            return reinterpret_cast<const double*>(scan.balls + ids[lane]);
        };
        const std::array<const double*, 4> rows{row(0), row(1), row(2), row(3)};
        const auto [x, y] = load_columns(rows, 0);
        const auto [z, clock] = load_columns(rows, 2);
        const auto [vx, vy] = load_columns(rows, 4);
        const __m256d vz = load_columns(rows, 6).first;

        const __m256d elapsed = scan.now - clock;
        WideVec3 r{x + elapsed * vx - scan.position.x, y + elapsed * vy - scan.position.y,
                   z + elapsed * vz - scan.position.z};
        WideVec3 v{vx - scan.velocity.x, vy - scan.velocity.y, vz - scan.velocity.z};
        if constexpr (Variant.falling) {
            const Vec3& g = scan.gravity;
            const __m256d drop = elapsed * elapsed * 0.5;
            r = {r.x + drop * g.x, r.y + drop * g.y, r.z + drop * g.z};
            v = {v.x + elapsed * g.x, v.y + elapsed * g.y, v.z + elapsed * g.z};
        }
        if constexpr (Variant.periodic) {
            r = {nearest_image(r.x, scan.period.x, scan.inverse_period.x),
                 nearest_image(r.y, scan.period.y, scan.inverse_period.y),
                 nearest_image(r.z, scan.period.z, scan.inverse_period.z)};
        }
        __m256d reach = _mm256_set1_pd(scan.radius + scan.radius);
        if constexpr (!Variant.equal_radii) {
            const auto radius = [&](int lane) {
                return scan.kinds[scan.balls[ids[lane]].kind].radius;
            };
            reach = scan.radius + _mm256_setr_pd(radius(0), radius(1), radius(2), radius(3));
        }
        const __m256d b = dot_of(r, v);
        const __m256d c = dot_of(r, r) - reach * reach;
        const __m256d speed_squared = dot_of(v, v);
        const __m256d discriminant = b * b - speed_squared * c;

        const __m256d aside =
            _mm256_or_pd(_mm256_cmp_pd(c, scan.touching * (2 * reach + scan.touching), _CMP_LE_OQ),
                         _mm256_cmp_pd(c, farthest_squared * (reach * reach), _CMP_GT_OQ));
        set_aside += std::popcount(static_cast<unsigned>(_mm256_movemask_pd(aside)));
        const __m256d meets = _mm256_and_pd(
            _mm256_cmp_pd(b, zero, _CMP_LT_OQ),
            _mm256_cmp_pd(discriminant, speed_squared * (2 * reach * scan.rounding), _CMP_GT_OQ));
        const __m256d times = c / (_mm256_sqrt_pd(discriminant) - b);
        const __m256d better = _mm256_and_pd(_mm256_andnot_pd(aside, meets),
                                             _mm256_cmp_pd(times, best_times, _CMP_LT_OQ));
        best_times = _mm256_blendv_pd(best_times, times, better);
        best_places = _mm256_blendv_pd(best_places, places, better);
    }

    const __m256d time = least_lane(best_times);
    const __m256d place = least_lane(
        _mm256_blendv_pd(never, best_places, _mm256_cmp_pd(best_times, time, _CMP_EQ_OQ)));
    const std::uint32_t padding = done - size;  // the ball touches itself
    return {_mm256_cvtsd_f64(time), static_cast<std::uint32_t>(_mm256_cvtsd_f64(place)),
            set_aside - padding};
}

}  // namespace

ScanFunction choose_scan_avx2(ScanVariant variant) {
    return instantiate(variant, []<ScanVariant Variant> { return &scan_avx2<Variant>; });
}

}  // namespace carom::event
#endif
