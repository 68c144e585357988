#include "carom/model/collider.hpp"

#include <stdexcept>
#include <utility>

#include "carom/model/overloaded.hpp"

namespace carom {
namespace {

template <class Add>
void cut_into_segments(const walls::Polyline& line, Add add) {
    const std::vector<Vec3>& points = line.points;
    const std::size_t count = points.size();
    for (std::size_t i = 0; i + (line.closed ? 0 : 1) < count; ++i) {
        colliders::Segment segment{points[i], points[(i + 1) % count]};
        if (line.closed || i > 0) segment.before = points[(i + count - 1) % count];
        if (line.closed || i + 2 < count) segment.after = points[(i + 2) % count];
        add(segment);
    }
}

}  // namespace

void add_wall_colliders(const Scene& scene, std::vector<Collider>& colliders) {
    for (WallIndex index = 0; index < scene.walls.size(); ++index) {
        const Wall& wall = scene.walls[index];
        const WallMaterial material = wall.material();
        const auto add = [&](ColliderShape shape) {
            colliders.push_back({std::move(shape), {ColliderOwner::Type::wall, index}, material});
        };
        // Any other wall must itself be the shape of a collider, or this does not compile.
        std::visit(Overloaded{[&](const walls::Polyline& line) { cut_into_segments(line, add); },
                              [&](const auto& whole) { add(whole); }},
                   wall.shape);
    }
}

void add_body_colliders(const Scene& scene, std::uint32_t kind, std::vector<Collider>& colliders) {
    const BodyKind& body = scene.kinds[kind];
    const auto add = [&](ColliderShape shape) {
        colliders.push_back({std::move(shape),
                             {ColliderOwner::Type::body_kind, kind},
                             body.material,
                             {body.mobility()}});
    };
    if (body.is_ball()) return add(colliders::Ball{body.radius});
    for (const ConvexPart& part : body.solid->parts) add(part);
}

void not_of_a_wall() { throw std::logic_error("a wall has the collider of a body"); }

}  // namespace carom
