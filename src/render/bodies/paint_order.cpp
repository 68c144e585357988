#include "carom/render/bodies/paint_order.hpp"

#include "carom/geometry/query.hpp"
#include "carom/model/solid.hpp"

namespace carom::render {
namespace {

using Slots = std::vector<std::size_t>;

/// Ties keep the order of the slots.
Slots sorted_slots(std::size_t count, const std::function<double(std::size_t)>& key) {
    std::vector<std::pair<double, std::size_t>> keyed(count);
    for (std::size_t slot = 0; slot < count; ++slot) keyed[slot] = {key(slot), slot};
    std::sort(keyed.begin(), keyed.end());
    Slots slots(count);
    for (std::size_t i = 0; i < count; ++i) slots[i] = keyed[i].second;
    return slots;
}

/// A body with the polygon of twelve sides that holds its silhouette.
struct Occluder {
    static constexpr int sides = 12;

    Occluder(const BodyKind& kind, const Pose& placed, const View& view)
        : convex(kind.is_ball() ? Convex(shapes::Sphere{kind.radius}) : kind.solid->convex),
          pose(placed) {
        for (int side = 0; side < sides; ++side) {
            const Vec3 out = transpose_times(view, direction_degrees(360.0 * side / sides));
            reach[side] =
                dot(out, pose.to_world(convex.support(transpose_times(pose.rotation, out))));
        }
    }

    [[nodiscard]] double left() const { return -reach[sides / 2]; }
    [[nodiscard]] double right() const { return reach[0]; }

    [[nodiscard]] bool may_overlap(const Occluder& other) const {
        for (int side = 0; side < sides; ++side) {
            if (reach[side] + other.reach[(side + sides / 2) % sides] <= 0) return false;
        }
        return true;
    }

    Convex convex;
    Pose pose;
    std::array<double, sides> reach{};
};

/// For each body, those behind it. A plane separates any two convex bodies, and only the one on the
/// viewer's side of it can hide the other.
std::vector<Slots> bodies_behind(const std::vector<Occluder>& all, Vec3 toward_viewer) {
    constexpr double edge_on = 1e-3;  // a plane this close to the line of sight hides nothing
    const Slots from_left = sorted_slots(all.size(), [&](auto slot) { return all[slot].left(); });
    std::vector<Slots> behind(all.size());
    for (auto a = from_left.begin(); a != from_left.end(); ++a) {
        const Occluder& first = all[*a];
        for (auto b = a + 1; b != from_left.end() && all[*b].left() < first.right(); ++b) {
            const Occluder& second = all[*b];
            if (!first.may_overlap(second)) continue;
            const Separation apart = signed_distance(first.convex, first.pose, second.convex,
                                                     second.pose, {.tolerance = edge_on});
            const double facing = dot(apart.normal, toward_viewer);
            if (facing > edge_on) behind[*b].push_back(*a);
            if (facing < -edge_on) behind[*a].push_back(*b);
        }
    }
    return behind;
}

/// A depth-first topological sort. Where bodies hide each other in a cycle, it breaks the cycle.
Slots farthest_first(std::vector<Slots> behind, const Slots& by_depth) {
    Slots order;
    Slots open;
    std::vector<bool> reached(behind.size());
    const auto reach = [&](std::size_t slot) {
        if (!reached[slot]) open.push_back(slot);
        reached[slot] = true;
    };
    for (const std::size_t start : by_depth) {
        for (reach(start); !open.empty();) {
            Slots& waiting = behind[open.back()];
            if (waiting.empty()) {
                order.push_back(open.back());
                open.pop_back();
            } else {
                reach(waiting.back());
                waiting.pop_back();
            }
        }
    }
    return order;
}

}  // namespace

/// The depth of their centres orders balls exactly, but not a die on a wide slab.
std::vector<std::size_t> paint_order(const Scene& scene, std::span<const BodyIndex> bodies,
                                     std::span<const Pose> poses, const View& view) {
    Slots by_depth =
        sorted_slots(bodies.size(), [&](auto slot) { return dot(poses[slot].position, view.z); });
    const bool only_balls = std::all_of(scene.kinds.begin(), scene.kinds.end(),
                                        [](const BodyKind& kind) { return kind.is_ball(); });
    if (only_balls || scene.dimensions() == 2) return by_depth;

    std::vector<Occluder> occluders;
    occluders.reserve(bodies.size());
    for (std::size_t slot = 0; slot < bodies.size(); ++slot) {
        occluders.emplace_back(scene.kind_of(bodies[slot]), poses[slot], view);
    }
    return farthest_first(bodies_behind(occluders, view.z), by_depth);
}

}  // namespace carom::render
