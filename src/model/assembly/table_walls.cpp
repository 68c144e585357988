#include <array>
#include <numbers>

#include "carom/geometry/shapes/outline.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/presets.hpp"

namespace carom::assembly {
namespace {

/// One end of a rail, where it runs into a pocket.
struct RailEnd {
    const PocketShape& shape;
    Vec3 sharp_point;  ///< where the lines of the rail and the facing meet
    Vec3 pocket_center;
};

/// The pieces of a jaw, from the rail outward.
struct JawPieces {
    Vec3 rail_end;
    walls::Jaw rounding;
    std::vector<Vec3> facing;
};

/// `onward` runs along the rail towards the pocket, and `outward` into the cushion.
JawPieces jaw_pieces(const RailEnd& end, Vec3 onward, Vec3 outward) {
    const auto [sine, cosine] = portable::sin_cos_degrees(end.shape.jaw_turn_deg);
    const double setback = jaw_setback(end.shape);
    const Vec3 along_facing = cosine * onward + sine * outward;
    const Vec3 rail_end = end.sharp_point - setback * onward;
    const Vec3 back = end.sharp_point + cushion_depth / sine * along_facing;
    JawPieces pieces{rail_end,
                     {rail_end + end.shape.jaw_radius * outward, end.shape.jaw_radius},
                     {end.sharp_point + setback * along_facing, back}};

    // Where the facing stops short of the circle, a further piece closes the way out.
    const double opening = length(end.pocket_center - back) - end.shape.radius;
    if (opening > pocket_chink)
        pieces.facing.push_back(back + opening * unit(end.pocket_center - back));
    return pieces;
}

/// One of the four sides of a table, taken anticlockwise.
struct Side {
    const char* id;
    Vec3 from;
    Vec3 to;
    Vec3 along;
    const char* corner_id;  ///< of the pocket at `to`
    const char* middle_id;  ///< null on the short sides

    [[nodiscard]] Vec3 outward() const { return cross(along, unit_z); }
};

std::array<Side, 4> sides_of(const Table& table) {
    const Vec3 x{table.length, 0, 0};
    const Vec3 y{0, table.width, 0};
    return {{{"ymin", {}, x, unit_x, "corner-xmax-ymin", "side-ymin"},
             {"xmax", x, x + y, unit_y, "corner-xmax-ymax", nullptr},
             {"ymax", x + y, y, -unit_x, "corner-xmin-ymax", "side-ymax"},
             {"xmin", y, {}, -unit_y, "corner-xmin-ymin", nullptr}}};
}

/// The end of a rail at a corner, which `onward` points to.
RailEnd corner_end(const PocketShape& shape, Vec3 corner, Vec3 onward, Vec3 outward) {
    return {shape, corner - shape.mouth / std::numbers::sqrt2 * onward,
            corner + shape.depth / std::numbers::sqrt2 * (onward + outward)};
}

RailEnd middle_end(const PocketShape& shape, const Side& side, Vec3 onward) {
    const Vec3 middle = (side.from + side.to) / 2;
    return {shape, middle - shape.mouth / 2 * onward, middle + shape.depth * side.outward()};
}

/// Calls `visit(side, first, last, pocket_id)` for each rail of a table with pockets,
/// anticlockwise. The id is that of the pocket at its last end.
template <class Visit>
void for_each_rail(const Table& table, Visit visit) {
    const auto& [corner, middle] = *table.pockets;
    for (const Side& side : sides_of(table)) {
        const RailEnd first = corner_end(corner, side.from, -side.along, side.outward());
        const RailEnd last = corner_end(corner, side.to, side.along, side.outward());
        if (side.middle_id == nullptr) {
            visit(side, first, last, side.corner_id);
        } else {
            visit(side, first, middle_end(middle, side, side.along), side.middle_id);
            visit(side, middle_end(middle, side, -side.along), last, side.corner_id);
        }
    }
}

}  // namespace

double jaw_setback(const PocketShape& pocket) {
    const auto [sine, cosine] = portable::sin_cos_degrees(pocket.jaw_turn_deg / 2);
    return pocket.jaw_radius * sine / cosine;
}

void add_table_walls(Scene& scene) {
    const Table& table = *scene.table;
    const auto add_cushion = [&](const Side& side, WallShape shape) {
        scene.walls.push_back({side.id, std::move(shape), WallSource::table,
                               table.cushion.restitution, Friction{table.cushion.friction}});
        scene.walls.back().restitution_curve = table.cushion.restitution_curve;
    };
    if (!table.pockets) {
        for (const Side& side : sides_of(table))
            add_cushion(side, walls::Polyline{{side.from, side.to}});
        return;
    }

    std::vector<Wall> pockets;
    pockets.reserve(6);
    for_each_rail(table, [&](const Side& side, const RailEnd& first, const RailEnd& last,
                             const char* pocket_id) {
        std::array jaws{jaw_pieces(first, -side.along, side.outward()),
                        jaw_pieces(last, side.along, side.outward())};
        add_cushion(side, walls::Polyline{{jaws[0].rail_end, jaws[1].rail_end}});
        for (JawPieces& jaw : jaws) {
            if (jaw.rounding.radius > 0) add_cushion(side, jaw.rounding);
            add_cushion(side, walls::Polyline{std::move(jaw.facing)});
        }
        pockets.push_back(
            {pocket_id, walls::Pocket{last.pocket_center, last.shape.radius}, WallSource::table});
    });
    for (Wall& pocket : pockets) scene.walls.push_back(std::move(pocket));
}

bool is_on_table(const Scene& scene, Vec3 point) {
    const Table& table = *scene.table;
    if (point.x >= 0 && point.x <= table.length && point.y >= 0 && point.y <= table.width)
        return true;
    if (!table.pockets) return false;

    std::vector<Vec3> outline;
    bool in_pocket = false;
    for_each_rail(table, [&](const Side& side, const RailEnd& first, const RailEnd& last,
                             const char* /*pocket_id*/) {
        outline.insert(outline.end(),
                       {jaw_pieces(first, -side.along, side.outward()).facing[1], first.sharp_point,
                        last.sharp_point, jaw_pieces(last, side.along, side.outward()).facing[1],
                        last.pocket_center});
        in_pocket =
            in_pocket || length(horizontal(point) - last.pocket_center) <= last.shape.radius;
    });
    return in_pocket || encloses(outline, point);
}

bool is_over_table(const Scene& scene, Vec3 center, double radius) {
    return (scene.balls_fly() && center.z >= scene.table->cushion.height + radius) ||
           is_on_table(scene, center);
}

}  // namespace carom::assembly
