#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "carom/engine/observer.hpp"

namespace carom {

/// Several observers as one. Each hears only what it asked for.
class ObserverList : public Observer {
public:
    explicit ObserverList(std::span<Observer* const> observers) {
        for (Observer* observer : observers) add(*observer);
    }

    void add(Observer& observer) {
        const Interests wants = observer.interests();
        members_.push_back({&observer, wants});
        all_.frames |= wants.frames;
        all_.impacts |= wants.impacts;
        all_.motion_changes |= wants.motion_changes;
        all_.ball_orientations |= wants.ball_orientations;
        all_.contact_forces |= wants.contact_forces;
        all_.loads |= wants.loads;
    }

    [[nodiscard]] bool is_empty() const { return members_.empty(); }

    [[nodiscard]] Interests interests() const override { return all_; }

    void on_start(const Snapshot& state) override {
        for (const Member& member : members_) member.observer->on_start(state);
    }
    void on_frame(const Snapshot& state) override {
        for (const Member& member : members_) {
            if (member.wants.frames) member.observer->on_frame(state);
        }
    }
    [[nodiscard]] double next_moment() const override {
        double next = infinity;
        for (const Member& member : members_) next = std::min(next, member.observer->next_moment());
        return next;
    }
    void on_moment(const Snapshot& state) override {
        for (const Member& member : members_) {
            if (member.observer->next_moment() <= state.time()) member.observer->on_moment(state);
        }
    }
    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override {
        for (const Member& member : members_) {
            if (member.wants.impacts) member.observer->on_impact(collisions, state);
        }
    }
    void on_action(const Action& action, const Snapshot& state) override {
        for (const Member& member : members_) member.observer->on_action(action, state);
    }
    void on_motion_change(BodyIndex body, const Snapshot& state) override {
        for (const Member& member : members_) {
            if (member.wants.motion_changes) member.observer->on_motion_change(body, state);
        }
    }
    void on_entry(BodyIndex body, const Snapshot& state) override {
        for (const Member& member : members_) member.observer->on_entry(body, state);
    }
    void on_end(const Summary& summary, const Snapshot& state) override {
        for (const Member& member : members_) member.observer->on_end(summary, state);
    }

private:
    struct Member {
        Observer* observer;
        Interests wants;
    };

    std::vector<Member> members_;
    Interests all_;
};

}  // namespace carom
