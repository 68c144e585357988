#include "carom/engine/step/narrow_phase/pieces.hpp"

#include "carom/engine/step/tuning.hpp"
#include "carom/geometry/query.hpp"
#include "carom/geometry/shapes/convex_triangle.hpp"
#include "carom/geometry/shapes/triangle.hpp"
#include "carom/math/large_array.hpp"

namespace carom::step {
namespace {

/// One side of a PosedPair.
struct Placed {
    const Proxy& proxy;
    Pose pose;   ///< of its body
    Pose frame;  ///< of its trees

    Placed(const PosedPair& shapes, Side side)
        : proxy(side == Side::a ? shapes.a : shapes.b),
          pose(side == Side::a ? Pose{{}, shapes.rotation_a}
                               : Pose{shapes.center_b(), shapes.rotation_b}) {
        if (proxy.concave) frame = composed(pose, proxy.concave->pose);
    }

    [[nodiscard]] Piece part(const Proxy& shape, std::uint32_t item = 0) const {
        const Pose own = shape.placed(pose.position, pose.rotation);
        return {
            .proxy = &shape,
            .item = item,
            .is_whole = &shape == &proxy,
            .rounding = shape.rounding,
            .middle = shape.convex ? own.to_world(shape.convex->core().mass.center) : own.position,
            .pose = own,
            .face = shape.type == ShapeType::post    ? pose.rotation * unit(shape.pose.position)
                    : shape.type == ShapeType::plane ? pose.rotation * shape.axis
                                                     : Vec3{}};
    }

    [[nodiscard]] Piece triangle(const TriangleMesh& mesh, std::uint32_t item) const {
        const auto [first, second, third] = mesh.corners(item);
        const std::array corners{frame.to_world(first), frame.to_world(second),
                                 frame.to_world(third)};
        return {.proxy = &proxy,
                .mesh = &mesh,
                .item = item,
                .middle = (1.0 / 3) * (corners[0] + corners[1] + corners[2]),
                .corners = corners,
                .face = frame.rotation * unit(triangle_normal(second - first, third - first))};
    }

    [[nodiscard]] Piece piece(const Concave::Tree& tree, std::uint32_t item) const {
        return tree.mesh != nullptr ? triangle(*tree.mesh, item)
                                    : part(proxy.concave->parts[item], item);
    }

