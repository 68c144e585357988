#pragma once

#include "carom/engine/step/islands/sleep.hpp"
#include "carom/engine/step/stepper.hpp"

namespace carom::step {

/// The periodic interference test of simple game engines. At each step it finds what overlaps,
/// resolves the clusters that are also approaching, pushes them apart, and moves. It sees impacts
/// late and lets fast bodies tunnel, and is there to compare with.
class ClassicStepper final : public Stepper {
public:
    void reset(const Scene& scene, Observer* observer) override;

private:
    void begin_step() override;
    void end_step() override;
    [[nodiscard]] bool is_at_rest() const override { return at_rest_; }
    [[nodiscard]] std::span<const BodyIndex> awake_bodies() const override { return awake_; }
    void disturb(BodyIndex index) override;

    [[nodiscard]] bool overlaps(Pair& pair) const;
    void find_overlaps();
    void resolve_cluster(BodyIndex seed);
    void push_apart();
    void come_to_rest();
    void stop(BodyIndex index, Role role);

    Sleep sleep_;
    std::vector<BodyIndex> awake_;
    std::vector<PairIndex> overlapping_;
    std::vector<BodyIndex> cluster_;
    std::vector<Touching> touching_;
    std::uint64_t search_ = 0;
    bool at_rest_ = false;
};

}  // namespace carom::step
