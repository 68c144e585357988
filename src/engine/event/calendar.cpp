#include "carom/engine/event/calendar.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace carom::event {
namespace {

/// With fewer events pending than this, the heap alone is faster.
constexpr std::size_t least_for_buckets = 64;

/// The buckets span this many times the wait for a typical event, so that few fall past them.
constexpr double waits_spanned = 16;

/// How many pending events are looked at to judge their rate.
constexpr std::size_t sample_size = 256;

/// Insertion sort is quadratic in the events that share a bin, as simultaneous ones do.
constexpr std::uint32_t most_in_bin = 16;

constexpr auto later = [](const CalendarEntry& a, const CalendarEntry& b) { return b < a; };

}  // namespace

void Calendar::reset(BodyIndex count) {
    events_.assign(count, {});
    lay_out();
}

std::uint32_t Calendar::add_chunk(std::uint32_t previous_tail) {
    std::uint32_t chunk = free_chunk_;
    if (chunk != 0) {
        free_chunk_ = chunks_[chunk];
    } else {
        chunk = static_cast<std::uint32_t>(chunks_.size());
        chunks_.resize(chunks_.size() + chunk_size);
    }
    chunks_[chunk] = previous_tail;
    return chunk + 1;
}

void Calendar::push_heap(CalendarEntry entry) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), later);
    // Laying out costs a pass over the events, so it waits until that much has been wasted.
    if (++heap_pushes_ > events_.size() / 4 + least_for_buckets) lay_out();
}

void Calendar::pop_heap() {
    std::pop_heap(heap_.begin(), heap_.end(), later);
    heap_.pop_back();
}

void Calendar::refill() {
    if (first_open_ >= bucket_count_) return;
    sorted_.pop_back();
    sorted_.erase(sorted_.begin(), sorted_.begin() + static_cast<std::ptrdiff_t>(front_));
    front_ = 0;
    while (sorted_.size() < lookahead && first_open_ < bucket_count_) {
        const auto bucket = static_cast<std::size_t>(first_open_++);
        if (tails_[bucket] == 0) continue;
        collect_bucket(bucket);
        sort_batch(bucket);
    }
    sorted_.emplace_back();
}

/// Empties a bucket into `batch_`, less the balls whose events have moved elsewhere.
void Calendar::collect_bucket(std::size_t bucket) {
    const auto low = static_cast<double>(bucket);
    std::size_t count = 0;
    for (std::uint32_t tail = tails_[bucket]; tail != 0;) {
        const std::uint32_t chunk = (tail - 1) / chunk_size * chunk_size;
        if (batch_.size() < count + chunk_size) batch_.resize(count + chunk_size);
        for (std::uint32_t at = chunk + 1; at < tail; ++at) {
            const double time = events_[chunks_[at]].time;
            batch_[count] = {time, chunks_[at]};
            count += static_cast<std::size_t>(place_of(time) >= low) &
                     static_cast<std::size_t>(place_of(time) < low + 1);
        }
        tail = std::exchange(chunks_[chunk], std::exchange(free_chunk_, chunk));
    }
    batch_.resize(count);
}

/// Appends `batch_` to `sorted_`. A counting sort into narrow bins leaves little for insertion.
void Calendar::sort_batch(std::size_t bucket) {
    const std::size_t bin_count = 2 * batch_.size();
    const auto bin_of = [&](const CalendarEntry& entry) {
        const double share = place_of(entry.time) - static_cast<double>(bucket);
        return static_cast<std::uint32_t>(share * static_cast<double>(bin_count));
    };
    bins_.assign(bin_count + 2, 0);
    std::uint32_t fullest = 0;
    for (const CalendarEntry& entry : batch_) {
        fullest = std::max(fullest, ++bins_[bin_of(entry) + 1]);
    }
    std::partial_sum(bins_.begin(), bins_.end(), bins_.begin());
    sorted_.resize(sorted_.size() + batch_.size());
    const auto first = sorted_.end() - static_cast<std::ptrdiff_t>(batch_.size());
    for (const CalendarEntry& entry : batch_) first[bins_[bin_of(entry)]++] = entry;

    if (fullest > most_in_bin) {
        std::sort(first, sorted_.end());
        return;
    }
    for (auto next = first; next != sorted_.end(); ++next) {
        for (auto at = next; at != first && *at < at[-1]; --at) std::swap(*at, at[-1]);
    }
}

void Calendar::lay_out() {
    std::size_t pending = 0;
    start_ = infinity;
    sample_.clear();
    const std::size_t stride = events_.size() / sample_size + 1;
    for (const Event& event : events_) {
        if (event.time == infinity) continue;
        start_ = std::min(start_, event.time);
        if (pending++ % stride == 0 || pending < least_for_buckets) sample_.push_back(event.time);
    }

    bucket_count_ = buckets_per_time_ = first_open_ = 0;
    if (pending >= least_for_buckets) {
        const auto median = sample_.begin() + static_cast<std::ptrdiff_t>(sample_.size() / 2);
        std::nth_element(sample_.begin(), median, sample_.end());
        // Fuller buckets sort more cheaply, but catch more of the events that are predicted next.
        const double per_bucket = std::clamp(static_cast<double>(pending) / 128, 8.0, 128.0);
        const double rate = static_cast<double>(pending) / (per_bucket * (*median - start_));
        if (rate < infinity) {
            buckets_per_time_ = rate;
            bucket_count_ = std::floor(waits_spanned * static_cast<double>(pending) / per_bucket);
        }
    }
    tails_.assign(static_cast<std::size_t>(bucket_count_), 0);
    chunks_.assign(chunk_size, 0);  // chunk 0 stands for none
    free_chunk_ = 0;
    sorted_.assign(1, {});
    front_ = 0;
    heap_.clear();

    for (BodyIndex ball = 0; ball < events_.size(); ++ball) {
        heap_pushes_ = 0;
        if (events_[ball].time < infinity) file({events_[ball].time, ball});
    }
    heap_pushes_ = 0;
}

}  // namespace carom::event
