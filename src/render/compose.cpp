#include "carom/render/compose.hpp"

#include <map>
#include <set>

#include "carom/render/bodies/paint_order.hpp"
#include "carom/render/digits.hpp"

namespace carom::render {
namespace {

/// More than these would hide the picture.
constexpr std::size_t most_arrows = 40;
constexpr std::size_t most_contact_outlines = 8;

/// In page units: what is shorter does not show.
constexpr double unseen_length = 0.05;

/// In page units. A body that moves less over the run, as those of a settled stack do, gets no
/// start and no arrow.
constexpr double least_move = 4;

/// In page units. A lower hop casts no shadow of its path.
constexpr double least_shown_height = 1;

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

/// A four-pointed spark.
Figure collision_mark(Point at, double size, bool on_dark) {
    std::array<Point, 8> points;
    for (int i = 0; i < 8; ++i) {
        points[i] = at + (i % 2 == 0 ? size : 0.38 * size) * on_page(direction_degrees(45.0 * i));
    }
    return {polygon(points), on_dark ? Style{rgb(0xfff3b0), black.faded(0.45), 0.4}
                                     : Style{rgb(0xffd23f), rgb(0x7a3b00), 0.12 * size}};
}

double top_speed(const Frame& frame) {
    double fastest = 0;
    for (const BodyState& state : frame.states) fastest = std::max(fastest, length(state.velocity));
    return fastest;
}

/// About how far a body's surface has moved. A ball's turning does not count.
double largest_move(const BodyStyle& style, const BodyState& from, const BodyState& to) {
    const Quaternion turn = to.orientation * inverse(from.orientation);
    const double chord = 2 * length({turn.x, turn.y, turn.z});  // of a unit circle
    return length(to.position - from.position) +
           (style.shading == Shading::ball ? 0 : chord * style.radius);
}

/// From a body's origin to its silhouette: a ray leaves it at the first tangent that it crosses.
double distance_to_edge(const BodyPainter& painter, Vec3 heading) {
    double distance = infinity;
    for (int degrees = -80; degrees <= 80; degrees += 5) {
        const Vec3 normal = rotate(rotation_degrees(unit_z, degrees), heading);
        distance = std::min(distance, painter.reach(normal) / dot(normal, heading));
    }
    return std::max(distance, 0.0);
}

/// Two times, with the digits that tell them apart.
std::string span_text(double first, double last) {
    int digits = 4;
    for (double span = last - first; span > 0 && 2 * span < std::abs(last); span *= 10) ++digits;
    return significant(first, digits) + " to " + significant(last, digits);
}

class Composer {
public:
    explicit Composer(const PageLayout& layout)
        : layout_(layout),
          recording_(layout.recording()),
          camera_(layout.camera()),
          options_(layout.options()),
          drawing_(layout.backdrop()) {}

    Drawing overview() {
        const Frame& first = recording_.frames.front();
        const Frame& last = recording_.frames.back();
        add_shadows(last);
        const bool has_starts = options_.shows(Part::starts) && add_starts(first, last);
        if (options_.shows(Part::collisions)) add_contact_outlines();
        const double fastest = std::max(top_speed(last), has_starts ? top_speed(first) : 0);
        const bool is_flat = layout_.scene().dimensions() == 2;
        const bool paths_on_top = is_flat && has_many_bodies();
        add_flight_shadows();
        if (!paths_on_top) add_paths(last.time);
        if (has_starts) add_arrows(first, fastest);
        if (!is_flat || has_many_bodies()) add_collisions();
        add_bodies(last);
        if (paths_on_top) add_paths(last.time);
        if (is_flat && !has_many_bodies()) add_collisions();
        add_arrows(last, fastest);
        add_labels(last);
        add_time(span_text(first.time, last.time));
        add_legend(has_starts);
        return std::move(drawing_);
    }

    Drawing instant(const Frame& frame) {
        add_shadows(frame);
        add_paths(frame.time);
        add_bodies(frame);
        if (!options_.is_animation()) add_arrows(frame, top_speed(frame));
        add_labels(frame);
        add_time(options_.is_animation() ? clock_text(frame.time) : significant(frame.time, 9));
        return std::move(drawing_);
    }

private:
    /// Whether there are many bodies beside those with paths.
    [[nodiscard]] bool has_many_bodies() const {
        const auto moves = [this](BodyIndex body) {
            return !layout_.scene().kind_of(body).is_static;
        };
        const std::size_t movers =
            std::count_if(recording_.bodies.begin(), recording_.bodies.end(), moves);
        return movers > recording_.tracks.size() + most_arrows;
    }

    Marks& new_group(std::string_view role, std::optional<std::size_t> slot = {}) {
        const std::string id = slot ? layout_.scene().bodies.ids[recording_.bodies[*slot]] : "";
        return drawing_.groups.emplace_back(Group{role, id}).marks;
    }

