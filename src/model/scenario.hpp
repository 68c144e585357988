#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/geometry/shape.hpp"
#include "carom/model/action.hpp"
#include "carom/model/expectation.hpp"
#include "carom/model/material.hpp"
#include "carom/model/orientation_spec.hpp"
#include "carom/model/rare.hpp"
#include "carom/model/settings.hpp"
#include "carom/model/table.hpp"
#include "carom/model/vector_spec.hpp"
#include "carom/model/wall.hpp"

/// A scenario as it was written: members are named after the keys in docs/scenarios.md, and what
/// was left out is absent. Nothing here has been checked; `build_scene` does that.
///
///     Scenario scenario;
///     scenario.simulation.duration = 4;
///     scenario.bodies = {{.id = "cue", .position = {-2, 0}, .velocity = {1, 0}},
///                        {.id = "target", .position = {0, 0}, .color = "red"}};
///     const Scene scene = build_scene(scenario);
namespace carom {

/// One body, or the keys that `defaults` or a layout gives to many.
struct BodySpec {
    std::string id;  ///< empty where absent
    VectorSpec position;
    VectorSpec velocity;
    VectorSpec spin;  ///< a lone number in 2D
    std::optional<double> radius;
    Rare<Shape> shape;
    Rare<double> angle_deg;
    Rare<OrientationSpec> orientation;
    Rare<VectorSpec> scale;  ///< a lone number scales every axis
    std::optional<double> mass;
    Rare<double> density;
    std::optional<bool> is_static;
    std::optional<double> restitution;
    std::optional<Friction> friction;
    Rare<double> rolling_friction;
    Rare<double> spinning_friction;
    Rare<std::string> color;
    Rare<std::string> label;
    Rare<std::string> image;
    Rare<std::string> pocketed;  ///< the id of the pocket that holds it
    Rare<double> young_modulus;
    Rare<double> poisson_ratio;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
    Rare<std::string> material{};
    Rare<MotionSpec> motion{};
    Rare<VectorSpec> surface_velocity{};
};

struct RegionSpec {
    VectorSpec min;
    VectorSpec max;
};

struct BoundsSpec {
    VectorSpec min;
    VectorSpec max;
    std::vector<bool> periodic;  ///< no flag, one for every axis, or one per axis
    std::optional<double> restitution;
    std::optional<Friction> friction;
    std::optional<double> rolling_friction;
    std::optional<double> spinning_friction;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
    std::string material{};
    std::optional<double> temperature{};
};

/// What holds where two named materials meet.
struct PairSpec {
    std::vector<std::string> between;
    std::optional<double> restitution;
    std::optional<Friction> friction;
    std::optional<double> rolling_friction;
    std::optional<double> spinning_friction;
    bool collide = true;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
};

enum class RackPattern : std::uint8_t {
    triangle,
    diamond,
    eight_ball,
    nine_ball,
    ten_ball,
    snooker
};

enum class LatticePattern : std::uint8_t { square, hex, cubic, fcc };

struct RackSpec {
    RackPattern pattern = RackPattern::triangle;
    std::optional<std::uint64_t> rows;  ///< of a triangle or a diamond; 5 where absent
    VectorSpec apex;
    double angle_deg = 0;
    double gap = 0;     ///< between neighbours
    double jitter = 0;  ///< the farthest that a ball strays from its place
};

struct RowSpec {
    std::optional<std::uint64_t> count;
    VectorSpec start;
    double angle_deg = 0;
    double gap = 0;
};

struct LatticeSpec {
    std::optional<LatticePattern> pattern;  ///< where absent, square in 2D and cubic in 3D
    std::vector<std::uint64_t> cells;       ///< one count for every axis, or one per axis
    std::optional<double> temperature;
    std::optional<RegionSpec> region;
};

/// A single radius is a range whose ends are equal.
struct RadiusRange {
    double min = 0;
    double max = 0;
};

struct RandomSpec {
    std::optional<std::uint64_t> count;
    std::optional<RadiusRange> radius;
    std::optional<double> temperature;
    std::optional<double> max_speed;
    std::optional<RegionSpec> region;
};

struct FileSpec {
    std::string path;
    std::vector<BodySpec> rows;  ///< the file's last frame, which the scenario reader fills in
};

struct SourceSpec {
    std::optional<std::uint64_t> count;
    std::optional<double> rate;
    VectorSpec position;
    std::optional<RegionSpec> region;
    std::optional<RadiusRange> radius;
    std::optional<double> start_time;
    std::optional<std::uint64_t> spent;
    std::optional<std::uint64_t> first_number;
};

struct LayoutSpec {
    std::variant<RackSpec, RowSpec, LatticeSpec, RandomSpec, FileSpec, SourceSpec> type;
    BodySpec body;
    std::string id_prefix;
};

struct ClothSpec {
    std::optional<double> sliding;
    std::optional<double> rolling;
    std::optional<double> spin_decay;
    std::optional<Restitution> restitution;
};

struct CushionSpec {
    std::optional<CushionModel> model;
    std::optional<double> restitution;
    std::optional<double> friction;
    std::optional<double> height;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
};

/// See PocketShape.
struct PocketShapeSpec {
    std::optional<double> mouth;
    std::optional<double> jaw_turn_deg;
    std::optional<double> jaw_radius;
    std::optional<double> depth;
    std::optional<double> radius;
};

struct PocketsSpec {
    bool present = true;  ///< false for `"pockets": false`
    PocketShapeSpec corner;
    PocketShapeSpec side;
};

struct TableSpec {
    TablePreset preset = TablePreset::pool_9ft;
    VectorSpec size;
    std::optional<PocketsSpec> pockets;
    ClothSpec cloth;
    CushionSpec cushion;
    std::optional<TableModel> model;  ///< flat where absent

