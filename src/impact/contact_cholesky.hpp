#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace carom {

class ContactSystem;

/// The Cholesky factor of a contact system's matrix A, over some of its contacts, built row by row.
///
/// A row is stored from the first contact that shares a body with it (a skyline factor). With the
/// contacts in breadth-first order, a row of bodies therefore costs its length.
class ContactCholesky {
public:
    void clear();

    /// Adds a contact, with its diagonal entry of A raised by the share `softness`, unless no more
    /// than `least_pivot` of that entry is independent of the earlier contacts. Returns the share
    /// that is independent.
    double append(const ContactSystem& system, std::uint32_t contact, double softness,
                  double least_pivot);

    /// Replaces b by the solution of A x = b, with one entry for each of `contacts`.
    void solve(std::span<double> values) const;

    [[nodiscard]] std::span<const std::uint32_t> contacts() const { return contacts_; }

private:
    /// Row `index` of the factor, which ends with its diagonal entry.
    [[nodiscard]] std::span<const double> row(std::size_t index) const {
        return {entries_.data() + starts_[index], entries_.data() + starts_[index + 1]};
    }

    std::vector<std::uint32_t> contacts_;
    std::vector<std::size_t> starts_{0};  ///< of each row in `entries_`
    std::vector<double> entries_;
    std::unordered_map<std::uint32_t, std::size_t> first_rows_;  ///< of each body
};

}  // namespace carom
