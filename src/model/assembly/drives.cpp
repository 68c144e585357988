#include "carom/model/assembly/drives.hpp"

#include "carom/model/limits.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom::assembly {
namespace {

/// Two directions that were typed to be the same, or at right angles, are so within this share.
constexpr double typed_direction = 1e-3;

/// What rounding leaves of a product that is zero, as a share of its factors.
constexpr double rounded_direction = 16 * epsilon;

Drive drive_from(const MotionSpec& motion, const VectorSpec& surface_velocity) {
    Drive drive{motion.velocity.value(),
                motion.spin.value(),
                motion.center.value(),
                {},
                surface_velocity.value()};
    if (const auto& shake = motion.oscillation) {
        drive.oscillation = {shake->amplitude.value(), shake->frequency.value_or(0),
                             shake->phase_deg.value_or(0) / 180 * pi};
    }
    return drive;
}

Drive drive_from(const WallSpec& wall) {
    return drive_from(wall.motion.value_or(MotionSpec{}), wall.surface_velocity);
}

Drive drive_from(const BodyKeys& keys) {
    return drive_from(keys.motion(), keys.find(&BodySpec::surface_velocity).value_or({}));
}

bool has_drive_keys(const BodyKeys& keys) {
    return keys.find(&BodySpec::motion) || keys.find(&BodySpec::surface_velocity);
}

bool check_off_table(Draft& draft, const Drive& drive, const KeyPath& path) {
    return !draft.on_table() ||
           draft.check.fail(path / (drive.moves() ? "motion" : "surface_velocity"),
                            "is not supported on a table");
}

/// Each cycle and each turn costs a solver at least what a step does.
bool check_pace(Draft& draft, const Drive& drive, const KeyPath& path) {
    const double duration = *draft.scene.settings.duration;
    const auto is_within_limit = [&](double rate, const char* key, const char* what) {
        return duration == until_rest || !(rate * duration > limits::frames) ||
               draft.check.fail(path / key, "makes " + rounded_text(rate * duration) + what +
                                                " in the duration, past the limit of " +
                                                number_text(limits::frames));
    };
    return is_within_limit(drive.oscillation.frequency, "motion.oscillation.frequency",
                           " cycles") &&
           is_within_limit(length(drive.spin) / (2 * pi), "motion.spin", " turns");
}

bool turns_about(const Drive& drive, Vec3 axis) {
    return length(cross(drive.spin, axis)) <= rounded_direction * length(drive.spin) * length(axis);
}

/// A plane or a sink must stay parallel to every periodic axis, and so be its own image.
void check_stays_periodic(Draft& draft, const Drive& drive, Vec3 normal, const KeyPath& path) {
    for (int axis = 0; axis < 3 && !turns_about(drive, normal); ++axis) {
        Vec3 period;
        period[axis] = draft.scene.space.period[axis];
        if (turns_about(drive, period)) continue;
        draft.check.fail(path / "motion.spin",
                         std::string("would turn the plane across the periodic axis ") +
                             "xyz"[axis] + "; make that axis not periodic");
        return;
    }
}

void check_fits_shape(Draft& draft, const Drive& drive, const WallShape& shape,
                      const KeyPath& path) {
    if (const auto* plane = std::get_if<walls::Plane>(&shape)) {
        check_stays_periodic(draft, drive, plane->normal, path);
        const double across = dot(drive.surface_velocity, plane->normal);
        if (std::abs(across) > typed_direction * length(drive.surface_velocity)) {
            draft.check.fail(path / "surface_velocity",
                             "a belt runs along its plane, but this has " + rounded_text(across) +
                                 " along the normal; to move the plane, use motion.velocity");
        }
    }
    if (const auto* sink = std::get_if<walls::Sink>(&shape))
        check_stays_periodic(draft, drive, sink->normal, path);
    const bool is_upright =
        std::holds_alternative<walls::Polyline>(shape) || std::holds_alternative<walls::Arc>(shape);
    if (is_upright && horizontal(drive.spin) != Vec3{}) {
        draft.check.fail(path / "motion.spin",
                         "a polyline or an arc stands upright, so it can spin only about z; for "
                         "another axis, use a mesh or static bodies");
    }
}

}  // namespace

