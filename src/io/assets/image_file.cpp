#include "carom/io/assets/image_file.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "carom/io/assets/data_address.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

void check_image_size(const Image& image, std::size_t bytes) {
    if (bytes <= max_image_bytes) return;
    image.refuse("is larger than " + std::to_string(max_image_bytes >> 20) + " MiB");
}

void read_image_file(Image& image, const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
        image.refuse(std::string("cannot be read: ") + std::strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) image.refuse("is not a file");
    check_image_size(image, status.st_size);
    image.bytes.resize(status.st_size);
    if (!std::ifstream(path, std::ios::binary).read(image.bytes.data(), status.st_size)) {
        image.refuse("cannot be read");
    }
}

}  // namespace

void Image::refuse(const std::string& cause) const {
    throw InputError(Problem{"", "the image " + name + ' ' + cause});
}

Image load_image(const std::string& source) {
    const bool is_address = source.starts_with("data:");
    Image image{is_address ? in_quotes(source) : '"' + printable_text(source) + '"'};
    if (is_address) {
        image.bytes = bytes_at_data_address(source).value_or("");
        check_image_size(image, image.bytes.size());
    } else {
        read_image_file(image, source);
    }
    if (image.bytes.starts_with("\xff\xd8\xff")) {
        image.type = Image::Type::jpeg;
    } else if (!image.bytes.starts_with("\x89PNG\r\n\x1a\n")) {
        image.refuse("is neither a PNG nor a JPEG");
    }
    return image;
}

}  // namespace carom
