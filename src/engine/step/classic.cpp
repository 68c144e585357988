#include "carom/engine/step/classic.hpp"

#include <utility>

#include "carom/engine/step/contacts/contact_state.hpp"
#include "carom/engine/step/contacts/crush.hpp"

namespace carom::step {
namespace {

BoundingBox box_around(const Proxy& proxy, const Pose& pose, double margin) {
    const BoundingBox box =
        proxy.convex ? proxy.convex->bounding_box(pose) : BoundingBox{pose.position, pose.position};
    const double grown = margin + (proxy.convex ? 0 : proxy.radius);
    return {box.min - Vec3{grown, grown, grown}, box.max + Vec3{grown, grown, grown}};
}

/// The move of b that takes each point of a concave pair in turn out of what overlap is left to it.
Vec3 way_out(const Pair& pair) {
    Vec3 move;
    for (const Facing& facing : pair.manifold->patchwork->facings)
        move += std::max(0.0, -facing.gap - dot(move, facing.normal)) * facing.normal;
    return move;
}

}  // namespace

void ClassicStepper::reset(const Scene& scene, Observer* observer) {
    Stepper::reset(scene, observer);
    sleep_.reset(world_.body_count);
    at_rest_ = false;
}

void ClassicStepper::begin_step() {
    if (at_rest_) return;
    find_overlaps();
    search_ = ++world_.searches;
    for (const PairIndex index : overlapping_) {
        const Pair& pair = world_.pairs[index];
        if (world_.bodies[pair.a].visit == search_ || has_enough_collisions()) continue;
        if (fastest_closing(world_, pair, world_.touching_gap(pair)) > 0) resolve_cluster(pair.a);
    }
    push_apart();
    come_to_rest();
    ledger_.book(account_);
}

void ClassicStepper::end_step() {
    awake_.clear();
    for (const BodyIndex index : world_.present) {
        Body& body = world_.bodies[index];
        world_.settle(body, clock_.now);
        body.path.start = 0;
        if (body.is_awake()) awake_.push_back(index);
    }
    clock_.now = 0;
    world_.begin_step(time(), 0);
}

void ClassicStepper::disturb(BodyIndex index) {
    sleep_.disturb(index);
    world_.settle(world_.bodies[index], clock_.now);
    if (!std::exchange(at_rest_, false)) return;
    for (const BodyIndex other : world_.present) {
        Body& body = world_.bodies[other];
        if (body.role != Role::asleep) continue;
        world_.settle(body, clock_.now);
        world_.let_fly(body);
    }
}

/// The grid has made the pair; then come bounding boxes, and then the shapes.
bool ClassicStepper::overlaps(Pair& pair) const {
    const PosedPair shapes = world_.posed(pair);
    const double widest = world_.touching_gap(pair);
    if (!shapes.b.wall && !overlap(box_around(shapes.a, shapes.pose_a(), widest),
                                   box_around(shapes.b, shapes.pose_b(), 0))) {
        return false;
    }
    world_.measure(pair, widest, Care::exact);
    return pair.gap <= widest;
}

void ClassicStepper::find_overlaps() {
    broad_phase_.renew_driven(0, 0);
    for (const BodyIndex index : world_.present) {
        if (world_.bodies[index].is_awake() && broad_phase_.needs_shell(index, 0)) {
            broad_phase_.renew(index, 0);
        }
    }
    overlapping_.clear();
    for (PairIndex index = 0; index < world_.pairs.size(); ++index) {
        Pair& pair = world_.pairs[index];
        pair.overlaps = pair.in_use && overlaps(pair);
        if (!pair.overlaps) continue;
        if (pair.is_pocket) {
            drop_in_pocket(pair.a, pair.b, pair.shift);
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
        for (const auto [place, neighbour] : world_.bodies[index].edges) {
            const Pair& pair = world_.pairs[place];
            if (!pair.overlaps) continue;
            if (pair.a == index) touching_.push_back({place, world_.touching_gap(pair)});
            Body& other = world_.bodies[neighbour];
            if (other.moves() && std::exchange(other.visit, search_) != search_) {
                cluster_.push_back(neighbour);
            }
        }
    }
    if (world_.has_sweeping) {
        std::vector<PairIndex> pairs;
        for (const Touching& touching : touching_) pairs.push_back(touching.pair);
        check_for_crush(world_, pairs, tuning::crushed_classic_overlap);
    }
    publish(impacts_.resolve(world_, cluster_, touching_, account_));
}

/// Each push comes from the overlap as it was found, so their order does not matter.
void ClassicStepper::push_apart() {
    for (const PairIndex index : overlapping_) {
        const Pair& pair = world_.pairs[index];
        account_.deepest = std::max(account_.deepest, -pair.gap);
        if (-pair.gap <= world_.touching_gap(pair)) continue;
        Body& a = world_.bodies[pair.a];
        Body& b = world_.bodies[pair.b];
        const Vec3 push = pair.is_concave ? way_out(pair) / world_.mobility(pair)
                                          : -pair.gap / world_.mobility(pair) * pair.normal;
        a.path.from.position -= a.properties->inverse_mass * push;
        b.path.from.position += b.properties->inverse_mass * push;
    }
}

/// Under gravity the bodies never quite stop, so they are stopped together once all are still.
void ClassicStepper::come_to_rest() {
    at_rest_ =
        !world_.has_sweeping && (scene().settings.sleep || awaits_rest_ || world_.gravity == 0);
    for (const BodyIndex index : world_.present) {
        const Body& body = world_.bodies[index];
        if (!body.is_awake()) continue;
        if (!sleep_.is_still(world_, index, time(), tuning::classic_stillness)) {
            at_rest_ = false;
        } else if (world_.gravity == 0 && body.path.from.velocity != Vec3{}) {
            stop(index, Role::awake);
            announce_motion_change(index);
        }
    }
    if (!at_rest_) return;
    for (const BodyIndex index : world_.present) {
        if (!world_.bodies[index].is_awake()) continue;
        stop(index, Role::asleep);
        if (world_.gravity > 0) announce_motion_change(index);
    }
}

void ClassicStepper::stop(BodyIndex index, Role role) {
    Body& body = world_.bodies[index];
    account_.lost += body.kinetic_energy();
    World::halt(body, role);
    if (role == Role::awake) world_.let_fly(body);
}

}  // namespace carom::step
