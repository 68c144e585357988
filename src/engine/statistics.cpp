#include "carom/engine/statistics.hpp"

#include <array>
#include <charconv>

namespace carom {
namespace {

std::string fixed_text(double value, int decimals) {
    std::array<char, 64> digits{};
    char* end = digits.data() + digits.size();
    return {digits.data(),
            std::to_chars(digits.data(), end, value, std::chars_format::fixed, decimals).ptr};
}

double in_seconds(Statistics::Clock::duration duration) {
    return std::chrono::duration<double>(duration).count();
}

}  // namespace

template <class Work>
void Statistics::time_output(Work work) {
    const Clock::time_point before = Clock::now();
    work();
    output_ += Clock::now() - before;
}

void Statistics::on_start(const Snapshot& state) {
    started_ = Clock::now();
    output_ = {};
    time_output([&] { outputs_.on_start(state); });
}

void Statistics::on_frame(const Snapshot& state) {
    time_output([&] { outputs_.on_frame(state); });
}

void Statistics::on_moment(const Snapshot& state) {
    time_output([&] { outputs_.on_moment(state); });
}

void Statistics::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    time_output([&] { outputs_.on_impact(collisions, state); });
}

void Statistics::on_action(const Action& action, const Snapshot& state) {
    time_output([&] { outputs_.on_action(action, state); });
}

void Statistics::on_motion_change(BodyIndex body, const Snapshot& state) {
    time_output([&] { outputs_.on_motion_change(body, state); });
}

void Statistics::on_entry(BodyIndex body, const Snapshot& state) {
    time_output([&] { outputs_.on_entry(body, state); });
}

void Statistics::on_end(const Summary& summary, const Snapshot& state) {
    ended_ = Clock::now();
    events_ = summary.tally.events;
    collisions_ = summary.tally.collisions;
    outputs_.on_end(summary, state);
}

std::string Statistics::report() const {
    const double solver = in_seconds(ended_ - started_ - output_);
    const auto time_line = [](const char* name, double seconds) {
        return name + fixed_text(seconds, 6) + " s\n";
    };
    const auto rate_line = [&](const char* name, std::uint64_t count) {
        const double rate = solver > 0 ? static_cast<double>(count) / solver : 0;
        return name + std::to_string(count) + " (" + fixed_text(rate, 0) + " per second)\n";
    };
    return time_line("set-up      ", in_seconds(started_ - began_)) +
           time_line("solver      ", solver) +
           time_line("output      ", in_seconds(output_ + (Clock::now() - ended_))) +
           rate_line("events      ", events_) + rate_line("collisions  ", collisions_);
}

}  // namespace carom
