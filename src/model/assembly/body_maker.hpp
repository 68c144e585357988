#pragma once

#include "carom/model/assembly/body_keys.hpp"
#include "carom/model/assembly/draft.hpp"

namespace carom::assembly {

/// One body, as the scene stores it.
struct Body {
    std::uint32_t kind = 0;
    std::uint32_t appearance = 0;
    Vec3 position;
    Vec3 velocity;
    Vec3 spin;
    Quaternion orientation;
    std::optional<WallIndex> pocket;
    bool sound = true;
    RandomTurn random_turn = RandomTurn::none;  ///< `store_body` draws it
};

/// The body that these keys, each sound on its own, describe. Its kind and appearance are added to
/// the scene.
[[nodiscard]] Body make_body(Draft& draft, const BodyKeys& keys, const KeyPath& path);

/// Stands in for a body whose keys are unsound, so that the others keep their indices.
[[nodiscard]] Body make_placeholder(Draft& draft);

/// These return an index into the scene's list, sharing an entry where they can.
[[nodiscard]] std::uint32_t add_kind(Draft& draft, const BodyKeys& keys, const KeyPath& path);
[[nodiscard]] std::uint32_t add_appearance(Scene& scene, const BodyKeys& keys);

/// Replaces the body at `index`, or appends one if that is the body count. The id is not touched.
void store_body(Draft& draft, BodyIndex index, const Body& body);

/// Fills out the arrays that `store_body` leaves short.
void finish_bodies(Bodies& bodies);

/// On a table a ball's centre is one radius above the cloth. Returns whether `written` agrees.
bool put_on_cloth(Checker& check, const VectorSpec& written, double radius, const KeyPath& path,
                  Vec3& position);

/// The same, but over a `full` table a ball may be in the air.
bool put_on_table(Draft& draft, const VectorSpec& written, double radius, const KeyPath& path,
                  Vec3& position);

/// On a table nothing moves up or down. Returns whether `velocity` agrees.
bool check_level(Draft& draft, Vec3 velocity, const KeyPath& path);

/// The area in 2D.
[[nodiscard]] double ball_volume(double radius, int dimensions);

}  // namespace carom::assembly
