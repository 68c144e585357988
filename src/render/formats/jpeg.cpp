#include "carom/render/formats/jpeg.hpp"

#ifdef CAROM_HAS_TURBOJPEG
#include <turbojpeg.h>
#endif

#include <bit>

namespace carom::render {

#ifdef CAROM_HAS_TURBOJPEG

Bitmap decode_jpeg(const Image& image) {
    constexpr std::size_t max_pixels = std::size_t{1} << 26;
    const std::unique_ptr<void, int (*)(void*)> decoder(tjInitDecompress(), tjDestroy);
    const auto* bytes = reinterpret_cast<const unsigned char*>(image.bytes.data());
    Bitmap bitmap;
    int subsampling = 0;
    int color_space = 0;
    const int fault = tjDecompressHeader3(decoder.get(), bytes, image.bytes.size(), &bitmap.width,
                                          &bitmap.height, &subsampling, &color_space);
    const std::size_t pixels = static_cast<std::size_t>(bitmap.width) * bitmap.height;
    if (fault != 0 || pixels > max_pixels) image.refuse("is damaged or too large");

    bitmap.pixels.resize(pixels);
    const int layout = std::endian::native == std::endian::little ? TJPF_BGRA : TJPF_ARGB;
    if (tjDecompress2(decoder.get(), bytes, image.bytes.size(),
                      reinterpret_cast<unsigned char*>(bitmap.pixels.data()), bitmap.width, 0,
                      bitmap.height, layout, 0) != 0) {
        image.refuse("is damaged or too large");
    }
    return bitmap;
}

#else

Bitmap decode_jpeg(const Image& /*image*/) {
    refuse_without("JPEG images in a PNG or GIF", "libjpeg-turbo", "libturbojpeg0-dev");
}

#endif

}  // namespace carom::render
