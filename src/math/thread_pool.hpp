#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <thread>
#include <vector>

namespace carom {

/// Shares short loops among a few threads. The caller works too, and never waits for a thread that
/// has not taken a task, so a busy machine costs little. Threads start when first needed.
///
/// Which thread runs a task is a matter of chance. Results stay the same for any number of threads
/// if the tasks of one loop touch different data.
class ThreadPool {
public:
    explicit ThreadPool(int threads) : size_(std::max(threads, 1)) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    [[nodiscard]] int size() const { return size_; }

    /// Calls `work(task, thread)` for every task below `count`, with `thread` below `size()`, and
    /// returns when all are done. An exception from a task is thrown here. Loops must not nest.
    template <class Work>
    void run(std::size_t count, const Work& work) {
        if (size_ == 1 || count < 2) {
            for (std::size_t task = 0; task < count; ++task) work(task, 0);
            return;
        }
        share(static_cast<std::uint32_t>(count), &work,
              [](const void* context, std::size_t task, int thread) {
                  (*static_cast<const Work*>(context))(task, thread);
              });
    }

    /// Calls `work(from, to, thread)` for ranges of `batch` indices that run up to `count`.
    template <class Work>
    void for_ranges(std::size_t count, std::size_t batch, const Work& work) {
        run((count + batch - 1) / batch, [&](std::size_t task, int thread) {
            work(task * batch, std::min(count, (task + 1) * batch), thread);
        });
    }

    /// Calls `work(index, thread)` for every index below `count`, `batch` of them to a task.
    template <class Work>
    void for_each(std::size_t count, std::size_t batch, const Work& work) {
        for_ranges(count, batch, [&](std::size_t from, std::size_t to, int thread) {
            for (std::size_t index = from; index < to; ++index) work(index, thread);
        });
    }

private:
    using Call = void (*)(const void* context, std::size_t task, int thread);

    void share(std::uint32_t count, const void* context, Call call);
    bool run_one(int thread);
    void serve(int thread);

    int size_;
    std::vector<std::thread> helpers_;

    // The loop in progress. Only a thread that holds one of its tasks may read these.
    const void* context_ = nullptr;
    Call call_ = nullptr;
    std::exception_ptr failure_;
    std::atomic<bool> failed_ = false;

    /// The tasks not yet taken: the first in the low half, one past the last in the high half. The
    /// caller takes from the front and helpers from the back, so data tends to stay in one cache.
    std::atomic<std::uint64_t> waiting_ = 0;
    std::atomic<std::uint32_t> unfinished_ = 0;
    std::atomic<std::uint32_t> bell_ = 0;  ///< changes with each loop; idle helpers sleep on it
    std::atomic<bool> closing_ = false;
};

}  // namespace carom
