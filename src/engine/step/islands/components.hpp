#pragma once

#include <vector>

#include "carom/model/body.hpp"

namespace carom::step {

/// The connected components of some bodies, by union-find.
class Components {
public:
    void reset(BodyIndex body_count) { parents_.resize(body_count); }

    /// Makes a body a component of its own.
    void add(BodyIndex body) { parents_[body] = body; }

    void join(BodyIndex a, BodyIndex b) {
        a = root_of(a);
        b = root_of(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// The same for all bodies of a component, and one of them.
    BodyIndex root_of(BodyIndex body) {
        while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
        return body;
    }

private:
    std::vector<BodyIndex> parents_;
};

}  // namespace carom::step
