#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "carom/io/text/decoder.hpp"
#include "carom/io/text/input_file.hpp"

namespace carom {

/// The longest line that `read_line` holds, in bytes.
inline constexpr std::size_t max_line_bytes = std::size_t{32} << 20;

/// A file or a pipe as a stream of valid UTF-8, however it was saved: UTF-8, UTF-16 or UTF-32, with
/// or without a byte order mark. A byte that is not UTF-8 is read as Windows-1252. It never waits
/// for more input than it returns, so it can hold a conversation. Every fault is an InputError.
class TextSource {
public:
    /// "-" is standard input. Refuses a folder, a missing file and one above `max_bytes`.
    explicit TextSource(const std::string& path, std::uint64_t max_bytes = no_size_limit);

    /// Goes on with a file of which `first_bytes` have been read.
    TextSource(InputFile file, std::string first_bytes);

    /// Decodes `bytes` in place of a file's.
    TextSource(std::string name, std::string bytes);

    [[nodiscard]] const std::string& name() const { return name_; }

    /// The text that is at hand, with its line ends as they are; empty only at the end of the
    /// input. It stays until it is skipped, and the view is valid until the next `peek` or read.
    [[nodiscard]] std::string_view peek();
    void skip(std::size_t bytes) { taken_ += bytes; }

    /// All that `peek` offers.
    std::string_view read();

    /// The next line without its LF, CRLF or CR; false at the end of the input.
    bool read_line(std::string& line);

    /// Whether `read_line` would return without waiting for input.
    [[nodiscard]] bool has_line() const;

    /// Of the last line read, from 1.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }

private:
    void decode_more();

    std::string name_;
    std::optional<InputFile> file_;  ///< absent once it has ended
    std::string encoding_;
    std::optional<Decoder> decoder_;
    bool has_begun_ = false;  ///< whether a character has been decoded
    std::string bytes_;       ///< read, but not yet decoded
    std::string text_;
    std::size_t taken_ = 0;  ///< of `text_`
    std::size_t line_number_ = 0;
    bool after_carriage_return_ = false;
};

}  // namespace carom
