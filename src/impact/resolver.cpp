#include "carom/impact/resolver.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "carom/impact/cushion_contacts.hpp"
#include "carom/impact/friction_impulses.hpp"
#include "carom/impact/hertz.hpp"
#include "carom/impact/normal_impulses.hpp"
#include "carom/impact/separation.hpp"
#include "carom/impact/wedges.hpp"

namespace carom {
namespace {

constexpr std::uint32_t least_default_rounds = 1000;
constexpr std::uint32_t default_rounds_per_contact = 10;

/// By default the cap also falls once each contact has been looked at this often, on average. An
/// elastic pulse looks at each a few times however far it goes; only a collapse gets here.
constexpr std::uint64_t default_visits_per_contact = 1000;

/// The speed of a body's fastest point that can matter to a closing speed.
double largest_speed(const Cluster& cluster, bool balls_only) {
    double most = 0;
    for (const ImpactBody& body : cluster.bodies)
        most = std::max(most, length_squared(body.velocity));
    for (const ImpactContact& contact : cluster.contacts) {
        most = std::max(most, length_squared(contact.surface_velocity));
        if (balls_only) continue;
        most = std::max(most, length_squared(cross(cluster.bodies[contact.a].spin, contact.arm_a)));
        if (contact.b == immovable) continue;
        most = std::max(most, length_squared(cross(cluster.bodies[contact.b].spin, contact.arm_b)));
    }
    return std::sqrt(most);
}

}  // namespace

/// One impact, round by round. Only contacts next to the last round's impulses can have begun to
/// close, so a round costs in proportion to the front of the pulse, not to the cluster.
class ImpactResolver::Rounds {
public:
    ImpactOutcome resolve(Cluster& cluster, const ImpactRules& rules) {
        begin(cluster, rules);
        for (ImpactContact& contact : cluster.contacts) {
            contact.impulse = contact.approach_speed = 0;
            contact.total_impulse = {};
        }
        outcome_ = {.closing_speed = closing_speed_};
        wait_all();
        if (!any_waiting_is_closing()) return outcome_;

        if (wedges_.find_and_lock(system_, on_cloth_)) absorb_forbidden_motion();
        run_rounds(rules);
        if (!system_.locks().empty()) finish_locks();
        const double rounding = closing_threshold * largest_speed_;
        for (ImpactBody& body : cluster.bodies) {
            if (length_squared(body.velocity) < rounding * rounding) body.velocity = {};
        }
        return outcome_;
    }

    std::optional<double> separate(Cluster& cluster, const ImpactRules& rules) {
        begin(cluster, rules);
        if (on_cloth_) system_.confine_to_cloth();
        return separation_.apply(system_, normal_, closing_speed_);
    }

private:
    void begin(Cluster& cluster, const ImpactRules& rules) {
        system_.attach(cluster, rules.balls_only);
        table_ = rules.table;
        on_cloth_ = rules.holds_balls_on_cloth();
        largest_speed_ = largest_speed(cluster, rules.balls_only);
        closing_speed_ = std::max(closing_threshold * largest_speed_, rules.closing_floor);
    }

    void run_rounds(const ImpactRules& rules) {
        const std::uint32_t cap = rules.max_iterations.value_or(
            std::max(least_default_rounds, default_rounds_per_contact * system_.size()));
        const bool lone = system_.size() == 1;
        std::uint64_t visits = 0;
        const std::uint64_t earlier_work = normal_.iterative_work();
        const auto is_spent = [&] {
            const std::uint64_t contacts = system_.size();
            return (!rules.max_iterations && visits >= default_visits_per_contact * contacts) ||
                   (rules.steps_per_contact &&
                    normal_.iterative_work() - earlier_work >= *rules.steps_per_contact * contacts);
        };
        is_waiting_.assign(system_.size(), 1);
        while (any_waiting_is_closing()) {
            if (outcome_.rounds >= cap || is_spent()) {
                outcome_.capped = true;
                if (!rules.cap_leaves_closing) stop_all_closing();
                return;
            }
            visits += waiting_.size();
            round_.swap(waiting_);
            waiting_.clear();
            switch (lone ? ImpactLaw::sequential : rules.law) {  // all agree on a lone pair
                case ImpactLaw::sequential: sequential_round(); break;
                case ImpactLaw::simultaneous: simultaneous_round(); break;
                case ImpactLaw::hertz:
                    outcome_.rounds += hertz_rounds(cap - outcome_.rounds) - 1;
                    break;
            }
            ++outcome_.rounds;
        }
    }

