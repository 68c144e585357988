#include "carom/cli/comparison_options.hpp"

#include <algorithm>

#include "carom/io/text/spelling.hpp"

namespace carom::cli {
namespace {

/// Each NUMBER or FIELD=NUMBER of an option. A bare number has an empty field.
std::vector<FieldBound> typed_bounds(const Arguments& arguments, std::string_view option) {
    std::vector<FieldBound> bounds;
    for (const std::string& item : arguments.list(option)) {
        const std::size_t equals = item.rfind('=');
        const bool is_bare = equals == std::string::npos;
        const std::string field(is_bare ? ""
                                        : without_spaces(std::string_view(item).substr(0, equals)));
        const Arguments number{{},
                               {{std::string(option), {is_bare ? item : item.substr(equals + 1)}}}};
        if (std::ranges::count(bounds, field, &FieldBound::field) > 0) {
            refuse_option(option,
                          "is given more than once" + (field.empty() ? ", or with a decimal comma"
                                                                     : " for " + in_quotes(field)));
        }
        bounds.push_back({field, number.non_negative(option).value_or(0)});
    }
    return bounds;
}

std::vector<FieldBound> field_bounds(const Arguments& arguments, std::string_view option) {
    std::vector<FieldBound> bounds = typed_bounds(arguments, option);
    std::erase_if(bounds, [](const FieldBound& bound) { return bound.field.empty(); });
    return bounds;
}

}  // namespace

std::vector<Option> row_and_column_options() {
    return {{"--time-tolerance", "TIME",
             "How far apart the times of two rows may be and still be the same instant. By "
             "default, as for other numbers."},
            {"--common-times", "", "Compare only at the times that both sides have."},
            {.name = "--fields",
             .value = "LIST",
             .help = "Compare only these columns, or groups of them such as position and velocity.",
             .repeats = true},
            {"--until", "TIME", "Compare only the rows up to this time."}};
}

std::optional<double> general_bound(const Arguments& arguments, std::string_view option) {
    for (const FieldBound& bound : typed_bounds(arguments, option)) {
        if (bound.field.empty()) return bound.value;
    }
    return std::nullopt;
}

DiffOptions diff_options_of(const Arguments& arguments) {
    DiffOptions options{
        .tolerances = {{general_bound(arguments, "--abs").value_or(default_tolerance),
                        general_bound(arguments, "--rel").value_or(default_tolerance)},
                       field_bounds(arguments, "--abs"),
                       field_bounds(arguments, "--rel")},
        .fields = arguments.list("--fields"),
        .until = arguments.number("--until").value_or(infinity),
        .common_times = arguments.has("--common-times")};
    if (const auto time = arguments.non_negative("--time-tolerance")) {
        options.tolerances.absolute.push_back({"t", *time});
        options.tolerances.relative.push_back({"t", 0});
    }
    return options;
}

}  // namespace carom::cli
