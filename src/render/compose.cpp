#include "carom/render/compose.hpp"

#include <map>
#include <set>

#include "carom/render/digits.hpp"
#include "carom/render/layers/forces.hpp"
#include "carom/render/layers/labels.hpp"
#include "carom/render/layers/legend.hpp"
#include "carom/render/layers/paths.hpp"
#include "carom/render/layers/scenery_layers.hpp"
#include "carom/render/layers/second_run.hpp"

namespace carom::render {
namespace {

/// More than these would hide the picture.
constexpr std::size_t most_arrows = 40;
constexpr std::size_t most_contact_outlines = 8;

/// In page units. A body that moves less over the run, as those of a settled stack do, gets no
/// start and no arrow.
constexpr double least_move = 4;

/// In page units. A spark lies on a body's surface, and must not be hidden by that.
constexpr double spark_lift = 3;

double top_speed(const Frame& frame) {
    double fastest = 0;
    for (const Sighting& body : frame.bodies)
        fastest = std::max(fastest, length(body.state.velocity));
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

/// Draws one frame. What it adds lies under the bodies, and over those that it is in front of.
class Composer {
public:
    Composer(const PageLayout& layout, const Frame& frame)
        : layout_(layout),
          recording_(layout.recording()),
          camera_(layout.camera()),
          options_(layout.options()),
          frame_(frame),
          elapsed_(frame.time - layout.scene().settings.start_time),
          stage_(layout, frame),
          floor_(floor_in_view(layout.scenery(), camera_, elapsed_)) {}

    Drawing overview() {
        const Frame& first = recording_.frames.front();
        const bool is_flat = layout_.scene().dimensions() == 2;
        const bool is_crowded = has_many_bodies();
        LegendEntries entries{.starts = options_.shows(Part::starts) && add_starts(first)};
        if (options_.shows(Part::collisions)) add_contact_outlines();
        if (options_.shows(Part::paths)) {
            if (floor_ && layout_.scene().balls_fly())
                add_flight_shadows(layers_, layout_, *floor_);
            add_paths(layers_, layout_, stage_, frame_.time, is_flat && is_crowded);
        }
        const double fastest = std::max(top_speed(frame_), entries.starts ? top_speed(first) : 0);
        if (entries.starts) add_arrows(first, fastest);
        entries.collisions = options_.shows(Part::collisions) && add_sparks(is_flat && !is_crowded);
        add_arrows(frame_, fastest);
        return finish(span_text(first.time, frame_.time), entries);
    }

    Drawing instant() {
        if (options_.shows(Part::paths)) add_paths(layers_, layout_, stage_, frame_.time, false);
        if (options_.is_animation()) return finish(clock_text(frame_.time), {});
        add_arrows(frame_, top_speed(frame_));
        return finish(significant(frame_.time, 9), {});
    }

private:
    Drawing finish(const std::string& time, LegendEntries entries) {
        Drawing drawing = layout_.backdrop();
        std::vector<Group>& groups = drawing.groups;
        SceneryMarks scenery = draw_scenery(layout_.scenery(), camera_, elapsed_, stage_.depths());
        groups.push_back({"walls", "", std::move(scenery.behind)});
        groups.push_back({"shadows", "", shadows()});
        groups.push_back({"walls", "", std::move(scenery.glass)});
        std::ranges::move(layers_.under, std::back_inserter(groups));
        stage_.add_bodies(groups);
        groups.push_back({"walls", "", std::move(scenery.in_front)});
        std::ranges::move(layers_.over, std::back_inserter(groups));
        if (options_.forces) {
            const Style veil{.fill = drawing.paper.faded(forces::veil)};
            groups.push_back({"veil", "", {Figure{polygon(camera_.window.corners()), veil}}});
        }
        groups.push_back({"forces", "", draw_forces(layout_, frame_)});
        if (layout_.overlay()) add_second_run(groups, layout_, *layout_.overlay(), frame_.time);
        groups.push_back({"labels", "", draw_labels(layout_, stage_)});
        if (options_.shows(Part::legend))
            add_legend(drawing.captions, layout_, frame_, time, entries);
        return drawing;
    }

    /// Whether there are many bodies beside those with paths.
    [[nodiscard]] bool has_many_bodies() const {
        const auto moves = [this](const Sighting& body) {
            return !layout_.kind_of(body.slot).is_static;
        };
        const std::size_t movers = std::ranges::count_if(frame_.bodies, moves);
        return movers > recording_.tracks.size() + most_arrows;
    }

    [[nodiscard]] Marks shadows() const {
        if (!floor_ || !layout_.has_shadows()) return {};
        Path path;
        for (const auto& [slot, state] : frame_.bodies) {
            if (!state.pocket) layout_.painter(slot, state, frame_.time).add_shadow(path, *floor_);
        }
        return {Figure{std::move(path), {.fill = floor_->shade}}};
    }

    /// A mark for a body where it was at another time.
    void add_phantom(std::string_view role, std::size_t slot, const BodyPainter& painter,
                     const Mark& mark) {
        layers_.under.push_back({role, layout_.id_of(slot), {mark}});
        Path region = stage_.region_backing(painter);
        if (!region.steps.empty())
            layers_.over.push_back({role, layout_.id_of(slot), {mark}, std::move(region)});
    }

    /// Returns whether any body had moved enough to need one.
    bool add_starts(const Frame& first) {
        layers_.under.push_back(
            {"wall-starts", "", draw_starts_of_walls(layout_.scenery(), camera_, elapsed_)});
        bool any = false;
        for (const Track& track : recording_.tracks) {
            const BodyState* start = first.find(track.slot);
            const BodyState* end = frame_.find(track.slot);
            if (start == nullptr) continue;
            const BodyPainter painter = layout_.painter(track.slot, *start, first.time);
            const BodyStyle& style = painter.style();
            const double move = end == nullptr ? infinity : largest_move(style, *start, *end);
            if (camera_.scale * move < least_move || !painter.is_in_view()) continue;
            const Color color =
                options_.coloring == Coloring::speed ? painter.color() : layout_.path_color(style);
            add_phantom("start", track.slot, painter, painter.sketch(start_style(color)));
            any = true;
        }
        return any;
    }

    /// Where there are few collisions, the balls are also shown as they touch.
    void add_contact_outlines() {
        if (recording_.collisions.size() > most_contact_outlines) return;
        std::set<std::pair<double, BodyIndex>> drawn;
        const auto add = [&](double time, BodyIndex body, Vec3 position) {
            const auto slot = recording_.slot_of(body);
            if (!slot || !drawn.insert({time, body}).second) return;
            const BodyStyle& style = layout_.styles().of(*slot);
            const BodyPainter painter(style, {position}, camera_);
            const BodyState* start = recording_.frames[0].find(*slot);
            const bool is_at_start = start != nullptr && position == start->position;
            if (style.shading != Shading::ball || is_at_start || !painter.is_in_view()) return;
            add_phantom("contact", *slot, painter,
                        painter.outline({{}, layout_.path_color(style).faded(0.7), 0.8, 2.5}));
        };
        for (const auto& [collision, time, a, b] : recording_.collisions) {
            if (collision.kind != CollisionKind::pocket)
                add(collision.time, collision.a, a.position);
            if (collision.kind == CollisionKind::body) add(collision.time, collision.b, b.position);
        }
    }

    /// A spark grows with the impulse. Of those at one place, only the largest is drawn. Returns
    /// whether there were any.
    bool add_sparks(bool on_top) {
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
        Marks& under = layers_.under.emplace_back(Group{"collisions"}).marks;
        Marks& over = layers_.over.emplace_back(Group{"collisions"}).marks;
        for (const auto& [place, collision] : by_place) {
            const double share = std::sqrt(std::max(collision->impulse, 0.0) / hardest);
            const auto [at, depth] = camera_.spot(collision->point);
            (on_top || stage_.backs({at, depth + spark_lift}) ? over : under)
                .emplace_back(
                    collision_mark(at, largest * (0.5 + 0.5 * share), layout_.scenery().is_dark));
        }
        return !by_place.empty();
    }

    /// From the edge of each body, in proportion to its speed.
    void add_arrows(const Frame& frame, double fastest) {
        constexpr double longest = 34;
        constexpr double shortest = 6;
        const bool is_creep = elapsed_ > 0 && camera_.scale * fastest * elapsed_ < least_move;
        if (!options_.shows(Part::arrows) || fastest == 0 || is_creep) return;
        Group under{"arrows"};
        Group over{"arrows"};
        std::size_t count = 0;
        for (const auto& [slot, state] : frame.bodies) {
            const Vec3 seen = horizontal(camera_.view * state.velocity) / fastest * longest;
            const BodyPainter painter = layout_.painter(slot, state, frame.time);
            if (length(seen) < shortest || !painter.is_in_view()) continue;
            if (++count > most_arrows) return;
            const Point from =
                painter.center().at + distance_to_edge(painter, unit(seen)) * on_page(unit(seen));
            const bool is_over =
                &frame == &frame_ || stage_.backs({from + on_page(seen), painter.center().depth});
            add_arrow((is_over ? over : under).marks, from, from + on_page(seen), layout_.ink(),
                      1.4);
        }
        layers_.under.push_back(std::move(under));
        layers_.over.push_back(std::move(over));
    }

    /// With the same decimals in every frame, so that the text does not jitter.
    [[nodiscard]] std::string clock_text(double time) const {
        const double span = recording_.frames.back().time - recording_.frames.front().time;
        int decimals = 0;
        for (double step = 1; span > 0 && span < 100 * step; step /= 10) ++decimals;
        return with_decimals(time, decimals);
    }

    const PageLayout& layout_;
    const Recording& recording_;
    const Camera& camera_;
    const PictureOptions& options_;
    const Frame& frame_;
    double elapsed_;
    Stage stage_;
    std::optional<Floor> floor_;
    Layers layers_;
};

}  // namespace

Drawing draw_overview(const PageLayout& layout) {
    return Composer(layout, layout.recording().frames.back()).overview();
}

Drawing draw_instant(const PageLayout& layout, const Frame& frame) {
    return Composer(layout, frame).instant();
}

}  // namespace carom::render
