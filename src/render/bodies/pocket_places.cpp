#include "carom/render/bodies/pocket_places.hpp"

namespace carom::render {
namespace {

/// A body in a pocket looks farther away.
constexpr double dropped_size = 0.85;

/// A pocket this many times as wide as its pile may be mostly outside the picture, so the pile lies
/// where the first body came in.
constexpr double roomy_pocket = 4;

/// The centre of the k-th of `count` unit discs that do not overlap: in a ring, or for more on
/// Vogel's spiral, r = c sqrt(k + 1/2), whose points are at least 1.54 c apart.
Vec3 place_in_pile(std::size_t k, std::size_t count) {
    constexpr std::size_t most_in_ring = 6;
    constexpr double golden_angle_deg = 137.50776405;
    if (count == 1) return {};
    if (count > most_in_ring)
        return 1.3 * std::sqrt(k + 0.5) * direction_degrees(golden_angle_deg * k);
    return direction_degrees(360.0 * k / count) / direction_degrees(180.0 / count).y;
}

struct Pile {
    std::vector<std::size_t> slots;  ///< in order of arrival
    Vec3 entry;                      ///< of the first
    double largest_radius = 0;
};

}  // namespace

PocketPlaces place_in_pockets(const Scene& scene, const Recording& recording, const View& view) {
    PocketPlaces places;
    std::map<WallIndex, Pile> piles;
    const auto note = [&](const Sighting& body, double time) {
        const auto& [slot, state] = body;
        if (!state.pocket) return;
        const Wall& wall = scene.walls[*state.pocket];
        if (wall.is_sink() || wall.is_nominal()) return;
        if (!places.try_emplace({slot, *state.pocket}).second) return;
        Pile& pile = piles[*state.pocket];
        if (pile.slots.empty()) {
            const double t = time - scene.settings.start_time;
            pile.entry = wall.drive ? wall.drive->origin_of(state.position, t) : state.position;
        }
        pile.slots.push_back(slot);
        pile.largest_radius =
            std::max(pile.largest_radius, scene.kind_of(recording.bodies[slot]).radius);
    };
    for (const Change& change : recording.changes) note(change.body, change.time);
    for (const Frame& frame : recording.frames) {
        for (const Sighting& body : frame.bodies) note(body, frame.time);
    }

    const View plane = scene.table ? identity : view;
    for (const auto& [wall, pile] : piles) {
        auto [center, room] = std::get<walls::Pocket>(scene.walls[wall].shape);
        const std::size_t count = pile.slots.size();
        const double width = pile.largest_radius * (1 + length(place_in_pile(count - 1, count)));
        const double size = std::min(dropped_size, room / width);
        if (scene.table) {
            center.z = scene.table->cushion.height;
        } else if (room > roomy_pocket * width) {
            center += (room - width) * unit(pile.entry - center);
        }
        for (std::size_t k = 0; k < count; ++k) {
            const Vec3 offset = size * pile.largest_radius * place_in_pile(k, count);
            places[{pile.slots[k], wall}] = {center + transpose_times(plane, offset), size};
        }
    }
    return places;
}

}  // namespace carom::render
