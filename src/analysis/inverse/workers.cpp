#include "carom/analysis/inverse/workers.hpp"

#include "carom/model/build.hpp"

namespace carom::inversion {

Scene* Runner::build(const ParametricScenario& scenario, std::span<const double> values) {
    workers_.count_run(*this);
    if (changes_owner_ != &scenario) {
        changes_owner_ = &scenario;
        changes_.clear();
        for (const Unknown& unknown : scenario.unknowns()) changes_.push_back(unknown.change);
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
        changes_[index].value = {values[index]};
    }
    try {
        build_scene(variant_.make(scenario.base(), {std::span(changes_).first(values.size())}),
                    scene_);
        return &scene_;
    } catch (const InputError&) {
        return nullptr;
    }
}

bool Runner::simulate(Observer& observer) {
    Observer* const observers = &observer;
    try {
        simulation_.run(scene_, {&observers, 1});
        return true;
    } catch (const RunError&) {
        return false;
    }
}

void Runner::for_each(std::size_t count, const Task& task) {
    for (std::size_t index = 0; index < count; ++index) task(index, *this);
}

Workers::Workers(const Effort& effort) : progress_(effort.progress), pool_(effort.jobs) {
    for (int job = 0; job < pool_.size(); ++job) runners_.emplace_back(*this, effort.threads);
}

void Workers::for_each(std::size_t count, const Task& task) {
    pool_.run(count, [&](std::size_t index, int thread) { task(index, runners_[thread]); });
}

void Workers::count_run(const Runner& runner) {
    const std::uint64_t runs = ++runs_;
    if (progress_ && &runner == &runners_.front()) progress_(runs);
}

}  // namespace carom::inversion
