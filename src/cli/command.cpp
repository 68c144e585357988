#include "carom/cli/command.hpp"

#include <charconv>
#include <cmath>
#include <cstdio>

#include "carom/io/table/csv_record.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom::cli {

bool Arguments::has(std::string_view option) const { return options.contains(option); }

std::optional<std::string> Arguments::text(std::string_view option) const {
    const std::vector<std::string> values = all(option);
    return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> Arguments::all(std::string_view option) const {
    const auto found = options.find(option);
    return found == options.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> Arguments::list(std::string_view option) const {
    std::vector<std::string> items;
    CsvRecord record(',');
    for (const std::string& value : all(option)) {
        if (!record.start(value)) refuse_option(option, "a quote is never closed");
        for (std::size_t item = 0; item < record.size(); ++item) {
            if (record[item].empty()) refuse_option(option, "the list has an empty item");
            items.emplace_back(record[item]);
        }
    }
    return items;
}

std::optional<double> Arguments::number(std::string_view option) const {
    const auto typed = text(option);
    if (!typed) return std::nullopt;
    const auto value = typed_number(*typed);
    if (!value || !std::isfinite(*value)) {
        refuse_option(option, "expected a finite number, not " + in_quotes(*typed));
    }
    return value;
}

std::optional<double> Arguments::non_negative(std::string_view option) const {
    const auto value = number(option);
    if (value && *value < 0)
        refuse_option(option, "must not be negative, but is " + number_text(*value));
    return value;
}

std::optional<std::uint64_t> Arguments::count(std::string_view option, std::uint64_t least,
                                              std::uint64_t most) const {
    const auto typed = text(option);
    if (!typed) return std::nullopt;

    std::uint64_t value = 0;
    const char* last = typed->data() + typed->size();
    const auto [end, error] = std::from_chars(typed->data(), last, value);
    bool is_whole = error == std::errc{} && end == last;
    if (!is_whole) {  // 1e5 and 5.0 serve too
        constexpr double largest_exact = 0x1p53;
        const double real = typed_number(*typed).value_or(-1);
        is_whole = real >= 0 && real <= largest_exact && real == std::floor(real);
        if (is_whole) value = static_cast<std::uint64_t>(real);
    }
    if (!is_whole || value < least || value > most) {
        refuse_option(option, "expected a whole number from " + std::to_string(least) + " to " +
                                  std::to_string(most) + ", not " + in_quotes(*typed));
    }
    return value;
}

void refuse_option(std::string_view option, std::string message) {
    throw InputError(Problem{.message = std::move(message), .file = std::string(option)});
}

void warn(std::string_view message) {
    std::fprintf(stderr, "carom: warning: %s\n", printable_text(message).c_str());
}

}  // namespace carom::cli
