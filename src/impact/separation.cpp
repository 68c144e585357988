#include "carom/impact/separation.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

/// Bodies cannot be parted at some speed if that would take one of them this many times the speed.
constexpr double greatest_leverage = 30;

}  // namespace

std::optional<double> Separation::apply(ContactSystem& system, NormalImpulses& normal,
                                        double closing_speed) {
    const Cluster& cluster = system.cluster();
    contacts_.resize(system.size());
    std::iota(contacts_.begin(), contacts_.end(), 0);
    for (std::vector<double>* values : {&speeds_, &wanted_, &impulses_, &slowing_})
        values->resize(system.size());

    double least = 0;
    for (const std::uint32_t contact : contacts_) {
        speeds_[contact] = system.closing_speed(contact);
        wanted_[contact] = speeds_[contact] + cluster.contacts[contact].least_separation;
        least = std::max(least, cluster.contacts[contact].least_separation);
    }
    normal.solve(system, contacts_, wanted_, std::max(closing_speed, closing_threshold * least),
                 impulses_);

    system.multiply(contacts_, impulses_, slowing_);
    const double effort = sum_of_products(impulses_, slowing_);  // the sum of m dv^2
    if (least > 0 && is_out_of_reach(cluster, least, effort)) return std::nullopt;
    for (const std::uint32_t contact : contacts_)
        system.push(contact, impulses_[contact], speeds_[contact]);
    return effort / 2 - sum_of_products(impulses_, speeds_);
}

bool Separation::is_out_of_reach(const Cluster& cluster, double least, double effort) const {
    double shortfall = 0;
    for (const std::uint32_t contact : contacts_) {
        if (wanted_[contact] - slowing_[contact] > least / 2) return true;
        shortfall = std::max(shortfall, wanted_[contact]);
    }
    double mass = 0;
    for (const ImpactBody& body : cluster.bodies) mass += 1 / body.inverse_mass;
    // Along a row, the separations add up.
    const double modest = shortfall * (greatest_leverage + static_cast<double>(contacts_.size()));
    return effort > mass * modest * modest;
}

}  // namespace carom
