#pragma once

#include <cstddef>
#include <string>

namespace carom {

/// A hidden, unused name in a folder. A file of that name is removed when this object ends, or when
/// a signal ends the program.
class ScratchName {
public:
    explicit ScratchName(const std::string& folder);
    ScratchName(const ScratchName&) = delete;
    ScratchName& operator=(const ScratchName&) = delete;
    ~ScratchName();

    [[nodiscard]] const char* path() const { return path_->c_str(); }

private:
    const std::string* path_;  ///< owned, unless the signal handler has taken it
    std::size_t slot_ = 0;
};

/// Makes a closed pipe end the program silently, a file size limit a failed write, and a signal
/// that ends the program first remove the files with scratch names. For a program's `main`.
void install_signal_handlers();

}  // namespace carom
