#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/render/run/trajectory_reader.hpp"

namespace carom::render {

/// The tables of one run. Only the first is needed.
struct SavedTables {
    std::unique_ptr<TableReader> trajectory;
    std::unique_ptr<TableReader> log;
    std::unique_ptr<TableReader> contacts;
};

/// Opens files and tells them apart by their columns: one run's tables, and then perhaps a second
/// trajectory. Throws InputError.
[[nodiscard]] std::vector<SavedTables> open_saved_tables(const std::vector<std::string>& paths);

/// Saved tables, played to an observer as if they were being run. They are read once, as a stream.
/// Everything throws InputError.
class SavedRun final : public Snapshot {
public:
    /// The scene gives the walls and the bodies' shapes; without one they are balls in open space.
    SavedRun(SavedTables tables, std::optional<Scene> scene);

    /// Those of the first frame, the static ones and those of sources. Ascending.
    [[nodiscard]] std::vector<BodyIndex> bodies() const;

    [[nodiscard]] const TrajectoryReader& trajectory() const { return trajectory_; }
    [[nodiscard]] bool has_contacts() const { return contacts_ != nullptr; }

    /// Shows the first frame.
    void start(Observer& observer);

    /// The time of the next rows, or infinity.
    [[nodiscard]] double next_time() const;

    /// Shows those rows, after the collisions that lead up to them.
    void step(Observer& observer);

    /// The rows that were shown last.
    [[nodiscard]] const Instant& instant() const { return instant_; }

    [[nodiscard]] const Scene& scene() const override { return trajectory_.scene(); }
    [[nodiscard]] double time() const override { return time_; }
    [[nodiscard]] BodyState body(BodyIndex index) const override;
    [[nodiscard]] const Tally& tally() const override { return tally_; }
    [[nodiscard]] std::vector<ContactForce> contact_forces() const override { return forces_; }

private:
    struct Entry {
        BodyState state;
        std::optional<double> time;  ///< of its last row
        std::size_t rows_ahead = 0;
        bool has_ended = false;  ///< no more rows of it are expected
    };

    void read_ahead();
    void take_instant();
    [[nodiscard]] bool is_frame();
    [[nodiscard]] std::pair<CollisionKind, std::uint32_t> partner_in(
        const TableReader& table) const;
    void play_collisions(Observer& observer, double until);
    void read_contacts();

    TrajectoryReader trajectory_;
    std::unique_ptr<TableReader> log_;
    std::unique_ptr<TableReader> contacts_;
    bool has_collision_;
    bool has_contact_;
    bool bodies_leave_;  ///< whether a body vanishes after its last row, or stays there

    Instant instant_;
    std::deque<Instant> ahead_;
    std::size_t rows_ahead_ = 0;
    std::vector<Entry> entries_;
    std::vector<BodyIndex> awaited_;  ///< those that a frame has rows for
    std::vector<ContactForce> forces_;
    double time_ = 0;
    Tally tally_;
};

}  // namespace carom::render
