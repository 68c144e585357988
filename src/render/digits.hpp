#pragma once

#include <array>
#include <charconv>
#include <string>

/// Numbers for people to read, in any locale.
namespace carom::render {

inline std::string formatted(double value, std::chars_format format, int precision) {
    std::array<char, 400> text{};
    char* const end = text.data() + text.size();
    return {text.data(), std::to_chars(text.data(), end, value + 0.0, format, precision).ptr};
}

/// Without trailing zeros.
inline std::string significant(double value, int digits) {
    return formatted(value, std::chars_format::general, digits);
}

inline std::string with_decimals(double value, int decimals) {
    return formatted(value, std::chars_format::fixed, decimals);
}

/// With commas between its thousands.
inline std::string count_text(std::size_t count) {
    std::string text = std::to_string(count);
    for (auto at = static_cast<int>(text.size()) - 3; at > 0; at -= 3) text.insert(at, ",");
    return text;
}

}  // namespace carom::render
