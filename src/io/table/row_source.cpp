#include "carom/io/table/row_source.hpp"

#include <algorithm>
#include <array>

#include "carom/io/output/columns.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// `t` or `id` for what tracking programs call them, and otherwise nothing.
std::string_view tracking_role(std::string_view column) {
    constexpr std::array<std::string_view, 4> frames{"frame", "frame_id", "frame_no",
                                                     "frame_number"};
    constexpr std::array<std::string_view, 4> ids{"particle", "particle_id", "track", "track_id"};
    return find_word(column, frames) ? "t" : find_word(column, ids) ? "id" : "";
}

}  // namespace

void RowSource::refuse(std::string message, std::string column) const {
    throw InputError(Problem{
        .path = std::move(column), .message = std::move(message), .file = name_, .line = line_});
}

void RowSource::add_column(std::string_view heading, bool keeps_spelling) {
    constexpr std::size_t most_columns = 1000;
    if (columns_.size() == most_columns) {
        refuse("there are more columns than the limit of " + std::to_string(most_columns));
    }
    std::string column = keeps_spelling ? std::string(heading) : column_named(heading);
    if (std::ranges::count(columns_, column) > 0)
        refuse("two columns are named " + in_quotes(column));
    columns_.push_back(std::move(column));
}

void RowSource::adopt_tracking_columns() {
    for (std::string& column : columns_) {
        const std::string_view role = tracking_role(column);
        if (role.empty() || std::ranges::count(columns_, role) > 0) continue;
        column = role;
        counts_frames_ = counts_frames_ || role == "t";
    }
}

std::string column_named(std::string_view heading) {
    heading = without_spaces(heading);
    std::string_view bare = heading;
    if (bare.ends_with(')') || bare.ends_with(']')) bare = bare.substr(0, bare.find_first_of("(["));

    if (same_word(bare, "time")) return "t";
    for (const char* alias : {"body", "body_id", "ball", "ball_id"}) {
        if (same_word(bare, alias)) return "id";
    }
    for (const std::string& known : known_columns()) {
        if (same_word(bare, known)) return known;
    }
    std::string column(heading);
    for (char& letter : column) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return column;
}

bool is_known_heading(std::string_view heading) {
    const std::string column = column_named(heading);
    return is_known_column(column) || !tracking_role(column).empty();
}

bool is_known_column(std::string_view column) {
    return std::ranges::find(known_columns(), column) != known_columns().end();
}

}  // namespace carom
