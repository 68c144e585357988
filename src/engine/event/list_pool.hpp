#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "carom/math/large_array.hpp"

namespace carom::event {

/// Many short lists of indices in one array. A list is known by its handle, which changes when it
/// outgrows its place.
///
/// Past its end, up to a whole number of `group`s, a list is padded with a value of its owner's
/// choosing, so that vector code can read whole groups.
class ListPool {
public:
    using Handle = std::uint32_t;
    static constexpr std::uint32_t group = 8;

    /// Forgets all lists, and expects `count` of about this capacity.
    void reset(std::size_t count, std::uint32_t capacity) {
        words_.clear();
        words_.reserve(count * (header + capacity) * 3 / 2);
        free_.clear();
    }

    Handle create(std::uint32_t capacity, std::uint32_t padding) {
        const std::uint32_t groups = std::max(1U, (capacity + group - 1) / group);
        auto list = static_cast<Handle>(words_.size());
        if (groups < free_.size() && free_[groups] != none) {
            list = std::exchange(free_[groups], words_[free_[groups]]);
        } else {
            words_.resize(words_.size() + header + groups * group);
        }
        words_[list] = 0;
        words_[list + 1] = groups * group;
        std::fill_n(&words_[list + header], groups * group, padding);
        return list;
    }

    [[nodiscard]] std::span<const std::uint32_t> operator[](Handle list) const {
        return {words_.data() + list + header, words_[list]};
    }

    [[nodiscard]] const void* address(Handle list) const { return words_.data() + list; }

    void add(Handle& list, std::uint32_t item, std::uint32_t padding) {
        if (words_[list] == words_[list + 1]) grow(list, padding);
        words_[list + header + words_[list]++] = item;
    }

    /// The item must be in the list. The last one takes its place.
    void remove(Handle list, std::uint32_t item, std::uint32_t padding) {
        std::uint32_t* items = &words_[list + header];
        // A sum over the whole capacity vectorises, and has no branch to mispredict.
        std::uint32_t place = 0;
        const std::uint32_t capacity = words_[list + 1];
        for (std::uint32_t i = 0; i < capacity; ++i) place += items[i] == item ? i : 0;
        const std::uint32_t last = --words_[list];
        items[place] = items[last];
        items[last] = padding;
    }

    void assign(Handle& list, std::span<const std::uint32_t> items, std::uint32_t padding) {
        while (items.size() > words_[list + 1]) grow(list, padding);
        std::uint32_t* first = &words_[list + header];
        std::fill(std::copy(items.begin(), items.end(), first), first + words_[list + 1], padding);
        words_[list] = static_cast<std::uint32_t>(items.size());
    }

private:
    static constexpr std::uint32_t header = 2;  ///< the size and the capacity
    static constexpr Handle none = ~Handle{0};

    void grow(Handle& list, std::uint32_t padding) {
        const std::uint32_t capacity = words_[list + 1];
        const Handle larger = create(capacity + capacity / 3 + 1, padding);
        words_[larger] = words_[list];
        std::copy_n(&words_[list + header], words_[list], &words_[larger + header]);
        if (free_.size() <= capacity / group) free_.resize(capacity / group + 1, none);
        words_[list] = std::exchange(free_[capacity / group], list);
        list = larger;
    }

    LargeArray<std::uint32_t> words_;
    std::vector<Handle> free_;  ///< chains of vacated places, by their number of groups
};

}  // namespace carom::event
