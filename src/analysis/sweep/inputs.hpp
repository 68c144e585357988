#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/io/json/json.hpp"

namespace carom {

/// One set of changes from `--inputs`.
struct InputRecord {
    std::string text{};  ///< of JSON Lines, which the thread that makes the run is left to parse
    Json parsed{};       ///< where there is no text
    std::size_t line = 0;
};

/// The records of JSON Lines, of a JSON array or of CSV whose headings are paths, one at a time.
class SweepInputs {
public:
    SweepInputs() = default;
    SweepInputs(const SweepInputs&) = delete;
    SweepInputs& operator=(const SweepInputs&) = delete;
    virtual ~SweepInputs() = default;

    /// Absent at the end, or if it has yet to arrive and the caller will not wait for it.
    [[nodiscard]] virtual std::optional<InputRecord> next(bool wait) = 0;

    /// The paths that a header names.
    [[nodiscard]] virtual std::vector<std::string> headings() const { return {}; }
};

/// Goes by the content, and waits for its start. A fault of the file throws InputError, now or
/// later, but a bad line of JSON Lines spoils only its own runs.
[[nodiscard]] std::unique_ptr<SweepInputs> open_inputs(const std::string& path);

}  // namespace carom
