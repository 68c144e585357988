#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "carom/geometry/mesh_shape.hpp"

namespace carom {

/// Keeps the last few meshes that were read from files, so that many questions about one part read
/// and mend it once. A program that asks through a pipe may still change a file between them.
class KeptMeshes {
public:
    /// Those whose files are as they were. It begins a question.
    [[nodiscard]] std::vector<shapes::Mesh> unchanged();

    /// Ends the question, with what `unchanged` gave and then what was read.
    void keep(const std::vector<shapes::Mesh>& meshes);

private:
    using Time = std::filesystem::file_time_type;
    using Stamp = std::pair<Time, std::uintmax_t>;  ///< when it was last written, and its size

    /// Absent for anything but a regular file.
    [[nodiscard]] static std::optional<Stamp> stamp_of(const std::string& file);

    std::vector<std::pair<shapes::Mesh, Stamp>> kept_;
    Time asked_;
};

}  // namespace carom
