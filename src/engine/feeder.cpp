#include "carom/engine/feeder.hpp"

#include <algorithm>
#include <cmath>

#include "carom/engine/totals.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/solid.hpp"

namespace carom {
namespace {

/// Places tried in a region at one look. A tenth of it must be free to be found 29 times in 30.
constexpr int tries_per_look = 32;

/// And at the last look, after which nothing would change: a hundredth is missed once in 1e17.
constexpr int tries_at_rest = 4000;

/// A blocked source looks again before anything can have moved by this share of its body's radius.
constexpr double move_between_looks = 0.25;

/// Measuring the pace of all bodies costs about one look for each so many of them.
constexpr std::size_t bodies_per_look = 16;

/// A forecast of room is found to 2^-48 of the time between looks, which is near rounding.
constexpr int forecast_halvings = 48;

/// A forecast is wrong where the body in the way is held or slowed. Each wrong one lengthens the
/// shortest wait, from nothing to the whole time between looks, by this many halvings.
constexpr int halvings_per_false_forecast = 4;

/// Whether `second` goes on where `first` ends, as do the parts of one source.
bool continues(const Source& first, const Source& second) {
    return first.end() == second.first && first.id_prefix == second.id_prefix &&
           first.spent + first.count == second.spent && first.rate == second.rate &&
           first.start_time == second.start_time;
}

/// The length that a body's motion is measured against. A point has that of the default ball.
double size_of(const BodyKind& kind) { return kind.radius > 0 ? kind.radius : BodyKind{}.radius; }

Vec3 arm_of(const BodyKind& kind, Quaternion orientation) {
    return kind.is_ball() ? Vec3{} : rotate(orientation, kind.solid->center);
}

/// The top speed of a wall's surface within `reach` of `point`.
double pace_near(const Drive& drive, Vec3 point, double reach, double elapsed) {
    const Oscillation& shake = drive.oscillation;
    const double lever = length(point - drive.center - drive.shift_at(elapsed)) + reach;
    return length(drive.velocity) + shake.angular_frequency() * length(shake.amplitude) +
           length(drive.spin) * lever;
}

}  // namespace

Feeder::Feeder(Solver& solver, Observer* observer)
    : solver_(solver), scene_(solver.scene()), observer_(observer) {
    const Source* previous = nullptr;
    for (const Source& source : scene_.sources) {
        if (previous == nullptr || !continues(*previous, source))
            queues_.push_back(
                {source.first, 0, std::max(source.due_time(source.first), solver.time())});
        queues_.back().end = source.end();
        previous = &source;
    }
    if (!queues_.empty()) inspector_.emplace(scene_);
}

double Feeder::next_time() const {
    double time = infinity;
    for (const Queue& queue : queues_) time = std::min(time, queue.look);
    return time;
}

bool Feeder::expects_more() const {
    return std::ranges::any_of(queues_, [](const Queue& queue) { return !queue.places; });
}

void Feeder::feed() {
    bool has_fed = false;
    for (Queue& queue : queues_) {
        if (queue.look <= solver_.time()) has_fed = feed(queue, tries_per_look) || has_fed;
    }
    std::erase_if(queues_, [](const Queue& queue) { return queue.next == queue.end; });
    for (Queue& queue : queues_) {
        if (has_fed && queue.look == infinity) queue.look = solver_.time();
    }
}

bool Feeder::feed_at_rest() {
    bool has_fed = false;
    for (Queue& queue : queues_) has_fed = feed(queue, tries_at_rest) || has_fed;
    std::erase_if(queues_, [](const Queue& queue) { return queue.next == queue.end; });
    if (has_fed) look_again();
    return has_fed;
}

void Feeder::look_again() {
    looks_on_pace_ = 0;
    for (Queue& queue : queues_) {
        if (queue.places) queue.look = solver_.time();
    }
}

std::vector<std::string> Feeder::blockage_warnings() const {
    std::vector<std::string> warnings;
    for (const Queue& queue : queues_) {
        if (!queue.places) continue;
        warnings.push_back("all came to rest with no room at the source for \"" +
                           scene_.bodies.ids[queue.next] + "\"; of its bodies, " +
                           std::to_string(queue.end - queue.next) + " never appeared");
    }
    return warnings;
}

bool Feeder::feed(Queue& queue, int tries) {
    const double now = solver_.time();
    const BodyIndex first = queue.next;
    while (queue.next < queue.end) {
        const BodyIndex body = queue.next;
        queue.look = scene_.source_of(body)->due_time(body);
        if (queue.look > now) break;

        std::optional<BodyState> entry = find_room(queue, tries);
        const double wait = entry ? 0 : wait_for_room(queue);
        if (wait == infinity && tries < tries_at_rest) entry = find_room(queue, tries_at_rest);
        if (!entry) {
            queue.look = std::max(now + wait, std::nextafter(now, infinity));
            break;
        }
        solver_.set_body(body, *entry);
        solver_.enroll(body);
        solver_.book_work(energy_of(scene_, body, *entry));
        top_pace_ = std::max(top_pace_, pace_of(body, *entry));
        queue = {body + 1, queue.end, infinity};
        if (observer_ != nullptr) observer_->on_entry(body, solver_);
    }
    return queue.next > first;
}

std::optional<BodyState> Feeder::find_room(Queue& queue, int tries) {
    const BodyIndex body = queue.next;
    const Source& source = *scene_.source_of(body);
    if (!queue.places)
        queue.places = source.random(scene_.settings.seed, body, Source::Choice::place);

    BodyState entry = scene_.entry_state(body);
    for (int attempt = 0; attempt < (source.has_region ? tries : 1); ++attempt) {
        entry.position =
            source.draw_place(scene_.kind_of(body), entry.orientation, scene_.space, *queue.places);
        gather_neighbours(body, entry);
        if (has_room(body, entry, 0)) return entry;
    }
    return std::nullopt;
}

/// A solver may name more bodies than are near, by its own history. Those are dropped.
void Feeder::gather_neighbours(BodyIndex body, const BodyState& entry) {
    const BodyKind& kind = scene_.kind_of(body);
    const Vec3 center = entry.position + arm_of(kind, entry.orientation);
    neighbours_.clear();
    neighbour_indices_.clear();
    for (const BodyIndex index : solver_.bodies_within(center, kind.radius)) {
        const BodyState state = solver_.body(index);
        const BodyKind& other = scene_.kind_of(index);
        const Vec3 offset =
            scene_.space.shortest(state.position + arm_of(other, state.orientation) - center);
        if (!state.is_in_play() || length(offset) > kind.radius + other.radius) continue;
        neighbours_.push_back({index, state});
        neighbour_indices_.push_back(index);
    }
}

/// Among the neighbours and the walls, now or as they are foreseen a time `later`.
bool Feeder::has_room(BodyIndex body, const BodyState& entry, double later) {
    inspector_->move_walls(solver_.time() + later);
    inspector_->move(body, entry);
    for (const Neighbour& neighbour : neighbours_)
        inspector_->move(neighbour.index,
                         later == 0 ? neighbour.state : foreseen(neighbour, later));
    const bool is_free =
        !inspector_->find_overlap_of(body, neighbour_indices_, {0, entry_overlap}) &&
        !inspector_->is_taken(body);

    const BodyState gone{.motion = Motion::waiting};
    inspector_->move(body, gone);
    for (const BodyIndex other : neighbour_indices_) inspector_->move(other, gone);
    return is_free;
}

/// As if it flew freely.
BodyState Feeder::foreseen(const Neighbour& neighbour, double later) const {
    const BodyKind& kind = scene_.kind_of(neighbour.index);
    if (kind.is_static)
        return scene_.driven_state(neighbour.index,
                                   solver_.time() - scene_.settings.start_time + later);
    BodyState state = neighbour.state;
    if (state.motion == Motion::resting) return state;
    const Vec3 acceleration = scene_.gravity - scene_.drag * state.velocity;
    state.position +=
        later * (state.velocity + later / 2 * acceleration) + arm_of(kind, state.orientation);
    state.orientation = rotation_by(later * state.spin) * state.orientation;
    state.position -= arm_of(kind, state.orientation);
    return state;
}

/// How fast its surface moves. Falling counts as the mean speed of a fall through one radius.
double Feeder::pace_of(BodyIndex body, const BodyState& state) const {
    const BodyKind& kind = scene_.kind_of(body);
    if (!state.is_in_play() || (kind.is_static && !kind.drive)) return 0;
    if (kind.drive)
        return pace_near(*kind.drive,
                         state.position + product_by_axis(state.wraps, scene_.space.period),
                         2 * kind.radius, solver_.time() - scene_.settings.start_time);
    if (state.motion == Motion::resting) return 0;
    return length(state.velocity) + (kind.is_ball() ? 0 : length(state.spin) * kind.radius) +
           std::sqrt(length(scene_.gravity) * size_of(kind) / 2);
}

/// The longest time between two looks for room for this body.
double Feeder::patience(BodyIndex body) {
    if (looks_on_pace_ == 0 || top_pace_ == 0) {
        const BodyList present = solver_.present();
        top_pace_ = 0;
        for (const BodyIndex other : present)
            top_pace_ = std::max(top_pace_, pace_of(other, solver_.body(other)));
        looks_on_pace_ = 1 + present.size() / bodies_per_look;
    }
    --looks_on_pace_;

    double pace = top_pace_;
    for (const Neighbour& neighbour : neighbours_)
        pace = std::max(pace, pace_of(neighbour.index, neighbour.state));
    const Source& source = *scene_.source_of(body);
    const double size = size_of(scene_.kind_of(body));
    for (const Wall& wall : scene_.walls) {
        if (!wall.moves()) continue;
        pace = std::max(pace, pace_near(*wall.drive, (source.min + source.max) / 2,
                                        length(source.max - source.min) / 2 + size,
                                        solver_.time() - scene_.settings.start_time));
    }
    return pace > 0 ? move_between_looks * size / pace : infinity;
}

/// A region is simply tried again. At a position, the wait ends when what is in the way is foreseen
/// to be clear of it, which for bodies in free flight is exact.
double Feeder::wait_for_room(Queue& queue) {
    const BodyIndex body = queue.next;
    const double longest = patience(body);
    const int halvings = forecast_halvings - halvings_per_false_forecast * queue.false_forecasts;
    if (scene_.source_of(body)->has_region || longest == infinity || halvings <= 0) return longest;

    const BodyState entry = scene_.entry_state(body);
    if (!has_room(body, entry, longest)) return longest;
    ++queue.false_forecasts;  // the count ends with a true one
    double blocked = 0;
    double clear = longest;
    for (int halving = 0; halving < halvings; ++halving) {
        const double middle = (blocked + clear) / 2;
        (has_room(body, entry, middle) ? clear : blocked) = middle;
    }
    return clear;
}

}  // namespace carom
