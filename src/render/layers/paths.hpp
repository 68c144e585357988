#pragma once

#include "carom/render/layers/stage.hpp"

namespace carom::render {

/// Groups to paint before the bodies, and after them.
struct Layers {
    std::vector<Group> under;
    std::vector<Group> over;
};

/// The paths up to a time. They lie under the bodies, and again over those that they pass in front
/// of; or `on_top` of all.
void add_paths(Layers& layers, const PageLayout& layout, const Stage& stage, double until,
               bool on_top);

/// Where a ball was in the air, the shadow of its path leaves the path, by as much as it rose.
void add_flight_shadows(Layers& layers, const PageLayout& layout, const Floor& floor);

/// Adds what of a track may show, up to a time.
void add_track(Path& path, const Track& track, const Camera& camera, double until);

}  // namespace carom::render
