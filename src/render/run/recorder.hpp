#pragma once

#include <vector>

#include "carom/render/run/recording.hpp"

namespace carom::render {

/// What to keep of a run.
struct RecordingPlan {
    std::vector<BodyIndex> bodies;  ///< ascending
    std::vector<BodyIndex> traced;  ///< those of them that get a track, ascending
    std::vector<BodyIndex> marked;  ///< those whose collisions are kept, ascending
    std::size_t max_frames = 0;     ///< 0 keeps the start and the end alone
    std::size_t max_arcs = 0;
    std::size_t max_collisions = 0;
    std::size_t max_states = SIZE_MAX;  ///< in all the frames together
    std::size_t max_changes = 0;        ///< if there are more, none is kept

    bool curves = true;  ///< whether arcs may be fitted from velocities, not only from positions
    bool turning_balls = false;  ///< whether the picture shows how balls have turned
    bool contacts = false;

    /// A saved run without a scenario learns of its bodies as it is read. Those from this one on
    /// join `bodies` and `traced` while these are shorter than the two limits.
    BodyIndex first_newcomer = UINT32_MAX;
    std::size_t max_bodies = 0;
    std::size_t max_traced = 0;

    /// Just before each impact and action, ascending. With these the kinetic energy is taken on
    /// both sides of each.
    std::vector<double> energy_times;
};

/// Records a run of any length in bounded memory.
class Recorder final : public Observer {
public:
    explicit Recorder(RecordingPlan plan);

    [[nodiscard]] Interests interests() const override;
    void on_start(const Snapshot& state) override;
    void on_frame(const Snapshot& state) override;
    [[nodiscard]] double next_moment() const override;
    void on_moment(const Snapshot& state) override;
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;
    void on_action(const Action& action, const Snapshot& state) override;
    void on_entry(BodyIndex body, const Snapshot& state) override;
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

        template <typename Item>
        void halve(std::vector<Item>& items);
    };

    /// What becomes of a track at a sample.
    enum class Joint : std::uint8_t { smooth, corner, leap };

    void admit_newcomers(const Scene& scene);
    [[nodiscard]] Frame frame_of(const Snapshot& state) const;
    void follow(BodyIndex body, const Snapshot& state, Joint joint);
    void note_change(BodyIndex body, const Snapshot& state, Joint joint);
    void note_milestone(const Milestone& milestone);
    void note_energy(const Snapshot& state);
    void finish_tracks(const Snapshot& state);
    void write_notes();

    struct Tracing {
        std::optional<TrackFitter> fitter;  ///< from when the body is first present
        bool is_present = false;
    };

    RecordingPlan plan_;
    Recording recording_;
    std::vector<Tracing> tracings_;  ///< one for each of `plan_.traced`
    bool has_started_ = false;
    std::size_t arcs_ = 0;
    std::size_t states_ = 0;
    std::size_t moments_ = 0;
    std::size_t changes_ = 0;
    std::optional<double> tracks_end_;
    Decimator frames_;
    Decimator collisions_;
    Decimator milestones_;
};

/// Whether the scene's solver reports the forces of lasting contact.
[[nodiscard]] bool has_contact_forces(const Scene& scene);

}  // namespace carom::render
