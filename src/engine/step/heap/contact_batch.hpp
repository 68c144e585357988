#pragma once

#include <array>

#include "carom/engine/step/heap/contact_rows.hpp"
#include "carom/engine/step/heap/lanes.hpp"
#include "carom/math/large_array.hpp"

/// The inner loop of the heap solver, in `D` dimensions and for `W` links at once.
namespace carom::step {

/// The number of axes that a body can turn about.
template <int D>
inline constexpr int turn_axes = D == 2 ? 1 : 3;

/// One contact point of each link. Direction 0 is the normal and the others are tangents.
///
/// Rolling and spinning friction take a row of the same form, with no arm: its directions are axes
/// of turning, and in 2D direction 1 stands for z.
template <int D, int W>
struct Row {
    using Lanes = step::Lanes<W>;
    using Lever = std::array<Lanes, turn_axes<D>>;

    std::array<Lever, D> lever_a;  ///< L^T (arm x direction)
    std::array<Lever, D> lever_b;
    std::array<Lanes, D> impulse;
    Lanes normal_mass;  ///< 0 where a link has no such point, which makes the lane idle
    Lanes tangent_mass;
    Lanes gap;    ///< if no slot had moved
    Lanes total;  ///< of the normal impulses
};

template <int D, int W>
struct Batch {
    using Lanes = step::Lanes<W>;

    Slots<W> a;
    Slots<W> b;
    std::uint32_t first_row;
    std::uint32_t row_count;
    bool is_central;  ///< all its contacts are
    Lanes inverse_mass_a;
    Lanes inverse_mass_b;
    Lanes friction;
    Lanes impact_speed;
    std::array<std::array<Lanes, D>, D> directions;
};

/// The rolling and spinning friction of a batch.
template <int D, int W>
struct Turning {
    Row<D, W> row;
    Lanes<W> rolling_friction;
    Lanes<W> spinning_friction;
};

/// Whether a row is that of a point or that of a Turning, and whether its levers are all zero.
enum class Acts : std::uint8_t { at_point, on_spin, on_centres };

/// The twists of `W` bodies.
template <int D, int W>
struct Twists {
    using Lanes = step::Lanes<W>;

    std::array<Lanes, D> linear;
    std::array<Lanes, turn_axes<D>> angular;

    static constexpr int stride = twist_width(D);

    /// The numbers of a twist are moved two at a time. In 2D the third is not in use.
    CAROM_INLINE Twists(const double* all, const std::uint32_t* slots) {
        Lanes unused;
        gather_two<stride>(all, slots, linear[0], linear[1]);
        gather_two<stride>(all + 2, slots, D == 3 ? linear[D - 1] : unused, angular[0]);
        if constexpr (D == 3) gather_two<stride>(all + 4, slots, angular[1], angular[2]);
    }

    CAROM_INLINE void store(double* all, const std::uint32_t* slots) const {
        scatter_two<stride>(all, slots, linear[0], linear[1]);
        scatter_two<stride>(all + 2, slots, D == 3 ? linear[D - 1] : Lanes{}, angular[0]);
        if constexpr (D == 3) scatter_two<stride>(all + 4, slots, angular[1], angular[2]);
    }
};

/// The two sides of a batch, with what can be done to them along one direction of one row.
///
/// Its points share their directions, so the linear motion is resolved along those once, and takes
/// the sum of their impulses at the end.
template <int D, int W>
struct Sides {
    using Lanes = step::Lanes<W>;

    const Batch<D, W>& batch;
    Twists<D, W> a;
    Twists<D, W> b;
    std::array<Lanes, D> parting;  ///< of the two centres, by direction
    std::array<Lanes, D> given{};  ///< to b since, likewise
    Lanes mobility;

