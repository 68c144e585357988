#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/impact/cluster.hpp"

namespace carom {

/// Some of a cluster's contacts, by their places in it.
using ContactGroup = std::span<const std::uint32_t>;

/// The linear algebra of a cluster's normal impulses. With J the matrix that takes the bodies'
/// velocities to the contacts' closing speeds and M the masses, impulses p slow the closing by A p,
/// where A = J M^-1 J^T.
class ContactSystem {
public:
    /// With `balls_only`, normal impulses are known to turn nothing.
    void attach(Cluster& cluster, bool balls_only);

    /// From now on, impulses move bodies only in the xy plane, as the cloth of a table demands.
    void confine_to_cloth();

    [[nodiscard]] Cluster& cluster() const { return *cluster_; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
    [[nodiscard]] bool balls_only() const { return balls_only_; }

    [[nodiscard]] double closing_speed(std::uint32_t contact) const {
        return speed_in(cluster_->bodies, rows_[contact]) - rows_[contact].surface_speed;
    }

    /// Applies a normal impulse, and books it to the contact.
    void push(std::uint32_t contact, double impulse, double closing_speed);

    /// The entry of A for two contacts.
    [[nodiscard]] double coupling(std::uint32_t first, std::uint32_t second) const;

    /// slowing = A impulses, within a group.
    void multiply(ContactGroup group, std::span<const double> impulses, std::span<double> slowing);

    [[nodiscard]] ContactGroup contacts_of(std::uint32_t body) const {
        return {adjacent_.data() + starts_[body], adjacent_.data() + starts_[body + 1]};
    }

    /// Calls `visit` with each contact that shares a body with this one, itself included.
    template <class Visit>
    void for_each_adjacent(std::uint32_t contact, Visit visit) const {
        for (const std::uint32_t body : {rows_[contact].a, rows_[contact].b}) {
            if (body == immovable) continue;
            for (const std::uint32_t other : contacts_of(body)) visit(other);
        }
    }

private:
    /// A row of J: the closing speed is normal . (va - vb) + lever_a . wa - lever_b . wb.
    struct Row {
        std::uint32_t a;
        std::uint32_t b;
        Vec3 normal;
        Vec3 lever_a;
        Vec3 lever_b;
        double surface_speed;  ///< of an immovable b, along the normal
    };

    struct Velocities {
        Vec3 velocity;
        Vec3 spin;
    };

    template <class Body>
    [[nodiscard]] double speed_in(const std::vector<Body>& bodies, const Row& row) const {
        const Body& a = bodies[row.a];
        if (row.b == immovable) {
            return dot(row.normal, a.velocity) + (balls_only_ ? 0 : dot(row.lever_a, a.spin));
        }
        const Body& b = bodies[row.b];
        return dot(row.normal, a.velocity - b.velocity) +
               (balls_only_ ? 0 : dot(row.lever_a, a.spin) - dot(row.lever_b, b.spin));
    }

    template <class Body>
    void push_in(std::vector<Body>& bodies, const Row& row, double impulse) const;

    void link_contacts();

    Cluster* cluster_ = nullptr;
    bool balls_only_ = true;
    std::vector<Row> rows_;
    std::vector<std::uint32_t> starts_;  ///< where each body's contacts begin in `adjacent_`
    std::vector<std::uint32_t> adjacent_;
    std::vector<Velocities> changes_;
};

}  // namespace carom
