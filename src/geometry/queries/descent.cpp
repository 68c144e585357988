#include "carom/geometry/queries/descent.hpp"

namespace carom {

namespace {

/// Seeds within 30 degrees of one that was tried count as the same region.
constexpr double same_region_cosine = 0.866;

/// Enough regions to go all round a ring.
constexpr int most_regions = 12;

/// A round turns by up to 45 degrees each way; a winding valley may take several.
constexpr int most_descent_rounds = 16;

/// In radians: about the spacing of the seeds.
constexpr double first_stride = 1.0 / 64;

/// Enough to take an interval of 1 down to rounding.
constexpr int most_halvings = 56;

/// A direction, and a point of the difference in its supporting plane.
struct Probe {
    Vec3 direction;  ///< of about unit length
    Vec3 point;

    /// The rate at which the height changes as the direction moves along `way`. The gradient of the
    /// height is the part of the point that is across the direction.
    [[nodiscard]] double slope(Vec3 way) const {
        return dot(way, tangential(point, unit(direction)));
    }
};

/// Minimises the height over the directions n + x u + y v by two nested searches on a line. Nesting
/// follows a creased, curving valley, such as the normals of a cone's side, where steps along the
/// gradient would jam.
class Descent {
public:
    Descent(Difference& difference, Overlap start) : difference_(difference), best_(start) {}

    [[nodiscard]] const Overlap& best() const { return best_; }

    /// Whether it came to rest.
    bool run() {
        for (int round = 0; round < most_descent_rounds; ++round) {
            const Overlap before = best_;
            search_around(before.normal);
            if (before.height - best_.height <= difference_.tolerance()) return true;
        }
        return false;
    }

private:
    Probe probe(Vec3 direction) {
        const Vec3 normal = unit(direction);
        const Vec3 point = difference_.support(normal).at;
        if (dot(normal, point) < best_.height) best_ = {dot(normal, point), normal};
        return {direction, point};
    }

    /// Strides downhill from `start` until the slope turns, then bisects. The result blends the two
    /// sides so that its slope along `way` is zero, even on a crease.
    template <class ProbeAt>
    Probe slide(Vec3 way, double start, ProbeAt probe_at) {
        struct Side {
            double place;
            Probe probe;
            double slope;
        };
        const auto side_at = [&](double place) {
            const Probe found = probe_at(place);
            return Side{place, found, found.slope(way)};
        };
        Side near = side_at(start);
        Side far = near;
        const double downhill = near.slope < 0 ? 1 : -1;
        for (double stride = first_stride; far.slope * downhill < 0; stride *= 2) {
            if (far.place == downhill) return far.probe;  // the edge of the chart
            near = far;
            far = side_at(std::clamp(near.place + downhill * stride, -1.0, 1.0));
        }
        for (int halving = 0; halving < most_halvings; ++halving) {
            const double most_gain = std::abs((far.place - near.place) * (far.slope - near.slope));
            if (most_gain <= difference_.tolerance() / 16) break;
            const Side middle = side_at((near.place + far.place) / 2);
            (middle.slope * downhill < 0 ? near : far) = middle;
        }
        if (near.slope == far.slope) return near.probe;
        const double share = near.slope / (near.slope - far.slope);
        return {near.probe.direction + share * (far.probe.direction - near.probe.direction),
                near.probe.point + share * (far.probe.point - near.probe.point)};
    }

    void search_around(Vec3 normal) {
        if (difference_.is_planar()) {
            const Vec3 way = perpendicular(normal);
            slide(way, 0, [&](double x) { return probe(normal + x * way); });
            return;
        }
        // The gradient points across a valley, which is the way that the inner search must run.
        Vec3 across = unit(cross(normal, cross(probe(normal).point, normal)));
        if (across == Vec3{}) across = perpendicular(normal);
        const Vec3 along = cross(normal, across);
        double last_x = 0;
        slide(along, 0, [&](double y) {
            const Probe lowest = slide(
                across, last_x, [&](double x) { return probe(normal + x * across + y * along); });
            last_x = std::clamp(dot(lowest.direction, across), -1.0, 1.0);
            return lowest;
        });
    }

    Difference& difference_;
    Overlap best_;
};

}  // namespace

CoreSeparation descend_from(Difference& difference, std::span<Overlap> seeds) {
    Overlap best;
    bool settled = false;
    const auto try_from = [&](Overlap seed) {
        Descent descent(difference, seed);
        const bool rested = descent.run();
        if (descent.best().height < best.height) {
            best = descent.best();
            settled = rested;
        }
    };
    for (int region = 0; region < most_regions; ++region) {
        const Overlap seed = *std::min_element(
            seeds.begin(), seeds.end(), [](auto& a, auto& b) { return a.height < b.height; });
        if (seed.height == infinity) break;
        try_from(seed);
        for (Overlap& other : seeds) {
            if (dot(other.normal, seed.normal) > same_region_cosine) other.height = infinity;
        }
    }
    try_from({infinity, -best.normal});  // symmetric shapes have a near twin of each minimum
    return {-best.height, best.normal,
            difference.nearest_to(best.height * best.normal, best.normal), settled};
}

}  // namespace carom
