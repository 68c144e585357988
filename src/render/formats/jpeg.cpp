#include "carom/render/formats/jpeg.hpp"

#ifdef CAROM_HAS_TURBOJPEG
#include <turbojpeg.h>
#endif

#include <bit>

namespace carom::render {

#ifdef CAROM_HAS_TURBOJPEG

namespace {

/// The four bytes of a pixel are cyan, magenta, yellow and black. As Photoshop writes them, and as
/// browsers take them, each is the light that its ink leaves.
std::uint32_t rgb_of_inks(std::uint32_t pixel) {
    const auto inks = std::bit_cast<std::array<std::uint8_t, 4>>(pixel);
    const auto light = [&inks](int ink) { return (inks[ink] * inks[3] + 127U) / 255; };
    return 0xff000000 | light(0) << 16 | light(1) << 8 | light(2);
}

}  // namespace

/// What the library only warns of, such as stray bytes between segments, a browser shows too.
Bitmap decode_jpeg(const Image& image) {
    constexpr std::size_t max_pixels = std::size_t{1} << 26;
    const std::unique_ptr<void, int (*)(void*)> decoder(tjInitDecompress(), tjDestroy);
    const auto failed = [&decoder](int status) {
        return status != 0 && tjGetErrorCode(decoder.get()) == TJERR_FATAL;
    };
    const auto* bytes = reinterpret_cast<const unsigned char*>(image.bytes.data());
    Bitmap bitmap;
    int subsampling = 0;
    int color_space = 0;
    const int status = tjDecompressHeader3(decoder.get(), bytes, image.bytes.size(), &bitmap.width,
                                           &bitmap.height, &subsampling, &color_space);
    const std::size_t pixels = static_cast<std::size_t>(bitmap.width) * bitmap.height;
    if (failed(status) || pixels == 0 || pixels > max_pixels)
        image.refuse("is damaged or too large");

    bitmap.pixels.resize(pixels);
    const bool has_inks = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
    const int layout = std::endian::native == std::endian::little ? TJPF_BGRA : TJPF_ARGB;
    if (failed(tjDecompress2(decoder.get(), bytes, image.bytes.size(),
                             reinterpret_cast<unsigned char*>(bitmap.pixels.data()), bitmap.width,
                             0, bitmap.height, has_inks ? TJPF_CMYK : layout, 0))) {
        image.refuse("is damaged or too large");
    }
    if (has_inks) std::ranges::transform(bitmap.pixels, bitmap.pixels.begin(), rgb_of_inks);
    return bitmap;
}

#else

Bitmap decode_jpeg(const Image& /*image*/) {
    refuse_without("JPEG images in a PNG or GIF", "libjpeg-turbo", "libturbojpeg0-dev");
}

#endif

}  // namespace carom::render
