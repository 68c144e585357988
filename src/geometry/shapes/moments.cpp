#include "carom/geometry/shapes/moments.hpp"

#include <algorithm>
#include <initializer_list>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

namespace carom {

namespace {

/// The integrals of 1, r and r r^T over a solid, added up piece by piece.
class Moments {
public:
    /// A piece whose own moments are taken about `origin`.
    void add(double volume, Vec3 origin, Vec3 first, const Mat3& second) {
        volume_ += volume;
        first_ += first + volume * origin;
        second_ = second_ + second + outer(first, origin) + outer(origin, first) +
                  volume * outer(origin, origin);
    }

    /// A triangle or tetrahedron on the origin and these corners. Over a simplex of n corners p
    /// with sum s, the mean of r r^T is (s s^T + the sum of p p^T) / (n (n + 1)).
    void add_simplex(double volume, std::initializer_list<Vec3> corners) {
        const double count = static_cast<double>(corners.size()) + 1;
        Vec3 sum;
        Mat3 squares;
        for (const Vec3& corner : corners) {
            sum += corner;
            squares = squares + outer(corner, corner);
        }
        add(volume, {}, volume / count * sum,
            volume / (count * (count + 1)) * (squares + outer(sum, sum)));
    }

    [[nodiscard]] MassProperties properties() const {
        if (!(volume_ > 0)) return {};
        const Vec3 center = first_ / volume_;
        return {volume_, center, (1 / volume_) * second_ - outer(center, center)};
    }

private:
    double volume_ = 0;
    Vec3 first_;
    Mat3 second_;
};

/// Adds a solid of revolution about z. Its squared radius must be at most quadratic in z; then the
/// integrands have degree four, for which Gauss's three-point rule is exact.
template <class Profile>
void add_revolved(Moments& moments, double from, double to, Profile radius_squared) {
    const double half = (to - from) / 2;
    const double reach = std::sqrt(0.6) * half;
    for (const auto& [offset, ninths] : {std::pair{-reach, 5.0}, {0.0, 8.0}, {reach, 5.0}}) {
        const double z = (from + to) / 2 + offset;
        const double volume = pi * radius_squared(z) * half * ninths / 9;
        const double spread = volume * radius_squared(z) / 4;  // of a disc, along a diameter
        moments.add(volume, {0, 0, z}, {}, diagonal({spread, spread, 0}));
    }
}

using SpindleEnd = cores::Spindle::End;

void add_frustum(Moments& moments, SpindleEnd low, SpindleEnd high) {
    if (high.z <= low.z) return;
    const double slope = (high.radius - low.radius) / (high.z - low.z);
    add_revolved(moments, low.z, high.z,
                 [&](double z) { return square(low.radius + slope * (z - low.z)); });
}

/// The hull of two balls. Its straight side has a normal whose z is `lean`, and meets each ball in
/// a rim. If one ball holds the other, it is taken for both.
struct BallPair {
    SpindleEnd low;
    SpindleEnd high;
    double lean = 0;

    explicit BallPair(const cores::Spindle& spindle) : low(spindle.ends[0]), high(spindle.ends[1]) {
        const double narrowing = low.radius - high.radius;
        if (std::abs(narrowing) < high.z - low.z) {
            lean = narrowing / (high.z - low.z);
        } else {
            low = high = narrowing > 0 ? low : high;
        }
    }

