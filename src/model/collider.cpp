#include "carom/model/collider.hpp"

#include <stdexcept>
#include <utility>

#include "carom/model/overloaded.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom {

void add_wall_colliders(const Scene& scene, std::vector<Collider>& colliders) {
    for (WallIndex index = 0; index < scene.walls.size(); ++index) {
        const Wall& wall = scene.walls[index];
        if (wall.is_nominal()) continue;
        const WallMaterial material = wall.material();
        const auto add = [&](ColliderShape shape) {
            colliders.push_back(
                {std::move(shape), {ColliderOwner::Type::wall, index}, material, wall.drive.get()});
        };
        std::visit([&](const auto& shape) { walls::cut(shape, std::cref(add)); }, wall.shape);
    }
}

void add_body_colliders(const Scene& scene, std::uint32_t kind, std::vector<Collider>& colliders) {
    const BodyKind& body = scene.kinds[kind];
    const auto add = [&](ColliderShape shape) {
        colliders.push_back({std::move(shape),
                             {ColliderOwner::Type::body_kind, kind},
                             body.material,
                             body.drive.get()});
    };
    if (body.is_ball()) return add(colliders::Ball{body.radius});
    for (const ConvexPart& part : body.solid->parts) add(part);
}

bool is_one_sided(const ColliderShape& shape) {
    return std::visit(Overloaded{[](const colliders::Plane&) { return true; },
                                 [](const colliders::Circle&) { return true; },
                                 [](const colliders::Segment&) { return false; },
                                 [](const colliders::Jaw&) { return false; },
                                 [](const colliders::Pocket&) { return false; },
                                 [](const colliders::Sink&) { return false; },
                                 [](const colliders::Arc&) { return false; },
                                 [](const colliders::Mesh&) { return false; },
                                 [](const colliders::Ball&) { return false; },
                                 [](const colliders::ConvexPart&) { return false; }},
                      shape);
}

void not_of_a_wall() { throw std::logic_error("a wall has the collider of a body"); }

}  // namespace carom
