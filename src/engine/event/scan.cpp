#include "carom/engine/event/scan.hpp"

#include "carom/math/processor.hpp"

namespace carom::event {
namespace {

/// Adding and then subtracting this rounds a double to a whole number.
constexpr double round_to_whole = 0x1.8p52;

template <ScanVariant Variant>
ScanResult scan_plain(const Scan& scan) {
    ScanResult result;
    for (std::uint32_t place = 0; place < scan.neighbours.size(); ++place) {
        const Ball& other = scan.balls[scan.neighbours[place]];
        const double elapsed = scan.now - other.clock;
        Vec3 r = other.position + elapsed * other.velocity - scan.position;
        Vec3 v = other.velocity - scan.velocity;
        if constexpr (Variant.falling) {
            r += elapsed * elapsed * 0.5 * scan.gravity;
            v += elapsed * scan.gravity;
        }
        for (int axis = 0; axis < 3 && Variant.periodic; ++axis) {
            const double periods =
                r[axis] * scan.inverse_period[axis] + round_to_whole - round_to_whole;
            r[axis] -= periods * scan.period[axis];
        }
        const double reach =
            scan.radius + (Variant.equal_radii ? scan.radius : scan.kinds[other.kind].radius);
        const double b = dot(r, v);
        const double c = dot(r, r) - reach * reach;
        if (c <= scan.touching * (2 * reach + scan.touching) ||
            c > farthest_squared * (reach * reach)) {
            ++result.set_aside;
            continue;
        }
        const double discriminant = b * b - dot(v, v) * c;
        if (b >= 0 || discriminant <= dot(v, v) * (2 * reach * scan.rounding)) continue;
        if (const double time = c / (std::sqrt(discriminant) - b); time < result.time) {
            result.time = time;
            result.place = place;
        }
    }
    return result;
}

}  // namespace

ScanFunction choose_scan_plain(ScanVariant variant) {
    return instantiate(variant, []<ScanVariant Variant> { return &scan_plain<Variant>; });
}

ScanFunction choose_scan(ScanVariant variant) {
#if CAROM_HAS_AVX2
    if (widest_vectors_enabled()) return choose_scan_avx512(variant);
    if (vectors_enabled()) return choose_scan_avx2(variant);
#endif
    return choose_scan_plain(variant);
}

}  // namespace carom::event
