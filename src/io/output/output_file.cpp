#include "carom/io/output/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>
#include <system_error>
#include <utility>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

constexpr mode_t new_file_mode = 0666;  // less the umask

std::string folder_of_file(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "." : path.substr(0, slash + 1);
}

std::string name_in_folder(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::optional<struct stat> status_of_path(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

/// N for /dev/fd/N, which is where /dev/stdout leads. Such a name means the open stream, with its
/// offset, and not the file behind it.
std::optional<int> descriptor_named(const std::string& path) {
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
        if (!path.starts_with(folder)) continue;
        int descriptor = 0;
        const char* last = path.data() + path.size();
        const auto [end, error] = std::from_chars(path.data() + folder.size(), last, descriptor);
        if (error == std::errc{} && end == last) return descriptor;
    }
    return std::nullopt;
}

/// Where a chain of links ends, whether or not a file is there.
std::string with_links_followed(std::string path) {
    constexpr int most_links = 40;  // the system's own limit, past which it reports a loop
    std::array<char, PATH_MAX> target;
    for (int link = 0; link < most_links && !descriptor_named(path); ++link) {
        const ssize_t length = ::readlink(path.c_str(), target.data(), target.size());
        if (length <= 0) break;
        path.erase(target[0] == '/' ? 0 : path.rfind('/') + 1).append(target.data(), length);
    }
    return path;
}

std::string path_of_descriptor(int descriptor) {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

/// A file with no name, which vanishes however the program ends; -1 where the system has none.
int open_nameless([[maybe_unused]] const std::string& folder) {
#ifdef O_TMPFILE
    const int descriptor = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
    if (descriptor < 0) return -1;
    if (::access(path_of_descriptor(descriptor).c_str(), F_OK) == 0) return descriptor;
    ::close(descriptor);  // without /proc it could never be given a name
#endif
    return -1;
}

/// The room is claimed first, so that a full disk leaves the old content.
bool copy_content(int from, int to) {
    const off_t size = ::lseek(from, 0, SEEK_END);
#ifdef FALLOC_FL_KEEP_SIZE
    if (::fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT)) {
        return false;
    }
#endif
    std::array<char, 1 << 16> block;
    for (off_t done = 0; done < size;) {
        const ssize_t count = ::pread(from, block.data(), block.size(), done);
        if (count <= 0 || !write_all(to, {block.data(), block.data() + count})) return false;
        done += count;
    }
    return ::ftruncate(to, size) == 0 && reaches_disk(to);
}

/// What a path stands for, whatever it is called: a file, or a name yet to be made in a folder.
struct FileIdentity {
    dev_t device = 0;
    ino_t inode = 0;
    mode_t mode = 0;
    std::string new_name;

    friend bool operator==(const FileIdentity&, const FileIdentity&) = default;
};

std::optional<FileIdentity> identity_of(const std::string& path, int standard_stream) {
    struct stat status {};
    if ((path == "-" ? ::fstat(standard_stream, &status) : ::stat(path.c_str(), &status)) == 0) {
        return FileIdentity{status.st_dev, status.st_ino, status.st_mode, ""};
    }
    const std::string end = with_links_followed(path);
    if (::stat(folder_of_file(end).c_str(), &status) != 0) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino, S_IFREG, name_in_folder(end)};
}

[[noreturn]] void refuse_clash(const FileUse& output, const std::string& cause) {
    const std::string place = output.path == "-" ? "standard output" : output.path;
    throw InputError(Problem{.message = place + cause, .file = output.role});
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    if (path_.empty()) throw InputError(Problem{.message = "the name of an output file is empty"});

    const std::string end = path_ == "-" ? path_ : with_links_followed(path_);
    if (const auto stream = path_ == "-" ? STDOUT_FILENO : descriptor_named(end)) {
        descriptor_ = ::fcntl(*stream, F_DUPFD_CLOEXEC, 0);
        if (descriptor_ < 0) fail_to_write();
    } else if (const auto existing = status_of_path(end); existing && !S_ISREG(existing->st_mode)) {
        descriptor_ = ::open(end.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
        if (descriptor_ < 0) fail_to_open();
    } else {
        if (existing ? ::access(end.c_str(), W_OK) != 0 : errno != ENOENT) fail_to_open();
        destination_ = end;
        open_hidden();
        replaces_ = existing.has_value();
        if (existing) ::fchmod(descriptor_, existing->st_mode & 0777);
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ < 0) return;
    if (destination_.empty()) static_cast<void>(drain());  // another error is already on its way
    ::close(descriptor_);
}

void OutputFile::open_hidden() {
    const std::string folder = folder_of_file(destination_);
    descriptor_ = open_nameless(folder);
    if (descriptor_ >= 0) return;

    const char* name = scratch_.emplace(folder).path();
    descriptor_ = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode);
    if (descriptor_ < 0) fail_to_open();
}

