#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/table/table_reader.hpp"

namespace carom::render {

/// A trajectory, and perhaps its collision log, played to an observer as if it were being run. The
/// files may be carom's or another engine's, and are read once, as a stream.
class SavedRun final : public Snapshot {
public:
    /// `paths` are a trajectory and at most one log, in either order. The scene gives the walls and
    /// the bodies' shapes; without one they are balls in open space. Throws InputError.
    SavedRun(const std::vector<std::string>& paths, std::optional<Scene> scene);

    /// Those of the first frame, and the static ones. Ascending.
    [[nodiscard]] std::vector<BodyIndex> bodies() const;

    /// What the files lack, and what stands in for it.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    /// False if masses, or the radii of spinning balls, come from neither scenario nor table.
    [[nodiscard]] bool knows_masses() const { return knows_masses_; }

    /// Plays every row up to and including the time `until`, and returns whether the trajectory
    /// reaches that far. Once only. Throws InputError.
    bool play(Observer& observer, double until);

    [[nodiscard]] const Scene& scene() const override { return scene_; }
    [[nodiscard]] double time() const override { return time_; }
    [[nodiscard]] BodyState body(BodyIndex index) const override;
    [[nodiscard]] const Tally& tally() const override { return tally_; }

private:
    /// The columns of a vector or a quaternion; none if the table lacks them.
    using Columns = std::vector<std::size_t>;

    struct Entry {
        BodyState state;
        std::optional<double> time;  ///< of its last row
        std::optional<double> seen;  ///< the time of its last row that had a position
    };

    void open(const std::vector<std::string>& paths);
    void find_columns();
    BodyIndex add_ball(std::string_view id);
    [[nodiscard]] BodyIndex body_in(const TableReader& table, std::size_t column) const;
    void note_what_is_missing();
    [[nodiscard]] BodyState state_in_row(const Entry& before, BodyIndex index) const;
    void read_motion(BodyState& state) const;
    std::vector<BodyIndex> read_instant();
    [[nodiscard]] Collision collision_in_row() const;
    void play_collisions(Observer& observer, double until);

    std::unique_ptr<TableReader> rows_;
    std::unique_ptr<TableReader> log_;
    bool has_row_ = false;
    bool has_collision_ = false;
    std::size_t time_column_ = 0;
    std::size_t id_column_ = 0;
    Columns position_;
    Columns velocity_;
    Columns spin_;
    Columns orientation_;

    Scene scene_;
    bool makes_balls_;  ///< while the first frame is read without a scenario
    bool knows_masses_ = true;
    std::map<std::string, BodyIndex, std::less<>> indices_;
    std::vector<Entry> entries_;
    std::size_t frame_size_ = 0;
    std::size_t blank_rows_ = 0;
    double time_ = 0;
    Tally tally_;
    std::vector<std::string> notes_;
};

}  // namespace carom::render
