#include "carom/io/scenario/body_table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_set>

#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/table/table_reader.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/build.hpp"
#include "carom/model/limits.hpp"

namespace carom {
namespace {

/// Body keys that a trajectory lacks, but that may be given a column.
constexpr auto extra_body_columns = std::to_array<std::string_view>(
    {"density", "static", "restitution", "friction", "rolling_friction", "spinning_friction",
     "young_modulus", "poisson_ratio", "color", "label", "angle_deg", "material"});

/// Turns rows into bodies.
class BodyColumns {
public:
    explicit BodyColumns(const TableReader& table) : table_(table), used_(table.columns().size()) {
        (void)table.require_column("x");
        (void)table.require_column("y");
        position_ = find_vector("x", "y", "z");
        velocity_ = find_vector("vx", "vy", "vz");
        spin_ = find_vector("wx", "wy", "wz");
        if (find("qw")) {
            for (const char* name : {"qw", "qx", "qy", "qz"}) quaternion_.push_back(require(name));
        }
        for (const std::string_view name : extra_body_columns) {
            if (const auto column = find(name))
                extras_.emplace_back(*column, PathStep{std::string(name), {}});
        }
        for (const char* derived : {"xu", "yu", "zu"}) find(derived);
        for (const char* name : {"t", "step", "timestep"}) time_ = time_ ? time_ : find(name);
    }

    /// Rises from one frame to the next.
    [[nodiscard]] double frame() const {
        if (const auto number = table_.frame()) return static_cast<double>(*number);
        return time_ ? table_.number(*time_) : 0;
    }

    [[nodiscard]] std::string_view id() const { return id_ ? table_.text(*id_) : ""; }

    /// As where a tracking program has lost a body.
    [[nodiscard]] bool has_no_position() const { return is_blank(position_); }

    [[nodiscard]] bool is_pocketed() const {
        return state_ && same_word(table_.text(*state_), name_of(Motion::pocketed));
    }

    [[nodiscard]] BodySpec body() const {
        BodySpec body{.id = std::string(id())};
        body.position = vector(position_);
        if (!is_blank(velocity_)) body.velocity = vector(velocity_);
        if (!is_blank(spin_)) body.spin = vector(spin_);
        if (const auto omega = number(omega_)) body.spin = *omega;
        if (const auto angle = number(angle_)) body.angle_deg = *angle / pi * 180;
        if (!is_blank(quaternion_)) {
            const Vec3 axis = vector(std::span(quaternion_).subspan(1)).value();
            body.orientation = Quaternion{table_.number(quaternion_[0]), axis.x, axis.y, axis.z};
        }
        body.radius = size(radius_);
        body.mass = size(mass_);
        for (const auto& [column, key] : extras_) read_extra(column, key, body);
        return body;
    }

    [[nodiscard]] std::vector<std::string> unused() const {
        std::vector<std::string> names;
        for (std::size_t column = 0; column < used_.size(); ++column) {
            const std::string& name = table_.columns()[column];
            if (!used_[column] && !name.empty()) names.push_back(name);
        }
        return names;
    }

private:
    using Column = std::optional<std::size_t>;
    using Columns = std::vector<std::size_t>;

    Column find(std::string_view name) {
        const Column column = table_.find_column(name);
        if (column) used_[*column] = true;
        return column;
    }

    std::size_t require(std::string_view name) {
        find(name);
        return table_.require_column(name);
    }

    Columns find_vector(std::string_view x, std::string_view y, std::string_view z) {
        if (!find(x) && !find(y) && !find(z)) return {};
        Columns columns{require(x), require(y)};
        if (const Column third = find(z)) columns.push_back(*third);
        return columns;
    }

    [[nodiscard]] bool is_blank(const Columns& columns) const {
        return std::ranges::all_of(columns,
                                   [&](auto column) { return table_.text(column).empty(); });
    }

    [[nodiscard]] std::optional<double> number(Column column) const {
        if (!column || table_.text(*column).empty()) return std::nullopt;
        return table_.number(*column);
    }

    /// Checked here, where the line is still known.
    [[nodiscard]] std::optional<double> size(Column column) const {
        const std::optional<double> value = number(column);
        if (value && *value <= 0)
            table_.refuse(*column, "must be positive, not " + number_text(*value));
        return value;
    }

    [[nodiscard]] VectorSpec vector(std::span<const std::size_t> columns) const {
        Vec3 parts;
        const int count = static_cast<int>(columns.size());
        for (int axis = 0; axis < count; ++axis) parts[axis] = table_.number(columns[axis]);
        return VectorSpec::of(parts, count);
    }

