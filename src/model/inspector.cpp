#include "carom/model/inspector.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "carom/geometry/shapes/outline.hpp"
#include "carom/geometry/triangle_mesh.hpp"
#include "carom/math/hash.hpp"
#include "carom/model/assembly/checker.hpp"
#include "carom/model/assembly/probes.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/contact.hpp"

namespace carom {
namespace {

/// Whether a wall has an inside, which no body can enter or leave.
bool is_closed(const WallShape& shape) {
    if (const auto* line = std::get_if<walls::Polyline>(&shape)) return line->closed;
    if (const auto* arc = std::get_if<walls::Arc>(&shape)) return arc->is_whole();
    const auto* mesh = std::get_if<walls::Mesh>(&shape);
    return mesh != nullptr && mesh->mesh->is_closed();
}

bool is_within(const WallShape& closed, Vec3 point) {
    if (const auto* line = std::get_if<walls::Polyline>(&closed))
        return encloses(line->points, point);
    if (const auto* arc = std::get_if<walls::Arc>(&closed))
        return length(horizontal(point - arc->center)) < arc->radius;
    const auto& mesh = std::get<walls::Mesh>(closed);
    return mesh.mesh->encloses(mesh.pose.to_local(point));
}

}  // namespace

/// The bodies in play are those of a scene of its own, the stage, where each has a place.
struct Inspector::State {
    using Place = BodyIndex;
    static constexpr Place nowhere = std::numeric_limits<Place>::max();

    explicit State(Scene original)
        : stage(std::move(original)),
          cast(std::exchange(stage.bodies, {})),
          places(cast.kinds.size(), nowhere) {}

    [[nodiscard]] std::string name_at(Place place) const {
        return assembly::quoted_id(cast.ids[bodies[place]]);
    }

    void enter(BodyIndex body) {
        places[body] = bodies.size();
        bodies.push_back(body);
        enclosures.emplace_back();
        stage.bodies.kinds.push_back(cast.kinds[body]);
        stage.bodies.positions.emplace_back();
        if (has_solids) stage.bodies.orientations.emplace_back();
    }

    void leave(BodyIndex body) {
        const Place place = places[body];
        places[bodies.back()] = place;
        places[body] = nowhere;
        const auto fill_from_back = [&](auto& values) {
            values[place] = values.back();
            values.pop_back();
        };
        fill_from_back(bodies);
        fill_from_back(enclosures);
        fill_from_back(stage.bodies.kinds);
        fill_from_back(stage.bodies.positions);
        if (has_solids) fill_from_back(stage.bodies.orientations);
    }

    /// The deeper of `worst` and this body's deepest overlap that is not allowed.
    void find_overlap(Place place, std::span<const Place> others, Allowance allowance,
                      std::optional<Fault>& worst);

    [[nodiscard]] std::optional<std::string> find_escape(Place place,
                                                         std::span<const Wall* const> barriers);

    Scene stage;
    Bodies cast;                    ///< all the scene's bodies
    std::vector<Place> places;      ///< by body
    std::vector<BodyIndex> bodies;  ///< by place
    bool has_solids = !std::ranges::all_of(stage.kinds, &BodyKind::is_ball);
    double elapsed = 0;
    assembly::WallProbe probe{stage};

