#include "carom/model/walls/wall_types.hpp"

namespace carom::walls {

std::optional<WallShape> build(const PlaneSpec& plane, Draft& draft, const KeyPath& path) {
    const bool has_point = draft.check.required(plane.point, path / "point");
    if (!draft.check.required(plane.normal, path / "normal")) return std::nullopt;
    const Vec3 normal = plane.normal.value();
    if (length_squared(normal) == 0) {
        draft.check.fail(path / "normal", "must not be zero");
    } else if (draft.on_table() && normal.z != 0) {
        draft.check.fail(path / "normal",
                         "a plane on a table must stand upright, with a level normal");
    } else if (has_point) {
        return Plane{plane.point.value(), unit(normal)};
    }
    return std::nullopt;
}

void cut(const Plane& plane, const AddCollider& add) { add(plane); }

WallTypeSpec spec_of(const Plane& plane, int dimensions) {
    return PlaneSpec{VectorSpec::of(plane.point, dimensions),
                     VectorSpec::of(plane.normal, dimensions)};
}

DimensionHint dimension_hint(const PlaneSpec& plane) {
    if (plane.point.count() > 1) return {"point", plane.point.count()};
    return {"normal", plane.normal.count()};
}

}  // namespace carom::walls
