#include "carom/model/warnings.hpp"

#include <map>
#include <string_view>
#include <utility>

namespace carom {
namespace {

/// The text without its numbers and quotations.
std::string wording_of(std::string_view warning) {
    std::string wording;
    for (std::size_t at = 0; at < warning.size();) {
        if (warning[at] == '"') {
            for (++at; at < warning.size() && warning[at] != '"'; ++at)
                at += warning[at] == '\\' ? 1 : 0;
            ++at;
        } else if (warning[at] >= '0' && warning[at] <= '9') {
            at = warning.find_first_not_of("0123456789.e+-", at);
        } else {
            wording += warning[at++];
        }
    }
    return wording;
}

}  // namespace

void merge_like_warnings(std::vector<std::string>& warnings) {
    std::vector<std::string> firsts;
    std::vector<std::size_t> counts;
    std::map<std::string, std::size_t> places;
    for (std::string& warning : warnings) {
        const auto [place, is_new] = places.emplace(wording_of(warning), firsts.size());
        if (is_new) {
            firsts.push_back(std::move(warning));
            counts.push_back(0);
        }
        ++counts[place->second];
    }
    for (std::size_t i = 0; i < firsts.size(); ++i) {
        if (counts[i] > 1)
            firsts[i] += " (the first of " + std::to_string(counts[i]) + " like this)";
    }
    warnings = std::move(firsts);
}

}  // namespace carom
