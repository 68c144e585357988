#include "carom/io/output/columns.hpp"

#include <algorithm>

namespace carom {
namespace {

using ColumnNames = std::vector<std::string>;

ColumnNames concatenated(std::initializer_list<ColumnNames> parts) {
    ColumnNames all;
    for (const ColumnNames& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

ColumnNames axis_columns(const std::string& before, const std::string& after, int dimensions) {
    ColumnNames names(dimensions, before);
    for (int axis = 0; axis < dimensions; ++axis) names[axis] += "xyz"[axis] + after;
    return names;
}

ColumnNames field_columns(Field field, int dimensions) {
    const bool flat = dimensions == 2;
    switch (field) {
        case Field::position: return axis_columns("", "", dimensions);
        case Field::velocity: return axis_columns("v", "", dimensions);
        case Field::spin: return flat ? ColumnNames{"omega"} : axis_columns("w", "", dimensions);
        case Field::orientation:
            return flat ? ColumnNames{"angle"} : ColumnNames{"qw", "qx", "qy", "qz"};
        case Field::unwrapped: return axis_columns("", "u", dimensions);
        default: return {std::string(field_names[static_cast<std::size_t>(field)])};
    }
}

}  // namespace

std::vector<Field> default_fields(const Scene& scene) {
    const bool all_balls = std::ranges::all_of(scene.kinds, &BodyKind::is_ball);
    std::vector fields{Field::position, Field::velocity};
    if (scene.table || !all_balls) fields.push_back(Field::spin);
    if (!all_balls) fields.push_back(Field::orientation);
    return fields;
}

std::vector<std::string> columns_of(std::span<const Field> fields, int dimensions) {
    ColumnNames names;
    for (const Field field : fields)
        names = concatenated({names, field_columns(field, dimensions)});
    return names;
}

Numbers numbers_of(Field field, const Scene& scene, BodyIndex body, const BodyState& state) {
    const int dimensions = scene.dimensions();
    const Quaternion& turn = state.orientation;
    Numbers numbers;
    switch (field) {
        case Field::position: numbers.add(state.position, dimensions); break;
        case Field::velocity: numbers.add(state.velocity, dimensions); break;
        case Field::spin:
            dimensions == 2 ? numbers.add(state.spin.z) : numbers.add(state.spin, dimensions);
            break;
        case Field::orientation:
            numbers.add(dimensions == 2 ? angle_about_z(turn) : turn.w);
            if (dimensions == 3) numbers.add({turn.x, turn.y, turn.z}, dimensions);
            break;
        case Field::unwrapped:
            numbers.add(state.position + product_by_axis(state.wraps, scene.space.period),
                        dimensions);
            break;
        case Field::radius: numbers.add(scene.kind_of(body).radius); break;
        case Field::mass: numbers.add(scene.kind_of(body).mass); break;
        case Field::state: break;
    }
    return numbers;
}

std::vector<std::string> contact_columns(int dimensions) {
    return concatenated({axis_columns("", "", dimensions), axis_columns("n", "", dimensions),
                         ColumnNames{"approach_speed", "impulse"}});
}

Numbers numbers_of(const Collision& collision, int dimensions) {
    Numbers numbers;
    numbers.add(collision.point, dimensions);
    numbers.add(collision.normal, dimensions);
    numbers.add(collision.approach_speed);
    numbers.add(collision.impulse);
    return numbers;
}

std::string partner_id(const Scene& scene, const Collision& collision) {
    return collision.kind == CollisionKind::body ? scene.bodies.ids[collision.b]
                                                 : scene.walls[collision.b].id;
}

std::vector<std::string> collision_columns(int dimensions) {
    return concatenated({{"t", "impact", "kind", "a", "b"}, contact_columns(dimensions)});
}

std::vector<std::string> totals_columns(int dimensions) {
    return concatenated({{"t", "kinetic", "potential", "energy"},
                         axis_columns("p", "", dimensions),
                         {"collisions"}});
}

const std::vector<std::string>& known_columns() {
    static const ColumnNames known = [] {
        ColumnNames names = concatenated({{"id"}, collision_columns(3), totals_columns(3)});
        for (std::size_t index = 0; index < field_names.size(); ++index) {
            const auto field = static_cast<Field>(index);
            names = concatenated({names, field_columns(field, 2), field_columns(field, 3)});
        }
        return names;
    }();
    return known;
}

}  // namespace carom
