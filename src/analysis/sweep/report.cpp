#include "carom/analysis/sweep/report.hpp"

#include <algorithm>
#include <array>

#include "carom/io/json/input.hpp"
#include "carom/io/output/columns.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

using ReportValues = std::vector<Value>;

[[noreturn]] void refuse_report(std::string path, std::string message) {
    throw InputError(Problem{std::move(path), std::move(message), "--report"});
}

std::size_t reported_choice(const std::string& stem, const PathStep& step,
                            std::span<const std::string_view> choices) {
    if (const auto index = find_word(step.name, choices); index && !step.index) return *index;
    refuse_report(stem, "there is no " + in_quotes(step.name) + " to report; " +
                            suggestion(step.name, choices));
}

std::vector<std::string> axis_names(std::size_t count) {
    std::vector<std::string> names{"x", "y", "z"};
    names.resize(count);
    return names;
}

void append_components(Value value, ReportValues& values) {
    if (const auto* components = std::get_if<std::vector<double>>(&value)) {
        values.insert(values.end(), components->begin(), components->end());
    } else {
        values.push_back(std::move(value));
    }
}

enum class BodyQuantity : std::uint8_t {
    position,
    velocity,
    spin,
    orientation,
    speed,
    pocketed,
    pocket,
    state
};

constexpr std::array<std::string_view, 8> body_quantities{
    "position", "velocity", "spin", "orientation", "speed", "pocketed", "pocket", "state"};

std::vector<std::string> parts_of(BodyQuantity quantity, int dimensions) {
    if (quantity <= BodyQuantity::velocity) return axis_names(dimensions);
    if (quantity == BodyQuantity::spin && dimensions == 3) return axis_names(3);
    if (quantity == BodyQuantity::orientation && dimensions == 3) return {"w", "x", "y", "z"};
    return {""};
}

void read_quantity(BodyQuantity quantity, const Scene& scene, BodyIndex index,
                   const BodyState& body, ReportValues& values) {
    constexpr std::array fields{Field::position, Field::velocity, Field::spin, Field::orientation};
    if (body.motion == Motion::waiting && quantity <= BodyQuantity::speed) return;
    switch (quantity) {
        case BodyQuantity::speed: values.emplace_back(length(body.velocity)); break;
        case BodyQuantity::pocketed: values.emplace_back(body.pocket.has_value()); break;
        case BodyQuantity::pocket:
            if (body.pocket) values.emplace_back(scene.walls[*body.pocket].id);
            break;
        case BodyQuantity::state: values.emplace_back(std::string(name_of(body.motion))); break;
        default:
            const Field field = fields.at(static_cast<std::size_t>(quantity));
            for (const double part : numbers_of(field, scene, index, body))
                values.emplace_back(part);
    }
}

/// What a field of the summary is like for this scene; nothing if it has none.
Value sample_of(const SummaryField& field, const Scene& scene) {
    Summary sample;
    const Vec3 period = scene.space.period;
    if (period.x > 0 && period.y > 0 && (period.z > 0 || scene.dimensions() == 2))
        sample.pressure = 0;
    return field.read(scene, sample);
}

bool has_summary_field(const Scene& scene, const SummaryField& field) {
    return field.applies_to != nullptr ? field.applies_to(scene)
                                       : sample_of(field, scene).index() != 0;
}

/// The first step of the field's path.
std::string_view summary_key(const SummaryField& field) {
    return field.group().empty() ? field.path : field.group();
}

}  // namespace

Report::Report(const Scene& scene, const ReportPlan& plan) {
    if (plan.has_summary) add_summary(scene);
    for (const std::string& path : plan.paths) add_path(scene, path, plan);
}

void Report::add(const std::string& stem, const std::vector<std::string>& names,
                 std::span<const PathStep> narrowing, Source source) {
    std::optional<std::size_t> only;
    if (!narrowing.empty()) {
        if (narrowing.size() > 1 || names.front().empty() || narrowing[0].index >= names.size()) {
            refuse_report(stem, "it has no such part");
        }
        const std::vector<std::string_view> choices(names.begin(), names.end());
        only =
            narrowing[0].index ? *narrowing[0].index : reported_choice(stem, narrowing[0], choices);
    }
    for (std::size_t part = 0; part < names.size(); ++part) {
        const std::string column = names[part].empty() ? stem : stem + '.' + names[part];
        if ((only && only != part) || !taken_.insert(column).second) continue;
        columns_.push_back(column);
        source.shown.push_back(part);
    }
    if (!source.shown.empty()) sources_.push_back(std::move(source));
}

