#pragma once

#include "carom/render/formats/shared_library.hpp"

namespace carom::render {

inline constexpr LibraryName cairo_name{"PNG and GIF pictures", "cairo", "libcairo.so.2",
                                        "libcairo2", "libcairo2-dev"};

}  // namespace carom::render

#ifdef CAROM_HAS_CAIRO

#include <cairo-ft.h>
#include <cairo.h>
#include <fontconfig/fontconfig.h>

namespace carom::render {

/// The functions that carom uses of cairo, and of fontconfig, which comes with it.
struct CairoLibrary {
    SharedLibrary library{cairo_name};

    CAROM_LOADED(cairo_arc);
    CAROM_LOADED(cairo_clip);
    CAROM_LOADED(cairo_close_path);
    CAROM_LOADED(cairo_create);
    CAROM_LOADED(cairo_curve_to);
    CAROM_LOADED(cairo_destroy);
    CAROM_LOADED(cairo_fill_preserve);
    CAROM_LOADED(cairo_font_face_destroy);
    CAROM_LOADED(cairo_font_options_create);
    CAROM_LOADED(cairo_font_options_destroy);
    CAROM_LOADED(cairo_font_options_set_antialias);
    CAROM_LOADED(cairo_font_options_set_hint_metrics);
    CAROM_LOADED(cairo_font_options_set_hint_style);
    CAROM_LOADED(cairo_ft_font_face_create_for_pattern);
    CAROM_LOADED(cairo_get_source);
    CAROM_LOADED(cairo_image_surface_create_for_data);
    CAROM_LOADED(cairo_image_surface_create_from_png_stream);
    CAROM_LOADED(cairo_image_surface_get_height);
    CAROM_LOADED(cairo_image_surface_get_width);
    CAROM_LOADED(cairo_line_to);
    CAROM_LOADED(cairo_move_to);
    CAROM_LOADED(cairo_new_path);
    CAROM_LOADED(cairo_paint);
    CAROM_LOADED(cairo_pattern_add_color_stop_rgba);
    CAROM_LOADED(cairo_pattern_create_radial);
    CAROM_LOADED(cairo_pattern_destroy);
    CAROM_LOADED(cairo_pattern_set_extend);
    CAROM_LOADED(cairo_restore);
    CAROM_LOADED(cairo_save);
    CAROM_LOADED(cairo_set_dash);
    CAROM_LOADED(cairo_set_font_face);
    CAROM_LOADED(cairo_set_font_options);
    CAROM_LOADED(cairo_set_font_size);
    CAROM_LOADED(cairo_set_line_cap);
    CAROM_LOADED(cairo_set_line_join);
    CAROM_LOADED(cairo_set_line_width);
    CAROM_LOADED(cairo_set_source);
    CAROM_LOADED(cairo_set_source_rgba);
    CAROM_LOADED(cairo_set_source_surface);
    CAROM_LOADED(cairo_status);
    CAROM_LOADED(cairo_status_to_string);
    CAROM_LOADED(cairo_stroke_preserve);
    CAROM_LOADED(cairo_surface_destroy);
    CAROM_LOADED(cairo_surface_status);
    CAROM_LOADED(cairo_surface_write_to_png_stream);
    CAROM_LOADED(cairo_text_extents);
    CAROM_LOADED(cairo_text_path);
    CAROM_LOADED(cairo_transform);
    CAROM_LOADED(FcCharSetAddChar);
    CAROM_LOADED(FcCharSetCreate);
    CAROM_LOADED(FcCharSetDestroy);
    CAROM_LOADED(FcNameParse);
    CAROM_LOADED(FcPatternAddCharSet);
    CAROM_LOADED(FcPatternDestroy);
    CAROM_LOADED(FcUtf8ToUcs4);
};

}  // namespace carom::render

#endif
