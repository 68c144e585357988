#include "carom/cli/commands.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/scenario/load.hpp"

namespace carom::cli {

Command schema_command() {
    return {
        .name = "schema",
        .summary = "Print the JSON Schema of a scenario",
        .description =
            "The schema (draft 7) describes every key. Name it in a scenario's "
            "\"$schema\" key, and an editor will complete and check what you type.",
        .operands = {},
        .options = {},
        .examples = {{"carom schema > carom.schema.json", "Save the schema for an editor."}},
        .run =
            [](const Arguments&) {
                write_whole_file("-", scenario_schema());
                return Status::done;
            },
    };
}

}  // namespace carom::cli
