#include "carom/io/text/text_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

constexpr std::size_t input_chunk_bytes = 1 << 16;

/// Windows-1252 from 0x80 to 0x9f. Above that, a byte is its own code point.
constexpr std::array<char16_t, 32> windows_1252{
    0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};

void append_code_point(std::string& text, char32_t code) {
    constexpr std::array<unsigned, 4> lead{0x00, 0xc0, 0xe0, 0xf0};
    const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(lead[tail] | code >> (6 * tail));
    for (int left = tail; left-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
}

std::string last_read_error() { return std::generic_category().message(errno); }

std::string over_size_limit(std::uint64_t max_bytes) {
    return "the input is larger than the limit of " + std::to_string(max_bytes >> 20) + " MiB";
}

}  // namespace

std::size_t utf8_sequence_length(std::string_view bytes) {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    if (lead < 0xc2 || lead > 0xf4) return 0;
    const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (std::size_t at = 1; at < std::min(length, bytes.size()); ++at) {
        const auto byte = static_cast<unsigned char>(bytes[at]);
        const int low = at > 1 ? 0x80 : lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        const int high = at > 1 ? 0xbf : lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        if (byte < low || byte > high) return 0;
    }
    return length;
}

std::string input_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string path_beside(const std::string& beside, const std::string& path) {
    if (path.starts_with('/') || path == "-") return path;
    return beside.substr(0, beside.rfind('/') + 1) + path;
}

TextSource::TextSource(const std::string& path, std::uint64_t max_bytes)
    : name_(input_name(path)), max_bytes_(max_bytes) {
    descriptor_ = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) refuse("cannot open the file: " + last_read_error());

    struct stat status {};
    ::fstat(descriptor_, &status);
    const bool is_folder = S_ISDIR(status.st_mode);
    if (is_folder || std::cmp_greater(status.st_size, max_bytes)) {
        ::close(descriptor_);
        refuse(is_folder ? "this is a folder, not a file" : over_size_limit(max_bytes));
    }
}

TextSource::TextSource(std::string name, std::string bytes)
    : name_(std::move(name)), ended_(true), bytes_(std::move(bytes)) {}

TextSource::~TextSource() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void TextSource::refuse(const std::string& message) const {
    throw InputError(Problem{.message = message, .file = name_});
}

void TextSource::read_bytes() {
    const std::size_t held = bytes_.size();
    bytes_.resize(held + input_chunk_bytes);
    ssize_t count = 0;
    do {
        count = ::read(descriptor_, bytes_.data() + held, input_chunk_bytes);
    } while (count < 0 && errno == EINTR);
    if (count < 0) refuse("cannot read the file: " + last_read_error());

    bytes_.resize(held + count);
    ended_ = count == 0;
    bytes_read_ += count;
    if (bytes_read_ > max_bytes_) refuse(over_size_limit(max_bytes_));
}

/// Without a byte order mark, the zero bytes of a first character in ASCII give the encoding away.
void TextSource::detect_encoding() {
    using namespace std::string_view_literals;
    constexpr std::array<std::pair<std::string_view, Encoding>, 5> marks{{
        {"\xef\xbb\xbf"sv, Encoding::utf8},
        {"\xff\xfe\0\0"sv, Encoding::utf32le},
        {"\0\0\xfe\xff"sv, Encoding::utf32be},
        {"\xff\xfe"sv, Encoding::utf16le},
        {"\xfe\xff"sv, Encoding::utf16be},
    }};
    const auto is_short_line = [&] { return bytes_.size() > 1 && bytes_.back() == '\n'; };
    while (bytes_.size() < 4 && !ended_ && !is_short_line()) read_bytes();

    for (const auto& [mark, encoding] : marks) {
        if (!bytes_.starts_with(mark)) continue;
        bytes_.erase(0, mark.size());
        encoding_ = encoding;
        return;
    }
    std::string zeros;
    for (const char byte : bytes_.substr(0, 4)) zeros += byte == 0 ? '0' : 'x';
    encoding_ = zeros == "x000"           ? Encoding::utf32le
                : zeros == "000x"         ? Encoding::utf32be
                : zeros.starts_with("x0") ? Encoding::utf16le
                : zeros.starts_with("0x") ? Encoding::utf16be
                                          : Encoding::utf8;
}

