#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "carom/math/constants.hpp"
#include "carom/math/large_array.hpp"
#include "carom/model/body.hpp"

namespace carom::event {

/// At a `review` nothing happens, but a search for the next impact goes on.
enum class EventType : std::uint8_t { shell_exit, phase_end, ball, barrier, review };

/// The next thing that will happen to a ball, unless something disturbs it first.
class Event {
public:
    Event() = default;
    explicit Event(double when, EventType type = EventType::shell_exit, std::uint32_t target = 0,
                   std::uint32_t target_changes = 0)
        : time(when),
          details_(std::uint64_t{target_changes} << 32 | target << 3 |
                   static_cast<unsigned>(type)) {}

    double time = infinity;

    [[nodiscard]] EventType type() const { return static_cast<EventType>(details_ & 7); }

    /// The other ball, or the barrier.
    [[nodiscard]] std::uint32_t target() const { return static_cast<std::uint32_t>(details_) >> 3; }

    /// The other ball's count of changes when this was predicted.
    [[nodiscard]] std::uint32_t target_changes() const { return details_ >> 32; }

    /// `other` if it is earlier than this. Which it is cannot be guessed, so there is no branch.
    [[nodiscard]] Event or_earlier(const Event& other) const {
        const std::uint64_t mask = 0 - static_cast<std::uint64_t>(other.time < time);
        Event earlier(std::min(time, other.time));
        earlier.details_ = (other.details_ & mask) | (details_ & ~mask);
        return earlier;
    }

private:
    std::uint64_t details_ = 0;  ///< packed, so that an event passes in two registers
};

/// Ordered by time, then by ball. No two balls tie, so the order does not depend on the container.
struct CalendarEntry {
    double time = infinity;
    BodyIndex ball = 0;

    friend bool operator<(const CalendarEntry& a, const CalendarEntry& b) {
        return a.time < b.time || (a.time == b.time && a.ball < b.ball);
    }
};

/// Holds one event for each ball, and yields them in order at a constant cost each.
///
/// The near future is cut into buckets, which are only lists of balls until their turn comes to be
/// sorted. What falls in a bucket that is sorted already, or past the last, goes to a heap. When
/// the heap has been busy, the buckets are laid out afresh to fit the pending events, whatever
/// the units of time. Nothing is ever removed: an entry that no longer matches its ball's event is
/// skipped.
class Calendar {
public:
    void reset(BodyIndex count);

    [[nodiscard]] const Event& event_of(BodyIndex ball) const { return events_[ball]; }

    /// Replaces the ball's event.
    void schedule(BodyIndex ball, const Event& event) {
        const bool filed = events_[ball].time == event.time;
        events_[ball] = event;
        if (!filed && event.time < infinity) file({event.time, ball});
    }

    /// The earliest event's time and ball; the time is infinite if there is none.
    [[nodiscard]] CalendarEntry next() {
        while (true) {
            if (sorted_.size() - front_ <= lookahead) refill();
            const bool from_heap = !heap_.empty() && heap_.front() < sorted_[front_];
            const CalendarEntry first = from_heap ? heap_.front() : sorted_[front_];
            if (first.time == infinity || events_[first.ball].time == first.time) return first;
            if (from_heap) {
                pop_heap();
            } else {
                ++front_;
            }
        }
    }

    /// The balls of events that are likely to come next, in order, for prefetching.
    static constexpr std::size_t lookahead = 8;
    [[nodiscard]] std::span<const CalendarEntry> upcoming() const {
        return {sorted_.data() + front_, sorted_.size() - front_};
    }

    /// Removes a ball's event and returns it.
    Event take(BodyIndex ball) {
        const Event event = events_[ball];
        events_[ball].time = infinity;
        if (sorted_[front_].ball == ball && sorted_[front_].time == event.time) ++front_;
        return event;
    }

private:
    /// A bucket is a chain of chunks, each a cache line: a link to the last, and then balls.
    static constexpr std::uint32_t chunk_size = 16;

    [[nodiscard]] double place_of(double time) const { return (time - start_) * buckets_per_time_; }

    void file(CalendarEntry entry) {
        const double place = place_of(entry.time);
        if (place >= first_open_ && place < bucket_count_) {
            std::uint32_t& tail = tails_[static_cast<std::size_t>(place)];
            if (tail % chunk_size == 0) tail = add_chunk(tail);
            chunks_[tail++] = entry.ball;
        } else {
            push_heap(entry);
        }
    }

    std::uint32_t add_chunk(std::uint32_t previous_tail);
    void push_heap(CalendarEntry entry);
    void pop_heap();
    void refill();
    void collect_bucket(std::size_t bucket);
    void sort_batch(std::size_t bucket);
    void lay_out();

    LargeArray<Event> events_;
    std::vector<CalendarEntry> sorted_;  ///< from `front_` on; it ends with an infinite time
    std::size_t front_ = 0;
    std::vector<CalendarEntry> heap_;
    std::size_t heap_pushes_ = 0;

    double start_ = 0;
    double buckets_per_time_ = 0;
    double bucket_count_ = 0;
    double first_open_ = 0;             ///< the first bucket that is not yet sorted
    std::vector<std::uint32_t> tails_;  ///< for each bucket, where its next ball goes; 0 if empty
    LargeArray<std::uint32_t> chunks_;
    std::uint32_t free_chunk_ = 0;

    std::vector<CalendarEntry> batch_;
    std::vector<std::uint32_t> bins_;
    std::vector<double> sample_;
};

}  // namespace carom::event
