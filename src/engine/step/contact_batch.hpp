#pragma once

#include <array>

#include "carom/engine/step/contact_rows.hpp"
#include "carom/engine/step/lanes.hpp"
#include "carom/math/large_array.hpp"

/// The inner loop of the contact solvers, in `D` dimensions and for `W` links at once.
namespace carom::step {

/// The number of axes that a body can turn about.
template <int D>
inline constexpr int turn_axes = D == 2 ? 1 : 3;

/// One contact point of each link. Direction 0 is the normal and the others are tangents.
template <int D, int W>
struct Row {
    using Lanes = step::Lanes<W>;
    using Lever = std::array<Lanes, turn_axes<D>>;

    std::array<Lever, D> lever_a;  ///< L^T (arm x direction)
    std::array<Lever, D> lever_b;
    std::array<Lanes, D> impulse;
    Lanes normal_mass;  ///< 0 where a link has no such point, which makes the lane idle
    Lanes tangent_mass;
    Lanes allowance;
    Lanes extra;  ///< the least normal impulse when iterating; the total of them over substeps
};

template <int D, int W>
struct Batch {
    using Lanes = step::Lanes<W>;

    Slots<W> a;
    Slots<W> b;
    std::uint32_t first_link;
    std::uint32_t link_count;
    std::uint32_t first_row;
    std::uint32_t row_count;
    Lanes inverse_mass_a;
    Lanes inverse_mass_b;
    Lanes friction;
    std::array<std::array<Lanes, D>, D> directions;
};

/// The twists of `W` bodies.
template <int D, int W>
struct Twists {
    using Lanes = step::Lanes<W>;

    std::array<Lanes, D> linear;
    std::array<Lanes, turn_axes<D>> angular;

    /// A twist is six numbers, moved two at a time. In 2D the first, second and fourth are in use.
    CAROM_INLINE Twists(const Twist* all, const std::uint32_t* slots) {
        Lanes unused;
        gather_two<0>(all, slots, linear[0], linear[1]);
        gather_two<2>(all, slots, D == 3 ? linear[D - 1] : unused, angular[0]);
        if constexpr (D == 3) gather_two<4>(all, slots, angular[1], angular[2]);
    }

    CAROM_INLINE void store(Twist* all, const std::uint32_t* slots) const {
        scatter_two<0>(all, slots, linear[0], linear[1]);
        scatter_two<2>(all, slots, D == 3 ? linear[D - 1] : Lanes{}, angular[0]);
        if constexpr (D == 3) scatter_two<4>(all, slots, angular[1], angular[2]);
    }
};

/// The two sides of a batch, with what can be done to them along one direction of one row.
template <int D, int W>
struct Sides {
    using Lanes = step::Lanes<W>;

    const Batch<D, W>& batch;
    Twists<D, W> a;
    Twists<D, W> b;

    CAROM_INLINE Sides(const Batch<D, W>& of, const Twist* all)
        : batch(of), a(all, of.a.data()), b(all, of.b.data()) {}

    CAROM_INLINE void store(Twist* all) const {
        a.store(all, batch.a.data());
        b.store(all, batch.b.data());
    }

    /// The motion of b's point relative to a's.
    [[nodiscard]] CAROM_INLINE Lanes opening(const Row<D, W>& row, int direction) const {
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
    CAROM_INLINE void push(const Row<D, W>& row, int direction, const Lanes& impulse) {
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

    CAROM_INLINE void apply(const Row<D, W>& row) {
#pragma GCC unroll 3
        for (int k = 0; k < D; ++k) push(row, k, row.impulse[k]);
    }

    CAROM_INLINE void replace(Row<D, W>& row, int direction, const Lanes& impulse) {
        push(row, direction, impulse - row.impulse[direction]);
        row.impulse[direction] = impulse;
    }

    /// Leaves the point closing no faster than its allowance.
    CAROM_INLINE void press(Row<D, W>& row) {
        replace(row, 0,
                larger(row.impulse[0] - row.normal_mass * (opening(row, 0) + row.allowance),
                       row.extra));
    }

    /// Opposes the slip, within the friction cone. Both tangents take one mass, so that the
    /// friction on a sliding point ends up exactly against its slip.
    CAROM_INLINE void rub(Row<D, W>& row) {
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
template <int D, int W>
struct Pass {
    using Lanes = step::Lanes<W>;

    enum class Job : std::uint8_t {
        apply,    ///< adds the effect of the impulses as they are
        iterate,  ///< `allowance` holds speeds
        substep,  ///< of a pile; `allowance` holds gaps
    };

    /// A large pile waits on memory more than on arithmetic.
    static constexpr int batches_ahead = 24 / W;

    Job job;
    std::span<const Batch<D, W>> batches;
    Row<D, W>* rows;
    Twist* velocities;
    const Twist* moves = nullptr;
    Softness softness{};

    CAROM_INLINE void run() const {
        for (const Batch<D, W>& batch : batches) {
            const std::span<Row<D, W>> points(rows + batch.first_row, batch.row_count);
            if (batches.data() + batches.size() - &batch > batches_ahead) {
                const Batch<D, W>& later = (&batch)[batches_ahead / 2];
                prefetch_all((&batch)[batches_ahead]);
                for (const Row<D, W>& row : std::span(rows + later.first_row, later.row_count))
                    prefetch_all(row);
            }
            Sides<D, W> sides(batch, velocities);
            if (job == Job::apply) {
                for (const Row<D, W>& row : points) sides.apply(row);
            } else if (job == Job::iterate) {
                for (Row<D, W>& row : points) sides.press(row);
                for (Row<D, W>& row : points) sides.rub(row);
            } else {
                const Sides<D, W> moved(batch, moves);
                for (Row<D, W>& row : points) close_gap(row, sides, moved);
                for (Row<D, W>& row : points) sides.rub(row);
            }
            sides.store(velocities);
        }
    }

    CAROM_INLINE void close_gap(Row<D, W>& row, Sides<D, W>& sides,
                                const Sides<D, W>& moved) const {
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
