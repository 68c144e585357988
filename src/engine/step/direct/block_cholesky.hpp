#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

/// Sparse Cholesky factorization by blocks, one block row to a body (George and Liu 1981).
///
/// A library's would order and sum as its version pleased, and the bits of a result would follow.
namespace carom::step {

/// The order in which to eliminate the nodes of a graph, and the blocks that this fills in.
class Elimination {
public:
    using Link = std::pair<std::uint32_t, std::uint32_t>;

    /// Orders by minimum degree. Gives up, and returns false, once a factorization would take more
    /// than `most_products` products of blocks.
    bool plan(std::uint32_t nodes, std::span<const Link> links, double most_products);

    [[nodiscard]] std::uint32_t size() const { return turns_.size(); }
    [[nodiscard]] std::uint32_t block_count() const { return rows_.size(); }
    [[nodiscard]] double products() const { return products_; }

    /// When a node is eliminated, which is its row and column.
    [[nodiscard]] std::uint32_t turn_of(std::uint32_t node) const { return turns_[node]; }

    /// The blocks of a column run from here to the next's: the diagonal one, then those below it.
    [[nodiscard]] std::uint32_t first_block(std::uint32_t column) const { return starts_[column]; }
    [[nodiscard]] std::uint32_t row_of(std::uint32_t block) const { return rows_[block]; }

    /// The block of two linked nodes' turns, with `row` the later.
    [[nodiscard]] std::uint32_t block_at(std::uint32_t row, std::uint32_t column) const;

private:
    std::vector<std::uint32_t> turns_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> rows_;
    double products_ = 0;
};

/// Factorizes, in place, a matrix that is the identity plus a positive semidefinite one. `blocks`
/// holds its lower triangle as `order` lays it out, each block N by N and stored by rows.
template <int N>
void factorize(const Elimination& order, std::span<double> blocks);

/// Replaces `values`, which has N numbers for each turn, with the solution that it is the
/// right-hand side of.
template <int N>
void substitute(const Elimination& order, std::span<const double> blocks, std::span<double> values);

}  // namespace carom::step
