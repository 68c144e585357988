#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/model/body.hpp"

namespace carom {

/// The ids of a scene's bodies. A layout's are kept as a prefix and a range, not as a million
/// strings.
class BodyIds {
public:
    void add(std::string id);

    /// Adds `count` ids: the prefix followed by `first`, `first` + 1, ...
    void add_numbered(std::string prefix, std::uint64_t first, BodyIndex count);

    [[nodiscard]] std::string operator[](BodyIndex body) const;
    [[nodiscard]] std::optional<BodyIndex> find(std::string_view id) const;

private:
    struct Run {
        std::string text;  ///< the id, or the prefix of numbered ones
        BodyIndex start;
        BodyIndex count;
        std::optional<std::uint64_t> first_number;
    };

    std::vector<Run> runs_;
};

}  // namespace carom
