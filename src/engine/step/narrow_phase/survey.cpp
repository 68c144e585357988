#include "carom/engine/step/narrow_phase/survey.hpp"

#include <vector>

#include "carom/engine/step/narrow_phase/arc.hpp"
#include "carom/engine/step/narrow_phase/rivals.hpp"

namespace carom::step {
namespace {

class Surveyor {
public:
    Survey run(const PosedPair& shapes, const SurveyTerms& terms) {
        shapes_ = &shapes;
        terms_ = &terms;
        size_ = shapes.size();
        margin_ = terms.care == Care::exact ? tuning::noisy_gap * size_ : terms.flush / 4;
        outlined_ = nullptr;
        spots_.clear();
        planes_.clear();
        deepest_ = infinity;
        normal_ = terms.guess;
        bound_ = near_.find(shapes, terms.reach,
                            terms.care == Care::exact ? tuning::level_gaps * size_ : margin_);
        if (near_.couples().empty()) return {{}, bound_, normal_};
        list_hints(shapes, terms.last, terms.guess, hints_);
        list_leads();
        follow_leads();
        return {spots_, std::min(bound_, deepest_), normal_};
    }

private:
    /// A seed's plane, which others may join.
    struct Plane {
        Vec3 normal;
        double gap;
        const Piece* a;
        const Piece* b;
    };

    [[nodiscard]] std::uint32_t footings_of(const Piece& a, const Piece& b) const {
        std::uint32_t bits = 0;
        for (std::size_t place = 0; place < terms_->footings.size(); ++place) {
            if (terms_->footings[place].holds(a, b)) bits |= 1U << place;
        }
        return bits;
    }

    void list_leads() {
        leads_.clear();
        for (const NearPieces::Couple couple : near_.couples()) {
            const Piece& a = near_.a(couple);
            const Piece& b = near_.b(couple);
            if (!terms_->footings.empty() && footings_of(a, b) == 0) continue;
            if (b.is_enclosing()) {
                add_against_wall(a, b);
                continue;
            }
            if (add_over_sheltered(a, b, Side::b) || add_over_sheltered(a, b, Side::a)) continue;
            const Lead lead = first_lead(a, b, hints_, size_, terms_->reach);
            if (lead.is_inside) continue;
            if (lead.gap.width <= terms_->reach) {
                leads_.push_back(lead);
            } else {
                bound_ = std::min(bound_, lead.gap.width);
            }
        }
    }

    /// The short way for a triangle with no ridge: its spots are those points of the other piece's
    /// facing side that lie over it. Returns false if that does not apply, or they are too deep to
    /// be sure that the piece is not reaching round the mesh's border.
    [[gnu::flatten]] bool add_over_sheltered(const Piece& a, const Piece& b, Side side) {
        const Piece& triangle = side == Side::b ? b : a;
        const Piece& other = side == Side::b ? a : b;
        const bool is_in_front =
            triangle.is_one_sided() || dot(triangle.face, other.middle - triangle.corners[0]) >= 0;
        if (!triangle.is_sheltered[is_in_front ? 0 : 1]) return false;
        const Vec3 toward = is_in_front ? -triangle.face : triangle.face;
        const Vec3 normal = side == Side::b ? toward : -toward;
        const auto is_opposed = [&](const Hint& hint) {
            return dot(hint.normal, normal) < -tuning::same_face;
        };
        const auto height_of = [&](Vec3 point) { return dot(toward, triangle.corners[0] - point); };
        const Vec3 lowest = other.core_support(toward);
        const double gap = height_of(lowest) - other.rounding;
        if (gap < -2 * terms_->flush || std::ranges::any_of(hints_, is_opposed)) return false;
        if (gap > terms_->seed_reach) {
            bound_ = std::min(bound_, gap);
            return true;
        }
        if (Lead{&a, &b, {gap, normal, {}}}.faces_away()) return true;

        double span = 0;  // squared, from the middle to the farthest corner
        for (const Vec3 corner : triangle.corners)
            span = std::max(span, length_squared(corner - triangle.middle));
        const auto add_if_over = [&](Vec3 point) {
            const double height = height_of(point);
            const double aside = length_squared(point - triangle.middle) - square(height);
            if (aside > 2 * (span + square(margin_)) || !triangle.lies_under(point, margin_))
                return false;
            add(a, b, side == Side::b ? point : point + height * toward, normal,
                height - other.rounding);
            return true;
        };
        const auto is_known = [&](const Plane& plane) {
            return length_squared(plane.normal - normal) <= square(tuning::settled_normal) &&
                   !other.is_smooth();
        };
        if (add_if_over(lowest) && std::ranges::none_of(planes_, is_known))
            planes_.push_back({normal, gap, &a, &b});
        if (other.is_point()) return true;
        const double turn =
            terms_->care == Care::exact ? tuning::settled_normal : tuning::same_side;
        if (outlined_ != &other || length_squared(toward - outlined_toward_) > square(turn)) {
            other.find_outline(toward, facing_side_);
            outlined_ = &other;
            outlined_toward_ = toward;
        }
        for (const Vec3 point : facing_side_.points) {
            if (point != lowest) add_if_over(point);
        }
        return true;
    }