    void add_shadows(const Frame& frame) {
        if (!layout_.has_shadows()) return;
        const Floor& floor = *layout_.scenery().floor;
        Path shadows;
        for (std::size_t slot = 0; slot < frame.states.size(); ++slot) {
            const BodyState& state = frame.states[slot];
            if (!state.pocket) layout_.painter(slot, state).add_shadow(shadows, floor);
        }
        new_group("shadows").emplace_back(Figure{std::move(shadows), {.fill = floor.shade}});
    }

    /// Where a ball was in the air, the shadow of its path leaves the path, by as much as it rose.
    void add_flight_shadows() {
        if (!layout_.scene().balls_fly() || !options_.shows(Part::paths) || !layout_.has_shadows())
            return;
        const Floor& floor = *layout_.scenery().floor;
        Path path;
        for (const auto& [slot, arcs] : recording_.tracks) {
            const double radius = layout_.styles().of(slot).radius;
            for (Arc arc : arcs) {
                if (camera_.scale * (arc.at(0.5).z - radius) < least_shown_height) continue;
                for (Vec3* point : {&arc.from, &arc.control, &arc.to})
                    *point -= (point->z - radius) / floor.sun.z * floor.sun;
                add_visible_part(path, arc, camera_);
            }
        }
        if (!path.steps.empty())
            new_group("flight-shadows").emplace_back(Figure{std::move(path), {{}, floor.shade, 3}});
    }

    /// Returns whether any body had moved enough to need one.
    bool add_starts(const Frame& first, const Frame& last) {
        bool any = false;
        for (const Track& track : recording_.tracks) {
            const std::size_t slot = track.slot;
            const BodyPainter painter = layout_.painter(slot, first.states[slot]);
            const BodyStyle& style = layout_.styles().of(slot);
            const double move = largest_move(style, first.states[slot], last.states[slot]);
            if (camera_.scale * move < least_move || !painter.is_in_view()) continue;
            new_group("start", slot)
                .push_back(painter.sketch(start_style(layout_.path_color(style))));
            any = true;
        }
        return any;
    }

    static Style start_style(Color color) { return {color.faded(0.16), color.faded(0.8), 0.9}; }

    /// Where there are few collisions, the balls are also shown as they touch.
    void add_contact_outlines() {
        if (recording_.collisions.size() > most_contact_outlines) return;
        std::set<std::pair<double, BodyIndex>> drawn;
        const auto add = [&](double time, BodyIndex body, Vec3 position) {
            const auto slot = recording_.slot_of(body);
            if (!slot || !drawn.insert({time, body}).second) return;
            const BodyStyle& style = layout_.styles().of(*slot);
            const BodyPainter painter(style, {position}, camera_);
            const bool is_at_start = position == recording_.frames[0].states[*slot].position;
            if (style.shading != Shading::ball || is_at_start || !painter.is_in_view()) return;
            new_group("contact", slot)
                .push_back(painter.outline({{}, layout_.path_color(style).faded(0.7), 0.8, 2.5}));
        };
        for (const auto& [collision, position_a, position_b] : recording_.collisions) {
            if (collision.kind != CollisionKind::pocket)
                add(collision.time, collision.a, position_a);
            if (collision.kind == CollisionKind::body) add(collision.time, collision.b, position_b);
        }
    }

    /// The more paths there are, the fainter each is.
    void add_paths(double until) {
        if (!options_.shows(Part::paths)) return;
        const std::size_t count = recording_.tracks.size();
        const double weight = count <= 6 ? 1 : count <= 40 ? 0.75 : 0.45;
        const double opacity = weight * (options_.is_animation() ? 0.55 : 0.95);
        for (const auto& [slot, arcs] : recording_.tracks) {
            Path path;
            for (const Arc& arc : arcs) {
                if (arc.start >= until) break;
                const double share = (until - arc.start) / (arc.end - arc.start);
                add_visible_part(path, share < 1 ? arc.part(0, share) : arc, camera_);
            }
            if (path.steps.size() < 2) continue;
            const Color color = layout_.path_color(layout_.styles().of(slot)).faded(opacity);
            new_group("path", slot)
                .emplace_back(Figure{std::move(path), {{}, color, 1.5 * weight}});
        }
    }

