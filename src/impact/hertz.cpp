#include "carom/impact/hertz.hpp"

#include <algorithm>
#include <vector>

#include "carom/math/constants.hpp"
#include "carom/math/portable.hpp"

// Each contact is a spring with F = k d^1.5 at depth d, and k the root of its reduced radius. The
// scale of k sets only how long the impact takes, so time and depth here have no units of their
// own.
//
// The force splits in two. The part e^2 F is elastic and takes leapfrog steps. The rest acts only
// against closing, as friction acts only against slip; both are given as impulses that go no
// further than stopping what they oppose, so they neither chatter nor add energy. All contacts are
// updated from the same velocities, which keeps symmetry.
namespace carom {

class HertzLaw::Integrator {
public:
    HertzOutcome resolve(ContactSystem& system, double closing_speed, std::uint32_t max_rounds,
                         bool on_cloth) {
        system_ = &system;
        Cluster& cluster = system.cluster();
        begin(cluster, closing_speed);
        HertzOutcome outcome = integrate(max_rounds);
        outcome.lost = apply_to(cluster, outcome.finished, on_cloth);
        return outcome;
    }

private:
    /// A ball's change of motion so far. Keeping changes apart from the starting velocities saves
    /// their digits when a fast cluster collides softly. The last one stands for all that is fixed.
    struct Ball {
        Vec3 velocity;
        Vec3 spin;
        double inverse_mass = 0;
        double inverse_inertia = 0;
        int loaded = 0;  ///< its contacts that carry a force in this step
    };

    struct Spring {
        ImpactContact* contact;
        std::uint32_t a;
        std::uint32_t b;
        Vec3 normal;
        Vec3 start_velocity;  ///< of a's surface relative to b's
        double start_speed;   ///< its part along the normal
        double stiffness;
        double elastic_share;  ///< e^2
        double mobility;       ///< the change of closing speed for a unit impulse
        double slip_mobility;

        double depth = 0;
        double speed = 0;  ///< of closing
        double first_speed = 0;
        std::uint32_t compressions = 0;
        double impulse = 0;
        Vec3 friction_impulse;

        [[nodiscard]] Vec3 total_impulse() const { return impulse * normal + friction_impulse; }
    };

    /// A spring that carries a force in this step, and its impulses.
    struct Load {
        Spring* spring;
        double elastic;
        double lossy;
        Vec3 friction;
    };

    void begin(Cluster& cluster, double closing_speed) {
        closing_speed_ = closing_speed;
        balls_.clear();
        for (const ImpactBody& body : cluster.bodies) {
            balls_.push_back(
                {.inverse_mass = body.inverse_mass, .inverse_inertia = body.inverse_inertia.z.z});
        }
        balls_.emplace_back();

        springs_.clear();
        lossy_ = rough_ = false;
        for (std::uint32_t index = 0; index < system_->size(); ++index) {
            ImpactContact& contact = cluster.contacts[index];
            if (contact.cushion || system_->is_wedged(index)) continue;
            const std::uint32_t b = contact.b == immovable ? balls_.size() - 1 : contact.b;
            const Vec3 velocity = contact_velocity(cluster, contact);
            const double mobility = balls_[contact.a].inverse_mass + balls_[b].inverse_mass;
            const double turning =
                balls_[contact.a].inverse_inertia * length_squared(contact.arm_a) +
                balls_[b].inverse_inertia * length_squared(contact.arm_b);
            springs_.push_back(
                {&contact, contact.a, b, contact.normal, velocity, dot(velocity, contact.normal),
                 std::sqrt(contact.reduced_radius),
                 square(contact.material.restitution_at(dot(velocity, contact.normal))), mobility,
                 mobility + turning});
            lossy_ = lossy_ || contact.material.restitution < 1;
            rough_ = rough_ || contact.material.friction.acts();
        }
    }

    HertzOutcome integrate(std::uint32_t max_rounds) {
        // The step, in radians of the fastest spring; an impact lasts about four. The fine one
        // gives speeds to about 1e-6, and the coarse one to about 1e-3. That is for crowds, and for
        // what outlasts any pulse: a row that is nearly jammed, whose slow squeeze it follows well.
        constexpr double fine = 1.0 / 200;
        constexpr double coarse = 1.0 / 12;
        constexpr std::size_t crowd = 256;
        constexpr double radians_per_round = 16;
        const double most_fine_radians =
            radians_per_round * (2 + static_cast<double>(springs_.size()) / 4);
        double resolution = springs_.size() <= crowd ? fine : coarse;

        // A contact in such a row may never open, so rounds are also counted by the time they take.
        constexpr std::uint64_t most_spring_steps = 2'000'000'000;
        const std::uint64_t most_steps = most_spring_steps / (springs_.size() + 1);
        HertzOutcome outcome;
        double step = 0;
        double radians = 0;
        for (std::uint64_t steps = 0; measure(); ++steps) {
            if (outcome.rounds > max_rounds || radians >= max_rounds * radians_per_round ||
                steps >= most_steps)
                return {false, max_rounds};
            if (!pressed_) {
                skip_to_next_touch();
                step = resolution * first_time_scale();
            }
            outcome.rounds = std::max(outcome.rounds, drift(step));
            const double scale = time_scale(step / resolution);
            radians += resolution;
            if (radians > most_fine_radians) resolution = coarse;
            const double next = resolution * scale;
            kick((step + next) / 2);
            step = next;
        }
        return outcome;
    }

