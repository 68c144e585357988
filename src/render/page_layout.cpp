#include "carom/render/page_layout.hpp"

#include "carom/model/problem.hpp"
#include "carom/render/digits.hpp"
#include "carom/render/framing.hpp"
#include "carom/render/layers/forces.hpp"
#include "carom/render/meshes/simplify.hpp"

namespace carom::render {
namespace {

// The page, in its own units.
constexpr double widest_page = 800;
constexpr double narrowest_page = 520;
constexpr double tallest_window = 600;
constexpr double page_margin = 14;
constexpr double title_height = 26;
constexpr double footer_height = 32;
constexpr double note_height = 14;

bool has_title(const Scene& scene, const PictureOptions& options) {
    return !scene.name.empty() && options.shows(Part::title) &&
           options.format != PictureFormat::html;
}

/// Around the extent: for hatching and labels, and in the open for arrows too.
double padding_of(const Scene& scene, const PictureOptions& options) {
    return options.region ? 0 : scene.table ? 2 : scene.bounds ? 22 : 38;
}

/// The largest camera that fits the page, with the top of its window at `top`.
Camera fit_camera(const Framing& framing, const View& view, double padding, double top) {
    const Point extent = framing.extent.size();
    const double scale = std::min((widest_page - 2 * (page_margin + padding)) / extent.x,
                                  (tallest_window - 2 * padding) / extent.y);
    const Point content{std::round(scale * extent.x + 2 * padding),
                        std::max(std::round(scale * extent.y + 2 * padding), 1.0)};
    const double spare = std::max(narrowest_page - 2 * page_margin - content.x, 0.0);
    const Point corner{page_margin + (padding > 0 ? 0 : spare / 2), top};
    const Point shift = framing.extent.center();
    return {
        view,
        (framing.world_box.min + framing.world_box.max) / 2 + shift.x * view.x - shift.y * view.y,
        scale,
        {corner, corner + content + Point{padding > 0 ? spare : 0, 0}}};
}

/// Renderers keep coordinates in fixed point, which ends at a few million.
void refuse_extreme_zoom(const BodyStyles& styles, const Camera& camera) {
    for (const BodyStyle& style : styles.distinct) {
        if (camera.scale * style.radius <= 1000 * widest_page) continue;
        throw InputError(
            Problem{"", "is too small: a body would be a thousand pages wide", "--region"});
    }
}

std::vector<BodyIndex> traced_bodies(const Recording& recording) {
    std::vector<BodyIndex> bodies;
    bodies.reserve(recording.tracks.size());
    for (const Track& track : recording.tracks) bodies.push_back(recording.bodies[track.slot]);
    return bodies;
}

/// Of the bodies that are coloured by it; 1 if none moves.
double top_speed_in(const Scene& scene, const Recording& recording) {
    double top = 0;
    const auto see = [&](const Sighting& body) {
        if (!scene.kind_of(recording.bodies[body.slot]).is_static)
            top = std::max(top, length(body.state.velocity));
    };
    for (const Frame& frame : recording.frames) std::ranges::for_each(frame.bodies, see);
    for (const Change& change : recording.changes) see(change.body);
    for (const Track& track : recording.tracks) {
        for (const Arc& arc : track.arcs) {
            if (arc.end > arc.start) top = std::max({top, arc.speed_at(0), arc.speed_at(1)});
        }
    }
    return top > 0 ? top : 1;
}

double median_radius(const BodyStyles& styles) {
    std::vector<double> radii{infinity};
    for (const std::size_t index : styles.indices) radii.push_back(styles.distinct[index].radius);
    std::ranges::sort(radii);
    return radii[(radii.size() - 1) / 2];
}

}  // namespace

PageLayout::PageLayout(const Scene& scene, Recording recording, std::optional<Overlay> overlay,
                       const PictureOptions& options, const ImageLoader& load)
    : scene_(scene),
      recording_(std::move(recording)),
      overlay_(std::move(overlay)),
      options_(options),
      styles_(make_body_styles(scene, recording_.bodies, traced_bodies(recording_), load)),
      pocket_places_(place_in_pockets(scene, recording_, options.view)),
      has_labels_(options.shows(Part::labels) &&
                  !std::ranges::all_of(styles_.labels, &std::string::empty)),
      top_speed_(top_speed_in(scene, recording_)) {
    const Framing framing = options.region ? frame_region(*options.region, options.view)
                                           : frame_run(scene, recording_, styles_, options.view);
    if (framing.is_cropped) {
        recording_.notes.emplace_back("bodies that fly far off leave the picture; see --region");
    }
    camera_ = fit_camera(framing, options.view, padding_of(scene, options),
                         page_margin + (has_title(scene, options) ? title_height : 0));
    if (options.region) refuse_extreme_zoom(styles_, camera_);
    widest_force_ = std::clamp(camera_.scale * median_radius(styles_), 2.0, forces::widest);
    scenery_ = build_scenery({scene, framing.world_box, camera_, styles_.is_game,
                              /*is_explored=*/options.format == PictureFormat::html});
    if (scenery_.is_simplified || std::ranges::any_of(styles_.distinct, &BodyStyle::is_simplified))
        recording_.notes.emplace_back(simplified_note);

    const bool has_footer = options.shows(Part::scale) || options.shows(Part::legend);
    const bool has_key = options.shows(Part::legend) &&
                         (options.coloring == Coloring::speed || options.forces || overlay_);
    page_ = {camera_.window.min.x + camera_.window.max.x,
             camera_.window.max.y + (has_footer ? footer_height : page_margin) +
                 (has_key ? key_height : 0) + note_height * recording_.notes.size()};
}

Color PageLayout::path_color(const BodyStyle& style) const {
    Color color = style.color;
    color.opacity = 1;
    if (scenery_.is_dark) return mix(color, white, is_light(color) ? 0.1 : 0.5);
    return mix(color, dark_ink, is_light(color) ? 0.3 : 0.05);
}

const PocketPlace* PageLayout::pocket_place(std::size_t slot, const BodyState& state) const {
    if (!state.pocket) return nullptr;
    const auto found = pocket_places_.find({slot, *state.pocket});
    return found == pocket_places_.end() ? nullptr : &found->second;
}

BodyPainter PageLayout::painter(std::size_t slot, const BodyState& state, double time) const {
    const BodyStyle& style = styles_.of(slot);
    Pose pose{state.position, to_matrix(state.orientation)};
    Guise guise{.has_dropped = state.pocket.has_value()};
    if (const PocketPlace* place = pocket_place(slot, state)) {
        const auto& drive = scene_.walls[state.pocket.value_or(0)].drive;
        pose.position = drive ? drive->place(place->position, time - scene_.settings.start_time)
                              : place->position;
        guise.size = place->size;
    }
    if (styles_.is_game && !options_.is_animation() && style.shading == Shading::ball)
        pose.rotation = transpose(camera_.view);
    if (options_.coloring == Coloring::speed && !kind_of(slot).is_static)
        guise.color = speed_color(length(state.velocity) / top_speed_);
    return {style, pose, camera_, guise};
}

void PageLayout::add_scale(Marks& marks) const {
    const double span = round_length(100 / camera_.scale);
    const Point left{page_margin + 2, footer()};
    const Point right = left + Point{camera_.scale * span, 0};
    Path bar;
    bar.add_line(left, right);
    for (const Point end : {left, right}) bar.add_line(end - Point{0, 3.5}, end + Point{0, 3.5});
    marks.emplace_back(Figure{std::move(bar), {.stroke = dark_ink, .width = 1.2}});
    marks.emplace_back(
        Text{right + Point{7, 0}, with_unit(significant(span, 6), "m"), 12, dark_ink});
}

/// Which way the axes run, unless x is to the right and y up.
void PageLayout::add_axes(Marks& marks) const {
    constexpr double arm = 24;
    if (camera_.view == identity || scene_.dimensions() == 2) return;
    const Point origin{camera_.window.min.x + arm + 8, camera_.window.max.y - arm};
    const bool is_on_dark = scenery_.room.visible();
    const Color color = is_on_dark ? ink() : soft_ink;
    for (const auto& [axis, name] : {std::pair(unit_x, "x"), {unit_y, "y"}, {unit_z, "z"}}) {
        const Point direction = on_page(camera_.view * axis);
        if (direction.length() < 0.15) continue;
        add_arrow(marks, origin, origin + arm * direction, color, 0.9);
        marks.emplace_back(Text{origin + (arm + 7 / direction.length()) * direction, name, 11,
                                color, Align::center, false,
                                is_on_dark ? halo() : white.faded(0.7)});
    }
}

Drawing PageLayout::backdrop() const {
    Drawing drawing{page_, white, scene_.name, scene_.description, camera_.window};
    if (has_title(scene_, options_)) {
        const double size = std::min(15.0, (page_.x - 2 * page_margin) / text_width(scene_.name));
        drawing.captions.emplace_back(Text{{page_margin + 2, page_margin + 8},
                                           scene_.name,
                                           std::max(size, 9.0),
                                           dark_ink,
                                           Align::left,
                                           true});
    }
    if (options_.shows(Part::scale)) {
        add_scale(drawing.captions);
        add_axes(drawing.captions);
    }
    Point at{page_margin + 2, page_.y - note_height * recording_.notes.size()};
    for (const std::string& note : recording_.notes) {
        drawing.captions.emplace_back(Text{at, "Note: " + note + '.', 10, soft_ink});
        at.y += note_height;
    }
    return drawing;
}

}  // namespace carom::render
