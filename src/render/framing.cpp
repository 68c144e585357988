#include "carom/render/framing.hpp"

#include <functional>

#include "carom/model/collider.hpp"
#include "carom/model/overloaded.hpp"
#include "carom/render/scenery/table.hpp"

namespace carom::render {
namespace {

/// Holds something that the picture must show.
struct BoundingSphere {
    Vec3 center;
    double radius = 0;
    double time = -infinity;  ///< when a moving body is there; -infinity for what is always there
};

using SphereVisitor = std::function<void(const BoundingSphere&)>;

constexpr Box empty_box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};

void include(Box& box, Vec3 center, double radius = 0) {
    const Vec3 reach{radius, radius, radius};
    box = {min_by_axis(box.min, center - reach), max_by_axis(box.max, center + reach)};
}

Box grown(const Box& box, double margin) {
    return {box.min - margin * Vec3{1, 1, 1}, box.max + margin * Vec3{1, 1, 1}};
}

Vec3 middle_of(const Box& box) { return (box.min + box.max) / 2; }

void visit_walls(const Scene& scene, double level, const SphereVisitor& visit) {
    for (const auto& box : {scene.bounds, scene.table ? table_box(*scene.table) : scene.bounds}) {
        if (!box) continue;
        for (const Vec3 corner : corners_of(*box)) visit({corner});
    }
    std::vector<Collider> pieces;
    add_wall_colliders(scene, pieces);
    const Overloaded occupy{[&](const colliders::Segment& segment) {
                                for (const Vec3 end : {segment.from, segment.to})
                                    visit({horizontal(end) + level * unit_z});
                            },
                            [&](const colliders::Circle& circle) {
                                visit({circle.center, circle.radius});
                            },
                            [&](const colliders::Pocket& pocket) {
                                visit({pocket.center, pocket.radius});
                            },
                            [](const colliders::Plane& /*see reach_planes*/) {},
                            [](const colliders::Sink&) {},
                            [](const colliders::Arc&) {},
                            [](const colliders::Mesh&) {},
                            [](const colliders::Jaw& /*is within its table*/) {},
                            [](const colliders::Ball&) { not_of_a_wall(); },
                            [](const colliders::ConvexPart&) { not_of_a_wall(); }};
    for (const Collider& piece : pieces) std::visit(occupy, piece.shape);
}

void visit_body(const BodyStyle& style, const BodyState& state, double time,
                const SphereVisitor& visit) {
    constexpr std::size_t most_ellipsoids = 16;
    if (state.velocity == Vec3{}) time = -infinity;
    if (style.ellipsoids.size() > most_ellipsoids && time > -infinity) {
        return visit({state.position, style.radius, time});
    }
    for (const auto& [center, radii] : style.ellipsoids) {
        visit({state.position + rotate(state.orientation, center), largest_magnitude(radii), time});
    }
}

void visit_all(const Scene& scene, const Recording& recording, const BodyStyles& styles,
               const SphereVisitor& visit) {
    const std::vector<BodyState>& first = recording.frames[0].states;
    visit_walls(scene, first.empty() ? 0 : first[0].position.z, visit);
    for (const Frame& frame : recording.frames) {
        for (std::size_t slot = 0; slot < frame.states.size(); ++slot) {
            visit_body(styles.of(slot), frame.states[slot], frame.time, visit);
        }
    }
    for (const auto& [slot, arcs] : recording.tracks) {
        const BodyStyle& style = styles.of(slot);
        for (const Arc& arc : arcs) {
            for (int eighths = 0; eighths <= 8; ++eighths) {
                const Arc rest = arc.part(eighths / 8.0, 1);
                visit({rest.from, style.shading == Shading::ball ? style.radius : 0, rest.start});
            }
        }
    }
}

/// What happens up to the last collision, with a margin. A ball that then flies off for a
/// thousand radii would shrink all that to a dot.
Box around_collisions(const Scene& scene, const Recording& recording, const BodyStyles& styles) {
    constexpr double margin_in_radii = 40;
    const double last = recording.collisions.back().collision.time;
    Box box = empty_box;
    double radius = 0;
    for (const RecordedCollision& recorded : recording.collisions)
        include(box, recorded.collision.point);
    visit_all(scene, recording, styles, [&](const BoundingSphere& place) {
        if (place.time > last) return;
        include(box, place.center, place.radius);
        radius = std::max(radius, place.radius);
    });
    for (const BodyStyle& style : styles.distinct) radius = std::max(radius, style.radius);
    return grown(box, std::max(length(box.max - box.min), margin_in_radii * radius));
}

/// Takes in the nearest point of each plane that is not far off.
void reach_planes(const Scene& scene, Box& box) {
    const Box before = box;
    for (const Wall& wall : scene.walls) {
        const auto* plane = std::get_if<walls::Plane>(&wall.shape);
        if (plane == nullptr) continue;
        Vec3 nearest;
        for (int axis = 0; axis < 3; ++axis) {
            nearest[axis] = (plane->normal[axis] > 0 ? before.min : before.max)[axis];
        }
        const double gap = dot(nearest - plane->point, plane->normal);
        if (gap > 0 && gap < 2 * length(before.max - before.min)) {
            include(box, nearest - gap * plane->normal);
        }
    }
}

bool has_upright_walls(const Scene& scene) {
    return std::any_of(scene.walls.begin(), scene.walls.end(), [](const Wall& wall) {
        return wall.source == WallSource::listed &&
               std::holds_alternative<walls::Polyline>(wall.shape);
    });
}

/// Seen at an angle, what is in a box fills less of the page than the box would.
Rectangle extent_of(const Scene& scene, const Recording& recording, const BodyStyles& styles,
                    const View& view, const Box& box, const Box& world_box) {
    const bool is_along_axis = largest_magnitude(view.z) == 1;
    Rectangle extent = is_along_axis ? frame_region(box, view).extent : Rectangle{};
    const auto see = [&](Vec3 point, double radius) {
        extent.include(on_page(view * (point - middle_of(box))), radius);
    };
    for (const Vec3 corner : plane_corners(scene, world_box, view)) see(corner, 0);
    if (!is_along_axis) {
        visit_all(scene, recording, styles, [&](const BoundingSphere& place) {
            see(min_by_axis(max_by_axis(place.center, box.min), box.max), place.radius);
        });
    }
    const bool is_a_dot = extent.size().x <= 0 && extent.size().y <= 0;
    if (is_a_dot || (!is_along_axis && !scene.bounds && has_upright_walls(scene))) {
        for (const Vec3 corner : corners_of(world_box)) see(corner, 0);
    }
    return extent;
}

}  // namespace

