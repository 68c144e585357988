#pragma once

#include <ccd/ccd.h>

#include "contest.hpp"

/// libccd brings no shapes, and has no distance query. The depth from its MPR is not the least one,
/// so MPR is entered for yes/no only.
namespace carom::benchmark::libccd {

struct Object {
    const Shape* shape;
    const Pose* pose;
};

inline Vec3 farthest(const Shape& shape, Vec3 direction) {
    if (const auto* box = std::get_if<shapes::Box>(&shape)) {
        return Vec3{std::copysign(box->size.x, direction.x),
                    std::copysign(box->size.y, direction.y),
                    std::copysign(box->size.z, direction.z)} /
               2;
    }
    const auto end = [&](double length) { return std::copysign(length / 2, direction.z) * unit_z; };
    if (const auto* capsule = std::get_if<shapes::Capsule>(&shape)) {
        return end(capsule->length) + capsule->radius * unit(direction);
    }
    if (const auto* cylinder = std::get_if<shapes::Cylinder>(&shape)) {
        return end(cylinder->length) + cylinder->radius * unit(horizontal(direction));
    }
    const Vec3* best = nullptr;
    double most = -infinity;
    for (const Vec3& point : std::get<shapes::Hull>(shape).points) {
        if (const double height = dot(point, direction); height > most) {
            most = height;
            best = &point;
        }
    }
    return *best;
}

inline void support(const void* object, const ccd_vec3_t* direction, ccd_vec3_t* result) {
    const auto [shape, pose] = *static_cast<const Object*>(object);
    const Vec3 local =
        transpose_times(pose->rotation, {direction->v[0], direction->v[1], direction->v[2]});
    const Vec3 point = pose->to_world(farthest(*shape, local));
    ccdVec3Set(result, point.x, point.y, point.z);
}

inline void center(const void* object, ccd_vec3_t* result) {
    const Vec3 position = static_cast<const Object*>(object)->pose->position;
    ccdVec3Set(result, position.x, position.y, position.z);
}

inline void first_direction(const void* a, const void* b, ccd_vec3_t* result) {
    ccd_vec3_t from;
    center(a, &from);
    center(b, result);
    ccdVec3Sub(result, &from);
}

template <bool uses_mpr>
Answerer prepare(Question question, const std::vector<Shape>& shapes,
                 const std::vector<PosedPair>& pairs) {
    if (question == Question::distance || (uses_mpr && question == Question::depth)) return {};
    ccd_t settings;
    CCD_INIT(&settings);
    settings.support1 = settings.support2 = support;
    settings.center1 = settings.center2 = center;
    settings.first_dir = first_direction;
    settings.max_iterations = 1000;
    settings.epa_tolerance = settings.mpr_tolerance = curve_tolerance;
    return [=, &shapes, &pairs](std::size_t number) -> double {
        const Object a{&shapes[pairs[number].a], &pairs[number].pose_a};
        const Object b{&shapes[pairs[number].b], &pairs[number].pose_b};
        if (question == Question::meets) {
            return (uses_mpr ? ccdMPRIntersect : ccdGJKIntersect)(&a, &b, &settings);
        }
        double depth = 0;
        ccd_vec3_t normal;
        ccd_vec3_t point;
        ccdGJKPenetration(&a, &b, &settings, &depth, &normal, &point);
        return -depth;
    };
}

inline void enter(std::vector<Contender>& contenders) {
    contenders.push_back({"libccd GJK", prepare<false>});
    contenders.push_back({"libccd MPR", prepare<true>});
}

}  // namespace carom::benchmark::libccd
