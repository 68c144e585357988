#pragma once

#include <string>

#include "carom/io/query/pair_answer.hpp"

namespace carom {

/// Pairs drawn for OpenSCAD, each scaled to fill one cell of a grid.
class ScadDrawing {
public:
    /// Later pairs are only counted.
    static constexpr std::size_t most_pairs = 100;

    void add(const Json& id, const ShapePair& pair, const PairAnswer& answer);

    /// Says how many pairs were left out; empty if none was.
    [[nodiscard]] std::string note() const;

    [[nodiscard]] std::string text() const;

private:
    std::string cells_;
    std::size_t pairs_ = 0;
};

}  // namespace carom
