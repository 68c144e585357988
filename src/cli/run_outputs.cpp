#include "carom/cli/run_outputs.hpp"

#include <algorithm>

#include "carom/cli/output_kinds.hpp"
#include "carom/cli/simulation_options.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom::cli {
namespace {

const OutputKind& kind_of(const FileUse& output) {
    return *std::ranges::find(output_kinds(), output.role, &OutputKind::option);
}

/// Messages name each by its option.
std::vector<FileUse> requested_outputs(const Arguments& arguments, const Scene& scene) {
    std::vector<FileUse> outputs;
    for (const OutputKind& kind : output_kinds()) {
        const std::string option(kind.option);
        const auto path = arguments.text(option);
        if (!path) continue;
        const std::string reason(kind.why_refused != nullptr ? kind.why_refused(scene) : "");
        if (!reason.empty()) refuse_option(option, reason);
        outputs.push_back({option, *path});
    }
    if (outputs.empty()) outputs.push_back({"--trajectory", "-"});
    return outputs;
}

bool is_table_output(const FileUse& output) {
    return kind_of(output).layout != OutputKind::Layout::document;
}

std::optional<Format> named_format(const Arguments& arguments) {
    const auto name = arguments.text("--format");
    if (!name) return std::nullopt;
    if (const auto format = format_named(*name)) return format;
    refuse_option("--format", "expected csv, json, jsonl or xyz, not " + in_quotes(*name));
}

void warn_of_idle_options(const Arguments& arguments, std::span<const FileUse> outputs) {
    const auto lists_bodies = [](const FileUse& output) {
        return kind_of(output).layout == OutputKind::Layout::table_of_bodies;
    };
    if (outputs[0].role == "--trajectory") return;
    for (const std::string option : {"--fields", "--frames-at-collisions"}) {
        if (arguments.has(option)) warn(option + " has no effect without --trajectory");
    }
    if (arguments.has("--bodies") && std::ranges::none_of(outputs, lists_bodies)) {
        warn("--bodies has no effect without --trajectory, --collisions or --contacts");
    }
    if (std::ranges::none_of(outputs, is_table_output) &&
        named_format(arguments).value_or(Format::json) != Format::json) {
        warn("--format has no effect: the summary and the final state are always JSON");
    }
}

Format format_of_output(const Arguments& arguments, const FileUse& output, bool has_trajectory) {
    Format format = format_of_path(output.path);
    const bool takes_xyz = output.role == "--trajectory";
    if (const auto named = named_format(arguments)) {
        const bool meant_for_another = named == Format::xyz && !takes_xyz && has_trajectory;
        if (!meant_for_another) format = *named;
    }
    if (format == Format::xyz && !takes_xyz) {
        refuse_option(output.role,
                      "only a trajectory can be written as xyz; use csv, json or jsonl");
    }
    return format;
}

std::vector<Field> chosen_fields(const Arguments& arguments) {
    std::vector<Field> fields;
    for (const std::string& name : arguments.list("--fields")) {
        const auto index = find_word(name, field_names);
        if (!index) {
            refuse_option("--fields", "unknown field " + in_quotes(name) + "; " +
                                          suggestion(name, field_names));
        }
        const auto field = static_cast<Field>(*index);
        if (std::ranges::count(fields, field) == 0) fields.push_back(field);
    }
    return fields;
}

std::vector<BodyIndex> chosen_bodies(const Arguments& arguments, const Scene& scene) {
    std::vector<BodyIndex> bodies;
    for (const std::string& id : arguments.list("--bodies")) {
        const auto body = scene.bodies.ids.find(id);
        if (!body) refuse_option("--bodies", "no body has the id " + in_quotes(id));
        bodies.push_back(*body);
    }
    std::ranges::sort(bodies);
    bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
    return bodies;
}

}  // namespace

RunOutputs::RunOutputs(const Arguments& arguments, const LoadedScenario& scenario) {
    const std::vector<FileUse> outputs = requested_outputs(arguments, scenario.scene);
    if (!arguments.has("--quiet")) warn_of_idle_options(arguments, outputs);
    refuse_clashes(files_read_by(scenario), outputs);
    streams_to_standard_output_ = std::ranges::any_of(outputs, [](const FileUse& output) {
        return output.path == "-" && is_table_output(output);
    });

    const TrajectoryOptions options{chosen_fields(arguments),
                                    chosen_bodies(arguments, scenario.scene),
                                    arguments.has("--frames-at-collisions")};
    const bool has_trajectory = outputs[0].role == "--trajectory";
    std::vector<Format> formats;
    formats.reserve(outputs.size());
    for (const FileUse& output : outputs) {
        formats.push_back(is_table_output(output)
                              ? format_of_output(arguments, output, has_trajectory)
                              : Format::json);
    }

    // All are opened before any header is written, so that a bad path leaves standard output empty.
    for (const FileUse& output : outputs) files_.emplace_back(output.path);
    for (std::size_t at = 0; at < outputs.size(); ++at) {
        writers_.push_back(
            kind_of(outputs[at]).make_writer({scenario.scene, files_[at], formats[at], options}));
    }
}

std::vector<Observer*> RunOutputs::observers() const {
    std::vector<Observer*> observers;
    observers.reserve(writers_.size());
    for (const auto& writer : writers_) observers.push_back(writer.get());
    return observers;
}

void RunOutputs::commit() {
    for (OutputFile& file : files_) file.close();
    for (OutputFile& file : files_) file.commit();
}

}  // namespace carom::cli
