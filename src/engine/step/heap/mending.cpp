#include "carom/engine/step/heap/mending.hpp"

#include "carom/engine/step/broad_phase/reach.hpp"

namespace carom::step {

void Mending::reset() {
    motions_.assign(heap_.moves.size(), {});
    flags_.assign(heap_.bodies.size(), 0);
    packed_contacts_ = heap_.contacts.size();
}

void Mending::note_motion(std::uint32_t slot, const Body& body) {
    const Twist move = heap_.moves[slot];
    const Twist pace = move - heap_.earlier_moves[slot];
    const double whole = tuning::quiet_move * body.properties->size;
    double leeway = whole;
    if (body.properties->turn_radius > 0)
        leeway -= body.properties->turn_radius *
                  length(heap_.responses[slot].root * (move.angular + pace.angular));
    motions_[slot] = {move.linear + pace.linear, leeway};
    flags_[slot] = leeway <= 0                                   ? restless | turned
                   : length_squared(pace.linear) > square(whole) ? restless
                                                                 : 0;
}

void Mending::find_stale_in(Section& section) {
    for (std::size_t index = 0; index < section.links.size(); ++index) {
        const Link& link = section.links[index];
        if (link.count == 0) continue;
        const Motion& a = motions_[link.a];
        const Motion& b = motions_[link.b];
        const double leeway =
            std::min<double>(std::min(a.leeway, b.leeway) - link.caution, link.slack);
        if (leeway <= 0 ||
            length_squared(b.next_move - a.next_move - link.apart) > square(leeway) ||
            (link.is_new && section.rows->has_borne(index)))
            section.stale.push_back(link.contact);
    }
}

bool Mending::find_stale(std::size_t impacts) {
    if (heap_.contacts.size() > 2 * packed_contacts_) return false;
    packing_.for_each_section([&](Section& section) {
        section.stale.clear();
        find_stale_in(section);
    });
    stale_.clear();
    std::size_t links = 0;
    for (const Section& section : packing_.sections()) {
        stale_.insert(stale_.end(), section.stale.begin(), section.stale.end());
        links += section.links.size();
    }
    stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
    const auto is_turned = [](std::uint8_t flags) { return (flags & turned) != 0; };
    const std::size_t work = stale_.size() + impacts + std::ranges::count_if(flags_, is_turned);
    return work == 0 ||
           static_cast<double>(work + packing_.sections().back().links.size()) <=
               tuning::mended_share * static_cast<double>(links) - tuning::mending_cost;
}

std::span<const std::uint32_t> Mending::withdraw(double substep) {
    if (stale_.empty()) return {};
    is_stale_.assign(heap_.contacts.size(), 0);
    for (const std::uint32_t index : stale_) {
        is_stale_[index] = 1;
        for (const std::uint32_t slot : {heap_.contacts[index].a, heap_.contacts[index].b}) {
            if (!heap_.is_fixed(slot)) flags_[slot] |= restless;
        }
    }
    packing_.for_each_section([&](Section& section) {
        if (section.stale.empty()) return;
        std::erase_if(section.arrivals, [&](std::uint32_t index) { return is_stale_[index] != 0; });
        for (std::size_t index = 0; index < section.links.size(); ++index) {
            Link& link = section.links[index];
            if (is_stale_[link.contact] == 0) continue;
            section.rows->withdraw(heap_, index, link, substep);
            link.count = 0;
        }
    });
    return stale_;
}

/// Returns false if the body is near something that the heap does not hold.
bool Mending::find_near(std::uint32_t slot, double now, double end) {
    const BodyIndex index = heap_.bodies[slot];
    const Body& body = world_.bodies[index];
    const Reach own = Reach::in_heap(body, now, end, world_.gravity);
    for (const Edge edge : body.edges) {
        if (world_.covers[edge.pair] != Cover::none) continue;
        const Body& other = world_.bodies[edge.other];
        const bool is_member = other.island == body.island;
        if (is_member && edge.other < index && flags_[other.slot] != 0) continue;
        const Pair& pair = world_.pairs[edge.pair];
        const std::optional<double> margin = margin_in_heap(
            world_, pair, index, own, Reach::in_heap(other, now, end, world_.gravity), now, end);
        if (!margin) continue;
        if (!is_member && (other.moves() || other.is_driven())) return false;
        near_.push_back({edge.pair, pair.a, pair.b, *margin});
    }
    return true;
}

bool Mending::renew(double now, double end, Account& account) {
    near_.clear();
    for (std::uint32_t slot = 0; slot < flags_.size(); ++slot) {
        if (flags_[slot] == 0) continue;
        const Body& body = world_.bodies[heap_.bodies[slot]];
        if (!Packing::can_follow(body, end - now) || !find_near(slot, now, end)) return false;
        if ((flags_[slot] & turned) != 0) heap_.take_pose(slot, body);
    }
    return packing_.add(near_, account);
}

}  // namespace carom::step
