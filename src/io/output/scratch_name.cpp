#include "carom/io/output/scratch_name.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// What the signal handler removes. Whoever empties a slot owns its text, so the handler never
/// reads a name that another thread is freeing.
std::array<std::atomic<const std::string*>, 4096> scratch_slots;

/// The process tells apart programs on one machine, and the clock machines that share a folder.
std::string unused_name() {
    static std::atomic<unsigned> serial = 0;
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return ".carom-" + std::to_string(::getpid()) + '-' + std::to_string(serial++) + '-' +
           std::to_string(now);
}

void remove_scratch_files_and_end(int signal) {
    for (auto& slot : scratch_slots) {
        if (const std::string* path = slot.exchange(nullptr)) ::unlink(path->c_str());
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

ScratchName::ScratchName(const std::string& folder)
    : path_(new std::string(folder + '/' + unused_name())) {
    for (; slot_ < scratch_slots.size(); ++slot_) {
        const std::string* vacant = nullptr;
        if (scratch_slots[slot_].compare_exchange_strong(vacant, path_)) return;
    }
    delete path_;
    throw RunError("too many output files are open at once");
}

ScratchName::~ScratchName() {
    ::unlink(path());
    const std::string* held = path_;
    if (scratch_slots[slot_].compare_exchange_strong(held, nullptr)) delete path_;
}

void install_signal_handlers() {
    std::signal(SIGXFSZ, SIG_IGN);

    struct sigaction handling {};
    handling.sa_handler = remove_scratch_files_and_end;
    sigfillset(&handling.sa_mask);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGPIPE}) {
        struct sigaction inherited {};
        ::sigaction(signal, nullptr, &inherited);
        const bool stays_ignored = inherited.sa_handler == SIG_IGN && signal != SIGPIPE;  // nohup
        if (!stays_ignored) ::sigaction(signal, &handling, nullptr);
    }
}

}  // namespace carom
