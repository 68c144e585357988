#include "carom/render/scenery/scenery.hpp"
#include "carom/render/scenery/table.hpp"

namespace carom::render {
namespace {

constexpr Color wall_ink = rgb(0x3d4552);
constexpr Color wall_tint = rgb(0x8794a8);
constexpr Style wall_line{.stroke = wall_ink, .width = 1.6};
constexpr Style wall_edge{.stroke = wall_tint, .width = 0.9};
constexpr double hatch_pitch = 7;

using HalfSpaces = std::vector<walls::Plane>;

bool is_edge_on(Vec3 normal, const View& view) { return std::abs(dot(normal, view.z)) < 1e-6; }

/// The part of a convex polygon, or of a segment, inside all the half-spaces (Sutherland-Hodgman).
std::vector<Vec3> clipped(std::vector<Vec3> points, const HalfSpaces& limits) {
    for (const auto& [origin, normal] : limits) {
        std::vector<Vec3> kept;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3 a = points[i];
            const Vec3 b = points[(i + 1) % points.size()];
            const double over_a = dot(a - origin, normal);
            const double over_b = dot(b - origin, normal);
            if (over_a >= 0) kept.push_back(a);
            if ((over_a < 0) != (over_b < 0))
                kept.push_back(a + over_a / (over_a - over_b) * (b - a));
        }
        points = std::move(kept);
    }
    return points;
}

/// An endless wall, clipped to a box and by the other planes.
class PlanePatch {
public:
    PlanePatch(const walls::Plane& plane, const Scene& scene, const Box& world_box)
        : size_(length(world_box.max - world_box.min)),
          center_(plane.point +
                  tangential((world_box.min + world_box.max) / 2 - plane.point, plane.normal)),
          u_(perpendicular(plane.normal)),
          v_(cross(plane.normal, u_)) {
        // The slack keeps a plane that lies in a side of the box, or in another plane.
        const auto limit = [this](Vec3 point, Vec3 normal) {
            limits_.push_back({point - 1e-6 * size_ * normal, normal});
        };
        for (int axis = 0; axis < scene.dimensions(); ++axis) {
            const Vec3 normal = axis == 0 ? unit_x : axis == 1 ? unit_y : unit_z;
            limit(world_box.min, normal);
            limit(world_box.max, -normal);
        }
        for (const Wall& wall : scene.walls) {
            const auto* other = std::get_if<walls::Plane>(&wall.shape);
            if (other != nullptr && other != &plane && !wall.is_nominal())
                limit(other->point, other->normal);
        }
    }

    [[nodiscard]] std::vector<Vec3> corners() const {
        const Vec3 u = size_ * u_;
        const Vec3 v = size_ * v_;
        return clipped({center_ - u - v, center_ + u - v, center_ + u + v, center_ - u + v},
                       limits_);
    }

    [[nodiscard]] Path grid(const Camera& camera) const {
        const double pitch = round_length(size_ / 10);
        const int lines = static_cast<int>(size_ / pitch);
        Path path;
        for (const auto& [across, along] : {std::pair(u_, v_), std::pair(v_, u_)}) {
            const Vec3 first = center_ - std::fmod(dot(center_, across), pitch) * across;
            for (int i = -lines; i <= lines; ++i) {
                const Vec3 middle = first + i * pitch * across;
                const auto ends =
                    clipped({middle - size_ * along, middle + size_ * along}, limits_);
                path.add_polyline(camera.project(ends));
            }
        }
        return path;
    }

private:
    double size_;
    Vec3 center_;
    Vec3 u_;
    Vec3 v_;
    HalfSpaces limits_;
};

/// Adds the strokes that mark the solid side of a wall, at a point of it.
void add_hatch(Path& path, Point at, Point outward) {
    path.add_line(at, at + 0.8 * hatch_pitch * (outward + outward.across()));
}

class WallPainter {
public:
    WallPainter(const Scene& scene, const Box& world_box, const Camera& camera, Scenery& scenery)
        : scene_(scene), world_box_(world_box), camera_(camera), scenery_(scenery) {}

