#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/json/json.hpp"
#include "carom/io/text/text_source.hpp"
#include "carom/model/problem.hpp"

/// JSON as people write it: with `//` and `/* */` comments and trailing commas. A syntax error, a
/// duplicate key or a passed limit is an InputError with file, line, column and path.
namespace carom {

inline constexpr std::size_t max_json_depth = 64;
inline constexpr std::size_t max_json_text_bytes = std::size_t{12} << 20;  ///< of one string

/// The most keys and values held at once. Records and streamed elements count one at a time.
inline constexpr std::size_t max_json_values = 1'000'000;

/// Beside those, the most Json::Triples of a document: the largest mesh, with three points of its
/// own for each triangle.
inline constexpr std::size_t max_json_triples = 20'000'000;

/// One value and nothing after it. `text` is UTF-8 and begins at `line` of `file`; line 0 is for
/// text that has no place to speak of, such as an option.
[[nodiscard]] Json parse_json(std::string_view text, const std::string& file, std::size_t line = 1);

/// Sees the top object's members, and the elements of those that are lists, as they are parsed.
class JsonSink {
public:
    virtual ~JsonSink() = default;

    virtual void see_member(const std::string& key, const Json& value) = 0;

    /// If this returns true the element is not kept, so a huge list is never held.
    virtual bool take_element(const std::string& key, const Json& element) = 0;
};

/// One document and nothing after it. Duplicate keys are added to `problems` and the parse goes on.
/// Only here are long lists packed as Json::Triples.
[[nodiscard]] Json parse_json(TextSource& source, std::vector<Problem>& problems, JsonSink& sink);

/// The records of JSON Lines, or of one JSON array, one at a time and in constant memory. A record
/// may span lines, and is returned without waiting for any input after its closing bracket.
class JsonRecords {
public:
    explicit JsonRecords(TextSource& source);
    ~JsonRecords();

    /// Absent at the end of the input. An array that is never closed is an error.
    [[nodiscard]] std::optional<Json> next();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace carom
