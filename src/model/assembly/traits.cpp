#include "carom/model/assembly/traits.hpp"

#include "carom/model/assembly/body_keys.hpp"
#include "carom/model/assembly/drives.hpp"
#include "carom/model/assembly/layouts.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom::assembly {
namespace {

/// Keeps the first hint of the number of dimensions that it is shown.
class DimensionFinder {
public:
    std::optional<Dimensions> found;

    void see(std::size_t count, const KeyPath& path) {
        if (!found && (count == 2 || count == 3)) found = {static_cast<int>(count), path};
    }

    void see(const VectorSpec& vector, const KeyPath& path) { see(vector.count(), path); }

    void see(const BodySpec& body, const KeyPath& path) {
        see(body.position, path / "position");
        see(body.velocity, path / "velocity");
        if (body.spin.count() == 3) see(3, path / "spin");
    }

    void see(const std::optional<RegionSpec>& region, const KeyPath& path) {
        if (region) see(region->min, path / "region.min");
    }

    void see(const WallSpec& wall, const KeyPath& path) {
        const auto hint =
            std::visit([](const auto& type) { return walls::dimension_hint(type); }, wall.type);
        see(hint.count, path / hint.key);
    }

    void see(const LayoutSpec& layout, const KeyPath& path) {
        std::visit([&](const auto& type) { this->see(type, path); }, layout.type);
    }

    void see(const RackSpec& rack, const KeyPath& path) { see(rack.apex, path / "apex"); }
    void see(const RowSpec& row, const KeyPath& path) { see(row.start, path / "start"); }
    void see(const RandomSpec& random, const KeyPath& path) { see(random.region, path); }

    void see(const SourceSpec& source, const KeyPath& path) {
        see(source.position, path / "position");
        see(source.region, path);
    }

    void see(const LatticeSpec& lattice, const KeyPath& path) {
        see(lattice.region, path);
        see(lattice.cells.size(), path / "cells");
    }

    void see(const FileSpec& file, const KeyPath& path) {
        if (!file.rows.empty()) see(file.rows.front().position, path / "path");
    }

    template <class Spec>
    void see_each(const std::vector<Spec>& specs, const char* list) {
        for (std::size_t i = 0; i < specs.size() && !found; ++i) see(specs[i], KeyPath(list, i));
    }
};

void see_material(const Material& material, Traits& result) {
    result.resists_turning = result.resists_turning || material.resists_turning();
    result.lossy = result.lossy || material.is_lossy();
}

}  // namespace

Dimensions find_dimensions(const Scenario& scenario) {
    if (scenario.table) return {3, "table"};

    DimensionFinder finder;
    finder.see(scenario.dimensions.value_or(0), "dimensions");
    for (std::size_t i = 0; i < scenario.bodies.size() && !finder.found; ++i) {
        finder.see(scenario.bodies[i], {"bodies", i});
    }
    if (scenario.bounds) finder.see(scenario.bounds->min, "bounds.min");
    finder.see(scenario.gravity, "gravity");
    finder.see_each(scenario.layouts, "layouts");
    finder.see_each(scenario.walls, "walls");
    finder.see(scenario.defaults, "defaults");
    for (std::size_t i = 0; i < scenario.layouts.size(); ++i) {
        finder.see(scenario.layouts[i].body, KeyPath("layouts", i) / "body");
    }
    return finder.found.value_or(Dimensions{});
}

Traits traits_of(const Scenario& scenario) {
    const int dimensions = find_dimensions(scenario).count;
    Traits result;
    const auto see = [&](const BodyKeys& keys) {
        result.balls_only = result.balls_only && keys.ball_radius(dimensions).has_value();
        see_material(keys.material(), result);
        result.elastic = result.elastic || keys.find(&BodySpec::young_modulus).has_value();
        result.driven_past_pistons = result.driven_past_pistons || is_driven(keys);
    };

    const BodyKeys defaults = BodyKeys().under(scenario.defaults);
    for (const BodySpec& body : scenario.bodies) see(defaults.under(body));
    for (const BodySpec& change : scenario.overrides) see(BodyKeys().under(change));
    for (const LayoutSpec& layout : scenario.layouts) {
        const BodyKeys keys = defaults.under(layout.body);
        const std::optional<RadiusRange> radii = radii_of(layout);
        if (const auto* file = std::get_if<FileSpec>(&layout.type)) {
            for (const BodySpec& row : file->rows) see(keys.under(row));
        } else if (radii) {
            see(keys.under(BodySpec{.radius = radii->max}));
        } else {
            see(keys);
        }
    }

    for (const WallSpec& wall : scenario.walls) {
        see_material(with_material(Material{}, wall), result);
        result.has_mesh_wall = result.has_mesh_wall || std::holds_alternative<MeshSpec>(wall.type);
        result.has_driven_wall = result.has_driven_wall || is_driven(wall);
        result.driven_past_pistons = result.driven_past_pistons || is_driven_past_pistons(wall);
    }
    for (const PairSpec& pair : scenario.pairs)
        see_material(with_material(Material{}, pair), result);
    if (scenario.bounds) see_material(with_material(Material{}, *scenario.bounds), result);
    return result;
}

}  // namespace carom::assembly