    [[nodiscard]] double speed_of(const Spring& spring) const {
        return spring.start_speed +
               dot(balls_[spring.a].velocity - balls_[spring.b].velocity, spring.normal);
    }

    /// Renews the closing speeds. False once nothing pushes and nothing closes.
    bool measure() {
        bool closing = false;
        pressed_ = false;
        for (Spring& spring : springs_) {
            spring.speed = speed_of(spring);
            const bool closes = spring.speed > closing_speed_;
            closing = closing || closes;
            pressed_ = pressed_ || (spring.depth > 0 && (spring.elastic_share > 0 || closes));
        }
        return closing || pressed_;
    }

    void skip_to_next_touch() {
        double wait = infinity;
        for (const Spring& spring : springs_) {
            if (spring.speed > closing_speed_) wait = std::min(wait, -spring.depth / spring.speed);
        }
        for (Spring& spring : springs_) {
            spring.depth += wait * spring.speed;
            if (spring.elastic_share > 0) spring.depth = std::min(spring.depth, 0.0);
        }
    }

    /// At depth d a spring has the frequency w, with w^2 = 1.5 k sqrt(d) times the mobility. This
    /// is w^4 / d.
    static double quickness(const Spring& spring) {
        return square(1.5 * spring.stiffness * spring.mobility);
    }

    /// The time t in which the quickest closing spring gets so deep that w t = 1.
    [[nodiscard]] double first_time_scale() const {
        double fastest = 0;
        for (const Spring& spring : springs_)
            fastest = std::max(fastest, quickness(spring) * spring.speed);
        return portable::pow(fastest, -0.2);
    }

    /// 1 / w of the quickest spring, at the depth that it may reach within the last time scale.
    [[nodiscard]] double time_scale(double last) const {
        constexpr double fastest_growth = 1.1;
        double fastest = 0;
        for (const Spring& spring : springs_) {
            const double travel = last * (spring.depth > 0 ? std::abs(spring.speed) : spring.speed);
            const double softening = spring.speed > 0 ? 1 : square(spring.elastic_share);
            fastest = std::max(fastest, softening * quickness(spring) * (spring.depth + travel));
        }
        return 1 / std::max(std::sqrt(std::sqrt(fastest)), 1 / (fastest_growth * last));
    }

    /// Returns the most compressions that a spring has begun.
    std::uint32_t drift(double step) {
        std::uint32_t most = 0;
        loads_.clear();
        for (Spring& spring : springs_) {
            const bool was_open = spring.depth <= 0;
            spring.depth += step * spring.speed;
            if (spring.depth <= 0) continue;
            if (was_open) ++spring.compressions;
            most = std::max(most, spring.compressions);
            loads_.push_back({&spring});

            // A contact that starts from rest has no one speed of approach; its highest stands in.
            if (spring.compressions == 1 && spring.start_speed <= closing_speed_) {
                spring.first_speed = std::max(spring.first_speed, spring.speed);
                spring.elastic_share =
                    square(spring.contact->material.restitution_at(spring.first_speed));
            }
        }
        return most;
    }

    void push(Spring& spring, double impulse) {
        balls_[spring.a].velocity -= balls_[spring.a].inverse_mass * impulse * spring.normal;
        balls_[spring.b].velocity += balls_[spring.b].inverse_mass * impulse * spring.normal;
        spring.impulse += impulse;
    }

    void kick(double duration) {
        for (Load& load : loads_) {
            Spring& spring = *load.spring;
            const double full =
                duration * spring.stiffness * spring.depth * std::sqrt(spring.depth);
            load.elastic = spring.elastic_share * full;
            load.lossy = full - load.elastic;
            push(spring, load.elastic);
        }
        system_->project(balls_);
        if (!lossy_ && !rough_) return;

        for (const Load& load : loads_)
            balls_[load.spring->a].loaded = balls_[load.spring->b].loaded = 0;
        for (const Load& load : loads_) {
            ++balls_[load.spring->a].loaded;
            ++balls_[load.spring->b].loaded;
        }
        balls_.back().loaded = 0;
        if (lossy_) solve_normal_loss();
        if (rough_) solve_friction();
    }

    /// Contacts that share a ball each stop only their share, or together they would overshoot.
    [[nodiscard]] int sharers(const Spring& spring) const {
        return std::max(balls_[spring.a].loaded, balls_[spring.b].loaded);
    }

    void solve_normal_loss() {
        for (Load& load : loads_) {
            const Spring& spring = *load.spring;
            const double stopping = speed_of(spring) / (spring.mobility * sharers(spring));
            load.lossy = std::clamp(stopping, 0.0, load.lossy);
        }
        for (const Load& load : loads_) push(*load.spring, load.lossy);
        system_->project(balls_);
    }

