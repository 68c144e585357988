#pragma once

#include <optional>
#include <span>

#include "carom/engine/step/narrow_phase/lead.hpp"
#include "carom/engine/step/narrow_phase/survey.hpp"

namespace carom::step {

/// A plane that parts the two pieces of a seed.
struct Parting {
    Vec3 normal;
    double gap = 0;          ///< along it
    bool is_own = true;      ///< the normal is the one that was measured
    bool is_buried = false;  ///< that one is hidden by neighbouring pieces
};

/// Which plane a measured seed stands for. As a rule that of its own normal, but
///
///  - a normal that neighbouring pieces hide gives way to that of the face which it lies on;
///  - corners that touch are parted by a whole fan of planes, and take the one that parts the most
///    of `others`, or else the one along which they close least.
///
/// `deepest` is the least gap of the two shapes. There is no answer for a hidden seed that is apart
/// and has no face to offer.
[[nodiscard]] std::optional<Parting> parting_of(const Lead& seed, const PosedPair& shapes,
                                                const SurveyTerms& terms,
                                                std::span<const Hint> hints,
                                                std::span<const Lead> others, double deepest);

}  // namespace carom::step
