#include "carom/analysis/diff.hpp"

#include <algorithm>
#include <deque>

#include "carom/analysis/error_table.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

using ColumnList = std::vector<std::string>;

bool lists_column(const ColumnList& columns, std::string_view column) {
    return std::ranges::find(columns, column) != columns.end();
}

[[noreturn]] void refuse_diff(std::string place, std::string message) {
    throw InputError(Problem{.message = std::move(message), .file = std::move(place)});
}

/// Two inputs, and what there is to compare between them.
class Differ {
public:
    Differ(DiffInput& expected, DiffInput& got, const DiffOptions& options)
        : expected_(expected), got_(got), options_(options) {
        choose_parts();
        refuse_idle_fields();
        if (!options.fields.empty()) narrow_parts();
        for (DiffResult::Part& part : result_.parts) connect(part);
    }

    DiffResult run() {
        while (!catch_up()) {
            const double first = std::min(expected_.time(), got_.time());
            if (expected_.time() == first) expected_.send(Side::expected);
            if (got_.time() == first) got_.send(Side::got);
        }
        for (std::size_t part = 0; part < comparisons_.size(); ++part) {
            result_.parts[part].findings = comparisons_[part].finish();
        }
        const DiffResult::Part& first = result_.parts.front();
        if (first.kind == RowKind::frames && first.findings.rows == 0) {
            refuse_diff(got_.name(),
                        options_.common_times
                            ? "this and " + expected_.name() + " have no time in common"
                            : "neither this nor " + expected_.name() + " has a row to compare");
        }
        if (errors_) errors_->finish();
        return std::move(result_);
    }

private:
    /// An empty JSON list is the log of a run without collisions, if the other side can be a log.
    void choose_parts() {
        const auto logs =
            std::pair(expected_.columns(RowKind::collisions), got_.columns(RowKind::collisions));
        const bool are_logs = logs.first && logs.second;
        const bool is_empty_log = are_logs && (logs.first->empty() || logs.second->empty());
        if (expected_.columns(RowKind::frames) && got_.columns(RowKind::frames) && !is_empty_log) {
            add_part(RowKind::frames);
        }
        if (are_logs) add_part(RowKind::collisions);
        if (result_.parts.empty()) {
            refuse_diff(logs.first ? got_.name() : expected_.name(),
                        "the other file is a collision log, but this one has no columns a and b");
        }
        if (options_.common_times && result_.parts.front().kind == RowKind::collisions) {
            refuse_diff("--common-times", "would pass over every collision that one log lacks");
        }
    }

    void add_part(RowKind kind) {
        ColumnList& shared = result_.parts.emplace_back(DiffResult::Part{kind}).compared;
        for (const auto& [input, other] :
             {std::pair(&expected_, &got_), std::pair(&got_, &expected_)}) {
            const ColumnList others = other->columns(kind).value_or(ColumnList{});
            std::string lone;
            for (const std::string& column : input->columns(kind).value_or(ColumnList{})) {
                if (!others.empty() && !lists_column(others, column)) {
                    lone += (lone.empty() ? "" : ", ") + column;
                } else if (!lists_column(shared, column)) {
                    shared.push_back(column);
                }
            }
            if (lone.empty() || !options_.fields.empty()) continue;
            result_.notes.push_back("only in " + input->name() + ", so not compared: " + lone);
        }
        const bool has_ids = lists_column(shared, "id");
        naming_[static_cast<std::size_t>(kind)] = kind == RowKind::collisions ? ColumnList{"a", "b"}
                                                  : has_ids                   ? ColumnList{"id"}
                                                                              : ColumnList{};
    }

    void refuse_idle_fields() const {
        std::vector<std::string_view> shared;
        for (const DiffResult::Part& part : result_.parts) {
            shared.insert(shared.end(), part.compared.begin(), part.compared.end());
        }
        const auto require = [&](const char* option, const std::string& field) {
            const auto is_covered = [&](auto column) {
                return field_covers(field, std::string(column));
            };
            if (field == "t" || std::ranges::any_of(shared, is_covered)) return;
            refuse_diff(option, "the two files share no column for " + in_quotes(field) + "; " +
                                    suggestion(field, shared));
        };
        for (const std::string& field : options_.fields) require("--fields", field);
        if (options_.allows_idle_bounds) return;
        for (const FieldBound& bound : options_.tolerances.absolute) require("--abs", bound.field);
        for (const FieldBound& bound : options_.tolerances.relative) require("--rel", bound.field);
    }

