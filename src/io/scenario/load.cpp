#include "carom/io/scenario/load.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "carom/io/json/parser.hpp"
#include "carom/io/scenario/body_table.hpp"
#include "carom/io/scenario/expect_mismatches.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/build.hpp"
#include "carom/model/limits.hpp"
#include "carom/model/warnings.hpp"

namespace carom {
namespace {

/// Reads each listed body as soon as it is parsed, so that a million are never held as JSON.
class BodySink : public JsonSink {
public:
    explicit BodySink(ScenarioFile& file) : file_(file) {}

    std::vector<BodySpec> bodies;

    /// A later version is refused at once, before its keys are reported as unknown.
    void see_member(const std::string& key, const Json& value) override {
        if (!same_word(key, "version")) return;
        Reading later_only{file_.reading.file};
        schema::read_version(Input(value, later_only, "version"));
    }

    bool take_element(const std::string& key, const Json& element) override {
        if (!same_word(key, "bodies")) return false;
        const Input list(element, file_.reading, "bodies");
        const Input body = list.element(bodies.size(), element);
        if (bodies.size() == limits::bodies) {
            throw InputError(
                body.problem("more bodies than the limit of " + std::to_string(limits::bodies)));
        }
        // Each growth copies into fresh pages, which costs as much as reading; unused room is free.
        constexpr std::size_t many = 1 << 20;
        if (bodies.size() == bodies.capacity() && bodies.size() < many) {
            bodies.reserve(4 * bodies.size());
        }
        schema::body()->read(body, bodies.emplace_back());
        file_.source.add_body(element);
        return true;
    }

private:
    ScenarioFile& file_;
};

/// In the order of the file, with those of the options last.
[[noreturn]] void throw_in_order(std::vector<Problem> problems) {
    std::stable_sort(problems.begin(), problems.end(), [](const Problem& a, const Problem& b) {
        return std::tuple(a.line == 0, a.line, a.column) <
               std::tuple(b.line == 0, b.line, b.column);
    });
    throw InputError(std::move(problems));
}

void read_expect_block(const Json& document, ScenarioFile& file) {
    file.reading.wants_expect = true;
    file.reading.dimensions = dimensions_of(file.scenario);
    for (const JsonMember& member : *document.object()) {
        if (!same_word(member.key, "expect") || member.value.is_null()) continue;
        schema::expectation()->read(Input(member.value, file.reading, "expect"),
                                    file.scenario.expect.emplace());
    }
}

void read_document(TextSource& text, ExpectBlock expect, ScenarioFile& file) {
    BodySink sink(file);
    Json document = parse_json(text, file.reading.problems, sink);
    const Input input(document, file.reading);
    if (document.object() == nullptr) {
        input.expected("a scenario, which is an object with bodies or layouts");
        file.reading.finish();
    }
    schema::scenario()->read(input, file.scenario);
    file.scenario.bodies = std::move(sink.bodies);
    if (expect == ExpectBlock::read) read_expect_block(document, file);
    file.source.set_document(std::move(document));
}

/// What was wrong with a value no longer matters once an option has replaced it.
void override_file(const Override& change, ScenarioFile& file) {
    std::vector<Problem>& problems = file.reading.problems;
    const std::size_t earlier = problems.size();
    std::string destination;
    apply_override(change, file.scenario, file.reading, &destination);
    if (problems.size() > earlier) return;
    std::erase_if(problems, [&](const Problem& problem) {
        return problem.line > 0 && lies_within(problem.path, destination);
    });
    file.source.add_override(std::move(destination), change.origin);
}

/// Whether the scene's `problem` may only follow from a value that could not be read.
bool follows_from(const Problem& problem, const Problem& unread) {
    std::string_view path = unread.path;
    if (path.ends_with(".type")) path.remove_suffix(std::string_view(".type").size());
    if (const std::size_t shape = path.find(".shape."); shape != std::string_view::npos) {
        path = path.substr(0, shape + std::string_view(".shape").size());
    }
    return concerns(problem.path, path);
}

}  // namespace

void apply_override(const Override& change, Scenario& scenario, Reading& reading,
                    std::string* destination) {
    reading.file = change.origin;
    const int dimensions = reading.dimensions = dimensions_of(scenario);
    schema::scenario()->set({change.steps, destination, dimensions}, Input(change.value, reading),
                            scenario);
}

void note_mixed_shapes(const Scenario& scenario, Reading& reading) {
    const auto& [for_2d, for_3d] = reading.shape_dimensions;
    if (!for_2d && !for_3d) return;
    const std::optional<Problem>& mixed = dimensions_of(scenario) == 2 ? for_3d : for_2d;
    if (mixed) reading.problems.push_back(*mixed);
}

ScenarioFile read_scenario(TextSource& text, std::span<const Override> overrides,
                           ExpectBlock expect) {
    ScenarioFile file;
    file.source.file = file.reading.file = file.reading.beside = text.name();
    try {
        read_document(text, expect, file);
        for (const Override& change : overrides) override_file(change, file);
        flatten_file_layouts(file.scenario);
    } catch (const InputError& error) {
        std::vector<Problem>& problems = file.reading.problems;
        if (error.problems().front().path == "version") problems.clear();
        for (const Problem& last : error.problems()) problems.push_back(file.source.locate(last));
        throw_in_order(std::move(problems));
    }
    merge_like_warnings(file.reading.warnings);
    return file;
}

LoadedScenario build_scenario(ScenarioFile file) {
    std::vector<Problem>& problems = file.reading.problems;
    note_mixed_shapes(file.scenario, file.reading);

    LoadedScenario loaded;
    std::vector<Problem> found;
    try {
        build_scene(file.scenario, loaded.scene);
        if (file.scenario.expect) found = mismatches(*file.scenario.expect, loaded.scene);
    } catch (const InputError& error) {
        found = error.problems();
    }
    std::erase_if(found, [&](const Problem& problem) {
        return std::ranges::any_of(
            problems, [&](const Problem& unread) { return follows_from(problem, unread); });
    });
    for (Problem& problem : found) problems.push_back(file.source.locate(std::move(problem)));
    if (!problems.empty()) throw_in_order(std::move(problems));

    for (std::string& warning : file.reading.warnings) {
        loaded.scene.warnings.push_back(std::move(warning));
    }
    loaded.expect = std::move(file.scenario.expect);
    loaded.files = std::move(file.reading.files);
    loaded.source = std::move(file.source);
    return loaded;
}

LoadedScenario load_scenario(const std::string& path, std::span<const Override> overrides,
                             ExpectBlock expect) {
    TextSource text(path, max_scenario_bytes);
    LoadedScenario loaded = build_scenario(read_scenario(text, overrides, expect));
    loaded.files.insert(loaded.files.begin(), path);
    return loaded;
}

std::string scenario_schema() {
    Json definitions;
    const Json object = schema::scenario()->json_schema(definitions);
    Json schema = schema::literal(R"({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "carom scenario",
        "description": "Bodies, what surrounds them, and how to simulate them.",
        "anyOf": [{"required": ["bodies"]}, {"required": ["layouts"]}]
    })");
    for (const JsonMember& member : *object.object()) schema.add(member.key, member.value);
    return indented_json_text(schema.add("definitions", std::move(definitions))) + '\n';
}

}  // namespace carom
