#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/math/vector.hpp"

namespace carom {

class TriangleMesh;  // geometry/triangle_mesh.hpp

/// The most triangles in one mesh.
inline constexpr std::size_t max_triangles = 5'000'000;

}  // namespace carom

namespace carom::shapes {

/// Triangles as they were given, in any order and winding. Copies share them.
class Mesh {
public:
    using Triangle = std::array<std::uint32_t, 3>;  ///< into the points, from 0

    Mesh();
    Mesh(std::vector<Vec3> points, std::vector<Triangle> triangles, std::string file = {});

    /// The points and triangles of a surface.
    explicit Mesh(const TriangleMesh& surface);

    [[nodiscard]] const std::vector<Vec3>& points() const;
    [[nodiscard]] const std::vector<Triangle>& triangles() const;

    /// Where they came from, for messages; empty if they were listed.
    [[nodiscard]] const std::string& file() const;

    /// Why they make no surface, if they do not.
    [[nodiscard]] const std::optional<std::string>& fault() const;

    /// Null if there is a fault. It is made once for all copies, when it is first asked for.
    [[nodiscard]] const std::shared_ptr<const TriangleMesh>& surface() const;

    friend bool operator==(const Mesh& a, const Mesh& b) {
        return a.state_ == b.state_ || (a.points() == b.points() && a.triangles() == b.triangles());
    }

private:
    struct State;

    [[nodiscard]] const State& built() const;

    std::shared_ptr<State> state_;
};

}  // namespace carom::shapes
