#include "carom/io/scenario/body_table.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "carom/io/scenario/scenario_forms.hpp"
#include "carom/io/table/table_reader.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/limits.hpp"

namespace carom {
namespace {

/// Body keys that a trajectory lacks, but that may be given a column.
constexpr auto extra_body_columns = std::to_array<std::string_view>(
    {"density", "static", "restitution", "friction", "rolling_friction", "spinning_friction",
     "color", "label", "angle_deg"});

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
    }

    [[nodiscard]] double time() const { return time_ ? table_.number(*time_) : 0; }

    [[nodiscard]] bool is_pocketed() const {
        return state_ && same_word(table_.text(*state_), name_of(Motion::pocketed));
    }

    [[nodiscard]] BodySpec body() const {
        BodySpec body;
        if (id_) body.id = table_.text(*id_);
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
        const bool is_text = key.name == "color" || key.name == "label";
        const std::optional<double> value = is_text ? std::nullopt : table_.as_number(column);
        const Json cell = value ? Json{*value} : Json{std::string(table_.text(column))};
        Reading reading;
        forms::body()->set({{&key, 1}}, Input(cell, reading), body);
        if (!reading.problems.empty()) table_.refuse(column, reading.problems.front().message);
    }

    const TableReader& table_;
    std::vector<bool> used_;
    Column time_ = find("t");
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

}  // namespace

std::vector<BodySpec> read_body_table(const std::string& path, std::vector<std::string>& warnings) {
    TableReader table(path);
    const BodyColumns columns(table);
    const auto refuse = [&](std::string message) {
        throw InputError(Problem{.message = std::move(message), .file = table.name()});
    };

    std::vector<BodySpec> bodies;
    std::size_t pocketed = 0;
    double last_time = -infinity;  // the rows may have been sorted by something else
    while (table.next()) {
        const double time = columns.time();
        if (time < last_time) continue;
        if (time > last_time) {
            last_time = time;
            bodies.clear();
            pocketed = 0;
        }
        if (columns.is_pocketed()) {
            ++pocketed;
        } else {
            bodies.push_back(columns.body());
        }
        if (bodies.size() > limits::bodies) {
            refuse("more bodies than the limit of " + std::to_string(limits::bodies));
        }
    }
    if (bodies.empty()) refuse("the table has no bodies");

    for (const std::string& column : columns.unused()) {
        warnings.push_back(table.name() + ": the column " + in_quotes(column) + " is not used");
    }
    if (pocketed > 0) {
        warnings.push_back(table.name() +
                           ": pocketed bodies are left out: " + std::to_string(pocketed));
    }
    return bodies;
}

}  // namespace carom
