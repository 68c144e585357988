#pragma once

#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/output/row_writer.hpp"

namespace carom {

/// A run's whole collision log as one cell of a table: a JSON array with an object for each row.
/// It is spelt for the table's format as it grows, since it is most of the bytes of a sweep.
class LogCell final : public Observer {
public:
    explicit LogCell(Format format) : is_csv_(format == Format::csv) {}

    [[nodiscard]] Interests interests() const override { return {.impacts = true}; }
    void on_start(const Snapshot& state) override;

    /// Throws RunError once the cell is too long for its table to be read back.
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override;

    /// After the run, once.
    [[nodiscard]] std::string_view finish();

private:
    struct Column {
        std::string lead_in;  ///< all between the last value and this one
        SpeltNumber last{};
    };

    [[nodiscard]] std::string quoted(std::string_view text) const;
    void put(std::string_view text);
    void append_text(Column& column, std::string_view text);
    void append(Column& column, std::string_view value);
    void append(Column& column, double value);

    bool is_csv_;
    int dimensions_ = 0;
    std::vector<Column> columns_;
    std::vector<char> text_;  ///< with room to spare
    std::size_t size_ = 0;
};

}  // namespace carom
