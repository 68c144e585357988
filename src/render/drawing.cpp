#include "carom/render/drawing.hpp"

#include "carom/math/portable.hpp"

namespace carom::render {

void Path::add_polyline(std::span<const Point> points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        steps.push_back({i == 0 ? Verb::move : Verb::line, points[i]});
    }
}

void Path::add_polygon(std::span<const Point> points) {
    if (points.empty()) return;
    add_polyline(points);
    steps.push_back({Verb::close, points[0]});
}

/// Each piece is the parabola through its ends whose control point is where their tangents meet.
/// At 15 degrees a piece it strays from the ellipse by 4e-5 of the radius.
void Path::add_arc(Point center, Point u, Point v, double from_deg, double to_deg) {
    const auto spoke = [u, v](double degrees) {
        const auto [sine, cosine] = portable::sin_cos_degrees(degrees);
        return cosine * u + sine * v;
    };
    const int pieces = static_cast<int>(std::ceil(std::abs(to_deg - from_deg) / 15));
    const double step = (to_deg - from_deg) / pieces;
    const double stretch = 1 / portable::sin_cos_degrees(step / 2).cosine;
    move_to(center + spoke(from_deg));
    for (int i = 1; i <= pieces; ++i) {
        curve_to(center + stretch * spoke(from_deg + (i - 0.5) * step),
                 center + spoke(from_deg + i * step));
    }
}

Path polygon(std::span<const Point> points) {
    Path path;
    path.add_polygon(points);
    return path;
}

double text_width(std::string_view text) {
    double width = 0;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool continues_character = (byte & 0xc0) == 0x80;
        const bool is_wide = byte >= 0xe3;  // from U+3000: ideographs, kana, hangul, emoji
        if (!continues_character) width += is_wide ? 1 : 0.58;
    }
    return width;
}

void add_arrow(Marks& marks, Point from, Point to, Color color, double width) {
    const double span = (to - from).length();
    if (span == 0) return;
    const Point head = std::min(3.5 + 2.5 * width, span) / span * (to - from);
    const Point neck = to - head;
    const Point barb = 0.42 * head.across();
    Path shaft;
    shaft.add_line(from, neck);
    marks.emplace_back(Figure{std::move(shaft), {.stroke = color, .width = width}});
    marks.emplace_back(Figure{polygon(std::array{to, neck + barb, neck - barb}), {.fill = color}});
}

}  // namespace carom::render
