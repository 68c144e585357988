#pragma once

#include <vector>

#include "carom/engine/event/balls.hpp"
#include "carom/engine/event/barrier.hpp"
#include "carom/engine/event/neighbour_lists.hpp"
#include "carom/impact/resolver.hpp"
#include "carom/model/contact.hpp"

namespace carom::event {

/// An idle contact is looked at after sinking a hundredth of the default tolerance.
inline constexpr double slop_share = 1e-11;

/// What prediction and impacts both work on.
struct World {
    const Scene* scene = nullptr;
    bool periodic = false;
    double now = 0;  ///< the solver's time
    Balls balls;
    std::vector<Collider> colliders;  ///< of the walls
    std::vector<Barrier> barriers;
    NeighbourLists neighbours;

    /// For each ball, the closing speed that the law let pass in its last cluster. Empty until
    /// then.
    LargeArray<double> passed_speeds;

    /// Where a ball of real stiffness is while it is being squeezed.
    struct Membership {
        std::uint32_t group = immovable;  ///< that if it is not
        std::uint32_t place = 0;
    };
    std::vector<Membership> squeezed;  ///< for each ball; empty if the balls are rigid

    [[nodiscard]] bool has_real_stiffness() const { return !squeezed.empty(); }
    [[nodiscard]] bool is_squeezed(BodyIndex ball) const {
        return has_real_stiffness() && squeezed[ball].group != immovable;
    }

    [[nodiscard]] double elapsed() const { return balls.elapsed(now); }

    [[nodiscard]] WallIndex wall_of(const Barrier& barrier) const {
        return colliders[barrier.collider].owner.index;
    }

    /// The tolerances at a contact of a ball on this path, where the smaller radius is `radius`.
    [[nodiscard, gnu::always_inline]] Tolerances tolerances(BodyIndex ball, const BallPath& path,
                                                            double radius) const {
        // Rounding the time moves a ball too.
        const double speed = largest_magnitude(path.velocity);
        const double magnitude =
            largest_magnitude(path.position) + balls.radius(ball) + speed * now;
        const double rounding = position_rounding * magnitude;
        const double passed = passed_speeds.empty() ? 0 : passed_speeds[ball];
        // The law's threshold is on the whole velocity, and zeroing a slow ball can add two more.
        return {touching_gap(scene->settings.contact_tolerance, radius, magnitude), rounding,
                std::max(slop_share * radius, 4 * rounding),
                4 * std::max(closing_threshold * speed, passed)};
    }

    /// A ball's tolerances at a barrier. One that moves adds the rounding of its own place and
    /// time.
    [[nodiscard]] Tolerances tolerances(const Barrier& barrier, const Tolerances& of_ball) const {
        if (barrier.drive == nullptr) return of_ball;
        const double time = std::abs(scene->settings.start_time) + elapsed();
        const double rounding = position_rounding * (barrier.swing + barrier.top_speed * time);
        return {std::max(of_ball.touching, rounding), std::max(of_ball.rounding, rounding),
                std::max(of_ball.slop, 4 * rounding),
                std::max(of_ball.speed, 4 * closing_threshold * barrier.top_speed)};
    }

    /// A ball's path in the frame in which the barrier stays where it began.
    [[nodiscard]] BallPath seen_from(const Barrier& barrier, const BallPath& path) const {
        return barrier.drive == nullptr ? path : path - barrier.shift_at(elapsed()).after(0);
    }

    [[nodiscard]] Vec3 shortest(Vec3 offset) const {
        return periodic ? scene->space.shortest(offset) : offset;
    }

    /// The other ball's path as the first sees it.
    [[nodiscard]] BallPath relative(const BallPath& own, const BallPath& other) const {
        return {shortest(other.position - own.position), other.velocity - own.velocity,
                other.acceleration - own.acceleration};
    }

    [[nodiscard]] Tolerances tolerances(BodyIndex a, const BallPath& of_a, BodyIndex b,
                                        const BallPath& of_b) const {
        const double smaller = std::min(balls.radius(a), balls.radius(b));
        const Tolerances first = tolerances(a, of_a, smaller);
        const Tolerances second = tolerances(b, of_b, smaller);
        return {std::max(first.touching, second.touching),
                std::max(first.rounding, second.rounding), std::max(first.slop, second.slop),
                std::max(first.speed, second.speed)};
    }
};

}  // namespace carom::event
