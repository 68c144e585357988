#include "carom/engine/step/island.hpp"

#include "carom/engine/step/lasting.hpp"

namespace carom::step {
namespace {

/// Forces are found again before a body has turned this many radians, or moved this share of its
/// size past another. The gaps then stray by at most half its square: 0.1% of the size.
constexpr double longest_move = 0.05;

/// Bounds the work where the timestep is far too long for the scene.
constexpr double most_intervals = 4096;

/// Overlaps deeper than this share of the size are pushed out, by at most the second in an
/// interval. Shallower ones are left, so that a solve's small errors do not feed the next.
constexpr double ignored_overlap = 1e-5;
constexpr double longest_push = 0.02;

/// A solve ends when its velocities are good to this share of the island's.
constexpr double solve_tolerance = 1e-8;

// It has this many passes for each of the scene's `contact_iterations`. If it is still far from
// done, as with a heavy body on a light one, it has many more.
constexpr int passes_per_iteration = 16;
constexpr int stubborn_passes = 64;
constexpr double stubborn_error = 1e5;  ///< times the tolerance

}  // namespace

void Islands::clear(World& world) {
    search_ = ++world.searches;
    bodies_.clear();
    pairs_.clear();
    ends_.resize(1);
}

bool Islands::add(World& world, BodyIndex seed) {
    const auto reach = [&](BodyIndex index) {
        Body& body = world.bodies[index];
        if (!body.moves() || body.visit == search_) return false;
        body.visit = search_;
        bodies_.push_back(index);
        return true;
    };
    if (!reach(seed)) return false;
    for (std::size_t next = ends_.back().bodies; next < bodies_.size(); ++next) {
        const BodyIndex index = bodies_[next];
        for (const PairIndex place : world.bodies[index].pairs) {
            const Pair& pair = world.pairs[place];
            if (!pair.lasting) continue;
            if (pair.a == index) pairs_.push_back(place);
            reach(pair.other(index));
        }
    }
    ends_.push_back({bodies_.size(), pairs_.size()});
    return true;
}

Island Islands::operator[](std::size_t index) const {
    const End from = ends_[index];
    const End to = ends_[index + 1];
    return {std::span(bodies_).subspan(from.bodies, to.bodies - from.bodies),
            std::span(pairs_).subspan(from.pairs, to.pairs - from.pairs)};
}

IslandSolver::IslandSolver(World& world)
    : world_(world), rows_(ContactRows::for_islands(world.scene->dimensions())) {}

IslandSolver::Plan IslandSolver::open(const Island& island, double now, double end) {
    for (const PairIndex pair : island.pairs) world_.refresh(world_.pairs[pair]);
    load_velocities(island);
    if (engage(island)) stop_closing(island, 0);

    const double longest = longest_interval(island);
    const double intervals = std::ceil((end - now) / longest * (1 - 1e-9));
    const double until = intervals > 1 ? now + (end - now) / intervals : end;

    // Forces that closed the gaps within a mere sliver of time would be huge.
    const double span = std::max(until - now, longest / 2);
    const Flight by = flight(world_.scene->drag, span);
    for (const BodyIndex index : island.bodies) {
        const Body& body = world_.bodies[index];
        velocities_[body.slot].linear =
            (by.coast * body.path.from.velocity + by.fall * world_.scene->gravity) / span;
    }
    solve(island, [&](const Pair& pair, const ContactPoint& point, PointLoad& load) {
        const double overlap = -load.touch.gap - ignored_overlap * pair.size;
        const double push = std::clamp(overlap, 0.0, longest_push * pair.size);
        load.allowance = (std::max(load.touch.gap, 0.0) - push) / span;
        load.least = 0;
        load.impulse = span / 2 * point.force;
        load.friction = span / 2 * point.friction;
    });
    for (const BodyIndex index : island.bodies) world_.bodies[index].held_until = until;
    return {until, apply_forces(island, span, until - now)};
}

double IslandSolver::close(const Island& island, double now) {
    const double span = now - world_.bodies[island.bodies.front()].path.start;
    const Vec3 level = world_.bodies[island.bodies.front()].path.from.position;
    double gain = 0;
    for (const BodyIndex index : island.bodies) {
        Body& body = world_.bodies[index];
        gain -= world_.energy_of(*body.kind, body.path.from, level);
        world_.settle(body, now);
    }
    if (span > 0) {
        for (const PairIndex pair : island.pairs) world_.refresh(world_.pairs[pair]);
        load_velocities(island);
        engage(island);
        // The second half of the contact forces acts along the new normals, not the old.
        for (const BodyIndex index : island.bodies) {
            Path& path = world_.bodies[index].path;
            path.from.velocity -= span / 2 * (path.acceleration - world_.scene->gravity);
            path.from.spin -= span / 2 * path.angular_acceleration;
        }
        load_velocities(island);
        stop_closing(island, span / 2);
    }
    for (const BodyIndex index : island.bodies) {
        Body& body = world_.bodies[index];
        gain += world_.energy_of(*body.kind, body.path.from, level);
        world_.let_fly(body);
    }
    return std::max(gain, 0.0);
}

double IslandSolver::longest_interval(const Island& island) const {
    double rate = 0;  // of moves, in sizes
    for (const PairIndex index : island.pairs) {
        const Pair& pair = world_.pairs[index];
        const Body& a = world_.bodies[pair.a];
        const Body& b = world_.bodies[pair.b];
        const auto turning = [](const Body& body) {
            return body.kind->swing_radius > 0 ? length(body.path.from.spin) : 0;
        };
        const double passing =
            b.kind->form == Form::plane ? 0 : length(a.path.from.velocity - b.path.from.velocity);
        const double falling = std::sqrt(longest_move * world_.gravity / (2 * pair.size));
        rate = std::max({rate, turning(a), turning(b), passing / pair.size, falling});
    }
    const double step = world_.scene->settings.timestep;
    return rate * step > longest_move ? std::max(longest_move / rate, step / most_intervals) : step;
}

void IslandSolver::load_velocities(const Island& island) {
    responses_.resize(1);
    velocities_.assign(1, {});
    double speed = 0;
    for (const BodyIndex index : island.bodies) {
        Body& body = world_.bodies[index];
        const State& state = body.path.from;
        body.slot = static_cast<std::uint32_t>(velocities_.size());
        const Response& response = responses_.emplace_back(Response::of(body));
        velocities_.push_back({state.velocity, response.whitened(body, state.spin)});
        const double by_gravity = std::min(world_.gravity * world_.scene->settings.timestep,
                                           std::sqrt(world_.gravity * body.kind->size));
        speed = std::max(
            speed, length(state.velocity) + body.kind->radius * length(state.spin) + by_gravity);
    }
    tolerance_ = solve_tolerance * speed;
}

/// Lists the points that the solves will hold, and has the others watched for their landing.
/// Returns whether any that is held is still closing.
bool IslandSolver::engage(const Island& island) {
    links_.clear();
    bool closing = false;
    for (const PairIndex index : island.pairs) {
        Pair& pair = world_.pairs[index];
        Manifold& manifold = *pair.manifold;
        const Facing facing = world_.facing(pair);
        const double gentle = gentle_speed(world_, pair);
        Link link{index, world_.bodies[pair.a].slot, world_.bodies[pair.b].slot};
        manifold.watched = 0;
        for (int place = 0; place < manifold.count; ++place) {
            ContactPoint& point = manifold.points[place];
            const Touch touch = touch_of(point, facing, pair.normal);
            const double speed = world_.closing_speed(pair, touch);
            if (is_engaged(pair, point, touch) && (point.force > 0 || speed <= gentle)) {
                link.points |= 1U << place;
                closing = closing || speed > 100 * tolerance_;
            } else {
                manifold.watched |= 1U << place;
                point = {point.on_a, point.on_b};
            }
        }
        add_links(pair, link, links_);
    }
    return closing;
}

template <class Load>
void IslandSolver::solve(const Island& island, const Load& load_point) {
    colours_.resize(island.bodies.size() + 1);
    rows_->build(world_, links_, responses_, 0, colours_, [&](const Link& link, LinkLoad& load) {
        const Pair& pair = world_.pairs[link.pair];
        describe_link(world_, link, load);
        for (int place = 0; place < pair.manifold->count; ++place) {
            load_point(pair, pair.manifold->points[place], load.points[place]);
        }
    });
    unsolved_ = velocities_;
    rows_->apply(velocities_);
    const int passes = passes_per_iteration * world_.contact_iterations();
    if (rows_->converge(velocities_, tolerance_, passes) > stubborn_error * tolerance_) {
        rows_->converge(velocities_, 100 * tolerance_, stubborn_passes * passes);
    }
}

/// Solves for velocities, starting from the forces acting for `force_time`. A contact may give back
/// what it pushed in the first half of the interval, which is as long, but no more.
void IslandSolver::stop_closing(const Island& island, double force_time) {
    solve(island, [&](const Pair& /*pair*/, const ContactPoint& point, PointLoad& load) {
        load.allowance = 0;
        load.impulse = force_time * point.force;
        load.least = -load.impulse;
        load.friction = force_time * point.friction;
    });
    for (const BodyIndex index : island.bodies) {
        Body& body = world_.bodies[index];
        const Twist& solved = velocities_[body.slot];
        body.path.from.velocity = solved.linear;
        body.path.from.spin += responses_[body.slot].root * (solved - unsolved_[body.slot]).angular;
    }
}

/// Turns the solved change of mean velocity over `span` into forces and paths. Returns the most
/// work that those forces do within the time that the paths last.
double IslandSolver::apply_forces(const Island& island, double span, double lasts) {
    rows_->collect([&](const Link& link, const LinkLoad& load) {
        keep_forces(world_.pairs[link.pair], link, load, 2 / span);
    });
    const double per_speed = span / flight(world_.scene->drag, span).fall;
    double power = 0;
    double power_rate = 0;
    for (const BodyIndex index : island.bodies) {
        Body& body = world_.bodies[index];
        const Twist& before = unsolved_[body.slot];
        const Twist change = velocities_[body.slot] - before;
        const Vec3 push = per_speed * change.linear;
        const Vec3 twist = 2 / span * change.angular;
        body.role = Role::held;
        body.path.acceleration = world_.scene->gravity + push;
        body.path.angular_acceleration = responses_[body.slot].root * twist;
        power += body.kind->mass * dot(push, body.path.from.velocity) + dot(twist, before.angular);
        power_rate += body.kind->mass * dot(push, body.path.acceleration) + dot(twist, twist);
    }
    const double peak = power_rate < 0 ? std::clamp(-power / power_rate, 0.0, lasts) : lasts;
    return std::max(0.0, peak * (power + power_rate * peak / 2));
}

}  // namespace carom::step
