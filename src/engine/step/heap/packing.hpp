#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carom/engine/step/account.hpp"
#include "carom/engine/step/heap/contact_rows.hpp"
#include "carom/engine/step/heap/overlap_repair.hpp"
#include "carom/engine/step/heap/point_store.hpp"
#include "carom/engine/step/heap/slabs.hpp"

namespace carom::step {

/// Contacts that one thread solves: those within a slab or reaching into the next.
struct alignas(64) Section {
    std::uint32_t ground = 0;  ///< its own slot for fixed things
    std::vector<Link> links;
    std::unique_ptr<ContactRows> rows;
    std::vector<std::uint32_t> arrivals;  ///< contacts that may make an impact in the next substep
    std::vector<std::uint32_t> stale;     ///< see Mending
};

/// Makes a heap ready for its substeps: finds its contacts, repairs its overlaps, deals its bodies
/// into slots and its contacts into sections, and (in pacing.cpp) decides how finely to cut time.
class Packing {
public:
    Packing(World& world, ThreadPool& pool, HeapState& heap)
        : world_(world), pool_(pool), heap_(heap) {}

    void pack(std::span<const BodyIndex> bodies, std::span<const NearPair> near, Account& account);

    /// Adds contacts to a heap that is under way, and links them in the last section. Returns false
    /// if they need a repair or shorter substeps, which only packing gives.
    bool add(std::span<const NearPair> near, Account& account);

    /// Whether a settled body is slow enough for one interval of this length.
    [[nodiscard]] static bool can_follow(const Body& body, double span);

    /// The longest interval over which the contact points hold, and the longest substep.
    [[nodiscard]] double longest_interval() const { return longest_interval_; }
    [[nodiscard]] double longest_substep() const { return longest_substep_; }

    [[nodiscard]] double mean_size() const { return mean_size_; }

    /// Whether any of its contacts is made to take energy.
    [[nodiscard]] bool is_lossy() const { return is_lossy_; }

    /// The most energy that its springs can hold within the overlap tolerance.
    [[nodiscard]] double elastic_limit() const { return elastic_limit_; }

    /// What its bodies give up if each sinks by the overlap tolerance.
    [[nodiscard]] double sinking_energy() const { return sinking_energy_; }

    /// One for each slab, and the last for contacts that reach across slabs or came late.
    [[nodiscard]] std::span<Section> sections() { return {sections_.data(), slabs_.count() + 1}; }

    /// Sections of even slabs share no body, nor do those of odd ones.
    template <class Work>
    void for_each_section(const Work& work) {
        const std::uint32_t slabs = slabs_.count();
        if (slabs == 1) work(sections_[0]);
        for (const std::size_t parity : {0, 1})
            pool_.run(slabs / 2,
                      [&](std::size_t task, int) { work(sections_[2 * task + parity]); });
        work(sections_[slabs]);
    }

private:
    /// What is found out about a near pair, besides its contact.
    struct Finding {
        bool has_points = false;
        bool arrives = false;     ///< a point closes fast enough for an impact
        bool is_support = false;  ///< a rests on a fixed thing
        bool is_new = false;
        bool is_lossy = false;
        bool has_one_normal = true;
        bool is_driven = false;
        bool may_trip = false;  ///< it is between solids, and closes head on
        double depth = 0;       ///< of its overlap
        double strain = 0;      ///< the same, in overlap tolerances
        double sag = 0;         ///< as much of that as its load, and not its motion, may have made
        double slack = 0;       ///< see Link
        double caution = 0;     ///< likewise
        double mass_ratio = 1;  ///< if it matters
        double load = 0;        ///< its force times its size
    };

    [[nodiscard]] double usual_step() const;
    [[nodiscard]] double asked_substeps() const;
    void recall_effort(std::span<const BodyIndex> bodies);
    void deal_slots(std::span<const BodyIndex> bodies);
    void examine_all(std::span<const NearPair> near);
    void examine(std::size_t index, const NearPair& near);
    void smooth_joints(std::span<const NearPair> near);
    [[nodiscard]] double count_sagging(double strain) const;
    [[nodiscard]] double few_contacts() const;
    bool repair(std::span<const NearPair> near, Account& account);
    void deal_driven_slots();
    void deal_links();
    void link(std::size_t index, Section& section, Vec3 apart);
    [[nodiscard]] double substeps_to_set_down(double step) const;
    double adapt_effort(std::span<const BodyIndex> bodies, bool is_repaired, double least);
    void cut_time(std::span<const BodyIndex> bodies, bool is_repaired);

    World& world_;
    ThreadPool& pool_;
    HeapState& heap_;
    OverlapRepair repair_;
    Slabs slabs_;
    std::vector<Section> sections_;
    std::size_t first_contact_ = 0;   ///< of those that were last examined
    std::vector<Finding> findings_;   ///< of the same
    std::vector<PointStore> stores_;  ///< one for each task
    std::vector<std::uint32_t> slot_slabs_;
    std::vector<PairIndex> overlapping_;

    double effort_ = 1;
    double give_ = 0;  ///< how far a spring at that effort sinks for a unit of acceleration
    double sunk_ = 0;  ///< steady contacts that had sunk too far before repair
    double unsound_ = 0;
    std::size_t contact_count_ = 0;
    double mass_ratio_ = 1;  ///< the largest at any contact
    double mean_size_ = 0;
    double elastic_limit_ = 0;
    double sinking_energy_ = 0;
    bool is_lossy_ = false;
    double longest_interval_ = 0;
    double longest_substep_ = 0;
};

}  // namespace carom::step
