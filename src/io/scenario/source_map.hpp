#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "carom/io/json/json.hpp"
#include "carom/model/problem.hpp"

namespace carom {

/// Whether `path` is `outer` or leads into it.
[[nodiscard]] bool lies_within(std::string_view path, std::string_view outer);

/// Whether a problem at `path` is about the value at `value_path`: that value, a part of it, or
/// what it is a part of, short of a whole item of a list.
[[nodiscard]] bool concerns(std::string_view path, std::string_view value_path);

/// Where the values of a scenario came from, for problems that are found after it has been read.
class SourceMap {
public:
    std::string file;

    /// The file's JSON, less its bodies.
    void set_document(Json document) { document_ = std::move(document); }

    void add_body(const Json& body);

    /// The value at `path` was given by an option.
    void add_override(std::string path, std::string origin);

    /// Gives a problem that has only a path the place of that value or, if it was left out, of the
    /// nearest value around it.
    [[nodiscard]] Problem locate(Problem problem) const;

private:
    struct Overridden {
        std::string path;
        std::string origin;
    };

    [[nodiscard]] TextPosition position_of(const std::string& path) const;

    Json document_;
    std::vector<Json> first_bodies_;          ///< in outline
    std::vector<TextPosition> later_bodies_;  ///< only where each begins, to save memory
    std::vector<Overridden> overridden_;
};

}  // namespace carom
