#include "carom/io/output/xyz_writer.hpp"

#include <algorithm>
#include <utility>

#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

void append_spaced(std::string& out, std::initializer_list<double> numbers) {
    for (const double number : numbers) append_number(out += ' ', number);
}

void append_spaced(std::string& out, Vec3 v) { append_spaced(out, {v.x, v.y, v.z}); }

/// The format is ASCII and has no quoting, so other bytes and blanks are written as in a URL.
void append_percent_encoded(std::string& out, std::string_view text) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    for (const unsigned char byte : text) {
        if (byte > ' ' && byte < 0x7f && byte != '%' && byte != '"') {
            out += static_cast<char>(byte);
        } else {
            out.append({'%', digits[byte >> 4], digits[byte & 0xf]});
        }
    }
}

std::string quoted_numbers(std::initializer_list<double> numbers) {
    std::string text;
    append_spaced(text, numbers);
    text[0] = '"';
    return text + '"';
}

/// The cell is the scene's bounds, and a flat scene's is as thick as its largest body. An open
/// scene has one of no size, because OVITO reads nothing else on the line without `Lattice`.
std::string xyz_cell(const Scene& scene) {
    if (!scene.bounds) return R"(Lattice="0 0 0 0 0 0 0 0 0" )";
    Vec3 low = scene.bounds->min;
    Vec3 size = scene.bounds->max - low;
    if (scene.dimensions() == 2) {
        for (const BodyKind& kind : scene.kinds) size.z = std::max(size.z, 2 * kind.radius);
        low.z = -size.z / 2;
    }
    return "Lattice=" + quoted_numbers({size.x, 0, 0, 0, size.y, 0, 0, 0, size.z}) +
           " Origin=" + quoted_numbers({low.x, low.y, low.z}) + ' ';
}

bool has_field(std::span<const Field> fields, Field field) {
    return std::ranges::count(fields, field) > 0;
}

/// A frame's second line, up to the value of its time. Without `pbc`, a cell would be periodic.
std::string xyz_comment(const Scene& scene, std::span<const Field> fields) {
    std::string text = xyz_cell(scene) + "Properties=species:S:1";
    for (const Field field : fields) {
        text.append(":").append(xyz_property_of(field));
    }
    text += ":id:I:1:name:S:1";
    if (has_field(fields, Field::mass)) {
        text += has_field(fields, Field::velocity) ? ":masses:R:1:momenta:R:3" : ":masses:R:1";
    }
    text += scene.dimensions() == 2 ? " dimensions=2 pbc=\"" : " pbc=\"";
    for (int axis = 0; axis < 3; ++axis) {
        text += scene.space.period[axis] > 0 ? 'T' : 'F';
        text += axis < 2 ? ' ' : '"';
    }
    return text + " Time=";
}

class XyzWriter final : public Observer {
public:
    XyzWriter(const Scene& scene, OutputFile& file, TrajectoryOptions options)
        : scene_(scene),
          file_(file),
          options_(std::move(options)),
          comment_(xyz_comment(scene, options_.fields)) {}

    [[nodiscard]] Interests interests() const override { return options_.interests(); }

    void on_frame(const Snapshot& state) override {
        const BodyList bodies = options_.rows_of(state);
        file_.write(std::to_string(bodies.size()) + '\n' + comment_ +
                    frame_time_text(state.time()) + '\n');
        for (const BodyIndex body : bodies) write_body(body, state.body(body));
    }

    /// Every frame lists all the bodies present, so an impact gets a whole one.
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override {
        if (options_.frames_at_collisions && !collisions.empty()) on_frame(state);
    }

private:
    void write_body(BodyIndex body, const BodyState& state) {
        line_ = "X";  // the species that is no chemical element
        for (const Field field : options_.fields) append_field(field, body, state);
        line_ += ' ' + std::to_string(body + 1) + ' ';
        append_percent_encoded(line_, scene_.bodies.ids[body]);
        if (has_field(options_.fields, Field::mass)) append_for_ase(body, state);
        file_.write(line_ += '\n');
    }

    /// ASE takes its velocities from `momenta` and `masses`, and from nothing else.
    void append_for_ase(BodyIndex body, const BodyState& state) {
        const double mass = scene_.kind_of(body).mass;
        append_spaced(line_, {mass});
        if (has_field(options_.fields, Field::velocity))
            append_spaced(line_, mass * state.velocity);
    }

    /// Vectors have three components in flat scenes too, and a quaternion ends with its real part.
    void append_field(Field field, BodyIndex body, const BodyState& state) {
        const Quaternion& q = state.orientation;
        if (field == Field::spin) return append_spaced(line_, state.spin);
        if (field == Field::orientation) return append_spaced(line_, {q.x, q.y, q.z, q.w});
        if (field == Field::state) line_.append(" ").append(name_of(state.motion));

        const Numbers numbers = numbers_of(field, scene_, body, state);
        for (const double number : numbers) append_number(line_ += ' ', number);
        if (numbers.end() - numbers.begin() == 2) line_ += " 0";
    }

    const Scene& scene_;
    OutputFile& file_;
    TrajectoryOptions options_;
    std::string comment_;
    std::string line_;
};

}  // namespace

std::unique_ptr<Observer> xyz_writer(const Scene& scene, OutputFile& file,
                                     TrajectoryOptions options) {
    if (options.fields.empty()) {
        options.fields = default_fields(scene);
        options.fields.push_back(Field::radius);
    }
    std::erase(options.fields, Field::position);  // the format needs it, and first
    options.fields.insert(options.fields.begin(), Field::position);
    return std::make_unique<XyzWriter>(scene, file, std::move(options));
}

}  // namespace carom
