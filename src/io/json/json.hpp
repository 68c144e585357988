#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace carom {

/// Where something begins in a text, from 1; 0 where unknown. Columns count characters.
struct TextPosition {
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

struct JsonMember;

/// A JSON value that remembers where it was written. Members keep their order.
struct Json {
    using Array = std::vector<Json>;
    using Object = std::vector<JsonMember>;

    /// A list of three numbers.
    struct Triple {
        std::array<double, 3> numbers;
        TextPosition position;

        [[nodiscard]] Json unpacked() const;
    };

    /// A long list of those, as a mesh has, in a sixth of the memory of an Array. Only the lists of
    /// a scenario that have at least `fewest_triples` are held so.
    using Triples = std::vector<Triple>;
    static constexpr std::size_t fewest_triples = 256;

    /// A number is a double, unless it is whole, positive and too large for a double to hold
    /// exactly, as a seed may be. NaN, Infinity and 1e999 are parsed, so that they can be named.
    std::variant<std::monostate, bool, double, std::uint64_t, std::string, Array, Object, Triples>
        value;
    TextPosition position{};

    [[nodiscard]] bool is_null() const { return value.index() == 0; }

    /// Each of these is null if the value is of another type.
    [[nodiscard]] const bool* flag() const { return std::get_if<bool>(&value); }
    [[nodiscard]] const double* number() const { return std::get_if<double>(&value); }
    [[nodiscard]] const std::uint64_t* large() const { return std::get_if<std::uint64_t>(&value); }
    [[nodiscard]] const std::string* text() const { return std::get_if<std::string>(&value); }
    [[nodiscard]] const Array* array() const { return std::get_if<Array>(&value); }
    [[nodiscard]] const Object* object() const { return std::get_if<Object>(&value); }
    [[nodiscard]] const Triples* triples() const { return std::get_if<Triples>(&value); }

    /// The member with exactly this key, or null.
    [[nodiscard]] const Json* find(std::string_view key) const;

    /// Appends a member, and makes the value an object first if it is not one.
    Json& add(std::string key, Json member);
};

struct JsonMember {
    std::string key;
    Json value;
    TextPosition position{};  ///< of the key
};

/// A whole number, exactly.
[[nodiscard]] Json whole_json(std::uint64_t number);

/// Appends `json` on one line, with a space after each comma and colon.
void append_json(std::string& text, const Json& json);
[[nodiscard]] std::string json_text(const Json& json);

/// `json` laid out for people: what fits on a line stays on one. `indent` is that of its first
/// line.
[[nodiscard]] std::string indented_json_text(const Json& json, std::size_t indent = 0);

}  // namespace carom
