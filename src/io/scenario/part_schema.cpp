#include "carom/io/scenario/part_schema.hpp"

#include <array>

#include "carom/io/scenario/mesh_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

/// The schema of shapes holds that of parts, so a part finds it only when it is used.
class InnerShapeSchema : public Schema<Shape> {
public:
    void read(const Input& input, Shape& value) const override { shape()->read(input, value); }

    [[nodiscard]] Json write(const Shape& value, int dimensions) const override {
        return shape()->write(value, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& /*definitions*/) const override {
        return literal(R"({"$ref": "#/definitions/shape"})");
    }

protected:
    void set_part(const Route& route, const Input& input, Shape& value) const override {
        shape()->set(route, input, value);
    }
};

using PartOrientation = shapes::Orientation;

/// It is kept as it was written, since making a quaternion a unit one twice can change its bits.
class PartOrientationSchema : public Schema<PartOrientation> {
public:
    void read(const Input& input, PartOrientation& orientation) const override {
        const std::optional<Quaternion> turn = input.orientation();
        if (!turn) return;
        if (turn->x != 0 || turn->y != 0) note_shape_dimensions(input, 3);
        if (input.json().object() != nullptr) {
            turn_->read(input, orientation.emplace<shapes::Turn>());
        } else if (const auto q = input.numbers(4, 4)) {
            orientation = Quaternion{(*q)[0], (*q)[1], (*q)[2], (*q)[3]};
        }
    }

    [[nodiscard]] Json write(const PartOrientation& orientation, int dimensions) const override {
        const auto* q = std::get_if<Quaternion>(&orientation);
        if (q != nullptr) return numbers_json(std::array{q->w, q->x, q->y, q->z});
        return turn_->write(std::get<shapes::Turn>(orientation), dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return any_of({list_json_schema(number()->json_schema(definitions), 4, 4),
                       turn_->json_schema(definitions)});
    }

protected:
    /// A part that was not turned is turned about z, unless it is given another axis.
    void set_part(const Route& route, const Input& input,
                  PartOrientation& orientation) const override {
        if (orientation == PartOrientation{} && !index_of(route.step())) {
            orientation = shapes::Turn{unit_z};
        }
        Schema::set_part(route, input, orientation);
    }

private:
    SchemaOf<shapes::Turn> turn_ = object<shapes::Turn>(
        {key("axis", &shapes::Turn::axis,
             simple<Vec3>({
                 [](const Input& input) { return input.vector(); },
                 [](const Vec3& axis, int /*dimensions*/) { return vector_json(axis, 3); },
                 [](Json& definitions) { return vector()->json_schema(definitions); },
             }),
             "Of any length.", Need::required),
         key("angle_deg", &shapes::Turn::angle_deg, number(), "About the axis.", Need::required)});
};

/// It is always written for each axis, so that an option can change one.
SchemaOf<Vec3> part_scale() {
    return simple<Vec3>({
        [](const Input& input) {
            input.reading().dimensions = 0;
            const std::optional<Vec3> scale = input.scale();
            if (scale) note_shape_dimensions(input, input.reading().dimensions);
            return scale;
        },
        [](const Vec3& scale, int dimensions) { return vector_json(scale, dimensions); },
        [](Json& definitions) { return vector_or_number()->json_schema(definitions); },
    });
}

class PartSchema : public LikeSchema<shapes::Part> {
public:
    using LikeSchema::LikeSchema;

    void read(const Input& input, shapes::Part& value) const override {
        LikeSchema::read(input, value);
        if (value.orientation && value.angle_deg)
            input.fail("give angle_deg or orientation, not both");
    }
};

}  // namespace

void note_shape_dimensions(const Input& input, int count) {
    if (count == 0) return;
    std::optional<Problem>& first = input.reading().shape_dimensions.at(count - 2);
    if (first) return;
    first = input.problem("this is written for " + std::to_string(count) + "D, but the scene is " +
                          std::to_string(5 - count) + "D");
}

SchemaOf<Vec3> corner() {
    return simple<Vec3>({
        [](const Input& input) {
            const std::optional<Vec3> point = input.vector();
            if (point) note_shape_dimensions(input, input.reading().dimensions);
            return point;
        },
        [](const Vec3& point, int dimensions) { return vector_json(point, dimensions); },
        [](Json& definitions) { return vector()->json_schema(definitions); },
    });
}

SchemaOf<shapes::Part> part() {
    using shapes::Part;
    return adopt<Part>(new PartSchema(object<Part>({
        key("shape", &Part::shape, adopt<Shape>(new InnerShapeSchema), "Any, even a compound.",
            Need::required),
        key("position", &Part::position, corner(), "Of its origin, in the compound's frame."),
        key("orientation", &Part::orientation, adopt<PartOrientation>(new PartOrientationSchema),
            "A quaternion [w, x, y, z], or an axis and an angle.")
            .instead_of({"angle_deg"}),
        key("angle_deg", &Part::angle_deg, number(), "About z.").instead_of({"orientation"}),
        key("scale", &Part::scale, part_scale(),
            "One factor, or one for each axis; negative mirrors."),
        key("density", &Part::density, checked_not_negative(), "In place of the body's."),
    })));
}

Keys<shapes::MeshSolid> mesh_solid_keys() {
    using shapes::MeshSolid;
    Keys<MeshSolid> keys = mesh_keys(&MeshSolid::mesh);
    keys.insert(keys.end(), {key("position", &MeshSolid::position, corner(),
                                 "Of the mesh's origin, in the shape's frame."),
                             key("orientation", &MeshSolid::orientation,
                                 adopt<PartOrientation>(new PartOrientationSchema),
                                 "A quaternion [w, x, y, z], or an axis and an angle."),
                             key("scale", &MeshSolid::scale, part_scale(),
                                 "One factor, or one for each axis; negative mirrors.")});
    return keys;
}

}  // namespace carom::schema
