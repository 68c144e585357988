#include "carom/engine/crush.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace carom {
namespace {

/// Such as `"a", "b" and "c"`; a long list ends in a count.
std::string list_of_ids(const std::vector<std::string>& ids) {
    constexpr std::size_t most_named = 12;
    const std::size_t named = std::min(ids.size(), most_named);
    std::string text;
    for (std::size_t i = 0; i < named; ++i)
        text += (i == 0 ? "\"" : i + 1 == ids.size() ? " and \"" : ", \"") + ids[i] + '"';
    return named == ids.size() ? text
                               : text + " and " + std::to_string(ids.size() - named) + " more";
}

}  // namespace

RunError crushed(const Scene& scene, std::span<const BodyIndex> bodies,
                 std::span<const WallIndex> walls, double time) {
    std::vector<std::string> caught;
    std::vector<std::string> pressing;
    for (const WallIndex wall : std::set(walls.begin(), walls.end()))
        pressing.push_back(scene.walls[wall].id);
    for (const BodyIndex body : std::set(bodies.begin(), bodies.end()))
        (scene.kind_of(body).is_static ? pressing : caught).push_back(scene.bodies.ids[body]);

    const bool is_one = caught.size() == 1;
    std::string message = "at t = " + number_text(time) + (is_one ? ", body " : ", bodies ") +
                          list_of_ids(caught) + (is_one ? " is crushed" : " are crushed");
    if (!pressing.empty())
        message += (pressing.size() == 1 ? " by " : " between ") + list_of_ids(pressing);
    return RunError(message + ": rigid bodies cannot give way, so shorten the run or the motion");
}

}  // namespace carom
