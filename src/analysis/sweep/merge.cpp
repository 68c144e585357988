#include "carom/analysis/sweep/merge.hpp"

#include <charconv>
#include <cstdint>
#include <deque>
#include <functional>
#include <queue>
#include <utility>

#include "carom/analysis/sweep/row_reader.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

constexpr std::string_view json_row_start = "{\"run\":";
constexpr std::string_view json_row_ending = ",\"runs\":";

std::optional<std::uint64_t> number_before_comma(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || !text.substr(end - text.data()).starts_with(',')) return {};
    return number;
}

/// Numbers of runs, added in order, as "3, 7-9, 12". Only the first few are kept.
class RunList {
public:
    void add(std::uint64_t first, std::uint64_t end) {
        constexpr std::size_t most_spans = 20;
        if (first >= end) return;
        count_ += end - first;
        if (!spans_.empty() && spans_.back().second == first) {
            spans_.back().second = end;
        } else if (spans_.size() < most_spans) {
            spans_.emplace_back(first, end);
        } else {
            has_more_ = true;
        }
    }

    [[nodiscard]] bool empty() const { return count_ == 0; }

    [[nodiscard]] Problem problem(const std::string& fault) const {
        std::string text =
            std::to_string(count_) + (count_ == 1 ? " run is " : " runs are ") + fault;
        const char* separator = ": ";
        for (const auto& [first, end] : spans_) {
            text += std::exchange(separator, ", ") + std::to_string(first);
            if (end > first + 1) text += (end > first + 2 ? "-" : ", ") + std::to_string(end - 1);
        }
        return {.message = has_more_ ? text + ", ..." : text};
    }

private:
    std::vector<std::pair<std::uint64_t, std::uint64_t>> spans_;
    std::uint64_t count_ = 0;
    bool has_more_ = false;
};

/// Holds one row of each shard, and takes the lowest run again and again.
class ShardMerger {
public:
    explicit ShardMerger(const std::vector<std::string>& paths) {
        for (const std::string& path : paths) {
            SweepRowReader& shard = shards_.emplace_back(path);
            if (!shard.next()) continue;  // JSON Lines has no header, and a shard may have no runs
            const bool is_json = shard.row().starts_with(json_row_start);
            check_header(shard, is_json ? "" : shard.row());
            is_json ? enqueue(shards_.size() - 1) : advance(shards_.size() - 1);
        }
        if (!header_) throw InputError(Problem{.message = "the files are empty"});
    }

    [[nodiscard]] Format format() const { return header_->empty() ? Format::jsonl : Format::csv; }

    void write(OutputFile& output) {
        if (format() == Format::csv) output.write(*header_ + '\n');
        std::uint64_t due = 0;
        std::optional<std::uint64_t> last_doubled;
        while (!rows_.empty()) {
            const auto [run, shard] = rows_.top();
            rows_.pop();
            if (run + 1 < due) shards_[shard].refuse("the runs are not in order");
            if (run < due && std::exchange(last_doubled, run) != run) doubled_.add(run, run + 1);
            missing_.add(due, run);
            if (missing_.empty() && doubled_.empty()) output.write(shards_[shard].row() + '\n');
            due = run + 1;
            advance(shard);
        }
        missing_.add(due, total_);
        if (due == 0 && total_ == 0) faults_.push_back({.message = "the files hold no runs"});
        if (!missing_.empty()) faults_.push_back(missing_.problem("missing"));
        if (!doubled_.empty()) faults_.push_back(doubled_.problem("doubled"));
        if (!faults_.empty()) throw InputError(std::move(faults_));
    }

private:
    void check_header(const SweepRowReader& shard, const std::string& header) {
        const bool is_sweeps = header.starts_with("run,") && header.ends_with(",runs,sweep");
        if (!is_sweeps && !shard.row().starts_with(json_row_start)) {
            shard.refuse("this is not a table that carom sweep wrote");
        }
        if (!header_) first_name_ = shard.name();
        if (header_.value_or(header) != header) {
            shard.refuse("this is from a different sweep than " + first_name_ +
                         ": its format or its columns differ");
        }
        header_ = header;
    }

    void advance(std::size_t index) {
        while (shards_[index].next()) {
            if (!shards_[index].row().empty()) return enqueue(index);
        }
    }

    void enqueue(std::size_t index) {
        const SweepRowReader& shard = shards_[index];
        const std::string_view row = shard.row();
        if (!shard.is_whole() && (ending_.empty() || !row.ends_with(ending_))) {
            faults_.push_back({.message = "the last row is cut off", .file = shard.name()});
            return;
        }
        const std::size_t start = row.starts_with(json_row_start) ? json_row_start.size() : 0;
        const std::optional<std::uint64_t> run = number_before_comma(row.substr(start));
        if (!run) shard.refuse("this is not a row that carom sweep wrote");
        if (ending_.empty()) learn_ending(shard);
        if (!row.ends_with(ending_)) {
            shard.refuse("this row is damaged, or from a different sweep than " + ending_name_);
        }
        rows_.emplace(*run, index);
    }

    /// Every row of a sweep ends with its number of runs, if that is known, and its fingerprint.
    void learn_ending(const SweepRowReader& shard) {
        const std::string& row = shard.row();
        const bool is_csv = format() == Format::csv;
        const std::size_t start =
            is_csv ? row.rfind(',', row.rfind(',') - 1) : row.rfind(json_row_ending);
        if (start == std::string::npos) shard.refuse("this is not a row that carom sweep wrote");
        ending_ = row.substr(start);
        ending_name_ = shard.name();
        total_ =
            number_before_comma(ending_.substr(is_csv ? 1 : json_row_ending.size())).value_or(0);
    }

    using Row = std::pair<std::uint64_t, std::size_t>;  ///< a run and its shard

    std::deque<SweepRowReader> shards_;
    std::priority_queue<Row, std::vector<Row>, std::greater<>> rows_;
    std::optional<std::string> header_;  ///< empty for JSON Lines
    std::string first_name_;
    std::string ending_;
    std::string ending_name_;
    std::uint64_t total_ = 0;
    RunList missing_;
    RunList doubled_;
    std::vector<Problem> faults_;
};

}  // namespace

void merge_shards(const std::vector<std::string>& paths, std::optional<Format> expected,
                  OutputFile& output) {
    ShardMerger merger(paths);
    if (expected && expected != merger.format()) {
        throw InputError(Problem{
            .message = std::string("merge keeps the format of the shards, so name the output ") +
                       (merger.format() == Format::csv ? ".csv" : ".jsonl")});
    }
    merger.write(output);
}

}  // namespace carom
