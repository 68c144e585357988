#include "carom/engine/step/corners.hpp"

#include "carom/engine/step/lasting.hpp"

namespace carom::step {
namespace {

/// On a support, a shape that rises less than this many slops above the one beside it is flush.
constexpr double flush_slops = 4;

/// The shapes are tried this share of their size farther on: far more than any overlap that counts
/// as flush, and far less than a face.
constexpr double trial_move = 4e-3;

/// Pushed along its normal, any other contact sinks by the whole move. Corners find a shorter way
/// out: for a right angle, at most 0.71 of it.
constexpr double shorter_way = 0.9;

/// Well above the rounding of a trial's depth, as a share of its move.
constexpr double slight_lean = 1e-6;

/// Normals with a smaller cosine than this belong to different faces.
constexpr double same_face = 0.9;

/// Once a pair has met this often in a stride it is jammed, and keeps the normal that it has.
constexpr std::uint32_t most_passing_hits = 8;

/// The velocity of a's surface relative to b's, where they close fastest; zero if they do not.
Vec3 closing_slip(const World& world, const Pair& pair) {
    const Facing facing = world.facing(pair);
    Vec3 slip;
    for (const ContactPoint& point : pair.manifold->used()) {
        const Touch touch = touch_of(point, facing, pair.normal);
        const Vec3 here = world.slip(pair, touch);
        if (touch.gap <= pair.gap + pair.slop() && dot(here - slip, pair.normal) > 0) slip = here;
    }
    return slip;
}

}  // namespace

bool touches_by_corners(const World& world, const Pair& pair) {
    const Facing facing = world.facing(pair);
    const auto has_corners = [](const Kind& kind) { return kind.convex && kind.rounding == 0; };
    if (!has_corners(facing.a) || !has_corners(facing.b) || pair.lasting ||
        pair.hits > most_passing_hits) {
        return false;
    }
    const double move = trial_move * pair.size;
    return gap_after(facing, -move * pair.normal).width - pair.gap > -shorter_way * move;
}

bool passes_by_corners(const World& world, Pair& pair) {
    if (!touches_by_corners(world, pair)) return false;
    const Vec3 slip = closing_slip(world, pair);
    if (slip == Vec3{}) return true;

    const auto normal_ahead = [&](Vec3 heading) {
        return gap_after(world.facing(pair), -trial_move * pair.size * heading).normal;
    };
    const Vec3 heading = unit(slip);

    // They meet on the face that they would enter least deep. If two faces tie, a slight lean into
    // one shows the other, and they meet head on.
    const Vec3 face = normal_ahead(heading);
    const bool ties = dot(normal_ahead(heading + slight_lean * face), face) < same_face;
    pair.normal = ties ? heading : face;
    world.measure(pair, infinity, Care::exact);
    return dot(slip, pair.normal) <=
           speed_noise(world.bodies[pair.a], world.bodies[pair.b], length(slip));
}

void follow_support(const World& world, Pair& pair) {
    const Facing facing = world.facing(pair);
    if (!facing.a.convex || !facing.b.convex) return;
    double most_force = -infinity;
    for (const BodyIndex slider : {pair.a, pair.b}) {
        for (const PairIndex index : world.bodies[slider].pairs) {
            const Pair& support = world.pairs[index];
            if (!support.lasting || support.manifold->force() <= most_force) continue;
            const Vec3 normal =
                (support.a == slider) == (pair.a == slider) ? support.normal : -support.normal;
            if (facing.b.form == Form::segment && std::abs(normal.z) > contact_slop) continue;
            if (gap_along(facing, normal) >= -flush_slops * pair.slop()) {
                pair.normal = normal;
                most_force = support.manifold->force();
            }
        }
    }
}

}  // namespace carom::step
