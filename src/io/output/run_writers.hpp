#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/output/row_writer.hpp"

namespace carom {

struct TrajectoryOptions {
    std::vector<Field> fields;      ///< empty: those that suit the scene
    std::vector<BodyIndex> bodies;  ///< ascending; empty: all
    bool frames_at_collisions = false;

    [[nodiscard]] Interests interests() const {
        return {.frames = true,
                .impacts = frames_at_collisions,
                .ball_orientations = std::ranges::count(fields, Field::orientation) > 0};
    }

    [[nodiscard]] bool includes(BodyIndex body) const {
        return bodies.empty() || std::ranges::binary_search(bodies, body);
    }

    /// For a Collision or a ContactForce.
    template <class Pair>
    [[nodiscard]] bool includes_either(const Pair& pair) const {
        return includes(pair.a) || (pair.kind == CollisionKind::body && includes(pair.b));
    }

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
