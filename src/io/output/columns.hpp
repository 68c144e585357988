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

/// A group of a trajectory's columns: its place in the table of fields in columns.cpp.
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

/// As `--fields` takes them, by `Field`.
extern const std::span<const std::string_view> field_names;

/// Its name, type and width in extended XYZ.
[[nodiscard]] std::string_view xyz_property_of(Field field);

/// Position and velocity; spin on a table; spin and orientation where a body is not a ball.
[[nodiscard]] std::vector<Field> default_fields(const Scene& scene);

[[nodiscard]] std::vector<std::string> columns_of(std::span<const Field> fields, int dimensions);

/// The few numbers of one field, or of one row of another table.
class Numbers {
public:
    explicit Numbers(int dimensions) : dimensions_(dimensions) {}

    [[nodiscard]] int dimensions() const { return dimensions_; }

    void add(double value) { values_.at(count_++) = value; }
    void add(Vec3 vector) {
        for (int axis = 0; axis < dimensions_; ++axis) add(vector[axis]);
    }

    [[nodiscard]] const double* begin() const { return values_.data(); }
    [[nodiscard]] const double* end() const { return values_.data() + count_; }

private:
    std::array<double, 12> values_;
    int dimensions_;
    std::size_t count_ = 0;
};

/// In the order of the field's columns. `state` is text, and has none.
[[nodiscard]] Numbers numbers_of(Field field, const Scene& scene, BodyIndex body,
                                 const BodyState& state);

// Each other table has some columns that name its row, and then those of `numbers_of`.

/// The columns of a collision log that follow `t,impact,kind,a,b`.
[[nodiscard]] std::vector<std::string> contact_columns(int dimensions);
[[nodiscard]] std::vector<std::string> collision_columns(int dimensions);
[[nodiscard]] Numbers numbers_of(const Collision& collision, int dimensions);

/// Between `t` and `collisions`.
[[nodiscard]] std::vector<std::string> totals_columns(int dimensions);
[[nodiscard]] Numbers numbers_of(const Totals& totals, int dimensions);

/// After `t,a,b`.
[[nodiscard]] std::vector<std::string> contact_force_columns(int dimensions);
[[nodiscard]] Numbers numbers_of(const ContactForce& contact, int dimensions);

/// A row of `--loads`: the mean force on a wall or a static body.
struct Load {
    Vec3 force;
};

/// After `t,id`.
[[nodiscard]] std::vector<std::string> load_columns(int dimensions);
[[nodiscard]] Numbers numbers_of(const Load& load, int dimensions);

/// The id of the body or wall that is the `b` of a Collision or a ContactForce.
template <class Pair>
[[nodiscard]] std::string partner_id(const Scene& scene, const Pair& pair) {
    return pair.kind == CollisionKind::body ? scene.bodies.ids[pair.b] : scene.walls[pair.b].id;
}

/// Every column that carom writes in any of these tables.
[[nodiscard]] const std::vector<std::string>& known_columns();

}  // namespace carom
