#pragma once

#include <string_view>

#include "carom/io/scenario/form.hpp"
#include "carom/model/scenario.hpp"

/// The forms of a scenario and of its larger parts. Those returned by reference are made once.
namespace carom::forms {

/// The version of the scenario format that this release reads and writes.
inline constexpr int scenario_version = 1;

[[nodiscard]] const FormOf<Scenario>& scenario();
[[nodiscard]] const FormOf<BodySpec>& body();
[[nodiscard]] const FormOf<Shape>& shape();
[[nodiscard]] const FormOf<Expectation>& expectation();

[[nodiscard]] FormOf<Settings> simulation();
[[nodiscard]] FormOf<BoundsSpec> bounds();
[[nodiscard]] FormOf<std::vector<WallSpec>> wall_list();
[[nodiscard]] FormOf<LayoutSpec> layout();
[[nodiscard]] FormOf<TableSpec> table();
[[nodiscard]] FormOf<ActionSpec> action();

/// Throws InputError for a later version, whose other keys may mean anything.
void read_version(const Input& input);

}  // namespace carom::forms
