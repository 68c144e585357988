#include <set>

#include "carom/cli/commands.hpp"
#include "carom/io/json/parser.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/query/kept_meshes.hpp"
#include "carom/io/query/pair_answer.hpp"
#include "carom/io/query/record_splitter.hpp"
#include "carom/io/query/scad_drawing.hpp"
#include "carom/model/limits.hpp"
#include "carom/model/warnings.hpp"

namespace carom::cli {
namespace {

/// Answers records one at a time, and remembers what was wrong with those that it could not.
class QuerySession {
public:
    QuerySession(std::string path, const Arguments& arguments)
        : path_(std::move(path)),
          scad_path_(arguments.text("--scad")),
          with_trace_(arguments.has("--trace")) {}

    Status run() {
        TextSource source(path_);
        refuse_overwriting({"the pairs", path_});
        std::optional<OutputFile> scad;
        if (scad_path_) scad.emplace(*scad_path_);

        OutputFile out("-");
        RecordSplitter records(source, [&] { out.flush(); });
        bool is_empty = true;
        while (const std::optional<RecordText> record = records.next()) {
            out.write(reply(*record));
            is_empty = false;
        }
        out.commit();
        merge_like_warnings(warnings_);
        for (const std::string& warning : warnings_) warn(warning);
        if (is_empty) warn(source.name() + " holds no pairs");

        if (scad) {
            scad->write(drawing_.text());
            scad->commit();
            if (!drawing_.note().empty()) warn(drawing_.note());
        }
        if (!problems_.empty()) throw InputError(std::move(problems_));
        return Status::done;
    }

private:
    void refuse_overwriting(const FileUse& input) const {
        std::vector<FileUse> outputs{{"the answers", "-"}};
        if (scad_path_) outputs.push_back({"--scad", *scad_path_});
        refuse_clashes({&input, 1}, outputs);
    }

    std::string reply(const RecordText& record) {
        Reading reading{.file = input_name(path_), .beside = path_, .meshes = meshes_.unchanged()};
        Json id;
        std::string line;
        try {
            if (!record.fault.empty()) throw InputError(Problem{"", record.fault});
            const Json json = parse_json(record.text, reading.file, record.line);
            id = id_of_pair(json);
            const ShapePair pair = read_shape_pair(json, reading);
            const PairAnswer answer = answer_pair(pair);
            if (scad_path_) drawing_.add(id, pair, answer);
            line = answer_line(id, pair, answer, with_trace_);
        } catch (const InputError& error) {
            remember(error.problems(), record);
            line = error_line(id, record.line, error.problems());
        }
        meshes_.keep(reading.meshes);
        for (const std::string& mesh : reading.files) refuse_overwriting({"a mesh", mesh});
        for (const std::string& warning : reading.warnings) {
            if (warned_.size() == limits::reported_problems || !warned_.insert(warning).second)
                continue;
            warnings_.push_back(describe({"", warning, reading.file, record.line}));
        }
        return line;
    }

    /// The parser counted columns from the start of the record.
    void remember(const std::vector<Problem>& problems, const RecordText& record) {
        for (Problem problem : problems) {
            if (problems_.size() == limits::reported_problems) return;
            problem.file = input_name(path_);
            if (problem.line == 0) problem.line = record.line;
            if (problem.line == record.line && problem.column > 0) {
                problem.column += record.column - 1;
            }
            problems_.push_back(std::move(problem));
        }
    }

    std::string path_;
    std::optional<std::string> scad_path_;
    bool with_trace_;
    ScadDrawing drawing_;
    KeptMeshes meshes_;
    std::vector<Problem> problems_;
    std::set<std::string> warned_;  ///< a warning is given for the first record that earns it
    std::vector<std::string> warnings_;
};

Status query_pairs(const Arguments& arguments) {
    return QuerySession(arguments.operands.empty() ? "-" : arguments.operands[0], arguments).run();
}

}  // namespace

Command query_command() {
    return {
        .name = "query",
        .summary = "Find the intersection, distance, depth and time of impact of shape pairs",
        .description =
            "Reads JSON Lines, or one JSON array, of {\"id\": ..., \"a\": SIDE, \"b\": SIDE}. A "
            "side has a shape and either position, orientation and scale or a 4x4 matrix. With "
            "velocity or spin on a side and duration on the pair, the time of impact is found "
            "too.\n"
            "Each pair is answered at once by one line of JSON; a negative distance is a depth. A "
            "bad line gets an error object, the others are still answered, and the exit status is "
            "2.",
        .operands = {"[FILE]", "The pairs; by default, or with -, standard input.", 0, 1},
        .options = {{"--trace", "", "Add each iteration's simplex to the answers."},
                    {"--scad", "FILE",
                     "Draw the first 100 pairs for OpenSCAD: red when they meet, green when not, "
                     "the final simplex in yellow, and motion by $t."}},
        .examples = {{"carom query pairs.jsonl", "Answer each pair."},
                     {"carom query pairs.jsonl --scad pairs.scad", "Draw them as well."}},
        .run = query_pairs,
    };
}

}  // namespace carom::cli