    /// Takes the leads in order of their true gaps, and measures only those that no plane has taken
    /// in by the time that their bound comes up.
    void follow_leads() {
        const double level = tuning::level_gaps * size_;
        queue_.clear();
        for (std::uint32_t place = 0; place < leads_.size(); ++place) {
            const Lead& lead = leads_[place];
            queue_.push_back({lead.gap.width + (lead.is_on_face    ? -level
                                                : lead.is_measured ? 0
                                                                   : level),
                              place});
        }
        std::ranges::make_heap(queue_, std::greater{});
        while (!queue_.empty()) {
            std::ranges::pop_heap(queue_, std::greater{});
            const std::uint32_t place = queue_.back().second;
            queue_.pop_back();
            Lead& lead = leads_[place];
            if (join(lead)) continue;
            if (lead.gap.width > terms_->seed_reach) {
                bound_ = std::min(bound_, lead.gap.width);
            } else if (lead.is_measured) {
                seed(lead);
            } else {
                measure(lead, *shapes_, terms_->seed_reach, terms_->flush, terms_->care);
                queue_.push_back({lead.gap.width, place});
                std::ranges::push_heap(queue_, std::greater{});
            }
        }
    }

    /// A round piece touches a plane where its own seed says, and so cannot join that of another.
    bool join(const Lead& lead) {
        const Piece& a = *lead.a;
        const Piece& b = *lead.b;
        const auto may_join = [&](const Plane& plane) {
            return (&a == plane.a || !a.is_smooth()) && (&b == plane.b || !b.is_smooth());
        };
        const double flush = tuning::flush_slops * tuning::contact_slop * size_;

        // The lowest corner of a mere piece may be a joint in a straight edge.
        const bool is_tip =
            lead.is_on_face && (a.is_whole || b.is_whole || a.is_smooth() || b.is_smooth());
        for (const Plane& plane : planes_) {
            if (!may_join(plane)) continue;
            const double gap = gap_along(a, b, plane.normal);
            if (gap < plane.gap - flush) continue;
            if (gap <= terms_->reach) add_corners(a, b, plane.normal);
            if (is_tip && dot(lead.gap.normal, plane.normal) > tuning::same_face)
                add_measured(lead);
            return true;
        }
        if (terms_->care == Care::exact) return false;

        // In a heap, so may a triangle that faces nearly the same way, but with its own normal.
        const Vec3 face = b.is_triangle() ? b.face : a.is_triangle() ? a.face : Vec3{};
        for (const Plane& plane : planes_) {
            const double facing = dot(face, plane.normal);
            if (!may_join(plane) || std::abs(facing) < 1 - square(tuning::same_patch_in_heap) / 2)
                continue;
            const Vec3 normal = facing > 0 ? face : -face;
            if (gap_along(a, b, normal) < plane.gap - tuning::same_patch_in_heap * size_) continue;
            add_corners(a, b, normal);
            if (is_tip) add_measured(lead);
            return true;
        }
        return false;
    }

