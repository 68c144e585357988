#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/output/row_writer.hpp"
#include "carom/io/scenario/override.hpp"

namespace carom {

/// Keeps the few rows of a run's collision log that a report asks for.
class CollisionPicker : public Observer {
public:
    /// Stands for the last row, however many there are.
    static constexpr std::uint64_t last = UINT64_MAX;

    void want(std::uint64_t row) { picked_[row].reset(); }
    void want_ball_orientations() { ball_orientations_ = true; }
    [[nodiscard]] bool wants_any() const { return !picked_.empty() || ball_orientations_; }

    /// Before each run.
    void reset();

    [[nodiscard]] const std::optional<Collision>& operator[](std::uint64_t row) const {
        return picked_.at(row);
    }

    [[nodiscard]] Interests interests() const override {
        return {.impacts = !picked_.empty(), .ball_orientations = ball_orientations_};
    }
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;

private:
    std::map<std::uint64_t, std::optional<Collision>> picked_;
    std::uint64_t rows_ = 0;
    bool ball_orientations_ = false;
};

struct RunOutcome {
    const Summary& summary;
    const Snapshot& end;
    const CollisionPicker& collisions;
};

/// The columns of a sweep that tell how a run went: the summary's, then those of `--report`. Each
/// holds one number or text, so a vector takes a column for each axis.
class Report {
public:
    /// `scene` settles which columns there are. Throws InputError for a path that names nothing.
    Report(const Scene& scene, const std::vector<std::string>& paths);

    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

    /// For one thread to attach to its runs.
    [[nodiscard]] CollisionPicker picker() const { return picker_; }

    /// A cell for each column. It is empty where the run has no such body or collision.
    void write(const RunOutcome& outcome, RowText& row) const;

private:
    /// Gives the values of neighbouring columns, of which some may be left out.
    struct Source {
        std::function<void(const RunOutcome&, std::vector<Value>&)> read;
        std::vector<std::size_t> shown{};  ///< into the values
    };

    /// `names` are the ends of the columns' names, or one empty name for a lone column.
    void add(const std::string& stem, const std::vector<std::string>& names,
             std::span<const PathStep> narrowing, Source source);
    void add_summary(const Scene& scene);
    void add_path(const Scene& scene, const std::string& path);
    void add_bodies(const Scene& scene, std::span<const PathStep> steps);
    void add_body(const Scene& scene, BodyIndex body, std::span<const PathStep> steps);
    void add_collision(const Scene& scene, const std::string& stem, std::uint64_t row,
                       std::span<const PathStep> narrowing);

    std::vector<std::string> columns_;
    std::set<std::string> taken_;
    std::vector<Source> sources_;
    CollisionPicker picker_;
};

}  // namespace carom
