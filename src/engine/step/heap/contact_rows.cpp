#include "carom/engine/step/heap/contact_rows.hpp"

#include <bit>
#include <utility>

#include "carom/engine/step/heap/contact_batch.hpp"

namespace carom::step {
namespace {

/// Links that find no colour free, as on a body with a hundred contacts, get a batch each.
constexpr int colour_count = 64;

#if CAROM_HAS_AVX2
template <int D>
CAROM_AVX2 void run_wide(const Pass<D, 4>& pass) {
    pass.run();
}

template <int D>
CAROM_AVX512 void run_wide(const Pass<D, 8>& pass) {
    pass.run();
}
#endif

template <int D, int W>
class PackedRows final : public ContactRows {
public:
    void pack(HeapState& heap, std::span<const Link> links, std::uint32_t ground,
              std::span<std::uint64_t> colours, double substep) override {
        sort_by_colour(links, ground, colours);
        deal_batches(ground);
        turnings_.clear();
        driven_lanes_.clear();
        for (Batch<D, W>& batch : batches_) {
            std::fill_n(rows_.begin() + batch.first_row, batch.row_count, Row<D, W>{});
            for (std::uint32_t lane = 0; lane < batch.link_count; ++lane)
                fill_lane(batch, lane, heap, substep);
        }
        run({batches_, rows_.data(), turnings_, heap.guesses.data()});
    }

    void solve(HeapState& heap, const Softness& softness,
               std::vector<std::uint32_t>& arrivals) override {
        run({batches_, rows_.data(), turnings_, heap.guesses.data(), heap.moves.data(), softness,
             links_.data(), &arrivals});
    }

    [[nodiscard]] double work_of_driven(const HeapState& heap) const override {
        double work = 0;
        for (const auto& [place, lane] : driven_lanes_) {
            const Batch<D, W>& batch = batches_[place];
            const std::uint32_t slot = batch.b[lane];
            const Twist mean = 0.5 * (heap.velocities[slot] + heap.guesses[slot]);
            for (const Row<D, W>& row : std::span(rows_).subspan(batch.first_row, batch.row_count))
                work -= work_on_b(batch, row, lane, mean);
            if (!turnings_.empty())
                work -= work_on_b(batch, turnings_[place].row, lane, {.angular = mean.angular});
        }
        return work;
    }

    void scale(double share) override {
        const auto scale_row = [&](Row<D, W>& row) {
            row.total -= Lanes<W>::all(1 - share) * row.impulse[0];
            for (Lanes<W>& impulse : row.impulse) impulse = Lanes<W>::all(share) * impulse;
        };
        for (Row<D, W>& row : std::span(rows_).first(row_count_)) scale_row(row);
        for (Turning<D, W>& turning : turnings_) scale_row(turning.row);
    }

    void unpack(HeapState& heap, double substep) const override {
        const double rate = 1 / substep;
        for (const Batch<D, W>& batch : batches_) {
            for (std::uint32_t lane = 0; lane < batch.link_count; ++lane) {
                const Link& link = links_[batch.first_link + lane];
                HeapContact& contact = contact_at(heap, batch.first_link + lane);
                const auto vector_of = [&](const Row<D, W>& row, int first_direction) {
                    Vec3 sum;
                    for (int d = first_direction; d < D; ++d) {
                        for (int k = 0; k < D; ++k)
                            sum[k] += rate * row.impulse[d][lane] * batch.directions[d][k][lane];
                    }
                    return sum;
                };
                const Row<D, W>* row = &rows_[batch.first_row];
                for (std::uint32_t left = link.points; left != 0; left &= left - 1, ++row) {
                    HeapContact::Point& point = contact.at[std::countr_zero(left)];
                    point.force = rate * row->impulse[0][lane];
                    point.friction = vector_of(*row, 1);
                    point.impulse = row->total[lane];
                }
                if (turnings_.empty() || !leads(link, contact)) continue;
                const Row<D, W>& turning = turnings_[&batch - batches_.data()].row;
                contact.torque =
                    D == 2 ? rate * turning.impulse[1][lane] * unit_z : vector_of(turning, 0);
            }
        }
    }

private:
    void run(const Pass<D, W>& pass) const {
#if CAROM_HAS_AVX2
        if (wide_) return run_wide(pass);
#endif
        if constexpr (W == 4) pass.run();  // eight lanes are made only where they run wide
    }

