#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace carom {

/// A file in the temporary folder that has no name, so it vanishes however the program ends.
class TemporaryFile {
public:
    /// Throws RunError.
    TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    /// Both of these are at the start of the file.
    [[nodiscard]] int descriptor() const;
    [[nodiscard]] std::string path() const;

    [[nodiscard]] std::uint64_t size() const;

    /// At most so many bytes from its end.
    [[nodiscard]] std::string tail(std::size_t bytes) const;

private:
    int descriptor_;
};

/// Splits a command at blanks, with the quotes, variables and patterns of a shell. Throws
/// InputError, naming `origin`, for what only a shell could do, such as a pipe.
[[nodiscard]] std::vector<std::string> command_words(const std::string& command,
                                                     const std::string& origin);

/// A program to be run once, with files for its standard streams.
struct Subprocess {
    TemporaryFile input;
    TemporaryFile output;
    TemporaryFile errors;

    struct Limits {
        double seconds;
        std::uint64_t bytes;  ///< of each stream that it writes
    };

    /// Returns how it failed, as in "exited with status 3", or nothing if it did not. Whatever it
    /// has started ends with it, also if a signal ends carom. Throws InputError if it cannot start.
    [[nodiscard]] std::optional<std::string> run(std::vector<std::string> words,
                                                 Limits limits) const;
};

}  // namespace carom
