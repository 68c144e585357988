#include "carom/engine/energy_audit.hpp"

#include <algorithm>

#include "carom/engine/event/hops.hpp"
#include "carom/engine/totals.hpp"
#include "carom/geometry/triangle_mesh.hpp"
#include "carom/math/portable.hpp"
#include "carom/model/collider.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/overloaded.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// Sums over a million bodies, or a hundred million impacts, round to about 1e-12 of their size.
constexpr double rounding_share = 1e-9;

/// What the step solver may get wrong, as a share of the energy in play. Within an interval the
/// direct solver is off by the square of its longest move, 0.0025; a heap sinks by as much.
constexpr double step_share = 5e-3;

/// A hop out of a V-shaped groove of half-angle a takes 1 / sin(a) of the energy of one off a
/// floor, shared by two contacts. The narrowest groove that a ball can hop in has 1 / sin(a) = 32.
constexpr double hop_leverage = 16;

/// What the integration of squeezes may get wrong, as a share of the energy in play: at any
/// instant, and again for each collision of the average ball. Steps of r radians are out by
/// r^2 / 6 at the deepest point, which is 2e-3 for the longest that a squeeze takes.
constexpr double squeeze_share = 3e-3;
constexpr double squeeze_share_per_collision = 5e-5;

/// How low along `up` a body from about `from` could get by a wall.
double lowest_point(const ColliderShape& shape, Vec3 up, Vec3 from) {
    const auto bottom = [&](const auto& round) { return dot(round.center, up) - round.radius; };
    const auto foot = [&](const auto& flat) {
        return dot(from - dot(from - flat.point, flat.normal) * flat.normal, up);
    };
    return std::visit(
        Overloaded{[&](const colliders::Plane& plane) { return foot(plane); },
                   [&](const colliders::Segment& segment) {  // at any height, as it is upright
                       return std::min(dot(segment.from, up), dot(segment.to, up)) + from.z * up.z;
                   },
                   [&](const colliders::Circle& circle) { return bottom(circle); },
                   [&](const colliders::Pocket& pocket) { return bottom(pocket); },
                   [&](const colliders::Jaw& jaw) { return bottom(jaw); },
                   [&](const colliders::Sink& sink) { return foot(sink); },
                   [&](const colliders::Arc& arc) { return bottom(arc) + from.z * up.z; },
                   [&](const colliders::Mesh& mesh) {
                       const Vec3 down = transpose_times(mesh.pose.rotation, -up);
                       return dot(mesh.pose.to_world(mesh.mesh->support(down)), up);
                   },
                   [](const colliders::Ball&) -> double { not_of_a_wall(); },
                   [](const colliders::ConvexPart&) -> double { not_of_a_wall(); }},
        shape);
}

}  // namespace

EnergyAudit::EnergyAudit(const Scene& scene, const Totals& initial)
    : scene_(scene), initial_(initial) {
    const Vec3 up = -unit(scene.gravity);
    Vec3 moment;
    double lowest = infinity;
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        const BodyKind& kind = scene.kind_of(body);
        const Vec3 position = scene.bodies.positions[body];
        lowest = std::min(lowest, dot(position, up) - kind.radius);
        if (kind.is_static) continue;
        if (scene.source_of(body) != nullptr)
            entry_energy_ += kinetic_energy_of(scene, body, scene.entry_state(body));
        mass_ += kind.mass;
        moment += kind.mass * position;
        largest_radius_ = std::max(largest_radius_, kind.radius);
        reach_ = std::max(reach_, largest_magnitude(position) + kind.radius);
    }
    if (scene.table || scene.gravity == Vec3{}) fall_energy_ = initial.potential;
    if (scene.table || scene.gravity == Vec3{} || mass_ == 0) return;

    std::vector<Collider> walls;
    add_wall_colliders(scene, walls);
    for (const Collider& wall : walls)
        lowest = std::min(lowest, lowest_point(wall.shape, up, moment / mass_));
    fall_energy_ = length(scene.gravity) * (dot(moment, up) - mass_ * lowest);
}