    static double work_on_b(const Batch<D, W>& batch, const Row<D, W>& row, int lane,
                            const Twist& velocity) {
        double work = 0;
        for (int d = 0; d < D; ++d) {
            double speed = 0;
            for (int k = 0; k < D; ++k) speed += batch.directions[d][k][lane] * velocity.linear[k];
            for (int k = 0; k < turn_axes<D>; ++k)
                speed += row.lever_b[d][k][lane] * velocity.angular[k];
            work += row.impulse[d][lane] * speed;
        }
        return work;
    }

    /// Colours put the contacts in no order in memory, so those of later links are sent for early.
    [[nodiscard]] HeapContact& contact_at(HeapState& heap, std::size_t index) const {
        constexpr std::size_t ahead = 6;
        if (index + ahead < links_.size()) {
            const Link& link = links_[index + ahead];
            const HeapContact& later = heap.contacts[link.contact];
            prefetch(&later);
            for (std::uint32_t left = link.points; left != 0; left &= left - 1)
                prefetch_all(later.at[std::countr_zero(left)]);
        }
        return heap.contacts[links_[index].contact];
    }

    /// Of the links of one contact, the first keeps its torque for the next warm start.
    static bool leads(const Link& link, const HeapContact& contact) {
        return std::countr_zero(link.points) == std::countr_zero(contact.points);
    }

    /// Fills `links_` by colour, and within a colour by falling number of points.
    void sort_by_colour(std::span<const Link> links, std::uint32_t ground,
                        std::span<std::uint64_t> colours) {
        keys_.resize(links.size());
        std::uint32_t largest_key = 0;
        for (std::size_t index = 0; index < links.size(); ++index) {
            const Link& link = links[index];
            const int colour = std::countr_one(colours[link.a] | colours[link.b]);
            if (colour < colour_count) {
                colours[link.a] |= std::uint64_t{1} << colour;
                if (link.b != ground) colours[link.b] |= std::uint64_t{1} << colour;
            }
            keys_[index] = (colour + 1) * Manifold::capacity - std::popcount(link.points);
            largest_key = std::max(largest_key, keys_[index]);
        }
        starts_.assign(largest_key + 2, 0);
        for (const std::uint32_t key : keys_) ++starts_[key + 1];
        for (std::size_t key = 1; key < starts_.size(); ++key) starts_[key] += starts_[key - 1];
        links_.resize(links.size());
        for (std::size_t index = 0; index < links.size(); ++index) {
            links_[starts_[keys_[index]]++] = links[index];
            colours[links[index].a] = colours[links[index].b] = 0;
        }
    }

    void deal_batches(std::uint32_t ground) {
        batches_.clear();
        row_count_ = 0;
        std::uint32_t last_colour = colour_count;
        std::uint32_t key = 0;
        for (std::uint32_t index = 0; index < links_.size(); ++index) {
            const Link& link = links_[index];
            while (starts_[key] <= index) ++key;  // sorting has moved each start to its end
            const std::uint32_t colour = key / Manifold::capacity;
            if (colour != last_colour || colour == colour_count ||
                batches_.back().link_count == W) {
                Batch<D, W>& batch = batches_.emplace_back();
                batch.a.fill(ground);
                batch.b.fill(ground);
                batch.first_link = index;
                batch.first_row = row_count_;
                batch.row_count = std::popcount(link.points);
                row_count_ += batch.row_count;
            }
            last_colour = colour;
            Batch<D, W>& batch = batches_.back();
            batch.a[batch.link_count] = link.a;
            batch.b[batch.link_count++] = link.b;
        }
        if (rows_.size() < row_count_) rows_.resize(row_count_);
    }

    /// In 2D only the first column of L is not zero.
    static Vec3 lever(const Response& response, Vec3 torque) {
        return D == 2 ? Vec3{response.root.z.x * torque.z} : response.lever(torque);
    }

