#include "carom/render/layers/paths.hpp"

#include <map>

namespace carom::render {
namespace {

/// In page units: what is shorter does not show.
constexpr double unseen_length = 0.05;

/// In page units. A lower hop casts no shadow of its path.
constexpr double least_shown_height = 1;

/// In page units.
constexpr double widest_path = 1.5;

/// A path that is coloured by speed has this many colours.
constexpr int speed_steps = 24;

/// An arc is looked at once for each page unit, or this often.
constexpr double most_samples = 2000;

/// Adds what of an arc may show. One that reaches far off the page is halved until it does not,
/// since renderers keep coordinates in fixed point.
void add_visible_part(Path& path, const Arc& arc, const Camera& camera) {
    constexpr double longest = 1e4;
    const Point from = camera.project(arc.from);
    const Point control = camera.project(arc.control);
    const Point to = camera.project(arc.to);
    Rectangle hull;
    for (const Point point : {from, control, to}) hull.include(point);
    if (!hull.meets(camera.window)) return;
    if (hull.size().length() > longest && arc.at(0.5) != arc.from && arc.at(0.5) != arc.to) {
        add_visible_part(path, arc.part(0, 0.5), camera);
        add_visible_part(path, arc.part(0.5, 1), camera);
        return;
    }
    if (path.steps.empty() || (path.steps.back().to - from).length() > 2 * unseen_length) {
        path.move_to(from);
    }
    const Point last = path.steps.back().to;
    if ((control - last).length() + (to - last).length() < unseen_length) return;

    // It is straight if its control point lies on the chord: then the detour by it is no longer.
    const double chord = (to - from).length();
    const double detour = (control - from).length() + (to - control).length() - chord;
    if (detour * (chord + detour) < square(unseen_length)) {
        path.line_to(to);
    } else {
        path.curve_to(control, to);
    }
}

template <typename Visit>
void for_each_arc(const Track& track, double until, const Visit& visit) {
    for (const Arc& arc : track.arcs) {
        if (arc.start >= until) return;
        const double share = (until - arc.start) / (arc.end - arc.start);
        visit(share < 1 ? arc.part(0, share) : arc);
    }
}

/// Cuts an arc where key_at(share) changes, and calls visit(part, key).
template <typename KeyAt, typename Visit>
void split(const Arc& arc, const Camera& camera, const KeyAt& key_at, const Visit& visit) {
    const double span =
        camera.along(arc.control - arc.from).length() + camera.along(arc.to - arc.control).length();
    const auto samples = static_cast<int>(std::clamp(span, 1.0, most_samples));
    auto key = key_at(0.5 / samples);
    for (int first = 0, i = 1; first < samples; ++i) {
        const auto next = i < samples ? key_at((i + 0.5) / samples) : key;
        if (next == key && i < samples) continue;
        const bool is_whole = first == 0 && i == samples;
        visit(is_whole ? arc : arc.part(1.0 * first / samples, 1.0 * i / samples), key);
        first = i;
        key = next;
    }
}

/// From 0 to 1. Paths that would cover more than a fifth of the area that they span are faded, so
/// that they do not hide the bodies that have none.
double fading_of(const PageLayout& layout) {
    if (layout.recording().tracks.size() == layout.recording().bodies.size()) return 1;
    constexpr double most_cover = 0.2;
    constexpr double faintest = 0.12;
    constexpr double least_span = 100;  // in page units: a path along one line covers nothing
    const Camera& camera = layout.camera();
    Rectangle span;
    double ink = 0;
    for (const Track& track : layout.recording().tracks) {
        for (const Arc& arc : track.arcs) {
            const Point from = camera.project(arc.from);
            const Point to = camera.project(arc.to);
            if (!camera.window.reaches(from) || !camera.window.reaches(to)) continue;
            span.include(to);
            ink += widest_path * (to - from).length();
        }
    }
    const double area = std::max(span.size().x, least_span) * std::max(span.size().y, least_span);
    return ink > most_cover * area ? std::max(most_cover * area / ink, faintest) : 1;
}

/// One body's path, as a figure for each of its colours.
class PathFigures {
public:
    PathFigures(const PageLayout& layout, std::size_t slot) : layout_(layout), slot_(slot) {}

    void add(const Arc& arc) {
        const Camera& camera = layout_.camera();
        if (!by_speed()) return add_visible_part(paths_[0], arc, camera);
        const auto step_at = [&](double share) {
            return std::lround(speed_steps * arc.speed_at(share) / layout_.top_speed());
        };
        split(arc, camera, step_at,
              [&](const Arc& part, long step) { add_visible_part(paths_[step], part, camera); });
    }

    /// The more paths there are, the fainter each is.
    void move_to(std::vector<Group>& groups, double fading) {
        const std::size_t count = layout_.recording().tracks.size();
        const double weight = count <= 6 ? 1 : count <= 40 ? 0.75 : 0.45;
        const double opacity = fading * weight * (layout_.options().is_animation() ? 0.55 : 0.95);
        Group group{"path", layout_.id_of(slot_)};
        for (auto& [step, path] : paths_) {
            if (path.steps.size() < 2) continue;
            const Color color = by_speed() ? speed_color(static_cast<double>(step) / speed_steps)
                                           : layout_.path_color(layout_.styles().of(slot_));
            group.marks.emplace_back(
                Figure{std::move(path), {{}, color.faded(opacity), widest_path * weight}});
        }
        groups.push_back(std::move(group));
    }

private:
    [[nodiscard]] bool by_speed() const { return layout_.options().coloring == Coloring::speed; }

    const PageLayout& layout_;
    std::size_t slot_;
    std::map<long, Path> paths_;
};

}  // namespace

void add_paths(Layers& layers, const PageLayout& layout, const Stage& stage, double until,
               bool on_top) {
    const Camera& camera = layout.camera();
    const double fading = fading_of(layout);
    for (const Track& track : layout.recording().tracks) {
        PathFigures whole(layout, track.slot);
        PathFigures backed(layout, track.slot);
        for_each_arc(track, until, [&](const Arc& arc) {
            whole.add(arc);
            if (stage.depths() == nullptr) return;
            split(
                arc, camera, [&](double share) { return stage.backs(camera.spot(arc.at(share))); },
                [&](const Arc& part, bool is_backed) {
                    if (is_backed) backed.add(part);
                });
        });
        whole.move_to(on_top ? layers.over : layers.under, fading);
        backed.move_to(layers.over, fading);
    }
}

void add_flight_shadows(Layers& layers, const PageLayout& layout, const Floor& floor) {
    const Camera& camera = layout.camera();
    Path path;
    for (const auto& [slot, arcs] : layout.recording().tracks) {
        const double radius = layout.styles().of(slot).radius;
        for (Arc arc : arcs) {
            if (camera.scale * (arc.at(0.5).z - radius) < least_shown_height) continue;
            for (Vec3* point : {&arc.from, &arc.control, &arc.to})
                *point -= (point->z - radius) / floor.sun.z * floor.sun;
            add_visible_part(path, arc, camera);
        }
    }
    if (path.steps.empty()) return;
    layers.under.push_back({"flight-shadows", "", {Figure{std::move(path), {{}, floor.shade, 3}}}});
}

void add_track(Path& path, const Track& track, const Camera& camera, double until) {
    for_each_arc(track, until, [&](const Arc& arc) { add_visible_part(path, arc, camera); });
}

}  // namespace carom::render
