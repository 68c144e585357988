#include <unistd.h>

#include <charconv>

#include "carom/analysis/sweep/partial_file.hpp"
#include "carom/cli/commands.hpp"
#include "carom/cli/progress_bar.hpp"
#include "carom/cli/simulation_options.hpp"
#include "carom/cli/sweep_files.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom::cli {
namespace {

Shard shard_of(const Arguments& arguments) {
    const std::optional<std::string> text = arguments.text("--shard");
    if (!text) return {};
    Shard shard{0, 0};
    const char* const end = text->data() + text->size();
    const auto [slash, error] = std::from_chars(text->data(), end, shard.index);
    const bool is_read = error == std::errc() && *slash == '/' &&
                         std::from_chars(slash + 1, end, shard.count).ptr == end;
    if (!is_read || shard.index >= shard.count || shard.count > max_sweep_runs) {
        refuse_option("--shard", "expected I/N with I from 0 to N - 1, not " + in_quotes(*text));
    }
    return shard;
}

SweepOptions sweep_options_of(const Arguments& arguments, const std::string& output) {
    const std::optional<std::string> named = arguments.text("--format");
    const std::optional<Format> format = named ? format_named(*named) : format_of_path(output);
    if (format != Format::csv && format != Format::jsonl) {
        refuse_option(named ? "--format" : "--output", "a sweep's table is csv or jsonl");
    }
    if (arguments.text("--inputs") == "-" && arguments.operands[0] == "-") {
        refuse_option("--inputs", "the scenario already comes from standard input");
    }
    if (arguments.has("--resume") && !PartialFile::suits(output)) {
        refuse_option("--resume", "needs -o FILE, the file to complete");
    }
    if (arguments.has("--only") && !arguments.has("--report")) {
        refuse_option("--only", "needs --report, to say which columns to write");
    }
    return {.vary = arguments.all("--vary"),
            .samples = arguments.count("--samples", 1, max_sweep_runs),
            .seeds = arguments.count("--seeds", 1, max_sweep_runs).value_or(1),
            .inputs = arguments.text("--inputs"),
            .report = arguments.all("--report"),
            .only = arguments.has("--only"),
            .shard = shard_of(arguments),
            .format = *format};
}

ScenarioFile swept_scenario(const Arguments& arguments, const std::string& output,
                            ExpectBlock expect) {
    TextSource text(arguments.operands[0], max_scenario_bytes);
    ScenarioFile file = read_scenario(text, overrides_of(arguments), expect);
    file.reading.files.insert(file.reading.files.begin(), arguments.operands[0]);

    LoadedScenario named;
    named.files = file.reading.files;
    std::vector<FileUse> inputs = files_read_by(named);
    if (const auto lines = arguments.text("--inputs")) inputs.push_back({"--inputs", *lines});
    std::vector<FileUse> outputs{{"--output", output}};
    if (PartialFile::suits(output))
        outputs.push_back({"--output", PartialFile::partial_path(output)});
    refuse_clashes(inputs, outputs);
    return file;
}

/// Where the rows go, and the count of them.
class SweepTable {
public:
    SweepTable(const std::string& path, Sweep& sweep, const Arguments& arguments)
        : total_(sweep.queue().size()),
          progress_(!arguments.has("--quiet") && !(path == "-" && ::isatty(STDOUT_FILENO) == 1)) {
        if (!PartialFile::suits(path)) {
            stream_.emplace(path);
            write(sweep.header());
        } else if (arguments.has("--resume")) {
            count_ = file_.emplace(path).resume(sweep);
            if (sweep.has_earlier_numerics() && !arguments.has("--quiet")) {
                warn(path + ": an earlier release made the first " + std::to_string(count_.rows) +
                     " rows, and this one may give other results for them");
            }
        } else {
            file_.emplace(path).start(sweep);
        }
        resumed_ = count_.rows;
    }

    void add(const RowBatch& batch) {
        write(batch.text);
        if (count_.failures == 0) count_.first_failure = batch.first_failure;
        count_.rows += batch.rows;
        count_.failures += batch.failures;
        if (progress_.enabled() && progress_.due()) show_progress();
    }

    /// Throws RunError, once the table is whole, if any run failed.
    void finish() {
        progress_.clear();
        file_ ? file_->finish() : stream_->commit();
        if (count_.failures == 0) return;
        throw RunError(std::to_string(count_.failures) + " of " + std::to_string(count_.rows) +
                       " runs failed; see the error column. The first is " + count_.first_failure);
    }

private:
    void write(std::string_view text) {
        if (file_) return file_->append(text);
        stream_->write(text);
        stream_->flush();  // a program may be waiting for this answer before it asks again
    }