    void operator()(const walls::Plane& plane) {
        if (is_edge_on(plane.normal, camera_.view)) return draw_edge_on(plane);
        const PlanePatch decal(plane, scene_, world_box_);
        const Path outline = polygon(camera_.project(decal.corners()));
        if (dot(plane.normal, camera_.toward_viewer()) < 0) {
            scenery_.in_front.emplace_back(Figure{outline, wall_edge});
            return;
        }
        const double light = std::max(0.0, dot(camera_.view * plane.normal, painting::light));
        add(outline, {.fill = mix(white, wall_tint, 0.26 - 0.17 * light)});
        add(decal.grid(camera_), {.stroke = wall_tint.faded(0.3), .width = 0.6});
        add(outline, wall_edge);
    }

    void operator()(const walls::Polyline& line) {
        std::vector<Vec3> points = line.points;
        if (line.closed) points.push_back(points[0]);
        Path path;
        if (is_from_above()) {
            path.add_polyline(camera_.project(points));
            return add(path, {.stroke = scenery_.is_dark ? white : wall_ink, .width = 2});
        }
        for (std::size_t i = 1; i < points.size(); ++i) {
            const Vec3 low = world_box_.min.z * unit_z;
            const Vec3 high = world_box_.max.z * unit_z;
            const Vec3 a = horizontal(points[i - 1]);
            const Vec3 b = horizontal(points[i]);
            add(polygon(camera_.project(std::array{a + low, b + low, b + high, a + high})),
                {wall_tint.faded(0.14), wall_tint, wall_edge.width});
        }
    }

    void operator()(const walls::Circle& circle) {
        const Point center = camera_.project(circle.center);
        const double radius = camera_.scale * circle.radius;
        Path detail;
        if (scene_.dimensions() == 3) {
            detail.add_arc(center, camera_.along(circle.radius * unit_x),
                           camera_.along(circle.radius * unit_y));
            scenery_.behind.emplace_back(Disc{center, radius, {.fill = wall_tint.faded(0.1)}});
        } else {
            const int count = static_cast<int>(std::min(2 * pi * radius / hatch_pitch, 1e4));
            for (int i = 0; i < count; ++i) {
                const Point outward = on_page(direction_degrees(360.0 * i / count));
                add_hatch(detail, center + radius * outward, outward);
            }
        }
        add(detail, wall_edge);
        scenery_.behind.emplace_back(Disc{center, radius, wall_line});
    }

    void operator()(const walls::Pocket& pocket) {
        const Style style = scenery_.is_dark ? Style{.fill = pocket_color}
                                             : Style{wall_ink.faded(0.75), wall_ink, 1.2};
        scenery_.behind.emplace_back(
            Disc{camera_.project(pocket.center), camera_.scale * pocket.radius, style});
    }

    void operator()(const walls::Jaw& /*part of a table*/) {}
    void operator()(const walls::Sink& /*wall*/) const {
        throw std::logic_error("no picture of this wall");
    }
    void operator()(const walls::Arc& /*wall*/) const {
        throw std::logic_error("no picture of this wall");
    }
    void operator()(const walls::Mesh& /*wall*/) const {
        throw std::logic_error("no picture of this wall");
    }

    /// Dashes along the edges of the bounds that no wall draws: those between periodic sides.
    void draw_seams() {
        const std::array corners = corners_of(*scene_.bounds);
        const Vec3 middle = (scene_.bounds->min + scene_.bounds->max) / 2;
        Path far;
        Path near;
        for (int from = 0; from < 1 << scene_.dimensions(); ++from) {
            for (int along = 0; along < scene_.dimensions(); ++along) {
                bool is_seam = (from >> along & 1) == 0;
                bool is_near = false;
                for (int axis = 0; axis < scene_.dimensions(); ++axis) {
                    if (axis == along) continue;
                    is_seam = is_seam && scene_.space.period[axis] > 0;
                    is_near = is_near || (corners[from] - middle)[axis] * camera_.view.z[axis] > 0;
                }
                if (!is_seam) continue;
                (is_near ? near : far)
                    .add_line(camera_.project(corners[from]),
                              camera_.project(corners[from | 1 << along]));
            }
        }
        const Style dashes{.stroke = wall_ink.faded(0.75), .width = 1, .dash = 4};
        add(far, dashes);
        scenery_.in_front.emplace_back(Figure{near, dashes});
    }

private:
    [[nodiscard]] bool is_from_above() const { return std::abs(camera_.view.z.z) > 1 - 1e-9; }

