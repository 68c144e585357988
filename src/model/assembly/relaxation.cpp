#include "carom/model/assembly/relaxation.hpp"

#include <algorithm>

#include "carom/model/assembly/probes.hpp"

namespace carom::assembly {
namespace {

/// How a relaxation goes about its work. Lengths are shares of the smaller radius of a contact.
struct Effort {
    double margin;    ///< the gap that it aims for; with one, it ends in a finite number of sweeps
    double accepted;  ///< the overlap that it may leave
    double momentum;  ///< the share of one sweep's move that carries over to the next
    double longest_move;  ///< in one sweep, in the body's own radii
    int sweeps;
};

/// Leaves a few bodies just touching, having moved them no farther than it must.
constexpr Effort gentle{0, 1e-10, 0, infinity, 200};

/// For crowds, where a push has to travel through many bodies.
constexpr Effort brisk{0.004, 0, 0.9, 0.2, 5000};

/// Moves every body at once by the sum of the pushes on it (Jacobi's method, with Polyak's
/// momentum), so that the outcome does not depend on the order of the bodies.
class Relaxation {
public:
    /// With a region, all bodies in the range move alike and stay within it. Without, they move
    /// by their inverse masses.
    Relaxation(Draft& draft, const LayoutBodies& bodies, const std::optional<Box>& region)
        : draft_(draft),
          scene_(draft.scene),
          bodies_(bodies),
          region_(region),
          walls_(draft.scene) {}

    bool run(const Effort& effort) {
        // A jam is a stretch of sweeps that fails to take a tenth off the overlaps.
        constexpr int sweeps_to_improve = 150;
        constexpr double improvement = 0.9;

        moves_.assign(bodies_.count, {});
        list_contacts();
        double best = infinity;
        for (int sweep = 0, best_sweep = 0; sweep < effort.sweeps; ++sweep) {
            Sweep found = find_pushes(effort);
            if (travel_ > skin || found.deepest <= effort.accepted) {
                list_contacts();
                found = find_pushes(effort);
            }
            if (found.deepest <= effort.accepted) return true;
            if (found.total < improvement * best) {
                best = found.total;
                best_sweep = sweep;
            }
            if (sweep - best_sweep > sweeps_to_improve) return false;
            move(effort);
        }
        return false;
    }

private:
    /// Contacts are listed out to this many radii, and again once a body has gone as far.
    static constexpr double skin = 0.6;

    struct Sweep {
        double deepest = 0;
        double total = 0;
    };

    struct Push {
        BodyIndex body;
        BodyIndex other;  ///< `body` again for a wall
        Vec3 needed;      ///< the move of `body`, relative to `other`, that would part them
    };

    [[nodiscard]] double mobility(BodyIndex body) const {
        if (body < bodies_.first || body >= bodies_.end() || draft_.absent.contains(body)) return 0;
        return region_ ? 1 : scene_.kind_of(body).inverse_mass();
    }

    void list_contacts() {
        listed_at_.assign(scene_.bodies.positions.begin() + bodies_.first,
                          scene_.bodies.positions.begin() + bodies_.end());
        travel_ = 0;
        pairs_.clear();
        by_walls_.clear();
        BroadPhase neighbours(scene_, draft_.absent);
        for (BodyIndex body = 0; body < scene_.body_count(); ++body) {
            if (draft_.absent.contains(body)) continue;
            const double reach = skin * scene_.kind_of(body).radius;
            for (const BodyIndex other : neighbours.near(body, reach)) {
                if (mobility(body) + mobility(other) > 0) pairs_.emplace_back(body, other);
            }
            neighbours.insert(body);
            if (mobility(body) > 0 && !walls_.overlaps_of(body, reach).empty()) {
                by_walls_.push_back(body);
            }
        }
    }

    /// Flat faces push straight, so a column of boxes would jam between two walls. Unlike balls,
    /// they need telling to slide off each other.
    [[nodiscard]] Vec3 sidestep(BodyIndex body, BodyIndex other, Vec3 normal) const {
        if (scene_.kind_of(body).is_ball() && scene_.kind_of(other).is_ball()) return {};
        if (mobility(body) == 0 || mobility(other) == 0) return {};
        const Vec3 offset = center_of(scene_, body) - center_of(scene_, other);
        return tangential(unit(scene_.space.shortest(offset)), normal);
    }

