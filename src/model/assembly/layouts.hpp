#pragma once

#include "carom/math/random.hpp"
#include "carom/model/assembly/body_maker.hpp"

namespace carom::assembly {

/// A layout draws each kind of choice from a stream of its own, so that adding a temperature, say,
/// leaves the positions as they were.
enum class RandomStream : std::uint8_t { sizes, places, order, velocities };

/// One layout being built.
struct LayoutJob {
    Draft& draft;
    std::size_t index;
    KeyPath path;
    BodyKeys keys;  ///< those that all its bodies share

    [[nodiscard]] const LayoutSpec& spec() const { return draft.scenario.layouts[index]; }
    [[nodiscard]] LayoutBodies& made() const { return draft.layouts[index]; }

    [[nodiscard]] Random random(RandomStream choice) const {
        return Random(draft.scene.settings.seed, (index + 1) << 8 | static_cast<unsigned>(choice));
    }

    /// The body that the layout repeats, if it is sound. Its position is yet to be set.
    [[nodiscard]] std::optional<Body> model_body() const;

    /// Appends `body` at this position, or on a table above it.
    void add(Body body, Vec3 position) const;

    bool check_count(const std::optional<std::uint64_t>& count, const char* key) const;
};

/// How many bodies a layout asks for: a double, since it may ask for too many to count.
[[nodiscard]] double layout_size(const LayoutSpec& layout, int free_axes);
[[nodiscard]] double size_of(const RackSpec& rack);
[[nodiscard]] double size_of(const LatticeSpec& lattice, int free_axes);

/// The layout's own key `radius`, if its type has one.
[[nodiscard]] std::optional<RadiusRange> radii_of(const LayoutSpec& layout);
void check_radii(const LayoutJob& job, const RadiusRange& range);

/// Checks a layout other than a file and, if it and its body keys are sound, adds its bodies.
void lay_out(const LayoutJob& job, bool keys_sound);

[[nodiscard]] bool check_layout(const LayoutJob& job, const RackSpec& rack);
[[nodiscard]] bool check_layout(const LayoutJob& job, const RowSpec& row);
[[nodiscard]] bool check_layout(const LayoutJob& job, const LatticeSpec& lattice);
[[nodiscard]] bool check_layout(const LayoutJob& job, const RandomSpec& random);
[[nodiscard]] bool check_layout(const LayoutJob& job, const SourceSpec& source);

void add_layout(const LayoutJob& job, const RackSpec& rack, const Body& body);
void add_layout(const LayoutJob& job, const RowSpec& row, const Body& body);
void add_layout(const LayoutJob& job, const LatticeSpec& lattice, const Body& body);

/// Makes a source's body, which `change` has overridden, a part of the source by itself.
void single_out(Draft& draft, BodyIndex body, const BodySpec& change, const KeyPath& path);

/// A random layout's bodies stay absent until `scatter` finds them places.
void add_layout(const LayoutJob& job, const RandomSpec& random, const Body& body);
void scatter(const LayoutJob& job, const RandomSpec& random);

/// A source's bodies stay absent for good.
void add_layout(const LayoutJob& job, const SourceSpec& spec, const Body& body);

/// The box that a layout fills: its own, else the bounds, the cloth, or the box around a circle
/// wall. Reports a problem if there is none.
[[nodiscard]] std::optional<Box> region_of(const LayoutJob& job,
                                           const std::optional<RegionSpec>& region);

/// The volume of a body, or of a box, along the axes in which bodies move.
[[nodiscard]] double volume_of(const BodyKind& kind, int free_axes);
[[nodiscard]] double volume_of(const Box& box, int free_axes);

/// Gives the layout's bodies Maxwell velocities with no net momentum and this temperature exactly,
/// on top of any velocity in the layout's own `body`.
void draw_maxwell_velocities(const LayoutJob& job, double temperature);

/// Gives them velocities that are uniform within a disc or ball, on top of the same.
void draw_uniform_velocities(const LayoutJob& job, double max_speed);

}  // namespace carom::assembly
