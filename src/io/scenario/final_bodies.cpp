#include "carom/io/scenario/final_bodies.hpp"

#include <algorithm>

#include "carom/geometry/polytope.hpp"
#include "carom/io/assets/data_address.hpp"
#include "carom/io/assets/image_file.hpp"
#include "carom/model/kind_keys.hpp"
#include "carom/model/problem.hpp"
#include "carom/model/solid.hpp"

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

/// A mesh may have far more points than a scenario can list, but few are corners of its hull.
Shape corners_only(Shape shape, int dimensions) {
    if (auto* hull = std::get_if<shapes::Hull>(&shape))
        hull->points = convex_hull(hull->points, dimensions).vertices;
    if (auto* compound = std::get_if<shapes::Compound>(&shape)) {
        for (shapes::Part& part : compound->parts)
            part.shape = corners_only(std::move(part.shape), dimensions);
    }
    return shape;
}

std::size_t piece_count(const Composite& shape) {
    std::size_t count = shape.parts().size();
    for (const auto& mesh : shape.meshes()) count += mesh->triangles().size();
    return count;
}

}  // namespace

FinalBodies::FinalBodies(const Snapshot& state) : state_(state), scene_(state.scene()) {
    for (const BodyKind& kind : scene_.kinds) {
        if (!kind.is_ball() && !shapes_.contains(kind.solid.get()))
            shapes_.emplace(kind.solid.get(), corners_only(kind.solid->shape, scene_.dimensions()));
    }
    for (const Appearance& look : scene_.appearances) {
        if (!look.image.empty() && !images_.contains(look.image))
            images_.emplace(look.image, inline_image(look.image));
    }
    shares_solid_ = shapes_.size() == 1 && std::ranges::none_of(scene_.kinds, &BodyKind::is_ball);
    default_solid_ = shares_solid_ ? shapes_.begin()->first : most_repeated_concave_solid();
    shares_image_ =
        images_.size() == 1 && std::ranges::none_of(scene_.bodies.appearances, [&](auto look) {
            return scene_.appearances[look].image.empty();
        });
}

/// The one whose copies would take the most text; null if none has a copy.
const Solid* FinalBodies::most_repeated_concave_solid() const {
    std::map<const Solid*, std::size_t> copies;
    const Solid* most = nullptr;
    std::size_t most_pieces = 0;
    for (BodyIndex body = 0; body < scene_.body_count(); ++body) {
        const Solid* solid = scene_.kind_of(body).solid.get();
        if (solid == nullptr || !solid->composite) continue;
        const std::size_t pieces = copies[solid]++ * piece_count(*solid->composite);
        if (pieces <= most_pieces) continue;
        most = solid;
        most_pieces = pieces;
    }
    return most;
}

BodySpec FinalBodies::defaults() const {
    BodySpec spec;
    if (default_solid_ != nullptr) spec.shape = shapes_.at(default_solid_);
    if (shares_solid_) add_scale(*default_solid_, spec);
    if (shares_image_) spec.image = images_.begin()->second;
    return spec;
}

std::optional<BodySpec> FinalBodies::listed(BodyIndex body) const {
    const BodyKind& kind = scene_.kind_of(body);
    const double elapsed = state_.time() - scene_.settings.start_time;
    BodyState now = kind.drive ? scene_.driven_state(body, elapsed) : state_.body(body);
    if (now.motion == Motion::waiting) return std::nullopt;

    // How far a free ball has turned is followed only on request, and does not affect the motion.
    if (kind.is_ball() && !kind.drive) now.orientation = scene_.entry_state(body).orientation;
    if (kind.drive) now.velocity = now.spin = {};

    BodySpec spec = keys_of(body, now);
    spec.id = scene_.bodies.ids[body];
    spec.position = vector(now.position);
    if (now.pocket) spec.pocketed = scene_.walls[*now.pocket].id;
    if (kind.drive) {
        add_drive(kind.drive->resumed_at(elapsed), -product_by_axis(now.wraps, scene_.space.period),
                  scene_.dimensions(), spec);
    }
    return spec;
}

