#include "carom/render/bodies/body_style.hpp"

#include <map>
#include <tuple>

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"
#include "carom/model/solid.hpp"
#include "carom/render/bodies/dice.hpp"
#include "carom/render/bodies/game_balls.hpp"

namespace carom::render {
namespace {

/// Neighbours differ in lightness as well as hue, for print and for colour-blind readers.
constexpr std::array body_colors{rgb(0x3b7dd8), rgb(0xf08c2e), rgb(0x2fa37c), rgb(0xd9485a),
                                 rgb(0x8a63c9), rgb(0xe6b82e), rgb(0x35aec9), rgb(0xd873b0),
                                 rgb(0x86b33e), rgb(0xa5714f)};
constexpr Color static_color = rgb(0x9aa3af);
constexpr Color smallest_color = rgb(0xcfe6f3);
constexpr Color largest_color = rgb(0x86aedd);

/// More balls than this are coloured by size, and not one by one.
constexpr std::size_t most_colored_balls = 40;

/// Up to this many bodies are labelled with their ids.
constexpr std::size_t most_labelled_bodies = 16;

/// The bodies that are meshes share this many triangles, but each has between the other two.
constexpr std::size_t shared_triangles = 100'000;
constexpr std::size_t fewest_triangles = 200;
constexpr std::size_t most_own_triangles = 20'000;

class BodyStyler {
public:
    BodyStyler(const Scene& scene, std::span<const BodyIndex> bodies,
               std::span<const BodyIndex> traced, const ImageLoader& load)
        : scene_(scene), traced_(traced), load_(load) {
        styles_.is_game = is_game(scene);
        for (const BodyIndex body : bodies) {
            const BodyKind& kind = scene.kind_of(body);
            if (!kind.is_ball() && kind.solid->composite) ++concave_count_;
            if (kind.is_static) continue;
            ++moving_count_;
            smallest_ = std::min(smallest_, kind.radius);
            largest_ = std::max(largest_, kind.radius);
            has_friction_ = has_friction_ || kind.material.friction.acts();
        }
        for (const Wall& wall : scene.walls) {
            has_friction_ = has_friction_ || (wall.friction && wall.friction->acts());
        }
        for (const BodyIndex body : bodies) add(body);
    }

    BodyStyles take() { return std::move(styles_); }

private:
    Appearance appearance_of(BodyIndex body) const {
        const std::vector<std::uint32_t>& indices = scene_.bodies.appearances;
        return indices.empty() ? Appearance{} : scene_.appearances[indices[body]];
    }

    void warn_once(const std::string& warning) {
        constexpr std::size_t most = 10;
        std::vector<std::string>& warnings = styles_.warnings;
        if (warnings.size() < most && std::count(warnings.begin(), warnings.end(), warning) == 0) {
            warnings.push_back(warning);
        }
    }

    Color automatic_color(BodyIndex body) {
        const BodyKind& kind = scene_.kind_of(body);
        if (kind.is_static) return static_color;
        if (moving_count_ <= most_colored_balls || !kind.is_ball())
            return body_colors[turn_++ % body_colors.size()];
        if (traced_.size() <= most_colored_balls &&
            std::binary_search(traced_.begin(), traced_.end(), body)) {
            return body_colors[1 + turn_++ % (body_colors.size() - 1)];  // any but the blue
        }
        return mix(smallest_color, largest_color,
                   largest_ > smallest_ ? (kind.radius - smallest_) / (largest_ - smallest_) : 0.6);
    }

    std::optional<Color> given_color(const std::string& text) {
        if (text.empty()) return {};
        const std::optional<Color> color = parse_color(text);
        if (!color) {
            warn_once(
                in_quotes(text) +
                " is not a colour, so a default is drawn; write a CSS name, #rrggbb or rgb()");
        }
        return color;
    }

