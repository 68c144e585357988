#include "carom/render/run/saved_run.hpp"

#include <algorithm>

#include "carom/model/problem.hpp"

namespace carom::render {
namespace {

/// A body that is missing from some rows has either left, or took no part in the impact that they
/// show. Only its next row can tell, and the search for that ends after this many, or four frames.
constexpr std::size_t most_rows_ahead = 250'000;

}  // namespace

std::vector<SavedTables> open_saved_tables(const std::vector<std::string>& paths) {
    std::vector<SavedTables> runs(1);
    for (const std::string& path : paths) {
        auto table = std::make_unique<TableReader>(path);
        const auto take = [&table](std::unique_ptr<TableReader>& place, const char* otherwise) {
            if (place) throw InputError(Problem{"", otherwise, table->name()});
            place = std::move(table);
        };
        if (table->columns().empty() && paths.size() > 1) continue;  // an empty JSON table
        if (table->find_column("impulse")) {
            take(runs[0].log, "is a second collision log; only the first trajectory has one");
        } else if (table->find_column("fx") && table->find_column("a")) {
            take(runs[0].contacts, "is a second table of contacts");
        } else {
            if (runs[0].trajectory) runs.resize(2);
            take(runs.back().trajectory, "is a third trajectory; a picture has two at most");
        }
    }
    const auto& [trajectory, log, contacts] = runs[0];
    if (trajectory) return runs;
    if (!log && !contacts) throw InputError(Problem{"", "has no rows to draw", paths[0]});
    throw InputError(Problem{"",
                             std::string(log ? "is a collision log" : "is a table of contacts") +
                                 "; give its trajectory as well",
                             (log ? log : contacts)->name()});
}

SavedRun::SavedRun(SavedTables tables, std::optional<Scene> scene)
    : trajectory_(std::move(tables.trajectory), std::move(scene)),
      log_(std::move(tables.log)),
      contacts_(std::move(tables.contacts)),
      has_collision_(log_ && log_->next()),
      has_contact_(contacts_ && contacts_->next()),
      bodies_leave_(trajectory_.makes_balls() || trajectory_.scene().has_sinks()) {
    take_instant();
}

std::vector<BodyIndex> SavedRun::bodies() const {
    std::vector<BodyIndex> drawn;
    for (BodyIndex index = 0; index < entries_.size(); ++index) {
        if (entries_[index].time || scene().kind_of(index).is_static ||
            scene().source_of(index) != nullptr) {
            drawn.push_back(index);
        }
    }
    return drawn;
}

BodyState SavedRun::body(BodyIndex index) const {
    const Entry& entry = entries_[index];
    if (!entry.time && scene().kind_of(index).is_static)
        return scene().driven_state(index, time_ - scene().settings.start_time);
    BodyState state = entry.state;
    if (!entry.time || (entry.has_ended && bodies_leave_)) {
        state.motion = Motion::waiting;
    } else if (!entry.has_ended) {  // a collision falls between rows
        state.position += (time_ - *entry.time) * state.velocity;
    }
    return state;
}

double SavedRun::next_time() const {
    if (!ahead_.empty()) return ahead_.front().time;
    return trajectory_.has_more() ? trajectory_.next_time() : infinity;
}

void SavedRun::read_ahead() {
    const Instant& instant = ahead_.emplace_back(trajectory_.read());
    entries_.resize(scene().body_count());
    rows_ahead_ += instant.rows.size();
    for (const auto& row : instant.rows) ++entries_[row.first].rows_ahead;
}

void SavedRun::take_instant() {
    if (ahead_.empty()) read_ahead();
    instant_ = std::move(ahead_.front());
    ahead_.pop_front();
    rows_ahead_ -= instant_.rows.size();
    time_ = instant_.time;
    for (const auto& [index, state] : instant_.rows) {
        Entry& entry = entries_[index];
        if (!entry.time || entry.has_ended) awaited_.push_back(index);
        entry = {state, time_, entry.rows_ahead - 1};
    }
}

/// It is one unless a body that it lacks has rows later on. Those that it lacks have then ended.
bool SavedRun::is_frame() {
    const auto is_missing = [this](BodyIndex index) { return entries_[index].time != time_; };
    const std::size_t most = std::max(most_rows_ahead, 4 * awaited_.size());
    for (const BodyIndex index : awaited_) {
        if (!is_missing(index)) continue;
        while (entries_[index].rows_ahead == 0 && rows_ahead_ < most && trajectory_.has_more())
            read_ahead();
        if (entries_[index].rows_ahead > 0) return false;
    }
    for (const BodyIndex index : awaited_) entries_[index].has_ended = is_missing(index);
    std::erase_if(awaited_, is_missing);
    return true;
}

/// What the column `b` names. A wall that the scene lacks gets an index past its walls.
std::pair<CollisionKind, std::uint32_t> SavedRun::partner_in(const TableReader& table) const {
    const std::string_view id = table.text(table.require_column("b"));
    if (const auto other = trajectory_.find(id)) return {CollisionKind::body, *other};
    const std::vector<Wall>& walls = scene().walls;
    const auto wall =
        std::find_if(walls.begin(), walls.end(), [id](const Wall& each) { return each.id == id; });
    const auto index = static_cast<WallIndex>(wall - walls.begin());
    if (wall == walls.end()) return {CollisionKind::wall, index};
    if (wall->source == WallSource::cloth) return {CollisionKind::cloth, index};
    return {wall->is_pocket() ? CollisionKind::pocket : CollisionKind::wall, index};
}

void SavedRun::play_collisions(Observer& observer, double until) {
    for (; has_collision_; has_collision_ = log_->next()) {
        const TableReader& table = *log_;
        const double time = table.number(table.require_column("t"));
        if (time > until) return;
        const auto [kind, partner] = partner_in(table);
        const Collision collision{
            .time = time,
            .kind = kind,
            .a = trajectory_.body_in(table, table.require_column("a")),
            .b = partner,
            .point = vector_named(table, ""),
            .impulse = bounded_number(table, table.require_column("impulse"))};
        time_ = std::max(time_, time);
        observer.on_impact({&collision, 1}, *this);
    }
}

void SavedRun::read_contacts() {
    forces_.clear();
    for (; has_contact_; has_contact_ = contacts_->next()) {
        const TableReader& table = *contacts_;
        const double time = table.number(table.require_column("t"));
        if (time > time_) return;
        if (time < time_) continue;
        const auto [kind, partner] = partner_in(table);
        forces_.push_back({.kind = kind,
                           .a = trajectory_.body_in(table, table.require_column("a")),
                           .b = partner,
                           .point = vector_named(table, ""),
                           .force = vector_named(table, "f")});
    }
}

void SavedRun::start(Observer& observer) {
    read_contacts();
    observer.on_start(*this);
    observer.on_frame(*this);
}

void SavedRun::step(Observer& observer) {
    if (ahead_.empty()) read_ahead();  // the log may name bodies that these rows bring
    play_collisions(observer, std::nextafter(next_time(), -infinity));
    take_instant();
    play_collisions(observer, time_);
    if (is_frame()) {
        read_contacts();
        observer.on_frame(*this);
    } else {
        for (const auto& row : instant_.rows) observer.on_motion_change(row.first, *this);
    }
}

}  // namespace carom::render
