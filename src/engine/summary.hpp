#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/engine/shot.hpp"
#include "carom/model/body.hpp"

namespace carom {

/// Rises with any release that changes the bits of a result, so that `check` can name that as the
/// likely cause of a difference.
inline constexpr int numerics_revision = 2;

/// Why a solver stopped advancing. `duration` means that it reached the time asked for.
enum class Stop : std::uint8_t { duration, rest, max_collisions };

constexpr std::string_view name_of(Stop stop) {
    return stop == Stop::duration ? "duration" : stop == Stop::rest ? "rest" : "max_collisions";
}

/// What a solver has counted since the start.
struct Tally {
    std::uint64_t events = 0;  ///< units of work: events, or steps
    std::uint64_t impacts = 0;
    std::uint64_t collisions = 0;  ///< rows of the log
    std::uint64_t capped_impacts = 0;
    double max_overlap = 0;  ///< the deepest seen at any contact
    double virial = 0;       ///< over contacts between bodies: impulse on b . (centre b - centre a)
    double kinetic_integral = 0;  ///< of the kinetic energy of translation over time; periodic runs
    double energy_added = 0;      ///< by the solver's own remedies; it is part of the error
    std::vector<BodyIndex> pocketed;  ///< in the order in which they dropped

    /// The energy account. Each is summed from forces and impulses where they act, and never found
    /// as a difference of totals, so that what they leave unexplained is the solver's error.
    /// `lost`, like `kinetic_integral`, may lag while an observer is told of an impact.
    double work = 0;      ///< put in from outside, less what pockets have carried off
    double lost = 0;      ///< to restitution, friction, drag and all else that the model declares
    double supplied = 0;  ///< the part of `work` that put energy in, before any was taken out

    std::uint64_t hops = 0;               ///< by which the event solver has parted pressed contacts
    std::uint64_t unconverged_steps = 0;  ///< in which the contact solver was cut short
    std::uint64_t braked_bodies = 0;      ///< so that a run to rest could end

    void add_work(double amount) {
        work += amount;
        if (amount > 0) supplied += amount;
    }
};

/// Sums over the bodies that can move and are in play.
struct Totals {
    double kinetic = 0;    ///< of translation and rotation
    double potential = 0;  ///< -m g . r, from the cloth on a table; and what squeezes hold
    Vec3 momentum;
    Vec3 angular_momentum;  ///< about the origin

    [[nodiscard]] double energy() const { return kinetic + potential; }
};

struct Summary {
    double time = 0;
    Stop stopped = Stop::duration;
    Tally tally;
    Totals initial;
    Totals final;
    std::optional<double> pressure;  ///< by the virial theorem; fully periodic runs
    std::uint64_t digest = 0;        ///< a hash of the final state's bits

    /// The first of Scene::actions that was not applied. Of those after it, the timed ones up to
    /// `time` were.
    std::size_t actions_done = 0;

    std::optional<Shot> shot{};  ///< for a scene that has a strike

    double energy_error = 0;  ///< final - initial - work + lost: what the solver made or destroyed
    double energy_error_bound = 0;  ///< an error past this, either way, is a fault

    std::vector<std::string> warnings{};  ///< about strokes and sources that could not act as given
};

/// Sixteen hexadecimal digits.
[[nodiscard]] std::string digest_text(std::uint64_t digest);

}  // namespace carom