bool check_motion(Checker& check, const MotionSpec& motion, const KeyPath& path) {
    const std::size_t problems_before = check.problem_count();
    check.vector(motion.velocity, path / "motion.velocity");
    check.spin(motion.spin, path / "motion.spin");
    check.vector(motion.center, path / "motion.center");
    if (const auto& shake = motion.oscillation) {
        check.required(shake->amplitude, path / "motion.oscillation.amplitude");
        check.required(shake->frequency, Range::not_negative,
                       path / "motion.oscillation.frequency");
        check.if_given(shake->phase_deg, Range::any, path / "motion.oscillation.phase_deg");
    }
    return check.problem_count() == problems_before;
}

std::shared_ptr<const Drive> drive_of_wall(Draft& draft, const WallSpec& wall,
                                           const WallShape& shape, const KeyPath& path) {
    const bool motion_sound = !wall.motion || check_motion(draft.check, *wall.motion, path);
    if (!draft.check.vector(wall.surface_velocity, path / "surface_velocity") || !motion_sound)
        return nullptr;
    Drive drive = drive_from(wall);
    if (!drive.acts() || !check_off_table(draft, drive, path) || !check_pace(draft, drive, path))
        return nullptr;
    if (!wall.motion || !wall.motion->center)
        drive.center = std::visit([](const auto& type) { return walls::center_of(type); }, shape);
    check_fits_shape(draft, drive, shape, path);
    return std::make_shared<const Drive>(drive);
}

std::shared_ptr<const Drive> drive_of_body(Draft& draft, const BodyKeys& keys,
                                           const KeyPath& path) {
    if (!has_drive_keys(keys)) return nullptr;
    if (!keys.find(&BodySpec::is_static).value_or(false)) {
        // A free body passes over what the defaults give to the static ones.
        const BodySpec& giver = keys.topmost(&BodySpec::motion, &BodySpec::surface_velocity);
        if (&giver != &draft.scenario.defaults) {
            draft.check.fail(path / (giver.motion ? "motion" : "surface_velocity"),
                             "is only for walls and static bodies; add \"static\": true, or give "
                             "a free body a velocity");
        }
        return nullptr;
    }
    const MotionSpec motion = keys.motion();
    const Drive drive = drive_from(keys);
    if (!check_motion(draft.check, motion, path) || !drive.acts() ||
        !check_off_table(draft, drive, path) || !check_pace(draft, drive, path))
        return nullptr;

    // Like bodies share a kind, and so must share their drive.
    const bool needs_center = drive.turns() && !motion.center;
    const std::vector<BodyKind>& kinds = draft.scene.kinds;
    if (!kinds.empty() && kinds.back().drive && *kinds.back().drive == drive &&
        draft.uncentered.contains(kinds.back().drive.get()) == needs_center)
        return kinds.back().drive;
    auto made = std::make_shared<const Drive>(drive);
    if (needs_center) draft.uncentered.insert(made.get());
    return made;
}

void center_drives(Draft& draft) {
    Scene& scene = draft.scene;
    const bool any = std::ranges::any_of(
        scene.kinds, [](const BodyKind& kind) { return kind.drive && kind.drive->turns(); });
    for (BodyIndex body = 0; any && body < scene.body_count(); ++body) {
        if (!scene.kind_of(body).drive || !scene.kind_of(body).drive->turns()) continue;
        BodyKind kind = scene.kind_of(body);
        Drive drive = *kind.drive;

        // The centre follows a body that is about to be wrapped into a periodic box.
        const Vec3 position = scene.bodies.positions[body];
        const Vec3 wrapped = scene.space.wrap(position);
        drive.center = draft.uncentered.contains(kind.drive.get())
                           ? wrapped
                           : drive.center + (wrapped - position);
        if (drive == *kind.drive) continue;
        kind.drive = std::make_shared<const Drive>(drive);
        scene.bodies.kinds[body] = scene.kinds.size();
        scene.kinds.push_back(std::move(kind));
    }
}

bool is_driven_past_pistons(const Drive& drive, bool is_flat) {
    return is_flat ? drive.turns() || drive.surface_velocity != Vec3{} : drive.acts();
}

bool is_driven_past_pistons(const WallSpec& wall) {
    return is_driven_past_pistons(drive_from(wall),
                                  std::holds_alternative<PlaneSpec>(wall.type) ||
                                      std::holds_alternative<SinkSpec>(wall.type));
}

bool is_driven(const WallSpec& wall) { return drive_from(wall).acts(); }

bool is_driven(const BodyKeys& keys) {
    return has_drive_keys(keys) && keys.find(&BodySpec::is_static).value_or(false) &&
           drive_from(keys).acts();
}

}  // namespace carom::assembly