void TextSource::decode_narrow() {
    std::string_view rest = bytes_;
    while (!rest.empty()) {
        const char* const bytes = rest.data();
        const std::size_t count = rest.size();
        std::size_t ascii = 0;
        while (ascii < count && (bytes[ascii] & 0x80) == 0) ++ascii;
        text_.append(bytes, ascii);
        rest.remove_prefix(ascii);
        if (rest.empty()) break;

        const std::size_t length = utf8_sequence_length(rest);
        if (length > rest.size() && !ended_) break;  // the remainder has yet to arrive
        if (length > 0 && length <= rest.size()) {
            text_ += rest.substr(0, length);
            rest.remove_prefix(length);
        } else {
            const auto byte = static_cast<unsigned char>(rest[0]);
            append_code_point(text_, byte < 0xa0 ? windows_1252[byte - 0x80] : byte);
            rest.remove_prefix(1);
        }
    }
    bytes_.erase(0, bytes_.size() - rest.size());
}

void TextSource::decode_wide() {
    const bool big_endian = encoding_ == Encoding::utf16be || encoding_ == Encoding::utf32be;
    const std::size_t width = encoding_ <= Encoding::utf16be ? 2 : 4;
    const std::string name = width == 2 ? "UTF-16" : "UTF-32";
    const auto unit_at = [&](std::size_t at) {
        char32_t unit = 0;
        for (std::size_t byte = 0; byte < width; ++byte) {
            const std::size_t place = at + (big_endian ? byte : width - 1 - byte);
            unit = unit << 8 | static_cast<unsigned char>(bytes_[place]);
        }
        return unit;
    };

    std::size_t at = 0;
    for (; at + width <= bytes_.size(); at += width) {
        char32_t code = unit_at(at);
        if (width == 2 && (code & 0xfc00) == 0xd800) {  // the first of a surrogate pair
            if (at + 2 * width > bytes_.size()) break;
            if (const char32_t second = unit_at(at + width); (second & 0xfc00) == 0xdc00) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (second & 0x3ff));
                at += width;
            }
        }
        if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
            refuse("the file begins like " + name + " text, but is not text");
        }
        append_code_point(text_, code);
    }
    bytes_.erase(0, at);
    if (ended_ && !bytes_.empty()) refuse("the file is cut off within a " + name + " character");
}

std::string_view TextSource::peek() {
    while (taken_ >= text_.size() && !(ended_ && bytes_.empty())) {
        text_.clear();
        taken_ = 0;
        if (!ended_) read_bytes();
        if (encoding_ == Encoding::unknown) detect_encoding();
        encoding_ == Encoding::utf8 ? decode_narrow() : decode_wide();
    }
    return std::string_view(text_).substr(taken_);
}

std::string_view TextSource::read() {
    const std::string_view text = peek();
    skip(text.size());
    return text;
}

bool TextSource::has_line() const {
    const std::size_t start = taken_ + (after_carriage_return_ ? 1 : 0);
    return ended_ || text_.find('\n', start) != std::string::npos;
}

bool TextSource::read_line(std::string& line) {
    line.clear();
    if (std::exchange(after_carriage_return_, false) && peek().starts_with('\n')) skip(1);
    if (peek().empty()) return false;

    ++line_number_;
    for (std::string_view text = peek(); !text.empty(); text = peek()) {
        const char* const bytes = text.data();
        const std::size_t count = text.size();
        std::size_t end = 0;
        while (end < count && bytes[end] != '\n' && bytes[end] != '\r') ++end;
        if (line.size() + end > max_line_bytes) {
            throw InputError(Problem{.message = "the line is longer than the limit of " +
                                                std::to_string(max_line_bytes >> 20) + " MiB",
                                     .file = name_,
                                     .line = line_number_});
        }
        line.append(bytes, end);
        const bool ends_line = end < count;
        skip(ends_line ? end + 1 : end);
        if (ends_line) {
            after_carriage_return_ = bytes[end] == '\r';
            break;
        }
    }
    return true;
}

std::string read_text(const std::string& path, std::uint64_t max_bytes) {
    TextSource source(path, max_bytes);
    std::string text;
    while (!source.peek().empty()) text += source.read();
    if (text.empty()) {
        throw InputError(Problem{.message = "the file is empty", .file = source.name()});
    }
    return text;
}

}  // namespace carom
