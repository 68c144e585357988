#include "carom/io/scenario/body_table.hpp"
#include "carom/io/scenario/motion_schema.hpp"
#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/restitution_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

/// In a Scenario, an image's path opens from the working folder.
class ImageSchema : public LikeSchema<std::string> {
public:
    ImageSchema() : LikeSchema(text()) {}

    void read(const Input& input, std::string& image) const override {
        LikeSchema::read(input, image);
        if (!image.empty() && !image.starts_with("data:")) image = input.reading().path_of(image);
    }
};

SchemaOf<RegionSpec> region() {
    return object<RegionSpec>({
        key("min", &RegionSpec::min, vector(), "Its low corner.", Need::required),
        key("max", &RegionSpec::max, vector(), "Its high corner.", Need::required),
    });
}

SchemaOf<RadiusRange> radius_range() {
    return simple<RadiusRange>({
        [](const Input& input) -> std::optional<RadiusRange> {
            if (input.json().array() == nullptr) {
                const std::optional<double> radius = input.number();
                if (radius) return RadiusRange{*radius, *radius};
            } else if (const auto ends = input.numbers(2, 2)) {
                return RadiusRange{ends->front(), ends->back()};
            }
            return std::nullopt;
        },
        [](const RadiusRange& range, int) {
            return vector_json({range.min, range.max}, 2);
        },
        [](Json& definitions) {
            const Json radius = positive()->json_schema(definitions);
            return any_of({radius, list_json_schema(radius, 2, 2)});
        },
    });
}

/// The `path` of a file layout. Reading it reads the file.
class BodyFileSchema : public Schema<FileSpec> {
public:
    void read(const Input& input, FileSpec& file) const override {
        const std::optional<std::string> path = input.text();
        if (!path) return;
        file.path = *path;
        try {
            file.rows = read_body_table(input.reading().find_file(*path), input.reading().warnings);
        } catch (const InputError& error) {
            for (const Problem& problem : error.problems()) input.fail(describe(problem));
        }
    }

    [[nodiscard]] Json write(const FileSpec& file, int /*dimensions*/) const override {
        return {file.path};
    }

    [[nodiscard]] Json json_schema(Json& /*definitions*/) const override {
        return literal(R"({"type": "string"})");
    }
};

constexpr std::string_view about_gap = "The space between neighbours.";
constexpr std::string_view about_region = "The box to fill; by default the bounds.";
constexpr std::string_view about_temperature =
    "Draws Maxwell velocities with no net momentum and a kinetic energy of dimensions * N * T / 2.";

Type<LayoutSpec> rack_type() {
    const SchemaOf<RackPattern> pattern = keywords<RackPattern>(
        {"triangle", "diamond", "eight-ball", "nine-ball", "ten-ball", "snooker"});
    return type<LayoutSpec, RackSpec>(
        "rack", "Balls racked as for a break.",
        {key("pattern", &RackSpec::pattern, pattern, "A plain figure, or the rack of a game."),
         key("rows", &RackSpec::rows, count(), "Of a triangle or a diamond; 5 by default."),
         key("apex", &RackSpec::apex, vector(), "The first ball; on a table, the foot spot."),
         key("angle_deg", &RackSpec::angle_deg, number(), "The way it grows; 0 is along +x."),
         key("gap", &RackSpec::gap, not_negative(), about_gap),
         key("jitter", &RackSpec::jitter, not_negative(),
             "The farthest that a ball strays at random from its place.")});
}

Type<LayoutSpec> row_type() {
    return type<LayoutSpec, RowSpec>(
        "row", "Bodies in a straight line.",
        {key("count", &RowSpec::count, count(), "How many bodies.", Need::required),
         key("start", &RowSpec::start, vector(), "The position of the first."),
         key("angle_deg", &RowSpec::angle_deg, number(), "The way it runs; 0 is along +x."),
         key("gap", &RowSpec::gap, not_negative(), about_gap)});
}

Type<LayoutSpec> lattice_type() {
    const SchemaOf<LatticePattern> pattern =
        keywords<LatticePattern>({"square", "hex", "cubic", "fcc"});
    return type<LayoutSpec, LatticeSpec>(
        "lattice", "A crystal that fills a region.",
        {key("pattern", &LatticeSpec::pattern, pattern, "By default square in 2D, cubic in 3D."),
         key("cells", &LatticeSpec::cells, count_per_axis(), "Unit cells along each axis.",
             Need::required),
         key("temperature", &LatticeSpec::temperature, not_negative(), about_temperature),
         key("region", &LatticeSpec::region, region(), about_region)});
}

Type<LayoutSpec> random_type() {
    return type<LayoutSpec, RandomSpec>(
        "random", "Bodies at random places, with no overlap.",
        {key("count", &RandomSpec::count, count(), "How many bodies.", Need::required),
         key("radius", &RandomSpec::radius, radius_range(), "One radius, or [min, max]."),
         key("temperature", &RandomSpec::temperature, not_negative(), about_temperature)
             .instead_of({"max_speed"}),
         key("max_speed", &RandomSpec::max_speed, not_negative(),
             "Draws velocities up to this speed, in place of a temperature.")
             .instead_of({"temperature"}),
         key("region", &RandomSpec::region, region(), about_region)});
}

