#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "carom/io/assets/image_file.hpp"
#include "carom/math/constants.hpp"
#include "carom/render/color.hpp"

/// A picture as plain data, which every format turns into its own marks. Lengths are in page
/// units, which are the pixels of an SVG at its natural size; y runs down.
namespace carom::render {

struct Point {
    double x = 0;
    double y = 0;

    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Point operator*(double s, Point p) { return {s * p.x, s * p.y}; }
    friend constexpr bool operator==(const Point&, const Point&) = default;

    friend constexpr double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

    [[nodiscard]] double length() const { return std::sqrt(x * x + y * y); }

    /// Turned by a right angle.
    [[nodiscard]] constexpr Point across() const { return {-y, x}; }
};

/// The default holds nothing, and grows by `include`.
struct Rectangle {
    Point min{infinity, infinity};
    Point max{-infinity, -infinity};

    void include(Point p, double radius = 0) {
        min = {std::min(min.x, p.x - radius), std::min(min.y, p.y - radius)};
        max = {std::max(max.x, p.x + radius), std::max(max.y, p.y + radius)};
    }
    [[nodiscard]] Point size() const { return max - min; }
    [[nodiscard]] Point center() const { return 0.5 * (min + max); }
    [[nodiscard]] bool meets(const Rectangle& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
               other.min.y <= max.y;
    }
    [[nodiscard]] bool reaches(Point p, double radius = 0) const {
        return meets({p - Point{radius, radius}, p + Point{radius, radius}});
    }
    [[nodiscard]] std::array<Point, 4> corners() const {
        return {min, Point{max.x, min.y}, max, Point{min.x, max.y}};
    }
};

/// Straight lines and parabolas, in any number of separate runs.
struct Path {
    enum class Verb : std::uint8_t { move, line, curve, close };

    struct Step {
        Verb verb;
        Point to;
        Point control;  ///< of a quadratic Bézier curve
    };

    std::vector<Step> steps;

    void move_to(Point p) { steps.push_back({Verb::move, p}); }
    void line_to(Point p) { steps.push_back({Verb::line, p}); }
    void curve_to(Point control, Point p) { steps.push_back({Verb::curve, p, control}); }

    void add_line(Point from, Point to) {
        move_to(from);
        line_to(to);
    }
    void add_polyline(std::span<const Point> points);
    void add_polygon(std::span<const Point> points);

    /// center + u cos a + v sin a, for a between the two angles.
    void add_arc(Point center, Point u, Point v, double from_deg = 0, double to_deg = 360);
};

[[nodiscard]] Path polygon(std::span<const Point> points);

/// Lines have round ends and joins. Where runs of a path overlap, they are painted once.
struct Style {
    Color fill;
    Color stroke;
    double width = 1;
    double dash = 0;  ///< the length of the dashes and of their gaps; 0 for a full line
};

/// Where a mark's own x and y axes point on the page.
struct Axes {
    Point x{1, 0};
    Point y{0, 1};

    friend constexpr bool operator==(const Axes&, const Axes&) = default;
};

struct Figure {
    Path path;
    Style style;
};

struct Disc {
    Point center;
    double radius = 0;
    Style style;
};

/// The light and shade that make a disc look like a polished sphere: a radial gradient that spreads
/// from `focus`, which is given in radii from the centre, to the rim.
struct Gloss {
    struct Stop {
        double offset;
        Color color;
    };

    static constexpr Point focus{-0.32, -0.48};
    static constexpr std::array<Stop, 5> stops{{{0, white.faded(0.62)},
                                                {0.16, white.faded(0.24)},
                                                {0.5, white.faded(0)},
                                                {0.52, black.faded(0)},
                                                {1, black.faded(0.32)}}};

    Point center;
    double radius = 0;
};

enum class Align : std::uint8_t { left, center, right };

/// One line in a sans-serif face.
struct Text {
    /// From the middle of a capital or a digit down to the baseline, as a share of the size.
    static constexpr double baseline = 0.36;
    static constexpr double halo_width = 0.28;  ///< as a share of the size

    Point at;  ///< at half the height of a capital
    std::string text;
    double size = 12;
    Color color = black;
    Align align = Align::left;
    bool bold = false;
    Color halo;  ///< an outline that sets it off from the background
    Axes axes;
};

/// A generous guess at the width of some UTF-8, as a multiple of the font's size.
[[nodiscard]] double text_width(std::string_view text);

/// An image stretched over the square from (-1, -1) to (1, 1) of its axes, and cut to an outline.
struct Sprite {
    std::shared_ptr<const Image> image;
    Point center;
    Axes axes;
    Path outline;
};

using Mark = std::variant<Figure, Disc, Gloss, Text, Sprite>;
using Marks = std::vector<Mark>;

/// Marks that belong together, so that an SVG can be restyled or edited by its parts.
struct Group {
    std::string_view role;  ///< "walls", "path", "body", ...
    std::string title;      ///< a body's id; may be empty
    Marks marks;
    Path clip;  ///< unless it is empty, they show only inside it
};

/// Painted in order: the paper, the groups and the captions.
struct Drawing {
    Point size;
    Color paper;
    std::string title;
    std::string description;
    Rectangle window;  ///< the groups show only inside it
    std::vector<Group> groups;
    Marks captions;
};

/// A line with a head at `to`.
void add_arrow(Marks& marks, Point from, Point to, Color color, double width);

}  // namespace carom::render
