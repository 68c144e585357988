#include "carom/engine/step/direct/block_cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>

namespace carom::step {
namespace {

/// The graph that is left as nodes are eliminated. Each thread keeps one, for its memory.
struct EliminationGraph {
    using Entry = std::pair<std::size_t, std::uint32_t>;  // a degree, and the node that had it

    std::vector<std::vector<std::uint32_t>> neighbours;  // each in ascending order
    std::vector<Entry> queue;                            // a heap, least first
    std::vector<std::uint32_t> merged;

    void reset(std::uint32_t nodes, std::span<const Elimination::Link> links) {
        if (neighbours.size() < nodes) neighbours.resize(nodes);
        for (std::uint32_t node = 0; node < nodes; ++node) neighbours[node].clear();
        for (const auto& [a, b] : links) {
            neighbours[a].push_back(b);
            neighbours[b].push_back(a);
        }
        queue.clear();
        for (std::uint32_t node = 0; node < nodes; ++node) {
            std::vector<std::uint32_t>& list = neighbours[node];
            std::ranges::sort(list);
            list.erase(std::unique(list.begin(), list.end()), list.end());
            enqueue(node);
        }
    }

    void enqueue(std::uint32_t node) {
        queue.emplace_back(neighbours[node].size(), node);
        std::ranges::push_heap(queue, std::greater{});
    }

    Entry dequeue() {
        std::ranges::pop_heap(queue, std::greater{});
        const Entry entry = queue.back();
        queue.pop_back();
        return entry;
    }

    /// Its neighbours all become neighbours of each other.
    void eliminate(std::uint32_t node) {
        for (const std::uint32_t other : neighbours[node]) {
            merged.clear();
            std::ranges::set_union(neighbours[other], neighbours[node], std::back_inserter(merged));
            std::erase_if(merged, [&](std::uint32_t one) { return one == node || one == other; });
            neighbours[other].swap(merged);
            enqueue(other);
        }
    }
};

/// The sum of the first `count` products of two rows.
inline double partial_dot(const double* a, const double* b, int count) {
    double sum = 0;
    for (int k = 0; k < count; ++k) sum += a[k] * b[k];
    return sum;
}

/// Solves L x = `values` in place. The diagonal of `lower` holds the reciprocals of L's.
template <int N>
void solve_lower(const double* lower, double* values) {
#pragma GCC unroll 6
    for (int i = 0; i < N; ++i)
        values[i] = (values[i] - partial_dot(lower + i * N, values, i)) * lower[i * N + i];
}

template <int N>
void factorize_diagonal(double* block) {
    for (int i = 0; i < N; ++i) {
        double* row = block + i * N;
        for (int j = 0; j < i; ++j)
            row[j] = (row[j] - partial_dot(row, block + j * N, j)) * block[j * N + j];
        // The identity keeps every pivot at 1 or more, but for rounding.
        row[i] = 1 / std::sqrt(std::max(1.0, row[i] - partial_dot(row, row, i)));
    }
}

/// target -= a b^T
template <int N>
void subtract_product(const double* __restrict a, const double* __restrict b,
                      double* __restrict target) {
    for (int i = 0; i < N; ++i) {
        for (int j = 0; j < N; ++j) target[i * N + j] -= partial_dot(a + i * N, b + j * N, N);
    }
}

}  // namespace

bool Elimination::plan(std::uint32_t nodes, std::span<const Link> links, double most_products) {
    constexpr std::uint32_t waiting = std::numeric_limits<std::uint32_t>::max();
    thread_local EliminationGraph graph;
    graph.reset(nodes, links);
    turns_.assign(nodes, waiting);
    starts_.assign(1, 0);
    rows_.clear();
    products_ = 0;
    while (starts_.size() <= nodes) {
        const auto [degree, node] = graph.dequeue();
        const std::vector<std::uint32_t>& below = graph.neighbours[node];
        if (turns_[node] != waiting || degree != below.size()) continue;
        products_ += static_cast<double>(degree + 1) * static_cast<double>(degree + 2) / 2;
        if (products_ > most_products) return false;

        turns_[node] = starts_.size() - 1;
        rows_.push_back(node);
        rows_.insert(rows_.end(), below.begin(), below.end());
        starts_.push_back(rows_.size());
        graph.eliminate(node);
    }
    for (std::uint32_t& row : rows_) row = turns_[row];
    for (std::uint32_t column = 0; column < nodes; ++column)
        std::sort(rows_.begin() + starts_[column], rows_.begin() + starts_[column + 1]);
    return true;
}

std::uint32_t Elimination::block_at(std::uint32_t row, std::uint32_t column) const {
    return std::lower_bound(rows_.begin() + starts_[column], rows_.begin() + starts_[column + 1],
                            row) -
           rows_.begin();
}

template <int N>
void factorize(const Elimination& order, std::span<double> blocks) {
    const auto block = [&](std::uint32_t index) { return &blocks[std::size_t{index} * N * N]; };
    for (std::uint32_t column = 0; column < order.size(); ++column) {
        const std::uint32_t diagonal = order.first_block(column);
        const std::uint32_t end = order.first_block(column + 1);
        factorize_diagonal<N>(block(diagonal));
        for (std::uint32_t below = diagonal + 1; below < end; ++below) {
            for (int i = 0; i < N; ++i) solve_lower<N>(block(diagonal), block(below) + i * N);
        }
        for (std::uint32_t upper = diagonal + 1; upper < end; ++upper) {
            std::uint32_t target = order.first_block(order.row_of(upper));
            for (std::uint32_t lower = upper; lower < end; ++lower) {
                while (order.row_of(target) != order.row_of(lower)) ++target;
                subtract_product<N>(block(lower), block(upper), block(target));
            }
        }
    }
}

template <int N>
void substitute(const Elimination& order, std::span<const double> blocks,
                std::span<double> values) {
    const auto block = [&](std::uint32_t index) { return &blocks[std::size_t{index} * N * N]; };
    for (std::uint32_t column = 0; column < order.size(); ++column) {
        double* own = &values[column * N];
        const std::uint32_t diagonal = order.first_block(column);
        solve_lower<N>(block(diagonal), own);
        for (std::uint32_t below = diagonal + 1; below < order.first_block(column + 1); ++below) {
            double* other = &values[order.row_of(below) * N];
            for (int i = 0; i < N; ++i) other[i] -= partial_dot(block(below) + i * N, own, N);
        }
    }
    for (std::uint32_t column = order.size(); column-- > 0;) {
        double* own = &values[column * N];
        const std::uint32_t diagonal = order.first_block(column);
        for (std::uint32_t below = diagonal + 1; below < order.first_block(column + 1); ++below) {
            const double* other = &values[order.row_of(below) * N];
            for (int i = 0; i < N; ++i) {
                for (int j = 0; j < N; ++j) own[j] -= block(below)[i * N + j] * other[i];
            }
        }
        for (int i = N; i-- > 0;) {
            own[i] *= block(diagonal)[i * N + i];
            for (int j = 0; j < i; ++j) own[j] -= block(diagonal)[i * N + j] * own[i];
        }
    }
}

template void factorize<3>(const Elimination&, std::span<double>);
template void factorize<6>(const Elimination&, std::span<double>);
template void substitute<3>(const Elimination&, std::span<const double>, std::span<double>);
template void substitute<6>(const Elimination&, std::span<const double>, std::span<double>);

}  // namespace carom::step
