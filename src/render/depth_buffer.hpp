#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "carom/render/camera.hpp"

namespace carom::render {

/// The side of something that the viewer sees: a half sphere, or triangles.
struct Relief {
    Spot center;
    double radius = 0;
    std::vector<std::array<Spot, 3>> triangles;

    /// It must be convex.
    void add_polygon(std::span<const Spot> corners);
};

/// Which of some numbered things is nearest at each pixel of a window. Pictures are made of shapes
/// and not of pixels, so it only answers questions about them.
class DepthBuffer {
public:
    static constexpr std::uint32_t nothing = UINT32_MAX;

    struct Cell {
        float depth = -std::numeric_limits<float>::infinity();
        std::uint32_t item = nothing;
    };

    /// `resolution` is in pixels to a page unit.
    DepthBuffer(const Rectangle& window, double resolution);

    /// Of two at one depth, the later shows.
    void draw(const Relief& relief, std::uint32_t item);

    /// Calls visit(pixel, depth) for each pixel whose centre the relief covers.
    template <typename Visit>
    void scan(const Relief& relief, const Visit& visit) const {
        if (relief.radius > 0) scan_dome(relief.center, relief.radius, visit);
        for (const auto& triangle : relief.triangles) scan_triangle(triangle, visit);
    }

    [[nodiscard]] const Cell& operator[](std::size_t pixel) const { return cells_[pixel]; }
    [[nodiscard]] Cell at(Point point) const;

    /// An outline of these pixels, one wider all round, so that it holds the edge of what they
    /// show.
    [[nodiscard]] Path region(std::vector<std::size_t> pixels) const;

private:
    /// The pixels, out of `count`, whose centres lie between two coordinates: the first and the
    /// end.
    static std::pair<int, int> pixels_between(double low, double high, int count) {
        const auto next = [count](double at) {
            return static_cast<int>(std::clamp(std::ceil(at - 0.5), 0.0, 1.0 * count));
        };
        return {next(low), next(high)};
    }

    [[nodiscard]] Point in_pixels(Point point) const { return resolution_ * (point - origin_); }

    template <typename Visit>
    void scan_dome(const Spot& spot, double radius, const Visit& visit) const {
        const Point center = in_pixels(spot.at);
        const double reach = resolution_ * radius;
        const auto [top, bottom] = pixels_between(center.y - reach, center.y + reach, height_);
        for (int y = top; y < bottom; ++y) {
            const double chord = std::max(square(reach) - square(y + 0.5 - center.y), 0.0);
            const auto [left, right] =
                pixels_between(center.x - std::sqrt(chord), center.x + std::sqrt(chord), width_);
            for (int x = left; x < right; ++x) {
                const double height = std::sqrt(std::max(chord - square(x + 0.5 - center.x), 0.0));
                visit(index(x, y), spot.depth + height / resolution_);
            }
        }
    }

    /// Each row runs from the side that spans the triangle's height to one of the other two.
    template <typename Visit>
    void scan_triangle(std::array<Spot, 3> corners, const Visit& visit) const {
        for (Spot& corner : corners) corner.at = in_pixels(corner.at);
        std::sort(corners.begin(), corners.end(),
                  [](const Spot& p, const Spot& q) { return p.at.y < q.at.y; });
        const auto crossing = [](const Spot& from, const Spot& to, double y) {
            const double share = (y - from.at.y) / (to.at.y - from.at.y);
            return std::pair(from.at.x + share * (to.at.x - from.at.x),
                             from.depth + share * (to.depth - from.depth));
        };
        const auto& [a, b, c] = corners;
        const auto [top, bottom] = pixels_between(a.at.y, c.at.y, height_);
        for (int y = top; y < bottom; ++y) {
            auto from = crossing(a, c, y + 0.5);
            auto to = y + 0.5 < b.at.y ? crossing(a, b, y + 0.5) : crossing(b, c, y + 0.5);
            if (to.first < from.first) std::swap(from, to);
            const auto [left, right] = pixels_between(from.first, to.first, width_);
            if (left >= right) continue;
            const double slope = (to.second - from.second) / (to.first - from.first);
            for (int x = left; x < right; ++x)
                visit(index(x, y), from.second + slope * (x + 0.5 - from.first));
        }
    }

    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * width_ + x;
    }

    Point origin_;
    double resolution_;
    int width_;
    int height_;
    std::vector<Cell> cells_;
};

}  // namespace carom::render