    /// Sets a row's levers and masses. `torques` gives those on a and b for each direction.
    template <class Torques>
    CAROM_INLINE static void fill_row(Row<D, W>& row, int lane, const Response& a,
                                      const Response& b, double linear_mobility,
                                      const Torques& torques) {
        std::array<Vec3, 3> of_a{};
        std::array<Vec3, 3> of_b{};
        std::array<double, 3> mobility{};
#pragma GCC unroll 3
        for (int d = 0; d < D; ++d) {
            const auto [on_a, on_b] = torques(d);
            of_a[d] = lever(a, on_a);
            of_b[d] = lever(b, on_b);
#pragma GCC unroll 3
            for (int k = 0; k < turn_axes<D>; ++k) {
                row.lever_a[d][k].set(lane, of_a[d][k]);
                row.lever_b[d][k].set(lane, of_b[d][k]);
            }
            mobility[d] = linear_mobility + dot(of_a[d], of_a[d]) + dot(of_b[d], of_b[d]);
        }
        // Gershgorin's bound on the tangents' largest mobility, so that no pass overshoots.
        const double coupling = D == 2 ? 0 : dot(of_a[1], of_a[2]) + dot(of_b[1], of_b[2]);
        const double tangential = std::max(mobility[1], mobility[2]) + std::abs(coupling);
        row.normal_mass.set(lane, mobility[0] > 0 ? 1 / mobility[0] : 0);
        row.tangent_mass.set(lane, tangential > 0 ? 1 / tangential : 0);
    }

    void fill_lane(Batch<D, W>& batch, int lane, HeapState& heap, double substep) {
        const Link& link = links_[batch.first_link + lane];
        const HeapContact& contact = contact_at(heap, batch.first_link + lane);
        const Response& a = heap.responses[link.a];
        const Response& b = heap.responses[link.b];
        const std::array<Vec3, 3> axes =
            contact_axes(contact.at[std::countr_zero(link.points)].at.normal, D);
        if (heap.is_driven(link.b)) driven_lanes_.emplace_back(&batch - batches_.data(), lane);
        batch.inverse_mass_a.set(lane, a.inverse_mass);
        batch.inverse_mass_b.set(lane, b.inverse_mass);
        batch.friction.set(lane, contact.friction);
        batch.impact_speed.set(lane, contact.impact_speed);
#pragma GCC unroll 9
        for (int k = 0; k < D * D; ++k)
            batch.directions[k / D][k % D].set(lane, axes[k / D][k % D]);

        Row<D, W>* row = &rows_[batch.first_row];
        for (std::uint32_t left = link.points; left != 0; left &= left - 1, ++row) {
            const HeapContact::Point& point = contact.at[std::countr_zero(left)];
            fill_row(*row, lane, a, b, a.inverse_mass + b.inverse_mass, [&](int d) {
                return std::pair(cross(point.at.arm_a, axes[d]), cross(point.at.arm_b, axes[d]));
            });
            row->gap.set(lane, point.at.gap);
            row->impulse[0].set(lane, substep * point.force);
            for (int d = 1; d < D; ++d)
                row->impulse[d].set(lane, substep * dot(point.friction, axes[d]));
        }
        if (contact.rolling_friction == 0 && contact.spinning_friction == 0) return;

        turnings_.resize(batches_.size());
        Turning<D, W>& turning = turnings_[&batch - batches_.data()];
        const std::array<Vec3, 3> turns = D == 2 ? std::array{Vec3{}, unit_z, Vec3{}} : axes;
        fill_row(turning.row, lane, a, b, 0, [&](int d) { return std::pair(turns[d], turns[d]); });
        turning.rolling_friction.set(lane, contact.rolling_friction);
        turning.spinning_friction.set(lane, contact.spinning_friction);
        for (int d = 0; d < D && leads(link, contact); ++d)
            turning.row.impulse[d].set(lane, substep * dot(contact.torque, turns[d]));
    }

    bool wide_ = vectors_enabled();
    std::vector<Link> links_;
    std::vector<Batch<D, W>> batches_;
    std::vector<Row<D, W>> rows_;  ///< the first `row_count_` are in use
    std::uint32_t row_count_ = 0;
    std::vector<Turning<D, W>> turnings_;
    std::vector<std::pair<std::size_t, int>> driven_lanes_;  ///< and their batches

    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> starts_;
};

template <int W>
std::unique_ptr<ContactRows> make_rows(int dimensions) {
    if (dimensions == 2) return std::make_unique<PackedRows<2, W>>();
    return std::make_unique<PackedRows<3, W>>();
}

}  // namespace

std::unique_ptr<ContactRows> ContactRows::make(int dimensions) {
#if CAROM_HAS_AVX2
    if (widest_vectors_enabled()) return make_rows<8>(dimensions);
#endif
    return make_rows<4>(dimensions);
}

}  // namespace carom::step
