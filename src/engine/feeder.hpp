#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/engine/solver.hpp"
#include "carom/model/inspector.hpp"

namespace carom {

/// Lets the bodies of a scene's sources into a solver, each when it is due and there is room. The
/// times at which it looks for room follow from the motion alone.
///
///     Feeder feeder(solver, nullptr);
///     while (feeder.next_time() <= end) {
///         solver.advance_to(feeder.next_time(), false);
///         feeder.feed();
///     }
class Feeder {
public:
    /// The solver must be at its start. The observer, which may be null, is told of each entry.
    Feeder(Solver& solver, Observer* observer);

    /// When it next wants to `feed`; infinite if never, or if only an action could make room.
    [[nodiscard]] double next_time() const;

    /// Lets in what it can now, and books the work.
    void feed();

    /// The same once all has come to rest, when no room will be made: it searches harder. Returns
    /// whether anything came in.
    bool feed_at_rest();

    /// Something from outside has changed the motion, so what was blocked may not be.
    void look_again();

    /// Whether a body is yet to fall due. Until none is, bodies that lie still are not at rest.
    [[nodiscard]] bool expects_more() const;

    /// One for each source whose next body has no room.
    [[nodiscard]] std::vector<std::string> blockage_warnings() const;

private:
    /// Bodies that appear in order.
    struct Queue {
        BodyIndex next = 0;
        BodyIndex end = 0;
        double look = 0;                 ///< when to try `next`
        std::optional<Random> places{};  ///< from the first try of `next`, while it is blocked
        int false_forecasts = 0;         ///< for `next`
    };

    /// A body near a place of entry, as it is now.
    struct Neighbour {
        BodyIndex index;
        BodyState state;
    };

    bool feed(Queue& queue, int tries);
    [[nodiscard]] std::optional<BodyState> find_room(Queue& queue, int tries);
    [[nodiscard]] bool has_room(BodyIndex body, const BodyState& entry, double later);
    void gather_neighbours(BodyIndex body, const BodyState& entry);
    [[nodiscard]] BodyState foreseen(const Neighbour& neighbour, double later) const;
    [[nodiscard]] double pace_of(BodyIndex body, const BodyState& state) const;
    [[nodiscard]] double patience(BodyIndex body);
    [[nodiscard]] double wait_for_room(Queue& queue);

    Solver& solver_;
    const Scene& scene_;
    Observer* observer_;
    std::vector<Queue> queues_;
    std::optional<Inspector> inspector_;
    std::vector<Neighbour> neighbours_;
    std::vector<BodyIndex> neighbour_indices_;
    double top_pace_ = 0;            ///< of all bodies, when it was last measured
    std::size_t looks_on_pace_ = 0;  ///< for which that still serves
};

}  // namespace carom
