#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "carom/geometry/convex.hpp"
#include "carom/math/portable.hpp"
#include "carom/math/random.hpp"
#include "carom/math/rotation.hpp"

/// Seeded pairs of shapes, weighted towards all that is degenerate.
namespace carom::test {

/// A shape as described, beside its prepared form.
struct Specimen {
    Shape shape;
    Mat3 map;
    Convex convex;
    double size;  ///< its radius about the middle of its bounding box

    Specimen(Shape described, int dimensions, const Mat3& linear = identity)
        : shape(std::move(described)), map(linear), convex(shape, dimensions, map) {
        const BoundingBox box = convex.bounding_box();
        size = convex.bounding_radius((box.min + box.max) / 2);
    }
};

struct HardPair {
    const Specimen* a;
    const Specimen* b;
    Pose pose_a;
    Pose pose_b;
    std::string_view family;
    std::optional<double> gap;  ///< across some planes; the distance, if it is not negative
};

class HardPairs {
public:
    /// Pairs are drawn from `stock` shapes, all about `scale` in size.
    HardPairs(std::uint64_t seed, int dimensions, int stock, double scale = 1)
        : random_(seed), dimensions_(dimensions), scale_(scale) {
        for (int made = 0; made < stock; ++made) {
            Shape shape = some_shape(made);
            specimens_.emplace_back(std::move(shape), dimensions, scale * some_map());
        }
    }

    [[nodiscard]] const std::vector<Specimen>& specimens() const { return specimens_; }

    HardPair next() {
        HardPair pair{};
        pair.a = &specimens_[random_.below(specimens_.size())];
        pair.b = one_in(6) ? pair.a : &specimens_[random_.below(specimens_.size())];
        pair.pose_a.rotation = one_in(4) ? quarter_turns() : some_rotation();
        pair.pose_a.position = one_in(4) ? Vec3{} : scale_ * random_.in_ball(dimensions_);
        if (one_in(20)) pair.pose_a.position *= 1e6;
        pair.pose_b.rotation = pair.pose_a.rotation * some_relative_rotation();
        if (one_in(3)) {
            place_deep(pair);
        } else {
            place_across_gap(pair);
        }
        return pair;
    }

    Mat3 some_rotation() {
        const Vec3 axis = some_axis();
        return to_matrix(rotation_degrees(axis, random_.uniform(0, 360)));
    }

private:
    bool one_in(std::uint64_t count) { return random_.below(count) == 0; }
    Vec3 some_axis() { return dimensions_ == 2 ? unit_z : random_.direction(3); }

    /// From 1e-15 to 1e-2.
    double tiny() { return portable::pow(10, random_.uniform(-15, -2)); }

    /// Round numbers make exact ties.
    double some_size() {
        return one_in(3) ? 0.25 * (1 + random_.below(4)) : random_.uniform(0.2, 1);
    }
    Vec3 some_sizes() { return {some_size(), some_size(), some_size()}; }

    template <class Draw>
    shapes::Hull hull_of(std::uint64_t count, Draw draw) {
        shapes::Hull hull;
        for (std::uint64_t index = 0; index < count; ++index) hull.points.push_back(draw(index));
        return hull;
    }

    shapes::Hull some_hull() {
        const Vec3 fixed = random_.direction(dimensions_);
        const auto round = [&](auto) { return random_.direction(dimensions_); };
        const auto lattice = [&](auto) {
            const auto level = [&] { return 0.5 * static_cast<double>(random_.below(3)) - 0.5; };
            return Vec3{level(), level(), level()};
        };
        const auto prism = [](auto index) {
            return direction_degrees(11.25 * static_cast<double>(index % 32)) +
                   (index < 32 ? 0.5 : -0.5) * unit_z;
        };
        const double blur = tiny();
        switch (random_.below(10)) {
            case 0: return hull_of(4, round);
            case 1: return hull_of(one_in(3) ? 256 : 32, round);
            case 2: return hull_of(3 + random_.below(6), [&](auto) { return random_.in_ball(2); });
            case 3: return hull_of(5, [&](auto) { return random_.uniform(-1, 1) * fixed; });
            case 4: return hull_of(3, [&](auto) { return 0.25 * fixed; });
            case 5: return hull_of(60, lattice);
            case 6: return hull_of(64, prism);
            case 7: return hull_of(12, [&](auto index) { return round(index) + 50 * fixed; });
            case 8:
                return hull_of(80, [&](auto index) {
                    const Vec3 corner = lattice(index);
                    return corner + blur * round(index);
                });
            default: return hull_of(12, [&](auto) { return random_.in_ball(dimensions_); });
        }
    }

    Shape some_shape(int number) {
        switch (number % 11) {
            case 0: return shapes::Sphere{some_size()};
            case 1:
            case 2: return shapes::Box{2 * some_sizes()};
            case 3: return shapes::Capsule{some_size(), 2 * some_size()};
            case 4: return shapes::TaperedCapsule{some_size(), some_size(), some_size()};
            case 5: return shapes::Cylinder{some_size(), 2 * some_size()};
            case 6: return shapes::Cone{some_size(), 2 * some_size()};
            case 7: return shapes::Ellipsoid{some_sizes()};
            default: return some_hull();
        }
    }

