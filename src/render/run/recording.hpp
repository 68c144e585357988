#pragma once

#include <string>
#include <variant>
#include <vector>

#include "carom/engine/observer.hpp"
#include "carom/render/run/track.hpp"

namespace carom::render {

struct Sighting {
    std::size_t slot = 0;  ///< into Recording::bodies
    BodyState state;
};

struct Frame {
    double time = 0;
    double kinetic = 0;            ///< of all the scene's bodies
    std::vector<Sighting> bodies;  ///< those that are present, by slot
    std::vector<ContactForce> contacts;

    /// Null if that body is absent.
    [[nodiscard]] const BodyState* find(std::size_t slot) const;
};

/// The path of a body's centre of mass. There is a gap between its arcs where it was moved or
/// wrapped.
struct Track {
    std::size_t slot = 0;
    std::vector<Arc> arcs;
};

struct RecordedCollision {
    Collision collision;
    double time = 0;  ///< of the states, which for balls of real stiffness is a little later
    BodyState a;
    BodyState b;  ///< meaningless for a wall
};

/// A body's state just after its motion changed.
struct Change {
    double time = 0;
    Sighting body;
    bool is_leap = false;  ///< an action or a source put it there
};

/// What is worth finding again among thousands of impacts: a body that dropped, or an action.
struct Milestone {
    double time = 0;
    std::variant<Collision, Action> what;
};

struct EnergySample {
    double time = 0;
    double kinetic = 0;
};

/// As much of a run as one picture needs.
struct Recording {
    std::vector<BodyIndex> bodies;  ///< those drawn, ascending; a place in it is called a slot
    std::vector<Frame> frames;      ///< at least one; the first is the start and the last the end
    std::vector<Track> tracks;
    std::vector<RecordedCollision> collisions;
    std::vector<Change> changes;
    std::vector<Milestone> milestones;
    std::vector<EnergySample> energies;  ///< on both sides of each impact and action, or empty
    bool has_every_turn = false;         ///< no change is missing
    std::vector<std::string> notes;      ///< one for each thing that was thinned or left out

    /// The slot of a body, if it is drawn.
    [[nodiscard]] std::optional<std::size_t> slot_of(BodyIndex body) const;
};

/// The first time at which a body is in different places in two runs.
struct Divergence {
    double time = 0;
    std::string id;
    Vec3 first;
    Vec3 second;
};

/// A second run, to be drawn over the first. Its slots are those of the first's recording.
struct Overlay {
    std::string name;
    std::vector<Frame> frames;
    std::vector<Track> tracks;
    std::vector<Change> changes;
    std::optional<Divergence> divergence;
};

/// The centre of mass of a body in this state.
[[nodiscard]] Vec3 center_of(const BodyKind& kind, const BodyState& state);

/// The place of a body in an ascending list.
[[nodiscard]] std::optional<std::size_t> place_among(const std::vector<BodyIndex>& ascending,
                                                     BodyIndex body);

}  // namespace carom::render
