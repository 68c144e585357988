#include "carom/render/formats/raster.hpp"

#include "carom/model/problem.hpp"

void carom::render::refuse_without(const std::string& what, const std::string& library,
                                   const std::string& debian_package) {
    throw InputError(Problem{
        "", what + " need " + library +
                ", and this carom was built without it; install it (on Debian: " + debian_package +
                ") and build again. SVG and HTML work without it"});
}

#ifdef CAROM_HAS_CAIRO

#include <cairo-ft.h>
#include <cairo.h>
#include <fontconfig/fontconfig.h>

#include <map>

#include "carom/io/text/escape.hpp"
#include "carom/render/formats/exif.hpp"
#include "carom/render/formats/jpeg.hpp"

namespace carom::render {
namespace {

/// One of cairo's objects, with the function that releases it.
template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// cairo refuses a transform without an inverse, and such a mark would have no area anyway.
bool has_area(const Axes& axes) {
    return std::abs(axes.x.x * axes.y.y - axes.x.y * axes.y.x) > 1e-6;
}

class CairoRasterizer final : public Rasterizer {
public:
    Bitmap paint(const Drawing& drawing, double zoom) override {
        const auto pixels = [zoom](double extent) {
            return std::max(1, static_cast<int>(std::lround(zoom * extent)));
        };
        Bitmap bitmap{pixels(drawing.size.x), pixels(drawing.size.y)};
        bitmap.pixels.resize(static_cast<std::size_t>(bitmap.width) * bitmap.height);
        const Owned<cairo_t> context(cairo_create(surface_of(bitmap).get()), cairo_destroy);
        context_ = context.get();
        set_defaults();
        transform({}, {{zoom, 0}, {0, zoom}});
        set_color(drawing.paper);
        cairo_paint(context_);

        cairo_save(context_);
        clip(polygon(drawing.window.corners()));
        for (const Group& group : drawing.groups) {
            cairo_save(context_);
            if (!group.clip.steps.empty()) clip(group.clip);
            draw(group.marks);
            cairo_restore(context_);
        }
        cairo_restore(context_);
        draw(drawing.captions);
        require(cairo_status(context_));
        return bitmap;
    }

    std::string png(const Drawing& drawing, double zoom) override {
        Bitmap bitmap = paint(drawing, zoom);
        return png_of(surface_of(bitmap).get());
    }

    Image reduced(Image image, int side) override {
        const Owned<cairo_surface_t> surface(
            cairo_image_surface_create(CAIRO_FORMAT_ARGB32, side, side), cairo_surface_destroy);
        const Owned<cairo_t> context(cairo_create(surface.get()), cairo_destroy);
        context_ = context.get();
        const auto original = std::make_shared<const Image>(std::move(image));
        const double half = side / 2.0;
        draw_one(Sprite{original,
                        {half, half},
                        {{half, 0}, {0, half}},
                        polygon(Rectangle{{}, {2 * half, 2 * half}}.corners())});
        require(cairo_status(context_));
        return {original->name, Image::Type::png, png_of(surface.get())};
    }

private:
    struct Decoded {
        std::shared_ptr<const Image> image;  ///< held, so that its address stays its own
        Bitmap bitmap;                       ///< behind the surface of a JPEG
        Owned<cairo_surface_t> surface{nullptr, nullptr};
        Axes turn;
    };

    static void require(cairo_status_t status) {
        if (status == CAIRO_STATUS_SUCCESS) return;
        throw RunError(std::string("cairo could not draw: ") + cairo_status_to_string(status));
    }

    static std::string png_of(cairo_surface_t* surface) {
        std::string file;
        const auto append = [](void* to, const unsigned char* bytes, unsigned count) {
            static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(bytes), count);
            return CAIRO_STATUS_SUCCESS;
        };
        require(cairo_surface_write_to_png_stream(surface, append, &file));
        return file;
    }

    static Owned<cairo_surface_t> surface_of(Bitmap& bitmap) {
        return {cairo_image_surface_create_for_data(
                    reinterpret_cast<unsigned char*>(bitmap.pixels.data()), CAIRO_FORMAT_RGB24,
                    bitmap.width, bitmap.height, 4 * bitmap.width),
                cairo_surface_destroy};
    }

