#pragma once

#include "carom/math/vector.hpp"
#include "carom/model/material.hpp"
#include "carom/model/table.hpp"

namespace carom {

/// A standard table, and the balls and cue that go with it. SI units.
struct Equipment {
    Table table;
    double ball_radius = 0;
    double ball_mass = 0;
    double cue_mass = 0;
    Material ball_material{0.95, {.fitted = true}};
    double gravity = 9.81;
};

[[nodiscard]] Equipment equipment_of(TablePreset preset);

/// Where the apex of a rack goes, and snooker's pink.
[[nodiscard]] Vec3 foot_spot(const Table& table);

}  // namespace carom
