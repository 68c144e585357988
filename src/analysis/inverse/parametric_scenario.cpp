#include "carom/analysis/inverse/parametric_scenario.hpp"

#include <algorithm>

#include "carom/analysis/scenario_variant.hpp"
#include "carom/io/scenario/write.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/math/random.hpp"
#include "carom/model/build.hpp"

namespace carom::inversion {
namespace {

/// Ranges in which this many random points are all invalid are taken for a mistake.
constexpr int tries_for_a_valid_scene = 256;

/// A path may go by ids, indices and loose spellings. Rather than follow it a second way, we set it
/// to each of these, which any key that takes a real number can read, and see what changes.
constexpr double one_probe = 0.25;
constexpr double other_probe = 0.5;

std::vector<Override> changes_for(std::span<const Unknown> unknowns,
                                  std::span<const double> values) {
    std::vector<Override> changes;
    for (std::size_t index = 0; index < values.size(); ++index) {
        changes.push_back(unknowns[index].change);
        changes.back().value = {values[index]};
    }
    return changes;
}

Json written_with(const ScenarioFile& file, std::span<const Unknown> unknowns,
                  std::span<const double> values) {
    return scenario_json(ScenarioVariant().make(file, {changes_for(unknowns, values)}));
}

/// Where two documents of one shape first differ in a number, and what a third has there.
struct ChangedNumber {
    double before;
    const Json* in_third;
    const Json::Array* in_list = nullptr;  ///< the third's list, if the number is an item of one
};

std::optional<ChangedNumber> changed_number(const Json& before, const Json& after,
                                            const Json* third) {
    if (before.number() != nullptr && after.number() != nullptr) {
        if (*before.number() == *after.number()) return std::nullopt;
        return ChangedNumber{*before.number(), third};
    }
    if (before.object() != nullptr) {
        for (const JsonMember& member : *before.object()) {
            const Json* twin = after.find(member.key);
            if (twin == nullptr) continue;
            const Json* other = third != nullptr ? third->find(member.key) : nullptr;
            if (const auto found = changed_number(member.value, *twin, other)) return found;
        }
    }
    if (before.array() == nullptr || after.array() == nullptr) return std::nullopt;
    const Json::Array* others = third != nullptr ? third->array() : nullptr;
    for (std::size_t at = 0; at < std::min(before.array()->size(), after.array()->size()); ++at) {
        const Json* other = others != nullptr && at < others->size() ? &(*others)[at] : nullptr;
        auto found = changed_number((*before.array())[at], (*after.array())[at], other);
        if (!found) continue;
        if (found->in_third == other) found->in_list = others;
        return found;
    }
    return std::nullopt;
}

/// A vector is written as a list even if a path speaks of its length or its angle. Absent if `part`
/// is neither.
std::optional<double> polar_part(const Json::Array& list, std::string_view part) {
    Vec3 vector;
    for (int axis = 0; axis < std::min<std::ptrdiff_t>(std::ssize(list), 3); ++axis) {
        if (list[axis].number() != nullptr) vector[axis] = *list[axis].number();
    }
    if (same_word(part, "angle_deg")) return VectorSpec(vector).angle_deg();
    if (same_word(part, "speed") || same_word(part, "distance")) return length(vector);
    return std::nullopt;
}

/// Whether the unknown at `index` still sets a number once all of them have been applied.
bool takes_effect(const ScenarioFile& file, std::span<const Unknown> unknowns, std::size_t index) {
    std::vector<double> values(unknowns.size(), one_probe);
    const Json before = written_with(file, unknowns, values);
    values[index] = other_probe;
    return changed_number(before, written_with(file, unknowns, values), nullptr).has_value();
}

/// Throws the file's own faults, such as a misspelt key, which no values can mend.
ScenarioFile legible(ScenarioFile file) {
    note_mixed_shapes(file.scenario, file.reading);
    file.reading.shape_dimensions = {};
    if (!file.reading.problems.empty()) (void)build_scenario(file);
    return file;
}

}  // namespace

bool is_same_number(const ScenarioFile& file, const Override& a, const Override& b) {
    const std::vector<Unknown> forwards{{a}, {b}};
    const std::vector<Unknown> backwards{{b}, {a}};
    return !takes_effect(file, forwards, 0) && !takes_effect(file, backwards, 0);
}

std::optional<double> written_value(const ScenarioFile& file, const Override& path) {
    const std::vector<Unknown> unknown{{path}};
    const Json own = scenario_json(file.scenario);
    const auto found = changed_number(written_with(file, unknown, {&one_probe, 1}),
                                      written_with(file, unknown, {&other_probe, 1}), &own);
    if (found && found->in_list != nullptr) {
        if (const auto part = polar_part(*found->in_list, path.steps.back().name)) return part;
    }
    if (!found || found->before != one_probe || found->in_third == nullptr) return std::nullopt;
    const double* number = found->in_third->number();
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

ParametricScenario::ParametricScenario(ScenarioFile base, std::vector<Unknown> unknowns)
    : base_(legible(std::move(base))), unknowns_(std::move(unknowns)) {
    reference_values_ = find_valid_values();
    refuse_idle_paths();

    ScenarioFile file = base_;
    file.scenario = with(reference_values_);
    reference_ = build_scenario(std::move(file));

    for (const Unknown& unknown : unknowns_) {
        const std::optional<double> own = written_value(base_, unknown.change);
        const double share = own ? (*own - unknown.low) / (unknown.high - unknown.low) : 0.5;
        first_guess_.push_back(share >= 0 && share <= 1 ? share : 0.5);
    }
}

Scenario ParametricScenario::with(std::span<const double> values) const {
    ScenarioVariant variant;
    return std::move(variant.make(base_, {changes_for(unknowns_, values)}));
}

std::optional<double> ParametricScenario::default_value(const Override& path) const {
    constexpr bool list_bodies = true;
    TextSource text(base_.source.file, scenario_text(with(reference_values_), list_bodies));
    try {
        return written_value(read_scenario(text), path);
    } catch (const InputError&) {
        return std::nullopt;  // the path leads into a layout, and the bodies are now listed
    }
}

std::vector<double> ParametricScenario::find_valid_values() const {
    Random random(seed());
    std::vector<Problem> problems;
    Point point(unknowns_.size());
    Scene scene;
    for (int tries = 0; tries < tries_for_a_valid_scene; ++tries) {
        for (double& share : point) share = random.uniform();
        std::vector<double> values = values_at(unknowns_, point);
        try {
            build_scene(with(values), scene);
            return values;
        } catch (const InputError& error) {
            problems = error.problems();
        }
    }
    for (Problem& problem : problems) {
        if (!problem.file.empty()) continue;
        const auto is_cause = [&](const Unknown& unknown) {
            return concerns(problem.path, unknown.change.path);
        };
        const auto cause = std::ranges::find_if(unknowns_, is_cause);
        if (cause == unknowns_.end()) {
            problem = base_.source.locate(std::move(problem));
        } else {
            problem.file = cause->change.origin;
        }
    }
    problems.back().message += " (no values that were tried give a valid scene)";
    throw InputError(std::move(problems));
}

void ParametricScenario::refuse_idle_paths() const {
    for (std::size_t index = 0; index < unknowns_.size(); ++index) {
        const Override& change = unknowns_[index].change;
        if (same_word(change.steps.front().name, "expect")) {
            throw InputError(
                Problem{change.path, "`expect` does not change the run", change.origin});
        }
        if (takes_effect(base_, unknowns_, index)) continue;
        throw InputError(Problem{
            change.path, "this is not a number, changes nothing, or a later option takes its place",
            change.origin});
    }
}

}  // namespace carom::inversion
