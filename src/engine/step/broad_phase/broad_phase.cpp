#include "carom/engine/step/broad_phase/broad_phase.hpp"

#include <tuple>
#include <utility>

namespace carom::step {
namespace {

bool is_enclosure(const Proxy& proxy) {
    return proxy.is_half_space() || proxy.type == ShapeType::circle;
}

bool tilts(const Body& body) { return body.is_driven() && body.path.driven->tilt_rate > 0; }

}  // namespace

void BroadPhase::reset() {
    shells_.assign(world_.bodies.size(), {});
    enclosures_.clear();
    unused_.clear();
    has_segments_ = false;
    has_ghost_pairs_ = world_.scene->has_ghost_pairs();
    widest_skin_ = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        const double period = world_.scene->space.period[axis];
        if (period > 0) widest_skin_ = std::min(widest_skin_, period / 4);
    }
    plan_grids();

    for (BodyIndex index = 0; index < world_.bodies.size(); ++index) {
        if (world_.bodies[index].moves()) continue;
        if (is_enclosure(proxy_of(index))) enclosures_.push_back(index);
        fix_shell(index, 0);
    }
    driven_turns_.assign(world_.driven.size(), 0);
    for (const BodyIndex index : world_.present) renew(index, 0);
}

void BroadPhase::fix_shell(BodyIndex index, double skin) {
    const Body& body = world_.bodies[index];
    if (is_enclosure(proxy_of(index))) {
        shells_[index] = {body.path.from.position, skin};
        return;
    }
    const double radius =
        body.properties->radius > 0 ? body.properties->radius : world_.properties[0].size;
    move_shell(index, {body.path.from.position, skin, radius + skin});
}

void BroadPhase::renew_driven(double now, double end) {
    bool renews = false;
    for (std::size_t place = 0; place < world_.driven.size(); ++place) {
        const BodyIndex index = world_.driven[place];
        const Body& body = world_.bodies[index];
        const DrivenPath& path = *body.path.driven;
        if (path.tilt_rate > 0 || !path.sweeps()) continue;

        const Proxy& proxy = proxy_of(index);
        const Vec3 move = body.path.from.position - shells_[index].center;
        const double strayed =
            (proxy.is_half_space() ? std::abs(dot(move, proxy.axis)) : length(move)) +
            std::min(body.turn_travel - driven_turns_[place], 2 * body.properties->turn_radius);
        if (strayed + path.travel_in(end - now) <= shells_[index].skin) continue;

        const double step = world_.scene->settings.timestep;
        fix_shell(index, std::max(driven_skin_, path.travel_in(tuning::skin_steps * step)));
        driven_turns_[place] = body.turn_travel;
        renews = true;
    }
    if (!renews) return;
    for (const BodyIndex index : world_.present) update_pairs(index, now, true);
}

std::vector<BodyIndex> BroadPhase::bodies_within(Vec3 center, double radius) const {
    std::vector<BodyIndex> found;
    grid_.find_near(world_.scene->space.wrap(center), radius, found);
    std::erase_if(found, [&](BodyIndex index) { return index >= world_.body_count; });
    std::ranges::sort(found);
    return found;
}

void BroadPhase::plan_grids() {
    Grid::Plan bodies{world_.scene->space};
    Grid::Plan segments = bodies;
    segments.space = {2, horizontal(bodies.space.origin), horizontal(bodies.space.period)};
    for (BodyIndex index = 0; index < world_.bodies.size(); ++index) {
        const Body& body = world_.bodies[index];
        const Proxy& proxy = proxy_of(index);
        const bool is_wall = index >= world_.body_count;
        if (is_wall && (!(proxy.is_upright() || proxy.concave) || proxy.radius == 0)) continue;
        Grid::Plan& plan = proxy.is_upright() ? segments : bodies;
        const double radius = is_wall ? body.properties->radius
                                      : body.properties->size * (1 + 3 * tuning::thinnest_skin);
        plan.include(body.path.from.position, radius);
    }
    for (const Source& source : world_.scene->sources) {
        if (source.count == 0) continue;
        const double size = world_.bodies[source.first].properties->size;
        for (const Vec3 corner : {source.min, source.max}) bodies.include(corner, size);
    }
    if (bodies.count == 0) bodies = {bodies.space, {}, {}, 1, 1, 1};
    if (segments.count == 0) segments = {segments.space, {}, {}, 1, 1, 1};
    driven_skin_ = tuning::thinnest_skin * bodies.smallest_radius;
    grid_.reset(bodies);
    segment_grid_.reset(segments);
}