    [[nodiscard]] double upright() const { return std::sqrt(1 - square(lean)); }
    [[nodiscard]] SpindleEnd rim(SpindleEnd ball) const {
        return {ball.z + lean * ball.radius, upright() * ball.radius};
    }
};

void add_solid(Moments& moments, const BallPair& pair) {
    const auto add_cap = [&](SpindleEnd ball, double from, double to) {
        add_revolved(moments, from, to,
                     [&](double z) { return square(ball.radius) - square(z - ball.z); });
    };
    add_cap(pair.low, pair.low.z - pair.low.radius, pair.rim(pair.low).z);
    add_frustum(moments, pair.rim(pair.low), pair.rim(pair.high));
    add_cap(pair.high, pair.rim(pair.high).z, pair.high.z + pair.high.radius);
}

/// The section in the xz plane: two sectors and the hexagon between them. A sector of half-angle h
/// about z has area h r^2, first moment (2/3) r^3 sin h, and second moments
/// (r^4 / 4) (h -+ sin h cos h) across and along z.
void add_section(Moments& moments, const BallPair& pair) {
    const auto add_sector = [&](SpindleEnd ball, double side) {
        const double cosine = side * pair.lean;
        const double angle = portable::acos(cosine);
        const double product = pair.upright() * cosine;
        const double r_squared = square(ball.radius);
        moments.add(angle * r_squared, {0, 0, ball.z},
                    {0, 0, side * 2 / 3 * r_squared * ball.radius * pair.upright()},
                    square(r_squared) / 4 * diagonal({angle - product, 0, angle + product}));
    };
    add_sector(pair.low, -1);
    add_sector(pair.high, 1);

    const std::array<SpindleEnd, 4> path{
        {{pair.low.z, 0}, pair.rim(pair.low), pair.rim(pair.high), {pair.high.z, 0}}};
    for (std::size_t step = 1; step < path.size(); ++step) {
        const auto [from, to] = std::pair{path[step - 1], path[step]};
        const double area = (from.radius * to.z - to.radius * from.z) / 2;
        for (const double side : {-1.0, 1.0}) {
            moments.add_simplex(area,
                                {{side * from.radius, 0, from.z}, {side * to.radius, 0, to.z}});
        }
    }
}

/// Rounding leaves a symmetric shape's centre a hair off its origin, and its inertia a hair off the
/// diagonal. A body should not start to tumble for that.
MassProperties without_dust(MassProperties mass) {
    constexpr double dust = 64 * epsilon;
    Mat3& spread = mass.covariance;
    const Vec3 size{std::sqrt(std::max(spread.x.x, 0.0)), std::sqrt(std::max(spread.y.y, 0.0)),
                    std::sqrt(std::max(spread.z.z, 0.0))};
    const std::array rows{&spread.x, &spread.y, &spread.z};
    for (int row = 0; row < 3; ++row) {
        if (std::abs(mass.center[row]) <= dust * size[row]) mass.center[row] = 0;
        for (int column = 0; column < row; ++column) {
            double& entry = (*rows[row])[column];
            if (std::abs(entry) <= dust * size[row] * size[column]) entry = 0;
            (*rows[column])[row] = entry;
        }
    }
    return mass;
}

}  // namespace

MassProperties mass_of(const Polytope& polytope, int dimensions) {
    Vec3 middle;  // moments about a far origin would cancel
    for (const Vec3& vertex : polytope.vertices) middle += vertex;
    middle = middle / static_cast<double>(polytope.vertices.size());
    if (polytope.rank < dimensions) return {0, middle, {}};

    Moments moments;
    for (const Polytope::Face& face : polytope.faces) {
        const auto corner = [&](std::size_t place) {
            return polytope.vertices[face.corners[place]] - middle;
        };
        if (dimensions == 2) {
            moments.add_simplex(cross(corner(0), corner(1)).z / 2, {corner(0), corner(1)});
        }
        for (std::size_t last = 2; last < face.corners.size(); ++last) {
            const Mat3 fan{corner(0), corner(last - 1), corner(last)};
            moments.add_simplex(determinant(fan) / 6, {fan.x, fan.y, fan.z});
        }
    }
    MassProperties mass = moments.properties();
    mass.center += middle;
    return without_dust(mass);
}

MassProperties mass_of(std::span<const Vec3> points,
                       std::span<const TriangleMesh::Triangle> triangles) {
    const Vec3 middle = center_of(box_around(points));
    Moments moments;
    for (const auto& [a, b, c] : triangles) {
        const Mat3 corners{points[a] - middle, points[b] - middle, points[c] - middle};
        moments.add_simplex(determinant(corners) / 6, {corners.x, corners.y, corners.z});
    }
    MassProperties mass = moments.properties();
    mass.center += middle;
    return without_dust(mass);
}

MassProperties combined(std::span<const Lump> lumps) {
    const auto mass_in = [](const Lump& lump) { return lump.density * lump.properties.volume; };
    const Lump& heaviest = *std::ranges::max_element(lumps, {}, mass_in);
    const Vec3 origin = heaviest.properties.center;  // moments about a far one would cancel
    Moments moments;
    double volume = 0;
    for (const Lump& lump : lumps) {
        const double share = mass_in(heaviest) > 0 ? mass_in(lump) / mass_in(heaviest) : 1;
        moments.add(share, lump.properties.center - origin, {}, share * lump.properties.covariance);
        volume += lump.properties.volume;
    }
    const MassProperties spread = moments.properties();
    return without_dust({volume, spread.center + origin, spread.covariance});
}

MassProperties mass_of(const cores::Spindle& spindle, int dimensions) {
    Moments moments;
    if (spindle.has_discs) {
        add_frustum(moments, spindle.ends[0], spindle.ends[1]);
    } else if (dimensions == 3) {
        add_solid(moments, BallPair(spindle));
    } else {
        add_section(moments, BallPair(spindle));
    }
    const MassProperties plain = moments.properties();
    const Mat3 map = spindle.map.value_or(identity);
    const double growth = dimensions == 3 ? determinant(map) : cross(map * unit_z, map * unit_x).z;
    return without_dust({plain.volume * std::abs(growth), map * plain.center,
                         map * plain.covariance * transpose(map)});
}

}  // namespace carom
