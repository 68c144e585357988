#pragma once

#include <optional>
#include <vector>

#include "carom/render/bodies/paint_order.hpp"
#include "carom/render/bodies/pieces.hpp"
#include "carom/render/page_layout.hpp"

namespace carom::render {

/// The bodies of one frame that are in view, and what hides what.
class Stage {
public:
    struct Actor {
        std::size_t slot = 0;
        const BodyState* state = nullptr;
        BodyPainter painter;
    };

    /// Both must outlive it.
    Stage(const PageLayout& layout, const Frame& frame);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// From the farthest to the nearest, by their origins.
    [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }

    /// A group for each body, or several for one whose pieces interleave with others.
    void add_bodies(std::vector<Group>& groups) const;

    /// Null where bodies lie side by side: in 2D and on a table.
    [[nodiscard]] const DepthBuffer* depths() const { return is_deep_ ? &*buffer_ : nullptr; }

    /// Whether a body is painted here, and lies behind this spot.
    [[nodiscard]] bool backs(const Spot& spot) const;

    /// Where that holds for a body that is not on the stage; empty if nowhere.
    [[nodiscard]] Path region_backing(const BodyPainter& phantom) const;

    /// The body that shows at a point, or null. Only if the picture has labels.
    [[nodiscard]] const BodyPainter* body_at(Point point) const;

private:
    const PageLayout& layout_;
    bool is_deep_;
    std::vector<Actor> actors_;
    std::vector<Piece> pieces_;
    std::vector<std::size_t> slots_;  ///< by piece
    std::optional<DepthBuffer> buffer_;
    PaintOrder order_;
};

}  // namespace carom::render