    /// A velocity that a lock forbids would go to and fro in it without end. It stops at once, as
    /// the cap would stop it.
    void absorb_forbidden_motion() {
        wait_all();
        const double least = std::max(closing_speed_, wedge_tolerance * largest_speed_);
        for (const Lock& lock : system_.locks()) {
            for (const std::uint32_t contact : lock.contacts) {
                const double speed = system_.closing_speed(contact);
                outcome_.capped = outcome_.capped || speed > least;
                if (speed > least) contact_at(contact).approach_speed = speed;
            }
        }
        system_.select_all_locks();
        outcome_.lost += system_.enforce_locks();
        finish_group({});
    }

    /// A wedge that is not quite straight leaves its redundant contacts closing a little.
    void finish_locks() {
        system_.select_all_locks();
        book_reactions({});
        for (const std::uint32_t contact : loaded_)
            outcome_.closing_speed =
                std::max(outcome_.closing_speed, system_.closing_speed(contact));
    }

    void wait_all() {
        waiting_.clear();
        for (std::uint32_t contact = 0; contact < system_.size(); ++contact) {
            if (!system_.is_wedged(contact)) waiting_.push_back(contact);
        }
    }

    void wait_around(ContactGroup group) {
        system_.begin_search();
        for (const std::uint32_t contact : group) {
            system_.for_each_adjacent(contact, [&](std::uint32_t other) {
                if (std::exchange(is_waiting_[other], 1) == 0) waiting_.push_back(other);
            });
        }
    }

    [[nodiscard]] ImpactContact& contact_at(std::uint32_t contact) const {
        return system_.cluster().contacts[contact];
    }

    [[nodiscard]] bool is_closing(std::uint32_t contact) const {
        return system_.closing_speed(contact) >
               std::max(closing_speed_, contact_at(contact).closing_floor);
    }

    [[nodiscard]] bool any_waiting_is_closing() const {
        return std::any_of(waiting_.begin(), waiting_.end(),
                           [&](std::uint32_t contact) { return is_closing(contact); });
    }

    void measure_speeds(ContactGroup group) {
        speeds_.resize(group.size());
        impulses_.resize(group.size());
        slowing_.resize(group.size());
        for (std::size_t i = 0; i < group.size(); ++i) speeds_[i] = system_.closing_speed(group[i]);
    }

    void keep_on_cloth(std::uint32_t contact) {
        std::vector<ImpactBody>& bodies = system_.cluster().bodies;
        outcome_.lost += drop_vertical_velocity(bodies[contact_at(contact).a]);
        if (contact_at(contact).b != immovable)
            outcome_.lost += drop_vertical_velocity(bodies[contact_at(contact).b]);
    }

    /// Turns the impulses that just stop a group, p, into p + s e p. As p leaves its own contacts
    /// at rest, the energy changes by (s^2 (e p).A(e p) - p.Ap) / 2: with one restitution s = 1
    /// loses energy or keeps it, but with several it may gain, and then s is lowered until it does
    /// not. The two terms are the impulses of compression and of restitution, each times its mean
    /// speed.
    void add_rebound(ContactGroup group) {
        double stopping = impulses_[0] * speeds_[0];
        if (group.size() > 1) {
            // At the true minimum p.Ap = p.speeds. Restoring that removes the solver's error from
            // the energy, however badly the masses are matched.
            system_.multiply(group, impulses_, slowing_);
            stopping = sum_of_products(impulses_, slowing_);
            if (!(stopping > 0)) return;
            const double correction = sum_of_products(impulses_, speeds_) / stopping;
            for (double& impulse : impulses_) impulse *= correction;
            stopping *= correction * correction;
        }
        wanted_.resize(group.size());
        const auto restitution_of = [&](std::size_t i) {
            return contact_at(group[i]).material.restitution_at(speeds_[i]);
        };
        const double first = restitution_of(0);
        bool mixed = false;
        for (std::size_t i = 0; i < group.size(); ++i) {
            const double restitution = restitution_of(i);
            mixed = mixed || restitution != first;
            wanted_[i] = restitution * impulses_[i];
        }
        double scale = 1;
        double rebounding = square(first) * stopping;
        if (mixed) {
            system_.multiply(group, wanted_, slowing_);
            rebounding = sum_of_products(wanted_, slowing_);
            if (rebounding > stopping) scale = std::sqrt(stopping / rebounding);
        }
        outcome_.lost += std::max(stopping - rebounding, 0.0) / 2;
        for (std::size_t i = 0; i < group.size(); ++i) impulses_[i] += scale * wanted_[i];
    }

