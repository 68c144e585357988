#include "carom/engine/step/world/driven_path.hpp"

namespace carom::step {

DrivenPath::DrivenPath(const BodyProperties& body, const Proxy& first_proxy, const State& start)
    : drive_(body.drive), start_(start) {
    const Drive& drive = *drive_;
    const double rate = length(drive.spin);
    const Vec3 amplitude = drive.oscillation.amplitude;
    const double frequency = drive.oscillation.acts() ? drive.oscillation.angular_frequency() : 0;
    const double orbit = length(cross(unit(drive.spin), start.position - drive.center));
    peak_acceleration = length(amplitude) * square(frequency) + orbit * square(rate);
    turn_speed = body.turn_radius * rate;
    pace = std::max(rate, frequency);

    const bool is_flat = first_proxy.is_half_space();
    const auto across = [&](Vec3 vector) {
        return is_flat ? std::abs(dot(vector, first_proxy.axis)) : length(vector);
    };
    if (is_flat) tilt_rate = length(cross(drive.spin, first_proxy.axis));
    drift_speed_ = across(drive.velocity);
    amplitude_ = across(amplitude);
    if (rate > 0 && !is_flat) orbit_radius_ = orbit + body.turn_radius;
}

[[gnu::noinline]] State DrivenPath::state_at(double time) const {
    const double t = elapsed_ + time;
    const Vec3 position = drive_->place(start_.position, t);
    return {position, drive_->velocity_of(position, t), drive_->spin,
            drive_->turn_at(t) * start_.orientation};
}

Vec3 DrivenPath::acceleration_at(double time) const {
    const double t = elapsed_ + time;
    const Vec3 arm = rotate(drive_->turn_at(t), start_.position - drive_->center);
    return drive_->acceleration_at(t) + cross(drive_->spin, cross(drive_->spin, arm));
}

/// On a circle of radius r, a point that turns by an angle a moves by at most r a, and by 2 r.
double DrivenPath::travel_in(double span) const {
    return drift_speed_ * span +
           amplitude_ * std::min(drive_->oscillation.angular_frequency() * span, 2.0) +
           orbit_radius_ * std::min(length(drive_->spin) * span, 2.0);
}

bool DrivenPath::moves_like(const DrivenPath& other) const {
    const Drive& a = *drive_;
    const Drive& b = *other.drive_;
    return a.velocity == b.velocity && a.oscillation == b.oscillation && a.spin == b.spin &&
           (a.spin == Vec3{} || a.center == b.center);
}

}  // namespace carom::step
