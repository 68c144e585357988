#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/model/scene.hpp"

namespace carom {

/// Tests a scene's bodies, wherever they have moved, for overlap with each other and the walls. It
/// uses the geometry that checks a scenario, and none of a solver's. Its work follows the
/// number of bodies in play.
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

    /// A body that is not in play is in nobody's way.
    void move(BodyIndex body, const BodyState& state);

    /// Puts the walls that move where they are at this time.
    void move_walls(double time);

    /// Those that it has in play, in no order.
    [[nodiscard]] std::vector<BodyIndex> bodies() const;

    /// The deepest overlap that is not allowed. Being behind a plane or outside a circle is one.
    [[nodiscard]] std::optional<Fault> find_overlap(Allowance allowance);

    /// The same for one body, against the walls and these others.
    [[nodiscard]] std::optional<Fault> find_overlap_of(BodyIndex body,
                                                       std::span<const BodyIndex> others,
                                                       Allowance allowance);

    /// Whether a pocket or a sink would take this body, which is in play.
    [[nodiscard]] bool is_taken(BodyIndex body) const;

    /// A body that is off the table, or that since the last call has passed a sink, or crossed a
    /// wall that is closed: a polyline, a whole arc or a mesh.
    [[nodiscard]] std::optional<std::string> find_escape();

    /// The next `find_escape` takes the bodies' sides of closed walls as given.
    void forget_enclosures();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace carom
