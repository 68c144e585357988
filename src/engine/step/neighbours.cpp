#include "carom/engine/step/neighbours.hpp"

namespace carom::step {
namespace {

// A skin holds this many steps of motion, within these shares of the body's size. Thicker skins
// are renewed less often and make more pairs; the figures are near the best for a poured pile.
constexpr double skin_steps = 3;
constexpr double thinnest_skin = 0.15;
constexpr double thickest_skin = 1.5;

/// A body with no more pairs than this is in the open, where its skin may double at each renewal.
constexpr std::size_t few_pairs = 4;

/// A new shell is set ahead of its body by this share of the skin, so that it lasts longer.
constexpr double lead_share = 0.6;

/// Far from the origin a skin must still be much thicker than the rounding of a position.
constexpr double skin_over_rounding = 1e3;

}  // namespace

void Neighbours::reset() {
    shells_.assign(world_.bodies.size(), {});
    enclosures_.clear();
    unused_.clear();
    has_segments_ = false;
    widest_skin_ = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        const double period = world_.scene->space.period[axis];
        if (period > 0) widest_skin_ = std::min(widest_skin_, period / 4);
    }
    plan_grids();

    for (BodyIndex index = 0; index < world_.bodies.size(); ++index) {
        const Body& body = world_.bodies[index];
        if (body.moves()) continue;
        if (body.kind->form == Form::plane || body.kind->form == Form::bowl) {
            enclosures_.push_back(index);
        } else {
            const double radius = body.kind->radius > 0 ? body.kind->radius : world_.kinds[0].size;
            move_shell(index, {body.path.from.position, 0, radius});
        }
    }
    for (BodyIndex index = 0; index < world_.body_count; ++index) {
        if (is_awake(world_.bodies[index].role)) renew(index, 0);
    }
}

void Neighbours::plan_grids() {
    Grid::Plan bodies{world_.scene->space};
    Grid::Plan segments = bodies;
    segments.space = {2, horizontal(bodies.space.origin), horizontal(bodies.space.period)};
    for (BodyIndex index = 0; index < world_.bodies.size(); ++index) {
        const Body& body = world_.bodies[index];
        const bool is_segment = body.kind->form == Form::segment;
        if (index >= world_.body_count && (!is_segment || body.kind->radius == 0)) continue;
        Grid::Plan& plan = is_segment ? segments : bodies;
        const double radius =
            is_segment ? body.kind->radius : body.kind->size * (1 + 3 * thinnest_skin);
        plan.include(body.path.from.position, radius);
    }
    if (bodies.count == 0) bodies = {bodies.space, {}, {}, 1, 1, 1};
    if (segments.count == 0) segments = {segments.space, {}, {}, 1, 1, 1};
    grid_.reset(bodies);
    segment_grid_.reset(segments);
}

double Neighbours::skin_for(BodyIndex index, Vec3 velocity) const {
    const Body& body = world_.bodies[index];
    const double size = body.kind->size;
    const double step = world_.scene->settings.timestep;
    const double wanted = skin_steps * step * length(velocity);
    const bool in_the_open = body.pairs.size() <= few_pairs;
    const double thickest =
        std::max(thickest_skin * size, in_the_open ? 2 * shells_[index].skin : 0);
    const double rounding = epsilon * largest_magnitude(body.path.from.position);
    return std::max(std::min(std::clamp(wanted, thinnest_skin * size, thickest), widest_skin_),
                    skin_over_rounding * rounding);
}

bool Neighbours::needs_shell(BodyIndex index, double span) const {
    const Path& path = world_.bodies[index].path;
    const Shell& shell = shells_[index];
    const Vec3 from = path.from.position - shell.center;
    const double reach =
        std::max(length_squared(from), length_squared(from + span * path.from.velocity));
    if (reach > square(0.9 * shell.skin)) return true;
    return shell.skin > 2 * thinnest_skin * world_.bodies[index].kind->size &&
           shell.skin > 2 * skin_for(index, path.from.velocity);
}

double Neighbours::exit_time(BodyIndex index, double now) const {
    const Path& path = world_.bodies[index].path;
    const Shell& shell = shells_[index];
    const Vec3 from = path.position_at(now) - shell.center;
    const Vec3 heading = path.heading_at(now);
    const double speed = length(heading);
    const double bend = length(path.bend_at(now));

    // Along a straight line the body stays as near to the centre as it is now until it has gone
    // `inward`, and then strays no faster than it moves. Bending adds at most a t^2 / 2.
    const double room = shell.skin - length(from);
    if (!(room > 0)) return now;
    const double inward = speed > 0 ? std::max(0.0, -2 * dot(from, heading) / speed) : 0;
    return now + std::min(time_to_cover(room, 0, bend), time_to_cover(room + inward, speed, bend));
}

std::span<const PairIndex> Neighbours::renew(BodyIndex index, double now) {
    Body& body = world_.bodies[index];
    const Vec3 heading = body.path.heading_at(now);
    const double skin = body.moves() ? skin_for(index, heading) : 0;
    const double travel = skin_steps * world_.scene->settings.timestep * length(heading);
    const Vec3 center =
        body.path.position_at(now) + lead_share * std::min(skin, travel) * unit(heading);
    move_shell(index, {center, skin, body.kind->size + skin});
    look_around(index);

    // Pairs that are still in sight stay, and are struck from the list of those to add.
    for (std::size_t place = body.pairs.size(); place-- > 0;) {
        const Pair& pair = world_.pairs[body.pairs[place]];
        const Vec3 shift = pair.a == index ? pair.shift : -pair.shift;
        const auto seen = std::ranges::find_if(sightings_, [&](const Sighting& sighting) {
            return sighting.body == pair.other(index) && sighting.shift == shift;
        });
        if (seen != sightings_.end()) {
            *seen = sightings_.back();
            sightings_.pop_back();
        } else if (!pair.piled && !pair.lasting) {
            unlink(body.pairs[place]);
        }
    }
    added_.clear();
    for (const Sighting& sighting : sightings_) link(index, sighting, now);
    return added_;
}

