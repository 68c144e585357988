#include "carom/render/run/trajectory_reader.hpp"

#include <algorithm>

#include "carom/io/text/spelling.hpp"
#include "carom/model/assembly/walls.hpp"
#include "carom/model/limits.hpp"
#include "carom/model/problem.hpp"

namespace carom::render {
namespace {

/// All of these columns if the table has the first, and otherwise none.
std::vector<std::size_t> columns_named(const TableReader& table,
                                       std::initializer_list<std::string_view> names) {
    std::vector<std::size_t> columns;
    if (!table.find_column(*names.begin())) return columns;
    for (const std::string_view name : names) columns.push_back(table.require_column(name));
    return columns;
}

/// The x and y that must be there, and the z that may.
std::vector<std::size_t> vector_columns(const TableReader& table, const std::string& prefix) {
    std::vector<std::size_t> columns{table.require_column(prefix + 'x'),
                                     table.require_column(prefix + 'y')};
    if (const auto z = table.find_column(prefix + 'z')) columns.push_back(*z);
    return columns;
}

/// True too if there are no columns.
bool are_blank(const TableReader& table, std::span<const std::size_t> columns) {
    return std::ranges::all_of(columns, [&](auto column) { return table.text(column).empty(); });
}

/// `base`, with its leading components read from the columns.
Vec3 vector_in(const TableReader& table, std::span<const std::size_t> columns, Vec3 base = {}) {
    for (int axis = 0; axis < std::ssize(columns); ++axis) {
        base[axis] = bounded_number(table, columns[axis]);
    }
    return base;
}

std::optional<double> positive_in(const TableReader& table, std::string_view name) {
    const auto column = table.find_column(name);
    if (!column || table.text(*column).empty()) return std::nullopt;
    const double value = bounded_number(table, *column);
    if (value < limits::smallest_size) table.refuse(*column, "must be positive");
    return value;
}

}  // namespace

double bounded_number(const TableReader& table, std::size_t column) {
    const double value = table.number(column);
    if (std::abs(value) > limits::largest_magnitude) {
        table.refuse(column, "is beyond the limit of " + number_text(limits::largest_magnitude));
    }
    return value;
}

Vec3 vector_named(const TableReader& table, const std::string& prefix) {
    return vector_in(table, vector_columns(table, prefix));
}

TrajectoryReader::TrajectoryReader(std::unique_ptr<TableReader> table, std::optional<Scene> scene)
    : table_(std::move(table)),
      has_row_(table_->next()),
      makes_balls_(!scene),
      scene_(scene ? std::move(*scene) : Scene{}) {
    if (!has_row_) throw InputError(Problem{"", "has no rows to draw", name()});
    find_columns();
    for (BodyIndex index = 0; index < scene_.body_count(); ++index) {
        indices_.emplace(scene_.bodies.ids[index], index);
        const BodyState start = scene_.entry_state(index);
        entries_.push_back({{.position = start.position, .orientation = start.orientation}});
    }
    if (makes_balls_) scene_.space.dimensions = static_cast<int>(position_.size());
}

std::vector<std::string> TrajectoryReader::notes() const {
    std::vector<std::string> notes;
    if (makes_balls_ && !table_->find_column("radius")) {
        notes.emplace_back("no scenario and no radius column: bodies have radius 0.5");
    }
    if (table_->counts_frames())
        notes.emplace_back("no times were saved: t counts frames or steps");
    if (velocity_.empty()) notes.emplace_back("velocities are differences of the saved positions");
    const auto is_ball = [](const BodyKind& kind) { return kind.is_ball(); };
    if (orientation_.empty() && !std::all_of(scene_.kinds.begin(), scene_.kinds.end(), is_ball)) {
        notes.emplace_back("no orientations were saved: bodies are drawn as they start");
    }
    if (blank_rows_ > 0) {
        notes.push_back("blank positions, at which a body stays where it was last seen: " +
                        std::to_string(blank_rows_));
    }
    return notes;
}

void TrajectoryReader::find_columns() {
    const TableReader& table = *table_;
    time_column_ = table.require_column("t");
    id_column_ = table.require_column("id");
    position_ = vector_columns(table, "");
    if (table.find_column("vx")) velocity_ = vector_columns(table, "v");
    spin_ = columns_named(table, {"wx", "wy", "wz"});
    if (spin_.empty()) spin_ = columns_named(table, {"omega"});
    orientation_ = columns_named(table, {"qw", "qx", "qy", "qz"});
    if (orientation_.empty()) orientation_ = columns_named(table, {"angle"});
    if (!makes_balls_ && !scene_.table && std::ssize(position_) < scene_.dimensions()) {
        throw InputError(Problem{"",
                                 "has " + std::to_string(position_.size()) +
                                     " dimensions, but the scenario has " +
                                     std::to_string(scene_.dimensions()),
                                 table.name()});
    }
}

BodyIndex TrajectoryReader::add_ball(std::string_view id) {
    const BodyIndex index = scene_.body_count();
    const std::optional<double> radius = positive_in(*table_, "radius");
    const std::optional<double> mass = positive_in(*table_, "mass");
    knows_masses_ = knows_masses_ && mass && (radius || spin_.empty());
    scene_.kinds.push_back(
        {.radius = radius.value_or(BodyKind{}.radius), .mass = mass.value_or(BodyKind{}.mass)});
    scene_.bodies.kinds.push_back(index);
    scene_.bodies.positions.emplace_back();
    scene_.bodies.velocities.emplace_back();
    scene_.bodies.ids.add(std::string(id));
    indices_.emplace(id, index);
    entries_.emplace_back();
    return index;
}

std::optional<BodyIndex> TrajectoryReader::find(std::string_view id) const {
    const auto found = indices_.find(id);
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

BodyIndex TrajectoryReader::body_in(const TableReader& table, std::size_t column) const {
    const std::optional<BodyIndex> body = find(table.text(column));
    if (!body) {
        table.refuse(column, in_quotes(table.text(column)) + " is not a body of the " +
                                 (makes_balls_ ? "trajectory" : "scenario"));
    }
    return *body;
}

BodyState TrajectoryReader::state_in_row(const Entry& before, BodyIndex index, double time) const {
    const TableReader& table = *table_;
    BodyState state = before.state;
    state.position = vector_in(table, position_, state.position);
    if (scene_.dimensions() == 2 && state.position.z != 0) {  // XYZ gives a flat run a z of 0
        table.refuse(position_.back(), "the file has 3 dimensions, but the scenario has 2");
    }
    const bool has_velocity = !are_blank(table, velocity_);
    if (has_velocity) state.velocity = vector_in(table, velocity_, state.velocity);
    if (!are_blank(table, spin_)) {
        state.spin =
            spin_.size() == 1 ? bounded_number(table, spin_[0]) * unit_z : vector_in(table, spin_);
    }
    const bool has_orientation = !are_blank(table, orientation_);
    if (has_orientation && orientation_.size() == 1) {
        state.orientation = rotation_by(bounded_number(table, orientation_[0]) * unit_z);
    } else if (has_orientation) {
        const double w = bounded_number(table, orientation_[0]);
        const Vec3 axis = vector_in(table, std::span(orientation_).subspan(1));
        if (square(w) + length_squared(axis) == 0) table.refuse(orientation_[0], "is no rotation");
        state.orientation = unit(Quaternion{w, axis.x, axis.y, axis.z});
    }
    if (before.seen) {
        const Vec3 leap = state.position - before.state.position;
        const Vec3 move = scene_.space.shortest(leap);
        for (int axis = 0; axis < 3; ++axis) {
            const double period = scene_.space.period[axis];
            if (period > 0) state.wraps[axis] += std::round((move - leap)[axis] / period);
        }
        if (!has_velocity && time > *before.seen) state.velocity = move / (time - *before.seen);
    }
    if (!scene_.kind_of(index).is_static) read_motion(state);
    return state;
}

/// Most trajectories have no `state` column. A body that stands still in a pocket has dropped.
void TrajectoryReader::read_motion(BodyState& state) const {
    constexpr double rim_rounding = 1e-6;  // a ball drops on the rim, to the digits that were saved
    const bool is_still = state.velocity == Vec3{} && state.spin == Vec3{};
    state.motion = is_still ? Motion::resting : Motion::moving;
    state.pocket.reset();
    for (WallIndex wall = 0; is_still && wall < scene_.walls.size(); ++wall) {
        const auto* pocket = std::get_if<walls::Pocket>(&scene_.walls[wall].shape);
        if (pocket == nullptr) continue;
        const Vec3 offset = state.position - pocket->center;
        const bool holds = scene_.walls[wall].source == WallSource::off_table
                               ? !state.pocket && !assembly::is_on_table(scene_, state.position)
                               : length(scene_.table ? horizontal(offset) : offset) <=
                                     (1 + rim_rounding) * pocket->radius;
        if (holds) {
            state.motion = Motion::pocketed;
            state.pocket = wall;
        }
    }
}

Instant TrajectoryReader::read() {
    TableReader& table = *table_;
    Instant instant{bounded_number(table, time_column_)};
    while (has_row_ && bounded_number(table, time_column_) == instant.time) {
        const std::string_view id = table.text(id_column_);
        const BodyIndex index =
            makes_balls_ && !indices_.contains(id) ? add_ball(id) : body_in(table, id_column_);
        Entry& entry = entries_[index];
        if (!is_first_ && !entry.has_rows && !makes_balls_ && scene_.source_of(index) == nullptr) {
            table.refuse(id_column_,
                         in_quotes(id) + " is not in the first frame, and comes from no source");
        }
        if (!are_blank(table, position_)) {
            entry = {state_in_row(entry, index, instant.time), true, instant.time};
        } else if (entry.has_rows || !makes_balls_) {
            entry.has_rows = true;
            ++blank_rows_;
        } else {
            table.refuse(position_[0], "is blank in the first frame, and there is no scenario");
        }
        instant.rows.emplace_back(index, entry.state);
        has_row_ = table.next();
    }
    if (has_row_ && next_time() < instant.time) {
        table.refuse(time_column_, "time runs back; sort the rows by t");
    }
    is_first_ = false;
    return instant;
}

}  // namespace carom::render
