#include "carom/render/color.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "carom/io/text/spelling.hpp"
#include "carom/render/color_names.hpp"

namespace carom::render {
namespace {

std::uint8_t channel(double value) { return static_cast<std::uint8_t>(std::lround(value)); }

std::optional<Color> hex_color(std::string_view digits) {
    std::string full;
    for (const char digit : digits) full.append(digits.size() <= 4 ? 2 : 1, digit);
    if (full.size() == 6) full += "ff";
    std::uint32_t code = 0;
    const char* end = full.data() + full.size();
    if (full.size() != 8 || std::from_chars(full.data(), end, code, 16).ptr != end) return {};
    return rgb(code >> 8).faded((code & 0xff) / 255.0);
}

std::optional<Color> named_color(std::string name) {
    std::erase_if(name, [](char c) { return c == ' ' || c == '-' || c == '_'; });
    if (name == "transparent") return Color{};
    const std::size_t at = color_names.find(' ' + name + ':');
    if (at == std::string_view::npos) return {};
    return hex_color(color_names.substr(at + name.size() + 2, 6));
}

/// The three or four numbers of `rgb(...)` or `hsl(...)`, each as a share of its `full` value.
std::optional<std::array<double, 4>> color_shares(std::string_view text,
                                                  const std::array<double, 4>& full) {
    constexpr std::string_view separators = " ,/";
    std::array<double, 4> shares{0, 0, 0, 1};
    std::size_t count = 0;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        std::string_view word = text.substr(start, end - start);
        const bool percent = word.ends_with('%');
        word.remove_suffix(percent ? 1 : word.ends_with("deg") ? 3 : 0);
        const std::optional<double> value = typed_number(word);
        if (!value || count == shares.size()) return {};
        shares[count] = *value / (percent ? 100 : full[count]);
        if (!(shares[count] >= 0 && shares[count] <= 1)) return {};
        ++count;
        start = text.find_first_not_of(separators, end);
    }
    return count >= 3 ? std::optional(shares) : std::nullopt;
}

/// The formula of CSS Color 4: each channel is a trapezoid wave over twelve sectors of hue.
Color from_hsl(const std::array<double, 4>& shares) {
    const auto level = [&shares](double hour) {
        const double phase = std::fmod(hour + 12 * shares[0], 12);
        const double swing = shares[1] * std::min(shares[2], 1 - shares[2]);
        return channel(255 *
                       (shares[2] - swing * std::clamp(std::min(phase - 3, 9 - phase), -1.0, 1.0)));
    };
    return {level(0), level(8), level(4), shares[3]};
}

std::optional<Color> color_function(std::string_view name, std::string_view arguments) {
    if (name == "rgb" || name == "rgba") {
        if (const auto shares = color_shares(arguments, {255, 255, 255, 1})) {
            const auto [red, green, blue, opacity] = *shares;
            return Color{channel(255 * red), channel(255 * green), channel(255 * blue), opacity};
        }
    } else if (name == "hsl" || name == "hsla") {
        if (const auto shares = color_shares(arguments, {360, 100, 100, 1})) {
            return from_hsl(*shares);
        }
    }
    return {};
}

}  // namespace

Color mix(Color from, Color to, double share) {
    const auto blend = [share](double a, double b) { return channel(a + share * (b - a)); };
    return {blend(from.red, to.red), blend(from.green, to.green), blend(from.blue, to.blue),
            from.opacity};
}

Color speed_color(double share) {
    constexpr std::size_t steps = speed_colors.size() - 1;
    const double place = std::clamp(share, 0.0, 1.0) * steps;
    const std::size_t below = std::min(static_cast<std::size_t>(place), steps - 1);
    return mix(speed_colors[below], speed_colors[below + 1], place - below);
}

bool is_light(Color color) {
    return color.opacity < 0.5 || 0.3 * color.red + 0.59 * color.green + 0.11 * color.blue > 160;
}

std::string hex_text(Color color) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "#";
    for (const std::uint8_t level : {color.red, color.green, color.blue}) {
        text += digits[level >> 4];
        text += digits[level & 15];
    }
    return text;
}

std::optional<Color> parse_color(std::string_view text) {
    std::string word(without_spaces(text));
    for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const std::string_view lower = word;
    if (lower.starts_with('#')) return hex_color(lower.substr(1));
    const std::size_t open = lower.find('(');
    if (open == std::string_view::npos || !lower.ends_with(')')) return named_color(word);
    return color_function(lower.substr(0, open), lower.substr(open + 1, lower.size() - open - 2));
}

}  // namespace carom::render
