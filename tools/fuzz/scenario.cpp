// Any bytes must load as a scenario or be refused with an InputError. The text after a form feed is
// a `--set`.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "carom/io/json/parser.hpp"
#include "carom/io/scenario/load.hpp"
#include "carom/io/scenario/scenario_schema.hpp"

namespace {

/// A large layout is legal, but would take the fuzzer's time.
bool is_small(const carom::LayoutSpec& layout) {
    static constexpr std::uint64_t most = 12;
    return std::visit(
        [](const auto& spec) {
            if constexpr (requires { spec.count; }) return spec.count <= most;
            if constexpr (requires { spec.rows <= most; }) return spec.rows <= most;
            if constexpr (requires { spec.cells; }) {
                return std::ranges::all_of(spec.cells,
                                           [](std::uint64_t cells) { return cells < 4; });
            }
            return true;
        },
        layout.type);
}

/// What the forms write, the parser must take.
void require_json(const carom::Scenario& scenario) {
    try {
        (void)carom::parse_json(json_text(carom::schema::scenario()->write(scenario, 3)),
                                "written");
    } catch (const carom::InputError& error) {
        if (!error.problems().front().message.starts_with("duplicate key")) std::abort();
    }
}

/// The fuzzer has no business with this machine's files.
bool may_name_outside_file(std::string_view input) {
    return std::ranges::any_of(std::array{"\"/", "=/", "\\/", "..", "\"-\"", "=-"},
                               [&](const char* text) { return input.find(text) != input.npos; });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string input(data, data + size);
    if (may_name_outside_file(input)) return 0;
    const std::size_t feed = input.find('\f');
    try {
        std::vector<carom::Override> overrides;
        if (feed != std::string::npos) overrides = {carom::parse_override(input.substr(feed + 1))};
        carom::TextSource text("fuzzed", input.substr(0, feed));
        carom::ScenarioFile file = read_scenario(text, {}, carom::ExpectBlock::read);
        if (!std::ranges::all_of(file.scenario.layouts, is_small)) return 0;

        for (const auto& change : overrides) apply_override(change, file.scenario, file.reading);
        require_json(file.scenario);
        if (!std::ranges::all_of(file.scenario.layouts, is_small)) return 0;
        (void)build_scenario(std::move(file));
    } catch (const carom::InputError& error) {
        if (error.problems().empty()) std::abort();
    }
    return 0;
}
