#pragma once

#include <cstddef>
#include <vector>

namespace carom {

/// Memory aligned to a cache line. A large piece is aligned to a huge page and marked for them:
/// with a million bodies, most random reads otherwise miss the processor's table of pages.
[[nodiscard]] void* allocate_large(std::size_t bytes);
void release_large(void* memory, std::size_t bytes);

template <class Item>
struct LargeAllocator {
    using value_type = Item;

    LargeAllocator() = default;
    template <class Other>
    explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

    Item* allocate(std::size_t count) {
        return static_cast<Item*>(allocate_large(count * sizeof(Item)));
    }
    void deallocate(Item* items, std::size_t count) { release_large(items, count * sizeof(Item)); }

    friend bool operator==(const LargeAllocator&, const LargeAllocator&) = default;
};

/// A vector for arrays that grow with the number of bodies and are read at random.
template <class Item>
using LargeArray = std::vector<Item, LargeAllocator<Item>>;

inline constexpr std::size_t cache_line = 64;

/// Starts to load the cache line that holds `address`.
inline void prefetch(const void* address) {
    __builtin_prefetch(address);
    __asm__ __volatile__("");  // or g++ drops calls to functions that do nothing but prefetch
}

/// Starts to load all of a record.
template <class Record>
[[gnu::always_inline]] inline void prefetch_all(const Record& record) {
#pragma GCC unroll 32
    for (std::size_t offset = 0; offset < sizeof(Record); offset += cache_line) {
        prefetch(reinterpret_cast<const char*>(&record) + offset);
    }
}

}  // namespace carom
