#include "carom/model/wall.hpp"

#include "carom/model/walls/wall_types.hpp"

namespace carom {

WallShape Wall::shape_at(double t) const {
    if (!moves() || t == 0) return shape;
    return std::visit([&](const auto& type) -> WallShape { return walls::moved(type, *drive, t); },
                      shape);
}

WallShape walls::shifted(const WallShape& shape, Vec3 offset) {
    if (offset == Vec3{}) return shape;
    const Drive drive{.velocity = offset};
    return std::visit([&](const auto& type) -> WallShape { return moved(type, drive, 1); }, shape);
}

WallShape walls::wrapped_shape_at(const Wall& wall, double t, const Space& space) {
    if (!wall.moves()) return wall.shape;
    const Vec3 shift = wall.drive->shift_at(t);
    return shifted(wall.shape_at(t), space.shortest(shift) - shift);
}

}  // namespace carom
