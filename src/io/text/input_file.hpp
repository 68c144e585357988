#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace carom {

inline constexpr std::uint64_t no_size_limit = std::numeric_limits<std::uint64_t>::max();

/// What messages call the input at `path`: the path itself, or "<stdin>" for "-".
[[nodiscard]] std::string input_name(const std::string& path);

/// `path` as seen from the folder of the file `beside`; from the working folder if that is "-".
[[nodiscard]] std::string path_beside(const std::string& beside, const std::string& path);

/// The bytes of a file or a pipe, as they arrive. Every fault is an InputError.
class InputFile {
public:
    /// "-" is standard input. Refuses a folder, a missing file and one above `max_bytes`.
    InputFile(const std::string& path, std::uint64_t max_bytes);
    InputFile(InputFile&& other) noexcept;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const std::string& name() const { return name_; }

    /// In bytes; 0 for a pipe.
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Appends the next bytes, waiting only if there are none yet. False at the end.
    bool read_more(std::string& bytes);

private:
    [[noreturn]] void refuse(const std::string& message) const;

    std::string name_;
    int descriptor_;  ///< negative once it has been moved from
    std::uint64_t size_ = 0;
    std::uint64_t max_bytes_;
    std::uint64_t bytes_read_ = 0;
};

}  // namespace carom
