#include "carom/io/scenario/source_map.hpp"

#include <algorithm>
#include <span>

#include "carom/io/scenario/override.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

/// An outline takes about 1 kB.
constexpr std::size_t outlined_bodies = 10'000;

/// The objects of `json`, with everything else reduced to its position.
Json outline_of(const Json& json) {
    Json outline{{}, json.position};
    if (json.object() == nullptr) return outline;
    for (const JsonMember& member : *json.object())
        outline.add(member.key, outline_of(member.value));
    return outline;
}

const Json* written_part(const Json& json, const PathStep& step) {
    if (const Json::Array* array = json.array()) {
        return step.index && *step.index < array->size() ? &(*array)[*step.index] : nullptr;
    }
    if (const Json* exact = json.find(step.name)) return exact;
    if (json.object() == nullptr) return nullptr;
    const std::string_view name = step.name;
    for (const JsonMember& member : *json.object()) {
        if (find_word(member.key, {&name, 1})) return &member.value;
    }
    return nullptr;
}

TextPosition nearest_position(const Json& json, std::span<const PathStep> steps) {
    const Json* part = steps.empty() ? nullptr : written_part(json, steps.front());
    return part == nullptr ? json.position : nearest_position(*part, steps.subspan(1));
}

}  // namespace

bool lies_within(std::string_view path, std::string_view outer) {
    if (!path.starts_with(outer)) return false;
    return path.size() == outer.size() || path[outer.size()] == '.' || path[outer.size()] == '[';
}

bool concerns(std::string_view path, std::string_view value_path) {
    const bool is_section = path.find('.') == std::string_view::npos && path != "gravity";
    return lies_within(path, value_path) || (!is_section && lies_within(value_path, path));
}

void SourceMap::add_body(const Json& body) {
    if (first_bodies_.size() < outlined_bodies) {
        first_bodies_.push_back(outline_of(body));
    } else {
        later_bodies_.push_back(body.position);
    }
}

void SourceMap::add_override(std::string path, std::string origin) {
    overridden_.push_back({std::move(path), std::move(origin)});
}

TextPosition SourceMap::position_of(const std::string& path) const {
    std::vector<PathStep> steps;
    try {
        steps = parse_path(path, file);
    } catch (const InputError&) {  // an empty path, or an id in it that is not quoted
        return document_.position;
    }
    if (steps.size() >= 2 && steps[0].name == "bodies" && steps[1].index) {
        const std::size_t index = *steps[1].index;
        if (index < first_bodies_.size()) {
            return nearest_position(first_bodies_[index], std::span(steps).subspan(2));
        }
        const std::size_t later = index - first_bodies_.size();
        if (later < later_bodies_.size()) return later_bodies_[later];
    }
    return nearest_position(document_, steps);
}

Problem SourceMap::locate(Problem problem) const {
    if (!problem.file.empty()) return problem;
    const auto last =
        std::find_if(overridden_.rbegin(), overridden_.rend(),
                     [&](const auto& value) { return concerns(problem.path, value.path); });
    if (last != overridden_.rend()) {
        problem.file = last->origin;
        return problem;
    }
    const TextPosition position = position_of(problem.path);
    problem.file = file;
    problem.line = position.line;
    problem.column = position.column;
    return problem;
}

}  // namespace carom
