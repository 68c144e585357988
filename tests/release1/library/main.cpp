// A program written for release 1. It includes every header that the release installed, and uses
// what each declared. It must compile, link and pass unchanged with every later release.
#include <carom/carom.hpp>
#include <carom/engine/observer.hpp>
#include <carom/engine/simulation.hpp>
#include <carom/engine/solver.hpp>
#include <carom/engine/summary.hpp>
#include <carom/engine/totals.hpp>
#include <carom/geometry/convex.hpp>
#include <carom/geometry/mass.hpp>
#include <carom/geometry/polytope.hpp>
#include <carom/geometry/pose.hpp>
#include <carom/geometry/query.hpp>
#include <carom/geometry/shape.hpp>
#include <carom/geometry/space.hpp>
#include <carom/geometry/time_of_impact.hpp>
#include <carom/io/load_scene.hpp>
#include <carom/math/constants.hpp>
#include <carom/math/matrix.hpp>
#include <carom/math/rotation.hpp>
#include <carom/math/vector.hpp>
#include <carom/model/action.hpp>
#include <carom/model/body.hpp>
#include <carom/model/body_ids.hpp>
#include <carom/model/build.hpp>
#include <carom/model/expectation.hpp>
#include <carom/model/material.hpp>
#include <carom/model/problem.hpp>
#include <carom/model/rare.hpp>
#include <carom/model/scenario.hpp>
#include <carom/model/scene.hpp>
#include <carom/model/settings.hpp>
#include <carom/model/table.hpp>
#include <carom/model/vector_spec.hpp>
#include <carom/model/wall.hpp>
#include <cmath>
#include <iostream>

using namespace carom;

