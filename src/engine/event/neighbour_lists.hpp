#pragma once

#include <span>
#include <vector>

#include "carom/engine/event/balls.hpp"
#include "carom/engine/event/barrier_index.hpp"
#include "carom/engine/event/list_pool.hpp"
#include "carom/geometry/broad_phase/grid.hpp"

namespace carom::event {

/// The broad phase: Verlet lists of the balls and barriers that each ball could touch.
///
/// A ball's centre stays within `slack` of an anchor, so the ball stays within a shell about it,
/// and two balls are neighbours when their shells meet. Leaving the shell is an event, which renews
/// that one ball's anchor and list. A small scene has no shells: everything is a neighbour.
/// Things whose materials do not collide are never neighbours.
class NeighbourLists {
public:
    struct Shell {
        Vec3 anchor;
        float slack;  ///< infinite if there are no shells
        ListPool::Handle list;
    };

    void reset(const Scene& scene, const Balls& balls, std::span<const Barrier> barriers,
               std::span<const Collider> colliders);

    [[nodiscard]] const Shell& shell(BodyIndex ball) const { return shells_[ball]; }
    [[nodiscard]] const void* list_address(BodyIndex ball) const {
        return lists_.address(shells_[ball].list);
    }

    /// Padded to whole groups with the ball itself.
    [[nodiscard]] std::span<const BodyIndex> balls_near(BodyIndex ball) const {
        return lists_[shells_[ball].list];
    }

    /// False for most balls of a large scene, at the cost of one bit that stays in the cache.
    [[nodiscard]] bool is_near_barriers(BodyIndex ball) const {
        return !barriers_.empty() && (!has_shells_ || has_barriers_[ball]);
    }

    /// Calls `visit` with each barrier near the ball whose box meets `box`, which it may shrink.
    template <class Visit>
    void for_barriers_near(BodyIndex ball, const BoundingBox& box, Visit visit) const {
        if (!is_near_barriers(ball)) return;
        if (has_shells_) {
            for (const std::uint32_t index : barrier_pool_[barrier_lists_[ball]]) {
                if (overlap(box, barriers_[index].box)) visit(index);
            }
            return;
        }
        // Flat ones are cheap to test, and a hit on one rules out most of the others.
        for (const BarrierIndex::Set& subset : {flat_barriers_, round_barriers_}) {
            for (BarrierIndex::Set near = subset & barrier_index_.near(box); !near.empty();) {
                const std::uint32_t index = near.take_first();
                if (overlap(box, barriers_[index].box) && !passes_barrier(ball, index))
                    visit(index);
            }
        }
    }

    /// Every ball in play that may reach into this sphere, and perhaps others.
    [[nodiscard]] std::vector<BodyIndex> balls_within(Vec3 center, double radius) const;

    // Two stages of prefetching what `renew` will read, the second well after the first.
    void prefetch_cells(BodyIndex ball) const { grid_.prefetch_cells(shells_[ball].anchor); }
    void prefetch_renewal(BodyIndex ball) const;

    /// Gives a ball in play a new shell, around where it is now.
    void renew(BodyIndex ball, const BallPath& path);
    void enter(BodyIndex ball, Vec3 position);
    void leave(BodyIndex ball);

private:
    [[nodiscard]] bool passes(BodyIndex ball, const ColliderMaterial& other) const {
        return !pair_material(scene_->kinds[(*balls_)[ball].kind].material, other).collides;
    }
    [[nodiscard]] bool passes_ball(BodyIndex ball, BodyIndex other) const {
        return has_ghost_pairs_ && passes(ball, scene_->kinds[(*balls_)[other].kind].material);
    }
    [[nodiscard]] bool passes_barrier(BodyIndex ball, std::uint32_t barrier) const {
        return has_ghost_pairs_ && passes(ball, colliders_[barriers_[barrier].collider].material);
    }

    void plan_shells(const Scene& scene);
    void index_barriers();
    [[nodiscard]] double shell_radius(BodyIndex ball) const;
    void find_neighbours(BodyIndex ball, Vec3 position, Vec3 lead);
    void find_barriers(BodyIndex ball);
    void relink(BodyIndex ball);

    const Scene* scene_ = nullptr;
    const Balls* balls_ = nullptr;
    std::span<const Barrier> barriers_;
    std::span<const Collider> colliders_;
    bool has_ghost_pairs_ = false;
    bool has_shells_ = false;
    double contact_tolerance_ = 0;
    double mean_radius_ = 0;
    std::size_t usual_count_ = 0;  ///< of neighbours, which the slack is fitted to
    float usual_slack_ = 0;
    float most_slack_ = 0;

    LargeArray<Shell> shells_;
    ListPool lists_;
    Grid grid_;
    std::vector<std::uint32_t> found_;
    std::vector<std::uint32_t> changed_;
    LargeArray<std::uint8_t> marks_;  ///< zero between calls

    // Without shells.
    BarrierIndex barrier_index_;
    BarrierIndex::Set flat_barriers_;
    BarrierIndex::Set round_barriers_;

    // With shells.
    std::vector<std::uint32_t> all_barriers_;  ///< those that are not in `barrier_grid_`
    Grid barrier_grid_;
    bool has_barrier_grid_ = false;
    ListPool barrier_pool_;
    std::vector<ListPool::Handle> barrier_lists_;  ///< empty if there are no barriers
    std::vector<bool> has_barriers_;               ///< whether a ball's list has any
};

}  // namespace carom::event
