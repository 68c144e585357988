#pragma once

#include <vector>

#include "carom/model/body.hpp"

namespace carom::assembly {

/// A set of bodies that costs nothing while it is empty.
class BodySet {
public:
    [[nodiscard]] bool contains(BodyIndex body) const {
        return body < flags_.size() && flags_[body];
    }

    void set(BodyIndex body, bool contained) {
        if (contained && body >= flags_.size()) flags_.resize(body + 1);
        if (body < flags_.size()) flags_[body] = contained;
    }

private:
    std::vector<bool> flags_;
};

}  // namespace carom::assembly
