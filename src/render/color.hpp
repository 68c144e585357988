#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace carom::render {

/// An sRGB colour. The default is invisible.
struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    double opacity = 0;

    [[nodiscard]] constexpr bool visible() const { return opacity > 0; }
    [[nodiscard]] constexpr Color faded(double factor) const {
        return {red, green, blue, opacity * factor};
    }
};

/// From 0xRRGGBB.
constexpr Color rgb(std::uint32_t code) {
    return {static_cast<std::uint8_t>(code >> 16), static_cast<std::uint8_t>(code >> 8),
            static_cast<std::uint8_t>(code), 1};
}

inline constexpr Color white = rgb(0xffffff);
inline constexpr Color black = rgb(0x000000);

/// Moves `share` of the way from `from` to `to`, and keeps the opacity of `from`.
[[nodiscard]] Color mix(Color from, Color to, double share);

/// From still to fastest. They grow lighter all the way, for print and for colour-blind readers.
inline constexpr std::array speed_colors{rgb(0x3a46b4), rgb(0x8b3fb5), rgb(0xd6556d), rgb(0xf8973f),
                                         rgb(0xf3e02b)};

/// The colour for a share of the top speed.
[[nodiscard]] Color speed_color(double share);

/// Whether dark text reads better on it than light text.
[[nodiscard]] bool is_light(Color color);

/// "#rrggbb", without the opacity.
[[nodiscard]] std::string hex_text(Color color);

/// A colour as CSS writes it: a name, `#rgb`, `#rrggbb`, `rgb()` or `hsl()`, the last four with or
/// without an opacity.
[[nodiscard]] std::optional<Color> parse_color(std::string_view text);

}  // namespace carom::render
