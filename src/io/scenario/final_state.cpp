#include "carom/io/scenario/final_state.hpp"

#include <algorithm>
#include <map>

#include "carom/geometry/polytope.hpp"
#include "carom/io/assets/data_address.hpp"
#include "carom/io/assets/image_file.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/kind_keys.hpp"
#include "carom/model/solid.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom {
namespace {

/// An image that cannot be read is only a warning to `render`, so its name is left in its place.
std::string inline_image(const std::string& path) {
    try {
        const Image image = load_image(path);
        return data_address(image.media_type(), image.bytes);
    } catch (const InputError&) {
        return path.substr(path.rfind('/') + 1);
    }
}

/// Turns the parts of a Scene back into what a scenario would say of them.
class FinalScenario {
public:
    FinalScenario(const Summary& summary, const Snapshot& state)
        : summary_(summary), state_(state), scene_(state.scene()) {
        for (const BodyKind& kind : scene_.kinds) {
            if (!kind.is_ball() && !shapes_.contains(kind.solid.get())) {
                shapes_.emplace(kind.solid.get(), corners_only(kind.solid->shape));
            }
        }
        for (const Appearance& look : scene_.appearances) {
            if (!look.image.empty() && !images_.contains(look.image)) {
                images_.emplace(look.image, inline_image(look.image));
            }
        }
    }

    /// Everything but the bodies.
    [[nodiscard]] Scenario surroundings() const {
        Scenario scenario;
        scenario.name = scene_.name;
        scenario.description = scene_.description;
        scenario.dimensions = scene_.dimensions();
        scenario.simulation = settings();
        if (scene_.gravity != Vec3{} || scene_.table) scenario.gravity = vector(scene_.gravity);
        scenario.drag = scene_.drag;
        if (shares_shape()) add_shape(*scene_.kinds.front().solid, scenario.defaults);
        if (shares_image()) scenario.defaults.image = images_.begin()->second;
        if (scene_.bounds) scenario.bounds = bounds(*scene_.bounds);
        if (scene_.table) scenario.table = table(*scene_.table);
        for (const Wall& listed : scene_.walls) {
            if (listed.source == WallSource::listed) scenario.walls.push_back(wall(listed));
        }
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

    [[nodiscard]] BodySpec body(BodyIndex index) const {
        const BodyState now = state_.body(index);
        const BodyKind& kind = scene_.kind_of(index);
        BodySpec spec;
        spec.id = scene_.bodies.ids[index];
        spec.position = vector(now.position);
        spec.velocity = vector(now.velocity);
        spec.spin = spin(now.spin);
        if (now.pocket) spec.pocketed = scene_.walls[*now.pocket].id;

        if (kind.is_ball()) {
            spec.radius = kind.radius;
        } else if (!shares_shape()) {
            add_shape(*kind.solid, spec);
        }
        // How far a ball has turned is followed only on request, and does not affect the motion.
        const Quaternion turn =
            kind.is_ball() ? scene_.initial_state(index).orientation : now.orientation;
        if (!kind.is_ball() || turn != Quaternion{}) add_orientation(turn, spec);

        spec.mass = kind.mass;
        const BodyKind usual;
        for_each_kind_key(
            [&](auto key, const auto& value, const auto& usual_value) {
                if (value != usual_value) spec.*key = value;
            },
            kind, usual);
        add_material(kind.material, spec);
        if (!scene_.bodies.appearances.empty()) {
            add_appearance(scene_.appearances[scene_.bodies.appearances[index]], spec);
        }
        return spec;
    }

private:
    [[nodiscard]] VectorSpec vector(Vec3 v) const { return VectorSpec::of(v, scene_.dimensions()); }

    [[nodiscard]] VectorSpec spin(Vec3 v) const {
        return scene_.dimensions() == 2 ? VectorSpec(v.z) : VectorSpec(v);
    }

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

    /// A mesh may have far more points than a scenario can list, but few of them are corners.
    [[nodiscard]] Shape corners_only(const Shape& shape) const {
        const auto* hull = std::get_if<shapes::Hull>(&shape);
        if (hull == nullptr) return shape;
        return shapes::Hull{convex_hull(hull->points, scene_.dimensions()).vertices};
    }

    [[nodiscard]] bool shares_shape() const { return shapes_.size() == 1 && has_no_balls_; }

    [[nodiscard]] bool shares_image() const { return images_.size() == 1 && all_have_images_; }

    void add_shape(const Solid& solid, BodySpec& spec) const {
        spec.shape = shapes_.at(&solid);
        if (solid.scale != Vec3{1, 1, 1}) spec.scale = vector(solid.scale);
    }

    /// A table has defaults of its own for restitution and friction.
    void add_material(const Material& material, BodySpec& spec) const {
        constexpr Material usual;
        for_each_material_key(
            [](const char* /*name*/, auto& key, const auto& value, const auto& usual_value) {
                if (value != usual_value) key = value;
            },
            spec, material, usual);
        if (scene_.table || material != usual) {
            set_restitution(spec, {material.restitution, material.restitution_curve});
            spec.friction = material.friction;
        }
    }

    void add_orientation(Quaternion turn, BodySpec& spec) const {
        if (scene_.dimensions() == 2) {
            spec.angle_deg = angle_about_z(turn) / pi * 180;
        } else {
            spec.orientation = turn;
        }
    }

    void add_appearance(const Appearance& look, BodySpec& spec) const {
        if (!look.color.empty()) spec.color = look.color;
        if (!look.label.empty()) spec.label = look.label;
        if (!look.image.empty() && !shares_image()) spec.image = images_.at(look.image);
    }

    [[nodiscard]] BoundsSpec bounds(const Box& box) const {
        BoundsSpec spec{vector(box.min), vector(box.max)};
        for (int axis = 0; scene_.space.repeats() && axis < scene_.dimensions(); ++axis) {
            spec.periodic.push_back(scene_.space.period[axis] > 0);
        }
        for (const Wall& side : scene_.walls) {
            if (side.source == WallSource::bounds) spec = with_material(spec, side);
        }
        return spec;
    }

    [[nodiscard]] WallSpec wall(const Wall& built) const {
        const auto written = [&](const auto& shape) {
            return walls::spec_of(shape, scene_.dimensions());
        };
        return with_material(WallSpec{built.id, std::visit(written, built.shape)}, built);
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
                       set.spin ? spin(*set.spin) : VectorSpec()};
    }