    /// Unhinted text keeps its shape and place at every size, as it does in an SVG.
    void set_defaults() {
        cairo_set_line_cap(context_, CAIRO_LINE_CAP_ROUND);
        cairo_set_line_join(context_, CAIRO_LINE_JOIN_ROUND);
        const Owned<cairo_font_options_t> options(cairo_font_options_create(),
                                                  cairo_font_options_destroy);
        cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
        cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
        cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
        cairo_set_font_options(context_, options.get());
    }

    void transform(Point origin, const Axes& axes) {
        const cairo_matrix_t matrix{axes.x.x, axes.x.y, axes.y.x, axes.y.y, origin.x, origin.y};
        cairo_transform(context_, &matrix);
    }

    void set_color(Color color) {
        cairo_set_source_rgba(context_, color.red / 255.0, color.green / 255.0, color.blue / 255.0,
                              color.opacity);
    }

    /// cairo's curves are cubic: their control points lie two thirds of the way to a parabola's.
    void follow(const Path& path) {
        Point from;
        for (const auto& [verb, to, control] : path.steps) {
            const Point a = from + 2.0 / 3 * (control - from);
            const Point b = to + 2.0 / 3 * (control - to);
            switch (verb) {
                case Path::Verb::move: cairo_move_to(context_, to.x, to.y); break;
                case Path::Verb::line: cairo_line_to(context_, to.x, to.y); break;
                case Path::Verb::curve:
                    cairo_curve_to(context_, a.x, a.y, b.x, b.y, to.x, to.y);
                    break;
                case Path::Verb::close: cairo_close_path(context_); break;
            }
            from = to;
        }
    }

    void clip(const Path& path) {
        follow(path);
        cairo_clip(context_);
    }

    /// Paints the current path, and forgets it.
    void apply(const Style& style) {
        if (style.fill.visible()) {
            set_color(style.fill);
            cairo_fill_preserve(context_);
        }
        if (style.stroke.visible()) {
            set_color(style.stroke);
            cairo_set_line_width(context_, style.width);
            cairo_set_dash(context_, &style.dash, style.dash > 0 ? 1 : 0, 0);
            cairo_stroke_preserve(context_);
        }
        cairo_new_path(context_);
    }

    void draw(const Marks& marks) {
        for (const Mark& mark : marks) {
            cairo_save(context_);
            std::visit([this](const auto& each) { this->draw_one(each); }, mark);
            cairo_restore(context_);
        }
    }

    void draw_one(const Figure& figure) {
        follow(figure.path);
        apply(figure.style);
    }

    void draw_one(const Disc& disc) {
        cairo_arc(context_, disc.center.x, disc.center.y, disc.radius, 0, 2 * pi);
        apply(disc.style);
    }

    void draw_one(const Gloss& gloss) {
        const auto [center, radius] = gloss;
        const Point focus = center + radius * Gloss::focus;
        const Owned<cairo_pattern_t> gradient(
            cairo_pattern_create_radial(focus.x, focus.y, 0, center.x, center.y, radius),
            cairo_pattern_destroy);
        for (const auto& [offset, color] : Gloss::stops) {
            cairo_pattern_add_color_stop_rgba(gradient.get(), offset, color.red / 255.0,
                                              color.green / 255.0, color.blue / 255.0,
                                              color.opacity);
        }
        cairo_set_source(context_, gradient.get());
        cairo_arc(context_, center.x, center.y, radius, 0, 2 * pi);
        cairo_fill_preserve(context_);
        cairo_new_path(context_);
    }

    void draw_one(const Text& text) {
        if (!has_area(text.axes)) return;
        const std::string line = printable_text(text.text);
        transform(text.at, text.axes);
        cairo_set_font_face(context_, font_for(line, text.bold));
        cairo_set_font_size(context_, text.size);
        cairo_text_extents_t extents{};
        cairo_text_extents(context_, line.c_str(), &extents);
        const double shift = text.align == Align::left ? 0 : text.align == Align::center ? 0.5 : 1;
        for (const Style& style :
             {Style{.stroke = text.halo, .width = Text::halo_width * text.size},
              Style{.fill = text.color}}) {
            cairo_move_to(context_, -shift * extents.x_advance, Text::baseline * text.size);
            cairo_text_path(context_, line.c_str());
            apply(style);
        }
    }

