#include "carom/model/wall.hpp"

#include "carom/model/walls/wall_types.hpp"

namespace carom {

WallShape Wall::shape_at(double t) const {
    if (!moves() || t == 0) return shape;
    return std::visit([&](const auto& type) -> WallShape { return walls::moved(type, *drive, t); },
                      shape);
}

}  // namespace carom
