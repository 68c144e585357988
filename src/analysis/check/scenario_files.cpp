#include <algorithm>
#include <filesystem>
#include <set>

#include "carom/analysis/check/baseline.hpp"
#include "carom/analysis/check/check.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom {
namespace {

/// Sorted by their bytes.
std::vector<std::string> visible_files_below(const std::string& folder) {
    std::vector<std::string> files;
    try {
        for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end;
             ++entry) {
            std::error_code dangling;  // such a link is listed, and reported when it is read
            if (entry->path().filename().string().starts_with('.')) {
                entry.disable_recursion_pending();
            } else if (!entry->is_directory(dangling)) {
                files.push_back(entry->path().string());
            }
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw InputError(Problem{.message = "cannot list the folder: " + error.code().message(),
                                 .file = folder});
    }
    std::ranges::sort(files);
    return files;
}

bool has_json_extension(const std::string& path) {
    return same_word(std::filesystem::path(path).extension().string(), ".json");
}

}  // namespace

ScenarioFiles find_scenarios(std::span<const std::string> paths) {
    ScenarioFiles found;
    std::vector<std::string> baselines;
    std::set<std::string> seen;
    std::set<std::string> claimed;
    const auto add = [&](const std::string& path) {
        std::error_code ignored;
        if (!seen.insert(std::filesystem::absolute(path, ignored).lexically_normal().string())
                 .second)
            return;
        found.paths.push_back(path);
    };

    for (const std::string& path : paths) {
        std::error_code ignored;
        const bool is_folder = path != "-" && std::filesystem::is_directory(path, ignored);
        bool holds_scenario = false;
        for (const std::string& file : is_folder ? visible_files_below(path) : std::vector{path}) {
            if (file.ends_with(baseline_suffix)) {
                baselines.push_back(file);
            } else if (!is_folder || has_json_extension(file)) {
                add(file);
                claimed.insert(baseline_path(file));
                holds_scenario = true;
            }
        }
        if (is_folder && !holds_scenario) add(path);
    }
    std::erase_if(baselines,
                  [&](const std::string& baseline) { return claimed.contains(baseline); });
    found.idle_baselines = std::move(baselines);
    return found;
}

}  // namespace carom
