#pragma once

#include <span>
#include <vector>

#include "carom/impact/block_pivoting.hpp"
#include "carom/impact/contact_system.hpp"

namespace carom {

/// Impulses cancel on the bodies if they leave no more than this share of themselves.
inline constexpr double wedge_tolerance = 1e-6;

/// Finds the contacts that can never open, such as a snug piston's sides or a row from wall to
/// wall.
///
/// Contacts are wedged where impulses p >= 0 on them, not all zero, cancel on every body. The sum
/// of p times the closing speeds is then zero whatever the bodies do, so one of them can open only
/// if another closes. That depends on the geometry alone, and is worked out with unit masses.
class Wedges {
public:
    /// Adds a lock to the system for each linked set of wedged contacts. False if there is none.
    bool find_and_lock(ContactSystem& system, bool on_cloth);

    /// The impulses p >= 0 of least norm, one for each contact of the lock, that have the effect of
    /// its `reactions`, which it clears.
    std::span<const double> share_reactions(Lock& lock);

private:
    bool rule_out_by_escape(const ContactSystem& system, bool on_cloth);
    void copy_geometry(const ContactSystem& system, bool on_cloth);
    void gather(std::uint32_t seed, std::vector<char>& marks);
    void mark_wedged();
    bool mark_self_stress();
    [[nodiscard]] bool cancels(std::span<const double> impulses);
    ContactGroup choose_independent();

    std::vector<char> is_candidate_;  ///< for each contact
    std::vector<char> is_wedged_;
    std::vector<std::uint32_t> queue_;  ///< of bodies
    std::vector<char> is_queued_;
    std::vector<Vec3> pushes_;

    Cluster unit_masses_;
    ContactSystem geometry_;
    BlockPivoting pivoting_;
    ContactCholesky independent_;

    std::vector<std::uint32_t> group_;
    std::vector<std::uint32_t> doubtful_;

    // One entry for each contact of the group or lock in hand.
    std::vector<char> known_;
    std::vector<double> wanted_;
    std::vector<double> impulses_;
    std::vector<double> slowing_;
    std::vector<double> by_contact_;
};

}  // namespace carom
