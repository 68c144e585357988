#include "carom/io/assets/mesh_reader.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>
#include <utility>

#include "carom/geometry/mesh/faces.hpp"
#include "carom/geometry/mesh/mending.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/io/text/text_source.hpp"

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

constexpr std::uint64_t binary_stl_bytes(std::uint64_t triangles) {
    return stl_header_bytes + stl_triangle_bytes * triangles;
}

std::string past_mesh_limit(const char* things, std::size_t limit) {
    return "the mesh has more " + std::string(things) + " than the limit of " +
           std::to_string(limit);
}

/// Many binary files begin with "solid", as text ones do, so that word proves nothing. One of the
/// wrong size shows by the top byte of its count, which is zero. So may that byte be in UTF-16 or
/// UTF-32, but text has no padding of zeros. `content` need only be the start of the file.
bool is_binary_stl(std::string_view content, std::uint64_t size) {
    if (content.size() < stl_header_bytes) return false;
    const std::string_view header = content.substr(0, stl_header_bytes);
    const bool is_padded = header.find(std::string(4, '\0')) != std::string_view::npos;
    return binary_stl_bytes(little_endian_word(content, stl_count_offset)) == size ||
           (header.back() == '\0' && (is_padded || detect_encoding(header) == "UTF-8"));
}

Mesh binary_stl_mesh(std::string_view content, const std::string& file) {
    const std::size_t promised = little_endian_word(content, stl_count_offset);
    const std::size_t held = (content.size() - stl_header_bytes) / stl_triangle_bytes;
    if (held > max_triangles) {
        throw InputError(Problem{"", past_mesh_limit("triangles", max_triangles), file});
    }
    if (held != promised) {
        throw InputError(Problem{"",
                                 "this binary STL file promises " + std::to_string(promised) +
                                     " triangles but holds " + std::to_string(held) +
                                     "; export it again",
                                 file});
    }
    Mesh mesh;
    std::vector<Vec3>& vertices = mesh.vertices;
    vertices.resize(3 * held);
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
    for (std::uint32_t first = 0; first < vertices.size(); first += 3) {
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return mesh;
}

/// Reads text STL and OBJ, which both list vertices as a keyword and three numbers.
class MeshText {
public:
    explicit MeshText(TextSource& source) : source_(source) {}

    Mesh read() && {
        while (next_line()) {
            const std::string_view keyword = next_word();
            if (is(keyword, "v")) {
                add_vertex();  // a weight or a colour may follow
            } else if (!in_solid_ && is(keyword, "f")) {
                read_obj_face();
            } else if (!in_solid_ && is(keyword, "surf")) {
                note_bad_face("a free-form surface cannot be read; export it as polygons");
            } else if (in_solid_ || is(keyword, "solid") || is(keyword, "facet")) {
                read_stl_words(keyword);
            }
        }
        if (in_solid_) refuse("this STL file ends without \"endsolid\", as if it were cut off");
        if (highest_corner_ > std::ssize(mesh_.vertices)) {
            note_bad_face("there is no vertex " + std::to_string(highest_corner_), highest_line_);
        }
        if (mesh_.bad_face) {
            mesh_.triangles.clear();
        } else {
            // Only now are all vertices known.
            for (const auto& [first, count] : fans_) {
                fit_fan_to_face(mesh_.vertices, std::span(mesh_.triangles).subspan(first, count));
            }
        }
        return std::move(mesh_);
    }

private:
    static bool is_blank(char letter) {
        return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
    }

    /// Nearly all words are ruled out by their first letter, and there are tens of millions.
    static bool is(std::string_view word, std::string_view keyword) {
        constexpr char lower_case_bit = 0x20;
        if (word.empty() || (word[0] | lower_case_bit) != keyword[0]) return false;
        return word == keyword || same_word(word, keyword);
    }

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
        const char* const last = rest_.data() + rest_.size();
        const char* start = rest_.data();
        while (start != last && is_blank(*start)) ++start;
        const char* end = start;
        while (end != last && !is_blank(*end)) ++end;
        rest_ = {end, last};
        return {start, end};
    }

    /// Only what follows "loop" can be a vertex, since a solid's name may be any words.
    void read_stl_words(std::string_view word) {
        if (!loop_start_ && is(word, "vertex"))
            note_bad_face("this vertex is in no \"outer loop\"");
        for (in_solid_ = true; !word.empty(); word = next_word()) {
            if (loop_start_ && is(word, "vertex")) {
                add_vertex();
            } else if (is(word, "loop")) {
                expect_no_open_loop();
                loop_start_ = mesh_.vertices.size();
            } else if (loop_start_ && is(word, "endloop")) {
                close_loop();
            } else if (is(word, "endsolid")) {
                close_solid();
            } else if (is(word, "end")) {
                const std::string_view what = next_word();
                if (loop_start_ && is(what, "loop")) close_loop();
                if (is(what, "solid")) close_solid();
            }
        }
    }

    void close_loop() {
        corners_.resize(mesh_.vertices.size() - *loop_start_);
        std::iota(corners_.begin(), corners_.end(), *loop_start_);
        add_face();
        loop_start_.reset();
    }

    void close_solid() {
        expect_no_open_loop();
        loop_start_.reset();
        in_solid_ = false;
    }

    void expect_no_open_loop() {
        if (loop_start_ && *loop_start_ < mesh_.vertices.size()) {
            note_bad_face("the face before this has no \"endloop\"");
        }
    }

    /// Each corner is "vertex", "vertex/texture" or "vertex/texture/normal". Vertices count from 1,
    /// or if negative back from the last so far.
    void read_obj_face() {
        corners_.clear();
        for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
            const std::string_view digits = word.substr(0, word.find('/'));
            const char* const last = digits.data() + digits.size();
            std::int64_t number = 0;
            if (std::from_chars(digits.data(), last, number).ptr != last) number = 0;
            if (number < 0) number += std::ssize(mesh_.vertices) + 1;
            if (number <= 0) return note_bad_face("there is no vertex " + in_quotes(word));
            if (number > highest_corner_) {
                highest_corner_ = number;
                highest_line_ = source_.line_number();
            }
            corners_.push_back(number - 1);
        }
        add_face();
    }

    void add_face() {
        if (corners_.size() < 3) return note_bad_face("a face needs three corners");
        const std::size_t count = corners_.size() - 2;
        if (mesh_.triangles.size() + count > max_triangles) {
            refuse(past_mesh_limit("triangles", max_triangles));
        }
        if (count > 1) fans_.emplace_back(mesh_.triangles.size(), count);
        for (std::size_t last = 2; last < corners_.size(); ++last) {
            mesh_.triangles.push_back({corners_[0], corners_[last - 1], corners_[last]});
        }
    }

    void note_bad_face(std::string message) {
        note_bad_face(std::move(message), source_.line_number());
    }

    void note_bad_face(std::string message, std::size_t line) {
        if (!mesh_.bad_face) mesh_.bad_face = {"", std::move(message), source_.name(), line};
    }

    void add_vertex() {
        if (mesh_.vertices.size() == max_mesh_vertices) {
            refuse(past_mesh_limit("vertices", max_mesh_vertices));
        }
        Vec3& vertex = mesh_.vertices.emplace_back();
        for (int axis = 0; axis < 3; ++axis) vertex[axis] = next_coordinate();
    }

    /// Exporters in some locales write a decimal comma; between blanks it can mean nothing else.
    double next_coordinate() {
        const std::string_view word = next_word();
        if (word.empty()) refuse("a vertex needs three numbers with spaces between them");
        std::optional<double> number = typed_number(word);
        if (!number) {
            std::string spelling(word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0)));
            std::replace(spelling.begin(), spelling.end(), ',', '.');
            number = typed_number(spelling);
        }
        if (!number || !std::isfinite(*number)) {
            refuse("expected a finite number in a vertex, not " + in_quotes(word));
        }
        return *number;
    }

    [[noreturn]] void refuse(std::string message) const {
        throw InputError(Problem{"", std::move(message), source_.name(), source_.line_number()});
    }

    TextSource& source_;
    std::string line_;
    std::string_view rest_;  ///< of `line_`
    Mesh mesh_;
    std::vector<std::uint32_t> corners_;  ///< of the face being read
    /// Of each larger face, its first triangle and their number.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> fans_;
    std::int64_t highest_corner_ = 0;  ///< from 1; its vertex may come later in the file
    std::size_t highest_line_ = 0;
    bool in_solid_ = false;
    std::optional<std::size_t> loop_start_;  ///< the first vertex of the open loop of STL
};

