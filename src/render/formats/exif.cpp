#include "carom/render/formats/exif.hpp"

#include <optional>

namespace carom::render {
namespace {

/// For the values 1 to 8.
constexpr std::array<Axes, 8> exif_turns{{{{1, 0}, {0, 1}},
                                          {{-1, 0}, {0, 1}},
                                          {{-1, 0}, {0, -1}},
                                          {{1, 0}, {0, -1}},
                                          {{0, 1}, {1, 0}},
                                          {{0, 1}, {-1, 0}},
                                          {{0, -1}, {-1, 0}},
                                          {{0, -1}, {1, 0}}}};

/// Bytes past the end count as 0.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t size, bool big_endian) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t place = at + (big_endian ? i : size - 1 - i);
        number = number << 8 | (place < bytes.size() ? static_cast<std::uint8_t>(bytes[place]) : 0);
    }
    return number;
}

/// A TIFF header gives the byte order and the place of the first directory. That has a count, and
/// entries of 12 bytes: a tag, a type, a count and the value.
std::optional<std::size_t> orientation_in(std::string_view tiff) {
    constexpr std::size_t orientation_tag = 0x112;
    const bool big_endian = tiff.starts_with("MM");
    const std::size_t directory = number_at(tiff, 4, 4, big_endian);
    for (std::size_t i = 0; i < number_at(tiff, directory, 2, big_endian); ++i) {
        const std::size_t entry = directory + 2 + 12 * i;
        const std::size_t value = number_at(tiff, entry + 8, 2, big_endian);
        if (number_at(tiff, entry, 2, big_endian) == orientation_tag && value >= 1 &&
            value <= exif_turns.size()) {
            return entry + (big_endian ? 9 : 8);
        }
    }
    return {};
}

/// The place of the byte that holds the value. Each segment before the scan is 0xff, a marker and
/// its length; stray bytes may lie between them.
std::optional<std::size_t> find_orientation(const Image& image) {
    constexpr std::size_t app1 = 0xe1;
    constexpr std::size_t start_of_scan = 0xda;
    constexpr std::string_view signature("Exif\0\0", 6);
    if (image.type != Image::Type::jpeg || image.bytes.size() < 4) return {};
    const std::string_view bytes = image.bytes;
    for (std::size_t at = 2; (at = bytes.find('\xff', at)) < bytes.size() - 4;) {
        const std::size_t marker = number_at(bytes, at + 1, 1, true);
        const std::size_t size =
            marker == 0xff || marker == 0 ? 0 : number_at(bytes, at + 2, 2, true);
        if (marker == start_of_scan) break;
        const std::string_view content = bytes.substr(at + 4, std::max<std::size_t>(size, 2) - 2);
        if (marker == app1 && content.starts_with(signature)) {
            const auto place = orientation_in(content.substr(signature.size()));
            return place ? std::optional(at + 4 + signature.size() + *place) : std::nullopt;
        }
        at += size == 0 ? 1 : 2 + size;
    }
    return {};
}

}  // namespace

Axes exif_turn(const Image& image) {
    const auto place = find_orientation(image);
    return place ? exif_turns[image.bytes[*place] - 1] : Axes{};
}

Axes take_exif_turn(Image& image) {
    const Axes turn = exif_turn(image);
    if (const auto place = find_orientation(image)) image.bytes[*place] = 1;
    return turn;
}

}  // namespace carom::render
