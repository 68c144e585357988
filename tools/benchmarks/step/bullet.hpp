#pragma once

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <memory>

#include "carom/geometry/triangle_mesh.hpp"
#include "carom/model/solid.hpp"
#include "contest.hpp"

namespace carom::benchmark {

inline btVector3 to_bullet(Vec3 v) { return {btScalar(v.x), btScalar(v.y), btScalar(v.z)}; }
inline Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline std::unique_ptr<btCollisionShape> bullet_shape(const BodyKind& kind) {
    if (kind.is_ball()) return std::make_unique<btSphereShape>(kind.radius);
    const Shape& shape = kind.solid->shape;
    if (const auto* box = std::get_if<shapes::Box>(&shape)) {
        return std::make_unique<btBoxShape>(to_bullet(box->size / 2));
    }
    if (const auto* capsule = std::get_if<shapes::Capsule>(&shape)) {
        return std::make_unique<btCapsuleShapeZ>(capsule->radius, capsule->length);
    }
    if (const auto* cylinder = std::get_if<shapes::Cylinder>(&shape)) {
        return std::make_unique<btCylinderShapeZ>(
            to_bullet({cylinder->radius, cylinder->radius, cylinder->length / 2}));
    }
    // A hull keeps Bullet's margin, which lies outside it and spares most searches for a depth.
    auto hull = std::make_unique<btConvexHullShape>();
    for (const Vec3 point : std::get<shapes::Hull>(shape).points) hull->addPoint(to_bullet(point));
    return hull;
}

/// A mesh wall with Bullet's own tree of bounds. The mesh must have been built where it stands.
inline std::unique_ptr<btCollisionShape> bullet_shape(const TriangleMesh& mesh,
                                                      btTriangleMesh& store) {
    for (std::uint32_t triangle = 0; triangle < mesh.triangles().size(); ++triangle) {
        const auto [a, b, c] = mesh.corners(triangle);
        store.addTriangle(to_bullet(a), to_bullet(b), to_bullet(c));
    }
    return std::make_unique<btBvhTriangleMeshShape>(&store, true);
}

/// Bullet's discrete world with its default settings.
inline void run_bullet(const Scene& scene, Finish& finish) {
    std::deque<btTriangleMesh> meshes;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
    world.setGravity(to_bullet(scene.gravity));

    // Bullet multiplies the coefficients of the two sides.
    const auto add = [&](btScalar mass, btCollisionShape& shape, const BodyState& state) {
        btVector3 inertia(0, 0, 0);
        if (mass > 0) shape.calculateLocalInertia(mass, inertia);
        btRigidBody::btRigidBodyConstructionInfo plan(mass, nullptr, &shape, inertia);
        const auto [w, x, y, z] = state.orientation;
        plan.m_startWorldTransform =
            btTransform(btQuaternion(x, y, z, w), to_bullet(state.position));
        plan.m_friction = btScalar(std::sqrt(scene.kinds[0].material.friction.coefficient));
        plan.m_restitution = btScalar(std::sqrt(scene.kinds[0].material.restitution));
        btRigidBody& body = *bodies.emplace_back(std::make_unique<btRigidBody>(plan));
        body.setLinearVelocity(to_bullet(state.velocity));
        if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(&body);
    };
    for (const BodyKind& kind : scene.kinds) shapes.push_back(bullet_shape(kind));
    for (BodyIndex index = 0; index < scene.body_count(); ++index) {
        add(btScalar(scene.kind_of(index).mass), *shapes[scene.bodies.kinds[index]],
            scene.initial_state(index));
    }
    // Slabs for walls, which unlike Bullet's planes have bounds for the broad phase.
    for (const Wall& wall : scene.walls) {
        if (const auto* mesh = std::get_if<walls::Mesh>(&wall.shape)) {
            shapes.push_back(bullet_shape(*mesh->mesh, meshes.emplace_back()));
            add(0, *shapes.back(), {});
            continue;
        }
        const Vec3 normal = std::get<walls::Plane>(wall.shape).normal;
        const Vec3 size = scene.bounds->max - scene.bounds->min;
        shapes.push_back(std::make_unique<btBoxShape>(to_bullet(size / 2)));
        add(0, *shapes.back(), {scene.bounds->min + size / 2 - product_by_axis(normal, size)});
    }
    finish.seconds = cpu_seconds([&] {
        for (int step = 0; step < steps_of(scene); ++step)
            world.stepSimulation(btScalar(scene.settings.timestep), 0);
    });
    for (BodyIndex index = 0; index < scene.body_count(); ++index) {
        const btRigidBody& body = *bodies[index];
        const btQuaternion turn = body.getOrientation();
        finish.bodies[index] = {from_bullet(body.getCenterOfMassPosition()),
                                from_bullet(body.getLinearVelocity()),
                                from_bullet(body.getAngularVelocity()),
                                unit(Quaternion{turn.w(), turn.x(), turn.y(), turn.z()})};
    }
}

}  // namespace carom::benchmark
