#include "carom/io/scenario/mesh_schema.hpp"
#include "carom/io/scenario/motion_schema.hpp"
#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/restitution_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

constexpr std::string_view about_thermal =
    "Balls leave with random velocities, by Maxwell's law at this temperature.";

/// `keys`, and after them those of the material of a wall or of a pair.
template <class Owner>
Keys<Owner> with_material_keys(Keys<Owner> keys,
                               std::string_view about = "Used as it is; by default, the body's.") {
    keys.insert(
        keys.end(),
        {restitution_key<Owner>(about), key("friction", &Owner::friction, friction(), about),
         key("rolling_friction", &Owner::rolling_friction, not_negative(), about),
         key("spinning_friction", &Owner::spinning_friction, not_negative(), about)});
    return keys;
}

/// A flag that is true by default, and is written only when it is false.
class OptOutSchema : public LikeSchema<bool> {
public:
    OptOutSchema() : LikeSchema(flag()) {}

    [[nodiscard]] Json write(const bool& value, int dimensions) const override {
        return value ? Json{} : LikeSchema::write(value, dimensions);
    }
};

/// The law, and whether it was asked for.
class ImpactSchema : public MemberSchema<Settings, ImpactLaw, ImpactLaw> {
public:
    ImpactSchema() : MemberSchema(&Settings::impact, keywords<ImpactLaw>()) {}

    void read(const Input& input, Settings& settings) const override {
        MemberSchema::read(input, settings);
        settings.impact_is_given = !input.json().is_null();
    }

    [[nodiscard]] Json write(const Settings& settings, int dimensions) const override {
        const bool is_given = settings.impact_is_given || settings.impact != Settings{}.impact;
        return is_given ? MemberSchema::write(settings, dimensions) : Json{};
    }
};

template <class Round>
Type<WallSpec> round_wall(std::string_view name, std::string_view description) {
    return type<WallSpec, Round>(
        name, description,
        {key("center", &Round::center, vector(), "Its centre.", Need::required),
         key("radius", &Round::radius, positive(), "Its radius.", Need::required)});
}

template <class Flat>
Type<WallSpec> flat_wall(std::string_view name, std::string_view description) {
    return type<WallSpec, Flat>(
        name, description,
        {key("point", &Flat::point, vector(), "Any point on it.", Need::required),
         key("normal", &Flat::normal, vector(), "Towards the bodies.", Need::required)});
}

Type<WallSpec> arc_wall() {
    return type<WallSpec, ArcSpec>(
        "arc", "Part of a circle, of no thickness, solid from both sides, upright in 3D.",
        {key("center", &ArcSpec::center, vector(), "Its centre.", Need::required),
         key("radius", &ArcSpec::radius, positive(), "Its radius.", Need::required),
         key("from_deg", &ArcSpec::from_deg, number(), "Where it starts; 0 is +x.", Need::required),
         key("to_deg", &ArcSpec::to_deg, number(), "Where it ends, going from +x towards +y.",
             Need::required)});
}

Type<WallSpec> mesh_wall() {
    Keys<MeshSpec> keys = mesh_keys(&MeshSpec::mesh);
    keys.insert(keys.end(), {key("position", &MeshSpec::position, vector(),
                                 "Of the mesh's origin; 0 by default."),
                             key("orientation", &MeshSpec::orientation, orientation(),
                                 "How it is turned: [w, x, y, z], or an axis and an angle."),
                             key("scale", &MeshSpec::scale, vector_or_number(),
                                 "One factor, or one for each of its own axes.")});
    return type<WallSpec, MeshSpec>("mesh", "Triangles of no thickness, solid from both sides.",
                                    keys);
}

