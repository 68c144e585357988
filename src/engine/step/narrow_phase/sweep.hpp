#pragma once

#include <optional>

#include "carom/engine/step/narrow_phase/pair_motion.hpp"
#include "carom/engine/step/narrow_phase/survey.hpp"
#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

/// The time of impact of a concave pair.
///
/// Its least gap is no guide, since it may touch in one place while it closes in another. So time
/// is cut into windows, and in each the couples of pieces that are near are advanced one by one,
/// soonest first. A couple's touch counts only if the whole shapes are then closing: otherwise it
/// is the ghost of a joint.
namespace carom::step {

struct Sweep {
    std::optional<Touchdown> touchdown;
    double first_gap = 0;  ///< a lower bound on the gap at the start
};

/// For a pair that is in contact already, it leaves out the couples that this contact keeps apart.
[[nodiscard]] Sweep sweep(const PairMotion& motion, double now);

/// The terms on which World::measure would survey the pair if it were settled at that moment.
[[nodiscard]] SurveyTerms touching_terms(const PairMotion& motion, const PairMotion::Moment& moment,
                                         double time, double widest);

}  // namespace carom::step
