#include "carom/render/formats/replay.hpp"

#include "carom/io/assets/embedded_file.hpp"
#include "carom/render/formats/replay_json.hpp"
#include "carom/render/layers/forces.hpp"
#include "carom/render/layers/second_run.hpp"

namespace carom {

std::span<const EmbeddedFile> replay_files();

namespace render {
namespace replay {
namespace {

std::string painting_json(const PageLayout& layout) {
    return json_object({
        {"light", json_of(painting::light)},
        {"neutral", json_of(painting::neutral)},
        {"darkest", json_of(painting::darkest)},
        {"brightest", json_of(painting::brightest)},
        {"edgeDarkness", json_of(painting::edge_darkness)},
        {"leastRadius", json_of(painting::least_radius)},
        {"labelSize", json_of(painting::label_size)},
        {"droppedShade", json_of(painting::dropped_shade)},
        {"numberInk", json_of(painting::number_ink)},
        {"baseline", json_of(Text::baseline)},
        {"haloWidth", json_of(Text::halo_width)},
        {"speedColors", json_array(speed_colors, [](Color color) { return json_of(color); })},
        {"glassColor", json_of(wall_tint)},
        {"glassOpacity", json_of(Point{Glass::dullest, Glass::clearest})},
        {"beltInk", json_of(drive_ink)},
        {"beltPitch", json_of(Belt::pitch)},
        {"forceInk", json_of(forces::ink)},
        {"forceVeil", json_of(forces::veil)},
        {"forceWidths", json_of(Point{forces::thinnest, forces::widest})},
        {"secondInk", json_of(second_run_line(layout).stroke)},
        {"glossFocus", json_of(Gloss::focus)},
        {"gloss", json_array(Gloss::stops,
                             [](const Gloss::Stop& stop) {
                                 return '[' + json_of(stop.offset) + ',' + json_of(stop.color) +
                                        ']';
                             })},
    });
}

/// The layers that are on at first.
std::string shown_json(const PageLayout& layout) {
    const PictureOptions& options = layout.options();
    const Recording& recording = layout.recording();
    const bool has_many_bodies = recording.bodies.size() > 100 && recording.tracks.empty();
    return json_object({{"labels", json_flag(layout.has_labels())},
                        {"vectors", json_flag(false)},
                        {"trails", json_flag(options.shows(Part::paths) && !has_many_bodies)},
                        {"flashes", json_flag(options.shows(Part::collisions))},
                        {"speeds", json_flag(options.coloring == Coloring::speed)},
                        {"forces", json_flag(options.forces)},
                        {"second", json_flag(layout.overlay().has_value())},
                        {"scale", json_flag(options.shows(Part::scale))},
                        {"legend", json_flag(options.shows(Part::legend))}});
}

std::string page_json(const PageLayout& layout, double speed) {
    const Scene& scene = layout.scene();
    const Recording& recording = layout.recording();
    const std::optional<Overlay>& overlay = layout.overlay();
    return json_object({
        {"title", json_text(layout.options().shows(Part::title) ? scene.name : "")},
        {"description", json_text(scene.description)},
        {"notes", json_array(recording.notes, [](auto& note) { return json_text(note); })},
        {"secondName", json_text(overlay ? overlay->name : "")},
        {"dimensions", json_of(scene.dimensions())},
        {"isOnTable", json_flag(scene.table.has_value())},
        {"speed", json_exact(speed)},
        {"topSpeed", json_of(layout.top_speed())},
        {"shown", shown_json(layout)},
        {"traced",
         json_array(recording.tracks, [](auto& track) { return std::to_string(track.slot); })},
        {"painting", painting_json(layout)},
        {"stage", stage_json(layout)},
        {"cast", cast_json(layout)},
        {"motion", motion_json(layout)},
        {"events", events_json(layout)},
    });
}

/// JSON in which no text can close the script element that holds it, or open a comment there.
std::string safe_in_script(std::string_view json) {
    std::string text;
    text.reserve(json.size());
    for (const char c : json) {
        if (c == '<') {
            text += "\\u003c";
        } else {
            text += c;
        }
    }
    return text;
}

/// page.html, with each file that it refers to written in place.
std::string page_template() {
    const std::span<const EmbeddedFile> files = replay_files();
    std::string page(std::find_if(files.begin(), files.end(), [](const EmbeddedFile& file) {
                         return file.path == "page.html";
                     })->content);
    for (const auto& [path, content] : files) {
        const std::string name(path);
        const bool is_style = name.ends_with(".css");
        const std::string reference = is_style ? R"(<link rel="stylesheet" href=")" + name + "\">"
                                               : "<script src=\"" + name + "\"></script>";
        const std::size_t at = page.find(reference);
        if (at == std::string::npos) continue;
        page.replace(at, reference.size(),
                     is_style ? "<style>\n" + std::string(content) + "</style>"
                              : "<script>\n" + std::string(content) + "</script>");
    }
    return page;
}

}  // namespace
}  // namespace replay

std::string replay_page(const PageLayout& layout, double speed) {
    constexpr std::string_view placeholder = "\"the recording\"";
    std::string page = replay::page_template();
    return page.replace(page.find(placeholder), placeholder.size(),
                        replay::safe_in_script(replay::page_json(layout, speed)));
}

}  // namespace render
}  // namespace carom
