#include "carom/engine/step/heap/slabs.hpp"

#include <utility>

namespace carom::step {
namespace {

constexpr std::uint32_t bins_per_slab = 256;

}  // namespace

void Slabs::cut(const World& world, std::span<const BodyIndex> bodies) {
    slabs_.assign(bodies.size(), 0);
    places_.clear();
    Vec3 low{infinity, infinity, infinity};
    Vec3 high = -low;
    double radii = 0;
    for (const BodyIndex index : bodies) {
        const Body& body = world.bodies[index];
        const Vec3 place = places_.emplace_back(world.scene->space.wrap(body.path.from.position));
        low = min_by_axis(low, place);
        high = max_by_axis(high, place);
        radii += body.properties->size;
    }
    const Vec3 extent = high - low;
    const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    const auto size = static_cast<double>(bodies.size());
    const double most = std::min({size / tuning::least_slab_bodies,
                                  extent[axis] * size / (tuning::least_slab_sizes * radii),
                                  std::max(4.0, size / tuning::ample_slab_bodies)});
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
        slabs_[place] = bin_of(places_[place]);
    }
}

}  // namespace carom::step