    void read_extra(std::size_t column, const PathStep& key, BodySpec& body) const {
        if (table_.text(column).empty()) return;
        const bool is_text = key.name == "color" || key.name == "label" || key.name == "material";
        const std::optional<double> value = is_text ? std::nullopt : table_.as_number(column);
        const Json cell = value ? Json{*value} : Json{std::string(table_.text(column))};
        Reading reading;
        schema::body()->set({{&key, 1}}, Input(cell, reading), body);
        if (!reading.problems.empty()) table_.refuse(column, reading.problems.front().message);
    }

    const TableReader& table_;
    std::vector<bool> used_;
    Column time_;
    Column id_ = find("id");
    Column omega_ = find("omega");
    Column angle_ = find("angle");
    Column radius_ = find("radius");
    Column mass_ = find("mass");
    Column state_ = find("state");
    Columns position_;
    Columns velocity_;
    Columns spin_;
    Columns quaternion_;
    std::vector<std::pair<std::size_t, PathStep>> extras_;
};

/// How many bodies a table knows of, in whatever order its rows come.
class BodyCensus {
public:
    void add(double frame, std::string_view id) {
        largest_frame_ = std::max(largest_frame_, ++rows_[frame]);
        if (!id.empty()) ids_.emplace(id);
    }

    [[nodiscard]] std::size_t in_all() const { return ids_.empty() ? largest_frame_ : ids_.size(); }
    [[nodiscard]] std::size_t in_frame(double frame) const { return rows_.at(frame); }

private:
    std::map<double, std::size_t> rows_;
    std::size_t largest_frame_ = 0;
    std::unordered_set<std::string> ids_;
};

bool lies_in_plane(const BodySpec& body) {
    const Quaternion* turn =
        body.orientation ? std::get_if<Quaternion>(&*body.orientation) : nullptr;
    return body.position.count() == 3 && body.position.value().z == 0 &&
           body.velocity.value().z == 0 && horizontal(body.spin.value()) == Vec3{} &&
           (turn == nullptr || (turn->x == 0 && turn->y == 0));
}

void put_in_plane(BodySpec& body) {
    body.position = VectorSpec::of(body.position.value(), 2);
    if (body.velocity) body.velocity = VectorSpec::of(body.velocity.value(), 2);
    if (body.spin) body.spin = body.spin.value().z;
    if (!body.orientation) return;
    body.angle_deg = angle_about_z(std::get<Quaternion>(*body.orientation)) / pi * 180;
    body.orientation.reset();
}

}  // namespace

std::vector<BodySpec> read_body_table(const std::string& path, std::vector<std::string>& warnings) {
    TableReader table(path);
    const BodyColumns columns(table);
    const auto refuse = [&](std::string message) {
        throw InputError(Problem{.message = std::move(message), .file = table.name()});
    };

    std::vector<BodySpec> bodies;
    BodyCensus census;
    std::size_t pocketed = 0;
    std::size_t unplaced = 0;
    double last_frame = -infinity;  // the rows may have been sorted by something else
    while (table.next()) {
        const double frame = columns.frame();
        census.add(frame, columns.id());
        if (frame < last_frame) continue;
        if (frame > last_frame) {
            last_frame = frame;
            bodies.clear();
            pocketed = unplaced = 0;
        }
        if (columns.is_pocketed()) {
            ++pocketed;
        } else if (columns.has_no_position()) {
            ++unplaced;
        } else {
            bodies.push_back(columns.body());
        }
        if (bodies.size() > limits::bodies) {
            refuse("more bodies than the limit of " + std::to_string(limits::bodies));
        }
    }
    if (bodies.empty())
        refuse(unplaced > 0 ? "the last frame is blank" : "the table has no bodies");

    const auto warn = [&](const std::string& text) {
        warnings.push_back(table.name() + ": " + text);
    };
    for (const std::string& column : columns.unused()) {
        warn("the column " + in_quotes(column) + " is not used");
    }
    if (const std::size_t listed = census.in_frame(last_frame); listed < census.in_all()) {
        warn("the last frame has fewer bodies than earlier ones, " + std::to_string(listed) +
             " of " + std::to_string(census.in_all()) + "; the file may be cut off");
    }
    if (pocketed > 0) warn("pocketed bodies are left out: " + std::to_string(pocketed));
    if (unplaced > 0) {
        warn("bodies whose last position is blank are left out: " + std::to_string(unplaced));
    }
    return bodies;
}

void flatten_file_layouts(Scenario& scenario) {
    for (LayoutSpec& layout : scenario.layouts) {
        auto* file = std::get_if<FileSpec>(&layout.type);
        if (file != nullptr && dimensions_of(scenario) == 2 &&
            std::ranges::all_of(file->rows, lies_in_plane)) {
            std::ranges::for_each(file->rows, put_in_plane);
        }
    }
}

}  // namespace carom
