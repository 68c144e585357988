#include "carom/render/formats/svg.hpp"

#include "carom/io/assets/data_address.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/render/formats/exif.hpp"

namespace carom::render {
namespace {

/// libxml2 refuses a file once ten million bytes are in its buffer, which it empties only if a read
/// of 4,000 bytes ends between two elements. So a large image is followed by more blanks than that.
constexpr std::size_t padded_image_bytes = 50'000;
constexpr std::size_t padding = 8'000;

/// A hundredth of a page unit is finer than print. `steps` is the number of values to a unit.
std::string rounded(double value, double steps = 100) {
    std::string text;
    append_number(text, std::round(value * steps) / steps);
    return text;
}

std::string pair_text(Point p) { return rounded(p.x) + ' ' + rounded(p.y); }

std::string path_data(const Path& path) {
    std::string data;
    for (const auto& [verb, to, control] : path.steps) {
        switch (verb) {
            case Path::Verb::move: data += 'M' + pair_text(to); break;
            case Path::Verb::line: data += 'L' + pair_text(to); break;
            case Path::Verb::curve: data += 'Q' + pair_text(control) + ' ' + pair_text(to); break;
            case Path::Verb::close: data += 'Z'; break;
        }
    }
    return data;
}

std::string attribute(std::string_view name, std::string_view value) {
    return ' ' + std::string(name) + "=\"" + std::string(value) + '"';
}

std::string attribute(std::string_view name, double value) {
    return attribute(name, rounded(value));
}

std::string paint(const std::string& name, Color color) {
    if (!color.visible()) return "";
    return attribute(name, hex_text(color)) +
           (color.opacity < 1 ? attribute(name + "-opacity", rounded(color.opacity, 1000)) : "");
}

std::string style_text(const Style& style) {
    std::string text = paint("fill", style.fill) + paint("stroke", style.stroke);
    if (style.stroke.visible()) text += attribute("stroke-width", style.width);
    if (style.dash > 0) text += attribute("stroke-dasharray", style.dash);
    return text;
}

std::string circle_text(Point center, double radius) {
    return "<circle" + attribute("cx", center.x) + attribute("cy", center.y) +
           attribute("r", radius);
}

std::string rectangle_text(const Rectangle& area) {
    return "<rect" + attribute("x", area.min.x) + attribute("y", area.min.y) +
           attribute("width", area.size().x) + attribute("height", area.size().y);
}

std::string transform_text(Point origin, const Axes& axes) {
    return attribute("transform", "matrix(" + pair_text(axes.x) + ' ' + pair_text(axes.y) + ' ' +
                                      pair_text(origin) + ')');
}

std::string element(const std::string& name, const std::string& content) {
    return content.empty() ? "" : '<' + name + '>' + xml_text(content) + "</" + name + '>';
}

std::string gloss_definition() {
    std::string text = "<radialGradient id=\"gloss\"" + attribute("fx", (1 + Gloss::focus.x) / 2) +
                       attribute("fy", (1 + Gloss::focus.y) / 2) + '>';
    for (const auto& [offset, color] : Gloss::stops) {
        text += "<stop" + attribute("offset", offset) + attribute("stop-color", hex_text(color)) +
                attribute("stop-opacity", color.opacity) + "/>";
    }
    return text + "</radialGradient>\n";
}

/// Turns marks into elements, and gathers the definitions that they refer to.
class SvgMarks {
public:
    std::string operator()(const Marks& marks) {
        std::string text;
        for (const Mark& mark : marks) text += std::visit(*this, mark) + '\n';
        return text;
    }

    std::string operator()(const Figure& figure) const {
        return "<path" + attribute("d", path_data(figure.path)) + style_text(figure.style) + "/>";
    }

    std::string operator()(const Disc& disc) const {
        return circle_text(disc.center, disc.radius) + style_text(disc.style) + "/>";
    }

    std::string operator()(const Gloss& gloss) const {
        return circle_text(gloss.center, gloss.radius) + " fill=\"url(#gloss)\"/>";
    }

