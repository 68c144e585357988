#include "carom/analysis/check/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <thread>

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// The process groups that are running; 0 where a slot is free. A terminal's Ctrl-C misses them.
std::array<std::atomic<pid_t>, 4096> running_groups;
std::array<struct sigaction, NSIG> earlier_handlers;

void end_groups_and_pass_on(int signal) {
    for (const auto& slot : running_groups) {
        if (const pid_t group = slot; group != 0) ::kill(-group, SIGKILL);
    }
    ::sigaction(signal, &earlier_handlers[signal], nullptr);
    std::raise(signal);
}

void prepare_signals() {
    std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, no exit status would be kept
    struct sigaction handling {};
    handling.sa_handler = end_groups_and_pass_on;
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGPIPE}) {
        ::sigaction(signal, nullptr, &earlier_handlers[signal]);
        if (earlier_handlers[signal].sa_handler != SIG_IGN) ::sigaction(signal, &handling, nullptr);
    }
}

pid_t spawn_group(std::vector<std::string>& words, const Subprocess& streams) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, streams.input.descriptor(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, streams.output.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, streams.errors.descriptor(), STDERR_FILENO);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    pid_t leader = 0;
    const int error =
        ::posix_spawnp(&leader, arguments[0], &actions, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error == 0) return leader;
    throw InputError(Problem{.message = "cannot start " + in_quotes(words[0]) + ": " +
                                        std::generic_category().message(error)});
}

/// A program and all that it starts.
class ProcessGroup {
public:
    explicit ProcessGroup(pid_t leader) : leader_(leader) {
        slot_ = std::ranges::find_if(running_groups, [&](std::atomic<pid_t>& slot) {
            pid_t vacant = 0;
            return slot.compare_exchange_strong(vacant, leader);
        });
    }
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;

    /// The leader is reaped last, so that no other process can have taken the group's number.
    ~ProcessGroup() {
        ::kill(-leader_, SIGKILL);
        ::kill(leader_, SIGKILL);  // in case it has left its group
        if (slot_ != running_groups.end()) *slot_ = 0;
        ::waitpid(leader_, nullptr, 0);
    }

    /// Absent while the leader runs.
    [[nodiscard]] std::optional<siginfo_t> ending() const {
        siginfo_t info{};
        ::waitid(P_PID, leader_, &info, WEXITED | WNOHANG | WNOWAIT);
        return info.si_pid == 0 ? std::nullopt : std::optional(info);
    }

private:
    pid_t leader_;
    decltype(running_groups)::iterator slot_;
};

}  // namespace

TemporaryFile::TemporaryFile() {
    std::string name = std::filesystem::temp_directory_path() / "carom-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) {
        throw RunError("cannot make " + name + ": " + std::generic_category().message(errno));
    }
    ::unlink(name.c_str());
}

TemporaryFile::~TemporaryFile() { ::close(descriptor_); }

int TemporaryFile::descriptor() const {
    ::lseek(descriptor_, 0, SEEK_SET);
    return descriptor_;
}

std::string TemporaryFile::path() const { return "/dev/fd/" + std::to_string(descriptor()); }

std::uint64_t TemporaryFile::size() const {
    struct stat status {};
    ::fstat(descriptor_, &status);
    return status.st_size;
}

std::string TemporaryFile::tail(std::size_t bytes) const {
    const std::uint64_t end = size();
    std::string text(std::min<std::uint64_t>(bytes, end), '\0');
    const auto start = static_cast<off_t>(end - text.size());
    text.resize(std::max<ssize_t>(0, ::pread(descriptor_, text.data(), text.size(), start)));
    return text;
}

std::vector<std::string> command_words(const std::string& command, const std::string& origin) {
    wordexp_t found{};
    const int error = ::wordexp(command.c_str(), &found, WRDE_NOCMD | WRDE_UNDEF);
    std::vector<std::string> words;
    if (error == 0) {
        words.assign(found.we_wordv, found.we_wordv + found.we_wordc);
        ::wordfree(&found);
    }
    if (!words.empty()) return words;
    const char* message = error == 0             ? "the command is empty"
                          : error == WRDE_BADVAL ? "the command uses a variable that is not set"
                          : error == WRDE_SYNTAX
                              ? "a quote is never closed"
                              : "no shell runs the command, so quote any of | & ; < > ( ) { } ` "
                                "in it, or put it in a script";
    throw InputError(Problem{.message = message, .file = origin});
}

std::optional<std::string> Subprocess::run(std::vector<std::string> words, Limits limits) const {
    static std::once_flag prepared;
    std::call_once(prepared, prepare_signals);

    const ProcessGroup group(spawn_group(words, *this));
    const auto start = std::chrono::steady_clock::now();
    while (true) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        if (const std::optional<siginfo_t> end = group.ending()) {
            const std::string number = std::to_string(end->si_status);
            if (end->si_code != CLD_EXITED) {
                return "crashed with signal " + number + " (" + ::strsignal(end->si_status) + ')';
            }
            if (end->si_status != 0) return "exited with status " + number;
            return std::nullopt;
        }
        if (std::max(output.size(), errors.size()) > limits.bytes) {
            return "was stopped after it had printed " + std::to_string(limits.bytes >> 20) +
                   " MiB";
        }
        const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
        if (waited.count() > limits.seconds) {
            return "timed out after " + number_text(limits.seconds) + " s; see --timeout";
        }
    }
}

}  // namespace carom
