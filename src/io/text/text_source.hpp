#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace carom {

inline constexpr std::uint64_t no_size_limit = std::numeric_limits<std::uint64_t>::max();

/// The longest line that `read_line` holds, in bytes.
inline constexpr std::size_t max_line_bytes = std::size_t{32} << 20;

/// The length of the UTF-8 sequence that `bytes` begins, which may run past their end, or 0 if they
/// begin none. The ranges are those of RFC 3629, section 4.
[[nodiscard]] std::size_t utf8_sequence_length(std::string_view bytes);

/// What messages call the input at `path`: the path itself, or "<stdin>" for "-".
[[nodiscard]] std::string input_name(const std::string& path);

/// `path` as seen from the folder of the file `beside`; from the working folder if that is "-".
[[nodiscard]] std::string path_beside(const std::string& beside, const std::string& path);

/// A file or a pipe as a stream of valid UTF-8, however it was saved: UTF-8, UTF-16 or UTF-32, with
/// or without a byte order mark. A byte that is not UTF-8 is read as Windows-1252. It never waits
/// for more input than it returns, so it can hold a conversation. Every fault is an InputError.
class TextSource {
public:
    /// "-" is standard input. Refuses a folder, a missing file and one above `max_bytes`.
    explicit TextSource(const std::string& path, std::uint64_t max_bytes = no_size_limit);

    /// Decodes `bytes` in place of a file's.
    TextSource(std::string name, std::string bytes);

    TextSource(const TextSource&) = delete;
    TextSource& operator=(const TextSource&) = delete;
    ~TextSource();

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
    enum class Encoding : std::uint8_t { unknown, utf8, utf16le, utf16be, utf32le, utf32be };

    void read_bytes();
    void detect_encoding();
    void decode_narrow();
    void decode_wide();
    [[noreturn]] void refuse(const std::string& message) const;

    std::string name_;
    int descriptor_ = -1;
    std::uint64_t max_bytes_ = no_size_limit;
    std::uint64_t bytes_read_ = 0;
    bool ended_ = false;
    Encoding encoding_ = Encoding::unknown;
    std::string bytes_;  ///< read, but not yet decoded
    std::string text_;
    std::size_t taken_ = 0;  ///< of `text_`
    std::size_t line_number_ = 0;
    bool after_carriage_return_ = false;
};

/// A whole input as UTF-8. Refuses an empty one.
[[nodiscard]] std::string read_text(const std::string& path, std::uint64_t max_bytes);

}  // namespace carom
