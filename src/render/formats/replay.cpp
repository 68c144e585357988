#include "carom/render/formats/replay.hpp"

#include "carom/io/assets/data_address.hpp"
#include "carom/io/assets/embedded_file.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/render/bodies/paint_order.hpp"
#include "carom/render/digits.hpp"
#include "carom/render/formats/svg.hpp"

namespace carom {

std::span<const EmbeddedFile> replay_files();

namespace render {
namespace {

constexpr int page_digits = 6;

std::string json_of(double value, int digits = page_digits) {
    return std::isfinite(value) ? significant(value, digits) : "null";
}

std::string json_exact(double value) {
    std::string text;
    append_json_number(text, value);
    return text;
}

std::string components(Vec3 v, int digits = page_digits) {
    return json_of(v.x, digits) + ',' + json_of(v.y, digits) + ',' + json_of(v.z, digits);
}

std::string json_of(Vec3 v, int digits = page_digits) { return '[' + components(v, digits) + ']'; }
std::string json_of(Point p) { return '[' + json_of(p.x) + ',' + json_of(p.y) + ']'; }
std::string json_flag(bool flag) { return flag ? "true" : "false"; }

std::string json_of(Color color) {
    return '[' + components({1.0 * color.red, 1.0 * color.green, 1.0 * color.blue}) + ',' +
           json_of(color.opacity) + ']';
}

template <typename Items, typename Write>
std::string json_array(const Items& items, const Write& write) {
    std::string text = "[";
    for (const auto& item : items) text += (text.size() > 1 ? "," : "") + write(item);
    return text + ']';
}

std::string json_object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
    std::string text = json_array(members, [](const auto& member) {
        return '"' + std::string(member.first) + "\":" + member.second;
    });
    text.front() = '{';
    text.back() = '}';
    return text;
}

std::string painting_json() {
    return json_object({
        {"light", json_of(painting::light)},
        {"neutral", json_of(painting::neutral)},
        {"darkest", json_of(painting::darkest)},
        {"brightest", json_of(painting::brightest)},
        {"edgeDarkness", json_of(painting::edge_darkness)},
        {"leastRadius", json_of(painting::least_radius)},
        {"labelSize", json_of(painting::label_size)},
        {"droppedSize", json_of(painting::dropped_size)},
        {"droppedShade", json_of(painting::dropped_shade)},
        {"numberInk", json_of(painting::number_ink)},
        {"baseline", json_of(Text::baseline)},
        {"haloWidth", json_of(Text::halo_width)},
        {"glossFocus", json_of(Gloss::focus)},
        {"gloss", json_array(Gloss::stops,
                             [](const Gloss::Stop& stop) {
                                 return '[' + json_of(stop.offset) + ',' + json_of(stop.color) +
                                        ']';
                             })},
    });
}

/// Writes the data that the page replays; replay/run.js says what each part means.
class ReplayData {
public:
    explicit ReplayData(const PageLayout& layout)
        : layout_(layout),
          scene_(layout.scene()),
          recording_(layout.recording()),
          camera_(layout.camera()) {
        // A small scene far from the origin needs more digits to place a body within a pixel.
        const double farthest = camera_.scale * largest_magnitude(camera_.focus);
        for (double reach = 1e3; reach < farthest && place_digits_ < 17; reach *= 10)
            ++place_digits_;
    }

