#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "carom/model/body.hpp"

namespace carom::event {

/// Some of the balls, as a bit for each. Going through it passes over 64 absent ones at a time.
class BallSet {
public:
    /// Empties it, for a scene of so many balls.
    void reset(BodyIndex count) {
        words_.assign(count / 64 + 1, 0);
        size_ = 0;
    }

    [[nodiscard]] BodyIndex size() const { return size_; }
    [[nodiscard]] bool is_empty() const { return size_ == 0; }
    [[nodiscard]] bool holds(BodyIndex ball) const {
        return (words_[ball / 64] >> ball % 64 & 1) != 0;
    }

    void set(BodyIndex ball, bool is_in) {
        if (holds(ball) == is_in) return;
        words_[ball / 64] ^= std::uint64_t{1} << ball % 64;
        size_ = is_in ? size_ + 1 : size_ - 1;
    }

    /// In ascending order. `visit` may remove the ball that it is given.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t word = 0; word < words_.size(); ++word) {
            for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
                visit(static_cast<BodyIndex>(64 * word + std::countr_zero(bits)));
        }
    }

    /// The first ball after this one, going round from the last to the first. It must not be empty.
    [[nodiscard]] BodyIndex next_after(BodyIndex ball) const {
        std::size_t word = ball / 64;
        std::uint64_t bits = words_[word] & (~std::uint64_t{1} << ball % 64);
        while (bits == 0) {
            word = (word + 1) % words_.size();
            bits = words_[word];
        }
        return static_cast<BodyIndex>(64 * word + std::countr_zero(bits));
    }

private:
    std::vector<std::uint64_t> words_;
    BodyIndex size_ = 0;
};

}  // namespace carom::event
