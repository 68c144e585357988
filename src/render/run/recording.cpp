#include "carom/render/run/recording.hpp"

#include <algorithm>

#include "carom/model/solid.hpp"

namespace carom::render {

const BodyState* Frame::find(std::size_t slot) const {
    const auto found = std::partition_point(
        bodies.begin(), bodies.end(), [slot](const Sighting& each) { return each.slot < slot; });
    return found != bodies.end() && found->slot == slot ? &found->state : nullptr;
}

std::optional<std::size_t> Recording::slot_of(BodyIndex body) const {
    return place_among(bodies, body);
}

Vec3 center_of(const BodyKind& kind, const BodyState& state) {
    return kind.is_ball() ? state.position
                          : state.position + rotate(state.orientation, kind.solid->center);
}

std::optional<std::size_t> place_among(const std::vector<BodyIndex>& ascending, BodyIndex body) {
    const auto found = std::lower_bound(ascending.begin(), ascending.end(), body);
    if (found == ascending.end() || *found != body) return {};
    return found - ascending.begin();
}

}  // namespace carom::render
