#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/analysis/row_pairing.hpp"
#include "carom/io/json/parser.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/output/output_file.hpp"

/// Baselines: a header, frames and collisions in order of time, and an end, each a line of JSON.
/// docs/regression.md describes the format.
namespace carom {

inline constexpr std::uint64_t baseline_version = 1;
inline constexpr std::string_view baseline_suffix = ".baseline.jsonl";

/// NAME.baseline.jsonl for NAME.json.
[[nodiscard]] std::string baseline_path(const std::string& scenario_path);

/// Whether a file that begins with `text` is meant to be a baseline.
[[nodiscard]] bool starts_as_baseline(std::string_view text);

struct BaselineHeader {
    std::uint64_t numerics = numerics_revision;
    int dimensions = 2;
    std::vector<Field> fields;
    std::optional<double> sample_interval;  ///< where it is not the scenario's own

    [[nodiscard]] Interests interests() const;

    /// Of the cells of a body's row, and of a collision's.
    [[nodiscard]] std::vector<std::string> frame_columns() const;
    [[nodiscard]] std::vector<std::string> log_columns() const;
};

/// Writes a run as a baseline. `sample_interval` is recorded in its header.
[[nodiscard]] std::unique_ptr<Observer> baseline_writer(const Scene& scene, OutputFile& file,
                                                        std::optional<double> sample_interval);

/// Streams a baseline. Every fault, such as a missing end, throws InputError.
class BaselineReader {
public:
    using RowSink = std::function<void(const TableRow&)>;

    explicit BaselineReader(std::unique_ptr<TextSource> text);

    [[nodiscard]] const BaselineHeader& header() const { return header_; }

    /// Of the next frame or collision; infinite after the last.
    [[nodiscard]] double time() const { return time_; }

    /// Hands over the next collision, or each body of the next frame.
    void take(const RowSink& frames, const RowSink& collisions);

private:
    void read_header();
    void advance();
    void take_bodies(const Json& bodies);
    void drop_body(const JsonMember& body);
    [[nodiscard]] TableRow collision_row() const;
    [[nodiscard]] const Json& member(std::string_view key) const;
    [[nodiscard]] double number_in(const Json& json) const;
    [[nodiscard]] const std::string& text_in(const Json& json) const;
    [[noreturn]] void refuse(const std::string& message, TextPosition position) const;

    std::unique_ptr<TextSource> source_;
    JsonRecords records_;
    Json record_;
    double time_ = -infinity;
    BaselineHeader header_;
    std::size_t frame_width_ = 0;
    std::vector<std::string> contact_columns_;
    std::vector<TableRow> bodies_;  ///< as last listed
    std::map<std::string, std::size_t> places_;
};

}  // namespace carom
