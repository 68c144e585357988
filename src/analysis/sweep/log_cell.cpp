#include "carom/analysis/sweep/log_cell.hpp"

#include <algorithm>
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

/// Unlike std::string::append, this is inlined, and a collision takes some thirty of them.
inline void LogCell::put(std::string_view text) {
    if (size_ + text.size() > text_.size()) text_.resize(2 * (size_ + text.size()));
    std::ranges::copy(text, text_.data() + size_);
    size_ += text.size();
}

void LogCell::on_start(const Snapshot& state) {
    size_ = 0;
    put(is_csv_ ? "\"[" : "[");
    if (std::exchange(dimensions_, state.scene().dimensions()) == state.scene().dimensions())
        return;
    columns_.clear();
    for (const std::string& name : collision_columns(dimensions_)) {
        columns_.push_back({(columns_.empty() ? '{' : ',') + quoted(name) + ':'});
    }
}

void LogCell::append(Column& column, std::string_view value) {
    put(column.lead_in);
    put(value);
}

void LogCell::append_text(Column& column, std::string_view text) {
    const auto is_plain = [](char letter) {
        return letter > '"' && letter <= '~' && letter != '\\';
    };
    if (!std::ranges::all_of(text, is_plain)) return append(column, quoted(text));
    put(column.lead_in);
    is_csv_ ? put("\"\"") : put("\"");
    put(text);
    is_csv_ ? put("\"\"") : put("\"");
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
        if (text_[size_ - 1] == '}') put(",");
        auto column = columns_.begin();
        append(*column++, collision.time);
        append(*column++, std::to_string(collision.impact));
        append_text(*column++, name_of(collision.kind));
        append_text(*column++, scene.bodies.ids[collision.a]);
        append_text(*column++, partner_id(scene, collision));
        for (const double number : numbers_of(collision, dimensions_)) append(*column++, number);
        put("}");
    }
    if (size_ > most_bytes) {
        throw RunError("the log is longer than the limit of " + std::to_string(most_bytes >> 20) +
                       " MiB for a cell; keep it with --collisions PATTERN");
    }
}

std::string_view LogCell::finish() {
    put(is_csv_ ? "]\"" : "]");
    return {text_.data(), size_};
}

}  // namespace carom
