#include "carom/io/load_scene.hpp"

#include "carom/io/scenario/load.hpp"

namespace carom {

Scene load_scene(const std::string& path, const std::vector<std::string>& changes) {
    std::vector<Override> overrides;
    overrides.reserve(changes.size());
    for (const std::string& change : changes) overrides.push_back(parse_override(change));
    return load_scenario(path, overrides).scene;
}

}  // namespace carom
