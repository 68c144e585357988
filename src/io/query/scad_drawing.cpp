#include "carom/io/query/scad_drawing.hpp"

#include <algorithm>

#include "carom/io/text/escape.hpp"

namespace carom {

namespace {

/// The radius that a pair is scaled to. OpenSCAD snaps to a fixed grid, so true sizes will not do.
constexpr double scad_pair_radius = 45;

/// The colour of a moving pair is found for this many equal parts of its duration.
constexpr int scad_frames = 100;

/// Shapes with more vertices, and curved ones, are drawn by their support points.
constexpr std::size_t scad_most_vertices = 500;
constexpr int scad_degrees_between_supports = 10;

constexpr std::string_view scad_modules =
    R"(// Pairs of shapes from carom query: red when they meet, green when not, and in yellow each shape's
// part of the final simplex. View > Animate plays the pairs that move.

thin = 0.25;  // gives points, lines and flat shapes some thickness

module blob(points, radius = 0, flat = false) {
    r = max(radius, thin / 8);
    $fn = radius > thin ? 48 : 4;
    if (flat) linear_extrude(thin) hull() for (p = points) translate([p.x, p.y]) circle(r);
    else hull() for (p = points) translate(p) sphere(r);
}

module simplex(points) color("yellow") {
    for (p = points) translate(p) sphere(3 * thin, $fn = 8);
    for (i = [0 : len(points) - 1], j = [0 : i])
        if (j < i) hull() for (p = [points[i], points[j]]) translate(p) sphere(thin, $fn = 6);
}

module moving(start, travel, degrees, axis)
    translate(start + $t * travel) rotate($t * degrees, axis) children();

module tinted(meets)
    color(meets[min(floor($t * len(meets)), len(meets) - 1)] ? "red" : "green", 0.5) children();

module cell(number, label) translate(110 * [number % columns, -floor(number / columns), 0]) {
    color("gray") translate([0, -52, 0]) linear_extrude(thin) text(label, 4, halign = "center");
    children();
}
)";

std::string scad_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : printable_text(text)) {
        if (character == '"' || character == '\\') quoted += '\\';
        quoted += character;
    }
    return quoted + '"';
}

/// To a thousandth, which is far below a pixel.
std::string scad_number(double value) {
    std::string text;
    append_number(text, std::round(1000 * value) / 1000);
    return text;
}

std::string scad_vector(Vec3 v) {
    return '[' + scad_number(v.x) + ", " + scad_number(v.y) + ", " + scad_number(v.z) + ']';
}

std::string scad_list(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
    return '[' + text + ']';
}

std::vector<Vec3> sampled_supports(const Convex& convex) {
    const int highest = convex.dimensions() == 2 ? 0 : 90;
    std::vector<Vec3> points;
    for (int latitude = -highest; latitude <= highest; latitude += scad_degrees_between_supports) {
        const Vec3 tilt = direction_degrees(latitude);
        for (int longitude = 0; longitude < 360; longitude += scad_degrees_between_supports) {
            points.push_back(
                convex.support(tilt.x * direction_degrees(longitude) + tilt.y * unit_z));
        }
    }
    return points;
}

/// A frame is red if the shapes meet at its start, or first touch within it.
std::string scad_meetings(const ShapePair& pair, const PairAnswer& answer) {
    std::vector<std::string> meets{answer.separation.distance <= 0 ? "true" : "false"};
    const double part = pair.duration.value_or(0) / scad_frames;
    for (int frame = 1; part > 0 && frame < scad_frames; ++frame) {
        const double time = frame * part;
        const bool begins = answer.touch && std::floor(answer.touch->time / part) == frame;
        const bool meet = begins || intersects(pair.a.shape, pair.a.motion.at(time), pair.b.shape,
                                               pair.b.motion.at(time));
        meets.emplace_back(meet ? "true" : "false");
    }
    return scad_list(meets);
}

/// Writes one pair in the units of its cell.
class ScadCell {
public:
    explicit ScadCell(const ShapePair& pair) : duration_(pair.duration.value_or(0)) {
        BoundingBox all = pair.a.shape.bounding_box(pair.a.motion.start);
        for (const ShapePair::Side* side : {&pair.a, &pair.b}) {
            for (int frame = 0; frame <= scad_frames; ++frame) {
                const Pose pose = side->motion.at(duration_ * frame / scad_frames);
                const BoundingBox box = side->shape.bounding_box(pose);
                all = {min_by_axis(all.min, box.min), max_by_axis(all.max, box.max)};
            }
        }
        middle_ = (all.min + all.max) / 2;
        const double radius = largest_magnitude(all.max - all.min) / 2;
        scale_ = radius > 0 ? scad_pair_radius / radius : 1;
    }

