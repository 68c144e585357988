#pragma once

#include "carom/io/scenario/load.hpp"

namespace carom {

/// The scene of a scenario that is written in the test. Messages call it "s".
inline Scene scene_in(std::string text, const std::vector<Override>& changes = {}) {
    TextSource source("s", std::move(text));
    return build_scenario(read_scenario(source, changes)).scene;
}

}  // namespace carom
