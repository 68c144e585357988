#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "carom/io/output/scratch_name.hpp"

namespace carom {

/// A buffered output that appears whole or not at all. A regular file is written out of sight and
/// takes its name in `commit`; until then one that exists is untouched, whatever ends the program.
/// A link is followed. "-" (standard output), pipes and devices are written as the data comes.
///
/// A path that cannot be opened throws InputError, and a failed write RunError.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// Without a commit, a file is discarded and a stream gets what was written so far.
    ~OutputFile();

    void write(std::string_view text) {
        buffer_.append(text);
        if (buffer_.size() >= buffer_size) flush();
    }

    /// Hands what is buffered to the system: for a reader that waits at the end of a pipe.
    void flush();

    /// Flushes and closes, which is when a network file system owns up to a failed write. Nothing
    /// may be written afterwards. With several outputs, close them all before any is committed, so
    /// that a full disk leaves none of them.
    void close();

    /// Closes the file if it is open, and gives it its name.
    void commit();

private:
    static constexpr std::size_t buffer_size = std::size_t{1} << 16;

    void open_hidden();
    void name_hidden();
    [[nodiscard]] bool drain() noexcept;
    [[noreturn]] void fail_to_open() const;
    [[noreturn]] void fail_to_write() const;

    std::string path_;                    ///< as given
    std::string destination_;             ///< with links followed; empty for a stream
    std::optional<ScratchName> scratch_;  ///< absent while the data has no name
    std::string buffer_;
    int descriptor_ = -1;
    bool replaces_ = false;  ///< a file that exists
};

/// Gives the finished file `from` the name `to`. Where that can be written but not replaced, as a
/// bind mount or another user's file in /tmp, the content is copied into it. False on failure,
/// with the cause in `errno`.
[[nodiscard]] bool move_into_place(const std::string& from, const std::string& to);

/// False on failure, with the cause in `errno`.
[[nodiscard]] bool write_all(int descriptor, std::string_view text) noexcept;

/// Waits until an open file's data is stored. False on failure, with the cause in `errno`.
[[nodiscard]] bool reaches_disk(int descriptor);

/// Writes `content` as the whole of an OutputFile.
void write_whole_file(std::string path, std::string_view content);

/// A file that a command reads or writes, and what messages call it: "--summary", "the scenario".
struct FileUse {
    std::string role;
    std::string path;
};

/// Throws InputError if an output is also an input, or two outputs go to one place, under whatever
/// names. The null device may be shared.
void refuse_clashes(std::span<const FileUse> inputs, std::span<const FileUse> outputs);

}  // namespace carom