void Report::add_summary(const Scene& scene) {
    for (const SummaryField& field : summary_fields()) {
        const bool is_usual = !field.on_request && field.path != "version" && field.path != "name";
        if (!is_usual || !has_summary_field(scene, field)) continue;
        add_summary_field(scene, field, {});
        if (field.path == "pocketed") add_pocketed_count();
    }
}

void Report::add_summary_field(const Scene& scene, const SummaryField& field,
                               std::span<const PathStep> narrowing) {
    const Value sample = sample_of(field, scene);
    const auto* vector = std::get_if<std::vector<double>>(&sample);
    add(std::string(field.path), vector ? axis_names(vector->size()) : std::vector<std::string>(1),
        narrowing, {[&field](const RunOutcome& run, ReportValues& values) {
            append_components(field.read(run.end.scene(), run.summary), values);
        }});
}

void Report::add_pocketed_count() {
    add("pocketed_count", {""}, {}, {[](const RunOutcome& run, ReportValues& values) {
            values.emplace_back(std::uint64_t{run.summary.tally.pocketed.size()});
        }});
}

/// A field, a part of one or a whole group. False if the summary has no such key.
bool Report::add_summary_path(const Scene& scene, std::span<const PathStep> steps,
                              const ReportPlan& plan) {
    std::vector<const SummaryField*> fields;
    std::vector<std::string_view> keys;
    for (const SummaryField& field : summary_fields()) {
        if (!same_word(summary_key(field), steps[0].name)) continue;
        fields.push_back(&field);
        keys.push_back(field.key());
    }
    if (fields.empty()) return false;

    const std::string stem(summary_key(*fields.front()));
    steps = steps.subspan(1);
    if (!fields.front()->group().empty() && !steps.empty()) {
        fields = {fields[reported_choice(stem, steps[0], keys)]};
        steps = steps.subspan(1);
    }
    for (const SummaryField* field : fields) {
        if (!plan.is_open && !has_summary_field(scene, *field)) {
            refuse_report(stem, stem == "shot" ? "the scenario has no strike"
                                               : "the summary of this scenario has no such value");
        }
        add_summary_field(scene, *field, steps);
    }
    return true;
}

void Report::add_expect(std::span<const PathStep> steps) {
    constexpr std::array<std::string_view, 2> parts{"error", "failure"};
    if (steps.size() > 1) refuse_report("expect", "it has no such part");
    const std::string_view part =
        steps.empty() ? "" : parts.at(reported_choice("expect", steps[0], parts));
    watchlist_.checks_expect = true;

    const auto read = [part](const RunOutcome& run, ReportValues& values) {
        const std::optional<ExpectationCheck>& check = run.watcher.expectation();
        if (!check || check->checked() == 0) return;
        const bool holds = check->shortfall() == 0;
        if (part.empty()) values.emplace_back(holds);
        if (part == "failure" && !holds) values.emplace_back(check->failures().front());
        if (const auto error = check->largest_error(); error && part == "error")
            values.emplace_back(*error);
    };
    add("expect", {std::string(part)}, {}, {read});
}

