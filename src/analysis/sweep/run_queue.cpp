#include "carom/analysis/sweep/run_queue.hpp"

namespace carom {

RunQueue::RunQueue(std::uint64_t grid_size, Shard shard, const std::optional<std::string>& inputs)
    : grid_size_(grid_size),
      shard_(shard),
      next_run_(shard.index),
      end_run_(inputs ? 0 : grid_size) {
    if (!inputs) return;
    inputs_ = open_inputs(*inputs);
    if (read_record(true)) first_ = {0, record_};
}

bool RunQueue::read_record(bool wait) {
    std::optional<InputRecord> record = inputs_ ? inputs_->next(wait) : std::nullopt;
    if (!record) return false;
    record_ = std::make_shared<const InputRecord>(std::move(*record));
    end_run_ += grid_size_;
    return true;
}

bool RunQueue::next(RunOrder& order, bool wait) {
    while (next_run_ >= end_run_) {
        if (!read_record(wait)) return false;
    }
    order = {next_run_, record_};
    next_run_ += shard_.count;
    return true;
}

std::vector<std::string> RunQueue::headings() const {
    return inputs_ ? inputs_->headings() : std::vector<std::string>{};
}

std::optional<std::uint64_t> RunQueue::size() const {
    if (inputs_ != nullptr) return std::nullopt;
    return (grid_size_ + shard_.count - 1 - shard_.index) / shard_.count;
}

}  // namespace carom
