#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Words and numbers as people type them.
namespace carom {

/// Whether two keys or keywords differ at most in case and in `_`, `-` and spaces.
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);

/// The index of the first of `words` that is the same word.
[[nodiscard]] std::optional<std::size_t> find_word(std::string_view word,
                                                   std::span<const std::string_view> words);

/// For a word that is not among `words`: `did you mean "radius"?`, or a list of them all.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> words);

/// Users' text for a message: in quotes, escaped, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// `text` without the spaces around it.
[[nodiscard]] std::string_view without_spaces(std::string_view text);

/// A decimal number or a fraction such as "1/60", in any locale. It may be infinite or NaN.
[[nodiscard]] std::optional<double> typed_number(std::string_view text);

}  // namespace carom
