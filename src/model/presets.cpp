#include "carom/model/presets.hpp"

namespace carom {
namespace {

constexpr double cloth_spin_decay = 10.9;

Equipment pool_equipment(TablePreset preset, double length) {
    constexpr PocketShapes pockets{{0.118, 39.7, 0.02095, 0.0417, 0.062},
                                   {0.137, 82.86, 0.00795, 0.0685, 0.0645}};
    return {.table = {preset,
                      length,
                      length / 2,
                      {0.2, 0.01, cloth_spin_decay},
                      {CushionModel::rigid, 0.85, 0.2, 0.036576},
                      pockets},
            .ball_radius = 0.028575,
            .ball_mass = 0.170097,
            .cue_mass = 0.567};
}

Equipment snooker_equipment() {
    // The official templates are not published, so these are our own: mouths about 1.65 and 2 balls
    // wide, with the broad, round jaws that make a snooker table reject a ball along the cushion.
    constexpr PocketShapes pockets{{0.086, 45, 0.06, 0.03, 0.046}, {0.105, 75, 0.035, 0.055, 0.05}};
    return {.table = {TablePreset::snooker,
                      3.569,
                      1.778,
                      {0.212, 0.0128, cloth_spin_decay},
                      {CushionModel::rigid, 0.85, 0.2, 0.0367},
                      pockets},
            .ball_radius = 0.02619375,
            .ball_mass = 0.140,
            .cue_mass = 0.478};
}

Equipment carom_equipment() {
    return {.table = {TablePreset::carom,
                      2.84,
                      1.42,
                      {0.2, 0.01, cloth_spin_decay},
                      {CushionModel::rigid, 0.85, 0.15, 0.037},
                      std::nullopt},
            .ball_radius = 0.03075,
            .ball_mass = 0.210,
            .cue_mass = 0.567};
}

Equipment flat_equipment(TablePreset preset) {
    switch (preset) {
        case TablePreset::pool_7ft: return pool_equipment(preset, 1.9812);
        case TablePreset::pool_8ft: return pool_equipment(preset, 2.3368);
        case TablePreset::pool_9ft: return pool_equipment(preset, 2.54);
        case TablePreset::snooker: return snooker_equipment();
        case TablePreset::carom: break;
    }
    return carom_equipment();
}

/// docs/pool.md says where each of these constants comes from.
void calibrate(Equipment& equipment) {
    Table& table = equipment.table;
    table.model = TableModel::full;
    table.cloth.restitution = 0.5;
    equipment.ball_elasticity = {5.84e9, 0.34};

    if (table.preset == TablePreset::carom) {
        static const Restitution tracked(RestitutionCurve{{0.3, 1.5}, {0.95, 0.89}});
        table.cloth = {0.16, 0.0047, 3.8, table.cloth.restitution};
        table.cushion = {CushionModel::mathavan, 0, 0.215, 0.0385};
        set_restitution(table.cushion, tracked);
        equipment.ball_material = {0.9, {0.063}};
        return;
    }
    static const Restitution pool(RestitutionCurve{{1.75, 3.5}, {0.82, 0.7}});
    static const Restitution snooker(
        RestitutionCurve{{0.28, 0.5, 1, 1.75, 3.5}, {0.815, 0.965, 1, 1, 0.85}});
    table.cushion.model = CushionModel::mathavan;
    table.cushion.friction = 0.14;
    set_restitution(table.cushion, table.preset == TablePreset::snooker ? snooker : pool);
}

}  // namespace

Equipment equipment_of(TablePreset preset, TableModel model) {
    Equipment equipment = flat_equipment(preset);
    if (model == TableModel::full) calibrate(equipment);
    return equipment;
}

Vec3 foot_spot(const Table& table) { return {0.75 * table.length, table.width / 2, 0}; }

std::array<Vec3, 6> snooker_spots(const Table& table) {
    const Table full = snooker_equipment().table;
    const double baulk = 0.737 * (table.length / full.length);
    const double d_radius = 0.292 * (table.width / full.width);
    const double black = table.length - 0.324 * (table.length / full.length);
    const double middle = table.width / 2;
    return {{{baulk, middle - d_radius},
             {baulk, middle + d_radius},
             {baulk, middle},
             {table.length / 2, middle},
             foot_spot(table),
             {black, middle}}};
}

}  // namespace carom
