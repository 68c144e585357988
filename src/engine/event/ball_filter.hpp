#pragma once

#include <span>
#include <vector>

#include "carom/model/body.hpp"

namespace carom::event {

/// Picks balls from a list without a branch, since which of them pass a test cannot be predicted.
class BallFilter {
public:
    /// In their order, and valid until the next call.
    template <class Test>
    std::span<const BodyIndex> keep(std::span<const BodyIndex> balls, const Test& passes) {
        if (kept_.size() < balls.size()) kept_.resize(balls.size());
        std::size_t count = 0;
        for (const BodyIndex ball : balls) {
            kept_[count] = ball;
            count += static_cast<std::size_t>(passes(ball));
        }
        return {kept_.data(), count};
    }

private:
    std::vector<BodyIndex> kept_;
};

}  // namespace carom::event
