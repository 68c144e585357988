#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/output/row_writer.hpp"

namespace carom {

/// Whether a body is among the `chosen`, which ascend. None stands for all.
[[nodiscard]] inline bool is_chosen(std::span<const BodyIndex> chosen, BodyIndex body) {
    return chosen.empty() || std::ranges::binary_search(chosen, body);
}

/// The same for either side of a Collision or a ContactForce.
template <class Pair>
[[nodiscard]] bool is_either_chosen(std::span<const BodyIndex> chosen, const Pair& pair) {
    return is_chosen(chosen, pair.a) ||
           (pair.kind == CollisionKind::body && is_chosen(chosen, pair.b));
}

struct TrajectoryOptions {
    std::vector<Field> fields;      ///< empty: those that suit the scene
    std::vector<BodyIndex> bodies;  ///< ascending; empty: all
    bool frames_at_collisions = false;

    [[nodiscard]] Interests interests() const {
        return {.frames = true,
                .impacts = frames_at_collisions,
                .ball_orientations = std::ranges::count(fields, Field::orientation) > 0};
    }

    [[nodiscard]] bool includes(BodyIndex body) const { return is_chosen(bodies, body); }

    /// Those of the chosen bodies that have a row now.
    [[nodiscard]] BodyList rows_of(const Snapshot& state) const;
};

// Each of these observers writes one run to a file, which the caller commits afterwards.

[[nodiscard]] std::unique_ptr<Observer> trajectory_writer(const Scene& scene, OutputFile& file,
                                                          Format format,
                                                          TrajectoryOptions options = {});

/// With `bodies` (ascending), only the rows in which one of them takes part.
[[nodiscard]] std::unique_ptr<Observer> collision_writer(const Scene& scene, OutputFile& file,
                                                         Format format,
                                                         std::vector<BodyIndex> bodies = {});

[[nodiscard]] std::unique_ptr<Observer> totals_writer(const Scene& scene, OutputFile& file,
                                                      Format format);

/// With `bodies` (ascending), only the pairs that hold one of them.
[[nodiscard]] std::unique_ptr<Observer> contact_writer(const Scene& scene, OutputFile& file,
                                                       Format format,
                                                       std::vector<BodyIndex> bodies = {});

[[nodiscard]] std::unique_ptr<Observer> load_writer(const Scene& scene, OutputFile& file,
                                                    Format format);

[[nodiscard]] std::unique_ptr<Observer> summary_writer(OutputFile& file);
[[nodiscard]] std::unique_ptr<Observer> final_state_writer(OutputFile& file);

}  // namespace carom