    /// A neighbour whose far corner is d from the edge, and falls away by h, makes a ridge of angle
    /// h / d. Under a body of size r there may be r / d more of them.
    void find_shelter(Piece& piece, double size, double flatness) const {
        if (!piece.is_triangle()) return;
        const TriangleMesh& mesh = *piece.mesh;
        const std::array<Vec3, 3> corners = mesh.corners(piece.item);
        const Vec3 face = transpose_times(frame.rotation, piece.face);
        std::array<bool, 2> sheltered{true, true};
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t edge = 3 * piece.item + corner;
            const std::uint32_t twin = mesh.next_on_edge(edge);
            if (twin == edge || mesh.next_on_edge(twin) != edge) return;
            const Vec3 from = corners[corner];
            const Vec3 to_apex = mesh.points()[mesh.edge_apex(twin)] - from;
            const double rise = dot(face, to_apex);
            bool& far_side = sheltered[rise > 0 ? 1 : 0];
            if (!far_side) continue;
            const Vec3 along = corners[(corner + 1) % 3] - from;
            const double base = length_squared(along);
            const double area = length_squared(cross(along, to_apex));  // d^2 times the base
            far_side = square(rise * size) * std::max(area, square(size) * base) * base <=
                       square(flatness * area);
        }
        piece.is_sheltered = sheltered;
    }
};

double squared_gap(const BoundingBox& a, const BoundingBox& b) {
    return length_squared(max_by_axis({}, max_by_axis(a.min - b.max, b.min - a.max)));
}

/// Visits the items whose `gap(box)`, squared, is within `limit`. Returns the least of the others.
template <class SquaredGap, class Visit>
double search_within(const BoxTree& tree, double limit, const SquaredGap& gap, const Visit& visit) {
    double past = infinity;
    const auto is_near = [&](const BoundingBox& box) {
        const double squared = gap(box);
        if (squared <= square(limit)) return true;
        past = std::min(past, squared);
        return false;
    };
    tree.for_each_where(is_near, visit);
    return std::sqrt(past);
}

/// Visits the items near a ball or a convex shape, and returns a lower bound on the other gaps. The
/// shape's core is bounded by a box along the tree's axes, and by one along its own.
template <class Visit>
double search_near_solid(const BoxTree& tree, const Pose& frame, const Piece& solid, double limit,
                         const Visit& visit) {
    const double reach = limit + solid.rounding;
    if (solid.is_point()) {
        const Vec3 middle = frame.to_local(solid.middle);
        const auto gap = [&](const BoundingBox& box) { return squared_gap(box, {middle, middle}); };
        return search_within(tree, reach, gap, visit) - solid.rounding;
    }
    const Convex& convex = *solid.proxy->convex;
    const BoundingBox whole = convex.bounding_box(relative(frame, solid.pose));
    const Vec3 inward = min_by_axis(half_size_of(whole), solid.rounding * Vec3{1, 1, 1});
    const BoundingBox around{whole.min + inward, whole.max - inward};
    const Pose in_core = relative(solid.pose, frame);
    const Mat3 spread{magnitudes(in_core.rotation.x), magnitudes(in_core.rotation.y),
                      magnitudes(in_core.rotation.z)};
    const Vec3 shift = in_core.position - convex.core().center;
    const Vec3 half = convex.core().half_size;
    const auto gap = [&](const BoundingBox& box) {
        if (const double squared = squared_gap(box, around); squared > square(reach))
            return squared;
        const Vec3 apart = magnitudes(in_core.rotation * center_of(box) + shift);
        return length_squared(max_by_axis({}, apart - spread * half_size_of(box) - half));
    };
    return search_within(tree, reach, gap, visit) - solid.rounding;
}

/// The same for a piece of wall, which is side b.
template <class Visit>
double search_near_wall(const BoxTree& tree, const Pose& frame, const Proxy& wall,
                        const PosedPair& shapes, double limit, const Visit& visit) {
    const bool is_plane = wall.type == ShapeType::plane;
    const Vec3 across = transpose_times(frame.rotation, shapes.axis_b());
    double beyond = infinity;
    const auto is_near = [&](const BoundingBox& box) {
        const Vec3 half = half_size_of(box);
        const double gap =
            gap_of_bounds(is_plane ? reach_along(half, across) : length(half), wall,
                          shapes.rotation_b, shapes.offset - frame.to_world(center_of(box)))
                .width;
        if (gap > limit) beyond = std::min(beyond, gap);
        return gap <= limit;
    };
    tree.for_each_where(is_near, visit);
    return beyond;
}

}  // namespace

bool passes_through(const Piece& piece, Vec3 point, double margin) {
    if (piece.is_triangle())
        return std::abs(dot(piece.face, point - piece.corners[0])) <= margin &&
               piece.lies_under(point, margin);
    if (!piece.proxy->convex) return length(point - piece.middle) <= piece.rounding + margin;
    const Convex& convex = *piece.proxy->convex;
    return distance(convex, piece.pose, core_of_ball(convex.dimensions()), {point},
                    {.limit = margin})
               .distance <= margin;
}

[[gnu::flatten]] bool Piece::lies_under(Vec3 point, double margin) const {
    Vec3 from = corners[2];
    for (const Vec3 to : corners) {
        const double outside = dot(cross(to - from, face), point - from);
        if (outside > 0 && square(outside) > square(margin) * length_squared(to - from))
            return false;
        from = to;
    }
    // Past the tip of a sliver, all three edges are near for a long way.
    return overlap(grown(box_around(corners), margin),
                   grown({point, point}, std::abs(dot(face, point - corners[0]))));
}

void Piece::find_outline(Vec3 direction, Outline& outline) const {
    if (!is_triangle()) {
        if (proxy->convex) return outline.find(*proxy->convex, pose, direction);
        outline.points.assign(1, pose.position);
        outline.normal = direction;
        return;
    }
    const double facing = dot(face, direction);
    outline.points.assign(corners.begin(), corners.end());
    outline.normal = facing < 0 ? -face : face;
    if (facing < 0) std::swap(outline.points[0], outline.points[1]);
    if (std::abs(facing) >= tuning::steep_side) return;

    const auto drop_hindmost = [&] {
        outline.points.erase(std::ranges::min_element(
            outline.points, {}, [&](Vec3 corner) { return dot(corner, direction); }));
    };
    drop_hindmost();
    const Vec3 across = tangential(direction, unit(outline.points[1] - outline.points[0]));
    outline.normal = unit(across);
    if (length(across) < tuning::steep_side) drop_hindmost();
}

