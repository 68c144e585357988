#include "carom/geometry/queries/box_axes.hpp"

#include "carom/geometry/shapes/highest.hpp"

namespace carom {

namespace {

Vec3 rolled(Vec3 v) { return {v.y, v.z, v.x}; }
double greatest(Vec3 v) { return std::max(std::max(v.x, v.y), v.z); }
Mat3 magnitudes(const Mat3& m) { return {magnitudes(m.x), magnitudes(m.y), magnitudes(m.z)}; }

/// The gaps along the three axes of a, and along those of b.
[[gnu::always_inline]] inline std::array<Vec3, 2> face_gaps(const Difference& difference) {
    const Mat3& turn = difference.b_in_a().rotation;
    const Vec3 half_a = difference.a().half_size;
    const Vec3 half_b = difference.b().half_size;
    const Vec3 between = difference.between();
    return {magnitudes(between) - half_a - magnitudes(turn) * half_b,
            magnitudes(transpose_times(turn, between)) - half_b -
                transpose_times(magnitudes(turn), half_a)};
}

/// The three axes that are perpendicular to one edge of a and to each edge of b.
struct EdgeAxes {
    Vec3 gaps;  ///< times the axes' lengths
    Vec3 squared_lengths;
};

/// With p and q the other two axes of a, and P and Q those rows of the rotation, axis j has
/// coordinates (-Q_j, P_j). The entries of P x Q are how far the edges of b reach along the axes.
/// That product equals the third row, but only computed does it keep its digits for edges that are
/// nearly parallel, whose axis is short.
template <int edge_of_a>
[[gnu::always_inline]] inline EdgeAxes edge_axes(const Difference& difference) {
    constexpr int p = (edge_of_a + 1) % 3;
    constexpr int q = (edge_of_a + 2) % 3;
    const Mat3& turn = difference.b_in_a().rotation;
    const std::array rows{turn.x, turn.y, turn.z};
    const Vec3 half_a = difference.a().half_size;
    const Vec3 half_b = rolled(difference.b().half_size);
    const Vec3 between = difference.between();
    const Vec3 reach = rolled(magnitudes(cross(rows[p], rows[q])));
    return {magnitudes(between[q] * rows[p] - between[p] * rows[q]) -
                (half_a[p] * magnitudes(rows[q]) + half_a[q] * magnitudes(rows[p])) -
                (product_by_axis(half_b, rolled(reach)) + product_by_axis(rolled(half_b), reach)),
            product_by_axis(rows[p], rows[p]) + product_by_axis(rows[q], rows[q])};
}

/// Axes 0 to 2 are the faces of a, 3 to 5 those of b, and 6 + 3 i + j is perpendicular to edge i of
/// a and edge j of b. They are ranked by gap * |gap|, which needs no square root.
int widest_of_fifteen(const Difference& difference) {
    // Parallel edges give no axis, and the squares of very short ones would underflow.
    constexpr double least_squared_length = 1e-40;

    Highest widest;
    std::uint32_t axis = 0;
    const int dimensions = difference.is_planar() ? 2 : 3;
    for (const Vec3& gaps : face_gaps(difference)) {
        for (int face = 0; face < 3; ++face, ++axis) {
            if (face < dimensions) widest.offer(gaps[face] * std::abs(gaps[face]), axis);
        }
    }
    if (difference.is_planar()) return static_cast<int>(widest.index);
    for (const auto& [gaps, squares] :
         {edge_axes<0>(difference), edge_axes<1>(difference), edge_axes<2>(difference)}) {
        for (int edge = 0; edge < 3; ++edge, ++axis) {
            if (squares[edge] < least_squared_length) continue;
            widest.offer(gaps[edge] * std::abs(gaps[edge]) / squares[edge], axis);
        }
    }
    return static_cast<int>(widest.index);
}

Vec3 clamped(Vec3 point, Vec3 half) { return min_by_axis(max_by_axis(point, -half), half); }

/// The corner of a placed box that is nearest to a box at the origin, with minus four times its
/// squared distance. Bit k of the index says that it is on the far side along axis k.
Highest nearest_corner(Vec3 fixed_half, Vec3 middle, const Mat3& axes, Vec3 half) {
    Highest nearest;
    std::uint32_t corner = 0;
    for (const Vec3 face : {middle - half.z * axes.z, middle + half.z * axes.z}) {
        for (const Vec3 edge : {face - half.y * axes.y, face + half.y * axes.y}) {
            for (const Vec3 point : {edge - half.x * axes.x, edge + half.x * axes.x}) {
                const Vec3 beyond = magnitudes(point) - fixed_half;
                nearest.offer(-length_squared(beyond + magnitudes(beyond)), corner++);
            }
        }
    }
    return nearest;
}

Vec3 corner_of(Vec3 half, std::uint32_t corner) {
    constexpr std::array sides{-1.0, 1.0};
    return product_by_axis(half, {sides[corner & 1], sides[corner >> 1 & 1], sides[corner >> 2]});
}

}  // namespace

std::optional<CoreSeparation> separation_at_corner(const Difference& difference) {
    const Pose& pose = difference.b_in_a();
    const Vec3 half_a = difference.a().half_size;
    const Vec3 half_b = difference.b().half_size;
    const Highest of_a = nearest_corner(half_b, pose.to_local({}), pose.rotation, half_a);
    const Highest of_b = nearest_corner(half_a, pose.position, transpose(pose.rotation), half_b);

    Vec3 on_a;
    Vec3 across;  // taken in the frame of the box whose side it leaves, so as to be square to it
    if (of_a.value > of_b.value) {
        on_a = corner_of(half_a, of_a.index);
        const Vec3 corner = pose.to_local(on_a);
        across = pose.rotation * (clamped(corner, half_b) - corner);
    } else {
        const Vec3 corner = pose.to_world(corner_of(half_b, of_b.index));
        on_a = clamped(corner, half_a);
        across = corner - on_a;
    }
    const double apart = length(across);
    const double gap = dot(across, pose.position) - dot(magnitudes(across), half_a) -
                       dot(magnitudes(transpose_times(pose.rotation, across)), half_b);
    if (gap <= apart * (apart - difference.noise()) || apart == 0) return std::nullopt;
    return CoreSeparation{apart, (1 / apart) * across, {-across, on_a}};
}

bool has_gap_at_faces(const Difference& difference, double margin) {
    const auto [of_a, of_b] = face_gaps(difference);
    return greatest(max_by_axis(of_a, of_b)) > margin;
}

bool has_gap_at_edges(const Difference& difference, double margin) {
    const auto excess = [margin](const EdgeAxes& axes) {
        return product_by_axis(axes.gaps, magnitudes(axes.gaps)) -
               square(margin) * axes.squared_lengths;
    };
    return greatest(max_by_axis(
               max_by_axis(excess(edge_axes<0>(difference)), excess(edge_axes<1>(difference))),
               excess(edge_axes<2>(difference)))) > 0;
}

CoreSeparation widest_axis(const Difference& difference) {
    const Pose& pose = difference.b_in_a();
    const Mat3 columns = transpose(pose.rotation);
    const std::array edges{unit_x, unit_y, unit_z, columns.x, columns.y, columns.z};
    const int axis = widest_of_fifteen(difference);
    const bool crosses_edges = axis >= 6;
    const Vec3 edge_a = edges[crosses_edges ? axis / 3 - 2 : axis];
    const Vec3 edge_b = edges[3 + axis % 3];
    const Vec3 line = crosses_edges ? unit(cross(edge_a, edge_b)) : edge_a;
    const Vec3 normal = std::copysign(1.0, dot(line, difference.between())) * line;

    const Vec3 half_a = difference.a().half_size;
    const Vec3 half_b = difference.b().half_size;
    const Vec3 corner_a = cores::Box{half_a}.support(normal);
    Vec3 on_b = pose.to_world(cores::Box{half_b}.support(-(columns * normal)));
    const double gap = dot(normal, on_b - corner_a);
    if (crosses_edges) {  // slide along the edge of b until over that of a
        const Vec3 across = cross(normal, edge_a);
        on_b += dot(corner_a - on_b, across) / dot(edge_b, across) * edge_b;
    } else if (axis >= 3) {
        on_b = corner_a + gap * normal;
    }
    const Vec3 on_a = clamped(on_b - gap * normal, half_a);
    on_b = pose.to_world(clamped(pose.to_local(on_a + gap * normal), half_b));
    return {gap, normal, {on_a - on_b, on_a}};
}

}  // namespace carom
