// XYZ, plain or extended: a count, a comment of KEY=VALUE pairs, and a line for each body.
#include <algorithm>
#include <charconv>

#include "carom/io/table/frame_rows.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// Takes a word from the front of `text`. Within quotes it may hold blanks and `=`.
std::string_view take_comment_word(std::string_view& text) {
    const bool is_quoted = text.starts_with('"');
    if (is_quoted) text.remove_prefix(1);
    const std::string_view word = text.substr(0, text.find_first_of(is_quoted ? "\"" : " \t=,"));
    text.remove_prefix(word.size());
    if (!text.empty() && text[0] != '=') text.remove_prefix(1);
    return word;
}

/// The value of the first pair whose key is one of `keys`.
std::optional<std::string_view> comment_value(std::string_view comment,
                                              std::initializer_list<std::string_view> keys) {
    while (!comment.empty()) {
        const std::string_view key = take_comment_word(comment);
        comment = without_spaces(comment);
        if (!comment.starts_with('=')) continue;
        comment = without_spaces(comment.substr(1));
        const std::string_view value = take_comment_word(comment);
        if (find_word(key, keys)) return value;
    }
    return std::nullopt;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = text.data() + at + 1;
        const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += is_escape ? static_cast<char>(byte) : text[at];
        at += is_escape ? 2 : 0;
    }
    return decoded;
}

class XyzRows final : public FrameRows {
public:
    explicit XyzRows(TableLines lines) : FrameRows(std::move(lines)) {
        const std::size_t width = read_properties(start());
        // What carom writes for the sake of other programs says nothing new.
        if (const auto name = take({"name"}, 1)) {
            add_made("id", [this, name] { return percent_decoded(word(*name)); });
            take({"id"}, 1);
            take({"species"}, 1);
        }
        add_vector(take({"pos"}, 3), "", "");
        add_velocity_and_mass();
        add_rotation();
        add_vector(take({"unwrapped"}, 3), "", "u");
        if (const auto radius = take({"radius", "radii"}, 1)) add_word("radius", *radius);
        for (const auto& [name, first, count] : properties_) {
            for (std::size_t part = 0; part < count; ++part) {
                add_word(count == 1 ? name : name + '.' + std::to_string(part + 1), first + part);
            }
        }
        end_columns(width);
    }

private:
    struct Property {
        std::string name;
        std::size_t first = 0;  ///< its word in a line
        std::size_t count = 0;
    };

    Heading read_heading() override {
        Heading heading{.bodies = count_in(read_line())};
        const std::string_view comment = read_line();
        if (const auto time = comment_value(comment, {"time", "t"}))
            heading.time = number_in(*time);
        if (const auto step = comment_value(comment, {"timestep", "step", "frame"})) {
            heading.step = number_in(*step);
        }
        heading.layout = comment_value(comment, {"properties"}).value_or("");
        is_flat_ = comment_value(comment, {"dimensions"}) == "2";
        return heading;
    }

    /// From NAME:TYPE:COUNT:NAME:... Returns the number of words in a line.
    std::size_t read_properties(std::string layout) {
        constexpr std::size_t plain_width = 4;
        if (layout.empty()) {
            layout = "species:S:1:pos:R:3";
            const std::size_t width = words_of(line_ahead()).size();
            if (width > plain_width) layout += ":extra:R:" + std::to_string(width - plain_width);
        }
        std::ranges::replace(layout, ':', ' ');
        const std::vector<std::string_view> parts = words_of(layout);
        if (parts.size() % 3 != 0) refuse("expected Properties=NAME:TYPE:COUNT:...");
        std::size_t width = 0;
        for (std::size_t at = 0; at < parts.size(); at += 3) {
            properties_.push_back({std::string(parts[at]), width, count_in(parts[at + 2])});
            width += properties_.back().count;
        }
        return width;
    }

    /// Strikes a property off the list, and returns its first word.
    std::optional<std::size_t> take(std::initializer_list<std::string_view> names,
                                    std::size_t count) {
        const auto found = std::ranges::find_if(properties_, [&](const Property& property) {
            return property.count == count && find_word(property.name, names);
        });
        if (found == properties_.end()) return std::nullopt;
        const std::size_t first = found->first;
        properties_.erase(found);
        return first;
    }

    [[nodiscard]] std::size_t axes() const { return is_flat_ ? 2 : 3; }

    void add_vector(std::optional<std::size_t> first, const std::string& before,
                    const char* after) {
        for (std::size_t axis = 0; first && axis < axes(); ++axis) {
            add_word(before + "xyz"[axis] + after, *first + axis);
        }
    }

    /// ASE keeps momenta and masses in place of velocities.
    void add_velocity_and_mass() {
        const auto velocity = take({"velo", "vel", "velocity", "velocities"}, 3);
        const auto mass = take({"mass", "masses"}, 1);
        const auto momentum = mass ? take({"momenta"}, 3) : std::nullopt;
        take({"mass", "masses"}, 1);
        add_vector(velocity, "v", "");
        for (std::size_t axis = 0; momentum && !velocity && axis < axes(); ++axis) {
            add_made(std::string{'v', "xyz"[axis]}, [=, this] {
                return number_text(number_in(word(*momentum + axis)) / number_in(word(*mass)));
            });
        }
        if (mass) add_word("mass", *mass);
    }

    /// A quaternion ends with its real part.
    void add_rotation() {
        const auto spin = take({"omega", "angular_velocity"}, 3);
        const auto turn = take({"orientation"}, 4);
        if (is_flat_ && spin) add_word("omega", *spin + 2);
        if (is_flat_ && turn) {
            add_made("angle", [this, turn] {
                return number_text(angle_about_z(
                    {.w = number_in(word(*turn + 3)), .z = number_in(word(*turn + 2))}));
            });
        }
        if (is_flat_) return;
        add_vector(spin, "w", "");
        if (turn) add_word("qw", *turn + 3);
        add_vector(turn, "q", "");
    }

    std::vector<Property> properties_;  ///< that have no column yet
    bool is_flat_ = false;
};

}  // namespace

/// The title of a CSV file may be a number too, but no header follows the count of an XYZ file.
bool starts_as_xyz(TableLines& lines) {
    const std::vector<std::string_view> count = words_of(lines.ahead());
    if (count.size() != 1 || count[0].find_first_not_of("0123456789") != std::string_view::npos) {
        return false;
    }
    if (comment_value(lines.ahead(1), {"properties", "lattice"})) return true;
    const std::vector<std::string_view> body = words_of(lines.ahead(2));
    return !is_csv_header(lines.ahead(1)) && body.size() >= 4 && typed_number(body[1]) &&
           typed_number(body[2]) && typed_number(body[3]);
}

std::unique_ptr<RowSource> xyz_rows(TableLines lines) {
    return std::make_unique<XyzRows>(std::move(lines));
}

}  // namespace carom
