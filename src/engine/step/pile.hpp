#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/contact_rows.hpp"
#include "carom/engine/step/impacts.hpp"
#include "carom/engine/step/overlap_repair.hpp"
#include "carom/engine/step/slabs.hpp"
#include "carom/engine/step/survey.hpp"

namespace carom::step {

/// Moves all piles through a stride, in substeps of one Gauss-Seidel pass each.
///
/// Contacts are speculative: one that is still open may close its gap in a substep and no more, so
/// impacts need no times of their own. Each pass starts from the forces of the one before. For the
/// same work that is far stiffer than iterating over one long step, since the sag of a contact
/// goes as the square of the substep (Macklin and others 2019).
class Pile {
public:
    Pile(World& world, ThreadPool& pool) : world_(world), pool_(pool) {}

    void reset();

    /// Takes the bodies that are awake and in a pile, and repairs their overlaps.
    void gather(std::span<const NearPair> near, Tally& tally);

    /// The longest stride over which the contact points hold.
    [[nodiscard]] double longest_stride() const { return longest_stride_; }

    /// Sets the bodies on their paths.
    void plan(double span, Tally& tally);

    /// Once the bodies are settled: lets new contacts rebound, and returns their rows of the log.
    std::span<Collision> finish(Tally& tally);

private:
    /// A contact that first carried an impulse in this stride.
    struct Arrival {
        PairIndex pair;
        Blow blow;
    };

    /// Contacts that one thread solves: those within a slab or reaching into the next.
    struct alignas(64) Section {
        std::uint32_t ground = 0;  ///< its own slot for fixed things
        std::vector<Link> links;
        std::unique_ptr<ContactRows> rows;
        std::vector<Arrival> arrivals;
        double virial = 0;
    };

    /// A near pair as the stride finds it.
    struct Member {
        NearPair near;
        std::uint32_t points = 0;  ///< those that may close
        double depth = 0;
    };

    template <class Work>
    void for_each_section(const Work& work);
    template <class Work>
    void for_each_slot(const Work& work);

    void examine(Member& member) const;
    void adapt_effort(std::size_t overlapping);
    void find_longest_stride();
    void lay_out();
    [[nodiscard]] int substeps_for(double span) const;
    void load(std::uint32_t slot, double span, int substeps);
    void build(Section& section, double substep);
    void collect(Section& section, double substep);
    double set_path(std::uint32_t slot, double span);
    double rebound(const Pair& pair, Blow& blow);

    World& world_;
    ThreadPool& pool_;
    OverlapRepair repair_;
    Slabs slabs_;
    double longest_stride_ = infinity;
    double effort_ = 1;  ///< multiplies the substeps; it rises while contacts sink

    std::vector<BodyIndex> bodies_;
    std::vector<Member> members_;
    std::vector<PairIndex> overlapping_;
    std::vector<Section> sections_;  ///< one for each slab, and the last for contacts across slabs
    std::vector<Collision> rows_;

    std::size_t link_count_ = 0;
    std::vector<std::uint32_t> slots_;  ///< by body

    // By slot. Each slab's bodies are together, followed by the ground of its section.
    std::vector<BodyIndex> slot_bodies_;
    std::vector<Response> responses_;
    std::vector<Twist> velocities_;
    std::vector<Twist> last_velocities_;  ///< after the substep before
    std::vector<Twist> moves_;            ///< since the start of the stride
    std::vector<std::uint64_t> colours_;
    std::vector<char> pushed_;
    std::vector<double> gains_;
};

}  // namespace carom::step
