#include "carom/analysis/sweep/partial_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <limits>
#include <system_error>

#include "carom/analysis/sweep/row_reader.hpp"

namespace carom {
namespace {

std::string link_target_or_self(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_symlink(path, ignored)) return path;
    const std::filesystem::path link(path);
    return std::filesystem::weakly_canonical(
        link.parent_path() / std::filesystem::read_symlink(link, ignored), ignored);
}

[[noreturn]] void refuse_partial(const std::string& path, std::string message) {
    throw InputError(Problem{.message = std::move(message), .file = path});
}

/// Checks each whole row of a file against the run that the sweep would make in its place, and
/// passes it to `keep`. A row that a killed sweep left unfinished is dropped.
RowBatch check_rows(const std::string& path, Sweep& sweep,
                    const std::function<void(const std::string&)>& keep) {
    const std::string another =
        "this is from a different sweep: the scenario, the options, the shard or the inputs have "
        "changed. Repeat the command as it was, or delete the file";
    SweepRowReader rows(path);
    const std::string header = sweep.header();
    if (!header.empty() && rows.next()) {
        const std::string found = rows.row() + (rows.is_whole() ? "\n" : "");
        if (!header.starts_with(found)) rows.refuse(another);
        if (rows.is_whole()) keep(found);
    }

    RowBatch kept;
    RunSetup setup = sweep.new_setup();
    RunOrder order;
    std::string lead;
    while (rows.next() && (rows.is_whole() || (header.empty() && !rows.row().starts_with('{')))) {
        if (!sweep.queue().next(order, true)) rows.refuse(another);
        if (kept.rows == 0) sweep.adopt_numerics_of(rows.row());
        setup.select(order);
        lead.clear();
        sweep.append_lead(lead, order.run, setup);
        if (!rows.row().starts_with(lead) || !rows.row().ends_with(sweep.ending())) {
            rows.refuse(another);
        }
        keep(rows.row() + '\n');
        ++kept.rows;
        if (!rows.row().ends_with(sweep.clean_ending()) && kept.failures++ == 0) {
            kept.first_failure = "run " + std::to_string(order.run);
        }
    }
    return kept;
}

}  // namespace

bool PartialFile::suits(const std::string& path) {
    if (path == "-" || path.empty() || path.starts_with("/dev/std") ||
        path.starts_with("/dev/fd/") || path.starts_with("/proc/")) {
        return false;
    }
    struct stat status {};
    return ::stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode);
}

std::string PartialFile::partial_path(const std::string& path) {
    return link_target_or_self(path) + ".partial";
}

PartialFile::PartialFile(const std::string& path)
    : path_(link_target_or_self(path)), partial_(partial_path(path)) {
    if (::access(path_.c_str(), F_OK) == 0 && ::access(path_.c_str(), W_OK) != 0) {
        refuse_partial(path, "cannot write the file: " + std::generic_category().message(errno));
    }
    descriptor_ = ::open(partial_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        refuse_partial(partial_,
                       "cannot write the file: " + std::generic_category().message(errno));
    }
    // Some network file systems have no locks, which is no reason not to run.
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        ::close(descriptor_);
        refuse_partial(partial_, "another sweep is writing this file");
    }
}

PartialFile::~PartialFile() {
    if (!is_finished_ && size() == 0) ::unlink(partial_.c_str());
    ::close(descriptor_);
}

std::uint64_t PartialFile::size() const {
    struct stat status {};
    ::fstat(descriptor_, &status);
    return status.st_size;
}

void PartialFile::fail_to_write() const {
    throw RunError(partial_ + ": cannot write: " + std::generic_category().message(errno) +
                   "; --resume will go on from the rows that it holds");
}

void PartialFile::start(const Sweep& sweep) {
    if (size() > 0) {
        refuse_partial(partial_,
                       "this holds an unfinished sweep; add --resume to complete it, or "
                       "delete it to start again");
    }
    append(sweep.header());
}

/// After a crash, blocks that never reached the disk read as NUL bytes. The rows from there on are
/// made again.
void PartialFile::drop_lost_blocks() {
    std::ifstream file(partial_, std::ios::binary);
    const std::streamsize read =
        file.ignore(std::numeric_limits<std::streamsize>::max(), 0).gcount();
    if (!file.good()) return;
    const bool is_utf16 = read <= 4 && file.peek() > 0;  // which is refused, and so must stay
    if (!is_utf16 && ::ftruncate(descriptor_, read - 1) != 0) fail_to_write();
}

RowBatch PartialFile::resume(Sweep& sweep) {
    drop_lost_blocks();
    RowBatch kept;
    if (size() > 0) {
        std::uint64_t bytes = 0;
        std::string last;
        kept = check_rows(partial_, sweep,
                          [&](const std::string& row) { bytes += (last = row).size(); });

        // Decoding hides a byte order mark or CRLF, which would put the cut in the wrong place.
        std::string stored(last.size(), '\0');
        if (::pread(descriptor_, stored.data(), stored.size(), bytes - last.size()) < 0 ||
            stored != last) {
            refuse_partial(partial_, "another program has rewritten this file; delete it");
        }
        if (::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail_to_write();
    } else if (::access(path_.c_str(), F_OK) == 0) {
        try {
            kept = check_rows(path_, sweep, [&](const std::string& row) { append(row); });
        } catch (const InputError&) {
            if (::ftruncate(descriptor_, 0) != 0) fail_to_write();
            throw;
        }
    }
    if (size() == 0) append(sweep.header());
    return kept;
}

void PartialFile::append(std::string_view text) {
    if (!write_all(descriptor_, text)) fail_to_write();
}

/// A network file system owns up to a failed write only when the file is closed. Closing a second
/// descriptor asks it, and keeps the lock.
void PartialFile::finish() {
    if (!reaches_disk(descriptor_) || ::close(::dup(descriptor_)) != 0) fail_to_write();
    struct stat replaced {};
    if (::stat(path_.c_str(), &replaced) == 0) ::fchmod(descriptor_, replaced.st_mode & 0777);
    if (!move_into_place(partial_, path_)) fail_to_write();
    is_finished_ = true;
}

}  // namespace carom
