#include "carom/render/scenery/table.hpp"

#include <map>

#include "carom/geometry/polytope.hpp"
#include "carom/model/presets.hpp"

namespace carom::render {
namespace {

constexpr Color wood = rgb(0x5e3620);
constexpr Color pale_wood = rgb(0xc98a55);
constexpr Color pool_cloth = rgb(0x1f8159);
constexpr Color snooker_cloth = rgb(0x2b8a3e);
constexpr Color carom_cloth = rgb(0x2468a8);
constexpr Color room = rgb(0x39414b);
constexpr Color inlay = rgb(0xf0e6d2);
constexpr Color chalk = white.faded(0.3);

// In metres.
constexpr double rail_width = 0.16;  // from the cushion's nose to the edge of the table
constexpr double apron_depth = 0.16;
constexpr double pocket_rim = 0.013;
constexpr double spot_radius = 0.005;

/// Anticlockwise: the rectangle from `min` to `max`, grown by `margin`, with round corners.
std::vector<Vec3> rounded_outline(Vec3 min, Vec3 max, double margin, double radius) {
    constexpr int pieces = 8;
    const double out = margin - radius;
    const std::array<Vec3, 4> centers{{{max.x + out, max.y + out},
                                       {min.x - out, max.y + out},
                                       {min.x - out, min.y - out},
                                       {max.x + out, min.y - out}}};
    std::vector<Vec3> points;
    for (int corner = 0; corner < 4; ++corner) {
        for (int i = 0; i <= (radius > 0 ? pieces : 0); ++i) {
            points.push_back(centers[corner] +
                             radius * direction_degrees(90.0 * (corner * pieces + i) / pieces));
        }
    }
    return points;
}

/// The points of one of a cushion's walls.
std::vector<Vec3> cushion_points(const Wall& wall) {
    if (const auto* line = std::get_if<walls::Polyline>(&wall.shape)) {
        return {line->points[0], line->points[1]};  // any more only close a gap behind it
    }
    const auto& jaw = std::get<walls::Jaw>(wall.shape);
    std::vector<Vec3> points(36);
    for (int i = 0; i < 36; ++i) points[i] = jaw.center + jaw.radius * direction_degrees(10.0 * i);
    return points;
}

/// The outline of each cushion from above: the hull of the walls between two pockets.
std::vector<std::vector<Vec3>> cushion_outlines(const Scene& scene) {
    const Table& table = *scene.table;
    const Vec3 size{table.length, table.width};
    const Vec3 back{cushion_depth, cushion_depth};
    std::map<std::pair<std::string, bool>, std::vector<Vec3>> pieces;
    for (const Wall& wall : scene.walls) {
        if (!wall.is_cushion()) continue;
        for (const Vec3 point : cushion_points(wall)) {
            auto& piece = pieces[{wall.id, table.pockets && point.x > size.x / 2}];
            piece.push_back(min_by_axis(max_by_axis(point, -back), size + back));
            if (table.pockets) continue;
            piece.push_back({point.x > 0 ? size.x + back.x : -back.x,
                             point.y > 0 ? size.y + back.y : -back.y});  // a mitre
        }
    }
    std::vector<std::vector<Vec3>> outlines;
    outlines.reserve(pieces.size());
    for (const auto& piece : pieces) outlines.push_back(convex_hull(piece.second, 2).vertices);
    return outlines;
}

class TablePainter {
public:
    TablePainter(const Scene& scene, const Camera& camera)
        : scene_(scene),
          table_(*scene.table),
          camera_(camera),
          size_{table_.length, table_.width},
          top_(table_.cushion.height),
          cloth_(table_.preset == TablePreset::snooker ? snooker_cloth
                 : table_.preset == TablePreset::carom ? carom_cloth
                                                       : pool_cloth) {}

