#include "carom/analysis/check/baseline.hpp"

#include <algorithm>

#include "carom/io/text/spelling.hpp"

namespace carom {

std::string baseline_path(const std::string& scenario_path) {
    const std::size_t dot = scenario_path.rfind('.');
    const bool is_json = dot != std::string::npos && same_word(scenario_path.substr(dot), ".json");
    return scenario_path.substr(0, is_json ? dot : std::string::npos).append(baseline_suffix);
}

bool starts_as_baseline(std::string_view text) {
    return text.starts_with('{') && without_spaces(text.substr(1)).starts_with(R"("baseline")");
}

std::vector<std::string> BaselineHeader::frame_columns() const {
    return columns_of(fields, dimensions);
}

/// The number of the impact comes last: it is the least telling of the ways in which two differ.
std::vector<std::string> BaselineHeader::log_columns() const {
    std::vector<std::string> columns = contact_columns(dimensions);
    columns.insert(columns.begin(), "kind");
    columns.emplace_back("impact");
    return columns;
}

Interests BaselineHeader::interests() const {
    return {.frames = true,
            .impacts = true,
            .ball_orientations = std::ranges::count(fields, Field::orientation) > 0};
}

BaselineReader::BaselineReader(std::unique_ptr<TextSource> text)
    : source_(std::move(text)), records_(*source_) {
    read_header();
    frame_width_ = header_.frame_columns().size();
    contact_columns_ = contact_columns(header_.dimensions);
    advance();
}

void BaselineReader::read_header() {
    record_ = records_.next().value_or(Json{});
    if (record_.find("baseline") == nullptr) refuse("this is not a baseline", record_.position);
    if (const double version = number_in(member("baseline")); version != baseline_version) {
        refuse("the baseline has format version " + number_text(version) +
                   ", and this carom reads version " + std::to_string(baseline_version),
               record_.position);
    }
    const auto whole = [&](std::string_view key, double least, double most) {
        const double value = number_in(member(key));
        if (value < least || value > most)
            refuse(std::string(key) + " is out of range", member(key).position);
        return static_cast<int>(value);
    };
    header_.numerics = whole("numerics", 0, std::numeric_limits<int>::max());
    header_.dimensions = whole("dimensions", 2, 3);

    const Json& fields = member("fields");
    if (fields.array() == nullptr) refuse("expected a list of fields", fields.position);
    for (const Json& name : *fields.array()) {
        const auto field =
            static_cast<Field>(find_word(text_in(name), field_names).value_or(field_names.size()));
        if (field >= Field::state)
            refuse("unknown field " + in_quotes(text_in(name)), name.position);
        header_.fields.push_back(field);
    }
    if (const Json* interval = record_.find("sample_interval")) {
        header_.sample_interval = number_in(*interval);
        if (*header_.sample_interval <= 0)
            refuse("the interval must be positive", interval->position);
    }
}

void BaselineReader::advance() {
    std::optional<Json> next = records_.next();
    if (!next) refuse("the baseline is cut off after this line", record_.position);
    record_ = std::move(*next);

    if (record_.find("end") != nullptr) {
        if (const auto extra = records_.next())
            refuse("the baseline goes on after its end", extra->position);
        time_ = infinity;
        return;
    }
    const double time = number_in(member("t"));
    if (time < time_) refuse("time goes back", record_.position);
    time_ = time;
}

void BaselineReader::take(const RowSink& frames, const RowSink& collisions) {
    if (record_.find("bodies") == nullptr) {
        collisions(collision_row());
        advance();
        return;
    }
    const double time = time_;
    for (; time_ == time && record_.find("bodies") != nullptr; advance())
        take_bodies(member("bodies"));
    for (TableRow& body : bodies_) {
        body.time = time;
        frames(body);
    }
}

void BaselineReader::take_bodies(const Json& bodies) {
    if (bodies.object() == nullptr) refuse("expected bodies by their ids", bodies.position);
    for (const JsonMember& body : *bodies.object()) {
        if (body.value.is_null()) {
            drop_body(body);
            continue;
        }
        const Json::Array* numbers = body.value.array();
        if (numbers == nullptr || numbers->size() != frame_width_) {
            refuse("expected " + std::to_string(frame_width_) + " numbers", body.value.position);
        }
        const auto [place, is_new] = places_.try_emplace(body.key, bodies_.size());
        if (is_new) bodies_.push_back({.id = body.key});
        std::vector<TableRow::Cell>& cells = bodies_[place->second].cells;
        cells.clear();
        for (const Json& number : *numbers) cells.emplace_back(number_in(number));
    }
}

void BaselineReader::drop_body(const JsonMember& body) {
    const auto gone = places_.extract(body.key);
    if (!gone) refuse("no frame before this has the body " + in_quotes(body.key), body.position);
    std::swap(bodies_[gone.mapped()], bodies_.back());
    bodies_.pop_back();
    if (gone.mapped() < bodies_.size()) places_[bodies_[gone.mapped()].id] = gone.mapped();
}

TableRow BaselineReader::collision_row() const {
    TableRow row{.time = time_, .id = text_in(member("a")), .partner = text_in(member("b"))};
    row.cells.emplace_back(text_in(member("kind")));
    for (const std::string& column : contact_columns_)
        row.cells.emplace_back(number_in(member(column)));
    row.cells.emplace_back(number_in(member("impact")));
    return row;
}

const Json& BaselineReader::member(std::string_view key) const {
    const Json* found = record_.find(key);
    if (found == nullptr) refuse("the line has no " + in_quotes(key), record_.position);
    return *found;
}

double BaselineReader::number_in(const Json& json) const {
    if (const std::uint64_t* large = json.large()) return static_cast<double>(*large);
    if (json.number() == nullptr || !std::isfinite(*json.number()))
        refuse("expected a finite number", json.position);
    return *json.number();
}

const std::string& BaselineReader::text_in(const Json& json) const {
    if (json.text() == nullptr) refuse("expected text", json.position);
    return *json.text();
}

void BaselineReader::refuse(const std::string& message, TextPosition position) const {
    throw InputError(Problem{.message = message + "; `carom check --update` writes a new one",
                             .file = source_->name(),
                             .line = position.line,
                             .column = position.column});
}

}  // namespace carom
