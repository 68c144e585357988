#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "carom/io/text/text_source.hpp"

namespace carom {

/// The runs whose number is `index` modulo `count`.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

/// A run to be made.
struct RunOrder {
    std::uint64_t run = 0;
    std::string line{};           ///< of `--inputs`
    std::size_t line_number = 0;  ///< 0 without `--inputs`
};

/// The runs of one shard, in order. It holds one line of `--inputs` at a time.
class RunQueue {
public:
    /// With `inputs`, it waits for their first line.
    RunQueue(std::uint64_t grid_size, Shard shard, const std::optional<std::string>& inputs);

    /// Run 0, whichever shard it belongs to.
    [[nodiscard]] const RunOrder& first() const { return first_; }

    /// False at the end, or if a line has yet to arrive and the caller will not wait for it.
    bool next(RunOrder& order, bool wait);

    /// How many runs the shard has; unknown with `--inputs`.
    [[nodiscard]] std::optional<std::uint64_t> size() const;

private:
    bool read_line(bool wait);

    std::uint64_t grid_size_;
    Shard shard_;
    std::unique_ptr<TextSource> inputs_;
    std::uint64_t next_run_;
    std::uint64_t end_run_;  ///< of the lines read so far
    std::string line_;
    std::size_t line_number_ = 0;
    RunOrder first_;
};

}  // namespace carom
