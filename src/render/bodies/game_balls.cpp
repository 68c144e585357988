#include "carom/render/bodies/game_balls.hpp"

#include <charconv>

#include "carom/io/text/spelling.hpp"

namespace carom::render {
namespace {

constexpr Color ivory = rgb(0xfbf8ee);
constexpr Color snooker_red = rgb(0xc8161d);
constexpr int highest_number = 15;
constexpr BodyIndex most_game_balls = 22;  // snooker's

/// Of balls 1 to 8. The stripes, 9 to 15, repeat the first seven.
constexpr std::array pool_colors{rgb(0xf7c518), rgb(0x1c4fb8), rgb(0xd7261e), rgb(0x5b2c94),
                                 rgb(0xf47b16), rgb(0x0b7038), rgb(0x7d1a22), rgb(0x17171a)};

constexpr std::array<std::pair<std::string_view, Color>, 7> colored_balls{{
    {"red", snooker_red},
    {"yellow", rgb(0xf7cf1d)},
    {"green", rgb(0x0a5c2e)},
    {"brown", rgb(0x7a4318)},
    {"blue", rgb(0x1546c4)},
    {"pink", rgb(0xf78fae)},
    {"black", rgb(0x17171a)},
}};

std::vector<Decal> six_dots(double cosine, Color color) {
    std::vector<Decal> dots;
    for (const Vec3 axis : {unit_x, unit_y, unit_z, -unit_x, -unit_y, -unit_z}) {
        dots.push_back({axis, cosine, color});
    }
    return dots;
}

}  // namespace

bool is_game(const Scene& scene) {
    if (scene.table) return true;
    if (scene.body_count() > most_game_balls) return false;
    const auto has_label = [&scene](std::string_view label) {
        return std::any_of(scene.appearances.begin(), scene.appearances.end(),
                           [label](const Appearance& given) { return given.label == label; });
    };
    const bool has_pockets = std::any_of(scene.walls.begin(), scene.walls.end(),
                                         [](const Wall& wall) { return wall.is_pocket(); });
    return (has_label("1") && has_label("9")) || (has_pockets && scene.bodies.ids.find("cue"));
}

std::optional<GameBall> find_game_ball(std::string_view name, const Scene& scene) {
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const std::string_view word = name.substr(0, digits);
    const bool is_snooker = scene.table && scene.table->preset == TablePreset::snooker;
    if (same_word(word, "cue") || same_word(word, "cue ball") || same_word(word, "white")) {
        return GameBall{.color = ivory, .dotted = !is_snooker};
    }
    for (const auto& [color_name, color] : colored_balls) {
        if (same_word(word, color_name)) return GameBall{color};
    }

    int number = 0;
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    const bool is_numbered = word.empty() || same_word(word, "ball");
    if (!is_numbered || number < 1 || number > highest_number) return {};
    if (is_snooker) return GameBall{snooker_red};
    return GameBall{pool_colors[(number - 1) % pool_colors.size()], number};
}

/// A stripe is what two white caps leave of the ball's colour.
std::vector<Decal> decals_of(const GameBall& ball) {
    constexpr double dot_cosine = 0.982;
    constexpr double spot_cosine = 0.84;
    constexpr double stripe_cosine = 0.7;
    if (ball.dotted) return six_dots(dot_cosine, snooker_red);
    std::vector<Decal> decals;
    for (const double side : {1, -1}) {
        if (ball.number > 8) decals.push_back({side * unit_y, stripe_cosine, ivory});
        if (ball.number > 0) decals.push_back({side * unit_z, spot_cosine, ivory});
    }
    return decals;
}

std::vector<Decal> turning_dots(Color color, int dimensions) {
    constexpr double cosine = 0.975;
    const Color dot = mix(color, is_light(color) ? black : white, 0.6);
    if (dimensions == 3) return six_dots(cosine, dot);
    return {{unit(unit_x + unit_z), cosine, dot}, {unit(unit_x - unit_z), cosine, dot}};
}

}  // namespace carom::render
