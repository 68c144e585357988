#include "carom/analysis/sweep/run_queue.hpp"

#include "carom/io/text/spelling.hpp"

namespace carom {

RunQueue::RunQueue(std::uint64_t grid_size, Shard shard, const std::optional<std::string>& inputs)
    : grid_size_(grid_size),
      shard_(shard),
      next_run_(shard.index),
      end_run_(inputs ? 0 : grid_size) {
    if (!inputs) return;
    inputs_ = std::make_unique<TextSource>(*inputs);
    if (read_line(true)) first_ = {0, line_, line_number_};
}

bool RunQueue::read_line(bool wait) {
    while (inputs_ != nullptr && (wait || inputs_->has_line()) && inputs_->read_line(line_)) {
        const std::string_view text = without_spaces(line_);
        if (text.empty() || text.starts_with("//")) continue;
        line_number_ = inputs_->line_number();
        end_run_ += grid_size_;
        return true;
    }
    return false;
}

bool RunQueue::next(RunOrder& order, bool wait) {
    while (next_run_ >= end_run_) {
        if (!read_line(wait)) return false;
    }
    order.run = next_run_;
    order.line = line_;
    order.line_number = line_number_;
    next_run_ += shard_.count;
    return true;
}

std::optional<std::uint64_t> RunQueue::size() const {
    if (inputs_ != nullptr) return std::nullopt;
    return (grid_size_ + shard_.count - 1 - shard_.index) / shard_.count;
}

}  // namespace carom
