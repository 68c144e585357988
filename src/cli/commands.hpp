#pragma once

#include <vector>

#include "carom/cli/command.hpp"

namespace carom::cli {

Command run_command();

Command validate_command();

Command check_command();
Command diff_command();

Command sweep_command();
Command merge_command();

Command search_command();
Command fit_command();

Command query_command();

Command render_command();

Command examples_command();
Command schema_command();

/// In the order in which help lists them.
inline std::vector<Command> all_commands() {
    return {
        run_command(),

        validate_command(),

        check_command(),    diff_command(),

        sweep_command(),    merge_command(),

        search_command(),   fit_command(),

        query_command(),

        render_command(),

        examples_command(), schema_command(),
    };
}

}  // namespace carom::cli
