#include "carom/engine/event/sway.hpp"

#include "carom/math/portable.hpp"

namespace carom::event {

BallPath Sway::at(double elapsed) const {
    if (!acts()) return {};
    const auto [sine, cosine] = portable::sin_cos(rhythm->phase_at(elapsed));
    const double rate = rhythm->angular_frequency();
    return {sine * amplitude, rate * cosine * amplitude, -square(rate) * sine * amplitude};
}

double Sway::top_speed() const {
    return acts() ? rhythm->angular_frequency() * length(amplitude) : 0;
}

double Sway::top_acceleration() const {
    return acts() ? rhythm->angular_frequency() * top_speed() : 0;
}

BallPath SwayingPath::after(double time) const {
    BallPath path = steady.after(time);
    for (const Sway& sway : sways) {
        if (sway.acts()) path = path + sway.at(elapsed + time);
    }
    return path;
}

SwayingPath SwayingPath::seen_from(const SwayingPath& other, double negligible) const {
    Sway own = sways[0];
    Sway theirs{-other.sways[0].amplitude, other.sways[0].rhythm};
    if (own.is_in_step_with(theirs)) {
        own.amplitude += theirs.amplitude;
        theirs = {};
        if (largest_magnitude(own.amplitude) <= negligible) own = {};
    }
    return {steady - other.steady, elapsed, {own, theirs}};
}

void SwayingPath::project_sways(Vec3 normal, double negligible) {
    for (Sway& sway : sways) {
        const double along = dot(sway.amplitude, normal);
        sway = std::abs(along) > negligible ? Sway{along * normal, sway.rhythm} : Sway{};
    }
}

}  // namespace carom::event
