#pragma once

#include <limits>
#include <span>
#include <vector>

#include "carom/engine/step/heap/twist_array.hpp"
#include "carom/engine/step/world/world.hpp"
#include "carom/math/large_array.hpp"

namespace carom::step {

/// A pair that may touch within a heap's interval, and the widest gap that can close in it.
struct NearPair {
    PairIndex pair;
    BodyIndex a;
    BodyIndex b;
    double margin;
};

/// A point of a manifold that may close within the interval.
struct HeapPoint {
    WorldPoint at;       ///< its gap is what it would be if no slot had moved
    double force = 0;    ///< along the normal, in the last substep
    Vec3 friction;       ///< on b, likewise
    double impulse = 0;  ///< along the normal, since it was found
    double approach_speed = 0;
};

/// A near pair as it was when it was found. Its arms and normals stay as they were; only its
/// gaps follow the bodies, to first order.
struct HeapContact {
    PairIndex pair = 0;
    std::uint32_t a = 0;  ///< slots
    std::uint32_t b = 0;
    std::uint32_t places = 0;     ///< a bit for each point of the manifold that is among `points`
    bool is_central = false;      ///< its normal impulse turns nothing, as between balls
    std::span<HeapPoint> points;  ///< none if they are too far apart, or it has been withdrawn
    double impact_speed = 0;      ///< a point that closes faster is left to the impact law
    double friction = 0;
    double rolling_friction = 0;
    double spinning_friction = 0;
    Vec3 torque;  ///< on b, from the last two
};

/// What the parts of a heap's solver share. Bodies have *slots*, which run slab by slab, each
/// followed by a slot that stands for all fixed things. The slots of DrivenContacts come last,
/// past the end of `bodies` and `masses`.
struct HeapState {
    static constexpr BodyIndex ground = std::numeric_limits<BodyIndex>::max();

    explicit HeapState(int dimensions)
        : velocities(dimensions),
          guesses(dimensions),
          moves(dimensions),
          earlier_moves(dimensions) {}

    std::vector<HeapContact> contacts;
    std::vector<std::uint32_t> driven_contacts;  ///< in the order of their slots

    std::vector<BodyIndex> bodies;
    std::vector<double> masses;
    std::vector<Response> responses;
    TwistArray velocities;     ///< at the start of the substep
    TwistArray guesses;        ///< at its end, if no force changed; a pass corrects them
    TwistArray moves;          ///< since the heap was packed; a turn, since `take_pose`
    TwistArray earlier_moves;  ///< at the start of the interval

    /// Gives a slot the velocity of its settled body, and counts its turn from there.
    void take_pose(std::uint32_t slot, const Body& body) {
        responses[slot] = Response::of(body);
        velocities.set(slot, {body.path.from.velocity, whitened(body, body.path.from.spin)});
        moves.set(slot, {.linear = moves[slot].linear});
    }

    [[nodiscard]] bool is_driven(std::uint32_t slot) const { return slot >= bodies.size(); }
    [[nodiscard]] bool is_fixed(std::uint32_t slot) const {
        return is_driven(slot) || bodies[slot] == ground;
    }
};

/// How fast the velocities of a contact's bodies close one of its points, or how far their moves.
class Closing {
public:
    Closing(const HeapState& heap, const HeapContact& contact, const WorldPoint& at)
        : a_(contact.a), b_(contact.b), normal_(at.normal) {
        if (contact.is_central) return;
        lever_a_ = heap.responses[a_].lever(cross(at.arm_a, normal_));
        lever_b_ = heap.responses[b_].lever(cross(at.arm_b, normal_));
    }

    [[nodiscard]] double by(const TwistArray& twists) const {
        const Twist a = twists[a_];
        const Twist b = twists[b_];
        return dot(normal_, a.linear - b.linear) + dot(lever_a_, a.angular) -
               dot(lever_b_, b.angular);
    }

private:
    std::uint32_t a_;
    std::uint32_t b_;
    Vec3 normal_;
    Vec3 lever_a_;
    Vec3 lever_b_;
};

/// Pairs lie in no order in memory. A loop over items that name them sends for later ones early.
template <class Item>
void prefetch_ahead(const World& world, const Item& items, std::size_t index) {
    constexpr std::size_t ahead = 6;
    if (index + 2 * ahead >= items.size()) return;
    prefetch_all(world.pairs[items[index + 2 * ahead].pair]);
    if (const Manifold* manifold = world.pairs[items[index + ahead].pair].manifold.get()) {
        for (std::size_t line = 0; line < 4; ++line)
            prefetch(reinterpret_cast<const char*>(manifold) + line * cache_line);
    }
}

}  // namespace carom::step
