#include <utility>

#include "carom/model/walls/wall_types.hpp"

namespace carom::walls {

std::optional<WallShape> build(const PolylineSpec& line, Draft& draft, const KeyPath& path) {
    const std::string list = path.text() + ".points";
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < line.points.size(); ++i) {
        // It stands upright, so in 3D its points need no z.
        const VectorSpec& point = line.points[i];
        const VectorSpec full = VectorSpec::of(point.value(), draft.scene.dimensions());

        if (!draft.check.required(point.count() == 2 ? full : point, {list.c_str(), i})) {
            return std::nullopt;
        }
        const Vec3 corner = horizontal(point.value());
        if (points.empty() || corner != points.back()) points.push_back(corner);
    }
    if (line.closed && points.size() > 1 && points.front() == points.back()) points.pop_back();
    if (points.size() < 2) {
        draft.check.fail(path / "points", "needs at least two different points");
        return std::nullopt;
    }
    const bool closed = line.closed && points.size() > 2;
    return Polyline{std::move(points), closed};
}

void cut(const Polyline& line, const AddCollider& add) {
    const std::vector<Vec3>& points = line.points;
    const std::size_t count = points.size();
    for (std::size_t i = 0; i + (line.closed ? 0 : 1) < count; ++i) {
        colliders::Segment segment{points[i], points[(i + 1) % count]};
        if (line.closed || i > 0) segment.before = points[(i + count - 1) % count];
        if (line.closed || i + 2 < count) segment.after = points[(i + 2) % count];
        add(segment);
    }
}

Vec3 center_of(const Polyline& line) {
    Vec3 sum;
    for (const Vec3 point : line.points) sum += point;
    return sum / static_cast<double>(line.points.size());
}

Polyline moved(Polyline line, const Drive& drive, double t) {
    for (Vec3& point : line.points) point = horizontal(drive.place(point, t));
    return line;
}

WallTypeSpec spec_of(const Polyline& line, int dimensions) {
    PolylineSpec spec{{}, line.closed};
    for (const Vec3 point : line.points) spec.points.push_back(VectorSpec::of(point, dimensions));
    return spec;
}

DimensionHint dimension_hint(const PolylineSpec& /*two numbers suit 3D as well*/) { return {}; }

}  // namespace carom::walls