/// A link cannot replace a file, so a nameless one takes a scratch name on its way.
void OutputFile::name_hidden() {
    const std::string open_file = path_of_descriptor(descriptor_);
    const char* name = scratch_.emplace(folder_of_file(destination_)).path();
    if (::linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) {
        fail_to_write();
    }
}

bool OutputFile::drain() noexcept {
    const bool is_written = write_all(descriptor_, buffer_);
    buffer_.clear();
    return is_written;
}

void OutputFile::flush() {
    if (!drain()) fail_to_write();
}

/// Waiting for the disk is worth its time where a crash could otherwise cost an older file.
void OutputFile::close() {
    if (descriptor_ < 0) return;
    flush();
    if (replaces_ && !reaches_disk(descriptor_)) fail_to_write();
    if (!destination_.empty() && !scratch_) name_hidden();
    if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write();
}

void OutputFile::commit() {
    close();
    if (scratch_ && !move_into_place(scratch_->path(), destination_)) fail_to_write();
    scratch_.reset();
}

void OutputFile::fail_to_open() const {
    if (errno == ENOSPC || errno == EDQUOT) fail_to_write();
    const std::string cause = errno == ENOENT   ? "its folder does not exist"
                              : errno == EISDIR ? "it is a folder"
                                                : std::generic_category().message(errno);
    throw InputError(Problem{.message = "cannot write the file: " + cause, .file = path_});
}

void OutputFile::fail_to_write() const {
    const std::string cause = std::generic_category().message(errno);
    throw RunError("cannot write " + (path_ == "-" ? "to standard output" : path_) + ": " + cause);
}

bool write_all(int descriptor, std::string_view text) noexcept {
    while (!text.empty()) {
        const ssize_t written = ::write(descriptor, text.data(), text.size());
        if (written >= 0) {
            text.remove_prefix(written);
        } else if (errno == EAGAIN) {  // the stream was handed over in non-blocking mode
            pollfd ready{descriptor, POLLOUT, 0};
            ::poll(&ready, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

/// Some file systems cannot be asked.
bool reaches_disk(int descriptor) {
    return ::fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

bool move_into_place(const std::string& from, const std::string& to) {
    if (std::rename(from.c_str(), to.c_str()) == 0) return true;
    if (errno != EBUSY && errno != EXDEV && errno != EPERM && errno != EACCES) return false;

    const int source = ::open(from.c_str(), O_RDONLY | O_CLOEXEC);
    if (source < 0) return false;
    const int target = ::open(to.c_str(), O_WRONLY | O_CLOEXEC);
    int cause = target >= 0 && copy_content(source, target) ? 0 : errno;
    if (target >= 0 && ::close(target) != 0) cause = errno;
    ::close(source);
    if (cause == 0) ::unlink(from.c_str());
    errno = cause;
    return cause == 0;
}

void write_whole_file(std::string path, std::string_view content) {
    OutputFile file(std::move(path));
    file.write(content);
    file.commit();
}

void refuse_clashes(std::span<const FileUse> inputs, std::span<const FileUse> outputs) {
    const auto null_device = identity_of("/dev/null", STDOUT_FILENO);
    std::vector<std::optional<FileIdentity>> places;
    for (const FileUse& output : outputs) {
        const auto place = identity_of(output.path, STDOUT_FILENO);
        for (std::size_t earlier = 0; earlier < places.size(); ++earlier) {
            const bool both_standard = output.path == "-" && outputs[earlier].path == "-";
            if (both_standard || (place && place != null_device && place == places[earlier])) {
                refuse_clash(output, " is already the output of " + outputs[earlier].role +
                                         "; give each output a place of its own");
            }
        }
        places.push_back(place);

        if (!place || !S_ISREG(place->mode)) continue;  // a terminal may be read and written
        for (const FileUse& input : inputs) {
            if (place != identity_of(input.path, STDIN_FILENO)) continue;
            refuse_clash(output, " is also an input (" + input.role + "); write to another file");
        }
    }
}

}  // namespace carom
