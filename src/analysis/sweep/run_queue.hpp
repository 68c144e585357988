#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "carom/analysis/sweep/inputs.hpp"

namespace carom {

/// The runs whose number is `index` modulo `count`.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

/// A run to be made.
struct RunOrder {
    std::uint64_t run = 0;
    std::shared_ptr<const InputRecord> record{};  ///< null without `--inputs`
};

/// The runs of one shard, in order. It holds one record of `--inputs` at a time.
class RunQueue {
public:
    /// With `inputs`, it waits for their first record.
    RunQueue(std::uint64_t grid_size, Shard shard, const std::optional<std::string>& inputs);

    /// Run 0, whichever shard it belongs to.
    [[nodiscard]] const RunOrder& first() const { return first_; }

    /// False at the end, or if a record has yet to arrive and the caller will not wait for it.
    bool next(RunOrder& order, bool wait);

    /// The paths in the header of `--inputs`, if they have one.
    [[nodiscard]] std::vector<std::string> headings() const;

    /// How many runs the shard has; unknown with `--inputs`.
    [[nodiscard]] std::optional<std::uint64_t> size() const;

private:
    bool read_record(bool wait);

    std::uint64_t grid_size_;
    Shard shard_;
    std::unique_ptr<SweepInputs> inputs_;
    std::uint64_t next_run_;
    std::uint64_t end_run_;  ///< of the records read so far
    std::shared_ptr<const InputRecord> record_;
    RunOrder first_;
};

}  // namespace carom
