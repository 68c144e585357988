#include "carom/io/scenario/final_state.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "carom/geometry/triangle_mesh.hpp"
#include "carom/io/scenario/final_bodies.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom {
namespace {

/// A point about which a wall lies. The origin of a mesh may be anywhere.
Vec3 middle_of_wall(const WallShape& shape) {
    if (const auto* mesh = std::get_if<walls::Mesh>(&shape))
        return mesh->pose.to_world(center_of(mesh->mesh->tree().bounds()));
    return std::visit([](const auto& type) { return walls::center_of(type); }, shape);
}

/// Turns the parts of a Scene back into what a scenario would say of them.
class FinalScenario {
public:
    FinalScenario(const Summary& summary, const Snapshot& state)
        : summary_(summary), state_(state), scene_(state.scene()) {}

    /// Everything but the bodies and the sources.
    [[nodiscard]] Scenario surroundings() const {
        Scenario scenario;
        scenario.name = scene_.name;
        scenario.description = scene_.description;
        scenario.dimensions = scene_.dimensions();
        scenario.simulation = settings();
        if (scene_.gravity != Vec3{} || scene_.table) scenario.gravity = vector(scene_.gravity);
        scenario.drag = scene_.drag;
        if (scene_.bounds) scenario.bounds = bounds(*scene_.bounds);
        if (scene_.table) scenario.table = table(*scene_.table);
        for (const Wall& listed : scene_.walls) {
            if (listed.source == WallSource::listed) scenario.walls.push_back(wall(listed));
        }
        scenario.pairs = pairs();
        const std::span later = std::span(scene_.actions).subspan(summary_.actions_done);
        for (const Action& waiting : later) {
            // A timed action does not wait behind one that waits for rest.
            if (&waiting != later.data() && waiting.at <= state_.time()) continue;
            scenario.actions.push_back(
                {std::visit([&](const auto& what) { return action(what); }, waiting.what),
                 std::max(waiting.at, state_.time())});
        }
        return scenario;
    }

private:
    [[nodiscard]] VectorSpec vector(Vec3 v) const { return VectorSpec::of(v, scene_.dimensions()); }

    /// The duration and `max_collisions` stay, so running on runs as far again.
    [[nodiscard]] Settings settings() const {
        Settings settings = scene_.settings;
        settings.start_time = state_.time();
        if (settings.sample_interval == settings.timestep) settings.sample_interval.reset();

        double smallest = infinity;
        for (const BodyKind& kind : scene_.kinds) smallest = std::min(smallest, kind.radius);
        if (settings.solver == SolverKind::step || is_squeezed_or_barely_flying() ||
            summary_.tally.max_overlap > typed_overlap / 2 * smallest) {
            settings.overlaps = OverlapPolicy::keep;
        }
        return settings;
    }

    /// A scenario's small overlaps and heights are taken for round figures, unless it keeps them.
    [[nodiscard]] bool is_squeezed_or_barely_flying() const {
        for (BodyIndex body = 0; scene_.balls_fly() && body < scene_.body_count(); ++body) {
            const BodyState now = state_.body(body);
            const double radius = scene_.kind_of(body).radius;
            if (!now.pocket && now.position.z > radius &&
                now.position.z <= (1 + 2 * typed_overlap) * radius)
                return true;
        }
        return state_.elastic_energy() > 0;
    }

    template <class Spec>
    [[nodiscard]] static Spec with_surface(Spec spec, const Wall& wall) {
        if (wall.named != nullptr) spec.material = wall.named->name;
        spec.temperature = wall.temperature;
        return with_material(std::move(spec), wall);
    }

    /// Those of which both materials are still there: the defaults may have named others.
    [[nodiscard]] std::vector<PairSpec> pairs() const {
        if (!scene_.materials) return {};
        std::set<const NamedMaterial*> used;
        for (const Wall& each : scene_.walls) used.insert(each.named);
        for (const std::uint32_t kind : scene_.bodies.kinds)
            used.insert(scene_.kinds[kind].material.named);

        std::vector<PairSpec> specs;
        for (const NamedMaterial& material : *scene_.materials) {
            for (const auto& [partner, values, collide] : material.rules) {
                if (partner < &material || !used.contains(&material) || !used.contains(partner))
                    continue;
                specs.push_back(with_material(
                    PairSpec{.between = {material.name, partner->name}, .collide = collide},
                    values));
            }
        }
        return specs;
    }

    [[nodiscard]] BoundsSpec bounds(const Box& box) const {
        BoundsSpec spec{vector(box.min), vector(box.max)};
        for (int axis = 0; scene_.space.repeats() && axis < scene_.dimensions(); ++axis) {
            spec.periodic.push_back(scene_.space.period[axis] > 0);
        }
        for (const Wall& side : scene_.walls) {
            if (side.source == WallSource::bounds) spec = with_surface(spec, side);
        }
        return spec;
    }

