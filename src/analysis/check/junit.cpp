#include <algorithm>

#include "carom/analysis/check/check.hpp"
#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

std::string junit_case(const CheckResult& result) {
    std::string xml = R"(    <testcase classname="carom" name=")" + xml_text(result.path) + '"';
    if (result.verdict < Verdict::failed) return xml + "/>\n";

    const std::string element = result.verdict == Verdict::failed ? "failure" : "error";
    xml += ">\n      <" + element + " message=\"" + xml_text(result.details.at(0)) + "\">";
    for (const std::string& line : result.details) xml += xml_text(line) + '\n';
    return xml + "</" + element + ">\n    </testcase>\n";
}

}  // namespace

std::string junit_xml(std::span<const CheckResult> results, std::string_view suite) {
    const auto failures = std::ranges::count(results, Verdict::failed, &CheckResult::verdict);
    const auto errors = std::ranges::count_if(
        results, [](const CheckResult& result) { return result.verdict > Verdict::failed; });
    const std::string totals = " name=\"" + xml_text(suite) + "\" tests=\"" +
                               std::to_string(results.size()) + "\" failures=\"" +
                               std::to_string(failures) + "\" errors=\"" + std::to_string(errors) +
                               "\">\n";

    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    xml += "<testsuites" + totals + "  <testsuite" + totals;
    for (const CheckResult& result : results) xml += junit_case(result);
    return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace carom
