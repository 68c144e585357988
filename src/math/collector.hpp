#pragma once

#include <span>
#include <vector>

#include "carom/math/thread_pool.hpp"

namespace carom {

/// Lists what a loop finds, in the order of the loop however its work is shared among threads.
template <class Item>
class Collector {
public:
    /// Calls `find(index, found)` for every index below `count`, `batch` of them to a task, and
    /// replaces `items` with all that it appends to `found`.
    template <class Find>
    void collect(ThreadPool& pool, std::size_t count, std::size_t batch, std::vector<Item>& items,
                 const Find& find) {
        const std::size_t tasks = (count + batch - 1) / batch;
        if (by_task_.size() < tasks) by_task_.resize(tasks);
        pool.for_ranges(count, batch, [&](std::size_t from, std::size_t to, int /*thread*/) {
            std::vector<Item> found = std::move(by_task_[from / batch]);  // off the shared line
            found.clear();
            for (std::size_t index = from; index < to; ++index) find(index, found);
            by_task_[from / batch] = std::move(found);
        });
        items.clear();
        for (const std::vector<Item>& found : std::span(by_task_).first(tasks))
            items.insert(items.end(), found.begin(), found.end());
    }

private:
    std::vector<std::vector<Item>> by_task_;
};

}  // namespace carom
