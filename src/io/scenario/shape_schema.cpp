#include "carom/io/scenario/shape_schema.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "carom/io/assets/concavity.hpp"
#include "carom/io/assets/mesh_reader.hpp"
#include "carom/io/scenario/mesh_schema.hpp"
#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/part_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

std::optional<std::vector<double>> read_extents(const Input& input, std::size_t most) {
    std::optional<std::vector<double>> sizes = input.numbers(2, most);
    for (std::size_t axis = 0; sizes && axis < sizes->size(); ++axis) {
        if (!input.element(axis, (*input.json().array())[axis]).not_negative()) return std::nullopt;
    }
    return sizes;
}

SchemaOf<Vec3> extent_per_axis() {
    return simple<Vec3>({
        [](const Input& input) -> std::optional<Vec3> {
            std::optional<std::vector<double>> sizes = read_extents(input, 3);
            if (!sizes) return std::nullopt;
            note_shape_dimensions(input, static_cast<int>(sizes->size()));
            sizes->resize(3);
            return Vec3{(*sizes)[0], (*sizes)[1], (*sizes)[2]};
        },
        [](const Vec3& sizes, int dimensions) { return vector_json(sizes, dimensions); },
        [](Json& definitions) {
            return list_json_schema(checked_not_negative()->json_schema(definitions), 2, 3);
        },
    });
}

class TaperRadiiSchema : public Schema<shapes::TaperedCapsule> {
public:
    void read(const Input& input, shapes::TaperedCapsule& capsule) const override {
        if (const auto radii = read_extents(input, 2)) {
            capsule.lower_radius = radii->front();
            capsule.upper_radius = radii->back();
        }
    }

    [[nodiscard]] Json write(const shapes::TaperedCapsule& capsule,
                             int /*dimensions*/) const override {
        return vector_json({capsule.lower_radius, capsule.upper_radius}, 2);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return list_json_schema(checked_not_negative()->json_schema(definitions), 2, 2);
    }
};

using Points = std::vector<Vec3>;

class FourCornersSchema : public LikeSchema<Points> {
public:
    FourCornersSchema() : LikeSchema(list(corner())) {}

    void read(const Input& input, Points& points) const override {
        const Json::Array* array = input.json().array();
        if (array == nullptr || array->size() != 4) input.expected("four points");
        if (array != nullptr) LikeSchema::read(input, points);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return list_json_schema(vector()->json_schema(definitions), 4, 4);
    }
};

class HullPointsSchema : public LikeSchema<Points> {
public:
    HullPointsSchema() : LikeSchema(list(corner())) {}

    void read(const Input& input, Points& points) const override {
        LikeSchema::read(input, points);
        if (const auto warning = concave_outline_warning(points)) {
            input.reading().warnings.push_back(input.path() + ": " + *warning);
        }
    }
};

/// What stands in for a hull's points is never written, since the points are.
Json no_json(const Points& /*points*/, int /*dimensions*/) { return {}; }

SchemaOf<Points> mesh_file() {
    return simple<Points>({
        [](const Input& input) -> std::optional<Points> {
            const std::optional<std::string> path = input.text();
            if (!path) return std::nullopt;
            try {
                Reading& reading = input.reading();
                const std::string file = reading.find_file(*path);
                const bool is_new =
                    &*std::ranges::find(reading.files, file) == &reading.files.back();
                Mesh mesh = read_mesh(file);
                if (const auto warning = is_new ? concave_mesh_warning(mesh) : std::nullopt) {
                    reading.warnings.push_back(input.path() + ": " + file + ": " + *warning);
                }
                return std::move(mesh.vertices);
            } catch (const InputError& error) {
                return input.fail(error.what());
            }
        },
        no_json,
        [](Json&) { return literal(R"({"type": "string"})"); },
    });
}

/// A regular tetrahedron of edge a is a sqrt(2/3) high, with its centre a quarter of the way up,
/// and the corners of its base lie a / sqrt(3) from its axis.
SchemaOf<Points> regular_edge() {
    return simple<Points>({
        [](const Input& input) -> std::optional<Points> {
            const std::optional<double> edge = input.positive();
            if (!edge) return std::nullopt;
            note_shape_dimensions(input, 3);
            const double base = -*edge * std::sqrt(2.0 / 3) / 4;
            const double reach = *edge / std::numbers::sqrt3;
            return Points{{0, 0, -3 * base},
                          {reach, 0, base},
                          {-reach / 2, *edge / 2, base},
                          {-reach / 2, -*edge / 2, base}};
        },
        no_json,
        [](Json& definitions) { return positive()->json_schema(definitions); },
    });
}

template <class Round>
Type<Shape> round_type(std::string_view name, std::string_view description) {
    return type<Shape, Round>(
        name, description,
        {key("radius", &Round::radius, checked_not_negative(), "Across the axis.", Need::required),
         key("length", &Round::length, checked_not_negative(), "Along local z, or x in 2D.",
             Need::required)});
}

