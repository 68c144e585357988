#include "carom/engine/step/classic.hpp"

#include <utility>

#include "carom/engine/step/lasting.hpp"

namespace carom::step {
namespace {

BoundingBox box_around(const Kind& kind, const Pose& pose, double margin) {
    const BoundingBox box =
        kind.convex ? kind.convex->bounding_box(pose) : BoundingBox{pose.position, pose.position};
    const double grown = margin + (kind.convex ? 0 : kind.radius);
    return {box.min - Vec3{grown, grown, grown}, box.max + Vec3{grown, grown, grown}};
}

}  // namespace

void ClassicStepper::reset(const Scene& scene, Observer* observer) {
    Stepper::reset(scene, observer);
    at_rest_ = false;
}

double ClassicStepper::begin_stride(double longest, bool begins_step) {
    if (!begins_step) return longest;
    find_overlaps();
    search_ = ++world_.searches;
    for (const PairIndex index : overlapping_) {
        const Pair& pair = world_.pairs[index];
        if (world_.bodies[pair.a].visit == search_ || has_enough_collisions()) continue;
        if (fastest_closing(world_, pair, world_.touching_gap(pair)) > 0) resolve_cluster(pair.a);
    }
    push_apart();
    come_to_rest();
    return longest;
}

void ClassicStepper::finish_stride() {
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        world_.settle(world_.bodies[index], now_);
        world_.bodies[index].path.start = 0;
    }
    now_ = 0;
}

void ClassicStepper::disturb(BodyIndex index) {
    stillness_.disturb(index);
    if (!std::exchange(at_rest_, false)) return;
    for (Body& body : world_.bodies) {
        if (body.role == Role::asleep) world_.let_fly(body);
    }
}

/// The grid has made the pair; then come bounding boxes, and then the shapes.
bool ClassicStepper::overlaps(Pair& pair) const {
    const Facing facing = world_.facing(pair);
    const double widest = world_.touching_gap(pair);
    if (facing.b.wall == nullptr && !overlap(box_around(facing.a, facing.pose_a(), widest),
                                             box_around(facing.b, facing.pose_b(), 0))) {
        return false;
    }
    world_.measure(pair, widest, Care::exact);
    return pair.gap <= widest;
}

void ClassicStepper::find_overlaps() {
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        if (is_awake(world_.bodies[index].role) && neighbours_.needs_shell(index, 0)) {
            neighbours_.renew(index, 0);
        }
    }
    overlapping_.clear();
    for (PairIndex index = 0; index < world_.pairs.size(); ++index) {
        Pair& pair = world_.pairs[index];
        pair.overlaps = pair.in_use && overlaps(pair);
        if (!pair.overlaps) continue;
        if (world_.is_pocket(pair)) {
            drop_in_pocket(index);
        } else {
            overlapping_.push_back(index);
        }
    }
    std::erase_if(overlapping_, [&](PairIndex index) { return !world_.pairs[index].in_use; });
}

void ClassicStepper::resolve_cluster(BodyIndex seed) {
    cluster_.assign(1, seed);
    touching_.clear();
    world_.bodies[seed].visit = search_;
    for (std::size_t next = 0; next < cluster_.size(); ++next) {
        const BodyIndex index = cluster_[next];
        for (const PairIndex place : world_.bodies[index].pairs) {
            const Pair& pair = world_.pairs[place];
            if (!pair.overlaps) continue;
            if (pair.a == index) touching_.push_back({place, world_.touching_gap(pair)});
            Body& other = world_.bodies[pair.other(index)];
            if (other.moves() && std::exchange(other.visit, search_) != search_) {
                cluster_.push_back(pair.other(index));
            }
        }
    }
    publish(impacts_.resolve(world_, cluster_, touching_, tally_));
}

/// Each push comes from the overlap as it was found, so their order does not matter.
void ClassicStepper::push_apart() {
    double lift = 0;
    for (const PairIndex index : overlapping_) {
        const Pair& pair = world_.pairs[index];
        tally_.max_overlap = std::max(tally_.max_overlap, -pair.gap);
        if (-pair.gap <= world_.touching_gap(pair)) continue;
        Body& a = world_.bodies[pair.a];
        Body& b = world_.bodies[pair.b];
        const Vec3 push = -pair.gap / (a.kind->inverse_mass + b.kind->inverse_mass) * pair.normal;
        a.path.from.position -= a.kind->inverse_mass * push;
        b.path.from.position += b.kind->inverse_mass * push;
        if (!b.moves()) lift += dot(world_.scene->gravity, push);
    }
    tally_.energy_added += std::max(lift, 0.0);
}

/// Under gravity the bodies never quite stop, so they are stopped together once all are still.
void ClassicStepper::come_to_rest() {
    at_rest_ = true;
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        Body& body = world_.bodies[index];
        if (!is_awake(body.role)) continue;
        if (!stillness_.is_still(world_, index, time(), Stillness::lenient)) {
            at_rest_ = false;
        } else if (world_.gravity == 0 && body.path.from.velocity != Vec3{}) {
            World::halt(body, Role::free);
            announce_motion_change(index);
        }
    }
    for (BodyIndex index = 0; at_rest_ && index < world_.body_count; ++index) {
        if (!is_awake(world_.bodies[index].role)) continue;
        World::halt(world_.bodies[index], Role::asleep);
        if (world_.gravity > 0) announce_motion_change(index);
    }
}

}  // namespace carom::step
