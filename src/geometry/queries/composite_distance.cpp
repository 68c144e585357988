#include <algorithm>
#include <limits>
#include <utility>

#include "carom/geometry/composite_query.hpp"
#include "carom/geometry/queries/pieces.hpp"
#include "carom/geometry/shapes/polygon.hpp"

namespace carom {
namespace {

/// Lengths below this many roundings of the shapes' coordinates cannot be told from zero.
constexpr double composite_roundings = 256;

double extent_from_origin(const Composite& shape) {
    double extent = 0;
    for_each_piece_set(shape, [&](const PieceSet& pieces) {
        const BoundingBox& box = pieces.tree().bounds();
        extent = std::max({extent, largest_magnitude(box.min), largest_magnitude(box.max)});
    });
    return extent;
}

/// The radius of the largest ball about a point of a convex shape that the shape holds.
double room_within(const Convex& convex, Vec3 center) {
    static const Convex in_plane(shapes::Point{}, 2);
    static const Convex in_space(shapes::Point{}, 3);
    const Convex& point = convex.dimensions() == 2 ? in_plane : in_space;
    return std::max(0.0, -signed_distance(convex, {}, point, {center}).distance);
}

/// Looks for what of one shape, the guest, lies deepest in the solid of a mesh or an outline. If
/// balls of radii r and s about one point lie in the two, no move shorter than r + s parts them.
/// All is in the frame of the host, which is `a` of the result.
template <class Host>
class Immersion {
public:
    /// Only what is deeper than `depth` is of interest.
    Immersion(const Host& host, const Pose& guest_pose, double depth)
        : host_(host), pose_(guest_pose), depth_(depth) {}

    std::optional<Separation> deepest_of(const Composite& guest) && {
        guest.tree().for_each_where([&](const BoundingBox& box) { return is_near_host(box); },
                                    [&](std::uint32_t item) {
                                        const ConvexPart& part = guest.parts()[item];
                                        const Vec3 center = part.convex.mass_properties().center;
                                        sound(part.pose.to_world(center),
                                              [&] { return room_within(part.convex, center); });
                                    });
        for (std::size_t index = 0; index < guest.meshes().size(); ++index) {
            const TriangleMesh& mesh = *guest.meshes()[index];
            if (index < guest.inner_points().size()) {
                const Vec3 inner = guest.inner_points()[index];
                sound(inner, [&] { return length(mesh.nearest_point(inner) - inner); });
            }
            sound_surface(mesh);
        }
        return deepest_;
    }

private:
    [[nodiscard]] bool is_near_host(const BoundingBox& box) const {
        return overlap(placed(box, pose_), host_.tree().bounds());
    }

    template <class Radius>
    void sound(Vec3 guest_point, Radius radius) {
        const Vec3 point = pose_.to_world(guest_point);
        if (!host_.encloses(point)) return;
        const Vec3 surface = host_.nearest_point(point);
        const double depth = length(surface - point) + radius();
        if (depth <= depth_) return;
        depth_ = depth;
        const Vec3 way_out = surface != point ? unit(surface - point) : unit_x;
        deepest_ = {-depth, way_out, surface, surface - depth * way_out};
    }

    /// Depth changes no faster than place, so none in a box exceeds that of its middle by more than
    /// half its diagonal.
    void sound_surface(const TriangleMesh& mesh) {
        mesh.tree().nearest_first(
            [&](const BoundingBox& box) {
                if (!is_near_host(box)) return infinity;
                const Vec3 middle = pose_.to_world(center_of(box));
                const double reach = length(half_size_of(box));
                if (host_.encloses(middle)) {
                    return -length(host_.nearest_point(middle) - middle) - reach;
                }
                return gap_to_boxes(middle, reach) - reach;
            },
            [&](std::uint32_t triangle) {
                const auto [a, b, c] = mesh.corners(triangle);
                for (const Vec3 point : {a, b, c, (a + b + c) / 3})
                    sound(point, [] { return 0.0; });
                return -depth_;
            },
            -depth_);
    }

    /// No more than the distance to the host's surface; infinite if that is beyond `limit`.
    [[nodiscard]] double gap_to_boxes(Vec3 point, double limit) const {
        double least = infinity;
        host_.tree().nearest_first(
            [&](const BoundingBox& box) { return gap_between(box, point); },
            [&](std::uint32_t triangle) {
                least = std::min(least, gap_between(box_around(host_.corners(triangle)), point));
                return std::nextafter(least, -infinity);
            },
            limit);
        return least;
    }

    const Host& host_;
    Pose pose_;
    double depth_;
    std::optional<Separation> deepest_;
};

Separation in_world(Separation local, const Pose& frame) {
    local.normal = frame.rotation * local.normal;
    local.point_a = frame.to_world(local.point_a);
    local.point_b = frame.to_world(local.point_b);
    return local;
}

/// Works in the frame of a, so that rounding follows the shapes' size and not where they are.
class CompositeSearch {
public:
    CompositeSearch(const Composite& a, const Composite& b, const Pose& b_in_a,
                    const QueryOptions& options)
        : a_(a),
          b_(b),
          b_in_a_(b_in_a),
          options_(options),
          noise_(composite_roundings * epsilon * (extent_from_origin(a) + extent_from_origin(b))),
          limit_(std::max(options.limit, 0.0) + noise_) {}