namespace {

int failures = 0;

void check(bool holds, int line = __builtin_LINE()) {
    if (holds) return;
    ++failures;
    std::cerr << __FILE__ << ':' << line << ": does not hold\n";
}

bool near(double a, double b) { return std::abs(a - b) < 1e-9; }
bool near(Vec3 a, Vec3 b) { return length(a - b) < 1e-9; }

template <class Type, class Owner>
using Member = Type Owner::*;

/// Compiles only while each member exists and has this type.
template <class Type, class... Owners>
void have_type(Member<Type, Owners>... /*members*/) {}

void use_math() {
    static_assert(square(3) == 9 && pi > 3 && epsilon > 0 && infinity > 0);
    const auto [x, y, z] = cross(unit_x, unit_y);
    check(Vec3{x, y, z} == unit_z && dot(unit_x, perpendicular(unit_x)) == 0);
    const Vec3 v{3, -4, 12};
    check(length(v) == 13 && length_squared(v) == 169 && near(13 * unit(v), v) && v[2] == 12);
    check(horizontal(v) == tangential(v, unit_z) && largest_magnitude(v) == 12 && is_finite(v));
    check(min_by_axis(v, -v) == -max_by_axis(v, -v) && product_by_axis(v, unit_x) == 3 * unit_x);

    const Mat3 m = diagonal({1, 2, 4});
    check(m * inverse(m) == identity && trace(m) == 7 && determinant(m) == 8);
    check(transpose(outer(unit_x, v)) == outer(v, unit_x) && transpose_times(m, v) == m * v);

    const Quaternion turn = rotation_degrees(unit_z, 90);
    check(near(rotate(turn, unit_x), direction_degrees(90)));
    check(near(to_matrix(unit(turn * inverse(turn))) * v, v));
    check(near(angle_about_z(rotation_by({0, 0, 1})), 1) && Quaternion{1, 0, 0, 0} == Quaternion{});
}

void use_geometry() {
    const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const Polytope hull = convex_hull(corners, 3);
    check(hull.rank == 3 && hull.vertices.size() == 4 && hull.faces[0].corners.size() == 3);
    for (const Shape& shape : std::vector<Shape>{
             shapes::Sphere{.radius = 1}, shapes::Box{.size = {2, 2, 2}},
             shapes::Hull{.points = corners}, shapes::Capsule{.radius = 0.5, .length = 1},
             shapes::TaperedCapsule{.lower_radius = 0.2, .upper_radius = 0.5, .length = 1},
             shapes::Cylinder{.radius = 1, .length = 2}, shapes::Cone{.radius = 1, .length = 2},
             shapes::Ellipsoid{.radii = {3, 2, 1}}})
        check(near(Convex(shape).support(unit_z).z, 1));

    const Convex box(shapes::Box{{2, 2, 2}}, 3, identity);
    const Convex ball(shapes::Sphere{1});
    const MassProperties mass = box.mass_properties();
    check(near(mass.volume, 8) && near(mass.center, {}) && near(mass.inertia().x.x, 2.0 / 3));
    check(box.dimensions() == 3 && box.polytope()->faces.size() == 6);
    const Feature top = box.feature(unit_z);
    check(top.count == 4 && top.points.size() == Feature::capacity);
    check(top.points[0].z == top.normal.z);
    check(ball.rounding() == 1 && ball.core_support(unit_x) == Vec3{});
    const BoundingBox bounds = ball.bounding_box();
    check(near(ball.bounding_radius(), 1) && overlap(bounds, {.min = {}, .max = unit_x}));

    const Pose above{{0, 0, 3}, identity};
    check(above.to_local(above.to_world(unit_x)) == unit_x);
    check(!intersects(box, {}, Convex(shapes::Point{}), above));
    const std::function<void(const TraceStep&)> tracer = [](const TraceStep& step) {
        check(!step.expanding && step.on_a.size() == step.on_b.size());
    };
    const Separation gap =
        distance(box, {}, ball, above,
                 {.guess = unit_z, .limit = infinity, .tolerance = 1e-10, .trace = &tracer});
    check(near(gap.distance, 1) && near(gap.point_b - gap.point_a, gap.normal) && gap.converged);
    check(near(signed_distance(box, {}, ball, {.position = {0, 0, 1.5}}).distance, -0.5));
    const Screw falling{.start = above, .velocity = {0, 0, -2}, .spin = {}, .pivot = {}};
    const std::optional<FirstTouch> touch = time_of_impact(box, {}, ball, falling, 1, 0);
    check(touch && touch->converged && near(falling.at(touch->time).position.z, 2));

    const Space ring{.dimensions = 2, .origin = {}, .period = {4, 0, 0}};
    check(ring.repeats() && ring.holds(ring.wrap({5, 0})) && ring.shortest({3, 0}).x == -1);
}

void name_the_members_of_a_scenario() {
    have_type<std::string>(&Scenario::name, &Scenario::description, &BodySpec::id, &WallSpec::id,
                           &LayoutSpec::id_prefix, &FileSpec::path, &StrikeSpec::body,
                           &StrikeSpec::aim_at, &SetSpec::body);
    have_type<VectorSpec>(&Scenario::gravity, &BodySpec::position, &BodySpec::velocity,
                          &BodySpec::spin, &RegionSpec::min, &RegionSpec::max, &RackSpec::apex,
                          &RowSpec::start, &TableSpec::size, &SetSpec::position, &SetSpec::velocity,
                          &SetSpec::spin);
    have_type<double>(&Scenario::drag, &RackSpec::angle_deg, &RackSpec::gap, &RackSpec::jitter,
                      &RowSpec::angle_deg, &RowSpec::gap, &RadiusRange::min, &RadiusRange::max,
                      &StrikeSpec::elevation_deg, &Settings::timestep, &Settings::start_time,
                      &Settings::rest_speed, &Settings::contact_tolerance);
    have_type<std::optional<double>>(
        &BodySpec::radius, &BodySpec::mass, &BodySpec::restitution, &BoundsSpec::restitution,
        &WallSpec::restitution, &LatticeSpec::temperature, &RandomSpec::temperature,
        &RandomSpec::max_speed, &ClothSpec::sliding, &ClothSpec::rolling, &ClothSpec::spin_decay,
        &CushionSpec::restitution, &CushionSpec::friction, &CushionSpec::height,
        &PocketShapeSpec::mouth, &PocketShapeSpec::jaw_turn_deg, &PocketShapeSpec::jaw_radius,
        &PocketShapeSpec::depth, &PocketShapeSpec::radius, &CueSpec::mass, &CueSpec::end_mass,
        &CueSpec::restitution, &StrikeSpec::cut_deg, &Settings::sample_interval,
        &Settings::duration);
    have_type<std::optional<Friction>>(&BodySpec::friction, &BoundsSpec::friction,
                                       &WallSpec::friction);
    have_type<Rare<double>>(&BodySpec::angle_deg, &BodySpec::density);
    have_type<Rare<std::string>>(&BodySpec::color, &BodySpec::label, &BodySpec::image,
                                 &BodySpec::pocketed);
    have_type<std::vector<BodySpec>>(&Scenario::bodies, &Scenario::overrides, &FileSpec::rows);
    have_type<std::optional<RegionSpec>>(&LatticeSpec::region, &RandomSpec::region);
    have_type<std::optional<std::uint64_t>>(&RackSpec::rows, &RandomSpec::count,
                                            &Settings::max_collisions);
    have_type<std::optional<std::uint32_t>>(&Settings::max_iterations,
                                            &Settings::contact_iterations);
    have_type<PocketShapeSpec>(&PocketsSpec::corner, &PocketsSpec::side);
}

void name_the_members_of_a_scene() {
    have_type<double>(
        &Scene::drag, &BodyKind::radius, &BodyKind::mass, &Material::restitution, &Table::length,
        &Table::width, &Cloth::sliding, &Cloth::rolling, &Cloth::spin_decay, &Cushion::restitution,
        &Cushion::friction, &Cushion::height, &PocketShape::mouth, &PocketShape::jaw_turn_deg,
        &PocketShape::jaw_radius, &PocketShape::depth, &PocketShape::radius, &walls::Circle::radius,
        &walls::Pocket::radius, &walls::Jaw::radius, &Action::at, &actions::Strike::speed,
        &actions::Strike::angle_deg, &actions::Strike::cut_deg, &actions::Strike::elevation_deg,
        &actions::Strike::tip_left, &actions::Strike::tip_up, &actions::Cue::mass,
        &actions::Cue::end_mass, &actions::Cue::restitution);
    have_type<Vec3>(&Scene::gravity, &Box::min, &Box::max, &walls::Plane::point,
                    &walls::Plane::normal, &walls::Circle::center, &walls::Pocket::center,
                    &walls::Jaw::center, &BodyState::spin, &BodyState::wraps);
    have_type<std::vector<Vec3>>(&Bodies::positions, &Bodies::velocities, &Bodies::spins,
                                 &walls::Polyline::points);
    have_type<std::vector<std::uint32_t>>(&Bodies::kinds, &Bodies::appearances);
    have_type<std::vector<Quaternion>>(&Bodies::orientations);
    have_type<std::map<BodyIndex, WallIndex>>(&Bodies::pocketed);
    have_type<std::string>(&Scene::name, &Scene::description, &Appearance::color,
                           &Appearance::label, &Appearance::image);
    have_type<bool>(&BodyKind::is_static, &walls::Polyline::closed);
    have_type<std::optional<double>>(&Wall::restitution, &Summary::pressure);
    have_type<std::optional<BodyIndex>>(&actions::Strike::aim_at);
    have_type<std::optional<WallIndex>>(&BodyState::pocket);
    have_type<std::shared_ptr<const Solid>>(&BodyKind::solid);
    have_type<std::vector<BodyKind>>(&Scene::kinds);
    have_type<std::vector<Appearance>>(&Scene::appearances);
    have_type<std::vector<std::string>>(&Scene::warnings);
    have_type<std::optional<Box>>(&Scene::bounds);
    have_type<Space>(&Scene::space);
    have_type<double>(&Tally::max_overlap, &Tally::virial, &Tally::kinetic_integral,
                      &Tally::energy_added, &Totals::kinetic, &Totals::potential);
    have_type<std::uint64_t>(&Tally::events, &Tally::impacts, &Tally::capped_impacts,
                             &Collision::impact);
    have_type<std::vector<BodyIndex>>(&Tally::pocketed);
}

/// Two unit discs, of which the first hits the second squarely at t = 2.
Scenario lone_hit() {
    Scenario scenario;
    scenario.simulation = {.solver = SolverKind::automatic,
                           .impact = ImpactLaw::simultaneous,
                           .timestep = 0.01,
                           .continuous = true,
                           .duration = 4,
                           .overlaps = OverlapPolicy::error,
                           .seed = 1};
    scenario.bodies = {{.id = "cue", .position = {-3, 0}, .velocity = VectorSpec::polar(1, 0)},
                       {.id = "target", .position = VectorSpec::of({}, 2), .is_static = false}};
    return scenario;
}

void use_the_model() {
    Scenario room = lone_hit();
    room.dimensions = 2;
    room.defaults = {.restitution = 0.5, .friction = Friction{.coefficient = 0.2, .fitted = false}};
    room.bounds = BoundsSpec{.min = {-50, -50}, .max = {50, 50}, .periodic = {false, false}};
    room.walls = {{.id = "floor", .type = PlaneSpec{.point = {0, -9}, .normal = {0, 1}}},
                  {.type = PolylineSpec{.points = {{0, -5}, {1, -5}}, .closed = false}},
                  {.type = CircleSpec{.center = {0, 0}, .radius = 40}, .restitution = 0.25},
                  {.type = PocketSpec{.center = {9, -5}, .radius = 1}}};
    room.bodies.push_back({.id = "box",
                           .position = {9, 0},
                           .shape = shapes::Box{.size = {1, 1, 0}},
                           .orientation = AxisAngle{.axis = {0, 0, 1}, .angle_deg = 30},
                           .scale = VectorSpec{2, 1}});
    const RegionSpec left{.min = {-20, 10}, .max = {-10, 20}};
    room.layouts = {
        {.type = RowSpec{.count = 2, .start = {0, 5}}, .body = {.mass = 2}, .id_prefix = "row"},
        {.type = RackSpec{.pattern = RackPattern::triangle, .rows = 2, .apex = {9, 9}},
         .id_prefix = "rack"},
        {.type = LatticeSpec{.pattern = LatticePattern::square, .cells = {2, 2}, .region = left},
         .id_prefix = "site"}};
    room.expect = Expectation{
        .tolerance = 1e-9,
        .bodies = {ExpectedBody{.id = "cue",
                                .position = ExpectedVector{1.0, std::monostate{}},
                                .speed = ExpectedRange{.min = 0, .max = 1},
                                .pocketed = false}},
        .collisions = std::vector{ExpectedCollision{.a = "cue", .b = "target", .t = 2.0}},
        .summary = {ExpectedSummaryValue{.path = "time", .value = ExpectedNumber{4.0}}}};
    check(choose_solver(room) == SolverKind::step && dimensions_of(room) == 2);

    Scene scene;
    build_scene(room, scene);
    check(scene.body_count() == 12 && scene.dimensions() == 2 && scene.free_axes() == 2);
    const BodyKind& kind = scene.kind_of(scene.bodies.ids.find("row2").value_or(0));
    check(kind.is_ball() && kind.inverse_mass() == 0.5 && ball_inertia_factor(2) == 0.5);
    check(kind.material.friction.acts() && kind.material.friction.at(1) == 0.2);
    check(between(kind.material, Material{0.75, {0.1}}) == kind.material);
    check(scene.initial_state(0).position == Vec3{-3, 0, 0} && !scene.kind_of(2).is_ball());
    int circles = 0;
    for (const Wall& wall : scene.walls) {
        if (!std::holds_alternative<walls::Circle>(WallShape{wall.shape})) continue;
        check(wall.source == WallSource::listed && !wall.is_pocket() && !wall.is_cushion());
        check(wall.against(kind.material).restitution == 0.25);
        ++circles;
    }
    check(circles == 1);

    BodyIds ids;
    ids.add("cue");
    ids.add_numbered("b", 1, 2);
    check(ids[2] == "b2");
    VectorSpec part;
    part.set_component(1, 4);
    check(part.has_value() && part.over({3, 0}).length() == 5 && !part.is_polar());

    room.bodies[0].radius = -1;
    try {
        build_scene(room, scene);
        check(false);
    } catch (const InputError& error) {
        const Problem& problem = error.problems().at(0);
        check(problem.path == "bodies[0].radius" && describe(problem).ends_with(problem.message));
    }
    check(number_text(0.5) == "0.5" && RunError("why").what() == std::string("why"));
}

void use_a_table() {
    Scenario pool;
    pool.simulation.duration = until_rest;
    pool.table = TableSpec{.preset = TablePreset::pool_9ft,
                           .pockets = PocketsSpec{.present = true},
                           .cloth = {.sliding = 0.2},
                           .cushion = {.model = CushionModel::rigid, .restitution = 0.8}};
    pool.bodies = {{.id = "cue", .position = {0.5, 0.5}}};
    pool.actions = {{.type = StrikeSpec{.body = "cue",
                                        .speed = 0.2,
                                        .angle_deg = 0,
                                        .tip = TipSpec{.left = 0, .up = 0.1},
                                        .cue = CueSpec{.mass = 0.5}}},
                    {.type = ScaleSpeedSpec{.factor = 0.5}, .at = 0.1}};
    const Scene scene = build_scene(pool);
    check(scene.table->cushion.restitution == 0.8 && scene.table->pockets->corner.mouth > 0);
    check(std::get<actions::Strike>(scene.actions[0].what).cue.mass == 0.5);
    Simulation simulation;
    const Summary summary = simulation.run(scene);
    check(summary.stopped == Stop::rest && summary.actions_done == 2);
    check(simulation.state().body(0).motion == Motion::resting);
}

class Witness : public Observer {
public:
    std::vector<Collision> hits;
    int frames = 0;
    int ends = 0;

