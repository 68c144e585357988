#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "carom/geometry/convex.hpp"

/// From the sides that two convex shapes turn to each other, to the points of their contact.
namespace carom::step {

inline constexpr int points_per_face = 4;

/// A possible contact point: where it is on a's core, and the gap between the surfaces there.
struct Candidate {
    Vec3 point;
    double gap;
    std::uint32_t source = 0;  ///< for the caller to know it by
};

/// A convex polygon, a segment or a point. Each cut adds at most one corner.
struct Outline {
    std::vector<Vec3> points;
    Vec3 normal;

    /// Becomes the feature of a placed shape that faces `direction`.
    void find(const Convex& shape, const Pose& pose, Vec3 direction) {
        const Feature feature = shape.feature(transpose_times(pose.rotation, direction));
        points.clear();
        for (int index = 0; index < feature.count; ++index) {
            points.push_back(pose.to_world(feature.points[index]));
        }
        normal = pose.rotation * feature.normal;
    }
};

/// Whether both are segments, and far from parallel as seen along `normal`.
[[nodiscard]] bool edges_cross(const Outline& a, const Outline& b, Vec3 normal);

/// Adds the corners of the region in which two outlines lie over each other along `normal`, and
/// spoils one of them. A point must be against a face. A point within `margin` of an edge is on it.
void add_common_corners(Outline& of_a, Outline& of_b, Vec3 normal, std::array<double, 2> roundings,
                        double margin, std::vector<Vec3>& spare,
                        std::vector<Candidate>& candidates);

/// Moves the best few to the front and returns their number: the deepest, then those level with
/// it, then the others, each time the one that spreads the contact most.
[[nodiscard]] int choose(std::vector<Candidate>& candidates, Vec3 normal, double size);

}  // namespace carom::step
