#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "carom/analysis/sweep/run_watcher.hpp"
#include "carom/io/output/row_writer.hpp"
#include "carom/io/output/summary_values.hpp"
#include "carom/io/scenario/override.hpp"

namespace carom {

struct RunOutcome {
    const Summary& summary;
    const Snapshot& end;
    RunWatcher& watcher;
};

struct ReportPlan {
    std::vector<std::string> paths;
    Format format = Format::csv;
    bool has_summary = true;  ///< before the paths

    /// Whether runs may differ in more than numbers, and so have values that the first one lacks.
    bool is_open = false;
};

/// The columns of a sweep that tell how a run went: the summary's, then those of `--report`. Each
/// holds one number or text, so a vector takes a column for each axis. Only the log holds more.
class Report {
public:
    /// `scene` settles which columns there are. Throws InputError for a path that names nothing.
    Report(const Scene& scene, const ReportPlan& plan);

    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

    [[nodiscard]] const Watchlist& watchlist() const { return watchlist_; }

    /// A cell for each column. It is empty where the run has no such body or collision.
    void write(const RunOutcome& outcome, RowText& row) const;

private:
    /// Gives the values of neighbouring columns, of which some may be left out. The log has no
    /// `read`.
    struct Source {
        std::function<void(const RunOutcome&, std::vector<Value>&)> read;
        std::vector<std::size_t> shown{};  ///< into the values
    };

    /// `names` are the ends of the columns' names, or one empty name for a lone column.
    void add(const std::string& stem, const std::vector<std::string>& names,
             std::span<const PathStep> narrowing, Source source);
    void add_summary(const Scene& scene);
    void add_summary_field(const Scene& scene, const SummaryField& field,
                           std::span<const PathStep> narrowing);
    void add_pocketed_count();
    void add_path(const Scene& scene, const std::string& path, const ReportPlan& plan);
    bool add_summary_path(const Scene& scene, std::span<const PathStep> steps,
                          const ReportPlan& plan);
    void add_expect(std::span<const PathStep> steps);
    void add_bodies(const Scene& scene, std::span<const PathStep> steps);
    void add_body(const Scene& scene, BodyIndex body, std::span<const PathStep> steps);
    void add_collision(const Scene& scene, const std::string& stem, std::uint64_t row,
                       std::span<const PathStep> narrowing);

    std::vector<std::string> columns_;
    std::set<std::string> taken_;
    std::vector<Source> sources_;
    Watchlist watchlist_;
};

}  // namespace carom
