#include "carom/engine/step/crowds.hpp"

#include <numeric>

namespace carom::step {
namespace {

/// A crowd becomes a pile with more lasting contacts than this between its own bodies, and stays
/// one down to half as many. A stack of twenty is still solved exactly.
constexpr std::uint32_t most_exact_contacts = 24;

}  // namespace

BodyIndex Crowds::root_of(BodyIndex body) {
    while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
    return body;
}

void Crowds::sort(const World& world, std::span<const NearPair> near) {
    const BodyIndex count = world.body_count;
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), 0);
    contacts_.assign(count, 0);
    piles_.assign(count, 0);
    awake_.assign(world.bodies.size(), 0);
    for (BodyIndex body = 0; body < count; ++body) awake_[body] = is_awake(world.bodies[body].role);

    for (const NearPair& pair : near) {
        if (pair.needs_repair)
            contacts_[pair.a] += most_exact_contacts + 1;  // which only a pile gives
        if (awake_[pair.a] == 0 || awake_[pair.b] == 0) continue;
        const BodyIndex a = root_of(pair.a);
        const BodyIndex b = root_of(pair.b);
        parents_[std::max(a, b)] = std::min(a, b);
        contacts_[pair.a] += pair.lasting ? 1 : 0;
    }
    // A parent comes before its children, so one sweep takes every body to its root.
    for (BodyIndex body = 0; body < count; ++body) {
        const BodyIndex root = parents_[body] = parents_[parents_[body]];
        if (root != body) contacts_[root] += contacts_[body];
        const std::uint32_t most = most_exact_contacts / (world.bodies[root].in_pile ? 2 : 1);
        if (contacts_[root] > most) piles_[root] = 1;
    }
}

}  // namespace carom::step
