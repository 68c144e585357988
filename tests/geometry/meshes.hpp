#pragma once

#include <vector>

#include "carom/geometry/triangle_mesh.hpp"
#include "carom/math/portable.hpp"

namespace carom::test {

/// Triangles that share no points, as in an STL file.
struct Soup {
    std::vector<Vec3> points;
    std::vector<TriangleMesh::Triangle> triangles;

    Soup& add(Vec3 a, Vec3 b, Vec3 c) {
        const auto first = static_cast<std::uint32_t>(points.size());
        points.insert(points.end(), {a, b, c});
        triangles.push_back({first, first + 1, first + 2});
        return *this;
    }

    /// A grid of `cells` by `cells` over the parallelogram on u and v.
    Soup& add_sheet(Vec3 corner, Vec3 u, Vec3 v, int cells = 1) {
        const auto at = [&](double i, double j) { return corner + i / cells * u + j / cells * v; };
        for (int i = 0; i < cells; ++i) {
            for (int j = 0; j < cells; ++j) {
                add(at(i, j), at(i + 1, j), at(i + 1, j + 1));
                add(at(i, j), at(i + 1, j + 1), at(i, j + 1));
            }
        }
        return *this;
    }

    /// Wound outward. The top, which comes last, may be cut differently from the other sides.
    Soup& add_box(Vec3 low, Vec3 size, int cells = 1, int top_cells = 0) {
        const Vec3 x = size.x * unit_x, y = size.y * unit_y, z = size.z * unit_z;
        add_sheet(low, z, y, cells).add_sheet(low + x, y, z, cells);
        add_sheet(low, x, z, cells).add_sheet(low + y, z, x, cells);
        return add_sheet(low, y, x, cells).add_sheet(low + z, x, y, top_cells ? top_cells : cells);
    }

    /// About z, with `steps` around the ring and half as many around the tube.
    Soup& add_torus(double ring, double tube, int steps) {
        const auto at = [&](int i, int j) {
            const double u = 2 * pi * (i % steps) / steps;
            const double v = 2 * pi * (j % (steps / 2)) / (steps / 2.0);
            const double out = ring + tube * portable::cos(v);
            return Vec3{out * portable::cos(u), out * portable::sin(u), tube * portable::sin(v)};
        };
        for (int i = 0; i < steps; ++i) {
            for (int j = 0; j < steps / 2; ++j) {
                add(at(i, j), at(i + 1, j), at(i + 1, j + 1));
                add(at(i, j), at(i + 1, j + 1), at(i, j + 1));
            }
        }
        return *this;
    }

    [[nodiscard]] TriangleMesh mesh() const { return {points, triangles}; }
};

}  // namespace carom::test