void Report::add_path(const Scene& scene, const std::string& path, const ReportPlan& plan) {
    const std::vector<PathStep> all = parse_path(path, "--report");
    const bool says_summary = same_word(all[0].name, "summary");
    if (says_summary && all.size() == 1) return add_summary(scene);
    const std::span<const PathStep> steps = std::span(all).subspan(says_summary ? 1 : 0);
    const std::span<const PathStep> rest = steps.subspan(1);

    // By themselves, `bodies` and `collisions` are the summary's counts.
    const bool is_list =
        same_word(steps[0].name, "bodies") || same_word(steps[0].name, "collisions");
    if ((!is_list || rest.empty()) && add_summary_path(scene, steps, plan)) return;

    std::vector<std::string_view> roots{"first_collision", "last_collision", "log", "expect",
                                        "pocketed_count"};
    for (const SummaryField& field : summary_fields()) {
        if (roots.back() != summary_key(field)) roots.push_back(summary_key(field));
    }
    const std::string root(roots.at(reported_choice("", steps[0], roots)));
    if (root == "expect") return add_expect(rest);
    if (root == "pocketed_count" && rest.empty()) return add_pocketed_count();
    if (root == "log") {
        watchlist_.log.emplace(plan.format);
        return add(root, {""}, rest, {});
    }
    if (root == "bodies" && !rest.empty()) return add_bodies(scene, rest);
    if (root == "first_collision") return add_collision(scene, root, 0, rest);
    if (root == "last_collision") return add_collision(scene, root, CollisionPicker::last, rest);
    if (root != "collisions" || rest.empty() || !rest[0].index) {
        refuse_report(path, "expected a path such as bodies.cue.position or collisions[0].t");
    }
    const std::uint64_t row = *rest[0].index;
    add_collision(scene, root + '[' + std::to_string(row) + ']', row, rest.subspan(1));
}

void Report::add_bodies(const Scene& scene, std::span<const PathStep> steps) {
    const PathStep& which = steps[0];
    const std::optional<std::size_t> body =
        which.index ? which.index : std::optional<std::size_t>(scene.bodies.ids.find(which.name));
    if (body && *body < scene.body_count()) {
        return add_body(scene, static_cast<BodyIndex>(*body), steps.subspan(1));
    }
    if (which.name != "*") {
        refuse_report("bodies", "the scenario has no body " +
                                    (which.index ? std::to_string(*body) + " by index"
                                                 : in_quotes(which.name)));
    }
    for (BodyIndex each = 0; each < scene.body_count(); ++each)
        add_body(scene, each, steps.subspan(1));
}

void Report::add_body(const Scene& scene, BodyIndex body, std::span<const PathStep> steps) {
    if (steps.empty()) {
        for (const PathStep& usual : {PathStep{"position", {}}, PathStep{"velocity", {}}}) {
            add_body(scene, body, {&usual, 1});
        }
        return;
    }
    const std::string id = scene.bodies.ids[body];
    const std::string stem = path_to("bodies", id);
    const std::size_t choice = reported_choice(stem, steps[0], body_quantities);
    const auto quantity = static_cast<BodyQuantity>(choice);
    if (quantity == BodyQuantity::orientation) watchlist_.picker.want_ball_orientations();

    const auto read = [body, id, quantity](const RunOutcome& run, ReportValues& values) {
        const Scene& own = run.end.scene();
        const bool is_in_place = body < own.body_count() && own.bodies.ids[body] == id;
        if (const auto index = is_in_place ? body : own.bodies.ids.find(id)) {
            read_quantity(quantity, own, *index, run.end.body(*index), values);
        }
    };
    add(path_to(stem, body_quantities.at(choice)), parts_of(quantity, scene.dimensions()),
        steps.subspan(1), {read});
}

void Report::add_collision(const Scene& scene, const std::string& stem, std::uint64_t row,
                           std::span<const PathStep> narrowing) {
    watchlist_.picker.want(row);
    const int dimensions = scene.dimensions();
    const auto read = [row, dimensions](const RunOutcome& run, ReportValues& values) {
        const std::optional<Collision>& collision = run.watcher.picked()[row];
        if (!collision) return;
        const Scene& own = run.end.scene();
        values = {collision->time, collision->impact, std::string(name_of(collision->kind)),
                  own.bodies.ids[collision->a], partner_id(own, *collision)};
        for (const double part : numbers_of(*collision, dimensions)) values.emplace_back(part);
    };
    add(stem, collision_columns(dimensions), narrowing, {read});
}

void Report::write(const RunOutcome& outcome, RowText& row) const {
    thread_local ReportValues values;
    for (const Source& source : sources_) {
        if (std::optional<LogCell>& log = outcome.watcher.log(); log && !source.read) {
            row.spelt(log->finish());
            continue;
        }
        values.clear();
        source.read(outcome, values);
        values.resize(std::max(values.size(), source.shown.back() + 1));
        for (const std::size_t part : source.shown) row.value(values[part]);
    }
}

}  // namespace carom
