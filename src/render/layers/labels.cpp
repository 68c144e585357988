#include "carom/render/layers/labels.hpp"

#include <set>

namespace carom::render {
namespace {

class Labeller {
public:
    Labeller(const PageLayout& layout, const Stage& stage) : layout_(layout), stage_(stage) {
        for (const Stage::Actor& actor : stage.actors()) {
            if (layout.kind_of(actor.slot).is_static) scenery_.insert(&actor.painter);
        }
    }

    std::optional<Text> place(const std::string& text, const BodyPainter& body) {
        const BodyPainter::Span width = body.span(unit_x);
        const BodyPainter::Span height = body.span(unit_y);
        const Point middle = body.center().at + width.shift + height.shift;
        const Point half{width.half.length(), height.half.length()};
        const std::optional<Point> anchor = visible_point(body, middle, half);
        if (!anchor) return {};

        const BodyStyle& style = body.style();
        const bool is_blank = style.number.empty() && !style.image && style.pips.empty();
        const double size = std::min(inner_width(body) / std::max(text_width(text), 1.2),
                                     1.3 * painting::label_size);
        const Color ink = is_light(body.color()) ? painting::number_ink : white;
        const Text inside{middle, text, size, ink, Align::center, true};
        const bool fits = size >= 0.8 * painting::label_size && is_on(body, box_of(inside));
        if (is_blank && fits && take(inside)) return inside;

        Text haloed{*anchor,       text,  painting::label_size, layout_.ink(),
                    Align::center, false, layout_.halo()};
        const Point reach = half + 0.5 * box_of(haloed).size() + Point{2.5, 2.5};
        const bool is_short = box_of(haloed).size().x <= 2 * std::max(half.x, half.y);
        if (is_blank && is_short && take(haloed)) return haloed;
        for (const Point side : {Point{0, -reach.y}, {0, reach.y}, {reach.x, 0}, {-reach.x, 0}}) {
            haloed.at = middle + side;
            if (is_clear(box_of(haloed)) && take(haloed)) return haloed;
        }
        haloed.at = *anchor;
        return take(haloed) ? std::optional(haloed) : std::nullopt;
    }

private:
    static Rectangle box_of(const Text& text) {
        const Point half{text.size * text_width(text.text) / 2, text.size / 2};
        return {text.at - half, text.at + half};
    }

    /// What a line of text may take of the body's least width.
    static double inner_width(const BodyPainter& body) {
        double least = infinity;
        for (int degrees = 0; degrees < 180; degrees += 15)
            least = std::min(least, 1.6 * body.span(direction_degrees(degrees)).half.length());
        return least;
    }

    /// Its middle if it shows there, and otherwise the nearest point found at which it does.
    [[nodiscard]] std::optional<Point> visible_point(const BodyPainter& body, Point middle,
                                                     Point half) const {
        for (const double share : {0.0, 0.3, 0.6, 0.85}) {
            for (int degrees = 0; degrees < 360; degrees += 45) {
                const Vec3 way = share * direction_degrees(degrees);
                const Point point = middle + Point{way.x * half.x, way.y * half.y};
                if (stage_.body_at(point) == &body) return point;
            }
        }
        return {};
    }

    [[nodiscard]] bool is_on(const BodyPainter& body, const Rectangle& box) const {
        const Point reach{0.4 * box.size().x, 0};
        return std::ranges::all_of(
            std::array{box.center() - reach, box.center(), box.center() + reach},
            [&](Point point) { return stage_.body_at(point) == &body; });
    }

    /// Whether it is in the window, and over no body that moves.
    [[nodiscard]] bool is_clear(const Rectangle& box) const {
        const auto is_free = [this](Point point) {
            const BodyPainter* under = stage_.body_at(point);
            return layout_.camera().window.reaches(point) &&
                   (under == nullptr || scenery_.contains(under));
        };
        return is_free(box.center()) && std::ranges::all_of(box.corners(), is_free);
    }

    bool take(const Text& text) {
        const Rectangle box = box_of(text);
        if (std::ranges::any_of(taken_,
                                [&box](const Rectangle& other) { return other.meets(box); }))
            return false;
        taken_.push_back(box);
        return true;
    }

    const PageLayout& layout_;
    const Stage& stage_;
    std::set<const BodyPainter*> scenery_;  ///< the static bodies
    std::vector<Rectangle> taken_;
};

}  // namespace

Marks draw_labels(const PageLayout& layout, const Stage& stage) {
    Marks marks;
    if (!layout.has_labels()) return marks;
    Labeller labeller(layout, stage);
    for (const Stage::Actor& actor : stage.actors()) {
        const std::string& label = layout.styles().labels[actor.slot];
        if (label.empty()) continue;
        if (auto text = labeller.place(label, actor.painter)) marks.emplace_back(std::move(*text));
    }
    return marks;
}

}  // namespace carom::render