void Neighbours::isolate(BodyIndex index) {
    const Body& body = world_.bodies[index];
    while (!body.pairs.empty()) unlink(body.pairs.back());
    if (body.moves()) return;
    for (PairIndex pair = 0; pair < world_.pairs.size(); ++pair) {
        if (world_.pairs[pair].in_use && world_.pairs[pair].b == index) unlink(pair);
    }
}

void Neighbours::move_shell(BodyIndex index, const Shell& shell) {
    const bool is_segment = world_.bodies[index].kind->form == Form::segment;
    const Space& space = world_.scene->space;
    const auto filed = [&](Vec3 center) {
        return is_segment ? horizontal(space.wrap(center)) : space.wrap(center);
    };
    Grid& grid = is_segment ? segment_grid_ : grid_;
    has_segments_ |= is_segment;
    Shell& old = shells_[index];
    if (old.radius > 0) grid.erase(index, filed(old.center), old.radius);
    old = shell;
    grid.insert(index, filed(shell.center), shell.radius);
}

void Neighbours::look_around(BodyIndex index) {
    const Shell& shell = shells_[index];
    const Vec3 center = world_.scene->space.wrap(shell.center);
    const bool moves = world_.bodies[index].moves();
    sightings_.clear();
    grid_.find_near(center, shell.radius, found_);
    for (const BodyIndex other : found_) {
        const Role role = world_.bodies[other].role;
        if (other == index || role == Role::pocketed || (!moves && role == Role::fixed)) continue;
        sight_images(index, other);
    }
    if (!moves) return;
    for (const BodyIndex wall : enclosures_) sight_enclosure(index, wall);
    if (!has_segments_) return;
    segment_grid_.find_near(horizontal(center), shell.radius, found_);
    for (const BodyIndex segment : found_) sight_images(index, segment);
}

void Neighbours::sight_images(BodyIndex index, BodyIndex other) {
    const Kind& kind = *world_.bodies[other].kind;
    const bool is_segment = kind.form == Form::segment;
    const Shell& shell = shells_[index];
    const double reach = shell.radius + shells_[other].radius;
    Vec3 offset = shells_[other].center - shell.center;
    Vec3 period = world_.scene->space.period;
    if (is_segment) offset.z = period.z = 0;

    const auto sight = [&](Vec3 shift) {
        Vec3 to = offset + shift;
        if (is_segment && kind.radius > 0) {
            to -= std::clamp(dot(to, kind.axis) / square(kind.radius), -1.0, 1.0) * kind.axis;
        }
        if (length_squared(to) <= square(is_segment ? shell.radius : reach)) {
            sightings_.push_back({other, shift});
        }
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

void Neighbours::sight_enclosure(BodyIndex index, BodyIndex wall) {
    const Kind& kind = *world_.bodies[wall].kind;
    const Shell& shell = shells_[index];
    const double clearance = kind.form == Form::plane
                                 ? dot(shell.center - kind.place, kind.axis)
                                 : kind.radius - length(shell.center - kind.place);
    if (clearance <= shell.radius) sightings_.push_back({wall, {}});
}

void Neighbours::link(BodyIndex index, const Sighting& sighting, double now) {
    if (unused_.empty()) {
        unused_.push_back(static_cast<PairIndex>(world_.pairs.size()));
        world_.pairs.emplace_back();
    }
    const PairIndex added = added_.emplace_back(unused_.back());
    unused_.pop_back();

    const BodyIndex other = sighting.body;
    const bool leads =
        world_.bodies[index].moves() && (index < other || !world_.bodies[other].moves());
    Pair& pair = world_.pairs[added];
    pair.in_use = true;
    pair.a = leads ? index : other;
    pair.b = leads ? other : index;
    pair.shift = leads ? sighting.shift : -sighting.shift;
    Body& a = world_.bodies[pair.a];
    Body& b = world_.bodies[pair.b];
    a.pairs.push_back(added);
    if (b.moves()) b.pairs.push_back(added);
    pair.size = static_cast<float>(std::min(a.kind->size, b.kind->size));
    pair.hollow = b.kind->form == Form::bowl;

    pair.apart = b.path.position_at(now) - a.path.position_at(now);
    pair.swing = a.swing_at(now) + b.swing_at(now);
    const Gap gap = gap_of_bounds(a.kind->radius, *b.kind, pair.apart + pair.shift);
    pair.gap = gap.width;
    pair.normal = gap.normal;
}

void Neighbours::unlink(PairIndex index) {
    Pair& pair = world_.pairs[index];
    std::erase(world_.bodies[pair.a].pairs, index);
    std::erase(world_.bodies[pair.b].pairs, index);
    if (pair.manifold) pair.manifold->count = 0;
    pair = {.stamp = pair.stamp + 1, .manifold = std::move(pair.manifold)};
    unused_.push_back(index);
}

}  // namespace carom::step
