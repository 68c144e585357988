#pragma once

#include <box2d/box2d.h>

#include "carom/model/solid.hpp"
#include "contest.hpp"

namespace carom::benchmark {

inline b2Vec2 to_box2d(Vec3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

/// Box2D 2.4 with the iterations that its manual suggests, for discs and boxes.
inline void run_box2d(const Scene& scene, Finish& finish) {
    b2World world(to_box2d(scene.gravity));
    world.SetAllowSleeping(false);
    b2FixtureDef fixture;
    fixture.density = 1;
    fixture.friction = static_cast<float>(scene.kinds[0].material.friction.coefficient);
    fixture.restitution = static_cast<float>(scene.kinds[0].material.restitution);
    fixture.restitutionThreshold = 0;

    const auto [low, high] = *scene.bounds;
    const std::array corners{to_box2d(low), to_box2d({low.x, high.y}), to_box2d(high),
                             to_box2d({high.x, low.y})};
    b2ChainShape walls;
    walls.CreateLoop(corners.data(), corners.size());
    b2BodyDef definition;
    fixture.shape = &walls;
    world.CreateBody(&definition)->CreateFixture(&fixture);

    std::vector<b2Body*> bodies;
    definition.type = b2_dynamicBody;
    for (BodyIndex index = 0; index < scene.body_count(); ++index) {
        const BodyKind& kind = scene.kind_of(index);
        b2CircleShape disc;
        b2PolygonShape box;
        if (kind.is_ball()) {
            disc.m_radius = static_cast<float>(kind.radius);
            fixture.shape = &disc;
        } else {
            const b2Vec2 half = to_box2d(std::get<shapes::Box>(kind.solid->shape).size / 2);
            box.SetAsBox(half.x, half.y);
            fixture.shape = &box;
        }
        definition.position = to_box2d(scene.bodies.positions[index]);
        definition.linearVelocity = to_box2d(scene.bodies.velocities[index]);
        bodies.emplace_back(world.CreateBody(&definition))->CreateFixture(&fixture);
    }
    finish.seconds = cpu_seconds([&] {
        for (int step = 0; step < steps_of(scene); ++step)
            world.Step(static_cast<float>(scene.settings.timestep), 8, 3);
    });
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const b2Body& body = *bodies[index];
        finish.bodies[index] = {{body.GetPosition().x, body.GetPosition().y},
                                {body.GetLinearVelocity().x, body.GetLinearVelocity().y},
                                body.GetAngularVelocity() * unit_z,
                                rotation_by(body.GetAngle() * unit_z)};
    }
}

}  // namespace carom::benchmark