Mesh with_vertices(Mesh mesh, const std::string& file) {
    if (!mesh.vertices.empty()) return mesh;
    throw InputError(Problem{"", "found no vertices; a mesh must be an STL or an OBJ file", file});
}

Mesh text_mesh(TextSource source) { return with_vertices(MeshText(source).read(), source.name()); }

}  // namespace

Mesh parse_mesh(std::string content, const std::string& file) {
    if (!is_binary_stl(content, content.size())) return text_mesh({file, std::move(content)});
    return with_vertices(binary_stl_mesh(content, file), file);
}

/// Text is five times as long as binary, and is not held.
Mesh read_mesh(const std::string& path) {
    InputFile file(path, max_mesh_bytes);
    std::string content;
    const auto read_up_to = [&](std::uint64_t bytes) {
        while (content.size() < bytes && file.read_more(content)) continue;
    };
    read_up_to(stl_header_bytes);
    if (!is_binary_stl(content, file.size()))
        return text_mesh({std::move(file), std::move(content)});
    read_up_to(binary_stl_bytes(max_triangles + 1));
    return with_vertices(binary_stl_mesh(content, path), path);
}

shapes::Mesh read_surface(const std::string& path) {
    Mesh mesh = read_mesh(path);
    if (mesh.bad_face) throw InputError(*mesh.bad_face);
    weld(mesh.vertices, mesh.triangles);
    if (mesh.triangles.empty()) {
        throw InputError(Problem{"", "found no faces; only a hull is made of points alone", path});
    }
    return {std::move(mesh.vertices), std::move(mesh.triangles), path};
}

}  // namespace carom
