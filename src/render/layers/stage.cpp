#include "carom/render/layers/stage.hpp"

#include <numeric>

namespace carom::render {
namespace {

// In pixels to a page unit: those of a PNG and of a GIF at their natural sizes.
constexpr double still_resolution = 2;
constexpr double coarse_resolution = 1;

}  // namespace

Stage::Stage(const PageLayout& layout, const Frame& frame)
    : layout_(layout), is_deep_(layout.scene().dimensions() == 3 && !layout.scene().table) {
    for (const auto& [slot, state] : frame.bodies) {
        const BodyPainter painter = layout.painter(slot, state, frame.time);
        if (painter.is_in_view()) actors_.push_back({slot, &state, painter});
    }
    std::stable_sort(actors_.begin(), actors_.end(), [](const Actor& a, const Actor& b) {
        return a.painter.center().depth < b.painter.center().depth;
    });
    for (const Actor& actor : actors_) {
        Piece::add_those_of(actor.painter, pieces_);
        slots_.resize(pieces_.size(), actor.slot);
    }

    const auto count = static_cast<std::uint32_t>(pieces_.size());
    const auto relief_of = [this](std::uint32_t piece) { return pieces_[piece].relief(); };
    const Rectangle& window = layout.camera().window;
    if (is_deep_) {
        const bool is_still = !layout.options().is_animation();
        buffer_.emplace(window, is_still ? still_resolution : coarse_resolution);
        order_ = paint_order(count, relief_of, *buffer_);
        return;
    }
    order_.items.resize(count);
    std::iota(order_.items.begin(), order_.items.end(), 0);
    if (!layout.has_labels()) return;
    buffer_.emplace(window, coarse_resolution);
    for (const std::uint32_t piece : order_.items) buffer_->draw(relief_of(piece), piece);
}

/// Faces that do not show are left out, but a hidden body stays, for those who edit an SVG.
void Stage::add_bodies(std::vector<Group>& groups) const {
    std::optional<std::size_t> slot;
    for (const std::uint32_t piece : order_.items) {
        if (pieces_[piece].is_face() && !order_.shows[piece]) continue;
        if (slot != slots_[piece]) groups.push_back({"body", layout_.id_of(slots_[piece])});
        slot = slots_[piece];
        pieces_[piece].paint(groups.back().marks);
    }
    for (const auto& [piece, region] : order_.patches) {
        groups.push_back({"patch", layout_.id_of(slots_[piece]), {}, region});
        pieces_[piece].paint(groups.back().marks);
    }
}

bool Stage::backs(const Spot& spot) const {
    if (!is_deep_) return false;
    const DepthBuffer::Cell cell = depths()->at(spot.at);
    return cell.item != DepthBuffer::nothing && cell.depth < spot.depth;
}

Path Stage::region_backing(const BodyPainter& phantom) const {
    if (!is_deep_) return {};
    const DepthBuffer& buffer = *depths();
    std::vector<Piece> pieces;
    Piece::add_those_of(phantom, pieces);
    std::vector<std::size_t> pixels;
    for (const Piece& piece : pieces) {
        buffer.scan(piece.relief(), [&](std::size_t pixel, double depth) {
            if (buffer[pixel].item != DepthBuffer::nothing && buffer[pixel].depth < depth)
                pixels.push_back(pixel);
        });
    }
    return buffer.region(std::move(pixels));
}

const BodyPainter* Stage::body_at(Point point) const {
    const std::uint32_t piece = buffer_ ? buffer_->at(point).item : DepthBuffer::nothing;
    return piece == DepthBuffer::nothing ? nullptr : &pieces_[piece].body();
}

}  // namespace carom::render
