#include <numbers>

#include "carom/math/portable.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/presets.hpp"

namespace carom::assembly {
namespace {

/// Replaces a preset's value with the one given, if that is sound.
void take(Checker& check, std::optional<double> given, Range range, const KeyPath& path,
          double& value) {
    if (given && check.number(*given, range, path)) value = *given;
}

void shape_pocket(Checker& check, const PocketShapeSpec& spec, const KeyPath& path,
                  PocketShape& pocket) {
    // The circle keeps its proportion to the mouth unless it is given.
    const double preset_mouth = pocket.mouth;
    take(check, spec.mouth, Range::positive, path / "mouth", pocket.mouth);
    pocket.depth *= pocket.mouth / preset_mouth;
    pocket.radius *= pocket.mouth / preset_mouth;
    take(check, spec.jaw_turn_deg, Range::positive, path / "jaw_turn_deg", pocket.jaw_turn_deg);
    take(check, spec.jaw_radius, Range::not_negative, path / "jaw_radius", pocket.jaw_radius);
    take(check, spec.depth, Range::not_negative, path / "depth", pocket.depth);
    take(check, spec.radius, Range::positive, path / "radius", pocket.radius);

    constexpr double sharpest_turn = 135;
    if (pocket.jaw_turn_deg > sharpest_turn) {
        check.fail(path / "jaw_turn_deg", "must be at most " + number_text(sharpest_turn));
    } else if (jaw_setback(pocket) * portable::sin_cos_degrees(pocket.jaw_turn_deg).sine >=
               cushion_depth) {
        check.fail(path / "jaw_radius", "is so large that the rounding leaves no facing");
    }
}

void shape_pockets(Checker& check, const PocketsSpec& spec, Table& table) {
    if (!spec.present) return table.pockets.reset();
    if (!table.pockets) table.pockets = equipment_of(TablePreset::pool_9ft).table.pockets;
    shape_pocket(check, spec.corner, "table.pockets.corner", table.pockets->corner);
    shape_pocket(check, spec.side, "table.pockets.side", table.pockets->side);
}

void size_table(Checker& check, const VectorSpec& size, Table& table) {
    const VectorSpec full = size.over({table.length, table.width});
    if (full.count() != 2) {
        check.fail("table.size", "must be [length, width]");
        return;
    }
    take(check, full.value().x, Range::positive, "table.size", table.length);
    take(check, full.value().y, Range::positive, "table.size", table.width);
}

void check_room_for_pockets(Checker& check, const Table& table) {
    const auto& [corner, side] = *table.pockets;
    const double by_corner = corner.mouth / std::numbers::sqrt2 + jaw_setback(corner);
    const double by_side = side.mouth / 2 + jaw_setback(side);
    if (table.width <= 2 * by_corner || table.length <= 2 * (by_corner + by_side)) {
        check.fail("table", "the pockets leave no room for the cushions on a table of " +
                                number_text(table.length) + " by " + number_text(table.width));
    }
}

void set_table_gravity(Draft& draft, double preset) {
    Vec3& gravity = draft.scene.gravity;
    if (!draft.scenario.gravity) gravity = -preset * unit_z;
    if (horizontal(gravity) != Vec3{} || gravity.z >= 0) {
        draft.check.fail("gravity",
                         "on a table it must point straight down, as [0, 0, -9.81] does");
    }
}

}  // namespace

void add_table(Draft& draft) {
    if (!draft.on_table()) return;
    const TableSpec& spec = *draft.scenario.table;
    const Equipment equipment = equipment_of(spec.preset, spec.model.value_or(TableModel::flat));
    draft.preset.radius = equipment.ball_radius;
    draft.preset.mass = equipment.ball_mass;
    draft.preset.restitution = equipment.ball_material.restitution;
    draft.preset.friction = equipment.ball_material.friction;
    if (spec.is_full() && draft.scene.settings.impact == ImpactLaw::hertz) {
        draft.preset.young_modulus = equipment.ball_elasticity.young_modulus;
        draft.preset.poisson_ratio = equipment.ball_elasticity.poisson_ratio;
    }
    set_table_gravity(draft, equipment.gravity);

    Checker& check = draft.check;
    Table table = equipment.table;
    Cloth& cloth = table.cloth;
    take(check, spec.cloth.sliding, Range::positive, "table.cloth.sliding", cloth.sliding);
    take(check, spec.cloth.rolling, Range::not_negative, "table.cloth.rolling", cloth.rolling);
    take(check, spec.cloth.spin_decay, Range::not_negative, "table.cloth.spin_decay",
         cloth.spin_decay);
    if (spec.cloth.restitution &&
        check.restitution(*spec.cloth.restitution, "table.cloth.restitution"))
        cloth.restitution = *spec.cloth.restitution;
    if (spec.cloth.restitution && !spec.is_full())
        draft.warn("table.cloth.restitution",
                   "has no effect on a flat table; set table.model to full");

    Cushion& cushion = table.cushion;
    cushion.model = spec.cushion.model.value_or(cushion.model);
    if (spec.cushion.restitution) {
        const Restitution given(*spec.cushion.restitution, spec.cushion.restitution_curve);
        if (check.restitution(given, "table.cushion.restitution")) set_restitution(cushion, given);
    }
    take(check, spec.cushion.friction, Range::not_negative, "table.cushion.friction",
         cushion.friction);
    take(check, spec.cushion.height, Range::positive, "table.cushion.height", cushion.height);

    const std::size_t problems_before = check.problem_count();
    size_table(check, spec.size, table);
    if (spec.pockets) shape_pockets(check, *spec.pockets, table);
    if (table.pockets && check.problem_count() == problems_before) {
        check_room_for_pockets(check, table);
    }
    if (check.problem_count() > problems_before) table.pockets.reset();

    draft.scene.table = table;
    add_table_walls(draft.scene);
    if (!spec.is_full()) return;
    draft.scene.walls.push_back({"cloth", walls::Plane{{}, unit_z}, WallSource::cloth});
    draft.scene.walls.push_back({"off-table", walls::Pocket{}, WallSource::off_table});
}

}  // namespace carom::assembly
