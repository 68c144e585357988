#pragma once

#include <array>
#include <optional>

#include "carom/model/assembly/checker.hpp"
#include "carom/model/body.hpp"
#include "carom/model/scenario.hpp"
#include "carom/model/source.hpp"

namespace carom::assembly {

/// A body's keys, looked up through the specs that apply to it: from the top, its own, its
/// layout's, the defaults and the table's. It points at those specs and does not own them.
class BodyKeys {
public:
    /// These keys with `spec` laid over them.
    [[nodiscard]] BodyKeys under(const BodySpec& spec) const {
        BodyKeys keys = *this;
        keys.layers_.at(keys.count_++) = &spec;
        return keys;
    }

    /// The topmost spec that gives any of these keys, or an empty one. Keys that exclude each
    /// other, such as mass and density, are looked up together.
    template <class... Keys>
    [[nodiscard]] const BodySpec& topmost(Keys BodySpec::*... keys) const {
        for (int layer = count_ - 1; layer >= 0; --layer) {
            if (((layers_[layer]->*keys).has_value() || ...)) return *layers_[layer];
        }
        return nothing();
    }

    template <class Key>
    [[nodiscard]] const Key& find(Key BodySpec::*key) const {
        return topmost(key).*key;
    }

    /// A vector that `--set` gave in part is completed from the layers below.
    [[nodiscard]] VectorSpec vector(VectorSpec BodySpec::*key) const;

    [[nodiscard]] Vec3 scale(int dimensions) const;

    /// Absent if the body is not a ball. An evenly scaled sphere is one.
    [[nodiscard]] std::optional<double> ball_radius(int dimensions) const;

    [[nodiscard]] Material material() const;

    /// No turn at all, where it is left to chance.
    [[nodiscard]] Quaternion orientation() const;
    [[nodiscard]] RandomTurn random_turn(int dimensions) const;

    /// Each of its keys is looked up on its own.
    [[nodiscard]] MotionSpec motion() const;

private:
    static const BodySpec& nothing();

    std::array<const BodySpec*, 6> layers_{};
    int count_ = 0;
};

/// These take what is sound. A random orientation is no turn at all.
[[nodiscard]] Quaternion rotation_of(const OrientationSpec& orientation);
[[nodiscard]] Vec3 scale_by_axis(const VectorSpec& scale, int dimensions);

void check_orientation(Checker& check, const OrientationSpec& orientation, int dimensions,
                       const KeyPath& path);
/// Whether a negative factor of scale may stand for a mirror image.
enum class Mirroring : std::uint8_t { refused, allowed };

void check_scale(Checker& check, const VectorSpec& scale, int dimensions, const KeyPath& path,
                 Mirroring mirroring = Mirroring::refused);

/// Checks each key that one spec gives.
bool check_keys(Checker& check, const BodySpec& body, int dimensions, const KeyPath& path);

}  // namespace carom::assembly
