#include "carom/model/restitution.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace carom {
namespace {

const RestitutionCurve* stored(RestitutionCurve curve) {
    static std::mutex mutex;
    static std::set<RestitutionCurve> curves;
    const std::scoped_lock lock(mutex);
    return &*curves.insert(std::move(curve)).first;
}

}  // namespace

double RestitutionCurve::at(double speed) const {
    const auto above = std::upper_bound(speeds.begin(), speeds.end(), speed);
    if (above == speeds.begin()) return values.front();
    if (above == speeds.end()) return values.back();
    const auto i = static_cast<std::size_t>(above - speeds.begin());
    const double share = (speed - speeds[i - 1]) / (speeds[i] - speeds[i - 1]);
    return values[i - 1] + share * (values[i] - values[i - 1]);
}

Restitution::Restitution(RestitutionCurve points)
    : lowest(points.values.empty() ? 1 : std::ranges::min(points.values)),
      curve(stored(std::move(points))) {}

}  // namespace carom
