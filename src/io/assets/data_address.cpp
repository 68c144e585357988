#include "carom/io/assets/data_address.hpp"

#include <cstdint>

namespace carom {
namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view base64_marker = ";base64,";

}  // namespace

std::string data_address(std::string_view media_type, std::string_view bytes) {
    std::string address = "data:" + std::string(media_type) + std::string(base64_marker);
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view three = bytes.substr(start, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < three.size(); ++i) {
            bits |= std::uint32_t{static_cast<unsigned char>(three[i])} << (16 - 8 * i);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            address += i <= three.size() ? base64_digits[(bits >> (18 - 6 * i)) & 63] : '=';
        }
    }
    return address;
}

std::optional<std::string> bytes_at_data_address(std::string_view address) {
    const std::size_t marker = address.find(base64_marker);
    if (!address.starts_with("data:") || marker == std::string_view::npos) return {};
    address.remove_prefix(marker + base64_marker.size());
    std::string bytes;
    std::uint32_t bits = 0;
    int held = 0;
    for (const char digit : address.substr(0, address.find_last_not_of('=') + 1)) {
        const std::size_t value = base64_digits.find(digit);
        if (value == std::string_view::npos) return {};
        bits = bits << 6 | static_cast<std::uint32_t>(value);
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes += static_cast<char>(bits >> held);
        }
    }
    return bytes;
}

}  // namespace carom
