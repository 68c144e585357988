#pragma once

#include <cstdint>
#include <optional>

#include "carom/model/restitution.hpp"

namespace carom {

enum class TablePreset : std::uint8_t { pool_7ft, pool_8ft, pool_9ft, snooker, carom };
enum class CushionModel : std::uint8_t { rigid, compliant, mathavan };

/// On a `flat` table balls never leave the cloth. On a `full` one they fly, and by default they
/// have real stiffness and the table has measured constants.
enum class TableModel : std::uint8_t { flat, full };

struct Cloth {
    double sliding = 0;           ///< coefficient of sliding friction
    double rolling = 0;           ///< coefficient of rolling resistance
    double spin_decay = 0;        ///< rad/s^2, of the spin about the vertical
    Restitution restitution = 0;  ///< of the slate beneath, on a `full` table
};

struct Cushion {
    CushionModel model = CushionModel::rigid;
    double restitution = 0;
    double friction = 0;
    double height = 0;                                    ///< m, of the nose above the cloth
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`

    [[nodiscard]] double restitution_at(double approach_speed) const {
        return Restitution(restitution, restitution_curve).at(approach_speed);
    }
};

/// The dimensions of a corner or a side pocket, in metres.
struct PocketShape {
    double mouth = 0;         ///< between the sharp points of the two jaws
    double jaw_turn_deg = 0;  ///< from the rail to the facing
    double jaw_radius = 0;    ///< of the rounding between rail and facing
    double depth = 0;         ///< of the circle's centre outside the corner or the rail line
    double radius = 0;        ///< of the circle in which a ball's centre drops
};

struct PocketShapes {
    PocketShape corner;
    PocketShape side;
};

/// A billiard table. The cloth is z = 0 and the cushion noses enclose [0, length] x [0, width].
struct Table {
    TablePreset preset = TablePreset::pool_9ft;
    double length = 0;
    double width = 0;
    Cloth cloth;
    Cushion cushion;
    std::optional<PocketShapes> pockets;
    TableModel model = TableModel::flat;
};

}  // namespace carom
