#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/model/scenario.hpp"

namespace carom {

/// Turns the bodies of a run back into what a scenario would say of them.
class FinalBodies {
public:
    explicit FinalBodies(const Snapshot& state);

    /// What is too large to repeat for each body.
    [[nodiscard]] BodySpec defaults() const;

    /// Absent for a body that still waits in its source.
    [[nodiscard]] std::optional<BodySpec> listed(BodyIndex body) const;

    /// Those that have bodies left.
    [[nodiscard]] std::vector<LayoutSpec> sources() const;

private:
    [[nodiscard]] VectorSpec vector(Vec3 v) const { return VectorSpec::of(v, scene_.dimensions()); }
    [[nodiscard]] const Solid* most_repeated_concave_solid() const;
    [[nodiscard]] BodySpec keys_of(BodyIndex body, const BodyState& state) const;
    [[nodiscard]] LayoutSpec rest_of(const Source& source, BodyIndex next) const;
    void add_size(const BodyKind& kind, BodySpec& spec) const;
    void add_scale(const Solid& solid, BodySpec& spec) const;
    void add_material(const Material& material, BodySpec& spec) const;
    void add_appearance(const Appearance& look, BodySpec& spec) const;

    const Snapshot& state_;
    const Scene& scene_;
    std::map<const Solid*, Shape> shapes_;
    std::map<std::string, std::string> images_;
    const Solid* default_solid_ = nullptr;  ///< whose shape is in the defaults
    bool shares_solid_ = false;             ///< all bodies are that one, at its scale
    bool shares_image_ = false;
};

[[nodiscard]] inline VectorSpec written_spin(Vec3 spin, int dimensions) {
    return dimensions == 2 ? VectorSpec(spin.z) : VectorSpec(spin);
}

/// The keys of a drive, for a wall or a body that is written `offset` from where that has taken it.
template <class Spec>
void add_drive(const Drive& drive, Vec3 offset, int dimensions, Spec& spec) {
    const auto vector = [&](Vec3 v) { return VectorSpec::of(v, dimensions); };
    if (drive.surface_velocity != Vec3{}) spec.surface_velocity = vector(drive.surface_velocity);
    if (!drive.moves()) return;
    MotionSpec motion{vector(drive.velocity), written_spin(drive.spin, dimensions), {}, {}};
    if (drive.turns()) motion.center = vector(drive.center + offset);
    if (const Oscillation& shake = drive.oscillation; shake.acts())
        motion.oscillation = {vector(shake.amplitude), shake.frequency, shake.phase / pi * 180};
    spec.motion = motion;
}

}  // namespace carom