    Sweep find_pushes(const Effort& effort) {
        Sweep sweep;
        pushes_.clear();
        const auto add = [&](BodyIndex body, BodyIndex other, const Overlap& overlap, double size) {
            const double needed = overlap.depth + effort.margin * size;
            if (needed <= 0) return;
            pushes_.push_back({body, other, needed * overlap.normal});
            sweep.deepest = std::max(sweep.deepest, overlap.depth / size);
            sweep.total += std::max(overlap.depth / size, 0.0);
        };
        for (const auto& [body, other] : pairs_) {
            const auto [smaller, larger] =
                std::minmax(scene_.kind_of(body).radius, scene_.kind_of(other).radius);
            const double size = smaller > 0 ? smaller : larger;
            Overlap overlap = overlap_of(scene_, body, other, effort.margin * size);
            if (effort.momentum > 0) overlap.normal += sidestep(body, other, overlap.normal);
            add(body, other, overlap, size);
        }
        for (const BodyIndex body : by_walls_) {
            const double size = scene_.kind_of(body).radius;
            for (const WallOverlap& overlap : walls_.overlaps_of(body, effort.margin * size)) {
                add(body, body, overlap, size);
            }
        }
        return sweep;
    }

    void move(const Effort& effort) {
        // Pushes on one body are shared out, or together they would overshoot.
        loads_.assign(scene_.body_count(), 0);
        for (const Push& push : pushes_) {
            ++loads_[push.body];
            if (push.other != push.body) ++loads_[push.other];
        }
        for (Vec3& carried : moves_) carried *= effort.momentum;
        for (const auto& [body, other, needed] : pushes_) {
            const double own = mobility(body);
            const double others = other == body ? 0 : mobility(other);
            const std::uint32_t load =
                std::max(own > 0 ? loads_[body] : 0, others > 0 ? loads_[other] : 0);
            const Vec3 share = needed / (load * (own + others));
            if (own > 0) moves_[body - bodies_.first] += own * share;
            if (others > 0) moves_[other - bodies_.first] -= others * share;
        }
        for (BodyIndex body = bodies_.first; body < bodies_.end(); ++body) shift(body, effort);
    }

    void shift(BodyIndex body, const Effort& effort) {
        Vec3& position = scene_.bodies.positions[body];
        Vec3& step = moves_[body - bodies_.first];
        if (step == Vec3{}) return;
        const double radius = scene_.kind_of(body).radius;
        if (radius > 0) step *= std::min(1.0, effort.longest_move * radius / length(step));

        const std::optional<Box> room = region_ ? room_for(scene_, body, *region_) : std::nullopt;
        for (int axis = 0; axis < scene_.free_axes(); ++axis) {
            position[axis] += step[axis];
            if (!room || room->max[axis] - room->min[axis] == scene_.space.period[axis]) continue;
            const double inside = std::clamp(position[axis], room->min[axis], room->max[axis]);
            if (inside != position[axis]) step[axis] = 0;
            position[axis] = inside;
        }
        travel_ = std::max(travel_, length(position - listed_at_[body - bodies_.first]) / radius);
    }

    Draft& draft_;
    Scene& scene_;
    LayoutBodies bodies_;
    std::optional<Box> region_;
    WallProbe walls_;
    std::vector<std::pair<BodyIndex, BodyIndex>> pairs_;
    std::vector<BodyIndex> by_walls_;
    std::vector<Vec3> listed_at_;  ///< where each body in the range was at that time
    double travel_ = 0;            ///< the farthest that one has gone since, in its radii
    std::vector<Push> pushes_;
    std::vector<std::uint32_t> loads_;  ///< the number of pushes on each body
    std::vector<Vec3> moves_;           ///< of each body in the range, in the last sweep
};

}  // namespace

bool spread_out(Draft& draft, const LayoutBodies& bodies, const Box& region) {
    return Relaxation(draft, bodies, region).run(brisk);
}

void separate(Draft& draft) {
    Relaxation relaxation(draft, {0, draft.scene.body_count()}, std::nullopt);
    if (!relaxation.run(gentle) && !relaxation.run(brisk)) relaxation.run(gentle);
}

}  // namespace carom::assembly
