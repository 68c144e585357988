#include "carom/render/formats/gif.hpp"

#ifdef CAROM_HAS_CGIF
#include <cgif.h>
#endif

#include "carom/model/problem.hpp"
#include "carom/render/formats/palette.hpp"

namespace carom::render {

#ifdef CAROM_HAS_CGIF

namespace {

/// A GIF has 256 colours, and cgif needs one of them to mark the pixels that have not changed.
constexpr std::size_t gif_colors = 255;
constexpr std::size_t palette_samples = 8;

/// Delays are in hundredths of a second, and browsers slow down any that is shorter than two.
constexpr double shortest_delay = 2;
constexpr double longest_delay = 65535;

std::vector<Bitmap> sample_frames(const std::function<Bitmap(std::size_t)>& paint,
                                  std::size_t frames) {
    const std::size_t count = std::min(frames, palette_samples);
    std::vector<Bitmap> samples{paint(0)};
    for (std::size_t i = 1; i < count; ++i)
        samples.push_back(paint(i * (frames - 1) / (count - 1)));
    return samples;
}

}  // namespace

void require_gif_library() {}

std::string gif_bytes(const std::function<Bitmap(std::size_t)>& paint,
                      std::span<const double> seconds) {
    const std::vector<Bitmap> samples = sample_frames(paint, seconds.size());
    Palette palette(samples, gif_colors);
    std::vector<std::uint8_t> channels = palette.channels();

    std::string file;
    CGIF_Config config{};
    config.pGlobalPalette = channels.data();
    config.numGlobalPaletteEntries = channels.size() / 3;
    config.attrFlags = CGIF_ATTR_IS_ANIMATED;
    config.width = samples[0].width;
    config.height = samples[0].height;
    config.pContext = &file;
    config.pWriteFn = [](void* to, const std::uint8_t* bytes, std::size_t count) {
        static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(bytes), count);
        return 0;
    };
    std::unique_ptr<CGIF, int (*)(CGIF*)> gif(cgif_newgif(&config), cgif_close);

    bool sound = gif != nullptr;
    double rounding_error = 0;  // of the delays so far, carried into the next
    for (std::size_t i = 0; sound && i < seconds.size(); ++i) {
        std::vector<std::uint8_t> indices = palette.indices(paint(i));
        rounding_error += 100 * seconds[i];
        CGIF_FrameConfig frame{};
        frame.pImageData = indices.data();
        frame.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
        frame.delay = std::clamp(std::round(rounding_error), shortest_delay, longest_delay);
        rounding_error -= frame.delay;
        sound = cgif_addframe(gif.get(), &frame) == CGIF_OK;
    }
    if (!sound || cgif_close(gif.release()) != CGIF_OK) {
        throw RunError("cgif could not encode the animation");
    }
    return file;
}

#else

void require_gif_library() { refuse_without("GIF pictures", "cgif", "libcgif-dev"); }

std::string gif_bytes(const std::function<Bitmap(std::size_t)>& /*paint*/,
                      std::span<const double> /*seconds*/) {
    require_gif_library();
    return {};
}

#endif

}  // namespace carom::render
