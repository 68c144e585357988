#pragma once

#include <vector>

#include "carom/model/body.hpp"

namespace carom::step {

/// The connected components of some bodies, by union-find.
class Components {
public:
    void reset(BodyIndex body_count) {
        parents_.resize(body_count);
        sizes_.resize(body_count);
    }

    /// Makes a body a component of its own.
    void add(BodyIndex body) {
        parents_[body] = body;
        sizes_[body] = 1;
    }

    void join(BodyIndex a, BodyIndex b) {
        a = root_of(a);
        b = root_of(b);
        if (a == b) return;
        parents_[std::max(a, b)] = std::min(a, b);
        sizes_[std::min(a, b)] = sizes_[a] + sizes_[b];
    }

    /// The same for all bodies of a component, and one of them.
    BodyIndex root_of(BodyIndex body) {
        while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
        return body;
    }

    [[nodiscard]] std::uint32_t size_of(BodyIndex root) const { return sizes_[root]; }

private:
    std::vector<BodyIndex> parents_;
    std::vector<std::uint32_t> sizes_;
};

}  // namespace carom::step
