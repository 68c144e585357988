#pragma once

#include <array>

#include "carom/math/vector.hpp"
#include "carom/model/elasticity.hpp"
#include "carom/model/material.hpp"
#include "carom/model/table.hpp"

namespace carom {

/// From a cushion's nose to its back, in metres.
inline constexpr double cushion_depth = 0.0508;

/// A standard table, and the balls and cue that go with it. SI units.
struct Equipment {
    Table table;
    double ball_radius = 0;
    double ball_mass = 0;
    double cue_mass = 0;
    Material ball_material{0.95, {.fitted = true}};
    double gravity = 9.81;
    Elasticity ball_elasticity;
};

[[nodiscard]] Equipment equipment_of(TablePreset preset, TableModel model = TableModel::flat);

/// Where the apex of a rack goes, and snooker's pink.
[[nodiscard]] Vec3 foot_spot(const Table& table);

/// Yellow, green, brown, blue, pink and black: the spots of a full-size table, scaled to this one.
/// Baulk is at low x.
[[nodiscard]] std::array<Vec3, 6> snooker_spots(const Table& table);

}  // namespace carom
