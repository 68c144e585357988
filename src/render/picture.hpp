#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "carom/engine/simulation.hpp"
#include "carom/render/formats/raster.hpp"
#include "carom/render/options.hpp"
#include "carom/render/run/recorder.hpp"
#include "carom/render/run/saved_run.hpp"

namespace carom::render {

/// What a picture may hold. A run that has more is thinned, with a note; docs/pictures.md says how.
namespace budget {

inline constexpr std::size_t bodies = 10'000;
inline constexpr std::size_t paths = 40;  ///< with more moving bodies, only a sample has paths
inline constexpr std::size_t sample_paths = 5;
inline constexpr std::size_t path_pieces = 20'000;
inline constexpr std::size_t collision_marks = 2'000;
inline constexpr std::size_t gif_frames = 750;
inline constexpr std::size_t replay_frames = 6'000;
inline constexpr std::size_t replay_collisions = 20'000;
inline constexpr std::size_t replay_changes = 50'000;
inline constexpr std::size_t states = 300'000;  ///< bodies times frames; half that if they turn

}  // namespace budget

struct Picture {
    std::string bytes;
    std::vector<std::string> notes;     ///< of what was thinned; they are in the picture too
    std::vector<std::string> warnings;  ///< of colours and images that could not be used
};

/// Makes the picture that the options ask for. Everything throws InputError or RunError.
class Renderer {
public:
    /// Refuses at once a format whose libraries are missing.
    explicit Renderer(PictureOptions options);

    /// Runs the scene. It may change its duration and, unless `keep_frames`, its sample interval.
    /// `progress` may be null.
    [[nodiscard]] Picture draw(Scene& scene, Simulation& simulation, bool keep_frames,
                               Observer* progress);

    /// `second` is drawn over the first, and may be null.
    [[nodiscard]] Picture draw(SavedRun& run, SavedRun* second);

private:
    [[nodiscard]] std::vector<BodyIndex> choose_traced(const Scene& scene,
                                                       const std::vector<BodyIndex>& present);
    [[nodiscard]] RecordingPlan plan_for(const Scene& scene, const std::vector<BodyIndex>& present);
    void space_frames(Scene& scene, Simulation& simulation, std::size_t max_frames);
    void prepare_replay(Scene& scene, Simulation& simulation, RecordingPlan& plan,
                        bool keep_frames);
    [[nodiscard]] RecordingPlan plan_for(const SavedRun& run);
    [[nodiscard]] Image image_for_format(const std::string& source);
    [[nodiscard]] Picture finish(const Scene& scene, Recording recording,
                                 std::optional<Overlay> overlay = {});

    PictureOptions options_;
    std::unique_ptr<Rasterizer> rasterizer_;
    std::vector<std::string> notes_;
    std::vector<std::string> warnings_;
};

}  // namespace carom::render
