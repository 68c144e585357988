#include "carom/io/assets/mesh_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>

#include "carom/io/text/spelling.hpp"
#include "carom/io/text/text_source.hpp"
#include "carom/model/problem.hpp"

namespace carom {

namespace {

// A binary STL file is 80 bytes of comment, a count, and that many triangles: a normal, three
// vertices and two spare bytes. Numbers take four bytes, the least significant first.
constexpr std::size_t stl_count_offset = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_triangle_bytes = 50;
constexpr std::size_t stl_vector_bytes = 12;

std::uint32_t little_endian_word(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    for (std::size_t place = 4; place-- > 0;) {
        word = word << 8 | static_cast<unsigned char>(bytes[offset + place]);
    }
    return word;
}

std::uint64_t promised_stl_bytes(std::string_view content) {
    return stl_header_bytes +
           std::uint64_t{stl_triangle_bytes} * little_endian_word(content, stl_count_offset);
}

/// UTF-16 or UTF-32: a byte order mark, or a first letter padded with zeros and followed by more.
bool is_wide_text(std::string_view content) {
    const auto zeros = std::count(content.begin(), content.begin() + 8, '\0');
    return content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff") ||
           ((content[0] == '\0' || content[1] == '\0') && zeros >= 4 && zeros <= 6);
}

/// Many binary files begin with "solid", as text ones do, so that word proves nothing. The top byte
/// of a count is zero, and no narrow text has that.
bool is_binary_stl(std::string_view content) {
    if (content.size() < stl_header_bytes) return false;
    return promised_stl_bytes(content) == content.size() ||
           (content[stl_header_bytes - 1] == '\0' && !is_wide_text(content));
}

std::vector<Vec3> binary_stl_vertices(std::string_view content, const std::string& file) {
    const std::size_t promised = little_endian_word(content, stl_count_offset);
    const std::size_t held = (content.size() - stl_header_bytes) / stl_triangle_bytes;
    if (held != promised) {
        throw InputError(Problem{"",
                                 "this binary STL file promises " + std::to_string(promised) +
                                     " triangles but holds " + std::to_string(held) +
                                     "; export it again",
                                 file});
    }
    std::vector<Vec3> vertices(3 * held);
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        const std::size_t offset =
            stl_header_bytes + index / 3 * stl_triangle_bytes + (1 + index % 3) * stl_vector_bytes;
        for (int axis = 0; axis < 3; ++axis) {
            vertices[index][axis] =
                std::bit_cast<float>(little_endian_word(content, offset + std::size_t{4} * axis));
        }
        if (!is_finite(vertices[index])) {
            throw InputError(
                {"",
                 "triangle " + std::to_string(index / 3 + 1) + " has a vertex that is not finite",
                 file});
        }
    }
    return vertices;
}

/// Reads text STL and OBJ, which both list vertices as a keyword and three numbers.
class MeshText {
public:
    MeshText(std::string_view content, const std::string& file)
        : source_(file, std::string(content)) {}

    std::vector<Vec3> vertices() && {
        while (next_line()) {
            const std::string_view keyword = next_word();
            if (same_word(keyword, "v")) {
                add_vertex();  // a weight or a colour may follow
            } else if (in_solid_ || same_word(keyword, "solid") || same_word(keyword, "facet")) {
                read_stl_words(keyword);
            }
        }
        if (in_solid_) refuse("this STL file ends without \"endsolid\", as if it were cut off");
        return std::move(vertices_);
    }

private:
    static constexpr std::string_view blanks = " \t\f\v";

    /// A backslash at the end of a line of OBJ joins the next to it.
    bool next_line() {
        if (!source_.read_line(line_)) return false;
        for (std::string more; !line_.starts_with('#') && !in_solid_ && line_.ends_with('\\') &&
                               source_.read_line(more);) {
            line_.back() = ' ';
            line_ += more;
        }
        rest_ = std::string_view(line_).substr(0, line_.find('#'));
        return true;
    }

    std::string_view next_word() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
        const std::string_view word = rest_.substr(0, rest_.find_first_of(blanks));
        rest_.remove_prefix(word.size());
        return word;
    }

    /// Only what follows "loop" can be a vertex, since a solid's name may be any words.
    void read_stl_words(std::string_view word) {
        for (in_solid_ = true; !word.empty(); word = next_word()) {
            if (in_loop_ && same_word(word, "vertex")) add_vertex();
            if (same_word(word, "loop")) in_loop_ = true;
            if (same_word(word, "endloop")) in_loop_ = false;
            if (same_word(word, "endsolid")) in_solid_ = false;
            if (same_word(word, "end")) in_solid_ = !same_word(next_word(), "solid");
        }
    }

    void add_vertex() {
        Vec3& vertex = vertices_.emplace_back();
        for (int axis = 0; axis < 3; ++axis) vertex[axis] = next_coordinate();
    }

    /// Exporters in some locales write a decimal comma; between blanks it can mean nothing else.
    double next_coordinate() {
        const std::string_view word = next_word();
        if (word.empty()) refuse("a vertex needs three numbers with spaces between them");
        std::string spelling(word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0)));
        std::replace(spelling.begin(), spelling.end(), ',', '.');
        const std::optional<double> number = typed_number(spelling);
        if (!number || !std::isfinite(*number)) {
            refuse("expected a finite number in a vertex, not " + in_quotes(word));
        }
        return *number;
    }

    [[noreturn]] void refuse(std::string message) const {
        throw InputError(Problem{"", std::move(message), source_.name(), source_.line_number()});
    }

    TextSource source_;
    std::string line_;
    std::string_view rest_;  ///< of `line_`
    std::vector<Vec3> vertices_;
    bool in_solid_ = false;
    bool in_loop_ = false;
};

std::string mesh_bytes(const std::string& path) {
    const auto refuse = [&](const std::string& why) {
        return InputError(Problem{"", "cannot read the mesh: " + why, path});
    };
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
    if (!file) throw refuse(std::strerror(errno));
    std::string content;
    std::array<char, 1 << 16> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        content.append(block.data(), count);
        if (content.size() > max_mesh_bytes) {
            throw refuse("it is larger than the limit of " + std::to_string(max_mesh_bytes >> 20) +
                         " MiB");
        }
    }
    if (std::ferror(file.get()) != 0) throw refuse(std::strerror(errno));
    return content;
}

}  // namespace

std::vector<Vec3> parse_mesh(std::string_view content, const std::string& file) {
    std::vector<Vec3> vertices = is_binary_stl(content) ? binary_stl_vertices(content, file)
                                                        : MeshText(content, file).vertices();
    if (vertices.empty()) {
        throw InputError(
            Problem{"", "found no vertices; a mesh must be an STL or an OBJ file", file});
    }
    return vertices;
}

std::vector<Vec3> read_mesh(const std::string& path) { return parse_mesh(mesh_bytes(path), path); }

}  // namespace carom