    void seed(const Lead& lead) {
        if (lead.faces_away()) return;
        const Piece& a = *lead.a;
        const Piece& b = *lead.b;
        const std::optional<Parting> parting =
            parting_of(lead, *shapes_, *terms_, hints_, leads_, deepest_);
        bound_ = std::min(bound_, std::max(lead.gap.width, 0.0));
        if (!parting) return;

        const std::size_t first = spots_.size();
        const bool touches = lead.gap.width <= terms_->flush;
        add_corners(a, b, parting->normal, touches ? -infinity : lead.gap.width - terms_->flush);
        if (touches || !parting->is_buried)
            planes_.push_back({parting->normal, parting->gap, &a, &b});
        const auto has_spot_within = [&](double gap) {
            return std::ranges::any_of(std::span(spots_).subspan(first),
                                       [&](const Spot& spot) { return spot.gap <= gap; });
        };
        if (has_spot_within(parting->gap + tuning::level_gaps * size_)) return;
        if (parting->is_own) return add_measured(lead);

        // The face is not yet under the piece, but will be by the time that they touch.
        const double sunk = std::min({deepest_, lead.gap.width, 0.0});
        if (parting->gap < sunk - tuning::noisy_gap * size_) return;
        if (lead.gap.width <= tuning::touching_slops * tuning::contact_slop * size_) {
            if (spots_.size() == first)
                add(a, b, lead.gap.point - a.rounding * lead.gap.normal, parting->normal,
                    parting->gap);
        } else if (parting->is_buried && terms_->span > 0) {
            add_if_headed_for(a, b, *parting);
        }
    }

    /// For a heap: a's lowest point over the plane of a face of b, if its way leads on to that
    /// face.
    void add_if_headed_for(const Piece& a, const Piece& b, const Parting& parting) {
        const Vec3 lowest = a.core_support(parting.normal);
        const Vec3 slip = terms_->slip.at(lowest);
        const double closing = dot(slip, parting.normal);
        if (closing <= 0 || parting.gap > closing * terms_->span) return;
        const Vec3 landing = lowest + a.rounding * parting.normal + parting.gap / closing * slip;
        if (passes_through(b, landing, terms_->flush))
            add(a, b, lowest, parting.normal, parting.gap);
    }

    void add(const Piece& a, const Piece& b, Vec3 point, Vec3 normal, double gap) {
        if (terms_->care == Care::quick && gap > terms_->reach) {
            bound_ = std::min(bound_, gap);
            return;
        }
        spots_.push_back({point, normal, gap, a.rounding, b.rounding,
                          gap - terms_->span * dot(terms_->slip.at(point), normal),
                          a.is_smooth() || b.is_smooth(), footings_of(a, b)});
        if (gap >= deepest_) return;
        deepest_ = gap;
        normal_ = normal;
    }

    void add_measured(const Lead& lead) {
        const auto [width, normal, point] = lead.gap;
        add(*lead.a, *lead.b,
            lead.a->is_point() ? lead.a->middle : point - lead.a->rounding * normal, normal, width);
    }

    /// The corners of the region in which two pieces lie over each other along a normal.
    void add_corners(const Piece& a, const Piece& b, Vec3 normal, double least = -infinity) {
        if (a.is_point() || b.is_point()) return;
        a.find_outline(normal, of_a_);
        if (of_a_.points.size() < 2 && a.is_smooth()) return;
        b.find_outline(-normal, of_b_);
        if (of_b_.points.size() < 2 && b.is_smooth()) return;
        if (of_a_.points.size() + of_b_.points.size() < 4) return;  // a corner needs a face
        candidates_.clear();

        if (of_a_.points.size() == 2 && of_b_.points.size() == 2) {
            add_for_edges(a, b, normal);
        } else {
            add_common_corners(of_a_, of_b_, normal, {a.rounding, b.rounding},
                               tuning::noisy_gap * size_, spare_, candidates_);
        }
        for (const Candidate& candidate : candidates_) {
            if (candidate.gap >= least) add(a, b, candidate.point, normal, candidate.gap);
        }
    }

    /// Edges touch where they cross, or if they are parallel, at the ends of their common stretch.
    /// Round ones need both ends even if they are slightly skew, or they would rock.
    void add_for_edges(const Piece& a, const Piece& b, Vec3 normal) {
        if (edges_cross(of_a_, of_b_, normal)) return add_crossing(normal, a.rounding + b.rounding);
        const std::array<Vec3, 2> edge_a{of_a_.points[0], of_a_.points[1]};
        const std::array<Vec3, 2> edge_b{of_b_.points[0], of_b_.points[1]};
        add_common_corners(of_a_, of_b_, normal, {a.rounding, b.rounding},
                           tuning::noisy_gap * size_, spare_, candidates_);

        const double widest =
            a.is_smooth() || b.is_smooth() ? tuning::parallel_edges * size_ : terms_->flush;
        const auto is_beside = [&](const Candidate& one) {
            return std::ranges::any_of(std::array{edge_a, edge_b}, [&](const auto& edge) {
                const Vec3 aside = unit(cross(edge[1] - edge[0], normal));
                return std::abs(dot(one.point - edge[0], aside)) > widest;
            });
        };
        if (std::erase_if(candidates_, is_beside) == 0) return;
        of_a_.points.assign(edge_a.begin(), edge_a.end());
        of_b_.points.assign(edge_b.begin(), edge_b.end());
        add_crossing(normal, a.rounding + b.rounding);
    }

