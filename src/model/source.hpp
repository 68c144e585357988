#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "carom/geometry/space.hpp"
#include "carom/math/random.hpp"
#include "carom/model/body.hpp"

namespace carom {

/// What is left to chance about how a body is turned.
enum class RandomTurn : std::uint8_t { none, about_z, any };

/// A rotation drawn uniformly from those that `freedom` allows.
[[nodiscard]] Quaternion draw_turn(RandomTurn freedom, Random& random);

/// A layout whose bodies appear one by one. They are bodies of the scene from the start, with the
/// velocity, spin and orientation that they will appear with, and are `waiting` until then.
struct Source {
    BodyIndex first = 0;
    BodyIndex count = 0;      ///< of those in the scene
    std::uint64_t spent = 0;  ///< how many more appeared before this run
    double rate = 1;
    double start_time = 0;  ///< when the very first body is or was due

    /// The corners of its region. Both are its position, if it has that instead.
    Vec3 min;
    Vec3 max;
    bool has_region = false;

    // These say how its bodies were made, so that a final state can make the rest again.
    std::string id_prefix{};
    std::uint64_t first_number = 1;  ///< in the id of `first`
    RandomTurn random_turn = RandomTurn::none;
    std::optional<std::pair<double, double>> radii{};
    std::optional<double> density{};

    [[nodiscard]] BodyIndex end() const { return first + count; }
    [[nodiscard]] bool holds(BodyIndex body) const { return body >= first && body < end(); }

    /// The earliest time at which one of its bodies may appear.
    [[nodiscard]] double due_time(BodyIndex body) const {
        return start_time + static_cast<double>(spent + (body - first)) / rate;
    }

    /// A position for a body, drawn uniformly from those at which it lies within the region. Along
    /// an axis where it cannot, it is in the middle.
    [[nodiscard]] Vec3 draw_place(const BodyKind& kind, Quaternion orientation, const Space& space,
                                  Random& random) const;

    enum class Choice : std::uint8_t { size, turn, place };

    /// A body's random numbers follow from the seed and its id, which a final state keeps.
    [[nodiscard]] Random random(std::uint64_t seed, BodyIndex body, Choice choice) const;
};

}  // namespace carom
