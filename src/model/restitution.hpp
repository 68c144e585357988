#pragma once

#include <compare>
#include <vector>

namespace carom {

/// Restitution against the speed of approach: straight between the points, and level beyond them.
struct RestitutionCurve {
    std::vector<double> speeds;  ///< rising
    std::vector<double> values;

    [[nodiscard]] double at(double speed) const;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison with 0 for one
    friend auto operator<=>(const RestitutionCurve&, const RestitutionCurve&) = default;
};

/// A coefficient of restitution: a number, or a curve.
///
/// Materials are copied at every contact, so this only points at its curve. Each distinct curve is
/// stored once, for the life of the program.
struct Restitution {
    double lowest;  ///< at any speed
    const RestitutionCurve* curve;

    constexpr Restitution(double value = 1, const RestitutionCurve* its_curve = nullptr)
        : lowest(value), curve(its_curve) {}
    explicit Restitution(RestitutionCurve points);

    [[nodiscard]] double at(double approach_speed) const {
        return curve == nullptr ? lowest : curve->at(approach_speed);
    }
};

/// Materials, walls, cushions and their specs hold those two parts as the members `restitution` and
/// `restitution_curve`.
template <class Holder>
constexpr void set_restitution(Holder& holder, Restitution restitution) {
    holder.restitution = restitution.lowest;
    holder.restitution_curve = restitution.curve;
}

}  // namespace carom
