// The text dumps of LAMMPS, in the styles `atom` and `custom`.
#include <algorithm>
#include <array>

#include "carom/io/table/frame_rows.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/math/matrix.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

constexpr std::string_view dump_item = "ITEM: ";

class LammpsRows final : public FrameRows {
public:
    explicit LammpsRows(TableLines lines) : FrameRows(std::move(lines)) {
        for (const std::string_view name : words_of(start())) names_.emplace_back(name);
        const bool is_flat = !find("z") && !find("zu") && !find("zs") && !find("zsu");
        for (std::size_t index = 0; index < names_.size(); ++index) {
            if (!is_scaled(names_[index])) add_attribute(index, is_flat);
        }
        for (int axis = 0; axis < 3; ++axis) {
            const std::string name(1, "xyz"[axis]);
            add_coordinate(name + 'u', axis, "su");
            for (const char* kind : {"s", "u", "su"}) add_coordinate(name, axis, kind);
        }
        end_columns(names_.size());
    }

private:
    static bool is_scaled(std::string_view name) {
        return name.find_first_of("xyz") == 0 && (name.substr(1) == "s" || name.substr(1) == "su");
    }

    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
        const auto found = std::ranges::find(names_, name);
        if (found == names_.end()) return std::nullopt;
        return found - names_.begin();
    }

    void add_attribute(std::size_t index, bool is_flat) {
        constexpr std::pair<std::string_view, std::string_view> renamed[] = {
            {"omegax", "wx"}, {"omegay", "wy"}, {"omegaz", "wz"}, {"quatw", "qw"},
            {"quati", "qx"},  {"quatj", "qy"},  {"quatk", "qz"}};
        const std::string_view name = names_[index];
        if (name == "diameter" && !find("radius")) {
            add_made("radius", [this, index] { return number_text(number_in(word(index)) / 2); });
        } else if (name == "omegaz" && is_flat && !find("omegax")) {
            add_word("omega", index);
        } else {
            const auto* pair =
                std::ranges::find(renamed, name, [](auto each) { return each.first; });
            add_word(pair == std::end(renamed) ? name : pair->second, index);
        }
    }

    /// Makes a missing column from coordinates of another kind: `u` is unwrapped, and `s` scaled,
    /// in shares of the box's edges.
    void add_coordinate(const std::string& column, int axis, const std::string& kind) {
        const std::array words{find('x' + kind), find('y' + kind), find('z' + kind)};
        const std::optional<std::size_t> own = words[axis];
        if (!own || has_column(column)) return;
        if (kind == "u") return add_word(column, *own);
        add_made(column, [this, axis, words] {
            Vec3 shares;
            for (int each = 0; each < 3; ++each) {
                if (const auto index = words[each]) shares[each] = number_in(word(*index));
            }
            return number_text((origin_ + transpose_times(edges_, shares))[axis]);
        });
    }

    Heading read_heading() override {
        Heading heading;
        std::optional<std::uint64_t> atoms;
        while (true) {
            std::string_view item = without_spaces(read_line());
            if (!item.starts_with(dump_item)) refuse("expected ITEM:, not " + in_quotes(item));
            item.remove_prefix(dump_item.size());
            if (item.starts_with("ATOMS")) {
                if (!atoms) refuse("the frame has no NUMBER OF ATOMS");
                heading.bodies = *atoms;
                heading.layout = item.substr(std::string_view("ATOMS").size());
                return heading;
            }
            if (item == "TIME") {
                heading.time = number_in(read_line());
            } else if (item == "TIMESTEP") {
                heading.step = number_in(read_line());
            } else if (item == "NUMBER OF ATOMS") {
                atoms = count_in(read_line());
            } else if (item.starts_with("BOX BOUNDS")) {
                read_box(item.starts_with("BOX BOUNDS abc origin"));
            } else if (item == "UNITS") {
                read_line();  // carom has none of its own
            } else {
                refuse("a dump of atoms has no ITEM: " + in_quotes(item));
            }
        }
    }

    /// A line for each axis. In a general triclinic box it is an edge and a coordinate of the
    /// origin. In any other it is the bounds, which enclose the tilted box, and perhaps a tilt:
    /// xy, xz, yz in turn (the LAMMPS manual, "Triclinic (non-orthogonal) simulation boxes").
    void read_box(bool is_general) {
        std::array<std::array<double, 4>, 3> rows{};
        for (auto& row : rows) {
            const std::vector<std::string_view> words = words_of(read_line());
            if (words.size() < 2 || words.size() > row.size()) refuse("expected the box's bounds");
            for (std::size_t at = 0; at < words.size(); ++at) row[at] = number_in(words[at]);
        }
        const auto column = [&](std::size_t at) {
            return Vec3{rows[0][at], rows[1][at], rows[2][at]};
        };
        if (is_general) {
            edges_ = transpose({column(0), column(1), column(2)});
            origin_ = column(3);
            return;
        }
        const auto [xy, xz, yz] = column(2);
        origin_ = column(0) - Vec3{std::min({0.0, xy, xz, xy + xz}), std::min(0.0, yz), 0};
        const Vec3 size =
            column(1) - Vec3{std::max({0.0, xy, xz, xy + xz}), std::max(0.0, yz), 0} - origin_;
        edges_ = {{size.x, 0, 0}, {xy, size.y, 0}, {xz, yz, size.z}};
    }

    std::vector<std::string> names_;  ///< of the words of an atom's line
    Vec3 origin_;
    Mat3 edges_;  ///< one to a row
};

}  // namespace

bool starts_as_lammps_dump(TableLines& lines) {
    const std::string& line = lines.ahead();
    return line.starts_with("ITEM: TIME") || line.starts_with("ITEM: UNITS");
}

std::unique_ptr<RowSource> lammps_rows(TableLines lines) {
    return std::make_unique<LammpsRows>(std::move(lines));
}

}  // namespace carom