    [[nodiscard]] Interests interests() const override {
        return {
            .frames = true, .impacts = true, .motion_changes = true, .ball_orientations = false};
    }
    void on_start(const Snapshot& state) override { check(state.time() == 0); }
    void on_frame(const Snapshot& /*state*/) override { ++frames; }
    void on_impact(std::span<const Collision> collisions, const Snapshot& /*state*/) override {
        hits.insert(hits.end(), collisions.begin(), collisions.end());
    }
    void on_action(const Action& /*action*/, const Snapshot& /*state*/) override {}
    void on_motion_change(BodyIndex /*body*/, const Snapshot& /*state*/) override {}
    void on_end(const Summary& /*summary*/, const Snapshot& /*state*/) override { ++ends; }
};

/// A user's own snapshot: the scene as it starts.
class Start : public Snapshot {
public:
    explicit Start(const Scene& scene) : scene_(scene) {}
    [[nodiscard]] const Scene& scene() const override { return scene_; }
    [[nodiscard]] double time() const override { return 0; }
    [[nodiscard]] BodyState body(BodyIndex index) const override {
        return scene_.initial_state(index);
    }
    [[nodiscard]] const Tally& tally() const override { return tally_; }

private:
    const Scene& scene_;
    Tally tally_;
};

void use_the_engine(SolverKind solver_kind) {
    Scenario scenario = lone_hit();
    scenario.simulation.solver = solver_kind;
    scenario.simulation.sample_interval = 1;
    const Scene scene = build_scene(scenario);
    Witness witness;
    const std::vector<Observer*> observers{&witness};
    Simulation simulation(2);
    const Summary summary = simulation.run(scene, observers);
    check(witness.frames == 5 && witness.ends == 1 && summary.tally.collisions == 1);
    const Collision hit = witness.hits.at(0);
    check(hit.kind == CollisionKind::body && hit.a == 0 && hit.b == 1 && near(hit.time, 2));
    check(near(hit.point, {-0.5, 0, 0}) && near(hit.normal, unit_x));
    check(near(hit.approach_speed, 1) && near(hit.impulse, 1));
    check(summary.time == 4 && near(summary.final.energy(), totals_of(Start(scene)).energy()));
    check(near(summary.initial.momentum, unit_x) && near(summary.final.angular_momentum, {}));
    check(digest_text(summary.digest) == digest_text(digest_of(simulation.state())));

    const std::unique_ptr<Solver> solver = make_solver(solver_kind, 1);
    solver->reset(scene, nullptr);
    check(solver->advance_to(1, false) == Stop::duration);
    solver->set_body(1, {.position = {0, 5, 0}, .orientation = {}});
    apply({.at = 1, .what = actions::Set{.body = 0, .velocity = unit_x / 2}}, *solver);
    apply({.at = 1, .what = actions::ScaleSpeed{.factor = 4}}, *solver);
    solver->advance_to(3, false);
    check(near(solver->body(0).position, {2, 0, 0}) && solver->tally().collisions == 0);
}

void use_the_names() {
    static_assert(numerics_revision >= 1 && name_of(Stop::max_collisions) == "max_collisions");
    static_assert(name_of(CollisionKind::wall) == "wall" && name_of(Motion::sliding) == "sliding");
    static_assert(name_of(CollisionKind::cushion) != name_of(CollisionKind::pocket));
    static_assert(name_of(SolverKind::event) == "event" && name_of(ImpactLaw::hertz) == "hertz");
    try {
        check(load_scene("no such file.json", {"drag=1"}).body_count() == 0);
        check(false);
    } catch (const InputError& error) {
        check(!error.problems().empty());
    }
}

}  // namespace

int main() {
    use_math();
    use_geometry();
    name_the_members_of_a_scenario();
    name_the_members_of_a_scene();
    use_the_model();
    use_a_table();
    use_the_engine(SolverKind::event);
    use_the_engine(SolverKind::step);
    use_the_names();
    return failures == 0 ? 0 : 1;
}
