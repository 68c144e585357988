#include "carom/impact/contact_system.hpp"

#include <algorithm>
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
    if (changes_.size() < cluster.bodies.size()) {
        changes_.resize(cluster.bodies.size());
        visits_.resize(cluster.bodies.size());
    }
    locks_.clear();
    selected_.clear();
    link_contacts();
}

/// A counting sort by node, filled backwards so that each node's contacts are in ascending order.
void ContactSystem::link_contacts() {
    starts_.assign(cluster_->bodies.size() + 1, 0);
    for (const Row& row : rows_) {
        if (row.wedged) continue;
        ++starts_[node_of(row.a)];
        if (row.b != immovable) ++starts_[node_of(row.b)];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    adjacent_.resize(starts_.back());
    for (std::uint32_t contact = size(); contact-- > 0;) {
        const Row& row = rows_[contact];
        if (row.wedged) continue;
        adjacent_[--starts_[node_of(row.a)]] = contact;
        if (row.b != immovable) adjacent_[--starts_[node_of(row.b)]] = contact;
    }
}

void ContactSystem::confine_to_cloth() {
    for (Row& row : rows_) row.normal.z = 0;
}

void ContactSystem::push(std::uint32_t contact, double impulse, double closing_speed) {
    if (!(impulse > 0)) return;
    push_in(cluster_->bodies, rows_[contact], impulse);
    book(contact, impulse, closing_speed);
}

void ContactSystem::book(std::uint32_t contact, double impulse, double closing_speed) {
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

void ContactSystem::fill_matrix(ContactGroup group, std::span<double> matrix) {
    const std::size_t size = group.size();
    if (!selected_.empty()) unit_impulse_.assign(size, 0);
    for (std::size_t i = 0; i < size; ++i) {
        const std::span<double> row = matrix.subspan(i * size, size);
        if (selected_.empty()) {
            for (std::size_t j = 0; j <= i; ++j) row[j] = coupling(group[i], group[j]);
        } else {
            unit_impulse_[i] = 1;
            multiply(group, unit_impulse_, row);
            unit_impulse_[i] = 0;
        }
        for (std::size_t j = 0; j < i; ++j) matrix[j * size + i] = row[j];
    }
}

void ContactSystem::multiply(ContactGroup group, std::span<const double> impulses,
                             std::span<double> slowing) {
    for (const std::uint32_t contact : group) {
        changes_[rows_[contact].a] = {};
        if (rows_[contact].b != immovable) changes_[rows_[contact].b] = {};
    }
    for (const std::uint32_t lock : selected_) {
        for (const std::uint32_t body : locks_[lock].bodies) changes_[body] = {};
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
        if (impulses[i] != 0) push_in(changes_, rows_[group[i]], impulses[i]);
    }
    project(changes_);
    for (std::size_t i = 0; i < group.size(); ++i)
        slowing[i] = -speed_in(changes_, rows_[group[i]]);
}

void ContactSystem::add_lock(ContactGroup contacts, ContactGroup independent, bool on_cloth) {
    if (locks_.empty()) lock_of_.assign(cluster_->bodies.size(), no_lock);
    const auto index = static_cast<std::uint32_t>(locks_.size());
    Lock& lock = locks_.emplace_back();
    lock.contacts.assign(contacts.begin(), contacts.end());
    for (const std::uint32_t contact : contacts) {
        Row& row = rows_[contact];
        row.wedged = true;
        if (on_cloth) row.normal.z = 0;
        for (const std::uint32_t body : {row.a, row.b}) {
            if (body != immovable && std::exchange(lock_of_[body], index) != index)
                lock.bodies.push_back(body);
        }
    }
    for (const std::uint32_t contact : independent) lock.basis.append(*this, contact, 0, 0);
    lock.reactions.assign(lock.basis.contacts().size(), 0);
}

void ContactSystem::select_locks(ContactGroup group) {
    if (locks_.empty()) return;
    selected_.clear();
    for (const std::uint32_t contact : group) {
        for (const std::uint32_t body : {rows_[contact].a, rows_[contact].b}) {
            if (body != immovable && lock_of_[body] != no_lock) selected_.push_back(lock_of_[body]);
        }
    }
    std::sort(selected_.begin(), selected_.end());
    selected_.erase(std::unique(selected_.begin(), selected_.end()), selected_.end());
}

void ContactSystem::select_all_locks() {
    selected_.resize(locks_.size());
    std::iota(selected_.begin(), selected_.end(), 0);
}

double ContactSystem::enforce_locks() {
    double taken = 0;
    for (const std::uint32_t index : selected_) {
        Lock& lock = locks_[index];
        const ContactGroup basis = lock.basis.contacts();
        solution_.resize(basis.size());
        for (std::size_t i = 0; i < basis.size(); ++i) solution_[i] = closing_speed(basis[i]);
        lock.basis.solve(solution_);
        for (std::size_t i = 0; i < basis.size(); ++i)
            taken += solution_[i] * closing_speed(basis[i]) / 2;
        for (std::size_t i = 0; i < basis.size(); ++i) {
            push_in(cluster_->bodies, rows_[basis[i]], solution_[i]);
            lock.reactions[i] += solution_[i];
        }
    }
    return taken;
}

}  // namespace carom
