#include "carom/render/bodies/dice.hpp"

#include "carom/geometry/bounds.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/solid.hpp"

namespace carom::render {
namespace {

// As shares of half the edge.
constexpr double pip_pitch = 0.52;
constexpr double pip_radius = 0.18;
constexpr double pip_lift = 0.01;  // keeps a pip in front of its face

/// Of the cube that holds it. A die with rounded corners fills more than this.
constexpr double least_filling = 0.85;

/// For 1 to 6, the places of a grid of three by three that have a pip.
constexpr std::array<std::string_view, 6> pip_places{"4", "08", "048", "0268", "02468", "023568"};

bool names_dice(std::string_view text) {
    const auto is_letter = [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; };
    for (auto start = text.begin(); start != text.end();) {
        const auto end = std::find_if_not(start, text.end(), is_letter);
        const std::string_view word(start, end);
        if (same_word(word, "die") || same_word(word, "dice")) return true;
        start = std::find_if(end, text.end(), is_letter);
    }
    return false;
}

void add_face(std::vector<Facet>& pips, const BoundingBox& cube, Vec3 normal, int number) {
    const double half = half_size_of(cube).x;
    const Vec3 u = perpendicular(normal);
    const Vec3 v = cross(normal, u);
    for (const char place : pip_places[number - 1]) {
        const int column = (place - '0') % 3 - 1;
        const int row = (place - '0') / 3 - 1;
        const Vec3 middle = (1 + pip_lift) * normal + pip_pitch * (column * u + row * v);
        Facet& pip = pips.emplace_back(Facet{normal});
        for (int degrees = 0; degrees < 360; degrees += 20) {
            const Vec3 spoke = pip_radius * direction_degrees(degrees);
            pip.corners.push_back(center_of(cube) + half * (middle + spoke.x * u + spoke.y * v));
        }
    }
}

}  // namespace

std::vector<Facet> pips_of(const Scene& scene, BodyIndex body, std::string_view label) {
    const BodyKind& kind = scene.kind_of(body);
    if (kind.is_ball() || kind.is_static || scene.dimensions() == 2) return {};
    if (!names_dice(scene.name) && !names_dice(label) && !names_dice(scene.bodies.ids[body]))
        return {};
    const BoundingBox cube = kind.solid->convex.bounding_box();
    const Vec3 size = cube.max - cube.min;
    const bool is_cube = largest_magnitude(size - size.x * Vec3{1, 1, 1}) < pip_lift / 2 * size.x;
    if (!is_cube || kind.solid->volume < least_filling * size.x * size.y * size.z) return {};

    std::vector<Facet> pips;
    int number = 1;
    for (const Vec3 normal : {unit_z, unit_x, unit_y, -unit_y, -unit_x, -unit_z})
        add_face(pips, cube, normal, number++);
    return pips;
}

}  // namespace carom::render
