#include "carom/impact/contact_system.hpp"

#include <numeric>

namespace carom {

void ContactSystem::attach(Cluster& cluster, bool balls_only) {
    cluster_ = &cluster;
    balls_only_ = balls_only;
    rows_.clear();
    for (const ImpactContact& contact : cluster.contacts) {
        rows_.push_back(
            {contact.a, contact.b, contact.normal, cross(contact.arm_a, contact.normal),
             cross(contact.arm_b, contact.normal),
             contact.b == immovable ? dot(contact.surface_velocity, contact.normal) : 0});
    }
    if (changes_.size() < cluster.bodies.size()) changes_.resize(cluster.bodies.size());
    link_contacts();
}

/// A counting sort by body, filled backwards so that each body's contacts are in ascending order.
void ContactSystem::link_contacts() {
    starts_.assign(cluster_->bodies.size() + 1, 0);
    for (const Row& row : rows_) {
        ++starts_[row.a];
        if (row.b != immovable) ++starts_[row.b];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    adjacent_.resize(starts_.back());
    for (std::uint32_t contact = size(); contact-- > 0;) {
        adjacent_[--starts_[rows_[contact].a]] = contact;
        if (rows_[contact].b != immovable) adjacent_[--starts_[rows_[contact].b]] = contact;
    }
}

void ContactSystem::confine_to_cloth() {
    for (Row& row : rows_) row.normal.z = 0;
}

template <class Body>
void ContactSystem::push_in(std::vector<Body>& bodies, const Row& row, double impulse) const {
    const ImpactBody& a = cluster_->bodies[row.a];
    bodies[row.a].velocity -= (impulse * a.inverse_mass) * row.normal;
    if (!balls_only_) bodies[row.a].spin -= a.inverse_inertia * (impulse * row.lever_a);
    if (row.b == immovable) return;
    const ImpactBody& b = cluster_->bodies[row.b];
    bodies[row.b].velocity += (impulse * b.inverse_mass) * row.normal;
    if (!balls_only_) bodies[row.b].spin += b.inverse_inertia * (impulse * row.lever_b);
}

void ContactSystem::push(std::uint32_t contact, double impulse, double closing_speed) {
    if (!(impulse > 0)) return;
    push_in(cluster_->bodies, rows_[contact], impulse);
    cluster_->contacts[contact].book(impulse, closing_speed);
    cluster_->contacts[contact].total_impulse += impulse * rows_[contact].normal;
}

double ContactSystem::coupling(std::uint32_t first, std::uint32_t second) const {
    const Row& p = rows_[first];
    const Row& q = rows_[second];
    const auto through = [&](std::uint32_t index, Vec3 lever_p, Vec3 lever_q) {
        const ImpactBody& body = cluster_->bodies[index];
        return body.inverse_mass * dot(p.normal, q.normal) +
               (balls_only_ ? 0 : dot(lever_p, body.inverse_inertia * lever_q));
    };
    double sum = 0;
    if (p.a == q.a) sum += through(p.a, p.lever_a, q.lever_a);
    if (p.a == q.b) sum -= through(p.a, p.lever_a, q.lever_b);
    if (p.b == immovable) return sum;
    if (p.b == q.a) sum -= through(p.b, p.lever_b, q.lever_a);
    if (p.b == q.b) sum += through(p.b, p.lever_b, q.lever_b);
    return sum;
}

void ContactSystem::multiply(ContactGroup group, std::span<const double> impulses,
                             std::span<double> slowing) {
    for (const std::uint32_t contact : group) {
        changes_[rows_[contact].a] = {};
        if (rows_[contact].b != immovable) changes_[rows_[contact].b] = {};
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
        if (impulses[i] != 0) push_in(changes_, rows_[group[i]], impulses[i]);
    }
    for (std::size_t i = 0; i < group.size(); ++i)
        slowing[i] = -speed_in(changes_, rows_[group[i]]);
}

}  // namespace carom
