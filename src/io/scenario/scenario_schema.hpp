#pragma once

#include <string_view>

#include "carom/io/scenario/schema.hpp"
#include "carom/model/scenario.hpp"

/// The schemas of a scenario and of its larger parts. Those returned by reference are made once.
namespace carom::schema {

/// The version of the scenario format that this release reads and writes.
inline constexpr int scenario_version = 1;

[[nodiscard]] const SchemaOf<Scenario>& scenario();
[[nodiscard]] const SchemaOf<BodySpec>& body();
[[nodiscard]] const SchemaOf<Shape>& shape();
[[nodiscard]] const SchemaOf<Expectation>& expectation();

[[nodiscard]] SchemaOf<Settings> simulation();
[[nodiscard]] SchemaOf<BoundsSpec> bounds();
[[nodiscard]] SchemaOf<std::vector<WallSpec>> wall_list();
[[nodiscard]] SchemaOf<PairSpec> material_pair();
[[nodiscard]] SchemaOf<LayoutSpec> layout();
[[nodiscard]] SchemaOf<TableSpec> table();
[[nodiscard]] SchemaOf<ActionSpec> action();

/// Throws InputError for a later version, whose other keys may mean anything.
void read_version(const Input& input);

}  // namespace carom::schema
