#include "carom/engine/step/heap/integrator.hpp"

#include <numeric>

#include "carom/engine/step/heap/history.hpp"
#include "carom/engine/step/heap/lanes.hpp"

namespace carom::step {
namespace {

/// A twist is worked on in two parts: its first four numbers, and in 3D the other two.
using Head = Lanes<4>;
using Tail = Lanes<2>;

/// Some slots in a row, and what is done to all of them.
template <int D>
struct Run {
    static constexpr std::size_t width = twist_width(D);

    double* __restrict velocities;
    double* __restrict guesses;
    double* __restrict moves;
    const double* __restrict masses;
    std::size_t count;
    Vec3 fall;

    Run(HeapState& heap, std::size_t from, std::size_t to, Vec3 fall_in_substep)
        : velocities(heap.velocities.data(from)),
          guesses(heap.guesses.data(from)),
          moves(heap.moves.data(from)),
          masses(&heap.masses[from]),
          count(to - from),
          fall(fall_in_substep) {}

    /// Twice the work on one part of a slot, but for its mass.
    template <class Part>
    [[nodiscard]] CAROM_INLINE Part work_at(std::size_t at, const Part& outside) const {
        const Part start = Part::read(velocities + at);
        const Part end = Part::read(guesses + at);
        return (end - start - outside) * (start + end);
    }

    [[nodiscard]] CAROM_INLINE double work() const {
        const Head falls{{fall.x, fall.y, fall.z, 0}};
        Head heads;
        Tail tails;
        for (std::size_t slot = 0; slot < count; ++slot) {
            const Head weights = picked<0, 1, 2, 7>(Head::all(masses[slot]), Head::all(1));
            heads += weights * work_at(slot * width, falls);
            if constexpr (D == 3) tails += work_at(slot * width + 4, Tail{});
        }
        return (heads[0] + heads[1] + heads[2] + heads[3] + tails[0] + tails[1]) / 2;
    }

    /// The change of velocity over a substep is that of all the forces. Adding it again starts the
    /// next from the same forces, with no pass over the contacts. Returns that change.
    template <class Part>
    CAROM_INLINE Part move_at(std::size_t at, double substep, double* __restrict kept) const {
        const Part end = Part::read(guesses + at);
        const Part change = end - Part::read(velocities + at);
        end.write(velocities + at);
        end.write(kept + at);
        (end + change).write(guesses + at);
        (Part::read(moves + at) + Part::all(substep) * end).write(moves + at);
        return change;
    }

    CAROM_INLINE void move(double substep, double* __restrict kept) const {
        for (std::size_t at = 0; at < count * width; at += width) {
            const Head change = move_at<Head>(at, substep, kept);
            if constexpr (D == 3) move_at<Tail>(at + 4, substep, kept);
            if (!is_free_fall(Vec3{change[0], change[1], D == 3 ? change[2] : 0} - fall, fall))
                continue;
            const Head back = Head::all(substep / 2) * picked<0, 1, 2, 7>(change, Head{});
            (Head::read(moves + at) - back).write(moves + at);
        }
    }
};

#if CAROM_HAS_AVX2
template <int D, class Job>
CAROM_AVX2 void do_wide(const Run<D> run, const Job job) {
    job(run);
}
#endif

template <int D, class Job>
void do_job(const Run<D> run, const Job job) {
#if CAROM_HAS_AVX2
    if (vectors_enabled()) return do_wide(run, job);
#endif
    job(run);
}

struct FindWork {
    double* work;

    CAROM_INLINE void operator()(const auto& run) const { *work = run.work(); }
};

struct Move {
    double substep;
    double* kept;

    CAROM_INLINE void operator()(const auto& run) const { run.move(substep, kept); }
};

/// `job_from(slot)` gives the job for the run that begins at a slot.
template <class JobFrom>
void for_runs(ThreadPool& pool, HeapState& heap, Vec3 fall, const JobFrom& job_from) {
    pool.for_ranges(heap.bodies.size(), tuning::slots_per_task,
                    [&](std::size_t from, std::size_t to, int /*thread*/) {
                        heap.moves.is_flat() ? do_job(Run<2>(heap, from, to, fall), job_from(from))
                                             : do_job(Run<3>(heap, from, to, fall), job_from(from));
                    });
}

}  // namespace

double Integrator::contact_work(Vec3 fall) {
    work_by_task_.assign(heap_.bodies.size() / tuning::slots_per_task + 1, 0);
    for_runs(pool_, heap_, fall, [&](std::size_t from) {
        return FindWork{&work_by_task_[from / tuning::slots_per_task]};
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
        heap_.guesses.set(slot, free_of(slot) + share * (heap_.guesses[slot] - free_of(slot)));
    return share;
}

void Integrator::move(double substep, Vec3 fall, double* kept) {
    for_runs(pool_, heap_, fall, [&](std::size_t from) {
        return Move{substep, kept + from * heap_.moves.width()};
    });
}

}  // namespace carom::step
