#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "carom/render/bodies/body_style.hpp"

namespace carom::render {

/// A ball of pool, snooker or carom.
struct GameBall {
    Color color;
    int number = 0;       ///< 1 to 15 for a ball of pool
    bool dotted = false;  ///< a cue ball, whose dots show its spin
};

/// Whether the scene's balls are those of a game: on a table, in a numbered rack, or a cue ball
/// among pockets.
[[nodiscard]] bool is_game(const Scene& scene);

/// The ball that an id or a label names: "cue", "9", "ball-9", "pink", "red3".
[[nodiscard]] std::optional<GameBall> find_game_ball(std::string_view name, const Scene& scene);

/// The stripe, the spots behind the number, or the dots.
[[nodiscard]] std::vector<Decal> decals_of(const GameBall& ball);

/// Dots that show how a ball of this colour turns.
[[nodiscard]] std::vector<Decal> turning_dots(Color color, int dimensions);

}  // namespace carom::render
