#pragma once

#include "carom/render/scenery/scenery.hpp"

namespace carom::render {

/// Adds the signs by which one wall or static body shows its drive, even in a still picture. They
/// do nothing if it has none. Points are in the world, as at the start.
class MotionSigns {
public:
    MotionSigns(std::shared_ptr<const Drive> drive, const Setting& setting, Scenery& scenery);

    /// Chevrons around its spin, and arrows along its velocity and its oscillation.
    void add_motion(std::span<const Vec3> points);

    /// Running chevrons where its surface slides: along a line, or all over a convex polygon.
    void add_belt_along(std::span<const Vec3> line, Vec3 across);
    void add_belt_over(std::span<const Vec3> polygon, Vec3 normal);
    void add_belt_over(const TriangleMesh& mesh, const Pose& pose);

private:
    [[nodiscard]] bool slides() const { return drive_ && drive_->surface_velocity != Vec3{}; }
    void add_spin(std::span<const Vec3> points, std::vector<Polyline>& lines) const;
    [[nodiscard]] Polyline chevron(Vec3 tip, Vec3 heading, Vec3 across) const;

    std::shared_ptr<const Drive> drive_;
    const Camera& camera_;
    Scenery& scenery_;
    double arm_;  ///< of a chevron
};

/// Those of every static body that has a drive.
void add_signs_of_bodies(const Setting& setting, Scenery& scenery);

}  // namespace carom::render