    void show_progress() {
        std::string detail = std::to_string(count_.rows);
        std::optional<double> fraction;
        if (total_) {
            detail += " of " + std::to_string(*total_);
            fraction = static_cast<double>(count_.rows - resumed_) / (*total_ - resumed_);
        }
        detail += " runs";
        if (count_.failures > 0) detail += ", " + std::to_string(count_.failures) + " failed";
        progress_.show(fraction, detail);
    }

    std::optional<PartialFile> file_;
    std::optional<OutputFile> stream_;
    std::optional<std::uint64_t> total_;
    std::uint64_t resumed_ = 0;
    RowBatch count_;
    ProgressBar progress_;
};

Status sweep_scenario(const Arguments& arguments) {
    const std::string output = arguments.text("--output").value_or("-");
    SweepWorkforce workforce{jobs_of(arguments), threads_of(arguments)};
    const SweepOptions options = sweep_options_of(arguments, output);
    Sweep sweep(swept_scenario(arguments, output, options.expect_block()), options);
    workforce.perform = each_run(arguments, sweep.reference());
    if (!arguments.has("--quiet")) {
        for (const std::string& warning : sweep.reference().scene.warnings) warn(warning);
        if (sweep.has_idle_seeds()) {
            warn(
                "--seeds: nothing in the scenario is random, so every seed gives the same run; "
                "draw a value with --vary 'PATH=normal(m,s)' --samples N");
        }
    }

    SweepTable table(output, sweep, arguments);
    run_sweep(sweep, workforce, [&](const RowBatch& batch) { table.add(batch); });
    table.finish();
    return Status::done;
}

std::vector<Option> sweep_command_options() {
    std::vector<Option> options{
        {.name = "--vary",
         .value = "PATH=VALUES",
         .help = "A path as for --set, and a list (a,b,c), a range that includes its end "
                 "(0:90:0.5), a logarithmic one (log(a,b,n)), or a draw (uniform(a,b), normal(m,s) "
                 "or normal(m,s,low,high)). Several make a full grid.",
         .repeats = true},
        {"--samples", "N", "How many times to draw."},
        {"--seeds", "N", "Repeat each point with N seeds, counting up from the scenario's."},
        {"--inputs", "FILE",
         "Run each record of JSON Lines, a JSON array or CSV, which gives paths their values, and "
         "answer as soon as possible. - is standard input."},
        {.name = "--report",
         .value = "PATH",
         .help = "Add columns, such as bodies.*.position, first_collision, log, expect, or a path "
                 "of the summary such as shot or energy.error.",
         .repeats = true},
        {"--only", "", "Leave out the summary's usual columns."},
        {"--jobs", "N", "Runs at a time; by default one for each processor.", "-j"},
        {"--shard", "I/N", "Make only the runs whose number is I modulo N."},
        {"--output", "FILE", "Write the table here. It is FILE.partial until it is whole.", "-o"},
        {"--resume", "", "Complete FILE.partial, which must come from the same sweep."},
        {"--format",
         "FORMAT",
         "The table's format, if not that of its extension.",
         {},
         {"csv", "jsonl"}},
        {"--quiet", "", "Show no progress bar and no warnings.", "-q"},
    };
    for (Option& option : each_run_options()) options.push_back(std::move(option));
    return with_simulation_options(std::move(options));
}

}  // namespace

Command sweep_command() {
    return {
        .name = "sweep",
        .summary = "Make many runs of a scenario, with one row for each",
        .description =
            "Rows come in the order of the runs, whatever --jobs is, and hold the varied values, "
            "the seed and the summary. `carom run` with a row's values, seed and solver gives the "
            "same digest.\nA run that fails gets a row with its error and the rest go on; the exit "
            "status is then 3.",
        .operands = {"SCENARIO", "A JSON file, or - for standard input.", 1, 1},
        .options = sweep_command_options(),
        .examples = {{"carom sweep shot.json --vary 'actions[0].angle_deg=0:90:0.5' --report "
                      "bodies.1.pocketed",
                      "Find the angles that pot a ball."},
                     {"carom sweep break.json --seeds 100000 --shard 0/8 -o shard-0.csv --resume",
                      "Make or complete an eighth of a study of random racks."}},
        .run = sweep_scenario,
    };
}

}  // namespace carom::cli
