#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "carom/render/drawing.hpp"

namespace carom::render {

/// Pixels as 0xAARRGGBB, row by row from the top.
struct Bitmap {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;
};

/// Paints drawings with cairo, and keeps fonts and images from one to the next.
class Rasterizer {
public:
    virtual ~Rasterizer() = default;

    /// `zoom` is pixels per page unit.
    [[nodiscard]] virtual Bitmap paint(const Drawing& drawing, double zoom) = 0;

    /// The bytes of a PNG file.
    [[nodiscard]] virtual std::string png(const Drawing& drawing, double zoom) = 0;

    /// The image as a square PNG, which looks the same once it is stretched over a body.
    [[nodiscard]] virtual Image reduced(Image image, int side) = 0;
};

[[nodiscard]] bool has_rasterizer();

/// Throws InputError, which says what is missing, if this build lacks cairo.
[[nodiscard]] std::unique_ptr<Rasterizer> make_rasterizer();

/// Throws the InputError that says that carom was built without a library that `what` needs.
[[noreturn]] void refuse_without(const std::string& what, const std::string& library,
                                 const std::string& debian_package);

}  // namespace carom::render
