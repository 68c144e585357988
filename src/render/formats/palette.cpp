#include "carom/render/formats/palette.hpp"

#include <map>

namespace carom::render {
namespace {

constexpr std::uint32_t color_bits = 0xffffff;

/// Squared, with green weighted most, as the eye does.
double color_distance(std::uint32_t a, std::uint32_t b) {
    const Color first = rgb(a);
    const Color second = rgb(b);
    return 3 * square(first.red - second.red) + 4 * square(first.green - second.green) +
           2 * square(first.blue - second.blue);
}

std::map<std::uint32_t, std::size_t> count_colors(std::span<const Bitmap> samples) {
    std::map<std::uint32_t, std::size_t> counts;
    for (const Bitmap& sample : samples) {
        for (auto run = sample.pixels.begin(); run != sample.pixels.end();) {
            const auto end =
                std::find_if(run, sample.pixels.end(), [&](auto pixel) { return pixel != *run; });
            counts[*run & color_bits] += end - run;
            run = end;
        }
    }
    return counts;
}

}  // namespace

/// Greedy quantisation: each round takes the colour with the most pixels times distance from those
/// already taken. Large flat areas thus keep their exact colours, and a small
/// ball of a rare colour is not lost.
Palette::Palette(std::span<const Bitmap> samples, std::size_t size) : known_(color_bits + 1) {
    struct Candidate {
        std::uint32_t color;
        double pixels;
        double distance = color_distance(0, color_bits);
    };
    std::vector<Candidate> candidates;
    for (const auto& [color, count] : count_colors(samples)) {
        candidates.push_back({color, static_cast<double>(count)});
    }
    while (colors_.size() < std::min(size, candidates.size())) {
        const auto worst = std::max_element(
            candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
                return a.pixels * a.distance < b.pixels * b.distance;
            });
        colors_.push_back(worst->color);
        for (Candidate& other : candidates) {
            other.distance = std::min(other.distance, color_distance(other.color, colors_.back()));
        }
    }
}

std::vector<std::uint8_t> Palette::channels() const {
    std::vector<std::uint8_t> levels;
    for (const std::uint32_t code : colors_) {
        const Color color = rgb(code);
        levels.insert(levels.end(), {color.red, color.green, color.blue});
    }
    return levels;
}

std::uint8_t Palette::nearest(std::uint32_t color) const {
    const auto best = std::min_element(colors_.begin(), colors_.end(), [color](auto a, auto b) {
        return color_distance(a, color) < color_distance(b, color);
    });
    return static_cast<std::uint8_t>(best - colors_.begin());
}

std::vector<std::uint8_t> Palette::indices(const Bitmap& bitmap) {
    std::vector<std::uint8_t> result(bitmap.pixels.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
        const std::uint32_t color = bitmap.pixels[i] & color_bits;
        std::uint8_t& known = known_[color];
        if (known == 0) known = nearest(color) + 1;
        result[i] = known - 1;
    }
    return result;
}

}  // namespace carom::render