    CAROM_INLINE Sides(const Batch<D, W>& of, const double* all)
        : batch(of),
          a(all, of.a.data()),
          b(all, of.b.data()),
          mobility(of.inverse_mass_a + of.inverse_mass_b) {
#pragma GCC unroll 3
        for (int d = 0; d < D; ++d) {
            parting[d] = batch.directions[d][0] * (b.linear[0] - a.linear[0]);
#pragma GCC unroll 3
            for (int k = 1; k < D; ++k)
                parting[d] += batch.directions[d][k] * (b.linear[k] - a.linear[k]);
        }
    }

    CAROM_INLINE void store(double* all) {
#pragma GCC unroll 3
        for (int k = 0; k < D; ++k) {
            Lanes impulse = given[0] * batch.directions[0][k];
#pragma GCC unroll 3
            for (int d = 1; d < D; ++d) impulse += given[d] * batch.directions[d][k];
            a.linear[k] -= impulse * batch.inverse_mass_a;
            b.linear[k] += impulse * batch.inverse_mass_b;
        }
        a.store(all, batch.a.data());
        b.store(all, batch.b.data());
    }

    /// The motion of b relative to a.
    template <Acts How = Acts::at_point>
    [[nodiscard]] CAROM_INLINE Lanes opening(const Row<D, W>& row, int direction) const {
        if constexpr (How == Acts::on_centres) return parting[direction];
        Lanes of_a = row.lever_a[direction][0] * a.angular[0];
        Lanes of_b = row.lever_b[direction][0] * b.angular[0];
#pragma GCC unroll 3
        for (int k = 1; k < turn_axes<D>; ++k) {
            of_a += row.lever_a[direction][k] * a.angular[k];
            of_b += row.lever_b[direction][k] * b.angular[k];
        }
        return How == Acts::at_point ? of_b - of_a + parting[direction] : of_b - of_a;
    }

    /// Gives `impulse` to b and its opposite to a.
    template <Acts How = Acts::at_point>
    CAROM_INLINE void push(const Row<D, W>& row, int direction, const Lanes& impulse) {
        if constexpr (How != Acts::on_spin) {
            parting[direction] += impulse * mobility;
            given[direction] += impulse;
        }
        if constexpr (How == Acts::on_centres) return;
#pragma GCC unroll 3
        for (int k = 0; k < turn_axes<D>; ++k) {
            a.angular[k] -= impulse * row.lever_a[direction][k];
            b.angular[k] += impulse * row.lever_b[direction][k];
        }
    }

    template <Acts How = Acts::at_point>
    CAROM_INLINE void warm_start(const Row<D, W>& row) {
#pragma GCC unroll 3
        for (int k = 0; k < D; ++k) push<How>(row, k, row.impulse[k]);
    }

    template <Acts How = Acts::at_point>
    CAROM_INLINE void replace(Row<D, W>& row, int direction, const Lanes& impulse) {
        push<How>(row, direction, impulse - row.impulse[direction]);
        row.impulse[direction] = impulse;
    }

    /// Opposes the motion along the tangents, with at most `limit`. Both take one mass, so that the
    /// friction on a sliding point ends up exactly against its slip.
    template <Acts How = Acts::at_point>
    CAROM_INLINE void solve_friction(Row<D, W>& row, const Lanes& limit) {
        const Lanes first = row.impulse[1] - row.tangent_mass * opening<How>(row, 1);
        if constexpr (D == 2) {
            replace<How>(row, 1, smaller(larger(first, -limit), limit));
        } else {
            const Lanes second = row.impulse[2] - row.tangent_mass * opening<How>(row, 2);
            const Lanes wanted = root_of(first * first + second * second);
            const Lanes tiny = Lanes::all(std::numeric_limits<double>::min());
            const Lanes share = limit / larger(larger(wanted, limit), tiny);
            replace<How>(row, 1, share * first);
            replace<How>(row, 2, share * second);
        }
    }

    CAROM_INLINE void solve_turning(Turning<D, W>& turning, const Lanes& load) {
        Row<D, W>& row = turning.row;
        solve_friction<Acts::on_spin>(row, turning.rolling_friction * load);
        if constexpr (D == 3) {
            const Lanes limit = turning.spinning_friction * load;
            const Lanes wanted = row.impulse[0] - row.normal_mass * opening<Acts::on_spin>(row, 0);
            replace<Acts::on_spin>(row, 0, smaller(larger(wanted, -limit), limit));
        }
    }
};

/// One pass over some batches.
template <int D, int W>
struct Pass {
    using Lanes = step::Lanes<W>;

