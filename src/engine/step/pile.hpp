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
    /// `undisturbed` says that the stride ran its length and nothing else could come near the
    /// piles.
    std::span<Collision> finish(bool undisturbed, Tally& tally);

    /// A quiet pile keeps its contacts, as they are packed, for some strides of the same length. If
    /// this says so, `plan` may be called without `gather`.
    [[nodiscard]] bool can_carry_on(double span) const {
        return carries_on_ && std::abs(span - span_) <= 1e-6 * span;
    }

    [[nodiscard]] std::size_t size() const { return bodies_.size(); }

private:
    static constexpr BodyIndex no_body = std::numeric_limits<BodyIndex>::max();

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
        double depth = 0;          ///< of its overlap
        double strain = 0;         ///< the same, as a share of what is tolerated
        double mass_ratio = 1;
        bool is_steady =
            false;  ///< its points were kept, so load and not motion has made the overlap
    };

    template <class Work>
    void for_each_section(const Work& work);
    template <class Work>
    void for_each_slot(const Work& work);

    void examine(Member& member) const;
    void adapt_effort(bool repaired);
    void find_longest_stride();
    void lay_out();
    [[nodiscard]] int substeps_for(double span) const;
    [[nodiscard]] Twist outside_change(const Body& body, const Response& response) const;
    void load(std::uint32_t slot);
    void build(Section& section);
    void run_substeps();
    void collect(Section& section);
    [[nodiscard]] bool is_quiet();
    double set_path(std::uint32_t slot);
    double rebound(const Pair& pair, Blow& blow);

    World& world_;
    ThreadPool& pool_;
    OverlapRepair repair_;
    Slabs slabs_;
    double longest_stride_ = infinity;
    double effort_ = 1;  ///< multiplies the substeps; it rises while contacts sink

    double mass_ratio_ = 1;  ///< the largest at any contact
    double mean_size_ = 0;
    double span_ = 0;
    int substeps_ = 1;
    int strides_ = 0;  ///< planned since the contacts were packed
    bool carries_on_ = false;
    bool is_grounded_ = false;
    Vec3 damping_;  ///< along gravity; its square is the share of that velocity lost in a quiet
                    ///< stride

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
    std::vector<Twist> moves_;            ///< since the contacts were packed
    std::vector<Twist> earlier_moves_;    ///< the same at the start of the stride
    std::vector<Twist> kicks_;            ///< the change in a substep from all but contact
    std::vector<double> leeways_;
    std::vector<std::uint64_t> colours_;
    std::vector<char> pushed_;
    std::vector<double> gains_;
};

}  // namespace carom::step
