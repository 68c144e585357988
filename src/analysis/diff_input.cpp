#include "carom/analysis/diff_input.hpp"

#include <algorithm>

#include "carom/analysis/check/baseline.hpp"
#include "carom/io/table/row_source.hpp"
#include "carom/io/table/table_reader.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

class TableInput final : public DiffInput {
public:
    TableInput(std::string name, std::unique_ptr<TextSource> text, double frame_interval)
        : DiffInput(std::move(name)),
          table_(std::move(text)),
          time_unit_(table_.counts_frames() ? frame_interval : 1) {}

    [[nodiscard]] std::optional<std::vector<std::string>> columns(RowKind kind) const override {
        const bool is_log = table_.find_column("a") && table_.find_column("b");
        if (!table_.columns().empty() && is_log != (kind == RowKind::collisions)) return {};
        return table_.columns();
    }

    [[nodiscard]] bool counts_frames() const override { return table_.counts_frames(); }

    void connect(RowKind /*kind*/, const std::vector<std::string>& naming,
                 Comparison& comparison) override {
        comparison_ = &comparison;
        if (!table_.columns().empty()) {
            time_column_ = table_.require_column("t");
            for (const std::string& column : naming)
                naming_.push_back(table_.require_column(column));
            for (const std::string& column : comparison.rules().columns) {
                const Type type = is_text_column(column)    ? Type::text
                                  : is_known_column(column) ? Type::number
                                                            : Type::either;
                values_.emplace_back(table_.require_column(column), type);
            }
        }
        advance();
    }

    [[nodiscard]] double time() const override { return time_; }

    void send(Side side) override {
        TableRow row{.time = time_, .line = table_.line()};
        if (!naming_.empty()) row.id = id_in(naming_[0]);
        if (naming_.size() > 1) row.partner = id_in(naming_[1]);
        row.cells.reserve(values_.size());
        for (const auto& [column, type] : values_) row.cells.push_back(cell_in(column, type));
        comparison_->add(side, std::move(row));
        advance();
    }

private:
    enum class Type : std::uint8_t { number, text, either };

    void advance() {
        const double previous = std::exchange(time_, infinity);
        if (!table_.next()) return;
        time_ = time_unit_ * table_.number(time_column_);
        if (time_ < previous && !comparison_->time_tolerance().agree(time_, previous)) {
            table_.refuse(time_column_, "time goes back from " + number_text(previous) + " to " +
                                            number_text(time_) + "; sort the rows by t");
        }
    }

    [[nodiscard]] std::string id_in(std::size_t column) const {
        if (table_.text(column).empty()) table_.refuse(column, "the id is missing");
        return std::string(table_.text(column));
    }

    [[nodiscard]] TableRow::Cell cell_in(std::size_t column, Type type) const {
        if (type != Type::text) {
            if (const auto number = table_.as_number(column)) return *number;
        }
        const std::string_view text = table_.text(column);
        if (type == Type::number && !text.empty()) {
            table_.refuse(column, "expected a number, not " + in_quotes(text));
        }
        return std::string(text);
    }

    TableReader table_;
    double time_unit_;
    Comparison* comparison_ = nullptr;
    std::size_t time_column_ = 0;
    std::vector<std::size_t> naming_;
    std::vector<std::pair<std::size_t, Type>> values_;
    double time_ = -infinity;
};

class BaselineInput final : public DiffInput {
public:
    BaselineInput(std::string name, std::unique_ptr<TextSource> text)
        : DiffInput(std::move(name)), baseline_(std::move(text)) {}

    [[nodiscard]] std::optional<std::vector<std::string>> columns(RowKind kind) const override {
        std::vector<std::string> names = cell_columns(kind);
        if (kind == RowKind::frames) names.insert(names.begin(), {"t", "id"});
        if (kind == RowKind::collisions) names.insert(names.begin(), {"t", "a", "b"});
        return names;
    }

    void connect(RowKind kind, const std::vector<std::string>& naming,
                 Comparison& comparison) override {
        Outlet& outlet = kind == RowKind::frames ? frames_ : collisions_;
        outlet = {&comparison, !naming.empty()};
        const std::vector<std::string> own = cell_columns(kind);
        for (const std::string& column : comparison.rules().columns) {
            outlet.cells.push_back(std::ranges::find(own, column) - own.begin());
        }
    }

    [[nodiscard]] double time() const override { return baseline_.time(); }

    void send(Side side) override {
        baseline_.take([&](const TableRow& body) { frames_.pass(side, body); },
                       [&](const TableRow& collision) { collisions_.pass(side, collision); });
    }

private:
    struct Outlet {
        Comparison* comparison = nullptr;
        bool keeps_ids = true;
        std::vector<std::size_t> cells{};

        void pass(Side side, const TableRow& whole) const {
            if (comparison == nullptr) return;
            TableRow row{whole.time, keeps_ids ? whole.id : "", whole.partner};
            for (const std::size_t cell : cells) row.cells.push_back(whole.cells[cell]);
            comparison->add(side, std::move(row));
        }
    };

    [[nodiscard]] std::vector<std::string> cell_columns(RowKind kind) const {
        const BaselineHeader& header = baseline_.header();
        return kind == RowKind::frames ? header.frame_columns() : header.log_columns();
    }

    BaselineReader baseline_;
    Outlet frames_;
    Outlet collisions_;
};

}  // namespace

std::unique_ptr<DiffInput> diff_input(std::unique_ptr<TextSource> text, double frame_interval,
                                      std::string name) {
    if (name.empty()) name = text->name();
    if (starts_as_baseline(text->peek())) {
        return std::make_unique<BaselineInput>(std::move(name), std::move(text));
    }
    return std::make_unique<TableInput>(std::move(name), std::move(text), frame_interval);
}

}  // namespace carom