    /// The start of a statement that draws what follows in the side's moving frame.
    [[nodiscard]] std::string moving(const Screw& motion) const {
        const Vec3 axis = motion.spin == Vec3{} ? unit_z : unit(motion.spin);
        return "moving(" + scad_vector(scale_ * (motion.start.position - middle_)) + ", " +
               scad_vector(scale_ * duration_ * motion.velocity) + ", " +
               scad_number(length(motion.spin) * duration_ * 180 / pi) + ", " +
               scad_vector(1000 * axis) + ") ";
    }

    [[nodiscard]] std::string simplex(const Screw& motion, std::vector<Vec3> points) const {
        for (Vec3& point : points) point -= motion.start.position;
        return moving(motion) + "simplex(" + listed(points, {}) + ");\n";
    }

    /// One statement for each part and each mesh.
    [[nodiscard]] std::string shape(const ShapePair::Side& side) const {
        const Pose turn{{}, side.motion.start.rotation};
        const std::string start = "        " + moving(side.motion);
        std::string text;
        for (const auto& [convex, pose] : side.shape.parts()) {
            text += start + blob(convex, composed(turn, pose));
        }
        for (const auto& mesh : side.shape.meshes()) text += start + polyhedron(*mesh, turn);
        return text;
    }

private:
    [[nodiscard]] std::string blob(const Convex& convex, const Pose& pose) const {
        const Polytope* polytope = convex.polytope();
        const bool exact = polytope != nullptr && polytope->vertices.size() <= scad_most_vertices;
        return "blob(" + listed(exact ? polytope->vertices : sampled_supports(convex), pose) +
               ", " + scad_number(exact ? scale_ * convex.rounding() : 0) +
               (convex.dimensions() == 2 ? ", flat = true);\n" : ");\n");
    }

    /// OpenSCAD wants faces clockwise from outside.
    [[nodiscard]] std::string polyhedron(const TriangleMesh& mesh, const Pose& pose) const {
        std::vector<std::string> points;
        std::vector<std::string> faces;
        for (const Vec3& point : mesh.points()) {
            points.push_back(scad_vector(scale_ * pose.to_world(point)));
        }
        for (const auto& [a, b, c] : mesh.triangles()) {
            faces.push_back(scad_list({std::to_string(a), std::to_string(c), std::to_string(b)}));
        }
        return "polyhedron(" + scad_list(points) + ", " + scad_list(faces) + ", convexity = 10);\n";
    }

    [[nodiscard]] std::string listed(const std::vector<Vec3>& points, const Pose& pose) const {
        std::vector<std::string> items;
        items.reserve(points.size());
        for (const Vec3& point : points)
            items.push_back(scad_vector(scale_ * pose.to_world(point)));
        std::sort(items.begin(), items.end());
        items.erase(std::unique(items.begin(), items.end()), items.end());
        return scad_list(items);
    }

    double duration_;
    Vec3 middle_;
    double scale_;
};

}  // namespace

void ScadDrawing::add(const Json& id, const ShapePair& pair, const PairAnswer& answer) {
    if (++pairs_ > most_pairs) return;
    const std::string label = id.text() ? *id.text() : id.is_null() ? "" : json_text(id);
    // Two spheres need no search, and leave only their nearest points to show.
    const PairAnswer::Step last =
        answer.steps.empty()
            ? PairAnswer::Step{false, {answer.separation.point_a}, {answer.separation.point_b}}
            : answer.steps.back();
    const ScadCell cell(pair);
    // What is drawn first shows through what is translucent.
    cells_ += "\ncell(" + std::to_string(pairs_ - 1) + ", " + scad_string(label) + ") {\n";
    cells_ += "    " + cell.simplex(pair.a.motion, last.on_a);
    cells_ += "    " + cell.simplex(pair.b.motion, last.on_b);
    cells_ += "    tinted(" + scad_meetings(pair, answer) + ") {\n";
    cells_ += cell.shape(pair.a) + cell.shape(pair.b);
    cells_ += "    }\n}\n";
}

std::string ScadDrawing::note() const {
    if (pairs_ <= most_pairs) return {};
    return "only the first " + std::to_string(most_pairs) + " of " + std::to_string(pairs_) +
           " pairs are drawn";
}

std::string ScadDrawing::text() const {
    const double columns = std::ceil(std::sqrt(std::clamp<double>(pairs_, 1, most_pairs)));
    return std::string(scad_modules) + "\ncolumns = " + scad_number(columns) + ";\n" +
           (note().empty() ? "" : "echo(" + scad_string(note()) + ");\n") + cells_;
}

}  // namespace carom
