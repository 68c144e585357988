#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "carom/analysis/sweep/scheduler.hpp"

namespace carom {

/// A sweep's table on its way to a file. Rows are added to FILE.partial, which outlives whatever
/// ends the program, and which becomes FILE when the last is in.
class PartialFile {
public:
    /// False for standard output, pipes and devices.
    [[nodiscard]] static bool suits(const std::string& path);

    [[nodiscard]] static std::string partial_path(const std::string& path);

    /// Opens and locks FILE.partial. Throws InputError if another sweep has it.
    explicit PartialFile(const std::string& path);
    PartialFile(const PartialFile&) = delete;
    PartialFile& operator=(const PartialFile&) = delete;
    ~PartialFile();

    /// Writes the header. Throws InputError rather than discard the rows of an earlier attempt.
    void start(const Sweep& sweep);

    /// Keeps the rows of an earlier attempt, finished or not, takes their runs from the sweep's
    /// queue and counts them. Throws InputError, changing nothing, if they are another sweep's.
    [[nodiscard]] RowBatch resume(Sweep& sweep);

    /// Throws RunError.
    void append(std::string_view text);
    void finish();

private:
    void drop_lost_blocks();
    [[nodiscard]] std::uint64_t size() const;
    [[noreturn]] void fail_to_write() const;

    std::string path_;  ///< with links followed
    std::string partial_;
    int descriptor_ = -1;
    bool is_finished_ = false;
};

}  // namespace carom
