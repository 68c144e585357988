#pragma once

#include <functional>

#include "engine/step/scenes.hpp"

namespace carom::testing {

/// Gathers surfaces that are given as functions on the unit square.
struct Sheets {
    std::vector<Vec3> points;
    std::vector<shapes::Mesh::Triangle> triangles;

    /// Cuts one into 2 `cuts`^2 triangles.
    Sheets& add(std::uint32_t cuts, const std::function<Vec3(double, double)>& surface) {
        for (std::uint32_t row = 0; row <= cuts; ++row) {
            for (std::uint32_t column = 0; column <= cuts; ++column) {
                const auto here = static_cast<std::uint32_t>(points.size());
                points.push_back(surface(1.0 * row / cuts, 1.0 * column / cuts));
                if (row == cuts || column == cuts) continue;
                triangles.push_back({here, here + cuts + 1, here + cuts + 2});
                triangles.push_back({here, here + cuts + 2, here + 1});
            }
        }
        return *this;
    }

    [[nodiscard]] shapes::Mesh mesh() const { return {points, triangles}; }
};

/// Of 12 `cuts`^2 triangles.
inline shapes::Mesh box_mesh(Vec3 size, std::uint32_t cuts) {
    Sheets sheets;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-0.5, 0.5}) {
            sheets.add(cuts, [&](double u, double v) {
                Vec3 point;
                point[axis] = side;
                point[(axis + 1) % 3] = u - 0.5;
                point[(axis + 2) % 3] = v - 0.5;
                return product_by_axis(point, size);
            });
        }
    }
    return sheets.mesh();
}

inline shapes::Compound box_of_eight(Vec3 size) {
    shapes::Compound compound;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 side{(corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5};
        compound.parts.push_back({shapes::Box{size / 2}, product_by_axis(side, size) / 2});
    }
    return compound;
}

/// 20 across, in the plane z = 0.
inline WallSpec mesh_floor(std::uint32_t cuts = 14) {
    const auto surface = [](double u, double v) { return Vec3{20 * u - 10, 20 * v - 10, 0}; };
    return {.type = MeshSpec{Sheets{}.add(cuts, surface).mesh()}};
}

inline WallSpec arc_wall(double radius, double from_deg, double to_deg, Vec3 center = {}) {
    return {.type = ArcSpec{VectorSpec::of(center, 2), radius, from_deg, to_deg}};
}

}  // namespace carom::testing
