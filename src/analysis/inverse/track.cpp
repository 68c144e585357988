#include "carom/analysis/inverse/track.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "carom/io/scenario/expect_mismatches.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom::inversion {
namespace {

/// Absent unless exactly one body is not static.
std::optional<BodyIndex> only_mover(const Scene& scene) {
    std::optional<BodyIndex> mover;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        if (scene.kind_of(body).is_static) continue;
        if (mover) return std::nullopt;
        mover = body;
    }
    return mover;
}

BodyIndex tracked_body(const TableReader& table, std::size_t column, const Scene& scene) {
    const std::string id(table.text(column));
    if (const std::optional<BodyIndex> body = scene.bodies.ids.find(id)) return *body;
    table.refuse(column, "the scenario has no body " + in_quotes(id) + "; " +
                             suggested_id(id, scene, false));
}

/// Trackers leave a cell blank, or write NaN, where they have lost a body.
std::optional<double> coordinate(const TableReader& table, std::size_t column) {
    const std::optional<double> number = table.as_number(column);
    if (number ? std::isnan(*number) : table.text(column).empty()) return std::nullopt;
    return table.number(column);
}

}  // namespace

Track read_track(TableReader& table, const Scene& scene) {
    const std::size_t t_column = table.require_column("t");
    if (table.counts_frames()) {
        throw InputError(
            Problem{.message = "it numbers its frames but gives no times; a track needs t",
                    .file = table.name()});
    }
    const std::size_t x_column = table.require_column("x");
    const std::size_t y_column = table.require_column("y");
    const std::optional<std::size_t> z_column = table.find_column("z");
    const std::optional<BodyIndex> mover = only_mover(scene);
    const std::optional<std::size_t> id_column =
        mover ? table.find_column("id") : table.require_column("id");
    const double start = scene.settings.start_time;

    Track track;
    while (table.next()) {
        const std::optional<double> x = coordinate(table, x_column);
        const std::optional<double> y = coordinate(table, y_column);
        const std::optional<double> z = z_column ? coordinate(table, *z_column) : std::nullopt;
        if (!x || !y) continue;
        const double time = table.number(t_column);
        if (time < start) {
            table.refuse(t_column,
                         "this is before the scenario's start_time, " + number_text(start));
        }
        if (scene.dimensions() == 2 && z.value_or(0) != 0) {
            table.refuse(*z_column, "the scenario is in 2D, so z must be 0 or left out");
        }
        track.push_back({time,
                         id_column ? tracked_body(table, *id_column, scene) : *mover,
                         {*x, *y, z.value_or(0)},
                         z.has_value()});
    }
    if (track.empty()) {
        throw InputError(Problem{.message = "there is no position to fit", .file = table.name()});
    }
    std::ranges::stable_sort(track, {}, [](const Sighting& sighting) {
        return std::tuple(sighting.time, sighting.body);
    });
    return track;
}

}  // namespace carom::inversion
