#pragma once

#include "carom/engine/step/world/world.hpp"

namespace carom::step {

/// A body at one instant of its path.
struct Placement {
    Vec3 position;
    Vec3 spin;
    Mat3 rotation;

    Placement(const Body& body, double time) : rotation(body.rotation) {
        const Path& path = body.path;
        if (!body.is_driven() && (body.properties->turn_radius == 0 || !body.is_awake())) {
            position = path.position_at(time);
            return;
        }
        const State state = path.state_at(time, *body.properties);
        position = state.position;
        spin = state.spin;
        if (time != path.start) rotation = to_matrix(state.orientation);
    }
};

/// The two bodies of a pair on their present paths, and bounds on their motion until `end`.
struct PairMotion {
    const World& world;
    const Pair& pair;
    double end;
    const Body& a = world.bodies[pair.a];
    const Body& b = world.bodies[pair.b];
    double turn_speed_of_b = b.turn_speed;  ///< with that of a plane that tilts

    /// Both at one instant.
    struct Moment {
        Placement a;
        Placement b;
        Vec3 offset;

        /// It refers to this moment, and must not outlive it.
        [[nodiscard]] PosedPair posed(const Proxy& of_a, const Proxy& of_b) const {
            return {of_a, a.rotation, of_b, b.rotation, offset};
        }
    };

    [[nodiscard, gnu::flatten]] Moment at(double time) const {
        Moment moment{{a, time}, {b, time}, {}};
        moment.offset = moment.b.position - moment.a.position + pair.shift;
        return moment;
    }

    [[nodiscard]] PosedPair posed(const Moment& moment) const {
        return moment.posed(world.proxies[pair.proxy_a], world.proxies[pair.proxy_b]);
    }

    [[nodiscard]] Vec3 apart_at(double time) const {
        return b.path.position_at(time) - a.path.position_at(time);
    }

    [[nodiscard]] double turn_travel_at(double time) const {
        return a.turn_travel_at(time) + b.turn_travel_at(time);
    }

    /// Of b, as a sees it.
    [[nodiscard]] Vec3 velocity_at(double time) const {
        return b.path.velocity_at(time) - a.path.velocity_at(time);
    }

    [[nodiscard]] Vec3 acceleration_at(double time) const {
        return b.path.acceleration_at(time) - a.path.acceleration_at(time);
    }

    [[nodiscard]] Vec3 steady_acceleration_at(double time) const {
        return b.path.steady_acceleration_at(time) - a.path.steady_acceleration_at(time);
    }

    /// A bound on the size of the acceleration from then on.
    [[nodiscard]] double peak_acceleration(double time) const {
        return length(steady_acceleration_at(time)) + b.path.unsteady_acceleration();
    }

    /// A bound on the speed of one surface past the other.
    [[nodiscard]] double surface_speed_at(double time) const {
        return length(velocity_at(time)) + a.turn_speed + turn_speed_of_b;
    }

    /// A bound on how far one surface moves past the other from then on.
    [[nodiscard]] double way_from(double time) const {
        const double left = std::max(0.0, end - time);
        return left * (surface_speed_at(time) + left / 2 * peak_acceleration(time));
    }

    /// The speeds whose rounding a closing speed carries.
    [[nodiscard]] double speeds_at(double time) const {
        return length(a.path.velocity_at(time)) + length(b.path.velocity_at(time)) + a.turn_speed +
               turn_speed_of_b;
    }

    /// How long a gap of `room` is sure to last: along a fixed normal, or if that is zero, in
    /// whatever direction.
    [[nodiscard]] double safe_span(double time, Vec3 normal, double room) const {
        const auto narrowing = [&](Vec3 move) {
            return normal == Vec3{} ? length(move) : -dot(normal, move);
        };
        // Under drag an acceleration fades, so one that opens the gap cannot be counted on.
        const double pressing = narrowing(steady_acceleration_at(time));
        return time_to_cover(room, narrowing(velocity_at(time)) + a.turn_speed + turn_speed_of_b,
                             (world.scene->drag > 0 ? std::max(pressing, 0.0) : pressing) +
                                 b.path.unsteady_acceleration());
    }
};

}  // namespace carom::step
