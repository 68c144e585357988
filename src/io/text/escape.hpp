#pragma once

#include <string>
#include <string_view>

namespace carom {

/// Appends a CSV cell that stays text in a spreadsheet. What would be run as a formula gets an
/// apostrophe in front, and so does what already looks guarded, so the guard can be undone.
void append_csv_text(std::string& out, std::string_view text);

/// The text that `append_csv_text` was given, from the content of the cell.
[[nodiscard]] std::string_view without_formula_guard(std::string_view cell);

/// Appends a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
void append_json_text(std::string& out, std::string_view text);
[[nodiscard]] std::string json_text(std::string_view text);

/// For the content or a quoted attribute of XML or HTML. What XML 1.0 forbids becomes U+FFFD.
[[nodiscard]] std::string xml_text(std::string_view text);

/// For a message on one line of a terminal: control characters are spelt as in JSON.
[[nodiscard]] std::string printable_text(std::string_view text);

/// Of -2.2250738585072014e-308.
inline constexpr std::size_t longest_number_text = 24;

/// Writes the shortest text that reads back as `value`, in any locale, and returns its end. -0 is
/// written as 0.
char* spell_number(char* out, double value);
void append_number(std::string& out, double value);

/// The same, but `null` for what is not finite, which JSON cannot spell.
void append_json_number(std::string& out, double value);

/// The time of a frame as people type it: 0.0005 and 100000, although 5e-04 and 1e+05 are shorter.
[[nodiscard]] std::string frame_time_text(double time);

}  // namespace carom
