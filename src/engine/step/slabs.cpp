#include "carom/engine/step/slabs.hpp"

#include <utility>

namespace carom::step {
namespace {

/// A slab has at least this many bodies, to be worth a task, and is this many of their mean radii
/// thick, so that few contacts reach past the next.
constexpr double least_bodies = 100;
constexpr double least_radii = 4;

/// More and thinner slabs would only add to the contacts between them.
constexpr double ample_bodies = 600;

constexpr std::uint32_t bins_per_slab = 256;

}  // namespace

void Slabs::cut(const World& world, std::span<const BodyIndex> bodies) {
    slabs_.resize(world.body_count);
    places_.clear();
    Vec3 low{infinity, infinity, infinity};
    Vec3 high = -low;
    double radii = 0;
    for (const BodyIndex index : bodies) {
        const Body& body = world.bodies[index];
        const Vec3 place = places_.emplace_back(world.scene->space.wrap(body.path.from.position));
        low = min_by_axis(low, place);
        high = max_by_axis(high, place);
        radii += body.kind->size;
        slabs_[index] = 0;
    }
    const Vec3 extent = high - low;
    const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    const auto size = static_cast<double>(bodies.size());
    const double most = std::min({size / least_bodies, extent[axis] * size / (least_radii * radii),
                                  std::max(4.0, size / ample_bodies)});
    count_ = most >= 4 ? static_cast<std::uint32_t>(most / 4) * 4 : 1;
    if (count_ == 1) return;

    // Each thin bin goes to the slab of the first body in it.
    bins_.assign(count_ * bins_per_slab + 1, 0);
    const double per_length = count_ * bins_per_slab / extent[axis];
    const auto bin_of = [&](Vec3 place) -> std::uint32_t& {
        return bins_[static_cast<std::size_t>((place[axis] - low[axis]) * per_length)];
    };
    for (const Vec3 place : places_) ++bin_of(place);
    std::uint64_t before = 0;
    for (std::uint32_t& bin : bins_) before += std::exchange(bin, before * count_ / bodies.size());
    for (std::size_t place = 0; place < bodies.size(); ++place) {
        slabs_[bodies[place]] = bin_of(places_[place]);
    }
}

}  // namespace carom::step