std::vector<LayoutSpec> FinalBodies::sources() const {
    std::vector<LayoutSpec> layouts;
    for (const Source& source : scene_.sources) {
        BodyIndex next = source.first;
        while (next < source.end() && state_.body(next).motion != Motion::waiting) ++next;
        if (next < source.end()) layouts.push_back(rest_of(source, next));
    }
    return layouts;
}

/// What is left to chance is drawn again, and comes out the same, since it follows from the ids.
LayoutSpec FinalBodies::rest_of(const Source& source, BodyIndex next) const {
    SourceSpec spec{.count = source.spent + source.count,
                    .rate = source.rate,
                    .start_time = source.start_time,
                    .spent = source.spent + (next - source.first),
                    .first_number = source.first_number - source.spent};
    if (source.has_region) {
        spec.region = {vector(source.min), vector(source.max)};
    } else {
        spec.position = vector(source.min);
    }

    BodySpec body = keys_of(next, scene_.entry_state(next));
    if (source.radii) {
        spec.radius = {source.radii->first, source.radii->second};
        body.radius.reset();
        body.shape.reset();
    }
    if (source.density) {
        body.density = *source.density;
        body.mass.reset();
    }
    if (source.random_turn != RandomTurn::none) {
        body.orientation.reset();
        body.angle_deg.reset();
        if (source.random_turn == RandomTurn::any) body.orientation = RandomOrientation{};
        if (source.random_turn == RandomTurn::about_z) body.angle_deg = random_angle;
    }
    return {spec, std::move(body), source.id_prefix};
}

/// Those that a layout could give too.
BodySpec FinalBodies::keys_of(BodyIndex body, const BodyState& state) const {
    const BodyKind& kind = scene_.kind_of(body);
    BodySpec spec;
    spec.velocity = vector(state.velocity);
    spec.spin = written_spin(state.spin, scene_.dimensions());
    add_size(kind, spec);
    if (!kind.is_ball() || state.orientation != Quaternion{}) {
        if (scene_.dimensions() == 2) {
            spec.angle_deg = angle_about_z(state.orientation) / pi * 180;
        } else {
            spec.orientation = state.orientation;
        }
    }

    spec.mass = kind.mass;
    const BodyKind usual;
    for_each_kind_key(
        [&](auto key, const auto& value, const auto& usual_value) {
            if (value != usual_value) spec.*key = value;
        },
        kind, usual);
    add_material(kind.material, spec);
    if (!scene_.bodies.appearances.empty())
        add_appearance(scene_.appearances[scene_.bodies.appearances[body]], spec);
    return spec;
}

void FinalBodies::add_size(const BodyKind& kind, BodySpec& spec) const {
    if (kind.is_ball()) spec.radius = kind.radius;
    if (kind.is_ball() || shares_solid_) return;
    if (default_solid_ == nullptr ||
        (kind.solid.get() != default_solid_ && kind.solid->shape != default_solid_->shape))
        spec.shape = shapes_.at(kind.solid.get());
    add_scale(*kind.solid, spec);
}

void FinalBodies::add_scale(const Solid& solid, BodySpec& spec) const {
    if (solid.scale != Vec3{1, 1, 1}) spec.scale = vector(solid.scale);
}

/// A table has defaults of its own for restitution and friction.
void FinalBodies::add_material(const Material& material, BodySpec& spec) const {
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
    if (material.named != nullptr) spec.material = material.named->name;
}

void FinalBodies::add_appearance(const Appearance& look, BodySpec& spec) const {
    if (!look.color.empty()) spec.color = look.color;
    if (!look.label.empty()) spec.label = look.label;
    if (!look.image.empty() && !shares_image_) spec.image = images_.at(look.image);
}

}  // namespace carom