Framing frame_region(const Box& region, const View& view) {
    Framing framing{region};
    for (const Vec3 corner : corners_of(region)) {
        framing.extent.include(on_page(view * (corner - middle_of(region))));
    }
    return framing;
}

Framing frame_run(const Scene& scene, const Recording& recording, const BodyStyles& styles,
                  const View& view) {
    Box box = empty_box;
    visit_all(scene, recording, styles,
              [&](const BoundingSphere& place) { include(box, place.center, place.radius); });
    // A lone point has no size, and far from the origin rounding may have left a body none.
    box = grown(box, (box.min == box.max ? 1 : 0) + 64 * epsilon * largest_magnitude(box.min));

    bool is_cropped = false;
    if (!recording.collisions.empty() && !scene.bounds && !scene.table) {
        const Box limit = around_collisions(scene, recording, styles);
        const Box cut{max_by_axis(box.min, limit.min), min_by_axis(box.max, limit.max)};
        is_cropped = length(cut.max - cut.min) < length(box.max - box.min) / 2;
        if (is_cropped) box = cut;
    }
    reach_planes(scene, box);

    const Box world_box = grown(box, 0.06 * length(box.max - box.min));
    return {world_box, extent_of(scene, recording, styles, view, box, world_box), is_cropped};
}

}  // namespace carom::render
