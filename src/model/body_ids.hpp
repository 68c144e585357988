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
    /// Adds the next body's id. If another body has it already, that body is returned.
    std::optional<BodyIndex> add(std::string id);

    /// Adds `count` ids: the prefix followed by `first`, `first` + 1, ... If other bodies have some
    /// of them already, one such body is returned.
    std::optional<BodyIndex> add_numbered(std::string prefix, std::uint64_t first, BodyIndex count);

    void clear();

    [[nodiscard]] std::string operator[](BodyIndex body) const;
    [[nodiscard]] std::optional<BodyIndex> find(std::string_view id) const;

private:
    struct Named {
        std::string id;
        BodyIndex body;
    };

    struct Numbered {
        std::string prefix;
        std::uint64_t first;
        BodyIndex start;
        BodyIndex count;

        [[nodiscard]] std::optional<BodyIndex> find(std::string_view id) const;
    };

    /// The slot that holds this id, or the empty one where it belongs.
    [[nodiscard]] std::size_t slot_of(std::string_view id) const;
    void grow_slots();

    std::vector<Named> named_;          ///< in body order
    std::vector<Numbered> numbered_;    ///< likewise
    std::vector<std::uint32_t> slots_;  ///< a hash table of 1 + an index into `named_`; 0 is empty
    BodyIndex count_ = 0;
};

}  // namespace carom
