#include <algorithm>

#include "carom/cli/commands.hpp"
#include "carom/io/assets/embedded_file.hpp"
#include "carom/io/json/parser.hpp"
#include "carom/io/output/output_file.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {

std::span<const EmbeddedFile> gallery_files();  // embedded by folder.cmake

namespace cli {
namespace {

constexpr std::string_view example_extension = ".json";

std::string_view without_example_extension(std::string_view name) {
    if (name.ends_with(example_extension)) name.remove_suffix(example_extension.size());
    return name;
}

std::vector<std::string_view> example_names() {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& file : gallery_files()) {
        names.push_back(without_example_extension(file.path));
    }
    return names;
}

/// Its `name`, or failing that its `description`.
std::string example_title(const EmbeddedFile& file) {
    const Json scenario = parse_json(file.content, std::string(file.path));
    for (const std::string_view key : {"name", "description"}) {
        const Json* title = scenario.find(key);
        if (title != nullptr && title->text() != nullptr) return *title->text();
    }
    return "";
}

std::string example_list() {
    const std::vector<std::string_view> names = example_names();
    std::size_t width = 0;
    for (const std::string_view name : names) width = std::max(width, name.size());
    std::string list;
    for (std::size_t index = 0; index < names.size(); ++index) {
        list.append(names[index]).append(width + 2 - names[index].size(), ' ');
        list += example_title(gallery_files()[index]) + '\n';
    }
    return list;
}

/// The folder and the extension may be left out.
std::string_view example_text(const std::string& typed) {
    const std::string_view name = without_example_extension(typed);
    const std::vector<std::string_view> names = example_names();
    std::vector<std::string_view> short_names = names;
    for (std::string_view& path : short_names) path.remove_prefix(path.rfind('/') + 1);

    std::optional<std::size_t> index = find_word(name, names);
    if (!index) index = find_word(name, short_names);
    if (index) return gallery_files()[*index].content;
    throw InputError(Problem{.message = "there is no example " + in_quotes(typed) + "; " +
                                        suggestion(name.substr(name.rfind('/') + 1), short_names)});
}

Status print_examples(const Arguments& arguments) {
    const bool lists = arguments.operands.empty();
    write_whole_file("-",
                     lists ? example_list() : std::string(example_text(arguments.operands[0])));
    return Status::done;
}

}  // namespace

Command examples_command() {
    return {
        .name = "examples",
        .summary = "List the bundled scenarios, or print one",
        .description =
            "The gallery is built into the program. Each scenario is short, says what "
            "it shows, and has an expect block.",
        .operands = {"[NAME]", "The example to print.", 0, 1, example_names()},
        .options = {},
        .examples = {{"carom examples", "List the gallery."},
                     {"carom examples two-hit-one-45 | carom run -", "Run one of them."}},
        .run = print_examples,
    };
}

}  // namespace cli
}  // namespace carom
