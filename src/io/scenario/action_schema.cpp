#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/restitution_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

/// The key `aim_at`: the id of a body, or a point.
class AimSchema : public Schema<StrikeSpec> {
public:
    void read(const Input& input, StrikeSpec& strike) const override {
        const Json& json = input.json();
        if (json.array() != nullptr || json.object() != nullptr) return set_part({}, input, strike);
        strike.aim_at.clear();
        strike.aim_point = {};
        if (!json.is_null()) body_->read(input, strike.aim_at);
    }

    [[nodiscard]] Json write(const StrikeSpec& strike, int dimensions) const override {
        return strike.aim_at.empty() ? point_->write(strike.aim_point, dimensions)
                                     : body_->write(strike.aim_at, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return any_of({body_->json_schema(definitions), point_->json_schema(definitions)});
    }

protected:
    /// An option that gives a point takes away the cut with the body. A file's own `cut_deg` is
    /// read later, and refused.
    void set_part(const Route& route, const Input& input, StrikeSpec& strike) const override {
        strike.aim_at.clear();
        strike.cut_deg.reset();
        point_->set(route, input, strike.aim_point);
    }

private:
    SchemaOf<std::string> body_ = id();
    SchemaOf<VectorSpec> point_ = vector();
};

Type<ActionSpec> strike_type() {
    const SchemaOf<TipSpec> tip = object<TipSpec>({
        key("left", &TipSpec::left, number(), "Left of the centre, in radii."),
        key("up", &TipSpec::up, number(), "Above the centre, in radii."),
    });
    const SchemaOf<CueSpec> cue = object<CueSpec>({
        key("mass", &CueSpec::mass, positive(), "Of the whole cue."),
        key("end_mass", &CueSpec::end_mass, not_negative(),
            "The mass that the tip's sideways push must move; it sets the squirt."),
        restitution_key<CueSpec>("Of the tip, at the cue's speed; 1 by default."),
    });
    const SchemaOf<PotSpec> pot = object<PotSpec>({
        key("ball", &PotSpec::ball, id(), "The ball to pot.", Need::required),
        key("pocket", &PotSpec::pocket, id(), "The pocket for it.", Need::required),
    });
    const Key<StrikeSpec> aim_at{{"aim_at", "A body or a point to aim at, in place of an angle."},
                                 adopt<StrikeSpec>(new AimSchema),
                                 {}};
    return type<ActionSpec, StrikeSpec>(
        "strike", "Hits a ball with a cue.",
        {key("body", &StrikeSpec::body, id(), "The ball to hit.", Need::required),
         key("speed", &StrikeSpec::speed, not_negative(), "Of the cue.", Need::required),
         key("angle_deg", &StrikeSpec::angle_deg, number(), "The aim, from +x towards +y.")
             .instead_of({"aim_at", "cut_deg", "pot"}),
         aim_at.instead_of({"angle_deg", "pot"}),
         key("pot", &StrikeSpec::pot, pot,
             "Aims to send a ball into a pocket, by the ghost-ball line.")
             .instead_of({"angle_deg", "aim_at", "cut_deg"}),
         key("cut_deg", &StrikeSpec::cut_deg, number(), "With aim_at: the cut angle."),
         key("aim_error_deg", &StrikeSpec::aim_error_deg, number(),
             "Turns the cue from however it was aimed, from +x towards +y."),
         key("elevation_deg", &StrikeSpec::elevation_deg, number(), "Of the cue above the cloth."),
         key("tip", &StrikeSpec::tip, tip, "Where the tip meets the ball."),
         key("cue", &StrikeSpec::cue, cue, "The cue.")});
}

Type<ActionSpec> set_type() {
    return type<ActionSpec, SetSpec>(
        "set", "Replaces a body's position, velocity or spin.",
        {key("body", &SetSpec::body, id(), "The body to change.", Need::required),
         key("position", &SetSpec::position, vector(), "Its new position."),
         key("velocity", &SetSpec::velocity, vector(), "Its new velocity."),
         key("spin", &SetSpec::spin, vector_or_number(), "Its new spin.")});
}

}  // namespace

SchemaOf<ActionSpec> action() {
    const Type<ActionSpec> scale_speed = type<ActionSpec, ScaleSpeedSpec>(
        "scale_speed", "Multiplies the speed of every body.",
        {key("factor", &ScaleSpeedSpec::factor, number(), "The multiplier.", Need::required)});
    return typed<ActionSpec>(
        {strike_type(), set_type(), scale_speed},
        {key("at", &ActionSpec::at, time_or_rest(),
             "A time, by default the start; or \"rest\": once all has stopped after the previous "
             "action.")});
}

}  // namespace carom::schema