SchemaOf<WallSpec> wall() {
    return typed<WallSpec>(
        {flat_wall<PlaneSpec>("plane", "A flat wall without end."),
         type<WallSpec, PolylineSpec>(
             "polyline", "Segments of no thickness, solid from both sides, upright in 3D.",
             {key("points", &PolylineSpec::points, list(vector()), "Two or more.", Need::required),
              key("closed", &PolylineSpec::closed, flag(), "Joins the last point to the first.")}),
         round_wall<CircleSpec>("circle", "Holds bodies inside it; a sphere in 3D."),
         round_wall<PocketSpec>("pocket", "Takes a body whose centre enters it."),
         flat_wall<SinkSpec>("sink",
                             "Takes a body whose centre crosses it, which has no more rows."),
         arc_wall(), mesh_wall()},
        with_surface_keys(with_material_keys<WallSpec>(
            {key("id", &WallSpec::id, id(), "Its name in logs; by default wall0, wall1, ..."),
             key("temperature", &WallSpec::temperature, positive(), about_thermal)})));
}

}  // namespace

SchemaOf<Settings> simulation() {
    return object<Settings>({
        key("solver", &Settings::solver, keywords<SolverKind>(),
            "event: balls, exact times of impact. step: any shape, lasting contact."),
        {{"impact",
          "The law for bodies that collide at once: simultaneous by default, and hertz on a full "
          "table.",
          Need::optional},
         adopt<Settings>(new ImpactSchema)},
        key("timestep", &Settings::timestep, positive(),
            "The step solver's step. For the event solver it only spaces the frames."),
        key("continuous", &Settings::continuous, flag(),
            "False detects collisions by overlap at each step, late and with tunnelling."),
        key("sample_interval", &Settings::sample_interval, positive(),
            "The time between frames; by default the timestep. It never changes the motion."),
        key("duration", &Settings::duration, time_or_rest(),
            "How long to run; 10 by default, and on a table \"rest\": until nothing moves."),
        key("start_time", &Settings::start_time, number(), "The time of the first frame."),
        key("max_iterations", &Settings::max_iterations, small_count(),
            "The most rounds spent on one impact; by default 1000, or 10 per contact if more."),
        key("contact_iterations", &Settings::contact_iterations, small_count(),
            "The step solver's effort on lasting contact."),
        key("sleep", &Settings::sleep, adopt<bool>(new OptOutSchema),
            "The step solver lets bodies at rest sleep, unless this is false."),
        key("overlap_tolerance", &Settings::overlap_tolerance, positive(),
            "How deep lasting contacts may sink, as a share of the size. Looser is faster."),
        key("rest_speed", &Settings::rest_speed, not_negative(),
            "Under drag, a body slower than this stops."),
        key("max_collisions", &Settings::max_collisions, count(), "Stop after this many."),
        key("contact_tolerance", &Settings::contact_tolerance, not_negative(),
            "Bodies touch when their gap is at most this times the smaller radius."),
        key("overlaps", &Settings::overlaps, keywords<OverlapPolicy>({"error", "separate", "keep"}),
            "Refuse, push apart or keep starting overlaps above 1% of the smaller radius."),
        key("seed", &Settings::seed, count(), "For every random choice."),
    });
}

SchemaOf<BoundsSpec> bounds() {
    return object(with_material_keys<BoundsSpec>({
        key("min", &BoundsSpec::min, vector(), "The low corner.", Need::required),
        key("max", &BoundsSpec::max, vector(), "The high corner.", Need::required),
        key("periodic", &BoundsSpec::periodic, flag_per_axis(),
            "Space repeats instead of ending at walls: one flag, or one per axis."),
        key("material", &BoundsSpec::material, id(), "A name, for the list of pairs."),
        key("temperature", &BoundsSpec::temperature, positive(), about_thermal),
    }));
}

SchemaOf<PairSpec> material_pair() {
    return object(with_material_keys<PairSpec>(
        {key("between", &PairSpec::between, list(id()),
             "The names of two materials, or of one twice.", Need::required),
         key("collide", &PairSpec::collide, adopt<bool>(new OptOutSchema),
             "False lets the two pass through each other.")},
        "Where the two meet, this replaces the usual rule of combination."));
}

SchemaOf<std::vector<WallSpec>> wall_list() {
    return list<WallSpec>(wall(), [](const WallSpec& spec, std::size_t index) {
        return spec.id.empty() ? "wall" + std::to_string(index) : spec.id;
    });
}

}  // namespace carom::schema
