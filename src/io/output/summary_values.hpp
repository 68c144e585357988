#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "carom/engine/summary.hpp"
#include "carom/io/output/value.hpp"
#include "carom/model/scene.hpp"

namespace carom {

/// One value of the summary. It is nothing where it does not apply, as `pressure` in open space;
/// that depends on the scene alone.
struct SummaryField {
    std::string_view path;  ///< "time", "energy.final"
    Value (*read)(const Scene& scene, const Summary& summary);
    bool on_request = false;  ///< a sweep has a column for it only if `--report` asks

    /// Only for a value that can be nothing where it does apply, as `shot.first_hit` after a miss.
    bool (*applies_to)(const Scene& scene) = nullptr;

    /// The parts of the path before and after its dot. Without one, the group is empty.
    [[nodiscard]] std::string_view group() const {
        return path.substr(0, path.size() - std::min(path.size(), key().size() + 1));
    }
    [[nodiscard]] std::string_view key() const { return path.substr(path.find('.') + 1); }
};

/// In the order in which the summary is written.
[[nodiscard]] std::span<const SummaryField> summary_fields();

/// Null if there is no such field.
[[nodiscard]] const SummaryField* find_summary_field(std::string_view path);

/// The document that `--summary` writes.
[[nodiscard]] std::string summary_json(const Scene& scene, const Summary& summary);

/// Two or three components.
[[nodiscard]] Value vector_value(Vec3 vector, int dimensions);

/// A spin or an angular momentum, which in 2D is a number.
[[nodiscard]] Value axial_value(Vec3 vector, int dimensions);

}  // namespace carom
