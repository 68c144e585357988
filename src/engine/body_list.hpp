#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "carom/model/scene.hpp"

namespace carom {

/// Bodies in ascending order. Where they are all those of a scene, it takes no memory.
class BodyList {
public:
    explicit BodyList(BodyIndex count) : size_(count) {}
    explicit BodyList(std::vector<BodyIndex> listed)
        : size_(listed.size()), listed_(std::move(listed)) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] BodyIndex operator[](std::size_t place) const {
        return listed_.empty() ? static_cast<BodyIndex>(place) : listed_[place];
    }

    struct Iterator {
        const BodyList* list;
        std::size_t place;

        BodyIndex operator*() const { return (*list)[place]; }
        void operator++() { ++place; }
        friend bool operator==(const Iterator&, const Iterator&) = default;
    };

    [[nodiscard]] Iterator begin() const { return {this, 0}; }
    [[nodiscard]] Iterator end() const { return {this, size_}; }

private:
    std::size_t size_;
    std::vector<BodyIndex> listed_;
};

/// Whether a body has a row in the trajectory: it has appeared, and no sink has taken it.
[[nodiscard]] inline bool is_present(const Scene& scene, const BodyState& state) {
    return state.pocket ? !scene.walls[*state.pocket].is_sink() : state.motion != Motion::waiting;
}

}  // namespace carom