    [[nodiscard]] bool is_full() const { return model == TableModel::full; }
};

struct TipSpec {
    double left = 0;
    double up = 0;
};

struct CueSpec {
    std::optional<double> mass;
    std::optional<double> end_mass;
    std::optional<double> restitution;
    const RestitutionCurve* restitution_curve = nullptr;  ///< see `set_restitution`
};

struct PotSpec {
    std::string ball;
    std::string pocket;
};

struct StrikeSpec {
    std::string body;
    std::optional<double> speed;
    std::optional<double> angle_deg;
    std::string aim_at;  ///< empty where absent
    std::optional<double> cut_deg;
    double elevation_deg = 0;
    TipSpec tip;
    CueSpec cue;
    VectorSpec aim_point{};  ///< `aim_at`, where that is a vector
    std::optional<PotSpec> pot{};
    double aim_error_deg = 0;
};

struct SetSpec {
    std::string body;
    VectorSpec position;
    VectorSpec velocity;
    VectorSpec spin;
};

struct ScaleSpeedSpec {
    std::optional<double> factor;
};

struct ActionSpec {
    std::variant<StrikeSpec, SetSpec, ScaleSpeedSpec> type;
    std::optional<double> at;  ///< a time or `until_rest`; the start where absent
};

struct Scenario {
    std::string name;
    std::string description;
    std::optional<int> dimensions;
    Settings simulation;
    VectorSpec gravity;
    double drag = 0;
    BodySpec defaults;
    std::optional<BoundsSpec> bounds;
    std::vector<WallSpec> walls;
    std::optional<TableSpec> table;
    std::vector<BodySpec> bodies;
    std::vector<LayoutSpec> layouts;

    /// Changes to single bodies of the layouts, each named by its `id`: what
    /// `--set bodies.7.velocity=...` leaves. They apply once the layout is in place.
    std::vector<BodySpec> overrides;

    std::vector<ActionSpec> actions;
    std::optional<Expectation> expect;
    std::vector<PairSpec> pairs{};
};

}  // namespace carom