    void add(Path path, const Style& style) {
        if (!path.steps.empty()) scenery_.behind.emplace_back(Figure{std::move(path), style});
    }

    /// A line across the whole window, hatched on its solid side.
    void draw_edge_on(const walls::Plane& plane) {
        const double reach = camera_.window.size().length() / camera_.scale;
        Box world_box{camera_.focus - reach * Vec3{1, 1, 1}, camera_.focus + reach * Vec3{1, 1, 1}};
        if (scene_.bounds) {
            world_box = {max_by_axis(world_box.min, scene_.bounds->min),
                         min_by_axis(world_box.max, scene_.bounds->max)};
        }
        const std::vector<Point> points =
            camera_.project(PlanePatch(plane, scene_, world_box).corners());
        if (points.empty()) return;
        const Point outward = on_page(camera_.view * -plane.normal);
        const Point along = outward.across();
        const auto place = [along](Point p) { return p.x * along.x + p.y * along.y; };
        const auto [first, last] = std::minmax_element(
            points.begin(), points.end(), [&](Point a, Point b) { return place(a) < place(b); });

        Path hatching;
        for (int i = 0; i * hatch_pitch < place(*last) - place(*first); ++i) {
            const Point at = *first + i * hatch_pitch * along;
            if (camera_.window.reaches(at, hatch_pitch)) add_hatch(hatching, at, outward);
        }
        add(hatching, wall_edge);
        Path line;
        line.add_line(*first, *last);
        add(line, wall_line);
    }

    const Scene& scene_;
    Box world_box_;
    const Camera& camera_;
    Scenery& scenery_;
};

/// The one plane that lies under the bodies, if the camera looks down on it.
std::optional<Floor> find_floor(const Scene& scene, const View& view) {
    std::vector<Floor> floors;
    for (const Wall& wall : scene.walls) {
        const auto* plane = std::get_if<walls::Plane>(&wall.shape);
        if (plane == nullptr || dot(plane->normal, -unit(scene.gravity)) < 0.3) continue;
        floors.push_back({plane->point, plane->normal, plane->normal, wall_ink.faded(0.18)});
    }
    if (floors.size() != 1 || dot(floors[0].normal, view.z) < 0.01) return {};
    return floors[0];
}

}  // namespace

double round_length(double most) {
    double power = 1;
    while (power > most) power /= 10;
    while (10 * power <= most) power *= 10;
    return power * (5 * power <= most ? 5 : 2 * power <= most ? 2 : 1);
}

std::vector<Vec3> plane_corners(const Scene& scene, const Box& world_box, const View& view) {
    std::vector<Vec3> all;
    for (const Wall& wall : scene.walls) {
        const auto* plane = std::get_if<walls::Plane>(&wall.shape);
        if (plane == nullptr || wall.is_nominal() || is_edge_on(plane->normal, view)) continue;
        const auto corners = PlanePatch(*plane, scene, scene.bounds.value_or(world_box)).corners();
        all.insert(all.end(), corners.begin(), corners.end());
    }
    return all;
}

Scenery draw_scenery(const Scene& scene, const Box& world_box, const Camera& camera, bool is_game) {
    const bool is_flat_table =
        is_game && scene.dimensions() == 2 && scene.bounds && !scene.space.repeats();
    Scenery scenery = scene.table     ? draw_table(scene, camera)
                      : is_flat_table ? draw_flat_table(scene, camera)
                                      : Scenery{.floor = find_floor(scene, camera.view)};
    std::vector<const WallShape*> shapes;
    for (const Wall& wall : scene.walls) {
        const bool is_drawn = wall.source == WallSource::table ||
                              (wall.source == WallSource::bounds && is_flat_table);
        if (!is_drawn && !wall.is_nominal()) shapes.push_back(&wall.shape);
    }
    // Planes are opaque, and everything else stands in front of them.
    std::stable_partition(shapes.begin(), shapes.end(), [](const WallShape* shape) {
        return std::holds_alternative<walls::Plane>(*shape);
    });
    WallPainter painter(scene, scene.bounds.value_or(world_box), camera, scenery);
    for (const WallShape* shape : shapes) std::visit(painter, *shape);
    if (scene.bounds && scene.space.repeats()) painter.draw_seams();
    return scenery;
}

}  // namespace carom::render
