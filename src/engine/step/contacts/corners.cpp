#include "carom/engine/step/contacts/corners.hpp"

#include "carom/engine/step/narrow_phase/time_of_impact.hpp"

namespace carom::step {
namespace {

/// The velocity of a's surface relative to b's, where they close fastest; zero if they do not.
Vec3 closing_slip(const World& world, const Pair& pair) {
    const PosedPair shapes = world.posed(pair);
    Vec3 slip;
    for (const ContactPoint& point : pair.manifold->used()) {
        const WorldPoint touch = world_point(point, shapes, pair.normal);
        const Vec3 here = world.slip(pair, touch);
        if (touch.gap <= pair.gap + pair.slop() && dot(here - slip, pair.normal) > 0) slip = here;
    }
    return slip;
}

}  // namespace

bool touches_by_corners(const World& world, const Pair& pair) {
    const PosedPair shapes = world.posed(pair);
    const auto has_corners = [](const Proxy& proxy) { return proxy.convex && proxy.rounding == 0; };
    if (!has_corners(shapes.a) || !has_corners(shapes.b) || pair.lasting ||
        pair.hits > tuning::most_passing_hits) {
        return false;
    }
    // A point would be through a segment after any trial move.
    if (shapes.a.radius == 0 && shapes.b.type == ShapeType::segment) return false;
    const double move = tuning::trial_move * pair.size;
    return gap_after(shapes, -move * pair.normal).width - pair.gap > -tuning::shorter_way * move;
}

bool passes_by_corners(const World& world, Pair& pair) {
    if (!touches_by_corners(world, pair)) return false;
    const Vec3 slip = closing_slip(world, pair);
    if (slip == Vec3{}) return true;

    const auto normal_ahead = [&](Vec3 direction) {
        return gap_after(world.posed(pair), -tuning::trial_move * pair.size * direction).normal;
    };
    const Vec3 direction = unit(slip);

    // They meet on the face that they would enter least deep. If two faces tie, a slight lean into
    // one shows the other, and they meet head on.
    const Vec3 face = normal_ahead(direction);
    const bool ties =
        dot(normal_ahead(direction + tuning::slight_lean * face), face) < tuning::same_face;
    pair.normal = ties ? direction : face;
    world.measure(pair, infinity, Care::exact);
    return dot(slip, pair.normal) <= speed_noise(world, pair, length(slip));
}

std::optional<Vec3> support_normal(const World& world, const Pair& pair, double lowest,
                                   double highest, double widest_cosine) {
    const PosedPair shapes = world.posed(pair);
    if (!shapes.a.convex || !shapes.b.convex) return std::nullopt;
    std::optional<Vec3> found;
    double most_force = -infinity;
    for (const BodyIndex slider : {pair.a, pair.b}) {
        for (const Edge edge : world.bodies[slider].edges) {
            const Pair& support = world.pairs[edge.pair];
            if (!support.lasting || std::abs(dot(support.normal, pair.normal)) > widest_cosine ||
                support.manifold->force() <= most_force)
                continue;
            const Vec3 normal =
                (support.a == slider) == (pair.a == slider) ? support.normal : -support.normal;
            if (shapes.b.type == ShapeType::segment && std::abs(normal.z) > tuning::contact_slop)
                continue;
            if (const double step = -gap_along(shapes, normal); lowest <= step && step <= highest) {
                found = normal;
                most_force = support.manifold->force();
            }
        }
    }
    return found;
}

}  // namespace carom::step
