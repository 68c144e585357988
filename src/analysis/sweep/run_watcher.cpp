#include "carom/analysis/sweep/run_watcher.hpp"

#include "carom/io/scenario/expect_mismatches.hpp"

namespace carom {

void CollisionPicker::reset() {
    rows_ = 0;
    for (auto& [row, collision] : picked_) collision.reset();
}

void CollisionPicker::on_impact(std::span<const Collision> collisions, const Snapshot& /*state*/) {
    for (auto& [row, collision] : picked_) {
        if (row == last && !collisions.empty()) collision = collisions.back();
        if (row >= rows_ && row - rows_ < collisions.size()) collision = collisions[row - rows_];
    }
    rows_ += collisions.size();
}

std::span<Observer* const> RunWatcher::watch(const Scenario& scenario, const Scene& scene) {
    observers_.clear();
    list_.picker.reset();
    expectation_.reset();
    if (list_.picker.wants_any()) observers_.push_back(&list_.picker);
    if (list_.log) observers_.push_back(&*list_.log);
    if (list_.checks_expect && scenario.expect) {
        std::vector<Problem> problems = mismatches(*scenario.expect, scene);
        if (!problems.empty()) throw InputError(std::move(problems));
        const double tolerance = scenario.expect->tolerance.value_or(default_tolerance);
        observers_.push_back(
            &expectation_.emplace(*scenario.expect, scene, Tolerance{tolerance, tolerance}));
    }
    return observers_;
}

}  // namespace carom
