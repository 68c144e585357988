#include "carom/io/scenario/override.hpp"

#include <charconv>

#include "carom/io/json/parser.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

/// Just past the quote that closes the one at `start`, or npos.
std::size_t end_of_quotes(std::string_view text, std::size_t start) {
    for (std::size_t at = start + 1; at < text.size(); ++at) {
        if (text[at] == text[start]) return at + 1;
        if (text[at] == '\\' && text[start] == '"') ++at;
    }
    return std::string_view::npos;
}

bool opens_quoted_id(std::string_view text) {
    return text.starts_with("[\"") || text.starts_with("['");
}

/// Takes `[3]` or `["id"]` off the front of `rest`. Absent if it is neither.
std::optional<PathStep> take_bracketed_step(std::string_view& rest, const std::string& origin) {
    const bool is_id = opens_quoted_id(rest);
    const std::size_t close = is_id ? end_of_quotes(rest, 1) : rest.find(']');
    if (close >= rest.size() || rest[close] != ']') return std::nullopt;
    const std::string_view inside = rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);

    if (inside.starts_with('"')) return PathStep{*parse_json(inside, origin, 0).text(), {}};
    if (is_id) return PathStep{std::string(inside.substr(1, inside.size() - 2)), {}};
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(inside.data(), inside.data() + inside.size(), index);
    if (error != std::errc() || end != inside.data() + inside.size()) return std::nullopt;
    return PathStep{"", index};
}

std::optional<PathStep> take_named_step(std::string_view& rest, bool is_first) {
    if (!is_first && !rest.starts_with('.')) return std::nullopt;
    rest.remove_prefix(is_first ? 0 : 1);
    const std::string_view name = rest.substr(0, rest.find_first_of(".["));
    rest.remove_prefix(name.size());
    if (name.empty()) return std::nullopt;
    return PathStep{std::string(name), {}};
}

}  // namespace

std::vector<PathStep> parse_path(std::string_view text, const std::string& origin) {
    std::vector<PathStep> steps;
    std::string_view rest = without_spaces(text);
    do {
        std::optional<PathStep> step = rest.starts_with('[') ? take_bracketed_step(rest, origin)
                                                             : take_named_step(rest, steps.empty());
        if (!step || steps.size() == max_json_depth) {
            throw InputError(Problem{
                .message = in_quotes(text) + " is not a path such as simulation.timestep, " +
                           R"(bodies.cue.mass, bodies[0].position[1] or bodies["a.b"].radius)",
                .file = origin});
        }
        steps.push_back(std::move(*step));
    } while (!rest.empty());
    return steps;
}

Json parse_option_value(std::string_view text, const std::string& origin) {
    TextSource decoded(origin, std::string(without_spaces(text)));
    const std::string value(decoded.read());
    if (value.empty()) throw InputError(Problem{.message = "the value is missing", .file = origin});

    const bool must_be_json = value.find_first_of("[{\"") == 0;
    const bool may_be_json = must_be_json || value.find('/') == std::string::npos;
    try {
        if (!may_be_json) return {value};
        Json json = parse_json(value, origin, 0);
        // Words such as "inf" stay text, since they may be ids; as numbers they are still refused.
        return json.number() != nullptr && value[0] > '9' ? Json{value} : json;
    } catch (const InputError& error) {
        if (!must_be_json) return {value};
        throw InputError(Problem{
            .message = in_quotes(value) + " is not JSON: " + error.problems().front().message,
            .file = origin});
    }
}

Override make_override(std::string_view path, std::string_view value, const std::string& origin) {
    return {origin, std::string(path), parse_path(path, origin), parse_option_value(value, origin)};
}

std::pair<std::string_view, std::string_view> split_assignment(std::string_view assignment,
                                                               const std::string& origin) {
    for (std::size_t at = 0; at < assignment.size();) {
        if (assignment[at] == '=') {
            return {without_spaces(assignment.substr(0, at)), assignment.substr(at + 1)};
        }
        at = opens_quoted_id(assignment.substr(at)) ? end_of_quotes(assignment, at + 1) : at + 1;
    }
    throw InputError(
        Problem{.message = "expected PATH=VALUE, not " + in_quotes(assignment), .file = origin});
}

Override parse_override(std::string_view assignment) {
    const auto [path, value] = split_assignment(assignment, "--set");
    return make_override(path, value, "--set");
}

}  // namespace carom