Piece moved(const Piece& piece, const PosedPair& shapes, Side side) {
    const Placed placed(shapes, side);
    return piece.is_triangle() ? placed.triangle(*piece.mesh, piece.item)
                               : placed.part(*piece.proxy, piece.item);
}

const Proxy& proxy_of(const Piece& piece, Side side) {
    if (!piece.is_triangle()) return *piece.proxy;
    struct StandIn {
        ConvexTriangle triangle;
        Proxy proxy{.type = ShapeType::convex, .is_turned = true, .convex = triangle.convex()};
    };
    thread_local std::array<StandIn, 2> stand_ins;
    auto& [triangle, proxy] = stand_ins[static_cast<std::size_t>(side)];

    // From one of its corners, so that rounding follows its size and not that of the mesh.
    const auto [first, second, third] = piece.mesh->corners(piece.item);
    const Pose& frame = piece.proxy->concave->pose;
    triangle.set({Vec3{}, second - first, third - first});
    proxy.pose = {frame.to_world(first), frame.rotation};
    proxy.radius = piece.proxy->radius;
    proxy.size = piece.proxy->size;
    return proxy;
}

PosedPair narrowed(const PosedPair& shapes, const Piece& a, const Piece& b) {
    return {proxy_of(a, Side::a), shapes.rotation_a, proxy_of(b, Side::b), shapes.rotation_b,
            shapes.offset};
}

bool is_buried(const PosedPair& shapes, Side side, const Piece& piece, Vec3 point, Vec3 outward,
               double flush) {
    const Placed placed(shapes, side);
    if (!placed.proxy.concave) return false;
    const Concave& concave = *placed.proxy.concave;
    if (concave.arc) {
        const Vec3 onward = (piece.item == 1 ? 1 : -1) * cross(unit_z, piece.face);
        return dot(onward, outward) * shapes.size() > flush;
    }
    const double margin = tuning::noisy_gap * shapes.size();
    const Vec3 local = placed.frame.to_local(point);
    bool is_hidden = false;
    for (const Concave::Tree& tree : concave.trees) {
        tree.boxes->for_each_in(grown({local, local}, margin), [&](std::uint32_t item) {
            if (is_hidden || (tree.mesh == piece.mesh && item == piece.item)) return;
            const Piece other = placed.piece(tree, item);
            is_hidden = other.reach_along(outward) - dot(point, outward) > flush &&
                        passes_through(other, point, margin);
        });
    }
    return is_hidden;
}

double NearPieces::find(const PosedPair& shapes, double limit, double flatness) {
    limit_ = limit;
    flatness_ = flatness;
    beyond_ = infinity;
    of_a_.clear();
    of_b_.clear();
    couples_.clear();
    const Placed second(shapes, Side::b);
    if (shapes.b.type == ShapeType::concave) {
        if (!shapes.a.concave) {
            of_a_.push_back(Placed(shapes, Side::a).part(shapes.a));
            find_near_last(shapes, Side::b);
            return beyond_;
        }
        for (const Concave::Tree& of_a : shapes.a.concave->trees) {
            for (const Concave::Tree& of_b : shapes.b.concave->trees)
                find_in_trees(shapes, of_a, of_b);
        }
        return beyond_;
    }
    of_b_.push_back(second.part(shapes.b));
    find_near_last(shapes, Side::a);
    if (shapes.b.type != ShapeType::arc) return beyond_;
    for (std::uint32_t end = 1; end < shapes.b.concave->parts.size(); ++end) {
        of_b_.push_back(second.part(shapes.b.concave->parts[end], end));
        find_near_last(shapes, Side::a);
    }
    return beyond_;
}

