#include "carom/engine/step/narrow_phase/lead.hpp"

#include <optional>

#include "carom/engine/step/tuning.hpp"
#include "carom/geometry/shapes/triangle.hpp"

namespace carom::step {
namespace {

/// A piece against the plane of a triangle, from one side of it.
struct Stance {
    Vec3 toward;  ///< the plane
    Vec3 lowest;  ///< point of the piece's core
    double height;

    Stance(const Piece& triangle, const Piece& other, Vec3 direction)
        : toward(direction),
          lowest(other.core_support(direction)),
          height(dot(direction, triangle.corners[0] - lowest)) {}
};

/// Whether a last touched the plane of triangle b from the other side than it now seems to be on.
/// It may be thinner than a heap lets it sink.
bool has_crossed(const Piece& a, const Piece& b, const Stance& seeming, std::span<const Hint> hints,
                 double size) {
    return std::ranges::any_of(hints, [&](const Hint& hint) {
        if (dot(hint.normal, seeming.toward) > -tuning::same_face) return false;
        const double depth = -Stance(b, a, -seeming.toward).height;
        if (depth <= tuning::touching_slops * tuning::contact_slop * size) return true;

        // Another piece of a concave shape may really be on the other side.
        const double deepest = a.is_whole ? tuning::stale_overlap : 2 * tuning::default_overlap;
        return hint.is_placed && depth <= deepest * size &&
               std::abs(dot(b.face, hint.on_b - b.corners[0])) <= depth / 4;
    });
}

/// Bounds a lead by the plane of the triangle on one side.
Stance try_face(Lead& lead, Side side, std::span<const Hint> hints, double size) {
    const Piece& triangle = side == Side::b ? *lead.b : *lead.a;
    const Piece& other = side == Side::b ? *lead.a : *lead.b;
    const double standoff = tuning::standoff * size;
    const bool is_in_front =
        triangle.is_one_sided() || dot(triangle.face, other.middle - triangle.corners[0]) >= 0;
    Stance stance(triangle, other, is_in_front ? -triangle.face : triangle.face);
    if (triangle.is_one_sided()) {
        if (stance.height < -standoff && Stance(triangle, other, triangle.face).height > standoff)
            lead.is_inside = true;
    } else if (side == Side::b && has_crossed(other, triangle, stance, hints, size)) {
        stance = Stance(triangle, other, -stance.toward);
        lead.has_crossed = true;
    }
    const double width = stance.height - other.rounding;
    if (width > lead.gap.width)
        lead.gap = {width, side == Side::b ? stance.toward : -stance.toward, {}};
    return stance;
}

/// Makes that bound the gap, if no other is better and the lowest point is over the triangle. For a
/// ball the gap is known in any case.
void settle_on_face(Lead& lead, Side side, const Stance& stance, double size) {
    const Piece& triangle = side == Side::b ? *lead.b : *lead.a;
    const Piece& other = side == Side::b ? *lead.a : *lead.b;
    const double standoff = tuning::standoff * size;
    const double sign = side == Side::b ? 1 : -1;
    const double width = stance.height - other.rounding;

    // From deeper down, the piece might be reaching round the triangle's edge.
    const auto passes_through = [&] {
        const double above = dot(stance.toward, triangle.corners[0] - other.middle);
        const double share = above / (above - stance.height);
        return above > 0 &&
               triangle.lies_under(other.middle + share * (stance.lowest - other.middle), 0);
    };
    if (triangle.lies_under(stance.lowest, 0)) {
        if (width < lead.gap.width - tuning::level_gaps * size) return;
        if (stance.height < -standoff && !lead.has_crossed && !passes_through()) return;
        const double to_a = side == Side::b ? other.rounding : stance.height;
        lead.gap = {width, sign * stance.toward, stance.lowest + to_a * stance.toward};
        lead.is_measured = lead.is_on_face = true;
    } else if (other.is_point() && stance.height > standoff) {
        const Vec3 nearest = nearest_on_triangle(triangle.corners, stance.lowest);
        const double distance = length(nearest - stance.lowest);
        const Vec3 toward = (nearest - stance.lowest) / distance;
        lead.gap = {distance - other.rounding, sign * toward,
                    side == Side::b ? stance.lowest + other.rounding * toward : nearest};
        lead.is_measured = true;
    }
}

}  // namespace

bool Lead::faces_away() const {
    return (a->is_one_sided() && dot(a->face, gap.normal) < -tuning::least_alignment) ||
           (b->is_one_sided() && dot(b->face, gap.normal) > tuning::least_alignment);
}

void list_hints(const PosedPair& shapes, const Manifold* last, Vec3 guess,
                std::vector<Hint>& hints) {
    hints.clear();
    const auto add = [&](const Hint& hint) {
        const auto repeats = [&](const Hint& other) {
            return length_squared(other.normal - hint.normal) < square(tuning::same_patch_in_heap);
        };
        if (hint.normal != Vec3{} && std::ranges::none_of(hints, repeats)) hints.push_back(hint);
    };
    if (last != nullptr) {
        for (const ContactPoint& point : last->used()) {
            const WorldPoint at = world_point(point, shapes, {});
            add({at.normal, shapes.offset + at.arm_b, true});
        }
    }
    add({guess, {}});
}

Lead first_lead(const Piece& a, const Piece& b, std::span<const Hint> hints, double size,
                double limit) {
    Lead lead{&a, &b};
    const auto is_settled = [&] {
        return lead.is_measured || lead.is_inside || lead.gap.width > limit;
    };
    std::optional<Stance> over_b;
    std::optional<Stance> over_a;
    if (b.is_triangle()) over_b = try_face(lead, Side::b, hints, size);
    if (a.is_triangle() && !is_settled()) over_a = try_face(lead, Side::a, hints, size);
    const auto try_hints = [&] {
        for (std::size_t place = 0; place < hints.size() && !is_settled(); ++place)
            lead.try_direction(hints[place].normal);
    };
    const bool is_deep = lead.gap.width < -tuning::standoff * size && !lead.has_crossed;
    if (is_deep) try_hints();
    if (over_b && !is_settled()) settle_on_face(lead, Side::b, *over_b, size);
    if (over_a && !is_settled()) settle_on_face(lead, Side::a, *over_a, size);
    if (lead.has_crossed) return lead;
    if (!is_deep) try_hints();
    if (!is_settled() && lead.gap.width < -tuning::standoff * size) {
        const Vec3 apart =
            b.proxy->is_upright() ? horizontal(b.middle - a.middle) : b.middle - a.middle;
        if (apart != Vec3{}) lead.try_direction(unit(apart));
    }
    if (lead.gap.width == -infinity) lead.try_direction(unit_x);
    return lead;
}

/// Shapes that nearly touch are measured a standoff apart along a guess. That is sound only if they
/// do touch, or are apart along it: a piece may lie well clear of another, but behind it.
void measure(Lead& lead, const PosedPair& shapes, double limit, double flush, Care care) {
    const PosedPair pieces = narrowed(shapes, *lead.a, *lead.b);
    Vec3 guess = lead.gap.normal;
    lead.is_measured = true;
    if (lead.gap.width < -flush && !lead.has_crossed) {
        const Gap plain = gap_after(pieces, {});
        const bool is_apart = plain.width > tuning::standoff * shapes.size() / 2;
        if (is_apart && care == Care::quick) {
            lead.gap = plain;
            return;
        }
        if (plain.width > 0 || lead.gap.width < -tuning::stale_overlap * shapes.size())
            guess = plain.normal;
    }
    lead.gap = gap_between(pieces, guess, limit, care);
}

}  // namespace carom::step
