#include "carom/render/layers/second_run.hpp"

#include "carom/render/layers/paths.hpp"

namespace carom::render {
namespace {

/// In page units.
constexpr double divergence_margin = 6;

/// The two runs need not share their times, so between its frames a body is on their chord.
std::vector<Sighting> bodies_at(const std::vector<Frame>& frames, double time, const Space& space) {
    const auto next = std::partition_point(frames.begin(), frames.end(),
                                           [time](const Frame& each) { return each.time <= time; });
    if (next == frames.begin()) return {};
    const Frame& last = *std::prev(next);
    std::vector<Sighting> bodies = last.bodies;
    for (auto& [slot, state] : bodies) {
        const BodyState* later = next == frames.end() ? nullptr : next->find(slot);
        if (later == nullptr) continue;
        const double share = (time - last.time) / (next->time - last.time);
        state.position += share * space.shortest(later->position - state.position);
    }
    return bodies;
}

}  // namespace

void add_second_run(std::vector<Group>& groups, const PageLayout& layout, const Overlay& overlay,
                    double until) {
    const Camera& camera = layout.camera();
    const Style line = second_run_line(layout);
    for (const Track& track : overlay.tracks) {
        Figure figure{.style = line};
        if (layout.options().shows(Part::paths)) add_track(figure.path, track, camera, until);
        if (figure.path.steps.size() > 1)
            groups.push_back({"second-path", layout.id_of(track.slot), {std::move(figure)}});
    }
    for (const auto& [slot, state] : bodies_at(overlay.frames, until, layout.scene().space)) {
        const BodyPainter painter = layout.painter(slot, state, until);
        if (painter.is_in_view())
            groups.push_back({"second-body", layout.id_of(slot), {painter.outline(line)}});
    }
    if (!overlay.divergence || overlay.divergence->time > until) return;
    const auto& [time, id, first, second] = *overlay.divergence;
    const Point at = camera.project(first);
    if (!camera.window.reaches(at)) return;
    const Style ring{.stroke = line.stroke, .width = 2.2};
    groups.push_back({"divergence",
                      id,
                      {Disc{at, divergence_margin, ring}, Disc{at, 2 * divergence_margin, ring}}});
}

}  // namespace carom::render
