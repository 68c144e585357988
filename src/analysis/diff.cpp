#include "carom/analysis/diff.hpp"

#include <algorithm>

#include "carom/analysis/comparison.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/table/row_source.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

using ColumnList = std::vector<std::string>;

bool lists_column(const ColumnList& columns, std::string_view column) {
    return std::ranges::find(columns, column) != columns.end();
}

bool is_collision_log(const TableReader& table) {
    return table.find_column("a") && table.find_column("b");
}

/// An empty JSON list has no columns, and can only be the log of a run without collisions.
bool fits_column(const TableReader& table, std::string_view column) {
    return table.columns().empty() || table.find_column(column);
}

[[noreturn]] void refuse_table(const TableReader& table, std::string message) {
    throw InputError(Problem{.message = std::move(message), .file = table.name()});
}

/// The columns that say whose row it is. Without them, the rows of an instant pair up in order.
ColumnList naming_columns(const TableReader& a, const TableReader& b) {
    const auto may_be_log = [](const TableReader& table) {
        return table.columns().empty() || is_collision_log(table);
    };
    if (may_be_log(a) && may_be_log(b)) return {"a", "b"};
    if (is_collision_log(a) || is_collision_log(b)) {
        refuse_table(is_collision_log(a) ? b : a,
                     "the other file is a collision log, but this one has no columns a and b");
    }
    return fits_column(a, "id") && fits_column(b, "id") ? ColumnList{"id"} : ColumnList{};
}

/// The columns that an item of --fields stands for: itself, or those of its group.
ColumnList columns_for_field(const std::string& field) {
    if (same_word(field, "normal")) return {"nx", "ny", "nz"};
    const auto group = find_word(field, field_names);
    if (!group) return {column_named(field)};
    const std::array one{static_cast<Field>(*group)};
    ColumnList columns = columns_of(one, 2);
    for (std::string& column : columns_of(one, 3)) columns.push_back(std::move(column));
    return columns;
}

ColumnList narrowed_columns(const ColumnList& shared, const ColumnList& fields) {
    ColumnList chosen;
    for (const std::string& field : fields) {
        const ColumnList columns = columns_for_field(field);
        if (std::ranges::find_first_of(columns, shared) == columns.end()) {
            const std::vector<std::string_view> names(shared.begin(), shared.end());
            throw InputError(Problem{.message = "the two files share no column for " +
                                                in_quotes(field) + "; " + suggestion(field, names),
                                     .file = "--fields"});
        }
        chosen.insert(chosen.end(), columns.begin(), columns.end());
    }
    ColumnList narrowed = shared;
    std::erase_if(narrowed,
                  [&](const std::string& column) { return !lists_column(chosen, column); });
    return narrowed;
}

/// Fills in the columns to compare, and notes those that cannot be.
void choose_columns(const TableReader& a, const TableReader& b, const ColumnList& naming,
                    const ColumnList& fields, DiffResult& result) {
    for (const auto& [table, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        std::string lone;
        for (const std::string& column : table->columns()) {
            if (!fits_column(*other, column)) {
                lone += (lone.empty() ? "" : ", ") + column;
            } else if (!lists_column(result.compared, column)) {
                result.compared.push_back(column);
            }
        }
        if (!lone.empty() && fields.empty())
            result.notes.push_back("only in " + table->name() + ", so not compared: " + lone);
    }
    if (!fields.empty()) result.compared = narrowed_columns(result.compared, fields);
    std::erase_if(result.compared, [&](const std::string& column) {
        return column == "t" || lists_column(naming, column);
    });
    if (result.compared.empty() && !result.is_log) {
        refuse_table(b, "there is no column of values to compare with " + a.name());
    }
}

/// The rows of one table, up to the last that matters, with a look at the next.
class DiffSide {
public:
    DiffSide(TableReader& table, const ColumnList& naming, const Comparison::Rules& rules)
        : table_(table), times_(rules.times), until_(rules.until) {
        if (!table.columns().empty()) {
            time_column_ = table.require_column("t");
            for (const std::string& column : naming)
                naming_.push_back(table.require_column(column));
            for (const std::string& column : rules.columns) {
                const bool is_text = column == "kind" || column == "state";
                const Type type = is_text                   ? Type::text
                                  : is_known_column(column) ? Type::number
                                                            : Type::either;
                values_.emplace_back(table.require_column(column), type);
            }
        }
        advance();
    }

    /// Of the next row; infinite after the last.
    [[nodiscard]] double time() const { return time_; }

    TableRow take() {
        TableRow row{.time = time_, .line = table_.line()};
        if (!naming_.empty()) row.id = id_in(naming_[0]);
        if (naming_.size() > 1) row.partner = id_in(naming_[1]);
        row.cells.reserve(values_.size());
        for (const auto& [column, type] : values_) row.cells.push_back(cell_in(column, type));
        advance();
        return row;
    }

private:
    enum class Type : std::uint8_t { number, text, either };

    void advance() {
        const double previous = std::exchange(time_, infinity);
        if (!table_.next()) return;
        const double time = table_.number(time_column_);
        if (time < previous && !times_.agree(time, previous)) {
            table_.refuse(time_column_, "time goes back from " + number_text(previous) + " to " +
                                            number_text(time) + "; sort the rows by t");
        }
        if (time <= until_ || times_.agree(time, until_)) time_ = time;
    }

    [[nodiscard]] std::string id_in(std::size_t column) const {
        if (table_.text(column).empty()) table_.refuse(column, "the id is missing");
        return std::string(table_.text(column));
    }

    /// A blank in place of a number is how JSON and pandas write NaN, and agrees with nothing.
    [[nodiscard]] TableRow::Cell cell_in(std::size_t column, Type type) const {
        if (type != Type::text) {
            if (const auto number = table_.as_number(column)) return *number;
        }
        if (type != Type::number) return std::string(table_.text(column));
        if (table_.text(column).empty()) return std::numeric_limits<double>::quiet_NaN();
        table_.refuse(column, "expected a number, not " + in_quotes(table_.text(column)));
    }

    TableReader& table_;
    Tolerance times_;
    double until_;
    std::size_t time_column_ = 0;
    std::vector<std::size_t> naming_;
    std::vector<std::pair<std::size_t, Type>> values_;
    double time_ = -infinity;
};

}  // namespace

DiffResult diff_tables(TableReader& expected, TableReader& got, const DiffOptions& options) {
    DiffResult result;
    const ColumnList naming = naming_columns(expected, got);
    result.is_log = naming.size() == 2;
    choose_columns(expected, got, naming, options.fields, result);

    const Comparison::Rules rules{
        .columns = result.compared,
        .numbers = options.tolerance,
        .times = options.time_tolerance ? Tolerance{*options.time_tolerance, 0} : options.tolerance,
        .until = options.until,
        .files = {expected.name(), got.name()}};
    Comparison comparison(rules);
    DiffSide a(expected, naming, rules);
    DiffSide b(got, naming, rules);
    while (a.time() < infinity || b.time() < infinity) {
        comparison.reach(Comparison::expected, a.time());
        comparison.reach(Comparison::got, b.time());
        const bool abreast = rules.times.agree(a.time(), b.time());
        const bool a_is_behind = a.time() < b.time();
        if (abreast || a_is_behind) comparison.add(Comparison::expected, a.take());
        if (abreast || !a_is_behind) comparison.add(Comparison::got, b.take());
    }

    result.findings = comparison.finish();
    if (result.findings.rows == 0 && !result.is_log) {
        refuse_table(got, "neither this nor " + expected.name() + " has a row to compare");
    }
    return result;
}

}  // namespace carom
