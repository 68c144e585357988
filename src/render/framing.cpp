#include "carom/render/framing.hpp"

#include <functional>

#include "carom/model/overloaded.hpp"
#include "carom/render/scenery/plane_patch.hpp"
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

constexpr Box no_box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};

void include(Box& box, Vec3 center, double radius = 0) {
    const Vec3 reach{radius, radius, radius};
    box = {min_by_axis(box.min, center - reach), max_by_axis(box.max, center + reach)};
}

Box grown(const Box& box, double margin) {
    return {box.min - margin * Vec3{1, 1, 1}, box.max + margin * Vec3{1, 1, 1}};
}

Vec3 middle_of(const Box& box) { return (box.min + box.max) / 2; }

/// After the start: those at which a wall is looked at. The steps are uneven, so that they cannot
/// all fall on one phase of an oscillation or a turn.
std::vector<double> times_to_see(const Wall& wall, const Scene& scene, const Recording& recording) {
    constexpr int count = 24;
    const double start = recording.frames.front().time - scene.settings.start_time;
    const double span = recording.frames.back().time - recording.frames.front().time;
    std::vector<double> times{start};
    for (int i = 1; wall.moves() && i <= count; ++i)
        times.push_back(start + span * std::sqrt(1.0 * i / count));
    return times;
}

void visit_mesh(const walls::Mesh& wall, const SphereVisitor& visit) {
    for (int i = 0; i < 27; ++i) {
        const std::array steps{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const Vec3 way{1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]};
        if (way == Vec3{}) continue;
        visit({wall.pose.to_world(wall.mesh->support(transpose_times(wall.pose.rotation, way)))});
    }
}

/// Those that have an end, save pockets. Upright ones are taken at the height `level`.
void visit_walls(const Scene& scene, const Recording& recording, double level,
                 const SphereVisitor& visit) {
    for (const auto& box : {scene.bounds, scene.table ? table_box(*scene.table) : scene.bounds}) {
        if (!box) continue;
        for (const Vec3 corner : corners_of(*box)) visit({corner});
    }
    const auto visit_line = [&](const Polyline& points) {
        for (const Vec3 point : points) visit({horizontal(point) + level * unit_z});
    };
    const Overloaded occupy{
        [&](const walls::Polyline& line) { visit_line(line.points); },
        [&](const walls::Arc& arc) {
            visit_line(arc_points(arc.center, arc.radius * unit_x, arc.radius * unit_y,
                                  arc.ends_deg[0], arc.ends_deg[1]));
        },
        [&](const walls::Circle& circle) {
            visit({circle.center, circle.radius});
        },
        [&](const walls::Mesh& mesh) { visit_mesh(mesh, visit); },
        [](const walls::Pocket& /*see visit_pockets*/) {},
        [](const walls::Plane& /*see reach_planes*/) {},
        [](const walls::Sink& /*likewise*/) {},
        [](const walls::Jaw& /*is within its table*/) {}};
    for (const Wall& wall : scene.walls) {
        for (const double t : times_to_see(wall, scene, recording))
            std::visit(occupy, wall.shape_at(t));
    }
}

/// Those that are smaller than all else, which is in `rest`. A larger one serves as a sink, and
/// shows only as far as the bodies reach it.
void visit_pockets(const Scene& scene, const Recording& recording, const Box& rest,
                   const SphereVisitor& visit) {
    for (const Wall& wall : scene.walls) {
        const auto* pocket = std::get_if<walls::Pocket>(&wall.shape);
        if (pocket == nullptr || wall.is_nominal()) continue;
        if (2 * pocket->radius > largest_magnitude(rest.max - rest.min) / 2) continue;
        for (const double t : times_to_see(wall, scene, recording))
            visit({std::get<walls::Pocket>(wall.shape_at(t)).center, pocket->radius});
    }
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

void visit_bodies(const Recording& recording, const BodyStyles& styles,
                  const SphereVisitor& visit) {
    for (const Frame& frame : recording.frames) {
        for (const auto& [slot, state] : frame.bodies)
            visit_body(styles.of(slot), state, frame.time, visit);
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

void visit_all(const Scene& scene, const Recording& recording, const BodyStyles& styles,
               const SphereVisitor& visit) {
    Box rest = no_box;
    const SphereVisitor note = [&](const BoundingSphere& place) {
        include(rest, place.center, place.radius);
        visit(place);
    };
    visit_bodies(recording, styles, note);
    visit_walls(scene, recording, rest.min.z <= rest.max.z ? middle_of(rest).z : 0, note);
    visit_pockets(scene, recording, rest, visit);
}

/// What happens up to the last collision, with a margin. A ball that then flies off for a
/// thousand radii would shrink all that to a dot.
Box around_collisions(const Scene& scene, const Recording& recording, const BodyStyles& styles) {
    constexpr double margin_in_radii = 40;
    const double last = recording.collisions.back().collision.time;
    Box box = no_box;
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

/// Takes in the nearest point of each plane and sink that is not far off.
void reach_planes(const Scene& scene, const Recording& recording, Box& box) {
    const Box before = box;
    for (const Wall& wall : scene.walls) {
        if (!plane_of(wall.shape) || wall.is_nominal()) continue;
        for (const double t : times_to_see(wall, scene, recording)) {
            const auto [point, normal] = plane_of(wall.shape_at(t)).value_or(walls::Plane{});
            Vec3 nearest;
            for (int axis = 0; axis < 3; ++axis)
                nearest[axis] = (normal[axis] > 0 ? before.min : before.max)[axis];
            const double gap = dot(nearest - point, normal);
            if (gap > 0 && gap < 2 * length(before.max - before.min))
                include(box, nearest - gap * normal);
        }
    }
}

bool has_upright_walls(const Scene& scene) {
    return std::any_of(scene.walls.begin(), scene.walls.end(), [](const Wall& wall) {
        return wall.source == WallSource::listed &&
               (std::holds_alternative<walls::Polyline>(wall.shape) ||
                std::holds_alternative<walls::Arc>(wall.shape));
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
    for (const Wall& wall : scene.walls) {
        const std::optional<walls::Plane> plane = plane_of(wall.shape);
        if (!plane || wall.is_nominal() || std::abs(dot(plane->normal, view.z)) < edge_on_cosine)
            continue;
        const PlanePatch patch(wall, scene, scene.bounds.value_or(world_box));
        for (const Vec3 corner : patch.outline()) see(corner, 0);
    }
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
    Box box = no_box;
    visit_all(scene, recording, styles,
              [&](const BoundingSphere& place) { include(box, place.center, place.radius); });
    if (box.min.x > box.max.x) box = {};  // no body has yet appeared
    // A lone point has no size, and far from the origin rounding may have left a body none.
    box = grown(box, (box.min == box.max ? 1 : 0) + 64 * epsilon * largest_magnitude(box.min));

    bool is_cropped = false;
    if (!recording.collisions.empty() && !scene.bounds && !scene.table) {
        const Box limit = around_collisions(scene, recording, styles);
        const Box cut{max_by_axis(box.min, limit.min), min_by_axis(box.max, limit.max)};
        is_cropped = length(cut.max - cut.min) < length(box.max - box.min) / 2;
        if (is_cropped) box = cut;
    }
    reach_planes(scene, recording, box);

    const Box world_box = grown(box, 0.06 * length(box.max - box.min));
    return {world_box, extent_of(scene, recording, styles, view, box, world_box), is_cropped};
}

}  // namespace carom::render
