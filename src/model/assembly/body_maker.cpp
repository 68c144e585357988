#include "carom/model/assembly/body_maker.hpp"

#include <algorithm>

#include "carom/model/assembly/drives.hpp"
#include "carom/model/contact.hpp"
#include "carom/model/kind_keys.hpp"
#include "carom/model/limits.hpp"
#include "carom/model/solid.hpp"

namespace carom::assembly {
namespace {

/// The index of the latest entry that matches. Like bodies are listed near one another, so a short
/// look back finds nearly all that a full search would, and a million unlike ones stay linear.
template <class Entry, class Matches>
std::optional<std::uint32_t> find_recent(const std::vector<Entry>& entries, Matches matches) {
    constexpr std::size_t look_back = 32;
    for (std::size_t back = 1; back <= std::min(entries.size(), look_back); ++back) {
        if (matches(entries[entries.size() - back])) return entries.size() - back;
    }
    return std::nullopt;
}

template <class Entry>
std::uint32_t intern(std::vector<Entry>& entries, Entry entry) {
    const auto found = find_recent(entries, [&](const Entry& other) { return other == entry; });
    if (found) return *found;
    entries.push_back(std::move(entry));
    return entries.size() - 1;
}

/// Gives `density` to each part that has none. Those within it follow that part.
Shape with_density(Shape shape, double density) {
    for (shapes::Part& part : std::get<shapes::Compound>(shape).parts) {
        if (!part.density) part.density = density;
    }
    return shape;
}

std::shared_ptr<const Solid> solid_of(const Scene& scene, const BodyKeys& keys) {
    const BodySpec& size = keys.topmost(&BodySpec::radius, &BodySpec::shape);
    std::optional<Shape> implied;
    if (!size.shape) {
        implied = shapes::Sphere{size.radius.value_or(BodyKind{}.radius)};
    } else if (has_part_densities(*size.shape) && keys.find(&BodySpec::density)) {
        implied = with_density(*size.shape, *keys.find(&BodySpec::density));
    }
    const Shape& shape = implied ? *implied : *size.shape;
    const Vec3 scale = keys.scale(scene.dimensions());

    const auto like = find_recent(scene.kinds, [&](const BodyKind& kind) {
        return kind.solid && kind.solid->scale == scale && kind.solid->shape == shape;
    });
    return like ? scene.kinds[*like].solid
                : std::make_shared<const Solid>(shape, scale, scene.dimensions());
}

/// Keeps an array empty for as long as it would hold nothing but defaults.
template <class Value>
void store_sparse(std::vector<Value>& values, BodyIndex index, const Value& value) {
    if (index >= values.size()) {
        if (value == Value{}) return;
        values.resize(index + 1);
    }
    values[index] = value;
}

Quaternion orientation_for(const Scene& scene, BodyIndex index, const Body& body) {
    if (body.random_turn == RandomTurn::none) return body.orientation;
    constexpr std::uint64_t first_stream = std::uint64_t{1} << 62;  // far past those of layouts
    Random random(scene.settings.seed, first_stream + index);
    return draw_turn(body.random_turn, random);
}

void hold_still(Draft& draft, const BodyKeys& keys, const KeyPath& path, Body& body) {
    // A static body passes over the motion that the defaults give to the others.
    const auto is_own = [&](VectorSpec BodySpec::*key) {
        const BodySpec* defaults = &draft.scenario.defaults;
        return &keys.topmost(key) != defaults || &keys.topmost(&BodySpec::is_static) == defaults;
    };
    if (body.velocity != Vec3{} && is_own(&BodySpec::velocity)) {
        draft.check.fail(path / "velocity", "a static body never moves, but by its key motion");
    }
    if (body.spin != Vec3{} && is_own(&BodySpec::spin)) {
        draft.check.fail(path / "spin", "a static body never moves, but by its key motion");
    }
    body.velocity = body.spin = {};
}

void put_in_pocket(Draft& draft, const std::string& id, const KeyPath& path, Body& body) {
    const std::vector<Wall>& walls = draft.scene.walls;
    const auto pocket = std::find_if(walls.begin(), walls.end(), [&](const Wall& wall) {
        return wall.is_pocket() && wall.id == id;
    });
    if (pocket == walls.end()) {
        draft.check.fail(path / "pocketed", "there is no pocket " + quoted_id(id));
        return;
    }
    body.pocket = pocket - walls.begin();
    if (body.velocity != Vec3{} || body.spin != Vec3{}) {
        draft.warn(path, "a pocketed body stays still, so its velocity and spin have no effect");
    }
    body.velocity = body.spin = {};
}

}  // namespace

Body make_body(Draft& draft, const BodyKeys& keys, const KeyPath& path) {
    const std::size_t problems_before = draft.check.problem_count();
    const VectorSpec position = keys.vector(&BodySpec::position);
    Body body{.kind = add_kind(draft, keys, path),
              .appearance = add_appearance(draft.scene, keys),
              .position = position.value(),
              .velocity = keys.vector(&BodySpec::velocity).value(),
              .spin = keys.vector(&BodySpec::spin).value(),
              .orientation = keys.orientation(),
              .random_turn = keys.random_turn(draft.scene.dimensions())};

    const BodyKind& kind = draft.scene.kinds[body.kind];
    if (kind.is_static) hold_still(draft, keys, path, body);
    const Rare<std::string>& pocket = keys.find(&BodySpec::pocketed);
    if (pocket && !pocket->empty()) put_in_pocket(draft, *pocket, path, body);
    if (draft.on_table() && !(body.pocket && position.count() == 3)) {
        put_on_table(draft, position, kind.radius, path / "position", body.position);
        check_level(draft, body.velocity, path / "velocity");
    }
    body.sound = draft.check.problem_count() == problems_before;
    return body;
}

Body make_placeholder(Draft& draft) {
    return {.kind = intern(draft.scene.kinds, BodyKind{}), .sound = false};
}

std::uint32_t add_kind(Draft& draft, const BodyKeys& keys, const KeyPath& path) {
    const int dimensions = draft.scene.dimensions();
    BodyKind kind;
    if (const std::optional<double> radius = keys.ball_radius(dimensions)) {
        kind.radius = *radius;
    } else {
        kind.solid = solid_of(draft.scene, keys);
        kind.radius = kind.solid->radius;
    }
    if (kind.radius != 0 && keys.find(&BodySpec::scale)) {
        draft.check.number(kind.radius, Range::positive, path / "scale");
    }
    if (keys.find(&BodySpec::scale) && !(kind.solid && kind.solid->composite)) {
        check_scale(draft.check, *keys.find(&BodySpec::scale), dimensions, path / "scale");
    }
    for_each_kind_key([&](auto key, auto& value) { value = keys.find(key).value_or(value); }, kind);
    kind.material = keys.material();
    if (const Rare<std::string>& name = keys.find(&BodySpec::material))
        kind.material.named = draft.material(*name);
    kind.drive = drive_of_body(draft, keys, path);
    if (keys.find(&BodySpec::poisson_ratio) && kind.elasticity.is_rigid())
        draft.warn(path / "poisson_ratio", "has no effect without a young_modulus");

    const BodySpec& weight = keys.topmost(&BodySpec::mass, &BodySpec::density);
    kind.mass = weight.mass.value_or(kind.mass);
    const std::optional<double> of_parts = kind.solid ? kind.solid->mass_of_parts() : std::nullopt;
    if (weight.density || (of_parts && !weight.mass)) {
        const double volume =
            kind.solid ? kind.solid->volume : ball_volume(kind.radius, dimensions);
        const double mass = of_parts ? *of_parts : *weight.density * volume;
        if (mass >= limits::smallest_size && mass <= limits::largest_magnitude) {
            kind.mass = mass;
        } else if (mass > 0 || !kind.is_static) {
            draft.check.fail(path / "density", "gives this shape a mass of " + rounded_text(mass) +
                                                   ", which is past the limits; give its mass");
        }
    }
    return intern(draft.scene.kinds, std::move(kind));
}

std::uint32_t add_appearance(Scene& scene, const BodyKeys& keys) {
    const Rare<std::string>& color = keys.find(&BodySpec::color);
    const Rare<std::string>& label = keys.find(&BodySpec::label);
    const Rare<std::string>& image = keys.find(&BodySpec::image);
    if (!color && !label && !image) return 0;
    if (scene.appearances.empty()) scene.appearances.emplace_back();
    return intern(scene.appearances, {color.value_or(""), label.value_or(""), image.value_or("")});
}

void store_body(Draft& draft, BodyIndex index, const Body& body) {
    Bodies& bodies = draft.scene.bodies;
    if (index == bodies.kinds.size()) {
        bodies.kinds.push_back(body.kind);
        bodies.positions.push_back(body.position);
        bodies.velocities.push_back(body.velocity);
    } else {
        bodies.kinds[index] = body.kind;
        bodies.positions[index] = body.position;
        bodies.velocities[index] = body.velocity;
        bodies.pocketed.erase(index);
    }
    store_sparse(bodies.spins, index, body.spin);
    store_sparse(bodies.orientations, index, orientation_for(draft.scene, index, body));
    store_sparse(bodies.appearances, index, body.appearance);
    if (body.pocket) bodies.pocketed[index] = *body.pocket;
    draft.absent.set(index, body.pocket || !body.sound);
}

void finish_bodies(Bodies& bodies) {
    const std::size_t count = bodies.kinds.size();
    if (!bodies.spins.empty()) bodies.spins.resize(count);
    if (!bodies.orientations.empty()) bodies.orientations.resize(count);
    if (!bodies.appearances.empty()) bodies.appearances.resize(count);
}

bool put_on_cloth(Checker& check, const VectorSpec& written, double radius, const KeyPath& path,
                  Vec3& position) {
    const double height = position.z;
    position.z = radius;
    if (written.count() != 3 || std::abs(height - radius) <= typed_overlap * radius) return true;
    return check.fail(path, "a ball lies on the cloth, so z must be its radius, " +
                                number_text(radius) + ", not " + number_text(height) +
                                "; or give only x and y");
}

bool put_on_table(Draft& draft, const VectorSpec& written, double radius, const KeyPath& path,
                  Vec3& position) {
    if (!draft.scene.balls_fly() || written.count() != 3)
        return put_on_cloth(draft.check, written, radius, path, position);

    // A radius that was typed in round figures is no height. A saved state asks to keep its own.
    const double height = position.z - radius;
    if (height > typed_overlap * radius ||
        (height > 0 && draft.scene.settings.overlaps == OverlapPolicy::keep))
        return true;
    position.z = radius;
    return height >= -typed_overlap * radius ||
           draft.scene.settings.overlaps == OverlapPolicy::keep ||
           draft.check.fail(path, "is below the cloth: z must be at least the ball's radius, " +
                                      number_text(radius) + "; or give only x and y");
}

bool check_level(Draft& draft, Vec3 velocity, const KeyPath& path) {
    return velocity.z == 0 || draft.scene.balls_fly() ||
           draft.check.fail(path,
                            "balls do not leave the cloth, so the z velocity must be 0; they fly "
                            "if table.model is full");
}

double ball_volume(double radius, int dimensions) {
    return pi * radius * radius * (dimensions == 2 ? 1 : 4 * radius / 3);
}

}  // namespace carom::assembly
