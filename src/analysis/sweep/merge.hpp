#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/io/output/row_writer.hpp"

namespace carom {

/// Writes the rows of a sweep's shards in the order of their runs, which gives the bytes of the
/// unsharded sweep. Throws InputError, naming the runs, if any are missing or doubled, and if the
/// files are not of one sweep or not in the `expected` format.
void merge_shards(const std::vector<std::string>& paths, std::optional<Format> expected,
                  OutputFile& output);

}  // namespace carom
