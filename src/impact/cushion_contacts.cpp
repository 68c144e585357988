#include "carom/impact/cushion_contacts.hpp"

#include <utility>

#include "carom/impact/cushion.hpp"

namespace carom {
namespace {

/// The nose and the cloth act on a ball together. This is their resultant impulse and angular
/// impulse, each against the ball's mean motion.
double cushion_loss(const ImpactBody& before, const ImpactBody& after) {
    const Vec3 impulse = (before.velocity - after.velocity) / before.inverse_mass;
    const Vec3 angular_impulse = (before.spin - after.spin) / before.inverse_inertia.z.z;
    return (dot(impulse, before.velocity + after.velocity) +
            dot(angular_impulse, before.spin + after.spin)) /
           2;
}

}  // namespace

double resolve_cushions(const Table& table, ContactSystem& system, ContactGroup cushions,
                        double closing_speed) {
    Cluster& cluster = system.cluster();
    ImpactBody& ball = cluster.bodies[cluster.contacts[cushions[0]].a];
    const double share = 1 / static_cast<double>(cushions.size());
    const auto bounce_off = [&](std::uint32_t cushion) {
        const double speed = system.closing_speed(cushion);
        if (!(speed > closing_speed)) return;
        ImpactContact& contact = cluster.contacts[cushion];
        const Vec3 velocity = ball.velocity;
        const double impulse = bounce_off_cushion(table, length(contact.arm_a), contact.normal,
                                                  ball.velocity, ball.spin);
        contact.book(share * impulse / ball.inverse_mass, speed);
        contact.total_impulse += share / ball.inverse_mass * (velocity - ball.velocity);
    };

    const ImpactBody before = ball;
    for (const std::uint32_t cushion : cushions) bounce_off(cushion);
    if (cushions.size() == 2) {
        const ImpactBody other_way = std::exchange(ball, before);
        bounce_off(cushions[1]);
        bounce_off(cushions[0]);
        ball.velocity = (ball.velocity + other_way.velocity) / 2;
        ball.spin = (ball.spin + other_way.spin) / 2;
    }
    return cushion_loss(before, ball);
}

}  // namespace carom
