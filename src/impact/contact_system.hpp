#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "carom/impact/cluster.hpp"
#include "carom/impact/contact_cholesky.hpp"

namespace carom {

/// Some of a cluster's contacts, by their places in it.
using ContactGroup = std::span<const std::uint32_t>;

inline double sum_of_products(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Wedged contacts that are linked by their bodies. During an impact they neither close nor open.
struct Lock {
    std::vector<std::uint32_t> contacts;  ///< in breadth-first order
    std::vector<std::uint32_t> bodies;
    ContactCholesky basis;  ///< over as many of the contacts as are independent

    /// The impulses, of either sign, that the basis has carried and that are not booked yet.
    std::vector<double> reactions;
};

/// The linear algebra of a cluster's normal impulses. With J the matrix that takes the bodies'
/// velocities to the contacts' closing speeds and M the masses, impulses p slow the closing by A p,
/// where A = J M^-1 J^T.
///
/// Where there are locks, M^-1 is followed by the projection on to the velocities that they allow.
/// The bodies of a lock then respond as one mechanism, and count as one body for adjacency.
class ContactSystem {
public:
    /// Starts with no locks. With `balls_only`, normal impulses are known to turn nothing.
    void attach(Cluster& cluster, bool balls_only);

    /// From now on, impulses move bodies only in the xy plane, as the cloth of a table demands.
    void confine_to_cloth();

    [[nodiscard]] Cluster& cluster() const { return *cluster_; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
    [[nodiscard]] bool balls_only() const { return balls_only_; }

    [[nodiscard]] double closing_speed(std::uint32_t contact) const {
        return speed_in(cluster_->bodies, rows_[contact]) - rows_[contact].surface_speed;
    }

    /// Applies a normal impulse, and books it to the contact. `enforce_locks` must follow.
    void push(std::uint32_t contact, double impulse, double closing_speed);

    /// Books a normal impulse that has had its effect already.
    void book(std::uint32_t contact, double impulse, double closing_speed);

    /// The entry of A for two contacts, were there no locks.
    [[nodiscard]] double coupling(std::uint32_t first, std::uint32_t second) const;

    /// Writes a group's part of A, row by row.
    void fill_matrix(ContactGroup group, std::span<double> matrix);

    /// slowing = A impulses, within a group.
    void multiply(ContactGroup group, std::span<const double> impulses, std::span<double> slowing);

    /// The contacts of a body, or of its whole lock, other than wedged ones.
    [[nodiscard]] ContactGroup contacts_of(std::uint32_t body) const {
        const std::uint32_t node = node_of(body);
        return {adjacent_.data() + starts_[node], adjacent_.data() + starts_[node + 1]};
    }

    /// Begins a search of the contact graph, in which each body is visited once.
    void begin_search() { ++search_; }

    /// Calls `visit` with the contacts of those of this contact's bodies that the search has not
    /// visited yet.
    template <class Visit>
    void for_each_adjacent(std::uint32_t contact, Visit visit) {
        for (const std::uint32_t body : {rows_[contact].a, rows_[contact].b}) {
            if (body == immovable || std::exchange(visits_[node_of(body)], search_) == search_)
                continue;
            for (const std::uint32_t other : contacts_of(body)) visit(other);
        }
    }

    /// Makes equalities of wedged contacts, of which `independent` imply the rest. They must share
    /// no body with an earlier lock. `link_contacts` must follow the last.
    void add_lock(ContactGroup contacts, ContactGroup independent, bool on_cloth);
    void link_contacts();

    [[nodiscard]] std::span<Lock> locks() { return locks_; }
    [[nodiscard]] bool is_wedged(std::uint32_t contact) const { return rows_[contact].wedged; }

    /// Selects the locks that hold a body of this group, for all that follows to work with.
    void select_locks(ContactGroup group);
    void select_all_locks();
    [[nodiscard]] std::span<const std::uint32_t> selected_locks() const { return selected_; }

    /// Takes from the bodies' velocities what the selected locks forbid, and adds the impulses to
    /// their `reactions`. Returns each impulse times its mean closing speed.
    double enforce_locks();

    /// The same for changes of velocity, one for each body, with nothing recorded.
    template <class Body>
    void project(std::vector<Body>& changes) {
        for (const std::uint32_t lock : selected_) {
            const ContactGroup basis = locks_[lock].basis.contacts();
            solution_.resize(basis.size());
            for (std::size_t i = 0; i < basis.size(); ++i)
                solution_[i] = speed_in(changes, rows_[basis[i]]);
            locks_[lock].basis.solve(solution_);
            for (std::size_t i = 0; i < basis.size(); ++i)
                push_in(changes, rows_[basis[i]], solution_[i]);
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
        bool wedged = false;
    };

    struct Velocities {
        Vec3 velocity;
        Vec3 spin;
    };

    static constexpr std::uint32_t no_lock = immovable;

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
    void push_in(std::vector<Body>& bodies, const Row& row, double impulse) const {
        const ImpactBody& a = cluster_->bodies[row.a];
        bodies[row.a].velocity -= (impulse * a.inverse_mass) * row.normal;
        if (!balls_only_) bodies[row.a].spin -= a.inverse_inertia * (impulse * row.lever_a);
        if (row.b == immovable) return;
        const ImpactBody& b = cluster_->bodies[row.b];
        bodies[row.b].velocity += (impulse * b.inverse_mass) * row.normal;
        if (!balls_only_) bodies[row.b].spin += b.inverse_inertia * (impulse * row.lever_b);
    }

    /// A body's vertex in the contact graph: itself, or the first body of its lock.
    [[nodiscard]] std::uint32_t node_of(std::uint32_t body) const {
        if (locks_.empty() || lock_of_[body] == no_lock) return body;
        return locks_[lock_of_[body]].bodies.front();
    }

    Cluster* cluster_ = nullptr;
    bool balls_only_ = true;
    std::vector<Row> rows_;
    std::vector<std::uint32_t> starts_;  ///< where each node's contacts begin in `adjacent_`
    std::vector<std::uint32_t> adjacent_;
    std::vector<std::uint64_t> visits_;  ///< the last search that reached each node
    std::uint64_t search_ = 0;
    std::vector<Velocities> changes_;

    std::vector<Lock> locks_;
    std::vector<std::uint32_t> lock_of_;  ///< each body's, if there are locks
    std::vector<std::uint32_t> selected_;
    std::vector<double> solution_;
    std::vector<double> unit_impulse_;
};

}  // namespace carom
