#include "carom/render/camera.hpp"

#include "carom/io/text/spelling.hpp"
#include "carom/math/portable.hpp"

namespace carom::render {
namespace {

constexpr std::array<std::string_view, 9> named_views{"top", "front", "side", "oblique", "iso",
                                                      "xy",  "xz",    "yz",   "screen"};

/// The viewer stands at an azimuth from +x towards +y, and an elevation above the xy plane.
View view_from(double azimuth_deg, double elevation_deg) {
    const auto azimuth = portable::sin_cos_degrees(azimuth_deg);
    const auto elevation = portable::sin_cos_degrees(elevation_deg);
    const Vec3 right{-azimuth.sine, azimuth.cosine, 0};
    const Vec3 toward{elevation.cosine * azimuth.cosine, elevation.cosine * azimuth.sine,
                      elevation.sine};
    return {right, cross(toward, right), toward};
}

/// The same, but with y for the vertical in a 3D scene whose gravity says so.
View upright_view(double azimuth_deg, double elevation_deg, const Scene& scene) {
    const bool y_is_up = up_in(scene) == unit_y;
    const Mat3 y_to_z{unit_x, -unit_z, unit_y};
    return view_from(azimuth_deg, elevation_deg) * (y_is_up ? y_to_z : identity);
}

std::optional<View> view_by_angles(std::string_view text, const Scene& scene) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return {};
    const auto azimuth = typed_number(without_spaces(text.substr(0, comma)));
    const auto elevation = typed_number(without_spaces(text.substr(comma + 1)));
    if (!azimuth || !elevation || !(std::abs(*azimuth) <= 360 && std::abs(*elevation) <= 90)) {
        return {};
    }
    return upright_view(*azimuth, *elevation, scene);
}

}  // namespace

Vec3 up_in(const Scene& scene) {
    const bool y_is_up = scene.dimensions() == 3 && -scene.gravity.y > std::abs(scene.gravity.z);
    return y_is_up ? unit_y : unit_z;
}

std::span<const std::string_view> view_names() { return named_views; }

std::optional<View> find_view(std::string_view text, const Scene& scene) {
    constexpr double isometric_deg = 35.264389682754654;  // atan(1 / sqrt(2))
    if (same_word(text, "top")) return upright_view(-90, 90, scene);
    if (same_word(text, "front")) return upright_view(-90, 0, scene);
    if (same_word(text, "side")) return upright_view(0, 0, scene);
    if (same_word(text, "oblique")) return upright_view(-65, 25, scene);
    if (same_word(text, "iso")) return upright_view(-45, isometric_deg, scene);
    if (same_word(text, "xy")) return identity;
    if (same_word(text, "xz")) return view_from(-90, 0);
    if (same_word(text, "yz")) return view_from(0, 0);
    if (same_word(text, "screen")) return diagonal({1, -1, -1});
    return view_by_angles(text, scene);
}

View default_view(const Scene& scene) {
    if (scene.dimensions() == 3) return *find_view(scene.table ? "top" : "oblique", scene);
    return *find_view(scene.gravity.y > std::abs(scene.gravity.x) ? "screen" : "xy", scene);
}

}  // namespace carom::render
