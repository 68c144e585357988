#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace carom::cli {

/// A line on standard error that shows how far a job has come and the time left. It appears only on
/// a terminal, once the job has run for a while, and is wiped at the end. One thread at a time uses
/// it.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    /// False if nothing will ever be shown.
    [[nodiscard]] bool enabled() const { return enabled_; }

    /// Whether `show` would draw now; it reads the clock.
    [[nodiscard]] bool due() const;

    /// `fraction` runs from 0 to 1, and is absent where the end cannot be foreseen.
    void show(std::optional<double> fraction, std::string_view detail);

    /// Wipes the line, so that a message can be printed. The next `show` brings it back.
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool enabled_;
    bool visible_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_;
};

}  // namespace carom::cli
