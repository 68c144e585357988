#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

/// Bytes to text, by ICU.
namespace carom {

/// "UTF-16LE", "UTF-16BE", "UTF-32LE" or "UTF-32BE" if a file begins like one; otherwise "UTF-8".
[[nodiscard]] std::string detect_encoding(std::string_view first_bytes);

/// Converts a stream to UTF-8. In UTF-8 itself, a byte that is not valid is read as Windows-1252.
class Decoder {
public:
    explicit Decoder(const std::string& encoding);

    /// Replaces `text` with the characters that these next bytes complete. False if they are not
    /// valid in the encoding, or are the last and end within a character.
    [[nodiscard]] bool decode(std::string_view bytes, bool are_last, std::string& text);

private:
    using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

    Converter from_;
    Converter to_;
};

}  // namespace carom
