#pragma once

#include <optional>
#include <vector>

#include "carom/render/run/playback.hpp"

namespace carom::render {

/// Finds the first row of a second trajectory that is not where the first has that body. Bodies are
/// matched by id, and the two need not share their times.
class DivergenceFinder {
public:
    /// Without a tolerance, each body's is a tenth of its radius.
    DivergenceFinder(const SavedRun& first, const SavedRun& second, std::optional<double> tolerance)
        : first_(first), second_(second), tolerance_(tolerance) {}

    /// Plays the two runs up to a time.
    void play(Playback& first, Playback& second, double until);

    [[nodiscard]] const std::optional<Divergence>& divergence() const { return divergence_; }

    /// What was found, in words.
    [[nodiscard]] std::string note() const;

private:
    struct Row {
        double time = 0;
        Vec3 position;
        Vec3 velocity;
    };

    struct Pair {
        std::optional<Row> latest;  ///< of the first
        std::vector<Row> pending;   ///< of the second, since then
    };

    void note_rows_of_first();
    void note_rows_of_second();
    void compare(BodyIndex body, const Row& before, const Row& after, const Row& other);

    const SavedRun& first_;
    const SavedRun& second_;
    std::optional<double> tolerance_;
    std::map<std::string, Pair> pairs_;
    std::optional<Divergence> divergence_;
    bool has_compared_ = false;
};

/// The plan that keeps of `second` what `plan` keeps of `first`.
[[nodiscard]] RecordingPlan plan_like(RecordingPlan plan, const SavedRun& first,
                                      const SavedRun& second);

/// The recording of `second`, with the slots that its bodies have in that of `first`. Those that
/// have none there are left out.
[[nodiscard]] Overlay overlay_of(Recording recording, const SavedRun& second,
                                 const Recording& under, const SavedRun& first);

}  // namespace carom::render
