#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "carom/model/scene.hpp"

namespace carom {

/// Tests a scene's bodies, wherever they have moved, for overlap with each other and the walls. It
/// uses the geometry that checks a scenario, and none of a solver's.
class Inspector {
public:
    /// An overlap is allowed up to `depth` plus `share` of the smaller radius.
    struct Allowance {
        double depth = 0;
        double share = 0;
    };

    struct Fault {
        double depth = 0;
        std::string description;
    };

    explicit Inspector(const Scene& scene);
    Inspector(Inspector&&) noexcept;
    Inspector& operator=(Inspector&&) noexcept;
    ~Inspector();

    void move(BodyIndex body, const BodyState& state);

    /// The deepest overlap that is not allowed. Being behind a plane or outside a circle is one.
    [[nodiscard]] std::optional<Fault> find_overlap(Allowance allowance);

    /// The same for one body, against the walls and these others.
    [[nodiscard]] std::optional<Fault> find_overlap_of(BodyIndex body,
                                                       std::span<const BodyIndex> others,
                                                       Allowance allowance);

    /// A body that is off the table, or has crossed a closed polyline since the last call.
    [[nodiscard]] std::optional<std::string> find_escape();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace carom
