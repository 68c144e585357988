#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "carom/io/scenario/form.hpp"
#include "carom/model/scenario.hpp"

/// The forms of numbers, text and vectors.
namespace carom::forms {

/// These four read any finite number. Their ranges are for the schema: `build_scene` enforces them,
/// since a scenario may also be made in code.
[[nodiscard]] FormOf<double> number();
[[nodiscard]] FormOf<double> positive();
[[nodiscard]] FormOf<double> not_negative();
[[nodiscard]] FormOf<double> zero_to_one();

/// For what `build_scene` may never see: the shapes of a query, and expectations.
[[nodiscard]] FormOf<double> checked_not_negative();

/// A time, or "rest".
[[nodiscard]] FormOf<double> time_or_rest();

[[nodiscard]] FormOf<std::uint64_t> count();
[[nodiscard]] FormOf<std::uint32_t> small_count();
[[nodiscard]] FormOf<bool> flag();

/// Empty text counts as left out.
[[nodiscard]] FormOf<std::string> text();

/// Text that must not be empty.
[[nodiscard]] FormOf<std::string> id();

/// A number, or "fitted".
[[nodiscard]] FormOf<Friction> friction();

[[nodiscard]] FormOf<VectorSpec> vector();
[[nodiscard]] FormOf<VectorSpec> vector_or_number();

/// One for every axis, or a list with one for each.
[[nodiscard]] FormOf<std::vector<bool>> flag_per_axis();
[[nodiscard]] FormOf<std::vector<std::uint64_t>> count_per_axis();

[[nodiscard]] Json any_of(std::initializer_list<Json> schemas);
[[nodiscard]] Json list_schema(Json item, std::size_t least, std::size_t most);
[[nodiscard]] Json numbers_json(std::span<const double> numbers);
[[nodiscard]] Json vector_json(Vec3 vector, int dimensions);

}  // namespace carom::forms