Type<LayoutSpec> file_type() {
    return type<LayoutSpec, FileSpec>(
        "file", "The last frame of a trajectory.",
        {{{"path", "A table with the trajectory's column names, relative to the scenario.",
           Need::required},
          adopt<FileSpec>(new BodyFileSchema)}});
}

Type<LayoutSpec> source_type() {
    return type<LayoutSpec, SourceSpec>(
        "source", "Bodies that appear one by one, each when it is due and there is room.",
        {key("count", &SourceSpec::count, count(), "How many bodies.", Need::required),
         key("rate", &SourceSpec::rate, positive(), "Bodies per unit of time.", Need::required),
         key("position", &SourceSpec::position, vector(), "Where each appears.")
             .instead_of({"region"}),
         key("region", &SourceSpec::region, region(),
             "A box in which each appears at a random place.")
             .instead_of({"position"}),
         key("radius", &SourceSpec::radius, radius_range(), "One radius, or [min, max]."),
         key("start_time", &SourceSpec::start_time, number(),
             "When the first is due; by default at the start of the run."),
         key("spent", &SourceSpec::spent, count(),
             "How many of the count have appeared already; a final state sets it."),
         key("first_number", &SourceSpec::first_number, count(),
             "The number in the id of the first of the count.")});
}

Keys<BodySpec> body_keys() {
    return {
        key("id", &BodySpec::id, id(), "Unique among bodies and walls; by default b0, b1, ..."),
        key("position", &BodySpec::position, vector(), "Of the shape's origin."),
        key("velocity", &BodySpec::velocity, vector(), "Of the centre of mass; 0 by default."),
        key("spin", &BodySpec::spin, vector_or_number(),
            "Angular velocity in radians per unit of time: a number in 2D, world axes in 3D."),
        key("radius", &BodySpec::radius, positive(), "Makes the body a ball; 0.5 by default.")
            .instead_of({"shape"}),
        key("shape", &BodySpec::shape, shape(), "A shape, in place of a radius.")
            .instead_of({"radius"}),
        key("angle_deg", &BodySpec::angle_deg, angle_or_random(),
            "How far the shape is turned, in 2D, or \"random\"."),
        key("orientation", &BodySpec::orientation, orientation(),
            "How the shape is turned, in 3D: [w, x, y, z], an axis and an angle, or \"random\"."),
        key("scale", &BodySpec::scale, vector_or_number(),
            "Stretches the shape: one factor, or one for each local axis."),
        key("mass", &BodySpec::mass, positive(), "1 by default.").instead_of({"density"}),
        key("density", &BodySpec::density, positive(),
            "Mass per volume (per area in 2D), in place of a mass.")
            .instead_of({"mass"}),
        key("static", &BodySpec::is_static, flag(), "Nothing moves a static body but its motion."),
        restitution_key<BodySpec>("Two bodies take the lower; 1 by default."),
        key("friction", &BodySpec::friction, friction(),
            "Two bodies take the higher; 0 by default. Fitted friction falls with slip speed."),
        key("rolling_friction", &BodySpec::rolling_friction, not_negative(),
            "A length: the torque against rolling is at most this times the normal force."),
        key("spinning_friction", &BodySpec::spinning_friction, not_negative(),
            "A length: the same, for the torque against spin about the normal."),
        key("young_modulus", &BodySpec::young_modulus, positive(),
            "Makes a ball's contacts under the hertz law take real time; without it, it is rigid."),
        key("poisson_ratio", &BodySpec::poisson_ratio, number(),
            "With young_modulus: above -1 and at most 0.5; 0.34 by default."),
        key("color", &BodySpec::color, text(), "For pictures: a CSS colour."),
        key("label", &BodySpec::label, text(), "For pictures: text on the body."),
        key("image", &BodySpec::image, adopt<std::string>(new ImageSchema),
            "For pictures: a PNG or JPEG file, relative to the scenario, or a data URI."),
        key("pocketed", &BodySpec::pocketed, id(), "The id of the pocket that holds the body."),
    };
}

}  // namespace

const SchemaOf<BodySpec>& body() {
    static const SchemaOf<BodySpec> schema = named("body", object(with_surface_keys(body_keys())));
    return schema;
}

SchemaOf<LayoutSpec> layout() {
    return typed<LayoutSpec>(
        {rack_type(), row_type(), lattice_type(), random_type(), file_type(), source_type()},
        {key("body", &LayoutSpec::body, body(), "Keys for all the layout's bodies."),
         key("id_prefix", &LayoutSpec::id_prefix, text(),
             "Comes before each body's number. Without one, layouts count on from each other.")});
}

}  // namespace carom::schema
