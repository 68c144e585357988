#include "carom/model/assembly/probes.hpp"

#include <algorithm>
#include <numeric>

#include "carom/model/walls/wall_types.hpp"

namespace carom::assembly {
namespace {

/// Up to this many bodies or segments, testing each is quicker than a grid.
constexpr std::size_t most_without_grid = 48;

bool is_well_inside(const Table& table, Vec3 center, double margin) {
    return center.x >= margin && center.x <= table.length - margin && center.y >= margin &&
           center.y <= table.width - margin;
}

/// Walls repeat with a periodic box, so a body near its edge can lie on an image.
std::vector<Vec3> image_shifts(const Space& space, int axes) {
    std::vector<Vec3> shifts{Vec3{}};
    for (int axis = 0; axis < axes; ++axis) {
        if (space.period[axis] == 0) continue;
        Vec3 period;
        period[axis] = space.period[axis];
        for (const Vec3 shift : std::vector(shifts))
            shifts.insert(shifts.end(), {shift - period, shift + period});
    }
    return shifts;
}

}  // namespace

BroadPhase::BroadPhase(const Scene& scene, const BodySet& absent, const std::optional<Box>& region)
    : scene_(scene), centers_(scene_.body_count()) {
    if (scene_.body_count() <= most_without_grid) {
        all_.reserve(scene_.body_count());
        return;
    }
    Grid::Plan plan{.space = scene_.space};
    for (BodyIndex body = 0; body < scene_.body_count(); ++body) {
        const double radius = scene_.kind_of(body).radius;
        if (!absent.contains(body)) {
            plan.include(scene_.space.wrap(center_of(scene_, body)), radius);
        } else if (region) {
            plan.include(body % 2 == 0 ? region->min : region->max, radius);
        }
    }
    grid_.emplace().reset(plan);
}

void BroadPhase::insert(BodyIndex body) {
    centers_[body] = scene_.space.wrap(center_of(scene_, body));
    if (grid_) {
        grid_->insert(body, centers_[body], scene_.kind_of(body).radius);
    } else {
        all_.push_back(body);
    }
}

const std::vector<BodyIndex>& BroadPhase::near(BodyIndex body, double reach) {
    const Vec3 center = scene_.space.wrap(center_of(scene_, body));
    const double radius = scene_.kind_of(body).radius + reach;
    if (grid_) grid_->find_near(center, radius, all_);

    found_.clear();
    for (const BodyIndex other : all_) {
        const double apart = length_squared(scene_.space.shortest(center - centers_[other]));
        if (apart < square(radius + scene_.kind_of(other).radius)) found_.push_back(other);
    }
    std::sort(found_.begin(), found_.end());
    return found_;
}

WallProbe::WallProbe(const Scene& scene)
    : scene_(scene),
      only_table_walls_(scene_.table && !scene_.walls.empty() &&
                        scene_.walls.front().source == WallSource::table) {}

void WallProbe::move_walls(double elapsed) {
    if (std::exchange(elapsed_, elapsed) != elapsed &&
        !(moving_.others.empty() && moving_.segments.empty()))
        moving_ = {};
}

const std::vector<WallOverlap>& WallProbe::overlaps_of(BodyIndex body, double reach) {
    found_.clear();
    const Vec3 position = scene_.bodies.positions[body];
    const double radius = scene_.kind_of(body).radius;
    if (only_table_walls_ && is_well_inside(*scene_.table, position, radius + reach)) return found_;

    for (Pieces* pieces : {&fixed_, &moving_}) {
        if (!pieces->is_prepared) prepare(*pieces, pieces == &moving_);
        probe(*pieces, body, reach);
    }
    return found_;
}

std::optional<WallIndex> WallProbe::taker_of(BodyIndex body) const {
    for (WallIndex index = 0; index < scene_.walls.size(); ++index) {
        const Wall& wall = scene_.walls[index];
        if (!wall.is_pocket() || !collide(scene_.kind_of(body).material.named, wall.named))
            continue;
        if (takes(scene_, walls::wrapped_shape_at(wall, elapsed_, scene_.space),
                  center_of(scene_, body)))
            return index;
    }
    return std::nullopt;
}

void WallProbe::probe(Pieces& pieces, BodyIndex body, double reach) {
    if (pieces.grid) {
        pieces.grid->find_near(horizontal(center_of(scene_, body)),
                               scene_.kind_of(body).radius + reach, pieces.near);
        std::sort(pieces.near.begin(), pieces.near.end());
    }
    for (const auto& [shape, wall] : pieces.others) probe(shape, wall, body, reach);
    for (const std::uint32_t index : pieces.near) {
        const auto& [from, to, wall] = pieces.segments[index];
        probe(colliders::Segment{from, to}, wall, body, reach);
    }
}

void WallProbe::probe(const ColliderShape& shape, WallIndex wall, BodyIndex body, double reach) {
    const BodyKind& kind = scene_.kind_of(body);
    if (!collide(kind.material.named, scene_.walls[wall].named)) return;
    Overlap overlap = wall_overlap(scene_, body, shape, reach);
    if (scene_.balls_fly() && scene_.walls[wall].is_cushion()) {
        // The cushion is no upright wall, but an edge at the height of its nose.
        const double beside = std::max(kind.radius - overlap.depth, 0.0);
        const double above = scene_.bodies.positions[body].z - scene_.table->cushion.height;
        overlap.depth = kind.radius - length({beside, above, 0});
    }
    if (overlap.depth <= -reach) return;
    if (found_.empty() || found_.back().wall != wall) {
        found_.push_back({overlap, wall, is_one_sided(shape)});
    } else if (overlap.depth > found_.back().depth) {
        found_.back() = {overlap, wall, is_one_sided(shape)};
    }
}

void WallProbe::add_wall(Pieces& pieces, WallIndex wall) const {
    const WallShape shape = walls::wrapped_shape_at(scene_.walls[wall], elapsed_, scene_.space);
    const auto cut = [](const WallShape& whole, const walls::AddCollider& add) {
        std::visit([&](const auto& type) { walls::cut(type, add); }, whole);
    };
    const bool is_mesh = std::holds_alternative<walls::Mesh>(shape);
    const std::vector<Vec3> shifts = image_shifts(scene_.space, is_mesh ? 3 : 2);
    if (std::holds_alternative<walls::Polyline>(shape)) {
        return cut(shape, [&](const ColliderShape& piece) {
            const auto& segment = std::get<colliders::Segment>(piece);
            for (const Vec3 shift : shifts)
                pieces.segments.push_back({segment.from + shift, segment.to + shift, wall});
        });
    }
    const bool has_images = is_mesh || std::holds_alternative<walls::Arc>(shape);
    for (const Vec3 shift : std::span(shifts).first(has_images ? shifts.size() : 1)) {
        cut(walls::shifted(shape, shift),
            [&](const ColliderShape& piece) { pieces.others.emplace_back(piece, wall); });
    }
}

void WallProbe::prepare(Pieces& pieces, bool of_moving_walls) const {
    pieces.is_prepared = true;
    for (WallIndex wall = 0; wall < scene_.walls.size(); ++wall) {
        if (!scene_.walls[wall].is_nominal() && scene_.walls[wall].moves() == of_moving_walls)
            add_wall(pieces, wall);
    }
    const std::vector<Pieces::Segment>& segments = pieces.segments;
    if (segments.size() <= most_without_grid) {
        pieces.near.resize(segments.size());
        std::iota(pieces.near.begin(), pieces.near.end(), 0);
        return;
    }

    Grid::Plan plan{.space = {.dimensions = 2}};
    for (const auto& [from, to, wall] : segments)
        plan.include((from + to) / 2, length(to - from) / 2);
    const auto smallest = std::ranges::min_element(scene_.kinds, {}, &BodyKind::radius);
    plan.smallest_radius = std::max(plan.smallest_radius, smallest->radius);  // of the searches
    pieces.grid.emplace().reset(plan);
    for (std::uint32_t i = 0; i < segments.size(); ++i) {
        const auto& [from, to, wall] = segments[i];
        pieces.grid->insert(i, (from + to) / 2, length(to - from) / 2);
    }
}

}  // namespace carom::assembly
