#include "carom/geometry/broad_phase/grid_block.hpp"

#include <bit>

#include "carom/math/processor.hpp"

#if CAROM_HAS_AVX2
#include <immintrin.h>
#endif

namespace carom {
namespace {

/// Gathers items on the stack, so that a block can write all eight and then keep only its hits.
class Harvest {
public:
    explicit Harvest(std::vector<std::uint32_t>& items) : items_(items) {}

    std::uint32_t* room() {
        if (count_ + GridBlock::capacity > buffer_.size()) flush();
        return buffer_.data() + count_;
    }
    void keep(std::size_t count) { count_ += count; }
    void flush() {
        items_.insert(items_.end(), buffer_.begin(), buffer_.begin() + count_);
        count_ = 0;
    }

private:
    std::vector<std::uint32_t>& items_;
    std::array<std::uint32_t, 128> buffer_;
    std::size_t count_ = 0;
};

void search_blocks_plain(const GridBlock* blocks, std::span<const GridVisit> visits, float radius,
                         Harvest& harvest) {
    for (const GridVisit& visit : visits) {
        for (std::uint32_t at = visit.chain; at != 0; at = blocks[at].next) {
            const GridBlock& block = blocks[at];
            if (block.key != visit.key) continue;
            std::uint32_t* room = harvest.room();
            std::size_t hits = 0;
            for (std::uint32_t i = 0; i < block.count; ++i) {
                const float x = block.x[i] - visit.x;
                const float y = block.y[i] - visit.y;
                const float z = block.z[i] - visit.z;
                const float reach = block.radius[i] + radius;
                room[hits] = block.items[i];
                hits += x * x + y * y + z * z > reach * reach ? 0 : 1;
            }
            harvest.keep(hits);
        }
    }
}

#if CAROM_HAS_AVX2
/// For each set of eight lanes, its members' numbers, a byte each.
constexpr std::array<std::uint64_t, 256> lanes_in_set = [] {
    std::array<std::uint64_t, 256> table{};
    for (unsigned set = 0; set < 256; ++set) {
        for (unsigned lane = 8; lane-- > 0;) {
            if ((set >> lane & 1) != 0) table[set] = table[set] << 8 | lane;
        }
    }
    return table;
}();

CAROM_AVX2 void search_blocks_wide(const GridBlock* blocks, std::span<const GridVisit> visits,
                                   float radius, Harvest& harvest) {
    for (const GridVisit& visit : visits) {
        for (std::uint32_t at = visit.chain; at != 0; at = blocks[at].next) {
            const GridBlock& block = blocks[at];
            if (block.key != visit.key) continue;
            const __m256 x = _mm256_load_ps(block.x.data()) - visit.x;
            const __m256 y = _mm256_load_ps(block.y.data()) - visit.y;
            const __m256 z = _mm256_load_ps(block.z.data()) - visit.z;
            const __m256 reach = _mm256_load_ps(block.radius.data()) + radius;
            const __m256 meets = _mm256_cmp_ps(x * x + y * y + z * z, reach * reach, _CMP_NGT_UQ);
            const unsigned hits = _mm256_movemask_ps(meets) & ((1U << block.count) - 1);

            const __m256i order =
                _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<long long>(lanes_in_set[hits])));
            const __m256i items =
                _mm256_load_si256(reinterpret_cast<const __m256i*>(block.items.data()));
            _mm256_storeu_si256(reinterpret_cast<__m256i*>(harvest.room()),
                                _mm256_permutevar8x32_epi32(items, order));
            harvest.keep(std::popcount(hits));
        }
    }
}
#endif

}  // namespace

void search_blocks(const GridBlock* blocks, std::span<const GridVisit> visits, float radius,
                   std::vector<std::uint32_t>& items) {
    auto* search = search_blocks_plain;
#if CAROM_HAS_AVX2
    if (vectors_enabled()) search = search_blocks_wide;
#endif
    Harvest harvest(items);
    search(blocks, visits, radius, harvest);
    harvest.flush();
}

}  // namespace carom
