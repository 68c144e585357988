#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/row_writer.hpp"

namespace carom {

/// A group of a trajectory's columns.
enum class Field : std::uint8_t {
    position,
    velocity,
    spin,
    orientation,
    unwrapped,
    radius,
    mass,
    state
};

struct TrajectoryOptions {
    std::vector<Field> fields;      ///< empty: those that suit the scene
    std::vector<BodyIndex> bodies;  ///< ascending; empty: all
    bool frames_at_collisions = false;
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

[[nodiscard]] std::unique_ptr<Observer> summary_writer(OutputFile& file);

/// The id of the body or wall that is the `b` of a collision.
[[nodiscard]] std::string partner_id(const Scene& scene, const Collision& collision);

}  // namespace carom
