#pragma once

#include <span>
#include <string_view>

namespace carom {

/// A file that the build compiles into the program: see tools/cmake/embed.cmake.
struct EmbeddedFile {
    std::string_view path;
    std::string_view content;
};

}  // namespace carom
