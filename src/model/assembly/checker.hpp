#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/model/material.hpp"
#include "carom/model/problem.hpp"
#include "carom/model/vector_spec.hpp"

namespace carom::assembly {

/// A place in the scenario, such as layouts[0].body.mass. It becomes text only if there is a
/// problem to report, and it does not own its words.
class KeyPath {
public:
    KeyPath() = default;
    KeyPath(const char* key) : list_(key) {}
    KeyPath(const char* list, std::size_t index) : list_(list), index_(index) {}

    /// At most two keys may follow the first.
    [[nodiscard]] KeyPath operator/(const char* key) const {
        KeyPath longer = *this;
        (key_ == nullptr ? longer.key_ : longer.inner_key_) = key;
        return longer;
    }

    [[nodiscard]] std::string text() const;

private:
    const char* list_ = "";
    std::optional<std::size_t> index_;
    const char* key_ = nullptr;
    const char* inner_key_ = nullptr;
};

/// The values that a number may take.
enum class Range : std::uint8_t { any, positive, not_negative, fraction };

/// Checks values and collects the problems. Each check says whether the value is sound.
class Checker {
public:
    /// On a table, a vector may have two numbers as well as three.
    Checker(int dimensions, bool on_table, KeyPath source_of_dimensions)
        : dimensions_(dimensions), on_table_(on_table), source_(source_of_dimensions) {}

    /// Always false. Throws InputError once there are too many problems to be of use.
    bool fail(const KeyPath& path, std::string message);

    [[nodiscard]] std::size_t problem_count() const { return problems_.size(); }
    void throw_problems();

    bool number(double value, Range range, const KeyPath& path);

    /// An absent number is sound.
    template <class Optional>
    bool if_given(const Optional& value, Range range, const KeyPath& path) {
        return !value || number(*value, range, path);
    }

    bool required(const std::optional<double>& value, Range range, const KeyPath& path);

    bool restitution(const Restitution& given, const KeyPath& path);

    /// The material keys of the body or wall at `path`.
    void material(const WallMaterial& given, const KeyPath& path);

    /// An absent vector is sound.
    bool vector(const VectorSpec& vector, const KeyPath& path);
    bool required(const VectorSpec& vector, const KeyPath& path);
    bool spin(const VectorSpec& spin, const KeyPath& path);

    /// Reports that what a value is, such as "has 3 numbers", belongs to the other dimension.
    bool wrong_dimensions(const KeyPath& path, const std::string& what);

private:
    bool magnitude(const VectorSpec& vector, const KeyPath& path);

    int dimensions_;
    bool on_table_;
    KeyPath source_;
    std::vector<Problem> problems_;
};

[[nodiscard]] std::string quoted_id(std::string_view id);

}  // namespace carom::assembly
