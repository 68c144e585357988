#include "carom/analysis/findings.hpp"

#include <array>
#include <charconv>

#include "carom/io/text/spelling.hpp"
#include "carom/model/problem.hpp"

namespace carom {

Difference difference_at(double time, const std::string& subject, const std::string& field,
                         const std::string& account, double error) {
    std::string text = "t = " + number_text(time);
    if (!subject.empty()) text += ", " + subject;
    if (!field.empty()) text += ", " + field;
    return {time, text + ": " + account, error};
}

std::string body_subject(const std::string& id) { return "body " + in_quotes(id); }

std::string collision_subject(const std::string& a, const std::string& b) {
    return "collision of " + in_quotes(a) + " and " + in_quotes(b);
}

std::string error_text(double error) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    return {first,
            std::to_chars(first, first + digits.size(), error, std::chars_format::general, 3).ptr};
}

std::string largest_error_text(const Difference& largest) {
    return "largest error: " + error_text(largest.error) + " at " + largest.text;
}

}  // namespace carom