[[gnu::flatten]] void NearPieces::find_near_last(const PosedPair& shapes, Side side) {
    const Placed placed(shapes, side);
    std::vector<Piece>& pieces = side == Side::a ? of_a_ : of_b_;
    const Piece& other = (side == Side::a ? of_b_ : of_a_).back();
    const auto add = [&](const Piece& piece) {
        placed.find_shelter(pieces.emplace_back(piece), shapes.size(), flatness_);
        couples_.push_back({static_cast<std::uint32_t>(of_a_.size() - 1),
                            static_cast<std::uint32_t>(of_b_.size() - 1)});
    };
    if (!placed.proxy.concave) {
        const double gap =
            gap_of_bounds(shapes.a.radius, *other.proxy, shapes.rotation_b, shapes.offset).width;
        if (gap <= limit_) return add(placed.part(shapes.a));
        beyond_ = std::min(beyond_, gap);
        return;
    }
    const ShapeType type = other.proxy->type;
    for (const Concave::Tree& tree : placed.proxy.concave->trees) {
        // A large mesh is not in the cache, so its triangles are sent for before they are needed.
        items_.clear();
        const auto visit = [&](std::uint32_t item) {
            items_.push_back(item);
            if (tree.mesh != nullptr) prefetch(&tree.mesh->triangles()[item]);
        };
        const double beyond =
            type == ShapeType::ball || type == ShapeType::convex
                ? search_near_solid(*tree.boxes, placed.frame, other, limit_, visit)
                : search_near_wall(*tree.boxes, placed.frame, *other.proxy, shapes, limit_, visit);
        beyond_ = std::min(beyond_, beyond);
        for (const std::uint32_t item : items_) add(placed.piece(tree, item));
    }
}

[[gnu::flatten]] void NearPieces::find_in_trees(const PosedPair& shapes, const Concave::Tree& first,
                                                const Concave::Tree& second) {
    const Placed a(shapes, Side::a);
    const Placed b(shapes, Side::b);
    const Pose b_in_a = relative(a.frame, b.frame);
    const Pose a_in_b = relative(b.frame, a.frame);
    const std::size_t start = couples_.size();
    double past = infinity;
    first.boxes->nearest_pairs_first(
        *second.boxes,
        [&](const BoundingBox& of_a, const BoundingBox& of_b) {
            double squared = squared_gap(of_a, placed(of_b, b_in_a));
            if (squared <= square(limit_))
                squared = std::max(squared, squared_gap(of_b, placed(of_a, a_in_b)));
            if (squared > square(limit_)) past = std::min(past, squared);
            return squared;
        },
        [&](std::uint32_t of_a, std::uint32_t of_b) {
            couples_.push_back({of_a, of_b});
            return square(limit_);
        },
        square(limit_));
    beyond_ = std::min(beyond_, std::sqrt(past));

    // Each item becomes one piece, however many couples it is in.
    const std::span<Couple> found = std::span(couples_).subspan(start);
    const auto make_pieces = [&](std::uint32_t Couple::*member, const Placed& placed,
                                 const Concave::Tree& tree, std::vector<Piece>& pieces) {
        places_.resize(std::max(places_.size(), tree.boxes->nodes().size() / 2 + 1));
        const std::size_t first_new = pieces.size();
        for (Couple& couple : found) {
            const std::uint32_t item = couple.*member;
            std::uint32_t& place = places_[item];
            if (place < first_new || place >= pieces.size() || pieces[place].item != item) {
                place = static_cast<std::uint32_t>(pieces.size());
                placed.find_shelter(pieces.emplace_back(placed.piece(tree, item)), shapes.size(),
                                    flatness_);
            }
            couple.*member = place;
        }
    };
    make_pieces(&Couple::a, a, first, of_a_);
    make_pieces(&Couple::b, b, second, of_b_);

    // Two triangles with no ridge between them touch only where their neighbours do.
    const auto has_no_ridge = [](const Piece& piece) {
        return piece.is_sheltered[0] && (piece.is_sheltered[1] || piece.is_one_sided());
    };
    const auto is_idle = [&](Couple couple) {
        return has_no_ridge(of_a_[couple.a]) && has_no_ridge(of_b_[couple.b]);
    };
    couples_.resize(start + (std::remove_if(found.begin(), found.end(), is_idle) - found.begin()));
}

}  // namespace carom::step
