#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/heap/driven_contacts.hpp"
#include "carom/engine/step/heap/history.hpp"
#include "carom/engine/step/heap/integrator.hpp"
#include "carom/engine/step/heap/mending.hpp"
#include "carom/engine/step/heap/packing.hpp"
#include "carom/engine/step/heap/pulses.hpp"

namespace carom::step {

/// Moves an island that is too wide or too busy for the direct solver, in substeps. Each substep
///
///   1. resolves the impacts that fall within it (Pulses),
///   2. makes one Gauss-Seidel pass over the contacts, warm-started from the last (ContactRows),
///   3. moves the bodies.
///
/// Contacts are speculative: one that is still open may close its gap and no more. For the same
/// work that is far stiffer than iterating over one long step, since the sag of a contact goes as
/// the square of the substep (Macklin and others 2019). It is of first order.
///
/// A whole interval is worked out at once and kept, so it can be read, or cut short, at any time.
class Heap {
public:
    Heap(World& world, ThreadPool& pool) : world_(world), pool_(pool) {}

    /// Takes settled bodies in free flight, and the pairs among them that may touch.
    void pack(std::span<const BodyIndex> bodies, std::span<const NearPair> near, Account& account);

    /// Works out an interval from `now`, and gives the bodies its chords. Returns when it ends,
    /// which is at `end` at the latest.
    double open(double now, double end);

    /// Settles the bodies at `now`, which may be early. Returns whether so few of them have
    /// stirred that the heap is worth mending.
    bool close(double now, Account& account);

    /// Makes such a heap ready for `open` in the next step. If that fails, it must be released.
    bool mend(double now, double end, Account& account);

    /// Gives the contacts back to their pairs, with their forces.
    void release(double now, Account& account);

    /// The rows of the log that are not yet taken, in order of time. Times count from the step.
    [[nodiscard]] std::span<const HeapRow> rows() const {
        return std::span(rows_).subspan(rows_taken_);
    }
    void take_rows(std::size_t count) { rows_taken_ += count; }

    /// The impacts and new contacts of the last interval.
    [[nodiscard]] std::size_t event_count() const { return event_count_; }

    // While an interval is open.
    [[nodiscard]] State state_at(const Body& body, double time) const;
    [[nodiscard]] double lost_by(double time) const;
    [[nodiscard]] double work_by(double time) const;
    [[nodiscard]] std::span<const Load> loads() const { return pending_.loads; }

    void add_contact_forces(std::vector<ContactForce>& forces);

private:
    /// The energy and the like that a substep books.
    struct Entry {
        double impact_loss = 0;
        double contact_loss = 0;  ///< the work of the contacts and of drag, against the bodies
        double impact_work = 0;   ///< of driven and thermal walls
        double contact_work = 0;  ///< likewise; `contact_loss` is net of it
        double virial = 0;
        std::uint64_t capped_impacts = 0;
    };

    template <class Work>
    void for_each_slot(const Work& work);

    [[nodiscard]] Twist outside_change(const Body& body) const;
    void load(std::uint32_t slot);
    void resolve_impacts(int substep);
    void end_substep(int substep);
    void record_loads(int substep);
    void set_chord(std::uint32_t slot);
    [[nodiscard]] State state_of(const Body& body, const History::Moment& moment,
                                 double elapsed) const;
    [[nodiscard]] double contact_loss_by(History::Instant instant) const;
    void unpack();
    void store_contacts(double now, Account& account);
    double store(const HeapContact& contact, double now);
    void pack_rows(Section& section);

    World& world_;
    ThreadPool& pool_;
    HeapState state_{world_.scene->dimensions()};
    Packing packing_{world_, pool_, state_};
    Mending mending_{world_, state_, packing_};
    DrivenContacts driven_{world_, state_};
    Pulses pulses_{world_, state_};
    Integrator integrator_{pool_, state_};
    History history_{world_.scene->dimensions()};

    int intervals_ = 0;  ///< opened since it was packed
    int stored_ = 0;     ///< how many of those the pairs know of
    double start_ = 0;
    double until_ = 0;
    int substeps_ = 1;
    double substep_ = 0;
    bool is_open_ = false;
    double recoverable_ = 0;
    double booked_virial_ = 0;
    std::size_t event_count_ = 0;

    std::vector<Entry> entries_;  ///< by substep
    Account pending_;
    std::vector<HeapRow> rows_;
    std::size_t rows_taken_ = 0;
    std::vector<std::uint32_t> arrivals_;

    // By slot.
    std::vector<Twist> kicks_;       ///< the change in a substep from all but contact
    std::vector<Vec3> first_spins_;  ///< at the start of the interval, and not whitened
    std::vector<std::uint64_t> colours_;
};

}  // namespace carom::step
