#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace carom {

/// A picture that a body wears, as its file holds it.
struct Image {
    enum class Type : std::uint8_t { png, jpeg };

    std::string name;  ///< what messages call it
    Type type = Type::png;
    std::string bytes;

    [[nodiscard]] std::string_view media_type() const {
        return type == Type::png ? "image/png" : "image/jpeg";
    }

    /// Throws the InputError "the image NAME cause".
    [[noreturn]] void refuse(const std::string& cause) const;
};

inline constexpr std::size_t max_image_bytes = std::size_t{8} << 20;

/// `source` is a path or a data address. Throws InputError unless it holds a PNG or a JPEG within
/// the limit.
[[nodiscard]] Image load_image(const std::string& source);

}  // namespace carom
