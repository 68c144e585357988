#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "carom/io/scenario/schema.hpp"
#include "carom/model/scenario.hpp"

/// The schemas of numbers, text and vectors.
namespace carom::schema {

/// These four read any finite number. Their ranges are for the JSON Schema: `build_scene` enforces
/// them, since a scenario may also be made in code.
[[nodiscard]] SchemaOf<double> number();
[[nodiscard]] SchemaOf<double> positive();
[[nodiscard]] SchemaOf<double> not_negative();
[[nodiscard]] SchemaOf<double> zero_to_one();

/// For what `build_scene` may never see: the shapes of a query, and expectations.
[[nodiscard]] SchemaOf<double> checked_not_negative();

/// A time, or "rest".
[[nodiscard]] SchemaOf<double> time_or_rest();

/// Degrees, or "random".
[[nodiscard]] SchemaOf<double> angle_or_random();

/// `[w, x, y, z]`, an axis and an angle, or "random".
[[nodiscard]] SchemaOf<OrientationSpec> orientation();

[[nodiscard]] SchemaOf<std::uint64_t> count();
[[nodiscard]] SchemaOf<std::uint32_t> small_count();
[[nodiscard]] SchemaOf<bool> flag();

/// Empty text counts as left out.
[[nodiscard]] SchemaOf<std::string> text();

/// Text that must not be empty.
[[nodiscard]] SchemaOf<std::string> id();

/// A number, or "fitted".
[[nodiscard]] SchemaOf<Friction> friction();

[[nodiscard]] SchemaOf<VectorSpec> vector();
[[nodiscard]] SchemaOf<VectorSpec> vector_or_number();

/// One for every axis, or a list with one for each.
[[nodiscard]] SchemaOf<std::vector<bool>> flag_per_axis();
[[nodiscard]] SchemaOf<std::vector<std::uint64_t>> count_per_axis();

[[nodiscard]] Json any_of(std::initializer_list<Json> schemas);
[[nodiscard]] Json list_json_schema(Json item, std::size_t least, std::size_t most);
[[nodiscard]] Json numbers_json(std::span<const double> numbers);
[[nodiscard]] Json vector_json(Vec3 vector, int dimensions);

}  // namespace carom::schema
