#include "carom/io/output/run_writers.hpp"

#include <map>
#include <utility>

#include "carom/engine/totals.hpp"
#include "carom/io/output/summary_values.hpp"
#include "carom/io/output/table_writer.hpp"
#include "carom/io/output/xyz_writer.hpp"
#include "carom/io/scenario/final_state.hpp"
#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

std::vector<std::string> trajectory_columns(std::span<const Field> fields, int dimensions) {
    std::vector<std::string> columns = columns_of(fields, dimensions);
    columns.insert(columns.begin(), {"t", "id"});
    return columns;
}

/// 8 MB of them.
constexpr std::size_t most_remembered_cells = 200'000;

class TrajectoryWriter final : public TableWriter {
public:
    TrajectoryWriter(const Scene& scene, OutputFile& file, Format format, TrajectoryOptions options)
        : TableWriter(file, format, trajectory_columns(options.fields, scene.dimensions())),
          scene_(scene),
          options_(std::move(options)),
          width_(columns_of(options_.fields, scene.dimensions()).size()),
          last_(std::min(width_ * scene.body_count(), most_remembered_cells)) {}

    [[nodiscard]] Interests interests() const override { return options_.interests(); }

    void on_frame(const Snapshot& state) override {
        move_to(state.time());
        struck_.clear();
        has_frame_ = true;
        for (const BodyIndex body : options_.rows_of(state)) write_body(body, state.body(body));
    }

    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override {
        if (!options_.frames_at_collisions) return;
        move_to(state.time());
        const auto note = [&](BodyIndex body) {
            if (has_frame_ || !options_.includes(body)) return;
            const BodyState& now = struck_[body] = state.body(body);
            if (!is_present(scene_, now)) struck_.erase(body);
        };
        for (const Collision& collision : collisions) {
            note(collision.a);
            if (collision.kind == CollisionKind::body) note(collision.b);
        }
    }

private:
    /// The rows of an impact wait until time moves on, because a later impact or a frame at the
    /// same instant replaces them: a body has at most one row at any time.
    void move_to(double time) {
        if (time == time_) return;
        for (const auto& [body, state] : struck_) write_body(body, state);
        struck_.clear();
        has_frame_ = false;
        time_ = time;
        time_text_ = frame_time_text(time);
    }

    void write_body(BodyIndex body, const BodyState& state) {
        rows_.spelt(time_text_);
        rows_.text(scene_.bodies.ids[body]);
        std::size_t cell = body * width_;
        for (const Field field : options_.fields) {
            if (field == Field::state) rows_.text(name_of(state.motion));
            for (const double number : numbers_of(field, scene_, body, state)) {
                cell < last_.size() ? rows_.number(number, last_[cell++]) : rows_.number(number);
            }
        }
        rows_.end_row();
    }

    const Scene& scene_;
    TrajectoryOptions options_;
    std::size_t width_;
    std::vector<SpeltNumber> last_;  ///< of each cell of the first bodies
    double time_ = -infinity;
    std::string time_text_;
    bool has_frame_ = false;  ///< at `time_`
    std::map<BodyIndex, BodyState> struck_;
};

class CollisionWriter final : public TableWriter {
public:
    CollisionWriter(const Scene& scene, OutputFile& file, Format format,
                    std::vector<BodyIndex> bodies)
        : TableWriter(file, format, collision_columns(scene.dimensions())),
          chosen_(std::move(bodies)) {}

    [[nodiscard]] Interests interests() const override { return {.impacts = true}; }

    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override {
        const Scene& scene = state.scene();
        for (const Collision& collision : collisions) {
            if (!is_either_chosen(chosen_, collision)) continue;
            rows_.number(collision.time);
            rows_.count(collision.impact);
            rows_.text(name_of(collision.kind));
            rows_.text(scene.bodies.ids[collision.a]);
            rows_.text(partner_id(scene, collision));
            write_numbers(numbers_of(collision, scene.dimensions()));
            rows_.end_row();
        }
    }

private:
    std::vector<BodyIndex> chosen_;
};

class TotalsWriter final : public TableWriter {
public:
    TotalsWriter(const Scene& scene, OutputFile& file, Format format)
        : TableWriter(file, format, totals_columns(scene.dimensions())) {}

    [[nodiscard]] Interests interests() const override { return {.frames = true}; }

    void on_frame(const Snapshot& state) override {
        rows_.spelt(frame_time_text(state.time()));
        write_numbers(numbers_of(totals_of(state), state.scene().dimensions()));
        rows_.count(state.tally().collisions);
        rows_.end_row();
    }
};

/// Writes a document once the run is over.
template <void (*write_document)(const Summary&, const Snapshot&, OutputFile&)>
class EndWriter final : public Observer {
public:
    explicit EndWriter(OutputFile& file) : file_(file) {}

    [[nodiscard]] Interests interests() const override { return {}; }

    void on_end(const Summary& summary, const Snapshot& state) override {
        write_document(summary, state, file_);
    }

private:
    OutputFile& file_;
};

void write_summary_document(const Summary& summary, const Snapshot& state, OutputFile& file) {
    file.write(summary_json(state.scene(), summary));
}

void write_final_document(const Summary& summary, const Snapshot& state, OutputFile& file) {
    write_final_state(summary, state, [&](std::string_view text) { file.write(text); });
}

}  // namespace

BodyList TrajectoryOptions::rows_of(const Snapshot& state) const {
    if (bodies.empty()) return state.present();
    std::vector<BodyIndex> present;
    for (const BodyIndex body : bodies) {
        if (is_present(state.scene(), state.body(body))) present.push_back(body);
    }
    return BodyList(std::move(present));
}

std::unique_ptr<Observer> trajectory_writer(const Scene& scene, OutputFile& file, Format format,
                                            TrajectoryOptions options) {
    if (format == Format::xyz) return xyz_writer(scene, file, std::move(options));
    if (options.fields.empty()) options.fields = default_fields(scene);
    return std::make_unique<TrajectoryWriter>(scene, file, format, std::move(options));
}

std::unique_ptr<Observer> collision_writer(const Scene& scene, OutputFile& file, Format format,
                                           std::vector<BodyIndex> bodies) {
    return std::make_unique<CollisionWriter>(scene, file, format, std::move(bodies));
}

std::unique_ptr<Observer> totals_writer(const Scene& scene, OutputFile& file, Format format) {
    return std::make_unique<TotalsWriter>(scene, file, format);
}

std::unique_ptr<Observer> summary_writer(OutputFile& file) {
    return std::make_unique<EndWriter<write_summary_document>>(file);
}

std::unique_ptr<Observer> final_state_writer(OutputFile& file) {
    return std::make_unique<EndWriter<write_final_document>>(file);
}

}  // namespace carom
