#pragma once

#include <vector>

#include "carom/io/scenario/form.hpp"
#include "carom/model/expectation.hpp"

/// The forms of the single values within an `expect` block.
namespace carom::forms {

/// A number, a range, or null for anything.
[[nodiscard]] FormOf<ExpectedNumber> expected_number();

/// A list with one of those for each axis, or the polar form, or the lone number of a spin in 2D.
[[nodiscard]] FormOf<ExpectedVector> expected_vector();

/// An object whose keys are paths into the summary.
[[nodiscard]] FormOf<std::vector<ExpectedSummaryValue>> expected_summary();

}  // namespace carom::forms
