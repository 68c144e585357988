#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace carom::step {

/// The speeds or impulses of a constraint's rows. With one row, the second is zero.
struct Rows {
    double first = 0;
    double second = 0;

    friend constexpr Rows operator+(Rows a, Rows b) {
        return {a.first + b.first, a.second + b.second};
    }
    friend constexpr Rows operator-(Rows a, Rows b) {
        return {a.first - b.first, a.second - b.second};
    }
    friend constexpr Rows operator*(double s, Rows a) { return {s * a.first, s * a.second}; }
    friend constexpr double dot(Rows a, Rows b) { return a.first * b.first + a.second * b.second; }
    friend double length(Rows a) { return std::sqrt(dot(a, a)); }
};

/// One condition on the velocities of two bodies.
///
/// A *normal* constraint keeps its speed from being negative, and pushes only while that is zero. A
/// *friction* constraint keeps its speed at zero if it can within a limit on its impulse, and else
/// opposes the speed with all of that limit: Coulomb's law, for sliding, rolling and spinning
/// alike.
struct Constraint {
    static constexpr std::uint32_t ground = std::numeric_limits<std::uint32_t>::max();

    /// A row of the Jacobian for one body, in coordinates in which its mass matrix is the identity.
    /// In 2D the first three numbers are in use.
    using Jacobian = std::array<double, 6>;

    std::uint32_t a = 0;  ///< the bodies' turns of elimination
    std::uint32_t b = ground;
    int row_count = 1;
    std::array<Jacobian, 2> on_a{};
    std::array<Jacobian, 2> on_b{};

    /// The limit of friction is this times the impulses of a run of normal constraints.
    double coefficient = 0;
    std::uint32_t first_normal = 0;
    std::uint32_t end_normal = 0;

    /// With no impulses to start from, friction is first tried under this load. From none at all, a
    /// structure that friction holds would be solved as collapsing before it was solved as
    /// standing.
    double first_load = 0;

    Rows impulse;
    Rows speed;  ///< with the impulses of all constraints acting

    [[nodiscard]] bool is_normal() const { return first_normal == end_normal; }
};

}  // namespace carom::step
