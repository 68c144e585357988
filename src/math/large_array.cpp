#include "carom/math/large_array.hpp"

#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace carom {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t bytes) {
    return std::align_val_t{bytes >= huge_page ? huge_page : cache_line};
}

}  // namespace

void* allocate_large(std::size_t bytes) {
    void* memory = ::operator new(bytes, alignment_for(bytes));
#if defined(MADV_HUGEPAGE)
    if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);  // a hint; refusal is harmless
#endif
    return memory;
}

void release_large(void* memory, std::size_t bytes) {
    ::operator delete(memory, alignment_for(bytes));
}

}  // namespace carom