    void draw_one(const Sprite& sprite) {
        const Decoded& decoded = decode(sprite.image);
        cairo_surface_t* surface = decoded.surface.get();
        const Axes pixel{{2.0 / cairo_image_surface_get_width(surface), 0},
                         {0, 2.0 / cairo_image_surface_get_height(surface)}};
        if (!has_area(sprite.axes)) return;
        clip(sprite.outline);
        transform(sprite.center, sprite.axes);
        transform({}, decoded.turn);
        transform({-1, -1}, pixel);
        cairo_set_source_surface(context_, surface, 0, 0);
        cairo_pattern_set_extend(cairo_get_source(context_), CAIRO_EXTEND_PAD);
        cairo_paint(context_);
    }

    /// cairo sets a line in one font, so fontconfig is asked for one that has all its characters.
    cairo_font_face_t* font_for(const std::string& line, bool bold) {
        const bool is_ascii =
            std::none_of(line.begin(), line.end(), [](char c) { return c & 128; });
        const std::pair key(is_ascii ? "" : line, bold);
        if (const auto known = fonts_.find(key); known != fonts_.end()) return known->second.get();

        const Owned<FcCharSet> characters(FcCharSetCreate(), FcCharSetDestroy);
        for (std::string_view rest = key.first; !rest.empty();) {
            FcChar32 code = 0;
            const int bytes = FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(rest.data()), &code,
                                           static_cast<int>(rest.size()));
            FcCharSetAddChar(characters.get(), code);
            rest.remove_prefix(std::max(bytes, 1));
        }
        const std::string name = std::string("Arial,sans\\-serif") + (bold ? ":bold" : "");
        const Owned<FcPattern> pattern(FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str())),
                                       FcPatternDestroy);
        FcPatternAddCharSet(pattern.get(), FC_CHARSET, characters.get());
        Owned<cairo_font_face_t> font(cairo_ft_font_face_create_for_pattern(pattern.get()),
                                      cairo_font_face_destroy);
        return fonts_.emplace(key, std::move(font)).first->second.get();
    }

    static Owned<cairo_surface_t> decode_png(const Image& image) {
        std::string_view rest = image.bytes;
        const auto take = [](void* from, unsigned char* bytes, unsigned count) {
            auto& source = *static_cast<std::string_view*>(from);
            if (source.copy(reinterpret_cast<char*>(bytes), count) < count) {
                return CAIRO_STATUS_READ_ERROR;
            }
            source.remove_prefix(count);
            return CAIRO_STATUS_SUCCESS;
        };
        return {cairo_image_surface_create_from_png_stream(take, &rest), cairo_surface_destroy};
    }

    const Decoded& decode(const std::shared_ptr<const Image>& image) {
        Decoded& decoded = images_[image.get()];
        if (!decoded.image) {
            const bool is_jpeg = image->type == Image::Type::jpeg;
            if (is_jpeg) decoded.bitmap = decode_jpeg(*image);
            decoded.surface = is_jpeg ? surface_of(decoded.bitmap) : decode_png(*image);
            if (cairo_surface_status(decoded.surface.get()) != CAIRO_STATUS_SUCCESS) {
                image->refuse("is damaged or too large");
            }
            decoded.turn = exif_turn(*image);
            decoded.image = image;
        }
        return decoded;
    }

    cairo_t* context_ = nullptr;  ///< during `paint`
    std::map<std::pair<std::string, bool>, Owned<cairo_font_face_t>> fonts_;
    std::map<const Image*, Decoded> images_;
};

}  // namespace

bool has_rasterizer() { return true; }

std::unique_ptr<Rasterizer> make_rasterizer() { return std::make_unique<CairoRasterizer>(); }

}  // namespace carom::render

#else

bool carom::render::has_rasterizer() { return false; }

std::unique_ptr<carom::render::Rasterizer> carom::render::make_rasterizer() {
    refuse_without("PNG and GIF pictures", "cairo", "libcairo2-dev");
}

#endif
