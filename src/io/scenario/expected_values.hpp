#pragma once

#include <vector>

#include "carom/io/scenario/schema.hpp"
#include "carom/model/expectation.hpp"

/// The schemas of the single values within an `expect` block.
namespace carom::schema {

/// A number, a range, or null for anything.
[[nodiscard]] SchemaOf<ExpectedNumber> expected_number();

/// A list with one of those for each axis, or the polar form, or the lone number of a spin in 2D.
[[nodiscard]] SchemaOf<ExpectedVector> expected_vector();

/// An object whose keys are paths into the summary.
[[nodiscard]] SchemaOf<std::vector<ExpectedSummaryValue>> expected_summary();

}  // namespace carom::schema