    void solve_normal(ContactGroup group) {
        measure_speeds(group);
        if (!normal_.solve(system_, group, speeds_, closing_speed_, impulses_))
            outcome_.cut_short = true;
    }

    void apply_normal(ContactGroup group) {
        for (std::size_t i = 0; i < group.size(); ++i)
            system_.push(group[i], impulses_[i], speeds_[i]);
        system_.enforce_locks();
    }

    /// Resolves closing contacts that are linked by their bodies.
    void bounce(ContactGroup group) {
        system_.select_locks(group);
        solve_normal(group);
        add_rebound(group);
        apply_normal(group);
        finish_group(group);
        wait_around(group);
    }

    /// Books what the selected locks have carried. It lists the group and then their contacts in
    /// `loaded_`, and extends `impulses_` to match.
    void book_reactions(ContactGroup group) {
        loaded_.assign(group.begin(), group.end());
        impulses_.resize(group.size());
        for (const std::uint32_t index : system_.selected_locks()) {
            Lock& lock = system_.locks()[index];
            const std::span<const double> shares = wedges_.share_reactions(lock);
            for (std::size_t i = 0; i < shares.size(); ++i) {
                const std::uint32_t contact = lock.contacts[i];
                system_.book(contact, shares[i], contact_at(contact).approach_speed);
                loaded_.push_back(contact);
                impulses_.push_back(shares[i]);
            }
        }
    }

    /// What follows a group's normal `impulses_`: friction, in the locks too, and the cloth.
    void finish_group(ContactGroup group) {
        if (!system_.selected_locks().empty()) {
            book_reactions(group);
            group = loaded_;
        }
        const FrictionImpulses::Outcome friction =
            friction_.apply(system_, group, impulses_, closing_speed_);
        outcome_.lost += friction.lost;
        if (!friction.converged) outcome_.cut_short = true;
        if (!on_cloth_) return;
        for (const std::uint32_t contact : group) keep_on_cloth(contact);
    }

    /// `cushions` are one or two of a ball's contacts.
    void bounce_off(ContactGroup cushions) {
        outcome_.lost += resolve_cushions(*table_, system_, cushions, closing_speed_);
        system_.select_locks(cushions);
        outcome_.lost += system_.enforce_locks();
        wait_around(cushions);
    }

    [[nodiscard]] bool is_closing_cushion(std::uint32_t contact) const {
        return contact_at(contact).cushion && !system_.is_wedged(contact) && is_closing(contact);
    }

    void bounce_off_cushions() {
        if (table_ == nullptr) return;
        for (std::uint32_t cushion = 0; cushion < system_.size(); ++cushion) {
            if (!is_closing_cushion(cushion)) continue;
            const std::uint32_t ball = contact_at(cushion).a;
            const ContactGroup others = system_.contacts_of(ball);
            const auto second =
                std::find_if(others.begin(), others.end(), [&](std::uint32_t other) {
                    return other > cushion && contact_at(other).a == ball &&
                           is_closing_cushion(other);
                });
            if (second == others.end()) {
                bounce_off({&cushion, 1});
            } else {
                bounce_off(std::array{cushion, *second});
            }
        }
    }

    void sequential_round() {
        for (const std::uint32_t& contact : round_) {
            if (is_closing(contact)) {
                if (contact_at(contact).cushion) {
                    bounce_off({&contact, 1});
                } else {
                    bounce({&contact, 1});
                }
            }
            is_waiting_[contact] = 0;
            // Friction on a body that is not a ball, or the cloth, can turn it back at once.
            if (is_closing(contact)) wait_around({&contact, 1});
        }
    }

