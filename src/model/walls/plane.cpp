#include "carom/model/walls/wall_types.hpp"

// The walls that have a point and a normal: planes and sinks.
namespace carom::walls {
namespace {

template <class Flat, class FlatSpec>
std::optional<WallShape> build_flat(const FlatSpec& flat, Draft& draft, const KeyPath& path) {
    const bool has_point = draft.check.required(flat.point, path / "point");
    if (!draft.check.required(flat.normal, path / "normal")) return std::nullopt;
    const Vec3 normal = flat.normal.value();
    if (length_squared(normal) == 0) {
        draft.check.fail(path / "normal", "must not be zero");
    } else if (draft.on_table() && normal.z != 0) {
        draft.check.fail(path / "normal",
                         "a plane on a table must stand upright, with a level normal");
    } else if (has_point) {
        return Flat{flat.point.value(), unit(normal)};
    }
    return std::nullopt;
}

template <class Flat>
Flat moved_flat(const Flat& flat, const Drive& drive, double t) {
    return {drive.place(flat.point, t), rotate(drive.turn_at(t), flat.normal)};
}

template <class FlatSpec>
DimensionHint hint_of_flat(const FlatSpec& flat) {
    if (flat.point.count() > 1) return {"point", flat.point.count()};
    return {"normal", flat.normal.count()};
}

}  // namespace

std::optional<WallShape> build(const PlaneSpec& plane, Draft& draft, const KeyPath& path) {
    return build_flat<Plane>(plane, draft, path);
}

void cut(const Plane& plane, const AddCollider& add) { add(plane); }

Plane moved(const Plane& plane, const Drive& drive, double t) {
    return moved_flat(plane, drive, t);
}

WallTypeSpec spec_of(const Plane& plane, int dimensions) {
    return PlaneSpec{VectorSpec::of(plane.point, dimensions),
                     VectorSpec::of(plane.normal, dimensions)};
}

DimensionHint dimension_hint(const PlaneSpec& plane) { return hint_of_flat(plane); }

std::optional<WallShape> build(const SinkSpec& sink, Draft& draft, const KeyPath& path) {
    if (!draft.on_table()) return build_flat<Sink>(sink, draft, path);
    draft.check.fail(path / "type", "a sink is not supported on a table; use a pocket");
    return std::nullopt;
}

void cut(const Sink& sink, const AddCollider& add) { add(sink); }

Sink moved(const Sink& sink, const Drive& drive, double t) { return moved_flat(sink, drive, t); }

WallTypeSpec spec_of(const Sink& sink, int dimensions) {
    return SinkSpec{VectorSpec::of(sink.point, dimensions),
                    VectorSpec::of(sink.normal, dimensions)};
}

DimensionHint dimension_hint(const SinkSpec& sink) { return hint_of_flat(sink); }

}  // namespace carom::walls
