#pragma once

#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/render/run/track.hpp"

namespace carom::render {

struct Frame {
    double time = 0;
    double kinetic = 0;             ///< of all the scene's bodies
    std::vector<BodyState> states;  ///< one for each of Recording::bodies
};

/// The path of a body's centre of mass. There is a gap between its arcs where it was moved or
/// wrapped.
struct Track {
    std::size_t slot = 0;  ///< into Recording::bodies
    std::vector<Arc> arcs;
};

struct RecordedCollision {
    Collision collision;
    Vec3 position_a;  ///< of the bodies at that instant
    Vec3 position_b;  ///< meaningless for a wall
};

/// As much of a run as one picture needs.
struct Recording {
    std::vector<BodyIndex> bodies;  ///< those drawn, ascending; a place in it is called a slot
    std::vector<Frame> frames;      ///< at least one; the first is the start and the last the end
    std::vector<Track> tracks;
    std::vector<RecordedCollision> collisions;
    std::vector<std::string> notes;  ///< one for each thing that was thinned or left out

    /// The slot of a body, if it is drawn.
    [[nodiscard]] std::optional<std::size_t> slot_of(BodyIndex body) const;
};

/// What to keep of a run.
struct RecordingPlan {
    std::vector<BodyIndex> bodies;  ///< ascending
    std::vector<BodyIndex> traced;  ///< those of them that get a track, ascending
    std::vector<BodyIndex> marked;  ///< those whose collisions are kept, ascending
    std::size_t max_frames = 0;     ///< 0 keeps the start and the end alone
    std::size_t max_arcs = 0;
    std::size_t max_collisions = 0;
    bool curves =
        true;  ///< whether arcs may be fitted from velocities, and not only from positions
    bool turning_balls = false;  ///< whether the picture shows how balls have turned
};

/// Records a run of any length in bounded memory.
class Recorder final : public Observer {
public:
    explicit Recorder(RecordingPlan plan);

    [[nodiscard]] Interests interests() const override;
    void on_start(const Snapshot& state) override;
    void on_frame(const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_action(const Action& action, const Snapshot& state) override;
    void on_motion_change(BodyIndex body, const Snapshot& state) override;
    void on_end(const Summary& summary, const Snapshot& state) override;

    /// Once, after the end.
    [[nodiscard]] Recording take() { return std::move(recording_); }

private:
    /// Keeps every stride-th item of a stream of unknown length, and doubles the stride whenever
    /// more than `most` would be kept.
    struct Decimator {
        std::uint64_t seen = 0;
        std::uint64_t stride = 1;

        template <typename Item, typename Make>
        void offer(std::vector<Item>& items, std::size_t most, const Make& make);
    };

    [[nodiscard]] Frame frame_of(const Snapshot& state) const;
    [[nodiscard]] TrackFitter::Sample sample_of(BodyIndex body, const Snapshot& state) const;

    /// Null if the body has no track, or the tracks have used up their arcs.
    [[nodiscard]] TrackFitter* fitter_of(BodyIndex body);
    void follow(BodyIndex body, const Snapshot& state, bool corner);
    void finish_tracks(const Snapshot& state);
    void write_notes();

    RecordingPlan plan_;
    Recording recording_;
    std::vector<TrackFitter> fitters_;  ///< one for each of `plan_.traced`, once started
    std::size_t arcs_ = 0;
    std::optional<double> tracks_end_;
    Decimator frames_;
    Decimator collisions_;
};

/// The centre of mass of a body in this state.
[[nodiscard]] Vec3 center_of(const BodyKind& kind, const BodyState& state);

}  // namespace carom::render
