#include "carom/model/inspector.hpp"

#include <utility>

#include "carom/geometry/shapes/outline.hpp"
#include "carom/math/hash.hpp"
#include "carom/model/assembly/clearance.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/contact.hpp"

namespace carom {

struct Inspector::State {
    explicit State(Scene original) : scene(std::move(original)) {}

    [[nodiscard]] std::string name_of(BodyIndex body) const {
        return assembly::quoted_id(scene.bodies.ids[body]);
    }

    Scene scene;  ///< a copy, in which the bodies are moved
    assembly::BodySet pocketed;
    assembly::WallProbe probe{scene};
    std::vector<std::uint64_t> enclosures;  ///< for each body, a hash of the outlines around it
};

Inspector::Inspector(const Scene& scene) : state_(std::make_unique<State>(scene)) {}
Inspector::Inspector(Inspector&&) noexcept = default;
Inspector& Inspector::operator=(Inspector&&) noexcept = default;
Inspector::~Inspector() = default;

void Inspector::move(BodyIndex body, const BodyState& state) {
    Scene& scene = state_->scene;
    scene.bodies.positions[body] = state.position;
    state_->pocketed.set(body, state.pocket.has_value());
    if (scene.kind_of(body).is_ball()) return;
    scene.bodies.orientations.resize(scene.body_count());
    scene.bodies.orientations[body] = state.orientation;
}

std::optional<Inspector::Fault> Inspector::find_overlap(Allowance allowance) {
    std::optional<Fault> worst;
    assembly::BroadPhase earlier(state_->scene, state_->pocketed);
    for (BodyIndex body = 0; body < state_->scene.body_count(); ++body) {
        if (state_->pocketed.contains(body)) continue;
        std::optional<Fault> fault = find_overlap_of(body, earlier.near(body), allowance);
        if (fault && (!worst || fault->depth > worst->depth)) worst = std::move(fault);
        earlier.insert(body);
    }
    return worst;
}

std::optional<Inspector::Fault> Inspector::find_overlap_of(BodyIndex body,
                                                           std::span<const BodyIndex> others,
                                                           Allowance allowance) {
    const Scene& scene = state_->scene;
    const BodyKind& kind = scene.kind_of(body);
    std::optional<Fault> worst;
    const auto is_worst = [&](double other_radius, double depth) {
        const double smaller = std::min(kind.radius, other_radius);
        const double rounding = position_rounding * largest_magnitude(scene.bodies.positions[body]);
        const double size = smaller > 0 ? smaller : std::max(kind.radius, other_radius);
        return depth > allowance.depth + allowance.share * size + 16 * rounding &&
               (!worst || depth > worst->depth);
    };

    for (const BodyIndex other : others) {
        if (state_->pocketed.contains(other) || (kind.is_static && scene.kind_of(other).is_static))
            continue;
        const double depth = assembly::overlap_of(scene, body, other).depth;
        if (!is_worst(scene.kind_of(other).radius, depth)) continue;
        worst = {depth, state_->name_of(other) + " and " + state_->name_of(body) + " overlap"};
    }
    if (kind.is_static) return worst;
    for (const assembly::WallOverlap& overlap : state_->probe.overlaps_of(body)) {
        if (!is_worst(kind.radius, overlap.depth)) continue;
        worst = {overlap.depth, state_->name_of(body) + " has passed into the wall " +
                                    assembly::quoted_id(scene.walls[overlap.wall].id)};
    }
    return worst;
}

std::optional<std::string> Inspector::find_escape() {
    const Scene& scene = state_->scene;
    std::vector<const walls::Polyline*> outlines;
    for (const Wall& wall : scene.walls) {
        const auto* line = std::get_if<walls::Polyline>(&wall.shape);
        if (line != nullptr && line->closed && !scene.space.repeats()) outlines.push_back(line);
    }
    if (outlines.empty() && !scene.table) return std::nullopt;

    std::optional<std::string> escape;
    const bool first = state_->enclosures.empty();
    state_->enclosures.resize(scene.body_count());
    for (BodyIndex body = 0; body < scene.body_count(); ++body) {
        if (state_->pocketed.contains(body) || scene.kind_of(body).is_static) continue;
        const Vec3 center = assembly::center_of(scene, body);
        Digest around;
        for (const walls::Polyline* line : outlines)
            around.add(std::uint64_t{encloses(line->points, center)});
        if (std::exchange(state_->enclosures[body], around.value()) != around.value() && !first) {
            escape = state_->name_of(body) + " has passed through a closed polyline";
        }
        const bool is_flying = center.z > scene.kind_of(body).radius;
        if (scene.table && !is_flying && !assembly::is_on_table(scene, center))
            escape = state_->name_of(body) + " has left the table";
    }
    return escape;
}

}  // namespace carom