    [[nodiscard]] static ActionType action(const actions::ScaleSpeed& scale) {
        return ScaleSpeedSpec{scale.factor};
    }

    const Summary& summary_;
    const Snapshot& state_;
    const Scene& scene_;
    std::map<const Solid*, Shape> shapes_;
    std::map<std::string, std::string> images_;
    bool has_no_balls_ = std::ranges::none_of(scene_.kinds, &BodyKind::is_ball);
    bool all_have_images_ = std::ranges::none_of(scene_.bodies.appearances, [&](auto look) {
        return scene_.appearances[look].image.empty();
    });
};

}  // namespace

void write_final_state(const Summary& summary, const Snapshot& state,
                       const std::function<void(std::string_view)>& write) {
    const FinalScenario final(summary, state);
    const int dimensions = state.scene().dimensions();
    std::string text = "{\n  \"version\": " + std::to_string(schema::scenario_version) + ",\n";

    const Json surroundings = schema::scenario()->write(final.surroundings(), dimensions);
    for (const auto& [key, value, position] : *surroundings.object()) {
        const bool says_nothing = value.object() != nullptr
                                      ? value.object()->empty()
                                      : value.number() && *value.number() == 0;
        if (!says_nothing) text += "  \"" + key + "\": " + indented_json_text(value, 2) + ",\n";
    }

    text += "  \"bodies\": [";
    for (BodyIndex body = 0; body < state.scene().body_count(); ++body) {
        text += body == 0 ? "\n    " : ",\n    ";
        append_json(text, schema::body()->write(final.body(body), dimensions));
        write(text);
        text.clear();
    }
    write(text + "\n  ]\n}\n");
}

}  // namespace carom
