#include "carom/render/bodies/paint_order.hpp"

#include <map>

namespace carom::render {
namespace {

/// In page units. Surfaces this close are one, but for the rounding of single precision.
constexpr double same_depth = 1e-3;

/// In page units. Bodies in lasting contact sink into each other by less, which needs no patch.
constexpr double least_patched_depth = 1;

/// For each item, those that it hides where it shows, and at how many pixels.
using Hidden = std::vector<std::map<std::uint32_t, std::size_t>>;

/// A depth-first topological sort. Of two that hide each other, the one that hides more comes
/// later, and a longer cycle is broken where it is found.
std::vector<std::uint32_t> farthest_first(const Hidden& hidden) {
    std::vector<std::uint32_t> order;
    std::vector<bool> reached(hidden.size());
    std::vector<std::pair<std::uint32_t, Hidden::value_type::const_iterator>> open;
    const auto reach = [&](std::uint32_t item) {
        if (!reached[item]) open.emplace_back(item, hidden[item].begin());
        reached[item] = true;
    };
    for (std::uint32_t start = 0; start < hidden.size(); ++start) {
        for (reach(start); !open.empty();) {
            auto& [item, next] = open.back();
            if (next == hidden[item].end()) {
                order.push_back(item);
                open.pop_back();
                continue;
            }
            const auto [behind, pixels] = *next++;
            const auto reverse = hidden[behind].find(item);
            if (reverse == hidden[behind].end() || reverse->second < pixels) reach(behind);
        }
    }
    return order;
}

}  // namespace

/// A pixel is right if the item that is nearest there is painted after all others that cover it.
/// The order among those others does not matter, so the cost follows the pixels and not the pairs.
PaintOrder paint_order(std::uint32_t count, const std::function<Relief(std::uint32_t)>& relief_of,
                       DepthBuffer& buffer) {
    for (std::uint32_t item = 0; item < count; ++item) buffer.draw(relief_of(item), item);

    PaintOrder order{.shows = std::vector<bool>(count)};
    Hidden hidden(count);
    for (std::uint32_t item = 0; item < count; ++item) {
        bool shows = false;
        buffer.scan(relief_of(item), [&](std::size_t pixel, double depth) {
            const auto [nearest, front] = buffer[pixel];
            if (front == item) {
                shows = true;
            } else if (nearest > depth + same_depth) {
                ++hidden[front][item];
            }
        });
        order.shows[item] = shows;
    }
    order.items = farthest_first(hidden);

    std::vector<std::size_t> turn(count);
    for (std::size_t i = 0; i < count; ++i) turn[order.items[i]] = i;
    std::vector<bool> is_late(count);
    for (std::uint32_t front = 0; front < count; ++front) {
        for (const auto& behind : hidden[front]) {
            if (turn[behind.first] > turn[front]) is_late[behind.first] = true;
        }
    }

    struct Spoilt {
        std::vector<std::size_t> pixels;
        double deepest = 0;
    };
    std::map<std::size_t, Spoilt> spoilt;  // by the turn of what should show
    for (std::uint32_t item = 0; item < count; ++item) {
        if (!is_late[item]) continue;
        buffer.scan(relief_of(item), [&](std::size_t pixel, double depth) {
            const auto [nearest, front] = buffer[pixel];
            if (turn[front] >= turn[item] || nearest <= depth + same_depth) return;
            Spoilt& place = spoilt[turn[front]];
            place.pixels.push_back(pixel);
            place.deepest = std::max(place.deepest, nearest - depth);
        });
    }
    for (auto& [when, place] : spoilt) {
        if (place.deepest < least_patched_depth) continue;
        order.patches.push_back({order.items[when], buffer.region(std::move(place.pixels))});
    }
    return order;
}

}  // namespace carom::render
