#include "carom/analysis/tolerance.hpp"

#include <array>

#include "carom/io/output/columns.hpp"
#include "carom/io/table/row_source.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

/// The last bound for the column, or else for its group.
std::optional<double> bound_for(const std::vector<FieldBound>& bounds, const std::string& column) {
    std::optional<double> own;
    std::optional<double> shared;
    for (const auto& [field, value] : bounds) {
        if (!field_covers(field, column)) continue;
        (column_named(field) == column ? own : shared) = value;
    }
    return own ? own : shared;
}

}  // namespace

std::string group_of(const std::string& column) {
    if (column == "nx" || column == "ny" || column == "nz") return "normal";
    for (std::size_t index = 0; index < field_names.size(); ++index) {
        const std::array field{static_cast<Field>(index)};
        for (const int dimensions : {2, 3}) {
            const std::vector<std::string> columns = columns_of(field, dimensions);
            if (std::ranges::count(columns, column) > 0) return std::string(field_names[index]);
        }
    }
    return column;
}

bool field_covers(const std::string& field, const std::string& column) {
    const std::string group = group_of(column);
    return column_named(field) == column || (group != column && same_word(field, group));
}

Tolerance Tolerances::of(const std::string& column) const {
    return {bound_for(absolute, column).value_or(general.absolute),
            bound_for(relative, column).value_or(general.relative)};
}

}  // namespace carom