    /// By place, a hash of the closed walls and the sinks that it is within, once that has been
    /// looked at.
    std::vector<std::optional<std::uint64_t>> enclosures;
};

void Inspector::State::find_overlap(Place place, std::span<const Place> others, Allowance allowance,
                                    std::optional<Fault>& worst) {
    const BodyKind& kind = stage.kind_of(place);
    const auto is_worst = [&](double other_radius, double depth) {
        const double smaller = std::min(kind.radius, other_radius);
        const double rounding =
            position_rounding * largest_magnitude(stage.bodies.positions[place]);
        const double size = smaller > 0 ? smaller : std::max(kind.radius, other_radius);
        return depth > allowance.depth + allowance.share * size + 16 * rounding &&
               (!worst || depth > worst->depth);
    };

    for (const Place other : others) {
        if (kind.is_static && stage.kind_of(other).is_static) continue;
        const double depth = assembly::overlap_of(stage, place, other).depth;
        if (!is_worst(stage.kind_of(other).radius, depth)) continue;
        worst = {depth, name_at(other) + " and " + name_at(place) + " overlap"};
    }
    if (kind.is_static) return;
    for (const assembly::WallOverlap& overlap : probe.overlaps_of(place)) {
        if (!is_worst(kind.radius, overlap.depth)) continue;
        worst = {overlap.depth, name_at(place) + " has passed into the wall " +
                                    assembly::quoted_id(stage.walls[overlap.wall].id)};
    }
}

std::optional<std::string> Inspector::State::find_escape(Place place,
                                                         std::span<const Wall* const> barriers) {
    const BodyKind& kind = stage.kind_of(place);
    const Vec3 center = assembly::center_of(stage, place);
    const bool is_flying = center.z > kind.radius;
    if (stage.table && !is_flying && !assembly::is_on_table(stage, center))
        return name_at(place) + " has left the table";

    Digest around;
    const Wall* passed_sink = nullptr;
    for (const Wall* wall : barriers) {
        if (!assembly::collide(kind.material.named, wall->named)) continue;
        const auto* sink = std::get_if<walls::Sink>(&wall->shape);
        Vec3 point = sink != nullptr ? center : assembly::point_within(stage, place);
        if (wall->moves()) point = wall->drive->origin_of(point, elapsed);
        const bool is_inside = sink != nullptr
                                   ? dot(sink->point - point, sink->normal) > kind.radius
                                   : is_within(wall->shape, point);
        around.add(std::uint64_t{is_inside});
        if (sink != nullptr && is_inside) passed_sink = wall;
    }
    if (std::exchange(enclosures[place], around.value()).value_or(around.value()) == around.value())
        return std::nullopt;
    if (passed_sink != nullptr)
        return name_at(place) + " has passed through the sink " +
               assembly::quoted_id(passed_sink->id);
    return name_at(place) + " has passed through a closed polyline, arc or mesh";
}

Inspector::Inspector(const Scene& scene) : state_(std::make_unique<State>(scene)) {
    for (BodyIndex body = 0; body < scene.body_count(); ++body)
        move(body, scene.initial_state(body));
}

Inspector::Inspector(Inspector&&) noexcept = default;
Inspector& Inspector::operator=(Inspector&&) noexcept = default;
Inspector::~Inspector() = default;

void Inspector::move(BodyIndex body, const BodyState& state) {
    const bool has_place = state_->places[body] != State::nowhere;
    if (!state.is_in_play()) {
        if (has_place) state_->leave(body);
        return;
    }
    if (!has_place) state_->enter(body);
    Bodies& staged = state_->stage.bodies;
    staged.positions[state_->places[body]] = state.position;
    if (state_->has_solids) staged.orientations[state_->places[body]] = state.orientation;
}

void Inspector::move_walls(double time) {
    state_->elapsed = time - state_->stage.settings.start_time;
    state_->probe.move_walls(state_->elapsed);
}

std::vector<BodyIndex> Inspector::bodies() const { return state_->bodies; }

std::optional<Inspector::Fault> Inspector::find_overlap(Allowance allowance) {
    std::optional<Fault> worst;
    assembly::BroadPhase earlier(state_->stage, {});
    for (State::Place place = 0; place < state_->stage.body_count(); ++place) {
        state_->find_overlap(place, earlier.near(place), allowance, worst);
        earlier.insert(place);
    }
    return worst;
}

std::optional<Inspector::Fault> Inspector::find_overlap_of(BodyIndex body,
                                                           std::span<const BodyIndex> others,
                                                           Allowance allowance) {
    std::vector<State::Place> places;
    for (const BodyIndex other : others) {
        if (other != body && state_->places[other] != State::nowhere)
            places.push_back(state_->places[other]);
    }
    std::optional<Fault> worst;
    if (state_->places[body] != State::nowhere)
        state_->find_overlap(state_->places[body], places, allowance, worst);
    return worst;
}

bool Inspector::is_taken(BodyIndex body) const {
    return state_->probe.taker_of(state_->places[body]).has_value();
}

std::optional<std::string> Inspector::find_escape() {
    const Scene& stage = state_->stage;
    std::vector<const Wall*> barriers;
    for (const Wall& wall : stage.walls) {
        if (wall.is_sink() || (is_closed(wall.shape) && !stage.space.repeats()))
            barriers.push_back(&wall);
    }
    if (barriers.empty() && !stage.table) return std::nullopt;

    std::optional<std::string> escape;
    for (State::Place place = 0; place < stage.body_count(); ++place) {
        if (stage.kind_of(place).is_static) continue;
        if (auto found = state_->find_escape(place, barriers)) escape = std::move(found);
    }
    return escape;
}

void Inspector::forget_enclosures() { std::ranges::fill(state_->enclosures, std::nullopt); }

}  // namespace carom
