#include "carom/analysis/sweep/inputs.hpp"

#include <cmath>

#include "carom/io/json/parser.hpp"
#include "carom/io/scenario/load.hpp"
#include "carom/io/table/row_source.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

class LineInputs final : public SweepInputs {
public:
    explicit LineInputs(std::unique_ptr<TextSource> text) : text_(std::move(text)) {}

    std::optional<InputRecord> next(bool wait) override {
        for (std::string line; (wait || text_->has_line()) && text_->read_line(line);) {
            const std::string_view content = without_spaces(line);
            if (content.empty() || content.starts_with("//")) continue;
            return InputRecord{.text = std::move(line), .line = text_->line_number()};
        }
        return std::nullopt;
    }

private:
    std::unique_ptr<TextSource> text_;
};

class ArrayInputs final : public SweepInputs {
public:
    explicit ArrayInputs(std::unique_ptr<TextSource> text)
        : text_(std::move(text)), records_(*text_) {}

    std::optional<InputRecord> next(bool /*wait*/) override {
        std::optional<Json> record = has_ended_ ? std::nullopt : records_.next();
        has_ended_ = !record;
        if (!record) return std::nullopt;
        const std::size_t line = record->position.line;
        return InputRecord{.parsed = std::move(*record), .line = line};
    }

private:
    std::unique_ptr<TextSource> text_;
    JsonRecords records_;
    bool has_ended_ = false;
};

/// What is wrong with the first step of a path, which needs no scenario to tell.
std::optional<std::string> fault_of_heading(std::string_view heading) {
    if (heading.substr(0, heading.find('"')).find_first_of(";|\t") != std::string_view::npos) {
        return "this is not a path";
    }
    try {
        Scenario blank;
        Reading reading;
        const std::vector<PathStep> steps = parse_path(heading, "");
        apply_override({"", std::string(heading), {steps.front()}, {}}, blank, reading);
        if (reading.problems.empty()) return std::nullopt;
        return reading.problems.front().message;
    } catch (const InputError& error) {
        return error.problems().front().message;
    }
}

class CsvInputs final : public SweepInputs {
public:
    explicit CsvInputs(std::unique_ptr<TextSource> text)
        : text_(std::move(text)),
          rows_(csv_rows(TableLines(*text_),
                         {.is_known = [](std::string_view cell) { return !fault_of_heading(cell); },
                          .least_known = 1,
                          .keeps_spelling = true,
                          .wanted = "paths such as actions[0].speed,drag, or else JSON"})) {
        for (const std::string& heading : rows_->columns()) {
            if (const auto fault = fault_of_heading(heading)) rows_->refuse(*fault, heading);
        }
    }

    [[nodiscard]] std::vector<std::string> headings() const override { return rows_->columns(); }

    /// A blank cell changes nothing. Any other is a number, or else is read as `--set` would.
    std::optional<InputRecord> next(bool wait) override {
        if (!(wait || text_->has_line()) || !rows_->next()) return std::nullopt;
        InputRecord record{.parsed = {Json::Object{}}, .line = rows_->line()};
        for (std::size_t column = 0; column < rows_->columns().size(); ++column) {
            if (rows_->text(column).empty()) continue;
            record.parsed.add(rows_->columns()[column], value_in(column));
        }
        return record;
    }

private:
    [[nodiscard]] Json value_in(std::size_t column) const {
        constexpr double largest_exact = 0x1p53;  // past it, as in a seed, JSON keeps every digit
        const std::optional<double> number = rows_->as_number(column);
        if (number && std::abs(*number) < largest_exact) return {*number};
        try {
            return parse_option_value(rows_->text(column), "");
        } catch (const InputError& error) {
            rows_->refuse(error.problems().front().message, rows_->columns()[column]);
        }
    }

    std::unique_ptr<TextSource> text_;
    std::unique_ptr<RowSource> rows_;
};

/// The first letter that is neither a blank nor in a `//` comment; 0 if none has arrived.
char first_letter_of(std::string_view text) {
    while (true) {
        text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
        if (!text.starts_with("//")) return text.empty() ? '\0' : text[0];
        text.remove_prefix(std::min(text.size(), text.find_first_of("\r\n")));
    }
}

}  // namespace

std::unique_ptr<SweepInputs> open_inputs(const std::string& path) {
    auto text = std::make_unique<TextSource>(path);
    switch (first_letter_of(text->peek())) {
        case '\0':
        case '/':
        case '{': return std::make_unique<LineInputs>(std::move(text));
        case '[': return std::make_unique<ArrayInputs>(std::move(text));
        default: return std::make_unique<CsvInputs>(std::move(text));
    }
}

}  // namespace carom