    Separation nearest() && {
        search_pairs_of_pieces(
            a_, b_, limit_,
            [&](const BoundingBox& of_a, const BoundingBox& of_b) {
                const double gap = gap_between(of_a, of_b, b_in_a_);
                if (gap > limit_) least_passed_over_ = std::min(least_passed_over_, gap);
                return gap;
            },
            [&](ConvexPart of_a, ConvexPart of_b) {
                of_b.pose = composed(b_in_a_, of_b.pose);
                compare(std::move(of_a), std::move(of_b));
            });
        immerse(a_, b_, b_in_a_, [](const Separation& found) { return found; });
        immerse(b_, a_, relative(b_in_a_, {}), [&](const Separation& found) {
            return in_world({found.distance, -found.normal, found.point_b, found.point_a}, b_in_a_);
        });
        if (pieces_ && options_.trace != nullptr) static_cast<void>(between(*pieces_, options_));
        if (best_.distance > options_.limit) {
            best_.distance = std::min(best_.distance, least_passed_over_);
        }
        best_.iterations = iterations_;
        best_.converged = converged_;
        return best_;
    }

private:
    using Pieces = std::pair<ConvexPart, ConvexPart>;

    static Separation between(const Pieces& pieces, const QueryOptions& options) {
        const auto& [a, b] = pieces;
        return signed_distance(a.convex, a.pose, b.convex, b.pose, options);
    }

    /// How far the whole shapes overlap along a direction.
    [[nodiscard]] double overlap_along(Vec3 normal) const {
        const Vec3 of_b = b_in_a_.to_world(b_.support(transpose_times(b_in_a_.rotation, -normal)));
        return dot(normal, a_.support(normal) - of_b);
    }

    /// Pieces that touch edge to edge may be parted in ways that their neighbours bar. So among
    /// equals, the normal that suits the whole shapes best is taken.
    [[nodiscard]] bool is_better(const Separation& found) const {
        if (found.distance > 0 || std::abs(found.distance - best_.distance) > noise_) {
            return found.distance < best_.distance;
        }
        return best_.distance > 0 || (found.normal != best_.normal &&
                                      overlap_along(found.normal) < overlap_along(best_.normal));
    }

    void compare(ConvexPart of_a, ConvexPart of_b) {
        Pieces pieces{std::move(of_a), std::move(of_b)};
        const Separation found =
            between(pieces, {.limit = limit_, .tolerance = options_.tolerance});
        iterations_ += std::min(found.iterations, std::numeric_limits<int>::max() - iterations_);
        converged_ = converged_ && found.converged;
        if (found.distance > limit_) {  // only a bound, with no points
            least_passed_over_ = std::min(least_passed_over_, found.distance);
            return;
        }
        if (!is_better(found)) return;
        best_ = found;
        pieces_ = std::move(pieces);
        // Any pair that meets may be deeper. One that is apart must be nearer by more than
        // rounding, or parallel faces would be searched in full.
        limit_ = std::min(limit_, std::max(found.distance - noise_, noise_));
    }

    template <class InFrameOfA>
    void immerse(const Composite& host, const Composite& guest, const Pose& guest_pose,
                 InFrameOfA in_frame_of_a) {
        const auto immerse_in = [&](const auto& solid) {
            const double depth = std::max(-best_.distance, 0.0) + noise_;
            if (const auto found = Immersion(solid, guest_pose, depth).deepest_of(guest)) {
                best_ = in_frame_of_a(*found);
                pieces_.reset();
            }
        };
        for (std::size_t index = 0; index < host.inner_points().size(); ++index) {
            immerse_in(*host.meshes()[index]);
        }
        if (best_.distance > noise_) return;  // a polygon's pieces fill it, and none is touched
        for (const std::vector<Vec3>& outline : host.outlines()) immerse_in(OutlineSides(outline));
    }

    const Composite& a_;
    const Composite& b_;
    Pose b_in_a_;
    const QueryOptions& options_;
    double noise_;
    double limit_;  ///< pairs that are farther apart cannot change the answer
    double least_passed_over_ = infinity;
    Separation best_{infinity, unit_x};
    std::optional<Pieces> pieces_;  ///< that gave `best_`
    int iterations_ = 0;
    bool converged_ = true;
};

}  // namespace

Separation signed_distance(const Composite& a, const Pose& pose_a, const Composite& b,
                           const Pose& pose_b, const QueryOptions& options) {
    if (a.convex() != nullptr && b.convex() != nullptr) {
        return signed_distance(*a.convex(), pose_a, *b.convex(), pose_b, options);
    }
    const std::function<void(const TraceStep&)> trace_in_world = [&](const TraceStep& step) {
        std::array<Vec3, 4> on_a;
        std::array<Vec3, 4> on_b;
        const std::size_t count = step.on_a.size();
        for (std::size_t corner = 0; corner < count; ++corner) {
            on_a[corner] = pose_a.to_world(step.on_a[corner]);
            on_b[corner] = pose_a.to_world(step.on_b[corner]);
        }
        (*options.trace)({step.expanding, {on_a.data(), count}, {on_b.data(), count}});
    };
    const QueryOptions local{.limit = options.limit,
                             .tolerance = options.tolerance,
                             .trace = options.trace != nullptr ? &trace_in_world : nullptr};
    return in_world(CompositeSearch(a, b, relative(pose_a, pose_b), local).nearest(), pose_a);
}

bool intersects(const Composite& a, const Pose& pose_a, const Composite& b, const Pose& pose_b) {
    if (a.convex() != nullptr && b.convex() != nullptr) {
        return intersects(*a.convex(), pose_a, *b.convex(), pose_b);
    }
    return signed_distance(a, pose_a, b, pose_b, {.limit = 0}).distance <= 0;
}

}  // namespace carom