    std::string json(double speed) {
        const std::string styles =
            json_array(layout_.styles().distinct, [this](auto& each) { return style_json(each); });
        const std::string frames =
            json_array(recording_.frames, [this](auto& each) { return frame(each); });
        return json_object({
            {"title", json_text(layout_.options().shows(Part::title) ? scene_.name : "")},
            {"description", json_text(scene_.description)},
            {"dimensions", json_of(scene_.dimensions())},
            {"isSI", json_flag(scene_.table.has_value())},
            {"period", json_of(scene_.space.period)},
            {"speed", json_exact(speed)},
            {"shown", shown()},
            {"traced",
             json_array(recording_.tracks, [](auto& track) { return std::to_string(track.slot); })},
            {"stage", scenery()},
            {"painting", painting_json()},
            {"images", json_array(images_,
                                  [](const Image* image) {
                                      return json_text(
                                          data_address(image->media_type(), image->bytes));
                                  })},
            {"looks", styles},
            {"bodies",
             json_array(recording_.bodies, [this](BodyIndex each) { return body(each); })},
            {"conditions", json_array(conditions_, [](const std::string& each) { return each; })},
            {"frames", frames},
            {"hits",
             json_array(recording_.collisions,
                        [this](const RecordedCollision& each) { return collision_json(each); })},
        });
    }

private:
    template <typename Item>
    static std::size_t index_in(std::vector<Item>& items, const Item& item) {
        const std::size_t index = std::find(items.begin(), items.end(), item) - items.begin();
        if (index == items.size()) items.push_back(item);
        return index;
    }

    [[nodiscard]] std::string place(Vec3 point) const { return json_of(point, place_digits_); }

    /// For a value that depends on the masses.
    [[nodiscard]] std::string of_mass(double value) const {
        return layout_.options().knows_masses ? json_of(value) : "null";
    }

    [[nodiscard]] std::string shown() const {
        const PictureOptions& options = layout_.options();
        const std::vector<std::string>& labels = layout_.styles().labels;
        const bool has_labels = std::count(labels.begin(), labels.end(), "") < std::ssize(labels);
        const bool has_many_bodies = recording_.bodies.size() > 100 && recording_.tracks.empty();
        return json_object({{"labels", json_flag(options.shows(Part::labels) && has_labels)},
                            {"vectors", json_flag(false)},
                            {"trails", json_flag(options.shows(Part::paths) && !has_many_bodies)},
                            {"flashes", json_flag(options.shows(Part::collisions))}});
    }

    /// What never moves comes from the same drawing as in the other formats, as two SVG pictures.
    [[nodiscard]] std::string scenery() const {
        const Drawing behind = layout_.backdrop();
        const Drawing in_front{.size = behind.size,
                               .window = behind.window,
                               .groups = {{"walls", "", layout_.scenery().in_front}}};
        const auto address = [](const Drawing& drawing) {
            return json_text(data_address("image/svg+xml", svg_text(drawing)));
        };
        const Floor floor = layout_.scenery().floor.value_or(Floor{});
        return json_object({
            {"size", json_of(behind.size)},
            {"behind", address(behind)},
            {"inFront", address(in_front)},
            {"window", '[' + json_of(camera_.window.min) + ',' + json_of(camera_.window.max) + ']'},
            {"view", json_array(std::array{camera_.view.x, camera_.view.y, camera_.view.z},
                                [](Vec3 row) { return json_of(row); })},
            {"focus", place(camera_.focus)},
            {"scale", json_of(camera_.scale)},
            {"ink", json_of(layout_.ink())},
            {"halo", json_of(layout_.halo())},
            {"floor", !layout_.has_shadows() ? "null"
                                             : json_object({{"point", place(floor.point)},
                                                            {"normal", json_of(floor.normal)},
                                                            {"sun", json_of(floor.sun)},
                                                            {"shade", json_of(floor.shade)}})},
        });
    }

    std::string style_json(const BodyStyle& style) {
        constexpr std::array shadings{"flat", "faceted", "smooth", "ball"};
        return json_object({
            {"finish", json_text(shadings[static_cast<std::size_t>(style.shading)])},
            {"radius", json_of(style.radius)},
            {"color", json_of(style.color)},
            {"pathColor", json_of(layout_.path_color(style))},
            {"isLight", json_flag(is_light(style.color))},
            {"number", json_text(style.number)},
            {"image", style.image ? std::to_string(index_in(images_, style.image.get())) : "null"},
            {"lobes", json_array(style.ellipsoids,
                                 [](const Ellipsoid& ellipsoid) {
                                     return '[' + json_of(ellipsoid.center) + ',' +
                                            json_of(ellipsoid.radii) + ']';
                                 })},
            {"facets", json_array(style.facets,
                                  [](const Facet& facet) {
                                      return '[' + json_of(facet.normal) + ',' +
                                             json_array(
                                                 facet.corners,
                                                 [](Vec3 corner) { return json_of(corner); }) +
                                             ']';
                                  })},
            {"patches", json_array(style.decals,
                                   [](const Decal& decal) {
                                       return '[' + json_of(decal.axis) + ',' +
                                              json_of(decal.cosine) + ',' + json_of(decal.color) +
                                              ']';
                                   })},
        });
    }