    Mat3 some_map() {
        switch (random_.below(20)) {
            case 0: return diagonal(2 * some_sizes());
            case 1: return some_rotation() * diagonal({-1, 1, 1});
            case 2: return identity + Mat3{0.5 * random_.in_ball(3), 0.5 * random_.in_ball(3), {}};
            case 3: return diagonal({1e-3, 1, 1e-3});
            case 4: return diagonal({1e-3, 1e-3, 1});
            case 5: return diagonal({1, 1, one_in(2) ? 1e-3 : 0});
            case 6: return diagonal(1e4);
            case 7: return diagonal({1 + tiny(), 1 + tiny(), 1});
            default: return identity;
        }
    }

    Mat3 quarter_turns() {
        constexpr Mat3 about_z{-unit_y, unit_x, unit_z};
        constexpr Mat3 about_x{unit_x, -unit_z, unit_y};
        Mat3 turn = identity;
        for (auto left = random_.below(6); left > 0; --left) {
            turn = turn * (dimensions_ == 2 || one_in(2) ? about_z : about_x);
        }
        return turn;
    }

    Mat3 some_relative_rotation() {
        const Mat3 square = one_in(2) ? identity : quarter_turns();
        const Vec3 axis = some_axis();
        switch (random_.below(6)) {
            case 0:
            case 1: return square;
            case 2: return square * to_matrix(rotation_by(tiny() * axis));
            case 3: return to_matrix(rotation_degrees(unit_z, random_.uniform(0, 360))) * square;
            default: return some_rotation();
        }
    }

    /// Concentric, coaxial, nearly so, or anywhere near.
    void place_deep(HardPair& pair) {
        const double size = std::max(pair.a->size, pair.b->size);
        const Vec3 axis = pair.pose_a.rotation * (dimensions_ == 2 ? unit_x : unit_z);
        const Vec3 anywhere = size * random_.in_ball(dimensions_);
        Vec3 offset;
        switch (random_.below(5)) {
            case 0: pair.family = "concentric"; break;
            case 1: pair.family = "coaxial", offset = 0.25 * size * random_.below(5) * axis; break;
            case 2: pair.family = "nearly concentric", offset = tiny() * anywhere; break;
            default: pair.family = "anywhere", offset = 2 * anywhere;
        }
        pair.pose_b.position = pair.pose_a.position + offset;
    }

    /// A random direction, or one square to a face, a side or a pair of edges.
    Vec3 some_normal(const HardPair& pair) {
        const Vec3 any = random_.direction(dimensions_);
        const auto feature = [](const Specimen* specimen, const Pose& pose, Vec3 direction) {
            return specimen->convex.feature(transpose_times(pose.rotation, direction));
        };
        const Feature of_a = feature(pair.a, pair.pose_a, any);
        const Feature of_b = feature(pair.b, pair.pose_b, -any);
        const Vec3 crossing = cross(pair.pose_a.rotation * unit(of_a.points[1] - of_a.points[0]),
                                    pair.pose_b.rotation * unit(of_b.points[1] - of_b.points[0]));
        switch (random_.below(4)) {
            case 0: return pair.pose_a.rotation * of_a.normal;
            case 1: return -(pair.pose_b.rotation * of_b.normal);
            case 2: return dimensions_ == 3 && crossing != Vec3{} ? unit(crossing) : any;
            default: return any;
        }
    }

    /// A support point, or the middle of several, so that flat parts meet in their interiors too.
    Vec3 some_front(const Specimen& specimen, const Mat3& rotation, Vec3 normal) {
        const Vec3 local = transpose_times(rotation, normal);
        Vec3 front = specimen.convex.support(local);
        for (auto left = random_.below(4); left > 0; --left) {
            const Vec3 other =
                specimen.convex.support(local + 1e-14 * random_.direction(dimensions_));
            if (dot(front - other, local) <= 1e-15 * specimen.size) front = (front + other) / 2;
        }
        return rotation * front;
    }

    void place_across_gap(HardPair& pair) {
        constexpr std::array gaps{0.3, 1e-3, 1e-6, 1e-9, 0.0, -1e-9, -1e-6, -1e-3, -0.05, 1e6};
        const double smaller = std::max(std::min(pair.a->size, pair.b->size), 1e-3 * scale_);
        const double share = one_in(4) ? tiny() : gaps[random_.below(gaps.size())];
        pair.gap = smaller * (share < 1e-2 && one_in(4) ? -share : share);
        pair.family = "across a gap";
        const Vec3 normal = some_normal(pair);
        const Vec3 front_a = some_front(*pair.a, pair.pose_a.rotation, normal);
        const Vec3 front_b = some_front(*pair.b, pair.pose_b.rotation, -normal);
        pair.pose_b.position = pair.pose_a.position + (front_a + *pair.gap * normal - front_b);
    }

    Random random_;
    int dimensions_;
    double scale_;
    std::vector<Specimen> specimens_;
};

}  // namespace carom::test
