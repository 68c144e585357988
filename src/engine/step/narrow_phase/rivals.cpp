#include "carom/engine/step/narrow_phase/rivals.hpp"

#include <vector>

namespace carom::step {
namespace {

/// The normals that could stand in for a seed's own.
class Rivals {
public:
    Rivals(const Lead& seed, const PosedPair& shapes, const SurveyTerms& terms)
        : seed_(seed), shapes_(shapes), terms_(terms), slip_(terms.slip.at(seed.gap.point)) {}

    [[nodiscard]] double closing(Vec3 normal) const { return std::max(0.0, dot(slip_, normal)); }

    /// Those whose gap is narrower than this by a flush step are refused, unless a heap would find
    /// them clear throughout.
    void accept_down_to(double gap, bool is_buried) {
        least_ = gap;
        is_buried_ = is_buried;
    }

    /// Of normals that are much alike, only the one with the widest gap is kept.
    void offer(Vec3 normal) {
        if (shapes_.b.is_upright() && std::abs(normal.z) > tuning::contact_slop) return;
        const double alike = dot(normal, seed_.gap.normal);
        if (alike < -tuning::same_face) return;  // through a thin shape

        // A heap's high step is for joints. At other corners it would only let the shapes sink.
        const double flush = is_buried_ || std::abs(alike) < tuning::least_alignment
                                 ? terms_.flush
                                 : tuning::flush_slops * tuning::contact_slop * shapes_.size();
        const double gap = gap_along(*seed_.a, *seed_.b, normal);
        const bool stays_clear = terms_.span > 0 && gap - closing(normal) * terms_.span >= -flush;
        if (gap < least_ - flush && !stays_clear) return;
        if (Lead{seed_.a, seed_.b, {gap, normal, {}}}.faces_away()) return;
        keep({normal, gap, false});
    }

    void keep(const Parting& parting) {
        for (Parting& kept : list()) {
            if (dot(kept.normal, parting.normal) < tuning::same_face) continue;
            if (!kept.is_own && parting.gap > kept.gap) kept = parting;
            return;
        }
        if (count_ < partings_.size()) partings_[count_++] = parting;
    }

    /// The faces of one of the seed's pieces that pass through the contact.
    void offer_faces(Side side) {
        const Piece& piece = side == Side::a ? *seed_.a : *seed_.b;
        const double sign = side == Side::a ? 1 : -1;
        if (piece.face != Vec3{}) return offer_both_ways(piece.face);
        if (!piece.proxy->convex) return;
        const Convex& convex = *piece.proxy->convex;
        const Vec3 outward = sign * seed_.gap.normal;
        const Polytope* polytope = convex.polytope();
        if (polytope == nullptr || polytope->faces.empty()) {
            const Vec3 local = transpose_times(piece.pose.rotation, outward);
            return offer(sign * (piece.pose.rotation * convex.feature(local).normal));
        }
        const Vec3 point = piece.pose.to_local(point_on(side) - piece.rounding * outward);
        const double margin = terms_.flush + std::max(0.0, terms_.flush - least_);
        for (const Polytope::Face& face : polytope->faces) {
            if (dot(face.normal, point) >= face.offset - margin)
                offer(sign * (piece.pose.rotation * face.normal));
        }
    }

    void offer_both_ways(Vec3 normal) {
        offer(normal);
        offer(-normal);
    }

    [[nodiscard]] Vec3 point_on(Side side) const {
        return seed_.gap.point + (side == Side::a ? 0 : seed_.gap.width) * seed_.gap.normal;
    }

    [[nodiscard]] bool is_buried(Side side) const {
        const Piece& piece = side == Side::a ? *seed_.a : *seed_.b;
        const Piece& other = side == Side::a ? *seed_.b : *seed_.a;

        // What lies over a triangle is a true contact, unless it is a solid's that has sunk
        // through.
        if (seed_.is_on_face && (!piece.is_one_sided() || other.is_one_sided())) return false;
        const Vec3 outward = (side == Side::a ? 1 : -1) * seed_.gap.normal;
        return step::is_buried(shapes_, side, piece, point_on(side), outward,
                               tuning::flush_slops * tuning::contact_slop * shapes_.size());
    }

    /// A rival must do clearly better to take the place of one that was offered before it.
    [[nodiscard]] std::optional<Parting> best(std::span<const Lead> others, double level) {
        if (count_ <= 1) return count_ == 0 ? std::nullopt : std::optional(partings_[0]);
        const double noise = tuning::path_noise * terms_.slip.speeds;
        std::optional<Parting> best;
        std::ptrdiff_t most = -1;
        for (const Parting& parting : list()) {
            const std::ptrdiff_t parted = std::ranges::count_if(others, [&](const Lead& other) {
                return other.gap.width <= level &&
                       gap_along(*other.a, *other.b, parting.normal) >=
                           std::min(parting.gap, seed_.gap.width) - terms_.flush;
            });
            if (parted < most ||
                (parted == most && 2 * closing(parting.normal) + noise >= closing(best->normal)))
                continue;
            best = parting;
            most = parted;
        }
        return best;
    }

private:
    [[nodiscard]] std::span<Parting> list() { return {partings_.data(), count_}; }

    const Lead& seed_;
    const PosedPair& shapes_;
    const SurveyTerms& terms_;
    Vec3 slip_;
    double least_ = 0;
    bool is_buried_ = false;
    std::array<Parting, tuning::most_rivals> partings_;
    std::size_t count_ = 0;
};

}  // namespace

std::optional<Parting> parting_of(const Lead& seed, const PosedPair& shapes,
                                  const SurveyTerms& terms, std::span<const Hint> hints,
                                  std::span<const Lead> others, double deepest) {
    const double width = seed.gap.width;
    const Parting own{seed.gap.normal, width};
    Rivals rivals(seed, shapes, terms);
    const bool hides_a = rivals.is_buried(Side::a);
    const bool hides_b = rivals.is_buried(Side::b);
    const bool is_buried = hides_a || hides_b;
    const bool touches = width <= terms.flush;
    const bool has_corners = seed.a->rounding == 0 && seed.b->rounding == 0;
    const bool would_meet = touches || rivals.closing(own.normal) * terms.span > width / 2;
    if (!is_buried && !(has_corners && would_meet)) return own;

    rivals.accept_down_to(is_buried ? std::min({width, deepest, 0.0}) : width, is_buried);
    if (!is_buried) rivals.keep(own);
    const bool is_open = has_corners && (touches || !is_buried);
    if (is_open || hides_b) rivals.offer_faces(Side::b);
    if (is_open || hides_a) rivals.offer_faces(Side::a);
    const double level = width + terms.flush;
    if (is_open) {
        for (const Hint& hint : hints) rivals.offer(hint.normal);

        // Between the sides of two meshes that stand flush, neither has the face that parts them.
        Vec3 last;
        for (const Lead& other : others) {
            if (other.gap.width > level || !touches || other.gap.normal == last) continue;
            last = other.gap.normal;
            rivals.offer(last);
        }
    }
    std::optional<Parting> best = rivals.best(others, touches ? level : -infinity);
    if (best) {
        best->is_buried = is_buried;
        return best;
    }
    return touches ? std::optional(own) : std::nullopt;
}

}  // namespace carom::step
