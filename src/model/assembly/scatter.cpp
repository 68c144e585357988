#include <algorithm>
#include <numeric>

#include "carom/model/assembly/layouts.hpp"
#include "carom/model/assembly/probes.hpp"
#include "carom/model/assembly/relaxation.hpp"

// The random layout. Bodies are dropped one by one where there is room, the largest first. That
// alone jams at a packing of 0.55 in 2D and 0.38 in 3D, so a body that finds no room is dropped on
// the others, and all are pushed apart afterwards.
namespace carom::assembly {
namespace {

/// A little under random close packing, about 0.84 and 0.64, near which pushing apart never ends.
double densest_packing(int free_axes) { return free_axes == 2 ? 0.8 : 0.6; }

bool refuse_packing(const LayoutJob& job, double count, double packing) {
    const int axes = job.draft.scene.free_axes();
    return job.draft.check.fail(
        job.path, number_text(count) + " bodies do not fit: they ask for a packing of " +
                      rounded_text(packing) +
                      " of the region, and random placement reaches about " +
                      number_text(densest_packing(axes)) +
                      " at best, less among walls and other bodies; use fewer or smaller bodies, a "
                      "larger region, or a lattice");
}

/// The mean volume of balls whose radii are uniform in a range.
double mean_volume(const RadiusRange& range, int free_axes) {
    const auto [a, b] = range;
    const double mean_power =
        free_axes == 2 ? (a * a + a * b + b * b) / 3 : (a + b) * (a * a + b * b) / 4;
    return ball_volume(1, free_axes) * mean_power;
}

void add_sized_balls(const LayoutJob& job, const RandomSpec& random, Body body) {
    Random sizes = job.random(RandomStream::sizes);
    BodySpec sized;
    const BodyKeys keys = job.keys.under(sized);
    const std::size_t problems_before = job.draft.check.problem_count();
    for (std::uint64_t i = 0; i < *random.count; ++i) {
        sized.radius = sizes.uniform(random.radius->min, random.radius->max);
        if (job.draft.check.problem_count() == problems_before) {
            body.kind = add_kind(job.draft, keys, job.path / "body");
        }
        job.add(body, {});
    }
}

class Dropper {
public:
    Dropper(const LayoutJob& job, const Box& region)
        : draft_(job.draft),
          region_(region),
          random_(job.random(RandomStream::places)),
          walls_(draft_.scene),
          placed_(draft_.scene, draft_.absent, region) {
        for (BodyIndex body = 0; body < draft_.scene.body_count(); ++body) {
            if (!draft_.absent.contains(body)) placed_.insert(body);
        }
    }

    enum class Landing : std::uint8_t { clear, on_others, nowhere };

    Landing drop(BodyIndex body, int tries_among_bodies) {
        // So many that a region which is 1% free misses once in 1e43.
        constexpr int tries_among_walls = 10'000;
        const std::optional<Box> room = room_for(draft_.scene, body, region_);
        Vec3& position = draft_.scene.bodies.positions[body];

        for (int attempt = 0; room && attempt < tries_among_walls; ++attempt) {
            for (int axis = 0; axis < draft_.scene.free_axes(); ++axis) {
                position[axis] = random_.uniform(room->min[axis], room->max[axis]);
            }
            if (!walls_.overlaps_of(body).empty() || walls_.taker_of(body)) continue;
            const bool clear = !overlaps_others(body);
            if (!clear && --tries_among_bodies > 0) continue;
            placed_.insert(body);
            draft_.absent.set(body, false);
            return clear ? Landing::clear : Landing::on_others;
        }
        return Landing::nowhere;
    }

private:
    bool overlaps_others(BodyIndex body) {
        const std::vector<BodyIndex>& near = placed_.near(body);
        return std::any_of(near.begin(), near.end(), [&](BodyIndex other) {
            return overlap_of(draft_.scene, body, other).depth > 0;
        });
    }

    Draft& draft_;
    Box region_;
    Random random_;
    WallProbe walls_;
    BroadPhase placed_;
};

bool place_all(const LayoutJob& job, const Box& region, double packing) {
    const Scene& scene = job.draft.scene;
    const LayoutBodies made = job.made();
    std::vector<BodyIndex> order(made.count);
    std::iota(order.begin(), order.end(), made.first);
    std::stable_sort(order.begin(), order.end(), [&](BodyIndex a, BodyIndex b) {
        return scene.kind_of(a).radius > scene.kind_of(b).radius;
    });

    // Near and past jamming, pushing apart is cheaper than searching for the last holes.
    const bool dense = packing > (job.draft.scene.free_axes() == 2 ? 0.4 : 0.2);
    const int tries = dense ? 4 : 200;
    bool crowded = false;
    Dropper dropper(job, region);
    for (const BodyIndex body : order) {
        const Dropper::Landing landing = dropper.drop(body, tries);
        if (landing == Dropper::Landing::nowhere) return false;
        crowded = crowded || landing == Dropper::Landing::on_others;
    }
    return !crowded || spread_out(job.draft, made, region);
}

}  // namespace

bool check_layout(const LayoutJob& job, const RandomSpec& random) {
    Checker& check = job.draft.check;
    const std::size_t problems_before = check.problem_count();
    job.check_count(random.count, "count");
    check.if_given(random.temperature, Range::not_negative, job.path / "temperature");
    check.if_given(random.max_speed, Range::not_negative, job.path / "max_speed");
    if (random.temperature && random.max_speed) {
        check.fail(job.path / "max_speed", "give temperature or max_speed, not both");
    }
    if (random.radius) check_radii(job, *random.radius);
    return region_of(job, random.region) && check.problem_count() == problems_before;
}

void add_layout(const LayoutJob& job, const RandomSpec& random, const Body& body) {
    Draft& draft = job.draft;
    const int axes = draft.scene.free_axes();
    const double count = *random.count;
    const double each = random.radius ? mean_volume(*random.radius, axes) *
                                            volume_of(Box{{}, job.keys.scale(axes)}, axes)
                                      : volume_of(draft.scene.kinds[body.kind], axes);
    const double packing = count * each / volume_of(*region_of(job, random.region), axes);
    constexpr double typing_slack = 0.001;  // a box sized for the limit has rounded sides
    const NamedMaterial* material = draft.scene.kinds[body.kind].material.named;
    if (packing > densest_packing(axes) + typing_slack && collide(material, material)) {
        refuse_packing(job, count, packing);
        return;
    }

    if (random.radius) {
        add_sized_balls(job, random, body);
    } else {
        for (std::uint64_t i = 0; i < *random.count; ++i) job.add(body, {});
    }
    for (BodyIndex i = draft.scene.body_count(); i-- > job.made().first;) draft.absent.set(i, true);
    if (random.temperature) draw_maxwell_velocities(job, *random.temperature);
    if (random.max_speed) draw_uniform_velocities(job, *random.max_speed);
}

void scatter(const LayoutJob& job, const RandomSpec& random) {
    Draft& draft = job.draft;
    const int axes = draft.scene.free_axes();
    const Box region = *region_of(job, random.region);
    LayoutBodies& made = job.made();

    double volume = 0;
    for (BodyIndex i = made.first; i < made.end(); ++i) {
        volume += volume_of(draft.scene.kind_of(i), axes);
    }
    const double packing = volume / volume_of(region, axes);
    made.apart = place_all(job, region, packing) || refuse_packing(job, made.count, packing);
    for (BodyIndex i = made.first; i < made.end() && !made.apart; ++i) draft.absent.set(i, true);
}

}  // namespace carom::assembly
