#pragma once

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <btBulletCollisionCommon.h>

#include <memory>

#include "contest.hpp"

/// Bullet has two implementations of GJK, and either may be the faster.
namespace carom::benchmark::bullet {

inline btVector3 converted(Vec3 v) { return {v.x, v.y, v.z}; }

inline btTransform converted(const Pose& pose) {
    const auto& [x, y, z] = pose.rotation;
    return btTransform({x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}, converted(pose.position));
}

/// Without margins, which would round the corners. A capsule's margin is its radius.
inline std::shared_ptr<btConvexShape> converted(const Shape& shape) {
    if (const auto* capsule = std::get_if<shapes::Capsule>(&shape)) {
        return std::make_shared<btCapsuleShapeZ>(capsule->radius, capsule->length);
    }
    std::shared_ptr<btConvexShape> made;
    if (const auto* box = std::get_if<shapes::Box>(&shape)) {
        made = std::make_shared<btBoxShape>(converted(box->size / 2));
    } else if (const auto* cylinder = std::get_if<shapes::Cylinder>(&shape)) {
        made = std::make_shared<btCylinderShapeZ>(
            btVector3(cylinder->radius, cylinder->radius, cylinder->length / 2));
    } else {
        const std::vector<Vec3>& points = std::get<shapes::Hull>(shape).points;
        made = std::make_shared<btConvexHullShape>(&points[0].x, points.size(), sizeof(Vec3));
    }
    made->setMargin(0);
    return made;
}

struct Pair {
    std::shared_ptr<btConvexShape> a;
    std::shared_ptr<btConvexShape> b;
    btTransform pose_a;
    btTransform pose_b;
};

inline double by_detector(const Pair& pair, bool wants_depth) {
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth;
    btGjkPairDetector detector(pair.a.get(), pair.b.get(), &simplex,
                               wants_depth ? &depth : nullptr);
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA = pair.pose_a;
    input.m_transformB = pair.pose_b;
    btPointCollector result;
    detector.getClosestPoints(input, result, nullptr);
    return result.m_hasResult ? result.m_distance : 0;
}

inline double by_solver(const Pair& pair, bool wants_depth) {
    const btVector3 guess = pair.pose_a.invXform(pair.pose_b.getOrigin()) * -1;
    const double margins = pair.a->getMargin() + pair.b->getMargin();
    btGjkEpaSolver2::sResults result{};
    if ((!wants_depth || margins > 0) &&
        btGjkEpaSolver2::Distance(pair.a.get(), pair.pose_a, pair.b.get(), pair.pose_b, guess,
                                  result)) {
        return result.distance - margins;
    }
    if (!wants_depth) return 0;
    btGjkEpaSolver2::Penetration(pair.a.get(), pair.pose_a, pair.b.get(), pair.pose_b, guess,
                                 result, false);
    return result.distance - margins;
}

template <auto separation>
Answerer prepare(Question question, const std::vector<Shape>& shapes,
                 const std::vector<PosedPair>& posed) {
    std::vector<std::shared_ptr<btConvexShape>> made;
    made.reserve(shapes.size());
    for (const Shape& shape : shapes) made.push_back(converted(shape));
    std::vector<Pair> pairs;
    pairs.reserve(posed.size());
    for (const auto& [a, b, pose_a, pose_b] : posed) {
        pairs.push_back({made[a], made[b], converted(pose_a), converted(pose_b)});
    }
    return [question, pairs = std::move(pairs)](std::size_t number) {
        const double apart = separation(pairs[number], question == Question::depth);
        return question == Question::meets ? static_cast<double>(apart <= 0) : apart;
    };
}

inline void enter(std::vector<Contender>& contenders) {
    contenders.push_back({"Bullet btGjkPairDetector", prepare<by_detector>});
    contenders.push_back({"Bullet btGjkEpaSolver2", prepare<by_solver>});
}

}  // namespace carom::benchmark::bullet