double BroadPhase::skin_for(BodyIndex index, Vec3 velocity) const {
    const Body& body = world_.bodies[index];
    const double size = body.properties->size;
    const double step = world_.scene->settings.timestep;
    const double wanted = tuning::skin_steps * step * length(velocity);
    const bool in_the_open = body.edges.size() <= tuning::few_pairs;
    const double thickest =
        std::max(tuning::thickest_skin * size, in_the_open ? 2 * shells_[index].skin : 0);
    const double rounding = epsilon * largest_magnitude(body.path.from.position);
    return std::max(
        std::min(std::clamp(wanted, tuning::thinnest_skin * size, thickest), widest_skin_),
        tuning::skin_over_rounding * rounding);
}

bool BroadPhase::needs_shell(BodyIndex index, double span) const {
    const Path& path = world_.bodies[index].path;
    const Shell& shell = shells_[index];
    const Vec3 from = path.from.position - shell.center;
    const double reach =
        std::max(length_squared(from), length_squared(from + span * path.from.velocity));
    if (reach > square(0.9 * shell.skin)) return true;
    return shell.skin > 2 * tuning::thinnest_skin * world_.bodies[index].properties->size &&
           shell.skin > 2 * skin_for(index, path.from.velocity);
}

double BroadPhase::exit_time(BodyIndex index, double now) const {
    const Path& path = world_.bodies[index].path;
    const Shell& shell = shells_[index];
    const Vec3 from = path.position_at(now) - shell.center;
    const Vec3 velocity = path.velocity_at(now);
    const double speed = length(velocity);
    const double acceleration = length(path.acceleration_at(now));

    // Along a straight line the body stays as near to the centre as it is now until it has gone
    // `inward`, and then strays no faster than it moves. Accelerating adds at most a t^2 / 2.
    const double room = shell.skin - length(from);
    if (!(room > 0)) return now;
    const double inward = speed > 0 ? std::max(0.0, -2 * dot(from, velocity) / speed) : 0;
    return now + std::min(time_to_cover(room, 0, acceleration),
                          time_to_cover(room + inward, speed, acceleration));
}

/// A ball holds the chord between any two of its points, and accelerating bends the path from the
/// straight line by at most a t^2 / 2.
bool BroadPhase::stays_inside(BodyIndex index, double now, double end) const {
    const Path& path = world_.bodies[index].path;
    const Shell& shell = shells_[index];
    const double span = end - now;
    const Vec3 from = path.position_at(now) - shell.center;
    const Vec3 bend = span * span / 2 * path.acceleration_at(now);
    const double room = shell.skin - std::abs(bend.x) - std::abs(bend.y) - std::abs(bend.z);
    return room > 0 && std::max(length_squared(from),
                                length_squared(from + span * path.velocity_at(now))) < square(room);
}

std::span<const PairIndex> BroadPhase::renew(BodyIndex index, double now) {
    Body& body = world_.bodies[index];
    const Vec3 velocity = body.path.velocity_at(now);
    const double skin = body.moves() ? skin_for(index, velocity) : 0;
    const double travel = tuning::skin_steps * world_.scene->settings.timestep * length(velocity);
    const Vec3 center =
        body.path.position_at(now) + tuning::shell_lead * std::min(skin, travel) * unit(velocity);
    move_shell(index, {center, skin, body.properties->size + skin});
    update_pairs(index, now, false);
    return added_;
}

