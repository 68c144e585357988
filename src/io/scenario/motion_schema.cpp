#include "carom/io/scenario/motion_schema.hpp"

namespace carom::schema {
namespace {

SchemaOf<OscillationSpec> oscillation() {
    return object<OscillationSpec>({
        key("amplitude", &OscillationSpec::amplitude, vector(), "Half the stroke, as a vector.",
            Need::required),
        key("frequency", &OscillationSpec::frequency, not_negative(), "Cycles per unit of time.",
            Need::required),
        key("phase_deg", &OscillationSpec::phase_deg, number(), "At start_time; 0 by default."),
    });
}

}  // namespace

SchemaOf<MotionSpec> motion() {
    static const SchemaOf<MotionSpec> schema = named(
        "motion",
        object<MotionSpec>({
            key("velocity", &MotionSpec::velocity, vector(), "A steady velocity."),
            key("spin", &MotionSpec::spin, vector_or_number(),
                "Radians per unit of time, about the center: a number in 2D, world axes in 3D."),
            key("center", &MotionSpec::center, vector(),
                "Of the spin; by default its own point, centre or position."),
            key("oscillation", &MotionSpec::oscillation, oscillation(),
                "A shift by amplitude (sin(2 pi frequency t + phase) - sin(phase))."),
        }));
    return schema;
}

}  // namespace carom::schema
