#pragma once

#include <optional>
#include <vector>

#include "carom/impact/normal_impulses.hpp"

namespace carom {

/// The work of `ImpactResolver::separate`.
class Separation {
public:
    std::optional<double> apply(ContactSystem& system, NormalImpulses& normal,
                                double closing_speed);

private:
    [[nodiscard]] bool is_out_of_reach(const Cluster& cluster, double least, double effort) const;

    // One entry for each contact.
    std::vector<std::uint32_t> contacts_;
    std::vector<double> speeds_;
    std::vector<double> wanted_;
    std::vector<double> impulses_;
    std::vector<double> slowing_;
};

}  // namespace carom