SchemaOf<Shape> shape_by_type() {
    using shapes::Hull;
    using shapes::TaperedCapsule;
    return typed<Shape, 1>({
        type<Shape, shapes::Point>("point", "A single point.", {}),
        type<Shape, shapes::Sphere>("sphere", "A sphere, or a disc in 2D.",
                                    {key("radius", &shapes::Sphere::radius, checked_not_negative(),
                                         "Its radius.", Need::required)}),
        type<Shape, shapes::Box>("box", "A box, or a rectangle in 2D.",
                                 {key("size", &shapes::Box::size, extent_per_axis(),
                                      "The full edge lengths.", Need::required)}),
        type<Shape, Hull>("hull", "The convex hull of points or of a mesh.",
                          {key("points", &Hull::points, adopt<Points>(new HullPointsSchema),
                               "Flat, collinear and repeated points are fine."),
                           key("file", &Hull::points, mesh_file(),
                               "An STL or OBJ file, relative to the scenario.")}),
        type<Shape, Hull>("tetrahedron", "Four points, or a regular tetrahedron.",
                          {key("points", &Hull::points, adopt<Points>(new FourCornersSchema),
                               "Its four corners."),
                           key("edge", &Hull::points, regular_edge(),
                               "Of a regular one, with a corner on +z and a flat base.")}),
        round_type<shapes::Capsule>("capsule", "Its length lies between its spheres' centres."),
        type<Shape, TaperedCapsule>("tapered_capsule", "The hull of two spheres.",
                                    {{{"radii", "At -length/2 and at +length/2.", Need::required},
                                      adopt<TaperedCapsule>(new TaperRadiiSchema)},
                                     key("length", &TaperedCapsule::length, checked_not_negative(),
                                         "Between the spheres' centres.", Need::required)}),
        round_type<shapes::Cylinder>("cylinder", "A cylinder, or a rectangle in 2D."),
        round_type<shapes::Cone>("cone", "Its base is at -length/2. A triangle in 2D."),
        type<Shape, shapes::Ellipsoid>("ellipsoid", "An ellipsoid, or an ellipse in 2D.",
                                       {key("radii", &shapes::Ellipsoid::radii, extent_per_axis(),
                                            "Along each axis.", Need::required)}),
        type<Shape, shapes::Compound>("compound", "Shapes that are fixed to one another.",
                                      {key("parts", &shapes::Compound::parts, list(part()),
                                           "They may touch and overlap.", Need::required)}),
        type<Shape, shapes::Polygon>("polygon", "An outline in 2D, which may be concave.",
                                     {key("points", &shapes::Polygon::points, list(corner()),
                                          "Its corners, in order either way.", Need::required)}),
        type<Shape, shapes::MeshSolid>("mesh", "The solid within a closed surface, in 3D.",
                                       mesh_solid_keys()),
    });
}

/// Adds what the table of keys cannot say: a hull's points come from exactly one key.
class ShapeSchema : public LikeSchema<Shape> {
public:
    ShapeSchema() : LikeSchema(shape_by_type()) {}

    void read(const Input& input, Shape& shape) const override {
        const std::size_t problems = input.reading().problems.size();
        LikeSchema::read(input, shape);
        if (auto* solid = std::get_if<shapes::MeshSolid>(&shape)) {
            note_shape_dimensions(input, 3);
            share_with_earlier(solid->mesh, input.reading());
        }
        const auto* hull = std::get_if<shapes::Hull>(&shape);
        if (hull == nullptr || input.reading().problems.size() > problems) return;

        int sources = -1;  // one member is the type
        for (const JsonMember& member : *input.json().object()) sources += !member.value.is_null();
        if (sources != 1 || hull->points.empty()) {
            input.fail("give either points or, for a hull, a file and, for a tetrahedron, an edge");
        }
    }

protected:
    void set_part(const Route& route, const Input& input, Shape& shape) const override {
        // A tetrahedron is held as a hull, which has no edge.
        if (std::holds_alternative<shapes::Hull>(shape) && same_word(route.step().name, "edge")) {
            const Json whole = patched(literal(R"({"type": "tetrahedron"})"), route, input);
            if (!whole.is_null()) read(input.replaced_by(whole), shape);
        } else if (std::holds_alternative<shapes::Point>(shape) &&
                   !same_word(route.step().name, "type")) {
            input.fail(
                "the body has no shape of its own with parts to change; change "
                "defaults.shape, or give it a whole shape");
        } else {
            LikeSchema::set_part(route, input, shape);
        }
    }
};

}  // namespace

const SchemaOf<Shape>& shape() {
    static const SchemaOf<Shape> schema = named("shape", adopt<Shape>(new ShapeSchema));
    return schema;
}

}  // namespace carom::schema

namespace carom {

std::optional<Shape> read_shape(const Input& input) {
    const std::size_t problems = input.reading().problems.size();
    Shape shape;
    schema::shape()->read(input, shape);
    if (input.reading().problems.size() > problems) return std::nullopt;
    return shape;
}

}  // namespace carom
