#pragma once

#include <string>

namespace carom {

/// The image at `path` as a data URI. One that cannot be read, or is too large for a scenario, is
/// left as its file name.
[[nodiscard]] std::string inline_image(const std::string& path);

}  // namespace carom
