#include <algorithm>

#include "carom/model/assembly/probes.hpp"
#include "carom/model/assembly/relaxation.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/limits.hpp"

namespace carom::assembly {
namespace {

/// Whether a body is in play at the start, or will be once its source lets it in.
bool takes_part(const Draft& draft, BodyIndex body) {
    return !draft.absent.contains(body) || draft.scene.source_of(body) != nullptr;
}

/// Only the nearest image of a body is ever met, so no two may be able to touch both ways round.
bool check_periods(Draft& draft) {
    const Scene& scene = draft.scene;
    if (!scene.space.repeats()) return true;
    double largest = 0;
    double second = 0;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        if (!takes_part(draft, body)) continue;
        const double radius = scene.kind_of(body).radius;
        second = std::max(second, std::min(largest, radius));
        largest = std::max(largest, radius);
    }
    // The event solver looks for neighbours a little beyond the largest ball's reach.
    const bool event = scene.settings.solver == SolverKind::event;
    const double needed = event ? 2.1 * (2 * largest) : 2 * (largest + second);
    for (int axis = 0; axis < 3; ++axis) {
        const double period = scene.space.period[axis];
        if (period == 0 || period > needed) continue;
        return draft.check.fail("bounds", "the periodic box is too small for its bodies: it is " +
                                              rounded_text(period) + " along " + "xyz"[axis] +
                                              ", and must be more than " + rounded_text(needed));
    }
    return true;
}

/// A ball that filled its circle would touch it everywhere.
void check_circles(Draft& draft) {
    const Scene& scene = draft.scene;
    for (const Wall& wall : scene.walls) {
        const auto* circle = std::get_if<walls::Circle>(&wall.shape);
        for (BodyIndex body = 0; circle != nullptr && body < scene.body_count(); ++body) {
            const BodyKind& kind = scene.kind_of(body);
            if (!takes_part(draft, body) || !kind.is_ball() || kind.radius < circle->radius ||
                !collide(kind.material.named, wall.named))
                continue;
            draft.check.fail(draft.path_of(body), draft.name_of(body) +
                                                      " must be smaller than the circle " +
                                                      quoted_id(wall.id) + " that holds it");
            draft.absent.set(body, true);
            if (const Source* source = scene.source_of(body)) body = source->end() - 1;
        }
    }
}

/// Why a body is so far out of place that separating overlaps could not help; empty if it is not.
std::string why_misplaced(const Draft& draft, BodyIndex body, WallProbe& probe) {
    const Scene& scene = draft.scene;
    const BodyKind& kind = scene.kind_of(body);
    const Vec3 position = scene.bodies.positions[body];
    if (kind.radius > 0 && largest_magnitude(position) > limits::radii_from_origin * kind.radius) {
        return "is too far from the origin for its size: the limit is " +
               number_text(limits::radii_from_origin) + " radii";
    }
    if (scene.settings.overlaps == OverlapPolicy::keep) return {};
    if (scene.table && !is_over_table(scene, position, kind.radius)) {
        return "is off the table, whose cushions enclose [0, " + number_text(scene.table->length) +
               "] x [0, " + number_text(scene.table->width) + "]";
    }

    // A static body may be sunk in a wall, so long as some of it shows.
    const double behind =
        (kind.is_static ? 2 : 1) * kind.radius + allowed_overlap(kind.radius, 0, position);
    for (const WallOverlap& overlap : probe.overlaps_of(body)) {
        const Wall& wall = scene.walls[overlap.wall];
        if (!overlap.one_sided || overlap.depth <= behind) continue;
        if (wall.source == WallSource::bounds) return "is outside the bounds, beyond " + wall.id;
        if (std::holds_alternative<walls::Circle>(wall.shape)) {
            return "is outside the circle " + quoted_id(wall.id) + ", which holds bodies inside";
        }
        return "is behind the plane " + quoted_id(wall.id) +
               ", whose normal must point towards the bodies";
    }
    return {};
}

void check_misplaced(Draft& draft, WallProbe& probe) {
    for (BodyIndex body = 0; body < draft.scene.body_count(); ++body) {
        if (draft.absent.contains(body)) continue;
        const std::string reason = why_misplaced(draft, body, probe);
        if (reason.empty()) continue;
        draft.check.fail(draft.position_path(body), draft.name_of(body) + " " + reason);
        draft.absent.set(body, true);
    }
}

/// A wall that stays where it is, and leaves a body no room where that is, or would take it.
std::optional<WallIndex> fixed_wall_in_way(const Scene& scene, BodyIndex body, WallProbe& probe) {
    const double allowed = touching_gap(entry_overlap, scene.kind_of(body).radius,
                                        largest_magnitude(scene.bodies.positions[body]));
    for (const WallOverlap& overlap : probe.overlaps_of(body)) {
        if (overlap.depth > allowed && !scene.walls[overlap.wall].moves()) return overlap.wall;
    }
    const std::optional<WallIndex> taker = probe.taker_of(body);
    return taker && !scene.walls[*taker].moves() ? taker : std::nullopt;
}

/// A source that could never let in its first body.
void check_source_room(Draft& draft, const Source& source, WallProbe& probe) {
    // So many that a region which is 1% free misses once in 1e17.
    constexpr int tries = 4000;
    Scene& scene = draft.scene;
    const BodyIndex body = source.first;
    const BodyState entry = scene.entry_state(body);
    Random places = source.random(scene.settings.seed, body, Source::Choice::place);
    std::optional<WallIndex> wall;
    for (int attempt = 0; attempt < (source.has_region ? tries : 1); ++attempt) {
        scene.bodies.positions[body] =
            source.draw_place(scene.kind_of(body), entry.orientation, scene.space, places);
        wall = fixed_wall_in_way(scene, body, probe);
        if (!wall) break;
    }
    scene.bodies.positions[body] = entry.position;
    if (!wall) return;
    draft.check.fail(draft.path_of(body) / (source.has_region ? "region" : "position"),
                     "there will never be room for " + draft.name_of(body) +
                         ", which would be in or beyond the wall " +
                         quoted_id(scene.walls[*wall].id));
}

/// Finds the overlaps that are too deep to count as touching.
class OverlapSearch {
public:
    /// With no remedy to offer, it reports nothing and stops at the first.
    OverlapSearch(Draft& draft, WallProbe& probe, const char* remedy)
        : draft_(draft), scene_(draft.scene), probe_(probe), remedy_(remedy) {}

