#pragma once

#include <array>

#include "carom/engine/step/contact_rows.hpp"
#include "carom/engine/step/lanes.hpp"

/// The inner loop of the contact solvers, for four links at once and in `D` dimensions.
namespace carom::step {

/// Sends for a record that will soon be needed.
template <class Record>
CAROM_INLINE void prefetch(const Record& record) {
    constexpr std::size_t cache_line = 64;
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < sizeof(Record); offset += cache_line) {
        __builtin_prefetch(reinterpret_cast<const char*>(&record) + offset);
    }
}

/// The number of axes that a body can turn about.
template <int D>
inline constexpr int turn_axes = D == 2 ? 1 : 3;

/// One contact point of each link. Direction 0 is the normal and the others are tangents.
template <int D>
struct Row {
    using Lever = std::array<Lanes, turn_axes<D>>;

    std::array<Lever, D> lever_a;  ///< L^T (arm x direction)
    std::array<Lever, D> lever_b;
    std::array<Lanes, D> impulse;
    Lanes normal_mass;  ///< 0 where a link has no such point, which makes the lane idle
    Lanes tangent_mass;
    Lanes allowance;
    Lanes extra;  ///< the least normal impulse when iterating; the total of them over substeps
};

template <int D>
struct Batch {
    Slots a;
    Slots b;
    std::uint32_t first_link;
    std::uint32_t link_count;
    std::uint32_t first_row;
    std::uint32_t row_count;
    Lanes inverse_mass_a;
    Lanes inverse_mass_b;
    Lanes friction;
    std::array<std::array<Lanes, D>, D> directions;
};

/// The twists of four bodies.
template <int D>
struct Twists {
    std::array<Lanes, D> linear;
    std::array<Lanes, turn_axes<D>> angular;

    /// A twist is six numbers, moved two at a time. In 2D the first, second and fourth are in use.
    CAROM_INLINE Twists(const Twist* all, const Slots& slots) {
        Lanes unused;
        gather_two<0>(all, slots, linear[0], linear[1]);
        gather_two<2>(all, slots, D == 3 ? linear[D - 1] : unused, angular[0]);
        if constexpr (D == 3) gather_two<4>(all, slots, angular[1], angular[2]);
    }

    CAROM_INLINE void store(Twist* all, const Slots& slots) const {
        scatter_two<0>(all, slots, linear[0], linear[1]);
        scatter_two<2>(all, slots, D == 3 ? linear[D - 1] : Lanes{}, angular[0]);
        if constexpr (D == 3) scatter_two<4>(all, slots, angular[1], angular[2]);
    }
};

/// The two sides of a batch, with what can be done to them along one direction of one row.
template <int D>
struct Sides {
    const Batch<D>& batch;
    Twists<D> a;
    Twists<D> b;

    CAROM_INLINE Sides(const Batch<D>& of, const Twist* all)
        : batch(of), a(all, of.a), b(all, of.b) {}

    CAROM_INLINE void store(Twist* all) const {
        a.store(all, batch.a);
        b.store(all, batch.b);
    }

    /// The motion of b's point relative to a's.
    [[nodiscard]] CAROM_INLINE Lanes opening(const Row<D>& row, int direction) const {
        Lanes sliding = batch.directions[direction][0] * (b.linear[0] - a.linear[0]);
#pragma GCC unroll 3
        for (int k = 1; k < D; ++k) {
            sliding += batch.directions[direction][k] * (b.linear[k] - a.linear[k]);
        }
#pragma GCC unroll 3
        for (int k = 0; k < turn_axes<D>; ++k) {
            sliding +=
                row.lever_b[direction][k] * b.angular[k] - row.lever_a[direction][k] * a.angular[k];
        }
        return sliding;
    }

    /// Gives `impulse` to b and its opposite to a.
    CAROM_INLINE void push(const Row<D>& row, int direction, const Lanes& impulse) {
        const Lanes on_a = impulse * batch.inverse_mass_a;
        const Lanes on_b = impulse * batch.inverse_mass_b;
#pragma GCC unroll 3
        for (int k = 0; k < D; ++k) {
            a.linear[k] -= on_a * batch.directions[direction][k];
            b.linear[k] += on_b * batch.directions[direction][k];
        }
#pragma GCC unroll 3
        for (int k = 0; k < turn_axes<D>; ++k) {
            a.angular[k] -= impulse * row.lever_a[direction][k];
            b.angular[k] += impulse * row.lever_b[direction][k];
        }
    }

