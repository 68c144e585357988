#include "carom/engine/totals.hpp"

#include "carom/math/hash.hpp"
#include "carom/model/solid.hpp"

namespace carom {

namespace {

void add_body(const Scene& scene, const BodyKind& kind, const BodyState& body, Totals& totals) {
    if (kind.is_static || !body.is_in_play()) return;
    Vec3 center = body.position + product_by_axis(body.wraps, scene.space.period);
    Vec3 own_momentum;  // angular, about the centre of mass
    if (kind.is_ball()) {
        own_momentum =
            ball_inertia_factor(scene.dimensions()) * kind.mass * square(kind.radius) * body.spin;
    } else {
        const Vec3 local_spin = rotate(inverse(body.orientation), body.spin);
        own_momentum = kind.mass * rotate(body.orientation, kind.solid->inertia * local_spin);
        center += rotate(body.orientation, kind.solid->center);
    }
    const Vec3 momentum = kind.mass * body.velocity;
    totals.kinetic += (dot(momentum, body.velocity) + dot(own_momentum, body.spin)) / 2;
    if (!scene.table) totals.potential -= kind.mass * dot(scene.gravity, center);
    if (scene.balls_fly())
        totals.potential -= kind.mass * scene.gravity.z * (center.z - kind.radius);
    totals.momentum += momentum;
    totals.angular_momentum += cross(center, momentum) + own_momentum;
}

}  // namespace

Totals totals_of(const Snapshot& state) {
    const Scene& scene = state.scene();
    Totals totals;
    for (const BodyIndex index : state.present())
        add_body(scene, scene.kind_of(index), state.body(index), totals);
    if (const double stored = state.elastic_energy(); stored > 0) totals.potential += stored;
    return totals;
}

double energy_of(const Scene& scene, BodyIndex body, const BodyState& state) {
    Totals totals;
    add_body(scene, scene.kind_of(body), state, totals);
    return totals.energy();
}

double kinetic_energy_of(const Scene& scene, BodyIndex body, const BodyState& state) {
    Totals totals;
    add_body(scene, scene.kind_of(body), state, totals);
    return totals.kinetic;
}

std::uint64_t digest_of(const Snapshot& state) {
    const Scene& scene = state.scene();
    Digest digest;
    digest.add(state.time());
    for (BodyIndex index = 0; index < scene.body_count(); ++index) {
        const BodyState body = state.body(index);
        digest.add(body.position);
        digest.add(body.velocity);
        digest.add(body.spin);
        if (scene.kind_of(index).is_ball()) continue;
        digest.add(body.orientation.w);
        digest.add(Vec3{body.orientation.x, body.orientation.y, body.orientation.z});
    }
    return digest.value();
}

}  // namespace carom
