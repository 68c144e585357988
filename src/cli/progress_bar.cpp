#include "carom/cli/progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace carom::cli {
namespace {

constexpr std::chrono::milliseconds progress_delay{500};
constexpr std::chrono::milliseconds progress_period{100};
constexpr std::size_t progress_cells = 24;

std::string time_left_text(double seconds) {
    const auto whole = static_cast<long long>(std::min(seconds, 1e12) + 1);
    if (whole < 100) return std::to_string(whole) + " s";
    if (whole < 6000) return std::to_string((whole + 30) / 60) + " min";
    return std::to_string((whole + 1800) / 3600) + " h";
}

std::size_t terminal_columns() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(bool wanted)
    : enabled_(wanted && ::isatty(STDERR_FILENO) == 1), next_draw_(start_ + progress_delay) {}

bool ProgressBar::due() const { return enabled_ && Clock::now() >= next_draw_; }

void ProgressBar::show(std::optional<double> fraction, std::string_view detail) {
    if (!due()) return;
    const Clock::time_point now = Clock::now();
    next_draw_ = now + progress_period;

    std::string line(detail);
    if (fraction) {
        const double done = std::clamp(*fraction, 0.0, 1.0);
        const double elapsed = std::chrono::duration<double>(now - start_).count();
        std::string bar(static_cast<std::size_t>(done * progress_cells), '#');
        bar.resize(progress_cells, '.');
        const std::string left =
            done > 0 ? time_left_text(elapsed * (1 - done) / done) + " left  " : "";
        line =
            '[' + bar + "] " + std::to_string(static_cast<int>(100 * done)) + "%  " + left + line;
    }
    line.resize(std::min(line.size(), terminal_columns() - 1));  // a wrapped line cannot be redrawn
    std::fprintf(stderr, "\r%s\033[K", line.c_str());
    visible_ = true;
}

void ProgressBar::clear() {
    if (visible_) std::fputs("\r\033[K", stderr);
    visible_ = false;
}

}  // namespace carom::cli
