#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/engine/observer.hpp"

/// The columns of trajectories and logs: their names, and what goes in them.
namespace carom {

/// A group of a trajectory's columns.
enum class Field : std::uint8_t {
    position,
    velocity,
    spin,
    orientation,
    unwrapped,
    radius,
    mass,
    state
};

/// In the order of `Field`.
inline constexpr std::array<std::string_view, 8> field_names{
    "position", "velocity", "spin", "orientation", "unwrapped", "radius", "mass", "state"};

/// Position and velocity; spin on a table; spin and orientation where a body is not a ball.
[[nodiscard]] std::vector<Field> default_fields(const Scene& scene);

[[nodiscard]] std::vector<std::string> columns_of(std::span<const Field> fields, int dimensions);

/// The few numbers of one field, or of one collision.
class Numbers {
public:
    void add(double value) { values_[count_++] = value; }
    void add(Vec3 vector, int dimensions) {
        for (int axis = 0; axis < dimensions; ++axis) add(vector[axis]);
    }

    [[nodiscard]] const double* begin() const { return values_.data(); }
    [[nodiscard]] const double* end() const { return values_.data() + count_; }

private:
    std::array<double, 8> values_;
    std::size_t count_ = 0;
};

/// In the order of the field's columns. `state` is text, and has none.
[[nodiscard]] Numbers numbers_of(Field field, const Scene& scene, BodyIndex body,
                                 const BodyState& state);

/// The columns of a collision log that follow `t,impact,kind,a,b`, and their values.
[[nodiscard]] std::vector<std::string> contact_columns(int dimensions);
[[nodiscard]] Numbers numbers_of(const Collision& collision, int dimensions);

/// The id of the body or wall that is the `b` of a collision.
[[nodiscard]] std::string partner_id(const Scene& scene, const Collision& collision);

[[nodiscard]] std::vector<std::string> collision_columns(int dimensions);
[[nodiscard]] std::vector<std::string> totals_columns(int dimensions);

/// Every column that carom writes in any of these tables.
[[nodiscard]] const std::vector<std::string>& known_columns();

}  // namespace carom