void BroadPhase::update_pairs(BodyIndex index, double now, bool only_driven) {
    const Body& body = world_.bodies[index];
    const auto is_passed_over = [&](BodyIndex other) {
        return only_driven && !world_.bodies[other].is_driven();
    };
    look_around(index);
    std::erase_if(sightings_, [&](const Sighting& seen) { return is_passed_over(seen.body); });

    // The grid's order depends on bodies that are far away, and must not reach the solvers.
    const auto key_of = [](const Sighting& sighting) {
        return std::tuple(sighting.body, sighting.shift.x, sighting.shift.y, sighting.shift.z);
    };
    std::ranges::sort(sightings_, {}, key_of);

    // Pairs that are still in sight stay.
    const bool repeats = world_.scene->space.repeats();
    for (std::size_t place = body.edges.size(); place-- > 0;) {
        const Edge edge = body.edges[place];
        if (is_passed_over(edge.other)) continue;
        const Pair& pair = world_.pairs[edge.pair];
        const auto key = key_of({edge.other, !repeats          ? Vec3{}
                                             : pair.a == index ? pair.shift
                                                               : -pair.shift});
        const auto seen = std::ranges::lower_bound(sightings_, key, {}, key_of);
        if (seen != sightings_.end() && key_of(*seen) == key) {
            seen->is_paired = true;
        } else if (!world_.is_in_heap(pair) && !pair.lasting) {
            unlink(edge.pair);
        }
    }
    std::erase_if(sightings_, [](const Sighting& sighting) { return sighting.is_paired; });
    added_.clear();
    for (const Sighting& sighting : sightings_) link(index, sighting, now);
}

void BroadPhase::isolate(BodyIndex index) {
    const Body& body = world_.bodies[index];
    while (!body.edges.empty()) unlink(body.edges.back().pair);
    if (body.moves()) {
        Shell& shell = shells_[index];
        if (shell.radius > 0)
            grid_.erase(index, world_.scene->space.wrap(shell.center),
                        std::exchange(shell.radius, 0));
        return;
    }
    for (PairIndex pair = 0; pair < world_.pairs.size(); ++pair) {
        if (world_.pairs[pair].in_use && world_.pairs[pair].b == index) unlink(pair);
    }
}

void BroadPhase::move_shell(BodyIndex index, const Shell& shell) {
    const bool is_upright = proxy_of(index).is_upright();
    const Space& space = world_.scene->space;
    const auto filed = [&](Vec3 center) {
        return is_upright ? horizontal(space.wrap(center)) : space.wrap(center);
    };
    Grid& grid = is_upright ? segment_grid_ : grid_;
    has_segments_ |= is_upright;
    Shell& old = shells_[index];
    if (old.radius > 0) grid.erase(index, filed(old.center), old.radius);
    old = shell;
    grid.insert(index, filed(shell.center), shell.radius);
}

void BroadPhase::look_around(BodyIndex index) {
    const Shell& shell = shells_[index];
    const Vec3 center = world_.scene->space.wrap(shell.center);
    const bool moves = world_.bodies[index].moves();
    sightings_.clear();
    grid_.find_near(center, shell.radius, found_);
    for (const BodyIndex other : found_) {
        if (other != index && (moves || world_.bodies[other].moves())) sight_images(index, other);
    }
    if (!moves) return;
    for (const BodyIndex wall : enclosures_) sight_enclosure(index, wall);
    if (!has_segments_) return;
    segment_grid_.find_near(horizontal(center), shell.radius, found_);
    for (const BodyIndex segment : found_) sight_images(index, segment);
}

void BroadPhase::sight_images(BodyIndex index, BodyIndex other) {
    const Proxy& proxy = proxy_of(other);
    const bool is_segment = proxy.type == ShapeType::segment;
    const Shell& shell = shells_[index];
    const double reach = shell.radius + shells_[other].radius;
    Vec3 offset = shells_[other].center - shell.center;
    Vec3 period = world_.scene->space.period;
    if (proxy.is_upright()) offset.z = period.z = 0;

    // A driven segment may be a skin from where its shell has it both now and later.
    const Vec3 half = world_.bodies[other].rotation * proxy.axis;
    const double within = is_segment ? shell.radius + 2 * shells_[other].skin : reach;
    const auto sight = [&](Vec3 shift) {
        Vec3 to = offset + shift;
        if (is_segment && proxy.radius > 0) {
            to -= std::clamp(dot(to, half) / square(proxy.radius), -1.0, 1.0) * half;
        }
        if (length_squared(to) <= square(within)) sightings_.push_back({other, shift});
    };
    if (period == Vec3{}) return sight({});

    // In a small periodic box, or along a long wall, more than one image may be in reach.
    std::array<std::int64_t, 3> first{};
    std::array<std::int64_t, 3> last{};
    for (int axis = 0; axis < 3; ++axis) {
        if (period[axis] == 0) continue;
        first[axis] = static_cast<std::int64_t>(std::ceil((-reach - offset[axis]) / period[axis]));
        last[axis] = static_cast<std::int64_t>(std::floor((reach - offset[axis]) / period[axis]));
    }
    for (std::int64_t x = first[0]; x <= last[0]; ++x) {
        for (std::int64_t y = first[1]; y <= last[1]; ++y) {
            for (std::int64_t z = first[2]; z <= last[2]; ++z) {
                sight({x * period.x, y * period.y, z * period.z});
            }
        }
    }
}