    std::vector<Prop> draw() {
        draw_frame();
        draw_pockets(pocket_rim, {rgb(0x2c2a2a), rgb(0xb59a62), width(0.003)});
        draw_bed();
        draw_pockets(0, {.fill = pocket_color});
        draw_cushions();
        if (table_.preset == TablePreset::snooker) {
            draw_snooker_lines();
        } else {
            draw_diamonds();
            draw_spots();
        }
        return std::move(props_);
    }

private:
    [[nodiscard]] double width(double metres) const { return camera_.scale * metres; }

    void add_level(std::vector<Vec3> outline, double z, const Style& style) {
        for (Vec3& point : outline) point.z = z;
        props_.push_back({{std::move(outline)}, style, true});
    }

    /// The upright faces around an anticlockwise outline.
    void add_sides(const std::vector<Vec3>& outline, double bottom, Color color) {
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Vec3 a = outline[i];
            const Vec3 b = outline[(i + 1) % outline.size()];
            const Vec3 normal = unit(cross(b - a, unit_z));
            if (normal == Vec3{}) continue;
            const double light = dot(camera_.view * normal, painting::light);
            const Color shade = mix(color, black, 0.36 - 0.22 * light);
            const Polyline face{a + bottom * unit_z, b + bottom * unit_z, b + top_ * unit_z,
                                a + top_ * unit_z};
            props_.push_back({{face}, {shade, shade, 0.5}, true, 0, normal});
        }
    }

    void add_circle(Vec3 center, double radius, const Style& style, double from_deg = 0,
                    double to_deg = 360) {
        props_.push_back(
            {{arc_points(center, radius * unit_x, radius * unit_y, from_deg, to_deg)}, style});
    }

    void add_line_across(double x, Color color) {
        props_.push_back({{{{x, 0}, {x, size_.y}}}, {.stroke = color, .width = width(0.003)}});
    }

    /// Bands that lighten towards the middle of the rail round its profile.
    void draw_frame() {
        constexpr double corner = 0.09;
        add_sides(rounded_outline({}, size_, rail_width, corner), -apron_depth, wood);
        const std::array<std::pair<double, Color>, 5> bands{{{0, mix(wood, black, 0.35)},
                                                             {0.005, wood},
                                                             {0.014, mix(wood, pale_wood, 0.14)},
                                                             {0.026, mix(wood, pale_wood, 0.22)},
                                                             {0.098, mix(wood, black, 0.15)}}};
        for (const auto& [inset, color] : bands) {
            add_level(rounded_outline({}, size_, rail_width - inset, std::max(corner - inset, 0.0)),
                      top_, {.fill = color});
        }
    }

    /// The cloth darkens in steps under the cushions' overhang.
    void draw_bed() {
        constexpr int steps = 5;
        add_level(rounded_outline({}, size_, cushion_depth, 0), top_,
                  {.fill = mix(cloth_, black, 0.18)});
        for (int step = 1; step <= steps; ++step) {
            const double shade = 0.18 * square(1 - static_cast<double>(step) / steps);
            add_level(rounded_outline({}, size_, -0.006 * step, 0.012 * step), 0,
                      {.fill = mix(cloth_, black, shade)});
        }
    }

    void draw_pockets(double margin, const Style& style) {
        for (const Wall& wall : scene_.walls) {
            if (wall.source != WallSource::table || !wall.is_pocket()) continue;
            const auto& pocket = std::get<walls::Pocket>(wall.shape);
            add_circle(horizontal(pocket.center) + top_ * unit_z, pocket.radius + margin, style);
        }
    }

    void draw_cushions() {
        for (const std::vector<Vec3>& outline : cushion_outlines(scene_)) {
            add_sides(outline, 0, cloth_);
            add_level(outline, top_,
                      {mix(cloth_, white, 0.05), mix(cloth_, black, 0.42), width(0.002)});
        }
    }

