#include "carom/engine/teleport_check.hpp"

#include <algorithm>

#include "carom/model/contact.hpp"
#include "carom/model/problem.hpp"

namespace carom {

void TeleportCheck::note(const Action& action, const Solver& solver) {
    const Settings& settings = solver.scene().settings;
    const auto* set = std::get_if<actions::Set>(&action.what);
    if (set == nullptr || !set->position) return;
    if (!settings.continuous || settings.overlaps == OverlapPolicy::keep) return;
    before_.emplace(set->body, solver.body(set->body));
}

/// It costs only as much as the moved bodies have neighbours.
bool TeleportCheck::any_moved_body_overlaps(const Solver& solver) {
    return std::any_of(before_.begin(), before_.end(), [&](const auto& moved) {
        const BodyIndex body = moved.first;
        const std::vector<BodyIndex> others = solver.bodies_near(body);
        inspector_->move(body, solver.body(body));
        for (const BodyIndex other : others) inspector_->move(other, solver.body(other));
        return inspector_->find_overlap_of(body, others, {0, typed_overlap}).has_value();
    });
}

void TeleportCheck::require_room(const Solver& solver) {
    if (before_.empty()) return;
    if (!inspector_) inspector_.emplace(solver.scene());
    inspector_->move_walls(solver.time());
    if (any_moved_body_overlaps(solver)) {
        for (const BodyIndex body : inspector_->bodies()) inspector_->move(body, solver.body(body));
        for (const BodyIndex body : solver.present()) inspector_->move(body, solver.body(body));
        for (const auto& [body, state] : before_) inspector_->move(body, state);
        const double depth_before = inspector_->find_overlap({}).value_or(Inspector::Fault{}).depth;
        for (const auto& [body, state] : before_) inspector_->move(body, solver.body(body));
        if (const auto fault = inspector_->find_overlap({depth_before, typed_overlap})) {
            throw RunError("after the set action at t = " + number_text(solver.time()) + ", " +
                           fault->description + " by " + number_text(fault->depth));
        }
    }
    before_.clear();
}

}  // namespace carom
