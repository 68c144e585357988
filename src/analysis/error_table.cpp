#include "carom/analysis/error_table.hpp"

#include <algorithm>
#include <utility>

#include "carom/analysis/tolerance.hpp"

namespace carom {

ErrorTable::ErrorTable(OutputFile& file, Format format, const std::vector<std::string>& columns)
    : writer_(file, format, lay_out(columns)) {}

std::vector<std::string> ErrorTable::lay_out(const std::vector<std::string>& columns) {
    std::vector<std::string> names{"error"};
    for (const std::string& column : columns) {
        std::optional<std::size_t>& place = places_.emplace_back();
        if (is_text_column(column)) continue;
        const std::string group = group_of(column);
        place = std::ranges::find(names, group) - names.begin();
        if (place == names.size()) names.push_back(group);
    }
    largest_.resize(names.size());
    names.insert(names.begin(), "t");
    names.emplace_back("unpaired");
    return names;
}

void ErrorTable::add(double time, std::span<const double> errors) {
    if (time_ != time) end_row();
    time_ = time;
    unpaired_ += errors.empty() ? 1 : 0;
    for (std::size_t column = 0; column < errors.size(); ++column) {
        const std::optional<std::size_t> place = places_[column];
        if (!place) continue;
        for (std::optional<double>* largest : {largest_.data(), &largest_[*place]}) {
            const double error = errors[column];
            if (!*largest || error > **largest || std::isnan(error)) *largest = error;
        }
    }
}

void ErrorTable::end_row() {
    if (!time_) return;
    writer_.spelt(frame_time_text(*time_));
    for (std::optional<double>& largest : largest_) {
        largest ? writer_.number(*largest) : writer_.value({});
        largest.reset();
    }
    writer_.count(std::exchange(unpaired_, 0));
    writer_.end_row();
}

void ErrorTable::finish() {
    end_row();
    writer_.end_table();
}

}  // namespace carom
