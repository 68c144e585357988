#include "carom/analysis/sweep/merge.hpp"

#include <sys/resource.h>

#include "carom/cli/commands.hpp"

namespace carom::cli {
namespace {

/// Every shard is open at once, and a job array may have more than the usual 1024.
void allow_many_open_files() {
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

Status merge_files(const Arguments& arguments) {
    const std::string path = arguments.text("--output").value_or("-");
    std::vector<FileUse> shards;
    shards.reserve(arguments.operands.size());
    for (const std::string& shard : arguments.operands) shards.push_back({"a shard", shard});
    refuse_clashes(shards, std::vector<FileUse>{{"--output", path}});

    allow_many_open_files();
    OutputFile output(path);
    merge_shards(arguments.operands, format_named(path.substr(path.rfind('.') + 1)), output);
    output.commit();
    return Status::done;
}

}  // namespace

Command merge_command() {
    return {
        .name = "merge",
        .summary = "Join the shards of a sweep",
        .description =
            "The result has exactly the bytes of the same sweep without --shard. Runs that are "
            "missing or doubled are named, as is a file from another sweep, and the exit status is "
            "then 2.",
        .operands = {"FILE...", "The shards, in any order.", 1, Operands::any_number},
        .options = {{"--output", "FILE", "Write the table here, not to standard output.", "-o"}},
        .examples = {{"carom merge shard-*.csv -o breaks.csv", "Join every shard in the folder."}},
        .run = merge_files,
    };
}

}  // namespace carom::cli
