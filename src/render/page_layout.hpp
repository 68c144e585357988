#pragma once

#include <string>
#include <vector>

#include "carom/render/bodies/pocket_places.hpp"
#include "carom/render/options.hpp"
#include "carom/render/run/recording.hpp"
#include "carom/render/scenery/scenery.hpp"

namespace carom::render {

inline constexpr Color dark_ink = rgb(0x252b35);
inline constexpr Color soft_ink = rgb(0x667085);

/// A recorded run, laid out on a page: what all its pictures and all their frames have in common.
class PageLayout {
public:
    /// From the footer to the line that explains speeds, forces and a second run.
    static constexpr double key_height = 20;

    /// The scene and the options must outlive it.
    PageLayout(const Scene& scene, Recording recording, std::optional<Overlay> overlay,
               const PictureOptions& options, const ImageLoader& load);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Recording& recording() const { return recording_; }
    [[nodiscard]] const std::optional<Overlay>& overlay() const { return overlay_; }
    [[nodiscard]] const PictureOptions& options() const { return options_; }
    [[nodiscard]] const BodyStyles& styles() const { return styles_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] const Scenery& scenery() const { return scenery_; }
    [[nodiscard]] Point size() const { return page_; }

    [[nodiscard]] const BodyKind& kind_of(std::size_t slot) const {
        return scene_.kind_of(recording_.bodies[slot]);
    }
    [[nodiscard]] std::string id_of(std::size_t slot) const {
        return scene_.bodies.ids[recording_.bodies[slot]];
    }
    [[nodiscard]] bool has_labels() const { return has_labels_; }

    /// The speed that gets the last of the speed colours. It is positive.
    [[nodiscard]] double top_speed() const { return top_speed_; }

    /// The width of the line of a frame's strongest force, which must not hide small bodies.
    [[nodiscard]] double widest_force() const { return widest_force_; }

    /// For marks on the scenery, and around their text.
    [[nodiscard]] Color ink() const { return scenery_.is_dark ? white : dark_ink; }
    [[nodiscard]] Color halo() const {
        return scenery_.is_dark ? black.faded(0.5) : white.faded(0.85);
    }

    /// The colour of a body's path, which shows on the scenery whatever the body's own.
    [[nodiscard]] Color path_color(const BodyStyle& style) const;

    /// The paper with the title, the scale and the notes.
    [[nodiscard]] Drawing backdrop() const;

    /// The height on the page of the line that has the scale, the legend and the time.
    [[nodiscard]] double footer() const { return camera_.window.max.y + 16; }

    /// "1.5", or on a table "1.5 s".
    [[nodiscard]] std::string with_unit(const std::string& number, const char* unit) const {
        return scene_.table ? number + ' ' + unit : number;
    }

    /// Null unless the body lies in a pocket that is drawn.
    [[nodiscard]] const PocketPlace* pocket_place(std::size_t slot, const BodyState& state) const;

    /// A body that has dropped lies in its pocket, and in a still picture a game's balls show their
    /// numbers.
    [[nodiscard]] BodyPainter painter(std::size_t slot, const BodyState& state, double time) const;

    /// Whether bodies cast shadows; those of very many would merge.
    [[nodiscard]] bool has_shadows() const {
        return scenery_.floor && recording_.bodies.size() <= 500;
    }

private:
    void add_scale(Marks& marks) const;
    void add_axes(Marks& marks) const;

    const Scene& scene_;
    Recording recording_;
    std::optional<Overlay> overlay_;
    const PictureOptions& options_;
    BodyStyles styles_;
    PocketPlaces pocket_places_;
    bool has_labels_;
    double top_speed_;
    double widest_force_;
    Point page_;
    Camera camera_;
    Scenery scenery_;
};

}  // namespace carom::render
