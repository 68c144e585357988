#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "carom/engine/observer.hpp"

namespace carom::event {

/// Puts the log in order of time. A row for balls of real stiffness bears the time at which they
/// met, but is complete only when they part, so later rows must wait for it.
class CollisionQueue {
public:
    void clear() { rows_.clear(); }
    [[nodiscard]] bool is_empty() const { return rows_.empty(); }

    void add(const Collision& row) {
        rows_.insert(std::ranges::upper_bound(rows_, row.time, {}, &Collision::time), row);
    }

    /// Hands over the rows up to a time, those of one impact and instant together.
    void flush(double until, Observer& observer, const Snapshot& state) {
        auto first = rows_.begin();
        while (first != rows_.end() && first->time <= until) {
            const auto last = std::find_if(first, rows_.end(), [&](const Collision& row) {
                return row.time != first->time || row.impact != first->impact;
            });
            observer.on_impact(std::span(first, last), state);
            first = last;
        }
        rows_.erase(rows_.begin(), first);
    }

private:
    std::vector<Collision> rows_;
};

}  // namespace carom::event
