#include "carom/render/layers/legend.hpp"

#include "carom/render/digits.hpp"
#include "carom/render/layers/forces.hpp"
#include "carom/render/layers/second_run.hpp"

namespace carom::render {
namespace {

/// Writes symbols and words from left to right.
struct LegendLine {
    static constexpr double text_size = 11;

    Marks& marks;
    Point at;

    void write(const std::string& text, double gap) {
        marks.emplace_back(Text{at, text, text_size, soft_ink});
        at.x += text_size * text_width(text) + gap;
    }

    void add_symbol(Mark symbol, const std::string& name) {
        marks.push_back(std::move(symbol));
        at.x += 9;
        write(name, 13);
    }

    void add_stroke(const Style& style, const std::string& name) {
        Path line;
        line.add_line(at + Point{3, 0}, at + Point{19, 0});
        at.x += 18;
        add_symbol(Figure{std::move(line), style}, name);
    }

    void add_speeds(const std::string& top) {
        constexpr int steps = 24;
        constexpr double step = 3;
        write("speed 0", 1);
        for (int i = 0; i < steps; ++i, at.x += step) {
            const Rectangle cell{at - Point{0, 4}, at + Point{step * (steps - i), 4}};
            marks.emplace_back(
                Figure{polygon(cell.corners()), {.fill = speed_color(i / (steps - 1.0))}});
        }
        at.x += 5;
        write(top, 13);
    }
};

}  // namespace

Figure collision_mark(Point at, double size, bool on_dark) {
    std::array<Point, 8> points;
    for (int i = 0; i < 8; ++i) {
        points[i] = at + (i % 2 == 0 ? size : 0.38 * size) * on_page(direction_degrees(45.0 * i));
    }
    return {polygon(points), on_dark ? Style{rgb(0xfff3b0), black.faded(0.45), 0.4}
                                     : Style{rgb(0xffd23f), rgb(0x7a3b00), 0.12 * size}};
}

void add_legend(Marks& captions, const PageLayout& layout, const Frame& frame,
                const std::string& time, LegendEntries entries) {
    const double width = layout.size().x;
    captions.emplace_back(Text{{width - 16, layout.footer()},
                               "t = " + layout.with_unit(time, "s"),
                               12,
                               dark_ink,
                               Align::right});
    LegendLine line{captions, {width / 2 - (entries.starts ? 70 : 25), layout.footer()}};
    if (entries.starts) {
        line.add_symbol(Disc{line.at, 4.5, start_style(soft_ink)}, "start");
        line.add_symbol(Disc{line.at, 4.5, {.fill = soft_ink}}, "end");
    }
    if (entries.collisions) line.add_symbol(collision_mark(line.at, 6, false), "collision");

    line.at = {16, layout.footer() + PageLayout::key_height};
    if (layout.options().coloring == Coloring::speed)
        line.add_speeds(layout.with_unit(significant(layout.top_speed(), 3), "m/s"));
    if (layout.options().forces) {
        line.add_stroke({.stroke = forces::ink, .width = layout.widest_force()},
                        frame.contacts.empty() ? "no lasting contact"
                                               : "force " + significant(strongest_force(frame), 3));
    }
    if (layout.overlay()) line.add_stroke(second_run_line(layout), layout.overlay()->name);
}

}  // namespace carom::render