/// Where there is no floor, bodies fall past the lowest point, and have more than was foreseen.
double EnergyAudit::energy_in_play(const Totals& now, const Tally& tally) const {
    const double foreseen =
        initial_.kinetic + entry_energy_ + fall_energy_ + std::max(tally.supplied, tally.work);
    return std::max(foreseen, now.kinetic + tally.lost);
}

/// Hertz's spring holds 2/5 k depth^2.5. The softest would be between two of the smallest and most
/// compliant balls.
double EnergyAudit::deepest_squeeze(const Totals& now, const Tally& tally) const {
    if (!scene_.has_real_stiffness()) return 0;
    double compliance = 0;
    double radius = infinity;
    for (const BodyKind& kind : scene_.kinds) {
        compliance = std::max(compliance, kind.elasticity.compliance());
        radius = std::min(radius, kind.radius);
    }
    const double stiffness = hertz_stiffness(2 * compliance, radius / 2);
    return portable::pow(2.5 * energy_in_play(now, tally) / stiffness, 0.4);
}

double EnergyAudit::bound(const Totals& now, const Tally& tally) const {
    if (scene_.settings.solver == SolverKind::step && !scene_.settings.continuous) return infinity;

    const double scale = energy_in_play(now, tally);

    // Each event rounds a height, up or down at random.
    const double weight = scene_.table && !scene_.balls_fly() ? 0 : mass_ * length(scene_.gravity);
    const double heights = position_rounding * (weight * reach_ + std::abs(now.potential)) *
                           std::sqrt(16 + static_cast<double>(tally.events));
    const double rounding = rounding_share * scale + heights;
    const double hops =
        tally.hops > 0 ? static_cast<double>(tally.hops) * hop_leverage * allowance_per_hop(scale)
                       : 0;
    const double collisions_each =
        static_cast<double>(tally.collisions) / std::max(scene_.body_count(), 1U);
    const double squeezes =
        scene_.has_real_stiffness()
            ? (squeeze_share + squeeze_share_per_collision * collisions_each) * scale
            : 0;
    return rounding + hops + squeezes +
           (scene_.settings.solver == SolverKind::step ? step_share * scale : 0);
}

/// As if all the moving mass took the hop. Off a table that lifts it by the height of a hop,
/// against gravity, the force m v^2 / (R - r) that keeps a ball inside a circle or an arc, and the
/// push of a shaken wall.
double EnergyAudit::allowance_per_hop(double scale) const {
    if (scene_.table) return mass_ * square(event::cloth_hop_speed) / 2;
    double force = mass_ * length(scene_.gravity);
    for (const Wall& wall : scene_.walls) {
        if (const auto* circle = std::get_if<walls::Circle>(&wall.shape))
            force += 2 * scale / std::abs(circle->radius - largest_radius_);
        if (const auto* arc = std::get_if<walls::Arc>(&wall.shape))
            force += 2 * scale / std::abs(arc->radius - largest_radius_);
        if (!wall.moves()) continue;
        const Oscillation& shake = wall.drive->oscillation;
        force += mass_ * square(shake.angular_frequency()) * length(shake.amplitude);
    }
    // Far from the origin a hop is higher, so as to clear the rounding of positions.
    return force * std::max(event::hop_height * largest_radius_, 64 * position_rounding * reach_);
}

std::string describe_energy_error(const Scene& scene, double error, double bound) {
    const char* remedy = scene.table ? "this is a fault of the solver, not of the scenario"
                         : scene.settings.solver == SolverKind::step
                             ? "a smaller simulation.timestep or more contact_iterations would help"
                             : "if bodies rest on each other, the step solver would help";
    return std::string("the energy has ") + (error > 0 ? "risen" : "fallen") + " by " +
           rounded_text(std::abs(error)) +
           " more than work and losses explain, past the bound of " + rounded_text(bound) + "; " +
           remedy;
}

}  // namespace carom
