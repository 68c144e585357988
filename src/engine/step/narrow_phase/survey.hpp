#pragma once

#include <span>

#include "carom/engine/step/narrow_phase/manifold.hpp"
#include "carom/engine/step/narrow_phase/pieces.hpp"
#include "carom/engine/step/tuning.hpp"
#include "carom/engine/step/world/state.hpp"

/// Where two shapes touch if either is concave.
///
/// Each couple of pieces is convex, but its normal may be one that the whole shapes do not have: at
/// a joint in a floor, the edge of the next triangle faces a slider head on. So contacts are found
/// not couple by couple but as *the fewest planes that part all the pieces that are near*. The
/// deepest couple is the *seed* of a plane. Every other that this plane parts as well, to within a
/// flush step, joins it: it is not measured, and only adds the corners that it has along the
/// plane's normal. The deepest of those that are left seeds the next plane.
///
/// A flat surface thus gives one contact however it is cut, into triangles or into parts, and this
/// needs no knowledge of which pieces are neighbours.
namespace carom::step {

/// A possible contact point.
struct Spot {
    Vec3 point;  ///< on a's core
    Vec3 normal;
    double gap = 0;
    double rounding_a = 0;
    double rounding_b = 0;
    double last_gap = 0;         ///< after SurveyTerms::span, at its present pace
    bool rolls = false;          ///< one of its pieces is round
    std::uint32_t footings = 0;  ///< a bit for each of SurveyTerms::footings that holds its pieces

    /// As points of the two shapes, which are posed as they were surveyed.
    [[nodiscard]] ContactPoint fixed_to(const PosedPair& shapes) const {
        const Vec3 on_b = point + (gap + rounding_a + rounding_b) * normal;
        return {transpose_times(shapes.rotation_a, point),
                transpose_times(shapes.rotation_b, on_b - shapes.offset)};
    }
};

/// The velocity of a's surface relative to b's.
struct Slip {
    Vec3 velocity;  ///< at a's centre
    Vec3 spin;
    double speeds = 0;  ///< of the two centres, whose rounding it carries

    [[nodiscard]] static Slip between(const State& a, const State& b, Vec3 offset) {
        return {a.velocity - b.velocity + cross(b.spin, offset), a.spin - b.spin,
                length(a.velocity) + length(b.velocity)};
    }
    [[nodiscard]] Vec3 at(Vec3 point) const { return velocity + cross(spin, point); }
};

/// The two surfaces on which a contact point stood when it was found, in their present poses. The
/// contact can slide or roll on to any pieces that do not rise above them; others it would hit.
class Footing {
public:
    Footing(const ContactPoint& point, const Patchwork& patchwork, const PosedPair& shapes);

    [[nodiscard]] bool holds(const Piece& a, const Piece& b) const {
        return (b.is_enclosing() || b.reach_along(out_of_b_) <= top_of_b_) &&
               a.reach_along(out_of_a_) <= top_of_a_;
    }

private:
    Vec3 out_of_a_;
    Vec3 out_of_b_;
    double top_of_a_;
    double top_of_b_;
};

struct SurveyTerms {
    double reach = 0;       ///< pieces that are farther apart are left out
    double seed_reach = 0;  ///< and those farther than this seed no plane
    double flush = 0;       ///< the highest step that a corner slides over
    Care care = Care::exact;

    Vec3 guess;                      ///< an earlier normal
    const Manifold* last = nullptr;  ///< more of them
    Slip slip;                       ///< decides between normals that are equally good
    double span = 0;                 ///< the time for which a heap will rely on the answer

    std::span<const Footing> footings;  ///< if there are any, only what one holds is looked at
    double overrun = 0;                 ///< radians by which an arc is taken to go on

    /// For what touches, or is within `widest` of that.
    [[nodiscard]] static SurveyTerms for_touching(double size, double widest) {
        const double slop = tuning::contact_slop * size;
        const double touching = widest + tuning::touching_slops * slop;
        return {std::max(touching, tuning::face_reach * size), touching,
                tuning::flush_slops * slop};
    }
};

struct Survey {
    std::span<const Spot> spots;  ///< valid until this thread's next survey
    double gap = 0;               ///< beyond `seed_reach`, only a lower bound
    Vec3 normal;                  ///< where it is least
};

[[nodiscard]] Survey survey(const PosedPair& shapes, const SurveyTerms& terms);

}  // namespace carom::step
