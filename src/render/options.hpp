#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/render/camera.hpp"

namespace carom::render {

enum class PictureFormat : std::uint8_t { svg, png, gif, html };

inline constexpr std::array<std::string_view, 4> picture_format_names{"svg", "png", "gif", "html"};

/// What may be left out of a picture.
enum class Part : std::uint8_t { paths, starts, arrows, collisions, labels, title, scale, legend };

inline constexpr std::array<std::string_view, 8> part_names{
    "paths", "starts", "arrows", "collisions", "labels", "title", "scale", "legend"};

enum class Coloring : std::uint8_t { body, speed };

inline constexpr std::array<std::string_view, 2> coloring_names{"body", "speed"};

struct PictureOptions {
    PictureFormat format = PictureFormat::svg;
    View view = identity;
    std::optional<Box> region;
    std::optional<double> at;                      ///< the one instant to draw
    std::optional<std::vector<BodyIndex>> traced;  ///< the bodies that get a path, ascending
    std::bitset<part_names.size()> hidden;
    std::optional<int> width;     ///< in pixels
    std::optional<double> speed;  ///< of an animation: the run's time that passes in a second
    double frames_per_second = 25;
    Coloring coloring = Coloring::body;
    bool forces = false;              ///< whether those of lasting contact are drawn
    std::optional<double> tolerance;  ///< the distance at which a second trajectory has diverged
    bool knows_masses = true;  ///< a saved run may not, and then has no kinetic energy to show

    [[nodiscard]] bool shows(Part part) const { return !hidden[static_cast<std::size_t>(part)]; }
    [[nodiscard]] bool is_animation() const {
        return format == PictureFormat::gif || format == PictureFormat::html;
    }
};

}  // namespace carom::render
