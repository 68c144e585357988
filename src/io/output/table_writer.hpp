#pragma once

#include <string>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/output/row_writer.hpp"

namespace carom {

/// An observer that writes one table, and ends it when the run ends.
class TableWriter : public Observer {
public:
    void on_end(const Summary& /*summary*/, const Snapshot& /*state*/) final { rows_.end_table(); }

protected:
    TableWriter(OutputFile& file, Format format, const std::vector<std::string>& columns)
        : rows_(file, format, columns) {}

    void write_numbers(const Numbers& numbers) {
        for (const double number : numbers) rows_.number(number);
    }

    RowWriter rows_;
};

}  // namespace carom
