#include "carom/engine/step/direct/constraint_set.hpp"

#include <bit>

namespace carom::step {

void ConstraintSet::reset(std::span<const BodyIndex> bodies, const Elimination& order) {
    responses_.resize(bodies.size());
    root_inverse_masses_.resize(bodies.size());
    for (std::uint32_t place = 0; place < bodies.size(); ++place) {
        Body& body = world_.bodies[bodies[place]];
        body.slot = order.turn_of(place);
        responses_[body.slot] = Response::of(body);
        root_inverse_masses_[body.slot] = std::sqrt(body.properties->inverse_mass);
    }
    sources_.clear();
    problem_->reset(order, root_inverse_masses_);
}

void ConstraintSet::add(PairIndex index, std::uint32_t points, bool with_friction) {
    using Type = Source::Type;
    if (points == 0) return;
    const Pair& pair = world_.pairs[index];
    const PosedPair shapes = world_.posed(pair);
    const auto first = static_cast<std::uint32_t>(size());
    for (std::uint32_t left = points; left != 0; left &= left - 1) {
        const int place = std::countr_zero(left);
        const WorldPoint at = world_point(pair.manifold->points[place], shapes, pair.normal);
        add_constraint({Type::normal, index, place, at, {at.normal}}, 1);
    }
    if (!with_friction) return;

    const auto end = static_cast<std::uint32_t>(size());
    const auto add_friction = [&](Type type, std::uint32_t from, std::uint32_t to,
                                  std::array<Vec3, 2> axes, double coefficient) {
        if (coefficient == 0) return;
        Constraint& constraint =
            add_constraint({type, index, sources_[from].place, sources_[from].at, axes},
                           axes[1] == Vec3{} ? 1 : 2);
        constraint.coefficient = coefficient;
        constraint.first_normal = from;
        constraint.end_normal = to;
    };
    const Material material = world_.material_of(pair);
    const int dimensions = world_.scene->dimensions();
    const bool is_flat = dimensions == 2;
    for (std::uint32_t normal = first; normal < end && material.friction.acts(); ++normal) {
        const WorldPoint at = sources_[normal].at;
        const std::array<Vec3, 3> axes = contact_axes(at.normal, dimensions);
        add_friction(Type::sliding, normal, normal + 1, {axes[1], is_flat ? Vec3{} : axes[2]},
                     world_.friction_at(pair, material.friction, at));
    }
    if (!material.resists_turning()) return;

    // The size turns spins into speeds and torques into forces, so that one tolerance serves all.
    const double arm = pair.size;
    const auto patch_of = [&](std::uint32_t normal) {
        return pair.manifold->patch_of(sources_[normal].place);
    };
    for (std::uint32_t from = first, to = first; from < end; from = to) {
        while (to < end && patch_of(to) == patch_of(from)) ++to;
        const std::array<Vec3, 3> axes =
            contact_axes(pair.is_concave ? sources_[from].at.normal : pair.normal, dimensions);
        add_friction(Type::turning, from, to, {arm * axes[2], is_flat ? Vec3{} : arm * axes[1]},
                     material.rolling_friction / arm);
        if (!is_flat)
            add_friction(Type::turning, from, to, {arm * axes[0]},
                         material.spinning_friction / arm);
    }
}

Constraint& ConstraintSet::add_constraint(Source source, int row_count) {
    const Pair& pair = world_.pairs[source.pair];
    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    const bool turns = source.type == Source::Type::turning;
    source.speed =
        source.rows_of(turns ? b.path.from.spin - a.path.from.spin : -world_.slip(pair, source.at));
    Constraint& constraint = problem_->constraints.emplace_back();
    constraint.a = a.slot;
    constraint.b = b.moves() ? b.slot : Constraint::ground;
    constraint.row_count = row_count;
    constraint.speed = source.speed;
    for (int row = 0; row < row_count; ++row) {
        const Vec3 axis = source.axes[row];
        const auto on = [&](const Body& body, Vec3 along, Vec3 arm) {
            return turns ? jacobian(body, {}, along) : jacobian(body, along, cross(arm, along));
        };
        constraint.on_a[row] = on(a, -axis, source.at.arm_a);
        if (b.moves()) constraint.on_b[row] = on(b, axis, source.at.arm_b);
    }
    sources_.push_back(source);
    return constraint;
}

Constraint::Jacobian ConstraintSet::jacobian(const Body& body, Vec3 force, Vec3 torque) const {
    const Vec3 linear = root_inverse_masses_[body.slot] * force;
    const Vec3 angular = responses_[body.slot].lever(torque);
    if (world_.scene->dimensions() == 2) return {linear.x, linear.y, angular.x};
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

Twist ConstraintSet::change_of(const Body& body) const {
    const Constraint::Jacobian x = problem_->change_of(body.slot);
    const Twist own = world_.scene->dimensions() == 2
                          ? Twist{{x[0], x[1]}, {x[2]}}
                          : Twist{{x[0], x[1], x[2]}, {x[3], x[4], x[5]}};
    return {root_inverse_masses_[body.slot] * own.linear, responses_[body.slot].root * own.angular};
}

void ConstraintSet::warm_start(double time) {
    for (std::size_t index = 0; index < size(); ++index) {
        const Source& source = sources_[index];
        const Pair& pair = world_.pairs[source.pair];
        const ContactPoint& point = pair.manifold->points[source.place];
        Rows force{point.force};
        if (source.type == Source::Type::sliding) force = source.rows_of(point.friction);
        if (source.type == Source::Type::turning)
            force = 1 / square(pair.size) * source.rows_of(pair.manifold->torque_of(source.place));
        constraint(index).impulse = time * force;
    }
    problem_->apply_impulses();
}

void ConstraintSet::keep_forces(double time) {
    for (const Source& source : sources_) world_.pairs[source.pair].manifold->forget_forces();
    for (std::size_t index = 0; index < size(); ++index) {
        const Source& source = sources_[index];
        Manifold& manifold = *world_.pairs[source.pair].manifold;
        const Rows force = 1 / time * constraint(index).impulse;
        switch (source.type) {
            case Source::Type::normal: manifold.points[source.place].force = force.first; break;
            case Source::Type::sliding:
                manifold.points[source.place].friction = source.vector_of(force);
                break;
            case Source::Type::turning:
                manifold.torque_of(source.place) += source.vector_of(force);
                break;
        }
    }
}

}  // namespace carom::step
