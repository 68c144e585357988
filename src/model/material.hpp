#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/model/restitution.hpp"

namespace carom {

/// Coulomb friction: a constant coefficient, or the one fitted to pool balls, which falls with the
/// speed of slip.
struct Friction {
    double coefficient = 0;  ///< unused when fitted
    bool fitted = false;

    [[nodiscard]] constexpr bool acts() const { return fitted || coefficient > 0; }

    /// The coefficient at a slip speed, which for fitted friction is in m/s.
    [[nodiscard]] double at(double slip_speed) const;

    friend constexpr bool operator==(const Friction&, const Friction&) = default;
};

struct NamedMaterial;

/// How a body's surface, or a contact between two surfaces, responds to impact and to sliding.
struct Material {
    double restitution = 1;  ///< the lowest, where there is a curve
    Friction friction;

    /// Lengths: the torque against rolling, and that against spin about the normal, is at most this
    /// times the normal force.
    double rolling_friction = 0;
    double spinning_friction = 0;

    /// A contact may have a curve from each surface, or a limit from the one that has a number.
    const RestitutionCurve* restitution_curve = nullptr;
    const RestitutionCurve* second_curve = nullptr;
    double restitution_limit = 1;

    const NamedMaterial* named = nullptr;  ///< of a body that has the key `material`
    bool collides = true;                  ///< false for a pair that passes through

    [[nodiscard]] double restitution_at(double approach_speed) const {
        if (restitution_curve == nullptr) return restitution;
        return std::min(restitution_curve->at(approach_speed),
                        Restitution(restitution_limit, second_curve).at(approach_speed));
    }

    [[nodiscard]] constexpr bool resists_turning() const {
        return rolling_friction > 0 || spinning_friction > 0;
    }

    /// Whether it has friction of any kind, or a restitution other than 1.
    [[nodiscard]] constexpr bool is_lossy() const {
        return restitution != 1 || restitution_curve != nullptr || friction.acts() ||
               resists_turning();
    }

    friend constexpr bool operator==(const Material&, const Material&) = default;
};

/// The material of a wall, which may leave any value to the body that touches it.
struct WallMaterial {
    std::optional<double> restitution;
    std::optional<Friction> friction;
    std::optional<double> rolling_friction;
    std::optional<double> spinning_friction;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
    const NamedMaterial* named = nullptr;

    friend constexpr bool operator==(const WallMaterial&, const WallMaterial&) = default;
};

/// An entry of `pairs`, as one of its two materials sees it.
struct PairRule {
    const NamedMaterial* partner = nullptr;
    WallMaterial values;  ///< those that it gives
    bool collide = true;
};

/// A value of the key `material`. Scene::materials owns these.
struct NamedMaterial {
    std::string name;
    std::vector<PairRule> rules;

    /// Null where `pairs` says nothing of the two.
    [[nodiscard]] const PairRule* rule_for(const NamedMaterial* partner) const;

    /// The material of a contact with `partner`, which but for `pairs` would be `usual`.
    [[nodiscard]] Material against(const NamedMaterial* partner, Material usual) const;
};

using ColliderMaterial = std::variant<Material, WallMaterial>;

/// Calls `visit(name, holders.key...)` for each key of a material. A holder is anything with
/// members named after the keys: a material, a wall, or the spec of a body or a wall.
template <class Visit, class... Holders>
constexpr void for_each_material_key(Visit visit, Holders&... holders) {
    visit("restitution", holders.restitution...);
    visit("friction", holders.friction...);
    visit("rolling_friction", holders.rolling_friction...);
    visit("spinning_friction", holders.spinning_friction...);
}

/// `base` with each material key that `given` has laid over its own.
template <class Holder, class Given>
[[nodiscard]] constexpr Holder with_material(Holder base, const Given& given) {
    for_each_material_key(
        [](const char* /*name*/, auto& own, const auto& other) {
            if (other) own = *other;
        },
        base, given);
    if (given.restitution) base.restitution_curve = given.restitution_curve;
    return base;
}

/// Just the material keys that a wall or a spec gives.
template <class Given>
[[nodiscard]] constexpr WallMaterial given_material(const Given& given) {
    return with_material(WallMaterial{}, given);
}

/// Two bodies take the lower restitution and the higher of each friction, and fitted friction
/// outranks any.
[[nodiscard]] constexpr Material usual_material(const Material& body, const Material& second) {
    const bool body_has_curve = body.restitution_curve != nullptr;
    const Material& curved = body_has_curve ? body : second;
    const Material& rest = body_has_curve ? second : body;
    return {std::min(body.restitution, second.restitution),
            {std::max(body.friction.coefficient, second.friction.coefficient),
             body.friction.fitted || second.friction.fitted},
            std::max(body.rolling_friction, second.rolling_friction),
            std::max(body.spinning_friction, second.spinning_friction),
            curved.restitution_curve,
            rest.restitution_curve,
            curved.restitution_curve == nullptr ? 1 : rest.restitution};
}

/// A wall's own value is used as it is; where it has none, the body's.
[[nodiscard]] constexpr Material usual_material(const Material& body, const WallMaterial& wall) {
    return with_material(body, wall);
}

/// The material of a contact between a body and any other collider: what `pairs` says of the two,
/// and for the rest their `usual_material`.
[[nodiscard]] constexpr Material pair_material(const Material& body,
                                               const ColliderMaterial& other) {
    const auto with = [&](const auto& second) {
        const Material usual = usual_material(body, second);
        return body.named == nullptr ? usual : body.named->against(second.named, usual);
    };
    const auto* wall = std::get_if<WallMaterial>(&other);
    return wall != nullptr ? with(*wall) : with(std::get<Material>(other));
}

/// Another name for `pair_material`, which programs that use the library may call.
constexpr Material between(const Material& a, const Material& b) { return pair_material(a, b); }

}  // namespace carom
