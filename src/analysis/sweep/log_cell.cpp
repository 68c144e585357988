#include "carom/analysis/sweep/log_cell.hpp"

#include <utility>

#include "carom/io/output/columns.hpp"
#include "carom/io/text/text_source.hpp"
#include "carom/model/problem.hpp"

namespace carom {

/// A JSON string. Within a cell of CSV each quote is doubled.
std::string LogCell::quoted(std::string_view text) const {
    std::string json = json_text(text);
    for (std::size_t at = 0; is_csv_ && (at = json.find('"', at)) != std::string::npos; at += 2) {
        json.insert(at, 1, '"');
    }
    return json;
}

void LogCell::on_start(const Snapshot& state) {
    text_ = is_csv_ ? "\"[" : "[";
    if (std::exchange(dimensions_, state.scene().dimensions()) == state.scene().dimensions())
        return;
    columns_.clear();
    for (const std::string& name : collision_columns(dimensions_)) {
        columns_.push_back({(columns_.empty() ? '{' : ',') + quoted(name) + ':'});
    }
}

void LogCell::append(Column& column, std::string_view value) {
    text_.append(column.lead_in).append(value);
}

void LogCell::append(Column& column, double value) {
    if (!std::isfinite(value)) return append(column, "null");
    SpeltNumber& last = column.last;
    if (value != last.value) {
        last.value = value;
        last.size = spell_number(last.text.data(), value) - last.text.data();
    }
    append(column, {last.text.data(), last.size});
}

void LogCell::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    constexpr std::size_t most_bytes = max_line_bytes / 2;
    const Scene& scene = state.scene();
    for (const Collision& collision : collisions) {
        if (text_.back() == '}') text_ += ',';
        auto column = columns_.begin();
        append(*column++, collision.time);
        append(*column++, std::to_string(collision.impact));
        append(*column++, quoted(name_of(collision.kind)));
        append(*column++, quoted(scene.bodies.ids[collision.a]));
        append(*column++, quoted(partner_id(scene, collision)));
        for (const double number : numbers_of(collision, dimensions_)) append(*column++, number);
        text_ += '}';
    }
    if (text_.size() > most_bytes) {
        throw RunError("the log is longer than the limit of " + std::to_string(most_bytes >> 20) +
                       " MiB for a cell; keep it with --collisions PATTERN");
    }
}

std::string_view LogCell::finish() { return text_ += is_csv_ ? "]\"" : "]"; }

}  // namespace carom
