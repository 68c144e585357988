#pragma once

#include <string>
#include <vector>

#include "carom/render/options.hpp"
#include "carom/render/run/recording.hpp"
#include "carom/render/scenery/scenery.hpp"

namespace carom::render {

inline constexpr Color dark_ink = rgb(0x252b35);
inline constexpr Color soft_ink = rgb(0x667085);

/// A recorded run, laid out on a page: what all its pictures and all their frames have in common.
class PageLayout {
public:
    /// The scene and the options must outlive it.
    PageLayout(const Scene& scene, Recording recording, const PictureOptions& options);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Recording& recording() const { return recording_; }
    [[nodiscard]] const PictureOptions& options() const { return options_; }
    [[nodiscard]] const BodyStyles& styles() const { return styles_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] const Scenery& scenery() const { return scenery_; }

    /// For marks on the scenery, and around their text.
    [[nodiscard]] Color ink() const { return scenery_.is_dark ? white : dark_ink; }
    [[nodiscard]] Color halo() const {
        return scenery_.is_dark ? black.faded(0.5) : white.faded(0.85);
    }

    /// The colour of a body's path, which shows on the scenery whatever the body's own.
    [[nodiscard]] Color path_color(const BodyStyle& style) const;

    /// The paper with the title, the scenery behind the bodies, the scale and the notes.
    [[nodiscard]] Drawing backdrop() const;

    /// The height on the page of the line that has the scale, the legend and the time.
    [[nodiscard]] double footer() const { return camera_.window.max.y + 16; }

    /// "1.5", or on a table "1.5 s".
    [[nodiscard]] std::string with_unit(const std::string& number, const char* unit) const {
        return scene_.table ? number + ' ' + unit : number;
    }

    /// Where a body is drawn: one that has dropped lies in the middle of its pocket, and in a still
    /// picture a game's balls show their numbers.
    [[nodiscard]] Pose pose(std::size_t slot, const BodyState& state) const;
    [[nodiscard]] std::vector<Pose> poses(const Frame& frame) const;

    [[nodiscard]] BodyPainter painter(std::size_t slot, const BodyState& state) const {
        return {styles_.of(slot), pose(slot, state), camera_};
    }

    /// Whether bodies cast shadows; those of very many would merge.
    [[nodiscard]] bool has_shadows() const {
        return scenery_.floor && recording_.bodies.size() <= 500;
    }

private:
    void add_scale(Marks& marks) const;
    void add_axes(Marks& marks) const;

    const Scene& scene_;
    Recording recording_;
    const PictureOptions& options_;
    BodyStyles styles_;
    Point page_;
    Camera camera_;
    Scenery scenery_;
};

}  // namespace carom::render