void BroadPhase::sight_enclosure(BodyIndex index, BodyIndex wall) {
    const Shell& shell = shells_[index];
    const Body& body = world_.bodies[wall];
    const Vec3 offset = shells_[wall].center - shell.center;
    const double gap = gap_of_bounds(0, proxy_of(wall), body.rotation, offset).width;
    if (tilts(body) || gap <= shell.radius + shells_[wall].skin) sightings_.push_back({wall, {}});
}

/// Pairs each collider of one body with each of the other.
void BroadPhase::link(BodyIndex index, const Sighting& sighting, double now) {
    const BodyIndex other = sighting.body;
    const bool leads =
        world_.bodies[index].moves() && (index < other || !world_.bodies[other].moves());
    const BodyIndex a = leads ? index : other;
    const BodyIndex b = leads ? other : index;
    const Vec3 shift = leads ? sighting.shift : -sighting.shift;
    const BodyProperties& first = *world_.bodies[a].properties;
    const BodyProperties& second = *world_.bodies[b].properties;
    for (ProxyIndex of_a = first.first_proxy; of_a < first.end_proxy; ++of_a) {
        for (ProxyIndex of_b = second.first_proxy; of_b < second.end_proxy; ++of_b)
            add_pair({.a = a, .b = b, .proxy_a = of_a, .proxy_b = of_b, .shift = shift}, now);
    }
}

void BroadPhase::add_pair(Pair pair, double now) {
    if (has_ghost_pairs_ && !world_.material_of(pair).collides) return;
    if (unused_.empty()) {
        unused_.push_back(static_cast<PairIndex>(world_.pairs.size()));
        world_.pairs.emplace_back();
        world_.covers.emplace_back();
    }
    const PairIndex index = added_.emplace_back(unused_.back());
    unused_.pop_back();

    Body& a = world_.bodies[pair.a];
    Body& b = world_.bodies[pair.b];
    a.edges.push_back({index, pair.b});
    if (b.moves() || b.is_driven()) b.edges.push_back({index, pair.a});
    if (b.is_driven()) world_.settle(b, now);

    const Proxy& first = world_.proxies[pair.proxy_a];
    const Proxy& second = world_.proxies[pair.proxy_b];
    pair.in_use = true;
    pair.size = static_cast<float>(std::min(first.size, second.size));
    pair.is_circle = second.type == ShapeType::circle;
    pair.is_pocket = second.type == ShapeType::pocket || second.type == ShapeType::sink;
    pair.is_concave = (first.concave || second.concave) && !pair.is_pocket;
    pair.is_tilting = tilts(b);
    pair.note_pose(b.path.position_at(now) - a.path.position_at(now),
                   a.turn_travel_at(now) + b.turn_travel_at(now));
    const Gap gap = gap_of_bounds(first.radius, second, b.rotation, pair.apart + pair.shift);
    pair.gap = gap.width;
    pair.normal = gap.normal;

    Pair& record = world_.pairs[index];
    pair.stamp = record.stamp;
    pair.manifold = std::move(record.manifold);
    record = std::move(pair);
}

void BroadPhase::unlink(PairIndex index) {
    Pair& pair = world_.pairs[index];
    for (const BodyIndex body : {pair.a, pair.b})
        std::erase_if(world_.bodies[body].edges, [&](Edge edge) { return edge.pair == index; });
    if (pair.manifold) *pair.manifold = {};
    pair = {.stamp = pair.stamp + 1, .manifold = std::move(pair.manifold)};
    world_.covers[index] = Cover::none;
    unused_.push_back(index);
}

}  // namespace carom::step
