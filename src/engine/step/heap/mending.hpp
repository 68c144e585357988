#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/heap/packing.hpp"

namespace carom::step {

/// Lets a heap go on from step to step without being packed again. In most heaps a few bodies roll
/// or rock on a bulk that is still, and only their contacts need be found anew.
///
/// A contact is *stale* if its bodies may have moved too far for its points, or sunk too deep, by
/// the end of the next step, or if it has begun to bear. A body is *restless* if it has a stale
/// contact, or moves fast enough to gain one that it has not.
class Mending {
public:
    Mending(World& world, HeapState& heap, Packing& packing)
        : world_(world), heap_(heap), packing_(packing) {}

    /// The heap has been packed anew.
    void reset();

    /// At the end of a step, for each body. Threads may share this.
    void note_motion(std::uint32_t slot, const Body& body);

    /// Then finds what is stale. Returns whether mending that, after so many impacts, is worth it.
    bool find_stale(std::size_t impacts);

    /// Takes the stale contacts out of the solver, with their last forces, and lists them. The
    /// caller gives them back to their pairs.
    std::span<const std::uint32_t> withdraw(double substep);

    /// At the start of the next step, finds the contacts of the restless. Returns false if the heap
    /// must be packed again after all.
    bool renew(double now, double end, Account& account);

private:
    /// What is noted of a slot.
    struct Motion {
        Vec3 next_move;            ///< since the heap was packed, by the end of the next step
        double leeway = infinity;  ///< how far its contacts may move, besides its own turn
    };

    /// Flags of a slot.
    static constexpr std::uint8_t restless = 1;
    static constexpr std::uint8_t turned = 2;  ///< too far for any of its contacts

    void find_stale_in(Section& section);
    [[nodiscard]] bool find_near(std::uint32_t slot, double now, double end);

    World& world_;
    HeapState& heap_;
    Packing& packing_;

    std::vector<Motion> motions_;
    std::vector<std::uint8_t> flags_;
    std::vector<char> is_stale_;  ///< by contact
    std::vector<std::uint32_t> stale_;
    std::vector<NearPair> near_;
    std::size_t packed_contacts_ = 0;
};

}  // namespace carom::step