    /// One that has moved out of a periodic box comes back by whole periods.
    [[nodiscard]] WallSpec wall(const Wall& built) const {
        const double elapsed = state_.time() - scene_.settings.start_time;
        const WallShape now = built.shape_at(elapsed);
        const Vec3 middle = middle_of_wall(now);
        const Vec3 back =
            built.moves() && elapsed > 0 ? scene_.space.wrap(middle) - middle : Vec3{};

        const auto written = [&](const auto& shape) {
            return walls::spec_of(shape, scene_.dimensions());
        };
        WallSpec spec{built.id, std::visit(written, walls::shifted(now, back))};
        if (built.drive)
            add_drive(built.drive->resumed_at(elapsed), back, scene_.dimensions(), spec);
        return with_surface(std::move(spec), built);
    }

    [[nodiscard]] static TableSpec table(const Table& built) {
        const auto pocket = [](const PocketShape& shape) {
            return PocketShapeSpec{shape.mouth, shape.jaw_turn_deg, shape.jaw_radius, shape.depth,
                                   shape.radius};
        };
        const Cushion& cushion = built.cushion;
        TableSpec spec{built.preset,
                       {built.length, built.width},
                       built.pockets ? PocketsSpec{true, pocket(built.pockets->corner),
                                                   pocket(built.pockets->side)}
                                     : PocketsSpec{false, {}, {}},
                       {built.cloth.sliding, built.cloth.rolling, built.cloth.spin_decay},
                       {cushion.model, cushion.restitution, cushion.friction, cushion.height,
                        cushion.restitution_curve}};
        if (built.model == TableModel::full) {
            spec.model = built.model;
            spec.cloth.restitution = built.cloth.restitution;
        }
        return spec;
    }

    using ActionType = decltype(ActionSpec::type);

    [[nodiscard]] ActionType action(const actions::Strike& strike) const {
        StrikeSpec spec;
        spec.body = scene_.bodies.ids[strike.body];
        spec.speed = strike.speed;
        spec.aim_error_deg = strike.aim_error_deg;
        if (strike.pot) {
            spec.pot = {scene_.bodies.ids[*strike.aim_at], scene_.walls[strike.pot->pocket].id};
        } else if (strike.aim_point) {
            spec.aim_point = vector(*strike.aim_point);
        } else if (strike.aim_at) {
            spec.aim_at = scene_.bodies.ids[*strike.aim_at];
            spec.cut_deg = strike.cut_deg;
        } else {
            spec.angle_deg = strike.angle_deg;
        }
        spec.elevation_deg = strike.elevation_deg;
        spec.tip = {strike.tip_left, strike.tip_up};
        spec.cue = {strike.cue.mass, strike.cue.end_mass, strike.cue.restitution};
        return spec;
    }

    [[nodiscard]] ActionType action(const actions::Set& set) const {
        return SetSpec{scene_.bodies.ids[set.body],
                       set.position ? vector(*set.position) : VectorSpec(),
                       set.velocity ? vector(*set.velocity) : VectorSpec(),
                       set.spin ? written_spin(*set.spin, scene_.dimensions()) : VectorSpec()};
    }

    [[nodiscard]] static ActionType action(const actions::ScaleSpeed& scale) {
        return ScaleSpeedSpec{scale.factor};
    }

    const Summary& summary_;
    const Snapshot& state_;
    const Scene& scene_;
};

}  // namespace

void write_final_state(const Summary& summary, const Snapshot& state,
                       const std::function<void(std::string_view)>& write) {
    const FinalBodies bodies(state);
    Scenario scenario = FinalScenario(summary, state).surroundings();
    scenario.defaults = bodies.defaults();
    scenario.layouts = bodies.sources();
    const int dimensions = state.scene().dimensions();
    std::string text = "{\n  \"version\": " + std::to_string(schema::scenario_version) + ",\n";

    const Json surroundings = schema::scenario()->write(scenario, dimensions);
    for (const auto& [key, value, position] : *surroundings.object()) {
        const bool says_nothing = value.object() != nullptr
                                      ? value.object()->empty()
                                      : value.number() && *value.number() == 0;
        if (!says_nothing) text += "  \"" + key + "\": " + indented_json_text(value, 2) + ",\n";
    }

    text += "  \"bodies\": [";
    const char* separator = "\n    ";
    for (BodyIndex body = 0; body < state.scene().body_count(); ++body) {
        const std::optional<BodySpec> spec = bodies.listed(body);
        if (!spec) continue;
        text += std::exchange(separator, ",\n    ");
        append_json(text, schema::body()->write(*spec, dimensions));
        write(text);
        text.clear();
    }
    write(text + "\n  ]\n}\n");
}

}  // namespace carom