    CAROM_INLINE void apply(const Row<D>& row) {
#pragma GCC unroll 3
        for (int k = 0; k < D; ++k) push(row, k, row.impulse[k]);
    }

    CAROM_INLINE void replace(Row<D>& row, int direction, const Lanes& impulse) {
        push(row, direction, impulse - row.impulse[direction]);
        row.impulse[direction] = impulse;
    }

    /// Leaves the point closing no faster than its allowance.
    CAROM_INLINE void press(Row<D>& row) {
        replace(row, 0,
                larger(row.impulse[0] - row.normal_mass * (opening(row, 0) + row.allowance),
                       row.extra));
    }

    /// Opposes the slip, within the friction cone. Both tangents take one mass, so that the
    /// friction on a sliding point ends up exactly against its slip.
    CAROM_INLINE void rub(Row<D>& row) {
        const Lanes most = batch.friction * larger(row.impulse[0], {});
        const Lanes first = row.impulse[1] - row.tangent_mass * opening(row, 1);
        if constexpr (D == 2) {
            replace(row, 1, smaller(larger(first, -most), most));
        } else {
            const Lanes second = row.impulse[2] - row.tangent_mass * opening(row, 2);
            const Lanes wanted = root_of(first * first + second * second);
            const Lanes tiny = Lanes::all(std::numeric_limits<double>::min());
            const Lanes share = most / larger(larger(wanted, most), tiny);
            replace(row, 1, share * first);
            replace(row, 2, share * second);
        }
    }
};

/// One pass over some batches.
template <int D>
struct Pass {
    enum class Job : std::uint8_t {
        apply,    ///< adds the effect of the impulses as they are
        iterate,  ///< `allowance` holds speeds
        substep,  ///< of a pile; `allowance` holds gaps
    };

    /// A large pile waits on memory more than on arithmetic.
    static constexpr int batches_ahead = 6;

    Job job;
    std::span<const Batch<D>> batches;
    Row<D>* rows;
    Twist* velocities;
    const Twist* moves = nullptr;
    Softness softness{};

    CAROM_INLINE void run() const {
        for (const Batch<D>& batch : batches) {
            const std::span<Row<D>> points(rows + batch.first_row, batch.row_count);
            if (batches.data() + batches.size() - &batch > batches_ahead) {
                const Batch<D>& later = (&batch)[batches_ahead / 2];
                prefetch((&batch)[batches_ahead]);
                for (const Row<D>& row : std::span(rows + later.first_row, later.row_count))
                    prefetch(row);
            }
            Sides<D> sides(batch, velocities);
            if (job == Job::apply) {
                for (const Row<D>& row : points) sides.apply(row);
            } else if (job == Job::iterate) {
                for (Row<D>& row : points) sides.press(row);
                for (Row<D>& row : points) sides.rub(row);
            } else {
                const Sides<D> moved(batch, moves);
                for (Row<D>& row : points) close_gap(row, sides, moved);
                for (Row<D>& row : points) sides.rub(row);
            }
            sides.store(velocities);
        }
    }

    CAROM_INLINE void close_gap(Row<D>& row, Sides<D>& sides, const Sides<D>& moved) const {
        const Lanes gap = row.allowance + moved.opening(row, 0);
        const Lanes speed = Lanes::all(softness.rate) * gap;
        const Lanes spring = Lanes::all(Softness::recovery) * smaller(speed, {});
        const Lanes yield =
            larger(Lanes::all(Softness::leak) * row.impulse[0] + row.normal_mass * spring,
                   Lanes::all(-softness.fastest_push) * row.normal_mass);
        const Lanes excess = sides.opening(row, 0) + larger(speed, {});
        sides.replace(row, 0, larger(row.impulse[0] - yield - row.normal_mass * excess, {}));
        row.extra += row.impulse[0];
    }
};

}  // namespace carom::step
