#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/io/table/table_reader.hpp"
#include "carom/model/scene.hpp"

namespace carom::render {

/// The rows of a trajectory that share a time: a frame, or the extra rows of an impact.
struct Instant {
    double time = 0;
    std::vector<std::pair<BodyIndex, BodyState>> rows;
};

/// Turns the rows of a trajectory, carom's or another program's, into states. Everything throws
/// InputError.
class TrajectoryReader {
public:
    /// The scene gives the walls and the bodies' shapes. Without one, each new id is a ball in open
    /// space.
    TrajectoryReader(std::unique_ptr<TableReader> table, std::optional<Scene> scene);

    [[nodiscard]] bool has_more() const { return has_row_; }
    [[nodiscard]] double next_time() const { return table_->number(time_column_); }
    [[nodiscard]] Instant read();

    [[nodiscard]] const std::string& name() const { return table_->name(); }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] bool makes_balls() const { return makes_balls_; }
    [[nodiscard]] std::optional<BodyIndex> find(std::string_view id) const;

    /// The body that a cell of this or another table names.
    [[nodiscard]] BodyIndex body_in(const TableReader& table, std::size_t column) const;

    /// False if masses, or the radii of spinning balls, come from neither scenario nor table.
    [[nodiscard]] bool knows_masses() const { return knows_masses_; }

    /// What the rows so far lack, and what stands in for it.
    [[nodiscard]] std::vector<std::string> notes() const;

private:
    /// The columns of a vector or a quaternion; none if the table lacks them.
    using Columns = std::vector<std::size_t>;

    struct Entry {
        BodyState state;
        bool has_rows = false;
        std::optional<double> seen;  ///< the time of its last row that had a position
    };

    void find_columns();
    BodyIndex add_ball(std::string_view id);
    [[nodiscard]] BodyState state_in_row(const Entry& before, BodyIndex index, double time) const;
    void read_motion(BodyState& state) const;

    std::unique_ptr<TableReader> table_;
    bool has_row_ = false;
    bool is_first_ = true;
    std::size_t time_column_ = 0;
    std::size_t id_column_ = 0;
    Columns position_;
    Columns velocity_;
    Columns spin_;
    Columns orientation_;

    bool makes_balls_;
    Scene scene_;
    bool knows_masses_ = true;
    std::map<std::string, BodyIndex, std::less<>> indices_;
    std::vector<Entry> entries_;
    std::size_t blank_rows_ = 0;
};

/// A cell that must be a number within the limits of a scenario.
[[nodiscard]] double bounded_number(const TableReader& table, std::size_t column);

/// From the columns x, y and perhaps z, each after a prefix.
[[nodiscard]] Vec3 vector_named(const TableReader& table, const std::string& prefix);

}  // namespace carom::render
