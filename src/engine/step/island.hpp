#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/contact_rows.hpp"

namespace carom::step {

/// Bodies linked by lasting contacts, and those contacts. A fixed thing links nothing.
struct Island {
    std::span<const BodyIndex> bodies;
    std::span<const PairIndex> pairs;
};

/// Finds islands by following lasting contacts.
class Islands {
public:
    /// Forgets those found so far.
    void clear(World& world);

    /// Adds the island of a movable body, which may be the body alone, unless it is there already.
    bool add(World& world, BodyIndex seed);

    [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
    [[nodiscard]] Island operator[](std::size_t index) const;

    /// Of all islands, in the order in which they were found.
    [[nodiscard]] const std::vector<BodyIndex>& bodies() const { return bodies_; }

private:
    struct End {
        std::size_t bodies = 0;
        std::size_t pairs = 0;
    };

    std::uint64_t search_ = 0;
    std::vector<BodyIndex> bodies_;
    std::vector<PairIndex> pairs_;
    std::vector<End> ends_{End{}};
};

/// Solves an island's contacts to convergence, by RATTLE (Andersen 1983): the velocity Verlet
/// method with one solve for the forces that keep the gaps closed at the end of an interval, and
/// another for the velocities there. It is of second order, exact while forces are constant, and
/// loses no energy to a frictionless contact.
class IslandSolver {
public:
    struct Plan {
        double until = 0;         ///< when the forces must be found again
        double energy_added = 0;  ///< the most that the paths can add
    };

    explicit IslandSolver(World& world);

    /// Finds the forces on a settled island and sets its bodies on their paths.
    Plan open(const Island& island, double now, double end);

    /// Settles an island at `now`, leaving its contacts at rest and its bodies free. Returns the
    /// energy gained since it was opened, if any.
    double close(const Island& island, double now);

private:
    [[nodiscard]] double longest_interval(const Island& island) const;
    bool engage(const Island& island);
    void load_velocities(const Island& island);
    template <class Load>
    void solve(const Island& island, const Load& load_point);
    void stop_closing(const Island& island, double force_time);
    double apply_forces(const Island& island, double span, double lasts);

    World& world_;
    std::unique_ptr<ContactRows> rows_;
    double tolerance_ = 0;  ///< on velocities

    // Slot 0 is the ground, and the island's bodies follow.
    std::vector<Response> responses_;
    std::vector<Twist> velocities_;
    std::vector<Twist> unsolved_;
    std::vector<std::uint64_t> colours_;
    std::vector<Link> links_;
};

}  // namespace carom::step