    void narrow_parts() {
        for (DiffResult::Part& part : result_.parts) {
            std::erase_if(part.compared, [&](const std::string& column) {
                return std::ranges::none_of(options_.fields, [&](const std::string& field) {
                    return field_covers(field, column);
                });
            });
        }
        if (result_.parts.size() == 1) return;
        std::erase_if(result_.parts, [](const auto& part) { return part.compared.empty(); });
    }

    /// Without a column of ids, the rows of an instant pair up in order.
    void connect(DiffResult::Part& part) {
        const ColumnList& naming = naming_[static_cast<std::size_t>(part.kind)];
        std::erase_if(part.compared, [&](const std::string& column) {
            return column == "t" || lists_column(naming, column);
        });
        const bool is_frames = part.kind == RowKind::frames;
        if (part.compared.empty() && is_frames) {
            refuse_diff(got_.name(),
                        "there is no column of values to compare with " + expected_.name());
        }

        Comparison::Rules rules{.columns = part.compared,
                                .tolerances = options_.tolerances,
                                .until = options_.until,
                                .common_times = options_.common_times && is_frames,
                                .files = {expected_.name(), got_.name()}};
        if (options_.errors != nullptr && !errors_) {
            errors_.emplace(*options_.errors, options_.errors_format, part.compared);
            rules.errors = std::bind_front(&ErrorTable::add, &*errors_);
        }
        Comparison& comparison = comparisons_.emplace_back(std::move(rules));
        expected_.connect(part.kind, naming, comparison);
        got_.connect(part.kind, naming, comparison);
    }

    /// Returns whether all that matters has been compared.
    bool catch_up() {
        for (Comparison& comparison : comparisons_) {
            comparison.reach(Side::expected, expected_.time());
            comparison.reach(Side::got, got_.time());
        }
        return std::ranges::all_of(comparisons_, &Comparison::is_done);
    }

    DiffInput& expected_;
    DiffInput& got_;
    const DiffOptions& options_;
    DiffResult result_;
    std::array<ColumnList, 2> naming_;  ///< the columns that say whose row it is, for each kind
    std::optional<ErrorTable> errors_;
    std::deque<Comparison> comparisons_;  ///< of each part
};

std::string rows_text(const DiffResult::Part& part, bool stands_alone) {
    const char* noun = stands_alone || part.kind == RowKind::frames ? " row" : " collision";
    return std::to_string(part.findings.rows) + noun + (part.findings.rows == 1 ? "" : "s");
}

std::string agreement_text(const DiffResult::Part& part, bool stands_alone) {
    std::string line = "agree: " + rows_text(part, stands_alone);
    for (const std::string& column : part.compared) {
        line += (&column == part.compared.data() ? " of " : ", ") + column;
    }
    line += "; largest error " + error_text(part.findings.largest_allowed);
    const double lag = part.findings.largest_lag;
    return lag > 0 ? line + ", and " + error_text(lag) + " in t" : line;
}

}  // namespace

bool DiffResult::differs() const {
    return std::ranges::any_of(parts,
                               [](const Part& part) { return part.findings.first.has_value(); });
}

std::vector<std::string> DiffResult::lines() const {
    std::vector<std::string> text;
    for (const Part& part : parts) {
        const Findings& findings = part.findings;
        if (!differs()) text.push_back(agreement_text(part, parts.size() == 1));
        if (!findings.first) continue;
        text.push_back("differ: " + std::to_string(findings.differing_rows) + " of " +
                       rows_text(part, parts.size() == 1));
        text.push_back((part.kind == RowKind::frames ? "first divergence: "
                                                     : "first collision that differs: ") +
                       findings.first->text);
        if (findings.largest) text.push_back(largest_error_text(*findings.largest));
    }
    return text;
}

DiffResult diff(DiffInput& expected, DiffInput& got, const DiffOptions& options) {
    return Differ(expected, got, options).run();
}

}  // namespace carom