    void solve_friction() {
        for (Load& load : loads_) {
            const Spring& spring = *load.spring;
            const ImpactContact& contact = *spring.contact;
            const Ball& a = balls_[spring.a];
            const Ball& b = balls_[spring.b];
            const Vec3 change = (a.velocity + cross(a.spin, contact.arm_a)) -
                                (b.velocity + cross(b.spin, contact.arm_b));
            const Vec3 slip = tangential(spring.start_velocity + change, spring.normal);
            const double speed = length(slip);
            const double limit = contact.material.friction.at(speed) * (load.elastic + load.lossy);
            const double stopping = speed / (spring.slip_mobility * sharers(spring));
            load.friction = speed > 0 ? std::min(limit, stopping) / speed * slip : Vec3{};
        }
        for (const Load& load : loads_) {
            Spring& spring = *load.spring;
            Ball& a = balls_[spring.a];
            Ball& b = balls_[spring.b];
            a.velocity -= a.inverse_mass * load.friction;
            b.velocity += b.inverse_mass * load.friction;
            a.spin -= a.inverse_inertia * cross(spring.contact->arm_a, load.friction);
            b.spin += b.inverse_inertia * cross(spring.contact->arm_b, load.friction);
            spring.friction_impulse += load.friction;
        }
        system_->project(balls_);
    }

    /// The factor on all the impulses at which the energy is what it was at the start.
    ///
    /// Scaled by x they change the energy by x^2 K - x W, where K is the kinetic energy of the
    /// changes of motion alone and W their work against the starting velocities. So x = W / K.
    [[nodiscard]] double energy_keeping_factor() const {
        double work = 0;
        for (const Spring& spring : springs_) {
            work += spring.impulse * spring.start_speed +
                    dot(spring.friction_impulse, spring.start_velocity);
        }
        double kinetic = 0;
        for (const Ball& ball : balls_) {
            if (ball.inverse_mass > 0)
                kinetic += length_squared(ball.velocity) / ball.inverse_mass / 2;
            if (ball.inverse_inertia > 0)
                kinetic += length_squared(ball.spin) / ball.inverse_inertia / 2;
        }
        return kinetic > 0 ? std::max(work / kinetic, 0.0) : 1;
    }

    /// The factor takes out the integration's small error in energy, and leaves momentum alone.
    /// Returns the energy lost.
    double apply_to(Cluster& cluster, bool finished, bool on_cloth) {
        const bool lossless = finished && !lossy_ && !rough_;
        const double keeping = energy_keeping_factor();
        const double factor = lossless ? keeping : std::min(keeping, 1.0);
        if (system_->selected_locks().empty()) {
            for (std::size_t i = 0; i < cluster.bodies.size(); ++i) {
                cluster.bodies[i].velocity += factor * balls_[i].velocity;
                cluster.bodies[i].spin += factor * balls_[i].spin;
            }
        } else {
            // The same changes, by a way that shows what the locks have carried.
            for (const Spring& spring : springs_)
                apply_impulse(cluster, *spring.contact, factor * spring.total_impulse());
            system_->enforce_locks();
        }
        double lost = 0;
        for (const Spring& spring : springs_) {
            const Vec3 impulse = factor * spring.total_impulse();
            spring.contact->total_impulse += impulse;
            if (!lossless) {
                const Vec3 end_velocity = contact_velocity(cluster, *spring.contact);
                lost += dot(impulse, spring.start_velocity + end_velocity) / 2;
            }
            // What rounding alone presses together has carried nothing.
            if (spring.impulse * spring.mobility <= closing_speed_) continue;
            spring.contact->book(factor * spring.impulse,
                                 std::max(spring.start_speed, spring.first_speed));
        }
        if (on_cloth) {
            for (ImpactBody& ball : cluster.bodies) lost += drop_vertical_velocity(ball);
        }
        return lost;
    }

    ContactSystem* system_ = nullptr;
    std::vector<Ball> balls_;
    std::vector<Spring> springs_;
    std::vector<Load> loads_;
    double closing_speed_ = 0;
    bool lossy_ = false;    ///< some restitution is below 1
    bool rough_ = false;    ///< some contact has friction
    bool pressed_ = false;  ///< some spring pushes now
};

HertzLaw::HertzLaw() : integrator_(std::make_unique<Integrator>()) {}
HertzLaw::HertzLaw(HertzLaw&&) noexcept = default;
HertzLaw& HertzLaw::operator=(HertzLaw&&) noexcept = default;
HertzLaw::~HertzLaw() = default;

HertzOutcome HertzLaw::resolve(Cluster& cluster, double closing_speed, std::uint32_t max_rounds,
                               bool on_cloth) {
    ContactSystem system;
    system.attach(cluster, true);
    return resolve(system, closing_speed, max_rounds, on_cloth);
}

HertzOutcome HertzLaw::resolve(ContactSystem& system, double closing_speed,
                               std::uint32_t max_rounds, bool on_cloth) {
    return integrator_->resolve(system, closing_speed, max_rounds, on_cloth);
}

}  // namespace carom
