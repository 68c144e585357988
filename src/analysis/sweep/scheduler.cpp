#include "carom/analysis/sweep/scheduler.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

namespace carom {
namespace {

/// A batch costs two locks and a write, some microseconds. It grows until it takes this long, which
/// makes that cost negligible and still delays no answer noticeably.
constexpr std::chrono::milliseconds batch_time{2};
constexpr std::size_t largest_batch = 256;

/// How far the others may get ahead of a slow run. It bounds the memory.
constexpr std::uint64_t batches_ahead_per_job = 256;

/// Workers take numbered batches of runs. Whoever finishes the batch that is due delivers it, and
/// any that were waiting for it.
class SweepScheduler {
public:
    SweepScheduler(Sweep& sweep, const SweepWorkforce& workforce,
                   const std::function<void(const RowBatch&)>& deliver)
        : sweep_(sweep), workforce_(workforce), deliver_(deliver) {}

    void run() {
        std::vector<std::thread> helpers;
        try {
            for (int job = 1; job < workforce_.jobs; ++job)
                helpers.emplace_back([this] { work(); });
        } catch (const std::system_error&) {
            // The system has no more threads to give; those that started will do.
        }
        work();
        for (std::thread& helper : helpers) helper.join();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    void work() {
        try {
            work_through_batches();
        } catch (...) {
            const std::lock_guard lock(output_mutex_);
            if (!failure_) failure_ = std::current_exception();
            stopped_ = true;
            room_.notify_all();
        }
    }

    void work_through_batches() {
        SweepWorker worker(sweep_, workforce_.perform, workforce_.threads);
        std::vector<RunOrder> orders(1);
        while (const std::optional<std::uint64_t> number = claim(orders)) {
            const auto start = std::chrono::steady_clock::now();
            RowBatch batch;
            for (const RunOrder& order : orders) {
                const std::string error = worker.append_row(order, batch.text);
                ++batch.rows;
                if (!error.empty() && batch.failures++ == 0) {
                    batch.first_failure = "run " + std::to_string(order.run) + ": " + error;
                }
            }
            const bool was_quick = std::chrono::steady_clock::now() - start < batch_time;
            orders.resize(was_quick ? std::min(2 * orders.size(), largest_batch)
                                    : (orders.size() + 1) / 2);
            hand_in(*number, std::move(batch));
        }
    }

    /// Fills `orders` as far as it can without waiting for more than one line of input.
    std::optional<std::uint64_t> claim(std::vector<RunOrder>& orders) {
        const std::lock_guard lock(queue_mutex_);
        std::size_t count = 0;
        while (!stopped_ && count < orders.size() &&
               sweep_.queue().next(orders[count], count == 0)) {
            ++count;
        }
        orders.resize(count);
        if (count == 0) return std::nullopt;
        return claimed_++;
    }

    void hand_in(std::uint64_t number, RowBatch batch) {
        std::unique_lock lock(output_mutex_);
        waiting_.emplace(number, std::move(batch));
        while (!waiting_.empty() && waiting_.begin()->first == delivered_) {
            deliver_(waiting_.extract(waiting_.begin()).mapped());
            ++delivered_;
            room_.notify_all();
        }
        const std::uint64_t most_waiting = batches_ahead_per_job * workforce_.jobs;
        room_.wait(lock, [&] { return stopped_ || waiting_.size() < most_waiting; });
    }

    Sweep& sweep_;
    const SweepWorkforce& workforce_;
    const std::function<void(const RowBatch&)>& deliver_;
    std::atomic<bool> stopped_ = false;

    std::mutex queue_mutex_;  ///< held while a line of input is awaited
    std::uint64_t claimed_ = 0;

    std::mutex output_mutex_;
    std::condition_variable room_;
    std::map<std::uint64_t, RowBatch> waiting_;
    std::uint64_t delivered_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void run_sweep(Sweep& sweep, const SweepWorkforce& workforce,
               const std::function<void(const RowBatch&)>& deliver) {
    SweepScheduler(sweep, workforce, deliver).run();
}

}  // namespace carom