    /// The halo is a copy underneath, since not every viewer knows `paint-order`.
    std::string operator()(const Text& text) const {
        const bool upright = text.axes == Axes{};
        const Point at = (upright ? text.at : Point{}) + Point{0, Text::baseline * text.size};
        std::string start = "<text" + attribute("x", at.x) + attribute("y", at.y) +
                            attribute("font-size", text.size);
        if (!upright) start += transform_text(text.at, text.axes);
        if (text.bold) start += attribute("font-weight", "bold");
        if (text.align != Align::left) {
            start += attribute("text-anchor", text.align == Align::center ? "middle" : "end");
        }
        const auto copy = [&](const Style& style) {
            return start + style_text(style) + '>' + xml_text(text.text) + "</text>";
        };
        const Style halo{.stroke = text.halo, .width = Text::halo_width * text.size};
        return (text.halo.visible() ? copy(halo) : "") + copy({.fill = text.color});
    }

    std::string operator()(const Sprite& sprite) {
        return "<g" + clip_to(sprite.outline) + "><use" +
               attribute("xlink:href", '#' + define(*sprite.image)) +
               transform_text(sprite.center, sprite.axes) + "/></g>";
    }

    /// The attribute that cuts an element to an outline; none for an empty one.
    std::string clip_to(const Path& outline) {
        if (outline.steps.empty()) return "";
        const std::string id = "outline" + std::to_string(++outlines_);
        definitions_ += "<clipPath" + attribute("id", id) + "><path" +
                        attribute("d", path_data(outline)) + "/></clipPath>\n";
        return attribute("clip-path", "url(#" + id + ')');
    }

    [[nodiscard]] const std::string& definitions() const { return definitions_; }

private:
    /// The id of an image, which is written once however many bodies use it. Some viewers obey
    /// a JPEG's own turn and some do not, so it is taken out of the file and made a transform.
    std::string define(const Image& image) {
        const auto index = std::find(images_.begin(), images_.end(), &image) - images_.begin();
        std::string id = "image" + std::to_string(index + 1);
        if (index == std::ssize(images_)) {
            images_.push_back(&image);
            Image plain = image;
            const Axes turn = take_exif_turn(plain);
            definitions_ +=
                "<image" + attribute("id", id) + (turn == Axes{} ? "" : transform_text({}, turn)) +
                R"( x="-1" y="-1" width="2" height="2" preserveAspectRatio="none")" +
                attribute("xlink:href", data_address(plain.media_type(), plain.bytes)) + "/>\n";
            if (image.bytes.size() > padded_image_bytes) definitions_ += std::string(padding, ' ');
        }
        return id;
    }

    std::string definitions_ = gloss_definition();
    std::vector<const Image*> images_;
    std::size_t outlines_ = 0;
};

}  // namespace

std::string svg_text(const Drawing& drawing, double zoom) {
    SvgMarks elements;
    std::string groups;
    for (const Group& group : drawing.groups) {
        if (group.marks.empty()) continue;
        groups += "<g" + attribute("class", group.role) + elements.clip_to(group.clip);
        groups += '>' + element("title", group.title) + '\n' + elements(group.marks) + "</g>\n";
    }

    std::string text =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink")" +
        attribute("width", zoom * drawing.size.x) + attribute("height", zoom * drawing.size.y) +
        attribute("viewBox", "0 0 " + pair_text(drawing.size)) +
        R"( font-family="Helvetica, Arial, sans-serif" fill="none" stroke-linecap="round")"
        " stroke-linejoin=\"round\">\n";
    text += element("title", drawing.title) + element("desc", drawing.description);
    text += "\n<defs>\n<clipPath id=\"window\">" + rectangle_text(drawing.window) +
            "/></clipPath>\n" + elements.definitions() + "</defs>\n";
    if (drawing.paper.visible()) {
        text += rectangle_text({{}, drawing.size}) + paint("fill", drawing.paper) + "/>\n";
    }
    text += "<g clip-path=\"url(#window)\">\n" + groups + "</g>\n";
    return text + "<g class=\"captions\">\n" + elements(drawing.captions) + "</g>\n</svg>\n";
}

}  // namespace carom::render
