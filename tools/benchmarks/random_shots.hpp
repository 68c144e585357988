#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "carom/engine/simulation.hpp"
#include "carom/engine/verifier.hpp"
#include "carom/math/random.hpp"
#include "carom/model/build.hpp"
#include "carom/model/presets.hpp"

namespace carom::benchmark {

inline constexpr std::array all_presets{TablePreset::pool_7ft, TablePreset::pool_8ft,
                                        TablePreset::pool_9ft, TablePreset::snooker,
                                        TablePreset::carom};

/// Makes a seeded shot of one of the kinds that break simulators: a break, frozen balls, a ball on
/// or along a rail, a rattle in the jaws, or a crowded table. Speeds reach 12 m/s, with full spin,
/// and on a full table a raised cue makes them jumps.
class ShotMaker {
public:
    ShotMaker(TablePreset preset, std::uint64_t seed, TableModel model = TableModel::flat)
        : random_(seed, static_cast<std::uint64_t>(preset)),
          equipment_(equipment_of(preset, model)),
          table_(equipment_.table),
          radius_(equipment_.ball_radius) {
        scenario_.simulation.seed = seed;
        scenario_.simulation.sample_interval = 0.25;
        scenario_.table = {.preset = preset, .model = model};
        vary_models();
        switch (seed % 5) {
            case 0: break_off(); break;
            case 1: frozen_balls(); break;
            case 2: rail_shot(); break;
            case 3: jaw_rattle(); break;
            default: crowd();
        }
    }

    [[nodiscard]] const Scenario& scenario() const { return scenario_; }

private:
    bool one_in(std::uint64_t chances) { return random_.below(chances) == 0; }

    void vary_models() {
        if (one_in(10)) scenario_.table->cushion.model = CushionModel::compliant;
        if (one_in(20)) scenario_.table->cushion.model = CushionModel::mathavan;
        if (one_in(30)) scenario_.table->cushion.restitution = random_.uniform();
        if (one_in(10)) scenario_.defaults.friction = Friction{random_.uniform(0, 0.2)};
        if (one_in(20)) scenario_.simulation.impact = ImpactLaw::sequential;
        if (one_in(50)) scenario_.simulation.impact = ImpactLaw::hertz;
    }

    Vec3 anywhere() {
        const double x = random_.uniform(2 * radius_, table_.length - 2 * radius_);
        return {x, random_.uniform(2 * radius_, table_.width - 2 * radius_), 0};
    }

    /// Adds a ball if there is room for it. The first is the cue ball.
    bool add_ball(Vec3 place) {
        const auto clashes = [&](const BodySpec& body) {
            return length(body.position.value() - place) < 2 * radius_ * (1 - 1e-12);
        };
        std::vector<BodySpec>& bodies = scenario_.bodies;
        if (place.x < radius_ || place.x > table_.length - radius_ || place.y < radius_ ||
            place.y > table_.width - radius_ ||
            std::any_of(bodies.begin(), bodies.end(), clashes)) {
            return false;
        }
        bodies.push_back({.id = bodies.empty() ? "cue" : "", .position = {place.x, place.y}});
        return true;
    }

    /// A third of the shots are dead straight, or have no side: exact ties are the hard cases.
    void shoot_at(Vec3 target, double spread_deg) {
        const Vec3 line = target - scenario_.bodies[0].position.value();
        const double error = one_in(3) ? 0 : random_.uniform(-spread_deg, spread_deg);
        const Vec3 tip = 0.5 * (one_in(3) ? random_.direction(2) : random_.in_ball(2));
        const double left = one_in(3) ? 0 : tip.x;
        double elevation = one_in(6) ? random_.uniform(0, 85) : 0;
        if (table_.model == TableModel::full && one_in(4)) elevation = random_.uniform(0, 20);

        const double ball_speed = one_in(10) ? 12 : 0.02 + 12 * square(random_.uniform());
        const double cue_speed =
            ball_speed / 2 *
            (1 + equipment_.ball_mass / equipment_.cue_mass + 2.5 * (left * left + tip.y * tip.y));
        scenario_.actions = {{StrikeSpec{.body = "cue",
                                         .speed = cue_speed,
                                         .angle_deg = VectorSpec(line).angle_deg() + error,
                                         .elevation_deg = elevation,
                                         .tip = {left, tip.y}}}};
    }

