#include "carom/render/depth_buffer.hpp"

namespace carom::render {

void Relief::add_polygon(std::span<const Spot> corners) {
    for (std::size_t i = 2; i < corners.size(); ++i)
        triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

DepthBuffer::DepthBuffer(const Rectangle& window, double resolution)
    : origin_(window.min),
      resolution_(resolution),
      width_(static_cast<int>(std::ceil(resolution * window.size().x))),
      height_(static_cast<int>(std::ceil(resolution * window.size().y))),
      cells_(index(0, height_)) {}

void DepthBuffer::draw(const Relief& relief, std::uint32_t item) {
    scan(relief, [&](std::size_t pixel, double depth) {
        const Cell cell{static_cast<float>(depth), item};
        if (cell.depth >= cells_[pixel].depth) cells_[pixel] = cell;
    });
}

DepthBuffer::Cell DepthBuffer::at(Point point) const {
    const auto [x, y] = in_pixels(point);
    if (!(x >= 0 && x < width_ && y >= 0 && y < height_)) return {};
    return cells_[index(static_cast<int>(x), static_cast<int>(y))];
}

/// A rectangle for each run of pixels in a row.
Path DepthBuffer::region(std::vector<std::size_t> pixels) const {
    std::sort(pixels.begin(), pixels.end());
    const auto corner = [this](std::size_t pixel, double offset) {
        const std::size_t row = pixel / width_;
        const Point place{static_cast<double>(pixel % width_), static_cast<double>(row)};
        return origin_ + (1 / resolution_) * (place + Point{offset, offset});
    };
    Path path;
    for (std::size_t first = 0, last = 0; first < pixels.size(); first = ++last) {
        while (last + 1 < pixels.size() && pixels[last + 1] <= pixels[last] + 1 &&
               pixels[last + 1] / width_ == pixels[first] / width_) {
            ++last;
        }
        path.add_polygon(Rectangle{corner(pixels[first], -1), corner(pixels[last], 2)}.corners());
    }
    return path;
}

}  // namespace carom::render
