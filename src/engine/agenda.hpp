#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "carom/model/action.hpp"
#include "carom/model/settings.hpp"

namespace carom {

/// Which actions are still to come. A timed one happens at its time; one that waits for rest, only
/// after all that are listed before it.
class Agenda {
public:
    explicit Agenda(std::span<const Action> actions) : actions_(actions), done_(actions.size()) {
        for (std::size_t index = 0; index < actions.size(); ++index) {
            if (actions[index].at != until_rest) timed_.push_back(index);
        }
        std::stable_sort(timed_.begin(), timed_.end(), [&](std::size_t a, std::size_t b) {
            return actions[a].at < actions[b].at;
        });
    }

    [[nodiscard]] std::size_t first_pending() const { return first_pending_; }
    [[nodiscard]] bool is_empty() const { return first_pending_ == actions_.size(); }
    [[nodiscard]] bool awaits_rest() const {
        return !is_empty() && actions_[first_pending_].at == until_rest;
    }
    [[nodiscard]] double next_time() const {
        return timed_done_ < timed_.size() ? actions_[timed_[timed_done_]].at : infinity;
    }

    const Action& take(bool at_rest) {
        const std::size_t index = at_rest ? first_pending_ : timed_[timed_done_++];
        done_[index] = true;
        while (!is_empty() && done_[first_pending_]) ++first_pending_;
        return actions_[index];
    }

private:
    std::span<const Action> actions_;
    std::vector<bool> done_;
    std::vector<std::size_t> timed_;
    std::size_t timed_done_ = 0;
    std::size_t first_pending_ = 0;
};

}  // namespace carom
