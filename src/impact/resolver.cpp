#include "carom/impact/resolver.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "carom/impact/cushion.hpp"
#include "carom/impact/friction_impulses.hpp"
#include "carom/impact/hertz.hpp"
#include "carom/impact/normal_impulses.hpp"

namespace carom {
namespace {

constexpr std::uint32_t least_default_rounds = 1000;
constexpr std::uint32_t default_rounds_per_contact = 10;

/// Bodies are wedged if parting them at some speed would take one of them this many times that.
constexpr double wedge_leverage = 30;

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

double sum_of_products(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The nose and the cloth act on a ball together. This is their resultant impulse and angular
/// impulse, each against the ball's mean motion.
double cushion_loss(const ImpactBody& before, const ImpactBody& after) {
    const Vec3 impulse = (before.velocity - after.velocity) / before.inverse_mass;
    const Vec3 angular_impulse = (before.spin - after.spin) / before.inverse_inertia.z.z;
    return (dot(impulse, before.velocity + after.velocity) +
            dot(angular_impulse, before.spin + after.spin)) /
           2;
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
        lost_ = 0;
        const std::uint32_t cap = rules.max_iterations.value_or(
            std::max(least_default_rounds, default_rounds_per_contact * system_.size()));
        const bool lone = system_.size() == 1;

        ImpactOutcome outcome{.closing_speed = closing_speed_};
        is_waiting_.assign(system_.size(), 1);
        while (any_waiting_is_closing()) {
            if (outcome.rounds >= cap) {
                outcome.capped = true;
                if (!rules.cap_leaves_closing)
                    outcome.closing_speed = std::max(closing_speed_, stop_all_closing());
                break;
            }
            round_.swap(waiting_);
            waiting_.clear();
            if (rules.law == ImpactLaw::sequential || lone) {
                sequential_round();
            } else if (rules.law == ImpactLaw::simultaneous) {
                simultaneous_round();
            } else {
                outcome.rounds += hertz_rounds(cap - outcome.rounds) - 1;
            }
            ++outcome.rounds;
        }
        if (outcome.rounds > 0 || outcome.capped) {
            for (ImpactBody& body : cluster.bodies) {
                if (length_squared(body.velocity) < rounding_speed_ * rounding_speed_)
                    body.velocity = {};
            }
        }
        outcome.lost = lost_;
        return outcome;
    }

    std::optional<double> separate(Cluster& cluster, const ImpactRules& rules) {
        begin(cluster, rules);
        if (rules.table != nullptr) system_.confine_to_cloth();
        double least = 0;
        double shortfall = 0;
        measure_speeds(waiting_);
        wanted_.resize(speeds_.size());
        for (std::uint32_t contact = 0; contact < system_.size(); ++contact) {
            wanted_[contact] = speeds_[contact] + cluster.contacts[contact].least_separation;
            least = std::max(least, cluster.contacts[contact].least_separation);
            shortfall = std::max(shortfall, wanted_[contact]);
        }
        closing_speed_ = std::max(closing_speed_, closing_threshold * least);
        normal_.solve(system_, waiting_, wanted_, closing_speed_, impulses_);

        system_.multiply(waiting_, impulses_, slowing_);
        const double effort = sum_of_products(impulses_, slowing_);  // the sum of m dv^2
        if (least > 0 && is_wedged(least, shortfall, effort)) return std::nullopt;
        for (std::uint32_t contact = 0; contact < system_.size(); ++contact) {
            system_.push(contact, impulses_[contact], speeds_[contact]);
        }
        return effort / 2 - sum_of_products(impulses_, speeds_);
    }

private:
    /// Starts with every contact waiting.
    void begin(Cluster& cluster, const ImpactRules& rules) {
        system_.attach(cluster, rules.balls_only);
        table_ = rules.table;
        rounding_speed_ = closing_threshold * largest_speed(cluster, rules.balls_only);
        closing_speed_ = std::max(rounding_speed_, rules.closing_floor);
        wait_all();
    }

    void wait_all() {
        waiting_.resize(system_.size());
        std::iota(waiting_.begin(), waiting_.end(), 0);
    }

    void wait_around(std::uint32_t contact) {
        system_.for_each_adjacent(contact, [&](std::uint32_t other) {
            if (std::exchange(is_waiting_[other], 1) == 0) waiting_.push_back(other);
        });
    }

    [[nodiscard]] ImpactContact& contact_at(std::uint32_t contact) const {
        return system_.cluster().contacts[contact];
    }

    [[nodiscard]] bool is_closing(std::uint32_t contact) const {
        return system_.closing_speed(contact) > closing_speed_;
    }

    [[nodiscard]] bool any_waiting_is_closing() const {
        return std::any_of(waiting_.begin(), waiting_.end(),
                           [&](std::uint32_t contact) { return is_closing(contact); });
    }

    [[nodiscard]] bool is_wedged(double least, double shortfall, double effort) const {
        for (std::uint32_t contact = 0; contact < system_.size(); ++contact) {
            if (wanted_[contact] - slowing_[contact] > least / 2) return true;
        }
        double mass = 0;
        for (const ImpactBody& body : system_.cluster().bodies) mass += 1 / body.inverse_mass;
        // Along a row, the separations add up.
        const double modest = shortfall * (wedge_leverage + system_.size());
        return effort > mass * modest * modest;
    }

    void measure_speeds(ContactGroup group) {
        speeds_.resize(group.size());
        impulses_.resize(group.size());
        slowing_.resize(group.size());
        for (std::size_t i = 0; i < group.size(); ++i) speeds_[i] = system_.closing_speed(group[i]);
    }

    void keep_on_cloth(std::uint32_t contact) {
        std::vector<ImpactBody>& bodies = system_.cluster().bodies;
        lost_ += drop_vertical_velocity(bodies[contact_at(contact).a]);
        if (contact_at(contact).b != immovable)
            lost_ += drop_vertical_velocity(bodies[contact_at(contact).b]);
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
        bool mixed = false;
        for (std::size_t i = 0; i < group.size(); ++i) {
            const double restitution = contact_at(group[i]).material.restitution;
            mixed = mixed || restitution != contact_at(group[0]).material.restitution;
            wanted_[i] = restitution * impulses_[i];
        }
        double scale = 1;
        double rebounding = square(contact_at(group[0]).material.restitution) * stopping;
        if (mixed) {
            system_.multiply(group, wanted_, slowing_);
            rebounding = sum_of_products(wanted_, slowing_);
            if (rebounding > stopping) scale = std::sqrt(stopping / rebounding);
        }
        lost_ += std::max(stopping - rebounding, 0.0) / 2;
        for (std::size_t i = 0; i < group.size(); ++i) impulses_[i] += scale * wanted_[i];
    }

    /// Resolves closing contacts that are linked by their bodies.
    void bounce(ContactGroup group) {
        measure_speeds(group);
        normal_.solve(system_, group, speeds_, closing_speed_, impulses_);
        add_rebound(group);
        for (std::size_t i = 0; i < group.size(); ++i)
            system_.push(group[i], impulses_[i], speeds_[i]);
        lost_ += friction_.apply(system_, group, impulses_, closing_speed_);
        for (const std::uint32_t contact : group) {
            if (table_ != nullptr) keep_on_cloth(contact);
            wait_around(contact);
        }
    }

    /// The cushion models take one cushion at a time; `share` of the impulse is booked.
    void apply_cushion_model(std::uint32_t cushion, double share) {
        if (!is_closing(cushion)) return;
        ImpactContact& contact = contact_at(cushion);
        ImpactBody& ball = system_.cluster().bodies[contact.a];
        const double speed = system_.closing_speed(cushion);
        const Vec3 velocity = ball.velocity;
        const double impulse = bounce_off_cushion(*table_, length(contact.arm_a), contact.normal,
                                                  ball.velocity, ball.spin);
        contact.book(share * impulse / ball.inverse_mass, speed);
        contact.total_impulse += share / ball.inverse_mass * (velocity - ball.velocity);
        wait_around(cushion);
    }

    void bounce_off(std::uint32_t cushion) {
        const ImpactBody& ball = system_.cluster().bodies[contact_at(cushion).a];
        const ImpactBody before = ball;
        apply_cushion_model(cushion, 1);
        lost_ += cushion_loss(before, ball);
    }

    /// A ball that meets two cushions at once takes the mean of both orders. That keeps symmetry
    /// and, as energy is convex, gains none.
    void bounce_off_both(std::uint32_t first, std::uint32_t second) {
        ImpactBody& ball = system_.cluster().bodies[contact_at(first).a];
        const ImpactBody before = ball;
        ImpactBody other_way = ball;
        apply_cushion_model(first, 0.5);
        apply_cushion_model(second, 0.5);
        std::swap(ball, other_way);
        apply_cushion_model(second, 0.5);
        apply_cushion_model(first, 0.5);
        ball.velocity = (ball.velocity + other_way.velocity) / 2;
        ball.spin = (ball.spin + other_way.spin) / 2;
        lost_ += cushion_loss(before, ball);
    }

    void bounce_off_cushions() {
        if (table_ == nullptr) return;
        for (std::uint32_t cushion = 0; cushion < system_.size(); ++cushion) {
            if (!contact_at(cushion).cushion || !is_closing(cushion)) continue;
            const ContactGroup others = system_.contacts_of(contact_at(cushion).a);
            const auto second =
                std::find_if(others.begin(), others.end(), [&](std::uint32_t other) {
                    return other > cushion && contact_at(other).cushion && is_closing(other);
                });
            if (second == others.end()) {
                bounce_off(cushion);
            } else {
                bounce_off_both(cushion, *second);
            }
        }
    }

    void sequential_round() {
        for (const std::uint32_t& contact : round_) {
            if (is_closing(contact)) {
                if (contact_at(contact).cushion) {
                    bounce_off(contact);
                } else {
                    bounce({&contact, 1});
                }
            }
            is_waiting_[contact] = 0;
            // Friction on a body that is not a ball, or the cloth, can turn it back at once.
            if (is_closing(contact)) wait_around(contact);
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
        const HertzOutcome outcome =
            hertz_.resolve(system_.cluster(), closing_speed_, left, table_ != nullptr);
        lost_ += outcome.lost;
        wait_all();
        if (!outcome.finished) return left;
        bounce_off_cushions();
        return std::max(outcome.rounds, 1U);
    }

    /// The cap: all contacts together, with no rebound. Returns the fastest closing that is left,
    /// which is more than rounding only in a jam.
    double stop_all_closing() {
        if (table_ != nullptr) system_.confine_to_cloth();
        wait_all();
        measure_speeds(waiting_);
        normal_.solve(system_, waiting_, speeds_, closing_speed_, impulses_);
        for (const std::uint32_t contact : waiting_) {
            system_.push(contact, impulses_[contact], speeds_[contact]);
        }
        lost_ += sum_of_products(impulses_, speeds_) / 2;
        measure_speeds(waiting_);
        lost_ += sum_of_products(impulses_, speeds_) / 2;
        return *std::max_element(speeds_.begin(), speeds_.end());
    }

    ContactSystem system_;
    NormalImpulses normal_;
    FrictionImpulses friction_;
    HertzLaw hertz_;
    const Table* table_ = nullptr;
    double rounding_speed_ = 0;  ///< a body slower than this is at rest
    double closing_speed_ = 0;   ///< a contact faster than this is closing
    double lost_ = 0;

    std::vector<std::uint32_t> round_;    ///< the contacts that this round looks at
    std::vector<std::uint32_t> waiting_;  ///< those that the next will
    std::vector<std::uint32_t> group_;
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