    /// A large heap waits on memory more than on arithmetic.
    static constexpr int batches_ahead = 24 / W;

    std::span<const Batch<D, W>> batches;
    Row<D, W>* rows;
    std::span<Turning<D, W>> turnings;  ///< one to a batch, or none
    double* velocities;
    const double* moves = nullptr;  ///< null for the warm start
    Softness softness{};
    const std::uint32_t* contacts = nullptr;  ///< of each lane of each batch
    std::vector<std::uint32_t>* arrivals = nullptr;

    CAROM_INLINE void run() const {
        for (std::size_t index = 0; index < batches.size(); ++index) {
            const Batch<D, W>& batch = batches[index];
            const std::span<Row<D, W>> points(rows + batch.first_row, batch.row_count);
            if (index + batches_ahead < batches.size()) {
                const Batch<D, W>& later = batches[index + batches_ahead / 2];
                prefetch_all(batches[index + batches_ahead]);
                for (const Row<D, W>& row : std::span(rows + later.first_row, later.row_count))
                    prefetch_all(row);
            }
            Turning<D, W>* turning = turnings.empty() ? nullptr : &turnings[index];
            Sides<D, W> sides(batch, velocities);
            if (moves != nullptr) {
                batch.is_central ? solve<Acts::on_centres>(sides, points, turning)
                                 : solve<Acts::at_point>(sides, points, turning);
            } else {
                for (const Row<D, W>& row : points) sides.warm_start(row);
                if (turning != nullptr) sides.template warm_start<Acts::on_spin>(turning->row);
            }
            sides.store(velocities);
        }
    }

    template <Acts Normal>
    CAROM_INLINE void solve(Sides<D, W>& sides, std::span<Row<D, W>> points,
                            Turning<D, W>* turning) const {
        const Batch<D, W>& batch = sides.batch;
        const Sides<D, W> moved(batch, moves);
        Lanes alarm;
        for (Row<D, W>& row : points)
            alarm = larger(alarm, solve_normal<Normal>(row, sides, moved));
        for (Row<D, W>& row : points) sides.solve_friction(row, batch.friction * row.impulse[0]);
        if (turning != nullptr) {
            Lanes load;
            for (const Row<D, W>& row : points) load += row.impulse[0];
            sides.solve_turning(*turning, load);
        }
        if (!any_is_positive(alarm)) return;
        for (std::uint32_t lane = 0; lane < W; ++lane) {
            if (alarm[lane] > 0)
                arrivals->push_back(contacts[(&batch - batches.data()) * W + lane]);
        }
    }

    /// Returns a positive number where a point that closes fast may arrive in the next substep.
    template <Acts How>
    CAROM_INLINE Lanes solve_normal(Row<D, W>& row, Sides<D, W>& sides,
                                    const Sides<D, W>& moved) const {
        const Lanes room =
            Lanes::all(softness.rate) * (row.gap + moved.template opening<How>(row, 0));
        const Lanes spring = Lanes::all(Softness::recovery) * smaller(room, {});
        const Lanes yield =
            larger(Lanes::all(Softness::leak) * row.impulse[0] + row.normal_mass * spring,
                   Lanes::all(-softness.fastest_push) * row.normal_mass);
        const Lanes speed = sides.template opening<How>(row, 0);
        const Lanes at_rest = row.impulse[0] - (yield + row.normal_mass * larger(room, {}));
        sides.template replace<How>(row, 0, larger(at_rest - row.normal_mass * speed, {}));
        row.total += row.impulse[0];

        const Lanes reach = Lanes::all(-tuning::arrival_lookahead) * speed - room;
        return smaller(smaller(-speed - sides.batch.impact_speed, reach), row.normal_mass);
    }
};

}  // namespace carom::step