    /// A mark grows with the impulse. Of those at one place, only the largest is drawn.
    void add_collisions() {
        if (!options_.shows(Part::collisions)) return;
        std::map<std::pair<double, double>, const Collision*> by_place;
        double hardest = std::numeric_limits<double>::min();
        for (const RecordedCollision& recorded : recording_.collisions) {
            const Point at = camera_.project(recorded.collision.point);
            if (recorded.collision.kind == CollisionKind::pocket || !camera_.window.reaches(at))
                continue;
            const Collision*& held = by_place[{std::round(at.x / 3), std::round(at.y / 3)}];
            if (held == nullptr || held->impulse < recorded.collision.impulse)
                held = &recorded.collision;
            hardest = std::max(hardest, recorded.collision.impulse);
        }
        const double largest = by_place.size() <= 20 ? 7 : by_place.size() <= 150 ? 5 : 2.8;
        Marks& marks = new_group("collisions");
        for (const auto& [place, collision] : by_place) {
            const double share = std::sqrt(std::max(collision->impulse, 0.0) / hardest);
            marks.emplace_back(collision_mark(camera_.project(collision->point),
                                              largest * (0.5 + 0.5 * share),
                                              layout_.scenery().is_dark));
        }
        has_collisions_ = !marks.empty();
    }

    void add_bodies(const Frame& frame) {
        const std::vector<Pose> poses = layout_.poses(frame);
        for (const std::size_t slot :
             paint_order(layout_.scene(), recording_.bodies, poses, camera_.view)) {
            const BodyPainter painter(layout_.styles().of(slot), poses[slot], camera_);
            if (!painter.is_in_view()) continue;
            if (frame.states[slot].pocket) {
                painter.paint_dropped(new_group("body", slot));
            } else {
                painter.paint(new_group("body", slot));
            }
        }
        new_group("walls") = layout_.scenery().in_front;
    }

    /// From the edge of each body, in proportion to its speed.
    void add_arrows(const Frame& frame, double fastest) {
        constexpr double longest = 34;
        constexpr double shortest = 6;
        const double elapsed = recording_.frames.back().time - layout_.scene().settings.start_time;
        const bool is_creep = elapsed > 0 && camera_.scale * fastest * elapsed < least_move;
        if (!options_.shows(Part::arrows) || fastest == 0 || is_creep) return;
        Marks arrows;
        std::size_t count = 0;
        for (std::size_t slot = 0; slot < frame.states.size(); ++slot) {
            const BodyState& state = frame.states[slot];
            const Vec3 seen = horizontal(camera_.view * state.velocity) / fastest * longest;
            const BodyPainter painter = layout_.painter(slot, state);
            if (length(seen) < shortest || !painter.is_in_view()) continue;
            if (++count > most_arrows) return;
            const Point from = camera_.project(state.position) +
                               distance_to_edge(painter, unit(seen)) * on_page(unit(seen));
            add_arrow(arrows, from, from + on_page(seen), layout_.ink(), 1.4);
        }
        new_group("arrows") = std::move(arrows);
    }

    void add_labels(const Frame& frame) {
        if (!options_.shows(Part::labels)) return;
        Marks& marks = new_group("labels");
        for (std::size_t slot = 0; slot < frame.states.size(); ++slot) {
            const std::string& label = layout_.styles().labels[slot];
            if (label.empty()) continue;
            const BodyPainter painter = layout_.painter(slot, frame.states[slot]);
            if (painter.is_in_view())
                marks.emplace_back(painter.label(label, layout_.ink(), layout_.halo()));
        }
    }

    /// With the same decimals in every frame, so that the text does not jitter.
    [[nodiscard]] std::string clock_text(double time) const {
        const double span = recording_.frames.back().time - recording_.frames.front().time;
        int decimals = 0;
        for (double step = 1; span > 0 && span < 100 * step; step /= 10) ++decimals;
        return with_decimals(time, decimals);
    }

    void add_time(const std::string& time) {
        if (!options_.shows(Part::legend)) return;
        drawing_.captions.emplace_back(Text{{drawing_.size.x - 16, layout_.footer()},
                                            "t = " + layout_.with_unit(time, "s"),
                                            12,
                                            dark_ink,
                                            Align::right});
    }

    void add_legend(bool has_starts) {
        if (!options_.shows(Part::legend)) return;
        Point at{drawing_.size.x / 2 - (has_starts ? 70 : 25), layout_.footer()};
        const auto add = [&](Mark symbol, const std::string& name) {
            drawing_.captions.push_back(std::move(symbol));
            drawing_.captions.emplace_back(Text{at + Point{9, 0}, name, 11, soft_ink});
            at.x += 22 + 11 * text_width(name);
        };
        if (has_starts) {
            add(Disc{at, 4.5, start_style(soft_ink)}, "start");
            add(Disc{at, 4.5, {.fill = soft_ink}}, "end");
        }
        if (has_collisions_) add(collision_mark(at, 6, false), "collision");
    }

    const PageLayout& layout_;
    const Recording& recording_;
    const Camera& camera_;
    const PictureOptions& options_;
    Drawing drawing_;
    bool has_collisions_ = false;
};

}  // namespace

Drawing draw_overview(const PageLayout& layout) { return Composer(layout).overview(); }

Drawing draw_instant(const PageLayout& layout, const Frame& frame) {
    return Composer(layout).instant(frame);
}

}  // namespace carom::render
