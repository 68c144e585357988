#include "carom/io/text/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

constexpr std::size_t input_chunk_bytes = 1 << 16;

std::string last_read_error() { return std::generic_category().message(errno); }

std::string over_size_limit(std::uint64_t max_bytes) {
    return "the input is larger than the limit of " + std::to_string(max_bytes >> 20) + " MiB";
}

}  // namespace

std::string input_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

std::string path_beside(const std::string& beside, const std::string& path) {
    if (path.starts_with('/') || path == "-") return path;
    return beside.substr(0, beside.rfind('/') + 1) + path;
}

InputFile::InputFile(const std::string& path, std::uint64_t max_bytes)
    : name_(input_name(path)),
      descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      max_bytes_(max_bytes) {
    if (descriptor_ < 0) refuse("cannot open the file: " + last_read_error());

    struct stat status {};
    ::fstat(descriptor_, &status);
    const bool is_folder = S_ISDIR(status.st_mode);
    if (is_folder || std::cmp_greater(status.st_size, max_bytes)) {
        ::close(descriptor_);
        refuse(is_folder ? "this is a folder, not a file" : over_size_limit(max_bytes));
    }
    size_ = status.st_size;
}

InputFile::InputFile(InputFile&& other) noexcept
    : name_(std::move(other.name_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_),
      max_bytes_(other.max_bytes_),
      bytes_read_(other.bytes_read_) {}

InputFile::~InputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void InputFile::refuse(const std::string& message) const {
    throw InputError(Problem{.message = message, .file = name_});
}

bool InputFile::read_more(std::string& bytes) {
    const std::size_t held = bytes.size();
    bytes.resize(held + input_chunk_bytes);
    ssize_t count = 0;
    do {
        count = ::read(descriptor_, bytes.data() + held, input_chunk_bytes);
    } while (count < 0 && errno == EINTR);
    if (count < 0) refuse("cannot read the file: " + last_read_error());

    bytes.resize(held + count);
    bytes_read_ += count;
    if (bytes_read_ > max_bytes_) refuse(over_size_limit(max_bytes_));
    return count > 0;
}

}  // namespace carom