    [[nodiscard]] std::string body(BodyIndex index) const {
        const std::size_t slot = *recording_.slot_of(index);
        const std::string id = scene_.bodies.ids[index];
        const std::string& label =
            layout_.styles().labels[slot].empty() ? id : layout_.styles().labels[slot];
        return json_object({{"id", json_text(id)},
                            {"label", json_text(label)},
                            {"labelWidth", json_of(text_width(label))},
                            {"look", std::to_string(layout_.styles().indices[slot])},
                            {"mass", of_mass(scene_.kind_of(index).mass)}});
    }

    std::size_t condition(std::size_t slot, const BodyState& state) {
        const bool is_static = scene_.kind_of(recording_.bodies[slot]).is_static;
        const std::string name(is_static ? "static" : name_of(state.motion));
        return index_in(
            conditions_,
            state.pocket
                ? json_object({{"name", json_text(name + " in " + scene_.walls[*state.pocket].id)},
                               {"pocket", place(layout_.pose(slot, state).position)}})
                : json_object({{"name", json_text(name)}}));
    }

    std::string state(std::size_t slot, const BodyState& now) {
        std::string text = '[' + std::to_string(condition(slot, now)) + ',' +
                           components(now.position, place_digits_) + ',' + components(now.velocity);
        const auto [w, x, y, z] = now.orientation;
        if (now.spin != Vec3{} || now.orientation != Quaternion{}) {
            text += ',' + components(now.spin) + ',' + json_of(w) + ',' + components({x, y, z});
        }
        return text + ']';
    }

    /// What is as it was in the frame before is written as 0.
    std::string frame(const Frame& now) {
        const auto unless_same = [](std::string& before, std::string text) {
            if (text == before) return std::string("0");
            before = text;
            return text;
        };
        previous_states_.resize(now.states.size());
        std::size_t slot = 0;
        const std::string states = json_array(now.states, [&](const BodyState& each) {
            const std::size_t own = slot++;
            return unless_same(previous_states_[own], state(own, each));
        });
        const std::string order =
            json_array(paint_order(scene_, recording_.bodies, layout_.poses(now), camera_.view),
                       [](std::size_t each) { return std::to_string(each); });
        return '[' + json_exact(now.time) + ',' + of_mass(now.kinetic) + ',' + states + ',' +
               unless_same(previous_order_, order) + ']';
    }

    [[nodiscard]] std::string collision_json(const RecordedCollision& each) const {
        const Collision& collision = each.collision;
        std::string text = '[' + json_exact(collision.time) + ',' + json_of(collision.impulse);
        const auto add = [&](BodyIndex index, Vec3 position) {
            const auto slot = recording_.slot_of(index);
            if (slot) text += ",[" + std::to_string(*slot) + ',' + place(position) + ']';
        };
        add(collision.a, each.position_a);
        if (collision.kind == CollisionKind::body) add(collision.b, each.position_b);
        return text + ']';
    }

    const PageLayout& layout_;
    const Scene& scene_;
    const Recording& recording_;
    const Camera& camera_;
    int place_digits_ = page_digits;
    std::vector<const Image*> images_;
    std::vector<std::string> conditions_;
    std::vector<std::string> previous_states_;
    std::string previous_order_;
};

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

std::string replay_page(const PageLayout& layout, double speed) {
    constexpr std::string_view placeholder = "\"the recording\"";
    std::string page = page_template();
    return page.replace(page.find(placeholder), placeholder.size(),
                        safe_in_script(ReplayData(layout).json(speed)));
}

}  // namespace render
}  // namespace carom
