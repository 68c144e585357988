#pragma once

#include <span>
#include <vector>

#include "carom/engine/step/heap/heap_state.hpp"
#include "carom/math/thread_pool.hpp"

namespace carom::step {

/// The part of a heap's substep that goes body by body, once a pass has corrected the guesses.
/// `fall` is what gravity adds to a velocity in the substep.
class Integrator {
public:
    Integrator(ThreadPool& pool, HeapState& heap) : pool_(pool), heap_(heap) {}

    /// The work of the contacts and of drag: their impulse on each body times its mean velocity.
    [[nodiscard]] double contact_work(Vec3 fall);

    /// If `gain` is more than a trifle, keeps the share of the contacts' impulses that leaves the
    /// least kinetic energy. Returns that share. `kicks` are the changes from all but contact.
    double scale_impulses(std::span<const Twist> kicks, double gain, double supplied);

    /// Moves the bodies, copies their new velocities to `kept`, and warm-starts the next substep.
    void move(double substep, Vec3 fall, double* kept);

private:
    ThreadPool& pool_;
    HeapState& heap_;
    std::vector<double> work_by_task_;
};

}  // namespace carom::step