    std::shared_ptr<const Image> given_image(const std::string& path) {
        if (path.empty()) return nullptr;
        const auto [place, is_new] = images_.try_emplace(path);
        try {
            if (is_new) place->second = std::make_shared<const Image>(load_(path));
        } catch (const InputError& error) {
            warn_once(std::string(error.what()) + "; its bodies are drawn in plain colour");
        }
        return place->second;
    }

    /// A game's rack numbers its balls by their labels, on a table or off one.
    std::optional<GameBall> game_ball_of(BodyIndex body, const Appearance& given) const {
        if (!styles_.is_game || !scene_.kind_of(body).is_ball()) return {};
        const std::optional<GameBall> labelled = find_game_ball(given.label, scene_);
        return labelled ? labelled : find_game_ball(scene_.bodies.ids[body], scene_);
    }

    BodyStyle shape_of(const BodyKind& kind) {
        if (kind.is_ball()) return shape_style(kind, scene_.dimensions());
        const auto [place, is_new] = shapes_.try_emplace(kind.solid.get());
        if (is_new) {
            const std::size_t share = shared_triangles / std::max<std::size_t>(concave_count_, 1);
            place->second = shape_style(kind, scene_.dimensions(),
                                        std::clamp(share, fewest_triangles, most_own_triangles));
        }
        return place->second;
    }

    void add(BodyIndex body) {
        const BodyKind& kind = scene_.kind_of(body);
        const Appearance given = appearance_of(body);
        const std::optional<GameBall> ball = game_ball_of(body, given);
        const Color automatic = ball ? ball->color : automatic_color(body);
        const Color color = given_color(given.color).value_or(automatic);
        const std::shared_ptr<const Image> image = given_image(given.image);
        const std::string number =
            ball && ball->number > 0 && !image ? std::to_string(ball->number) : "";
        const bool spins = !scene_.bodies.spins.empty() && scene_.bodies.spins[body] != Vec3{};
        const bool can_turn = kind.is_ball() && (kind.is_static ? kind.drive && kind.drive->turns()
                                                                : spins || has_friction_);
        const bool dotted = !image && (ball ? ball->dotted : can_turn && !styles_.is_game);
        std::vector<Facet> pips = image ? std::vector<Facet>{} : pips_of(scene_, body, given.label);

        const auto [place, is_new] =
            indices_.try_emplace({scene_.bodies.kinds[body], hex_text(color), color.opacity, number,
                                  dotted || !pips.empty(), given.image},
                                 styles_.distinct.size());
        styles_.indices.push_back(place->second);
        if (is_new) {
            BodyStyle& style = styles_.distinct.emplace_back(shape_of(kind));
            style.pips = std::move(pips);
            style.color = color;
            style.number = number;
            style.image = image;
            if (ball && !image) style.decals = decals_of(*ball);
            if (!ball && dotted) style.decals = turning_dots(color, scene_.dimensions());
        }

        const bool shows_id = !ball && !image && scene_.body_count() <= most_labelled_bodies;
        const std::string label =
            given.label.empty() && shows_id ? scene_.bodies.ids[body] : given.label;
        styles_.labels.push_back(label == number ? "" : label);
    }

    const Scene& scene_;
    std::span<const BodyIndex> traced_;
    const ImageLoader& load_;
    std::size_t moving_count_ = 0;
    std::size_t concave_count_ = 0;
    double smallest_ = infinity;
    double largest_ = 0;
    bool has_friction_ = false;
    std::size_t turn_ = 0;
    std::map<const Solid*, BodyStyle> shapes_;
    std::map<std::string, std::shared_ptr<const Image>> images_;
    std::map<std::tuple<std::uint32_t, std::string, double, std::string, bool, std::string>,
             std::size_t>
        indices_;
    BodyStyles styles_;
};

}  // namespace

BodyStyles make_body_styles(const Scene& scene, std::span<const BodyIndex> bodies,
                            std::span<const BodyIndex> traced, const ImageLoader& load) {
    return BodyStyler(scene, bodies, traced, load).take();
}

}  // namespace carom::render