    void break_off() {
        constexpr std::array games{RackPattern::eight_ball, RackPattern::nine_ball,
                                   RackPattern::ten_ball};
        RackSpec rack{.pattern = games.at(random_.below(games.size()))};
        if (table_.preset == TablePreset::snooker) rack.pattern = RackPattern::snooker;
        if (!one_in(3)) rack.jitter = one_in(2) ? 1e-4 : 1e-8;
        scenario_.layouts = {{rack}};

        add_ball({table_.length / 8, one_in(3) ? table_.width / 2 : anywhere().y, 0});
        if (one_in(5)) {  // the large, heavy cue ball of a coin-operated table
            scenario_.bodies[0].radius = 1.05 * radius_;
            scenario_.bodies[0].mass = 1.15 * equipment_.ball_mass;
        }
        shoot_at(foot_spot(table_), 2);
    }

    void frozen_balls() {
        Vec3 place = anywhere();
        if (one_in(2)) place.y = radius_;
        const Vec3 first = place;
        const bool cue_is_frozen = one_in(2);
        if (!cue_is_frozen) add_ball(anywhere());
        double heading = one_in(2) ? 90 : random_.uniform(0, 360);
        for (std::uint64_t left = 2 + random_.below(6); left > 0; --left) {
            add_ball(place);
            if (one_in(3)) heading += 60 * (random_.below(5) - 2.0);
            place += 2 * radius_ * direction_degrees(heading);
        }
        shoot_at(cue_is_frozen ? scenario_.bodies.back().position.value() : first, 5);
    }

    void rail_shot() {
        const Vec3 on_rail{anywhere().x, radius_, 0};
        add_ball(one_in(2) ? Vec3{anywhere().x, radius_, 0} : anywhere());
        add_ball(on_rail);
        if (one_in(3)) add_ball(on_rail + 2 * radius_ * (one_in(2) ? unit_x : unit_y));
        const double spread = one_in(2) ? 1 : 180;
        shoot_at(on_rail, spread);
    }

    /// On a carom table, this is a shot into a corner.
    void jaw_rattle() {
        const Vec3 mouth{one_in(2) ? 0 : table_.length / 2, 0, 0};
        add_ball(anywhere());
        for (std::uint64_t left = random_.below(4); left > 0; --left) {
            const Vec3 offset = 0.15 * random_.in_ball(2);
            add_ball(mouth + Vec3{offset.x, radius_ + std::abs(offset.y) / 2, 0});
        }
        shoot_at(mouth + 0.08 * random_.in_ball(2), 1);
    }

    void crowd() {
        add_ball(anywhere());
        scenario_.layouts = {{RandomSpec{.count = 1 + random_.below(15)}}};
        shoot_at(anywhere(), 0);
    }

    Random random_;
    Equipment equipment_;
    Table table_;
    double radius_;
    Scenario scenario_;
};

/// Plays a shot under the verifier, and returns its fault, if any.
inline std::string fault_of_shot(Simulation& simulation, const Scene& scene, Summary& summary) {
    constexpr double deepest_overlap = 1e-6;  // m
    try {
        Verifier verifier;
        summary = simulation.run(scene, std::array<Observer*, 1>{&verifier});
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    if (summary.stopped != Stop::rest) return "it did not come to rest";
    if (summary.tally.max_overlap <= deepest_overlap) return {};
    return "an overlap of " + number_text(summary.tally.max_overlap);
}

}  // namespace carom::benchmark