    /// They divide the long rails into eighths and the short ones into quarters.
    void draw_diamonds() {
        const double out = (cushion_depth + rail_width) / 2 - 0.004;
        const auto add_pair = [&](Vec3 at, Vec3 across, double span) {
            const Vec3 tall = 0.013 * across;
            const Vec3 wide = 0.008 * cross(across, unit_z);
            for (const Vec3 center : {at - out * across, at + (span + out) * across}) {
                add_level({center + tall, center + wide, center - tall, center - wide}, top_,
                          {.fill = inlay});
            }
        };
        for (int i = 1; i < 8; ++i) {
            if (i != 4 || !table_.pockets) add_pair(size_.x * i / 8 * unit_x, unit_y, size_.y);
        }
        for (int i = 1; i < 4; ++i) add_pair(size_.y * i / 4 * unit_y, unit_x, size_.x);
    }

    void draw_spots() {
        if (table_.preset != TablePreset::carom) add_line_across(size_.x / 4, chalk.faded(0.4));
        for (const double share : {0.25, 0.5, 0.75}) {
            add_circle({share * size_.x, size_.y / 2}, spot_radius, {.fill = chalk});
        }
    }

    void draw_snooker_lines() {
        const std::array<Vec3, 6> spots = snooker_spots(table_);
        const auto [yellow, green, brown] = std::tie(spots[0], spots[1], spots[2]);
        add_line_across(brown.x, chalk);
        add_circle(brown, length(green - yellow) / 2, {.stroke = chalk, .width = width(0.003)}, 90,
                   270);
        for (const Vec3 spot : spots) add_circle(spot, spot_radius, {.fill = chalk});
    }

    const Scene& scene_;
    const Table& table_;
    const Camera& camera_;
    Vec3 size_;
    double top_;
    Color cloth_;
    std::vector<Prop> props_;
};

/// The light comes from the upper left, to agree with the balls' highlights.
Floor cloth_floor(const Camera& camera, Vec3 point, Vec3 normal) {
    const Vec3 lamp = tangential(transpose_times(camera.view, painting::light), normal);
    return {point, normal, unit(normal + 0.4 * lamp), black.faded(0.3)};
}

}  // namespace

/// Seen from the side, a ball in the air and its pale path would be lost on a white page.
Scenery table_scenery(const Scene& scene, const Camera& camera) {
    return {.props = TablePainter(scene, camera).draw(),
            .floor = cloth_floor(camera, {}, unit_z),
            .room = scene.balls_fly() ? room : Color{},
            .is_dark = true};
}

Box table_box(const Table& table) {
    return {{-rail_width, -rail_width, -apron_depth},
            {table.length + rail_width, table.width + rail_width, table.cushion.height}};
}

Scenery flat_table_scenery(const Scene& scene, const Camera& camera) {
    const Box& bounds = *scene.bounds;
    double frame = 22;  // in page units, and wide enough for the pockets
    for (const Wall& wall : scene.walls) {
        const auto* pocket = std::get_if<walls::Pocket>(&wall.shape);
        if (pocket == nullptr) continue;
        const Vec3 outside = max_by_axis(bounds.min - pocket->center, pocket->center - bounds.max);
        frame =
            std::max(frame, 9 + camera.scale * (std::max(outside.x, outside.y) + pocket->radius));
    }
    Scenery scenery{.is_dark = true};
    const std::array<std::pair<double, Color>, 4> bands{{{frame, mix(wood, black, 0.3)},
                                                         {frame - 1.5, mix(wood, pale_wood, 0.2)},
                                                         {7, mix(pool_cloth, black, 0.25)},
                                                         {0, pool_cloth}}};
    for (const auto& [margin, color] : bands) {
        const auto outline = rounded_outline(bounds.min, bounds.max, margin / camera.scale,
                                             std::max(margin - 7, 0.0) / camera.scale);
        scenery.props.push_back({{outline}, {.fill = color}, true});
    }
    return scenery;
}

}  // namespace carom::render
