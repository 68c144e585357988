#include "carom/io/text/text_source.hpp"

#include <utility>

#include "carom/model/problem.hpp"

namespace carom {

TextSource::TextSource(const std::string& path, std::uint64_t max_bytes)
    : name_(input_name(path)), file_(std::in_place, path, max_bytes) {}

TextSource::TextSource(InputFile file, std::string first_bytes)
    : name_(file.name()), file_(std::move(file)), bytes_(std::move(first_bytes)) {}

TextSource::TextSource(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)) {}

void TextSource::decode_more() {
    // The encoding shows in the first four bytes, but a shorter line may be awaiting its answer.
    const auto shows_encoding = [&] {
        return bytes_.size() >= 4 || (bytes_.size() > 1 && bytes_.back() == '\n');
    };
    do {
        if (file_ && !file_->read_more(bytes_)) file_.reset();
    } while (!decoder_ && file_ && !shows_encoding());
    if (!decoder_) decoder_.emplace(encoding_ = detect_encoding(bytes_));

    if (!decoder_->decode(bytes_, /*are_last=*/!file_, text_)) {
        throw InputError(Problem{
            .message = "the file begins as " + encoding_ + " text, but is damaged or cut off",
            .file = name_});
    }
    bytes_.clear();

    constexpr std::string_view byte_order_mark = "\ufeff";
    const bool is_first = !text_.empty() && !std::exchange(has_begun_, true);
    taken_ = is_first && text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::string_view TextSource::peek() {
    while (taken_ >= text_.size() && (file_ || !bytes_.empty())) decode_more();
    return std::string_view(text_).substr(taken_);
}

std::string_view TextSource::read() {
    const std::string_view text = peek();
    skip(text.size());
    return text;
}

bool TextSource::has_line() const {
    const std::size_t start = taken_ + (after_carriage_return_ ? 1 : 0);
    return !file_ || text_.find('\n', start) != std::string::npos;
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

}  // namespace carom
