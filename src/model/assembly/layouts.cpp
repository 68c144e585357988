#include "carom/model/assembly/layouts.hpp"

#include <type_traits>

#include "carom/model/assembly/walls.hpp"
#include "carom/model/overloaded.hpp"
#include "carom/model/solid.hpp"

namespace carom::assembly {
namespace {

std::optional<Box> default_region(const Scene& scene) {
    if (scene.bounds) return scene.bounds;
    if (scene.table) return Box{{}, {scene.table->length, scene.table->width, 0}};
    for (const Wall& wall : scene.walls) {
        if (const auto* circle = std::get_if<walls::Circle>(&wall.shape)) {
            const Vec3 half = circle->radius * Vec3{1, 1, scene.dimensions() == 3 ? 1.0 : 0.0};
            return Box{circle->center - half, circle->center + half};
        }
    }
    return std::nullopt;
}

/// The velocities of the layout that was last added, which must be free to move.
std::span<Vec3> velocities_of(const LayoutJob& job, const char* key) {
    Scene& scene = job.draft.scene;
    const BodyIndex first = job.made().first;
    if (scene.kind_of(first).is_static) {
        job.draft.check.fail(job.path / key, "a static body never moves");
        return {};
    }
    return std::span(scene.bodies.velocities).subspan(first);
}

}  // namespace

std::optional<Body> LayoutJob::model_body() const {
    const BodySpec unplaced{.position = {0, 0}};
    const Body body = make_body(draft, keys.under(unplaced), path / "body");
    return body.sound ? std::optional(body) : std::nullopt;
}

void LayoutJob::add(Body body, Vec3 position) const {
    body.position = position;
    if (draft.on_table()) body.position.z = draft.scene.kinds[body.kind].radius;
    store_body(draft, draft.scene.body_count(), body);
}

bool LayoutJob::check_count(const std::optional<std::uint64_t>& count, const char* key) const {
    if (!count) return draft.check.fail(path / key, "is required");
    return *count > 0 || draft.check.fail(path / key, "must be at least 1");
}

double layout_size(const LayoutSpec& layout, int free_axes) {
    return std::visit(
        Overloaded{[](const RackSpec& rack) { return size_of(rack); },
                   [](const RowSpec& row) -> double { return row.count.value_or(0); },
                   [&](const LatticeSpec& lattice) { return size_of(lattice, free_axes); },
                   [](const RandomSpec& gas) -> double { return gas.count.value_or(0); },
                   [](const SourceSpec& source) -> double {
                       const std::uint64_t count = source.count.value_or(0);
                       return count - std::min(count, source.spent.value_or(0));
                   },
                   [](const FileSpec& file) -> double { return file.rows.size(); }},
        layout.type);
}

std::optional<RadiusRange> radii_of(const LayoutSpec& layout) {
    if (const auto* random = std::get_if<RandomSpec>(&layout.type)) return random->radius;
    const auto* source = std::get_if<SourceSpec>(&layout.type);
    return source != nullptr ? source->radius : std::nullopt;
}

void check_radii(const LayoutJob& job, const RadiusRange& range) {
    Checker& check = job.draft.check;
    const KeyPath path = job.path / "radius";
    if (check.number(range.min, Range::positive, path) &&
        check.number(range.max, Range::positive, path) && range.min > range.max) {
        check.fail(path, "a range must be [min, max], with the smaller first");
    }
    if (job.spec().body.radius || job.spec().body.shape) {
        check.fail(path, "the layout's body gives a size too; keep one of them");
    }
}

void lay_out(const LayoutJob& job, bool keys_sound) {
    const auto build = [&]<class Spec>(const Spec& spec) {
        if constexpr (!std::is_same_v<Spec, FileSpec>) {
            if (!check_layout(job, spec) || !keys_sound) return;
            if (const std::optional<Body> body = job.model_body()) add_layout(job, spec, *body);
        }
    };
    std::visit(build, job.spec().type);
}

std::optional<Box> region_of(const LayoutJob& job, const std::optional<RegionSpec>& region) {
    Draft& draft = job.draft;
    if (region) return check_box(draft, region->min, region->max, job.path / "region");

    const std::optional<Box> box = default_region(draft.scene);
    if (!box && !draft.scenario.bounds && !draft.on_table()) {
        draft.check.fail(job.path / "region", "is required where there are no bounds to fill");
    }
    return box;
}

double volume_of(const BodyKind& kind, int free_axes) {
    return kind.is_ball() ? ball_volume(kind.radius, free_axes) : kind.solid->volume;
}

double volume_of(const Box& box, int free_axes) {
    const Vec3 size = box.max - box.min;
    return size.x * size.y * (free_axes == 3 ? size.z : 1);
}

void draw_maxwell_velocities(const LayoutJob& job, double temperature) {
    const std::span<Vec3> velocities = velocities_of(job, "temperature");
    if (velocities.size() == 1 && temperature > 0) {
        job.draft.check.fail(job.path / "temperature",
                             "needs at least two bodies, since the net momentum is removed");
    }
    const auto mass_of = [&](std::size_t i) {
        return job.draft.scene.kind_of(job.made().first + i).mass;
    };

    const int axes = job.draft.scene.free_axes();
    Random random = job.random(RandomStream::velocities);
    Vec3 momentum;
    double total_mass = 0;
    for (std::size_t i = 0; i < velocities.size(); ++i) {
        Vec3 draw;
        for (int axis = 0; axis < axes; ++axis) draw[axis] = random.normal();
        velocities[i] = draw / std::sqrt(mass_of(i));
        momentum += mass_of(i) * velocities[i];
        total_mass += mass_of(i);
    }

    double twice_kinetic = 0;
    for (std::size_t i = 0; i < velocities.size(); ++i) {
        velocities[i] -= momentum / total_mass;
        twice_kinetic += mass_of(i) * length_squared(velocities[i]);
    }

    const double wanted = temperature * axes * velocities.size();
    const double factor = twice_kinetic > 0 ? std::sqrt(wanted / twice_kinetic) : 0;
    const Vec3 drift = job.spec().body.velocity.value();
    for (Vec3& velocity : velocities) velocity = factor * velocity + drift;
}

void draw_uniform_velocities(const LayoutJob& job, double max_speed) {
    Random random = job.random(RandomStream::velocities);
    const Vec3 drift = job.spec().body.velocity.value();
    for (Vec3& velocity : velocities_of(job, "max_speed")) {
        velocity = max_speed * random.in_ball(job.draft.scene.free_axes()) + drift;
    }
}

}  // namespace carom::assembly
