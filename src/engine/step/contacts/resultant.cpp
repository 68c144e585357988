#include "carom/engine/step/contacts/resultant.hpp"

namespace carom::step {

Collision collision_of(const World& world, const Pair& pair, const Resultant& sum) {
    const Vec3 point = world.bodies[pair.a].path.from.position + sum.arm / sum.size;
    Collision row{.a = pair.a,
                  .b = pair.b,
                  .point = world.scene->space.wrap(point),
                  .normal = unit(sum.normal),
                  .approach_speed = sum.approach_speed,
                  .impulse = sum.size};
    if (const std::optional<WallIndex> wall = world.proxies[pair.proxy_b].wall) {
        row.kind = CollisionKind::wall;
        row.b = *wall;
    } else if (row.b < row.a) {
        std::swap(row.a, row.b);
        row.normal = Vec3{} - row.normal;
    }
    row.normal += Vec3{};  // no negative zeros
    return row;
}

Resultant resultant_force(const World& world, const Pair& pair) {
    const PosedPair shapes = world.posed(pair);
    Resultant sum;
    for (const ContactPoint& point : pair.manifold->used()) {
        const WorldPoint at = world_point(point, shapes, pair.normal);
        sum.add(at.normal, at.arm_a, point.force, pair.manifold->approach_speed);
    }
    return sum;
}

Vec3 whole_force(const World& world, const Pair& pair) {
    Vec3 force = resultant_force(world, pair).normal;
    for (const ContactPoint& point : pair.manifold->used()) force += point.friction;
    return force;
}

ContactForce contact_force_of(const World& world, const Pair& pair, const Resultant& sum,
                              Vec3 force) {
    const Collision row = collision_of(world, pair, sum);
    return {row.kind,  row.a,      row.b,
            row.point, row.normal, row.a == pair.a ? force : Vec3{} - force};
}

double virial_of(const World& world, const Pair& pair, Vec3 impulse) {
    return pair.b < world.body_count ? dot(impulse, world.posed(pair).offset) : 0;
}

}  // namespace carom::step