    /// Closing contacts that share no body do not affect each other, so each linked group is solved
    /// alone.
    void simultaneous_round() {
        is_unsolved_.resize(system_.size());
        for (const std::uint32_t contact : round_) {
            is_waiting_[contact] = 0;
            is_unsolved_[contact] = !contact_at(contact).cushion && is_closing(contact) ? 1 : 0;
        }
        for (const std::uint32_t seed : round_) {
            if (std::exchange(is_unsolved_[seed], 0) == 0) continue;
            group_.assign(1, seed);
            system_.begin_search();
            for (std::size_t next = 0; next < group_.size(); ++next) {
                system_.for_each_adjacent(group_[next], [&](std::uint32_t other) {
                    if (std::exchange(is_unsolved_[other], 0) != 0) group_.push_back(other);
                });
            }
            bounce(group_);
        }
        bounce_off_cushions();
    }

    /// Returns how many rounds that counts as: all that are `left`, if it did not finish.
    std::uint32_t hertz_rounds(std::uint32_t left) {
        system_.select_all_locks();
        const HertzOutcome outcome = hertz_.resolve(system_, closing_speed_, left, on_cloth_);
        outcome_.lost += outcome.lost;
        wait_all();
        if (!outcome.finished) return left;
        if (!system_.locks().empty()) finish_group({});
        bounce_off_cushions();
        return std::max(outcome.rounds, 1U);
    }

    /// The cap: all contacts together, with no rebound. Only a near jam is left closing by more
    /// than rounding.
    void stop_all_closing() {
        if (on_cloth_) system_.confine_to_cloth();
        wait_all();
        system_.select_all_locks();
        solve_normal(waiting_);
        apply_normal(waiting_);
        outcome_.lost += sum_of_products(impulses_, speeds_) / 2;
        measure_speeds(waiting_);
        outcome_.lost += sum_of_products(impulses_, speeds_) / 2;
        outcome_.closing_speed =
            std::max(closing_speed_, *std::max_element(speeds_.begin(), speeds_.end()));
    }

    ContactSystem system_;
    NormalImpulses normal_;
    FrictionImpulses friction_;
    HertzLaw hertz_;
    Wedges wedges_;
    Separation separation_;
    const Table* table_ = nullptr;
    bool on_cloth_ = false;
    double largest_speed_ = 0;  ///< before the impact
    double closing_speed_ = 0;  ///< a contact faster than this is closing
    ImpactOutcome outcome_;

    std::vector<std::uint32_t> round_;    ///< the contacts that this round looks at
    std::vector<std::uint32_t> waiting_;  ///< those that the next will
    std::vector<std::uint32_t> group_;
    std::vector<std::uint32_t> loaded_;
    std::vector<char> is_waiting_;
    std::vector<char> is_unsolved_;

    // One entry for each contact of the group in hand.
    std::vector<double> speeds_;
    std::vector<double> wanted_;
    std::vector<double> impulses_;
    std::vector<double> slowing_;
};

ImpactResolver::ImpactResolver() : rounds_(std::make_unique<Rounds>()) {}
ImpactResolver::ImpactResolver(ImpactResolver&&) noexcept = default;
ImpactResolver& ImpactResolver::operator=(ImpactResolver&&) noexcept = default;
ImpactResolver::~ImpactResolver() = default;

ImpactOutcome ImpactResolver::resolve(Cluster& cluster, const ImpactRules& rules) {
    ImpactOutcome outcome = rounds_->resolve(cluster, rules);
    if (std::any_of(cluster.contacts.begin(), cluster.contacts.end(),
                    [](const ImpactContact& contact) { return contact.least_separation > 0; })) {
        const double change = separate(cluster, rules).value_or(0);
        outcome.energy_added = std::max(0.0, change);
        outcome.lost += std::max(0.0, -change);
    }
    outcome.work = surface_work(cluster);
    return outcome;
}

std::optional<double> ImpactResolver::separate(Cluster& cluster, const ImpactRules& rules) {
    return rounds_->separate(cluster, rules);
}

}  // namespace carom
