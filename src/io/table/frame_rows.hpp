#pragma once

#include <functional>

#include "carom/io/table/row_source.hpp"

namespace carom {

/// The words between runs of blanks.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// A format of particle codes: frames, each with a heading and then a line of words for each body.
class FrameRows : public RowSource {
public:
    bool next() final;
    std::string_view text(std::size_t column) final;
    std::optional<double> as_number(std::size_t column) final;
    [[nodiscard]] std::optional<std::uint64_t> frame() const final { return frame_; }

protected:
    struct Heading {
        std::optional<double> time;
        std::optional<double> step;  ///< stands in for the time, or else the frame's number does
        std::uint64_t bodies = 0;
        std::string layout;  ///< the format's own account of the words of a body
    };

    explicit FrameRows(TableLines lines) : RowSource(lines.name()), lines_(std::move(lines)) {}

    [[nodiscard]] virtual Heading read_heading() = 0;

    /// For the constructor: reads the first heading, adds the column `t` and returns the layout.
    const std::string& start();

    /// A column that is one of the words of a body's line, or is made from them.
    void add_word(std::string_view heading, std::size_t word);
    void add_made(std::string_view heading, std::function<std::string()> make);

    /// After the last column. Without an `id`, the bodies of each frame count from 1.
    void end_columns(std::size_t words);

    [[nodiscard]] bool has_column(std::string_view column) const;

    /// Moves to the next line, which must be there, and returns it without its end.
    std::string_view read_line();
    [[nodiscard]] const std::string& line_ahead() { return lines_.ahead(); }
    [[nodiscard]] std::string_view word(std::size_t index) const { return words_[index]; }
    [[nodiscard]] double number_in(std::string_view word) const;
    [[nodiscard]] std::uint64_t count_in(std::string_view word) const;

private:
    struct Cell {
        std::size_t word = 0;
        std::function<std::string()> make{};
        std::string made{};
    };

    bool next_frame();

    TableLines lines_;
    std::string text_;
    std::vector<std::string_view> words_;
    std::size_t width_ = 0;
    std::vector<Cell> cells_;
    Heading heading_;
    std::uint64_t frame_ = 0;
    std::uint64_t bodies_read_ = 0;  ///< of this frame
};

}  // namespace carom
