#include "carom/io/scenario/expect_mismatches.hpp"

#include <algorithm>

#include "carom/engine/shot_recorder.hpp"
#include "carom/io/json/input.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/limits.hpp"

namespace carom {
namespace {

struct MismatchFinder {
    const Scene& scene;
    std::vector<Problem> found{};

    void note(std::string path, std::string message) {
        if (found.size() < limits::reported_problems)
            found.push_back({std::move(path), std::move(message)});
    }

    void see_id(const std::string& id, bool may_be_wall, std::string path) {
        if (id.empty() || found.size() >= limits::reported_problems || scene.bodies.ids.find(id))
            return;
        if (may_be_wall && std::ranges::count(scene.walls, id, &Wall::id) > 0) return;
        const std::string lead = may_be_wall ? "there is no body or wall " : "there is no body ";
        note(std::move(path), lead + in_quotes(id) + "; " + suggested_id(id, scene, may_be_wall));
    }

    void see_bodies(const std::vector<ExpectedBody>& bodies, const std::string& stem) {
        for (const ExpectedBody& body : bodies) {
            const std::string path = path_to(stem, body.id);
            see_id(body.id, false, path);
            if (body.orientation && scene.dimensions() == 2) {
                note(path + ".orientation", "is for 3D; in 2D, use angle_deg");
            }
            if (body.angle_deg.index() != 0 && scene.dimensions() == 3) {
                note(path + ".angle_deg", "is for 2D; in 3D, use orientation");
            }
            const int count = body.near ? body.near->point.count() : 0;
            if (count != 0 && count != scene.dimensions() && !scene.table) {
                note(path + ".near.point", "has " + std::to_string(count) +
                                               " numbers, and the scenario is in " +
                                               std::to_string(scene.dimensions()) + "D");
            }
        }
    }

    void see_shot(const ExpectedSummaryValue& value) {
        const std::string path = path_to("expect.summary", value.path);
        if (!ShotRecorder::applies_to(scene)) return note(path, "the scenario has no strike");
        if (const auto* id = std::get_if<std::string>(&value.value)) see_id(*id, false, path);
        if (const auto* ids = std::get_if<std::vector<std::string>>(&value.value)) {
            for (const std::string& id : *ids) see_id(id, false, path);
        }
    }
};

}  // namespace

std::string suggested_id(const std::string& id, const Scene& scene, bool may_be_wall) {
    constexpr BodyIndex most_compared = 1000;
    std::vector<std::string> ids;
    for (BodyIndex body = 0; body < std::min(scene.body_count(), most_compared); ++body) {
        ids.push_back(scene.bodies.ids[body]);
    }
    for (const Wall& wall : scene.walls) {
        if (may_be_wall && ids.size() < most_compared && wall.id != ids.back())
            ids.push_back(wall.id);
    }
    return suggestion(id, std::vector<std::string_view>(ids.begin(), ids.end()));
}

std::vector<Problem> mismatches(const Expectation& expect, const Scene& scene) {
    MismatchFinder finder{scene};
    finder.see_bodies(expect.bodies, "expect.bodies");
    for (std::size_t index = 0; index < expect.at.size(); ++index) {
        const std::string path = "expect.at[" + std::to_string(index) + "]";
        const double start = scene.settings.start_time;
        if (expect.at[index].t < start) {
            finder.note(path + ".t", "is before the start_time, " + number_text(start));
        }
        finder.see_bodies(expect.at[index].bodies, path + ".bodies");
    }
    for (std::size_t index = 0; expect.collisions && index < expect.collisions->size(); ++index) {
        const std::string path = "expect.collisions[" + std::to_string(index) + "].between";
        finder.see_id((*expect.collisions)[index].a, true, path + "[0]");
        finder.see_id((*expect.collisions)[index].b, true, path + "[1]");
    }
    for (const ExpectedSummaryValue& value : expect.summary) {
        if (value.path.starts_with("shot.")) finder.see_shot(value);
    }
    return std::move(finder.found);
}

}  // namespace carom