    /// Solves from + s along + h normal = start + t edge by Cramer's rule.
    void add_crossing(Vec3 normal, double rounding) {
        const Vec3 from = of_a_.points[0];
        const Vec3 along = of_a_.points[1] - from;
        const Vec3 edge = of_b_.points[1] - of_b_.points[0];
        const Vec3 apart = of_b_.points[0] - from;
        const double volume = dot(cross(along, edge), normal);
        const double least = tuning::contact_slop;  // sine
        if (square(volume) <= square(least) * length_squared(along) * length_squared(edge)) return;
        const double s = dot(cross(apart, edge), normal) / volume;
        const double t = dot(cross(apart, along), normal) / volume;
        if (std::min(s, t) < 0 || std::max(s, t) > 1) return;
        candidates_.push_back(
            {from + s * along, dot(cross(along, edge), apart) / volume - rounding});
    }

    /// A plane, a circle or the curve of an arc has no joints, and a formula of its own.
    void add_against_wall(const Piece& a, const Piece& wall) {
        const ShapeType type = wall.proxy->type;
        if (type == ShapeType::plane) {
            const Vec3 normal = -wall.face;
            a.find_outline(normal, of_a_);
            for (const Vec3 point : of_a_.points)
                add(a, wall, point, normal, dot(normal, shapes_->offset - point) - a.rounding);
            return;
        }
        const PosedPair pieces = narrowed(*shapes_, a, wall);
        const double limit =
            std::max(terms_->reach, shapes_->a.concave ? 0 : tuning::hollow_reach * size_);
        bound_ = std::min(bound_, std::nextafter(limit, infinity));
        if (type == ShapeType::circle) {
            const Gap gap = gap_between(pieces, terms_->guess, infinity, terms_->care);
            for (const Candidate& one : candidates_of(pieces, gap)) {
                if (one.gap <= limit)
                    add(a, wall, one.point, unit(one.point - shapes_->offset), one.gap);
            }
            return;
        }
        find_gaps_to_curve(pieces, terms_->guess, limit, terms_->care, terms_->overrun, gaps_);
        for (const Gap& gap : gaps_) {
            if (const Lead lead{&a, &wall, gap}; !lead.faces_away()) add_measured(lead);
        }
    }

    const PosedPair* shapes_ = nullptr;
    const SurveyTerms* terms_ = nullptr;
    double size_ = 0;
    double margin_ = 0;   ///< by which a point may miss a triangle that it is over
    double bound_ = 0;    ///< on the gaps of all that has given no spot
    double deepest_ = 0;  ///< of the spots
    Vec3 normal_;         ///< there

    NearPieces near_;
    std::vector<Hint> hints_;
    std::vector<Lead> leads_;
    std::vector<std::pair<double, std::uint32_t>> queue_;
    std::vector<Plane> planes_;
    std::vector<Spot> spots_;

    const Piece* outlined_ = nullptr;  ///< whose side that is, and which way it faces
    Vec3 outlined_toward_;
    Outline facing_side_;

    Outline of_a_;
    Outline of_b_;
    std::vector<Vec3> spare_;
    std::vector<Candidate> candidates_;
    std::vector<Gap> gaps_;
};

}  // namespace

Footing::Footing(const ContactPoint& point, const Patchwork& patchwork, const PosedPair& shapes) {
    const Facing& facing = *point.facing;
    const double flush = tuning::flush_slops * tuning::contact_slop * shapes.size();
    out_of_a_ = shapes.rotation_a * transpose_times(patchwork.rotation_a, facing.normal);
    out_of_b_ = shapes.rotation_b * transpose_times(patchwork.rotation_b, -facing.normal);
    top_of_a_ = dot(out_of_a_, shapes.rotation_a * point.on_a) + facing.rounding_a + flush;
    top_of_b_ =
        dot(out_of_b_, shapes.offset + shapes.rotation_b * point.on_b) + facing.rounding_b + flush;
}

Survey survey(const PosedPair& shapes, const SurveyTerms& terms) {
    thread_local Surveyor surveyor;
    return surveyor.run(shapes, terms);
}

}  // namespace carom::step
