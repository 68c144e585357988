#include "carom/math/thread_pool.hpp"

#include <utility>

#include "carom/math/processor.hpp"

namespace carom {
namespace {

/// Waking a thread takes longer than most loops, so a helper watches for this many pauses, a few
/// hundred microseconds, before it sleeps.
constexpr int patient_pauses = 8192;

void pause_briefly() {
#if CAROM_HAS_AVX2
    __builtin_ia32_pause();
#endif
}

}  // namespace

ThreadPool::~ThreadPool() {
    closing_ = true;
    ++bell_;
    bell_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::share(std::uint32_t count, const void* context, Call call) {
    while (helpers_.size() + 1 < std::min<std::size_t>(size_, count)) {
        helpers_.emplace_back(
            [this, thread = static_cast<int>(helpers_.size()) + 1] { serve(thread); });
    }
    context_ = context;
    call_ = call;
    unfinished_ = count;
    waiting_ = std::uint64_t{count} << 32;
    ++bell_;
    bell_.notify_all();

    while (run_one(0)) {
    }
    for (int pauses = 0; unfinished_ != 0; pauses = std::min(pauses + 1, patient_pauses)) {
        pauses < patient_pauses ? pause_briefly() : std::this_thread::yield();
    }
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

bool ThreadPool::run_one(int thread) {
    std::uint64_t waiting = waiting_;
    std::uint32_t task = 0;
    std::uint64_t rest = 0;
    do {
        const auto front = static_cast<std::uint32_t>(waiting);
        const auto back = static_cast<std::uint32_t>(waiting >> 32);
        if (front == back) return false;
        task = thread == 0 ? front : back - 1;
        rest = thread == 0 ? waiting + 1 : waiting - (std::uint64_t{1} << 32);
    } while (!waiting_.compare_exchange_weak(waiting, rest));

    try {
        call_(context_, task, thread);
    } catch (...) {
        if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    --unfinished_;
    return true;
}

void ThreadPool::serve(int thread) {
    while (true) {
        const std::uint32_t heard = bell_;
        if (closing_) return;
        while (run_one(thread)) {
        }
        for (int pauses = 0; pauses < patient_pauses && bell_ == heard; ++pauses) pause_briefly();
        bell_.wait(heard);
    }
}

}  // namespace carom