    bool finds_any() {
        const bool known_apart = std::any_of(
            draft_.layouts.begin(), draft_.layouts.end(), [&](const LayoutBodies& made) {
                return made.apart && made.count == scene_.body_count();
            });
        std::optional<BroadPhase> earlier;
        if (!known_apart || scene_.settings.overlaps != OverlapPolicy::error)
            earlier.emplace(scene_, draft_.absent);

        for (BodyIndex body = 0; body < scene_.body_count(); ++body) {
            if (draft_.absent.contains(body)) continue;
            if (!scene_.kind_of(body).is_static) against_walls(body);
            if (earlier) {
                for (const BodyIndex other : earlier->near(body)) against_body(body, other);
                earlier->insert(body);
            }
            if (found_ && remedy_ == nullptr) break;
        }
        return found_;
    }

private:
    void against_walls(BodyIndex body) {
        const double radius = scene_.kind_of(body).radius;
        std::string_view reported;  // the pieces of a cushion share an id
        for (const WallOverlap& overlap : probe_.overlaps_of(body)) {
            const Wall& wall = scene_.walls[overlap.wall];
            if (overlap.depth <= allowed_overlap(radius, radius, scene_.bodies.positions[body]) ||
                wall.id == reported) {
                continue;
            }
            reported = wall.id;
            const char* what = wall.source == WallSource::bounds  ? "the bounds' wall "
                               : wall.source == WallSource::table ? "the cushion "
                                                                  : "the wall ";
            report(body, what + quoted_id(wall.id), overlap.depth);
        }
    }

    void against_body(BodyIndex body, BodyIndex other) {
        const BodyKind& kind = scene_.kind_of(body);
        const BodyKind& other_kind = scene_.kind_of(other);
        if (kind.is_static && other_kind.is_static) return;
        const double depth = overlap_of(scene_, body, other).depth;
        if (depth >
            allowed_overlap(kind.radius, other_kind.radius, scene_.bodies.positions[body])) {
            report(body, draft_.name_of(other), depth);
        }
    }

    void report(BodyIndex body, const std::string& other, double depth) {
        found_ = true;
        if (remedy_ == nullptr) return;
        draft_.check.fail(draft_.position_path(body), draft_.name_of(body) + " overlaps " + other +
                                                          " by " + rounded_text(depth) + remedy_);
    }

    Draft& draft_;
    const Scene& scene_;
    WallProbe& probe_;
    const char* remedy_;
    bool found_ = false;
};

void handle_overlaps(Draft& draft, WallProbe& probe) {
    if (draft.scene.settings.overlaps == OverlapPolicy::error) {
        OverlapSearch(draft, probe,
                      "; move it, or set simulation.overlaps to \"separate\" to push them apart")
            .finds_any();
    } else if (OverlapSearch(draft, probe, nullptr).finds_any()) {
        separate(draft);
        check_misplaced(draft, probe);
        OverlapSearch(draft, probe, ", and there is no room to separate them").finds_any();
    }
}

}  // namespace

void settle_placement(Draft& draft) {
    Scene& scene = draft.scene;
    WallProbe probe(draft.scene);
    const bool roomy = check_periods(draft);
    check_circles(draft);
    check_misplaced(draft, probe);
    for (const Source& source : scene.sources) {
        if (source.spent == 0) check_source_room(draft, source, probe);
    }
    if (roomy && scene.settings.overlaps != OverlapPolicy::keep) handle_overlaps(draft, probe);
    if (scene.space.repeats()) {
        for (Vec3& position : scene.bodies.positions) position = scene.space.wrap(position);
    }
}

}  // namespace carom::assembly
