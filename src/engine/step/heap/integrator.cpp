#include "carom/engine/step/heap/integrator.hpp"

#include <numeric>

#include "carom/engine/step/heap/history.hpp"
#include "carom/engine/step/heap/lanes.hpp"

namespace carom::step {
namespace {

/// A twist is worked on in three parts of two numbers.
using Two = Lanes<2>;

double work_of(const Twist* __restrict starts, const Twist* __restrict ends,
               const double* __restrict masses, std::size_t count, Vec3 fall) {
    const std::array<Two, 3> falls{Two{{fall.x, fall.y}}, Two{{fall.z, 0}}, Two{}};
    std::array<Two, 3> sums{};
    for (std::size_t slot = 0; slot < count; ++slot) {
        const std::array<Two, 3> weights{Two::all(masses[slot]), Two{{masses[slot], 1}},
                                         Two::all(1)};
#pragma GCC unroll 3
        for (std::size_t part = 0; part < 3; ++part) {
            const Two start = Two::read(starts + slot, part);
            const Two end = Two::read(ends + slot, part);
            sums[part] += weights[part] * (end - start - falls[part]) * (start + end);
        }
    }
    const Two sum = sums[0] + sums[1] + sums[2];
    return (sum[0] + sum[1]) / 2;
}

/// The change of velocity over a substep is that of all the forces. Adding it again starts the next
/// from the same forces, with no pass over the contacts.
void move_slots(Twist* __restrict velocities, Twist* __restrict guesses, Twist* __restrict moves,
                Twist* __restrict kept, std::size_t count, double substep, Vec3 fall) {
    for (std::size_t slot = 0; slot < count; ++slot) {
        std::array<Two, 3> changes;
#pragma GCC unroll 3
        for (std::size_t part = 0; part < 3; ++part) {
            const Two end = Two::read(guesses + slot, part);
            changes[part] = end - Two::read(velocities + slot, part);
            end.write(velocities + slot, part);
            end.write(kept + slot, part);
            (end + changes[part]).write(guesses + slot, part);
            (Two::read(moves + slot, part) + Two::all(substep) * end).write(moves + slot, part);
        }
        const Vec3 change{changes[0][0], changes[0][1], changes[1][0]};
        if (is_free_fall(change - fall, fall)) moves[slot].linear -= substep / 2 * change;
    }
}

}  // namespace

double Integrator::contact_work(Vec3 fall) {
    const std::size_t slots = heap_.bodies.size();
    work_by_task_.assign(slots / tuning::slots_per_task + 1, 0);
    pool_.for_ranges(slots, tuning::slots_per_task,
                     [&](std::size_t from, std::size_t to, int /*thread*/) {
                         work_by_task_[from / tuning::slots_per_task] =
                             work_of(&heap_.velocities[from], &heap_.guesses[from],
                                     &heap_.masses[from], to - from, fall);
                     });
    return std::accumulate(work_by_task_.begin(), work_by_task_.end(), 0.0);
}

/// With f the velocities that the bodies would have without contacts and d what those add, twice
/// the kinetic energy is |f + s d|^2. Less the work s w of driven things, that is least at s = (w -
/// f.d) / d.d.
double Integrator::scale_impulses(std::span<const Twist> kicks, double gain, double supplied) {
    const auto free_of = [&](std::size_t slot) { return heap_.velocities[slot] + kicks[slot]; };
    double free_energy = 0;
    double along = 0;
    double effort = 0;
    for (std::size_t slot = 0; slot < kicks.size(); ++slot) {
        const auto product = [&](const Twist& a, const Twist& b) {
            return heap_.masses[slot] * dot(a.linear, b.linear) + dot(a.angular, b.angular);
        };
        const Twist free = free_of(slot);
        const Twist added = heap_.guesses[slot] - free;
        free_energy += product(free, free) / 2;
        along += product(free, added);
        effort += product(added, added);
    }
    if (gain <= tuning::overshoot * (free_energy + std::abs(supplied)) || !(effort > 0)) return 1;

    const double share = std::clamp((supplied - along) / effort, 0.0, 1.0);
    for (std::size_t slot = 0; slot < kicks.size() && share < 1; ++slot)
        heap_.guesses[slot] = free_of(slot) + share * (heap_.guesses[slot] - free_of(slot));
    return share;
}

void Integrator::move(double substep, Vec3 fall, Twist* kept) {
    pool_.for_ranges(heap_.bodies.size(), tuning::slots_per_task,
                     [&](std::size_t from, std::size_t to, int /*thread*/) {
                         move_slots(&heap_.velocities[from], &heap_.guesses[from],
                                    &heap_.moves[from], kept + from, to - from, substep, fall);
                     });
}

}  // namespace carom::step
