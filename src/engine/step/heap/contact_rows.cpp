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
    void pack(const HeapState& heap, std::span<const Link> links, std::uint32_t ground,
              std::span<std::uint64_t> colours, double substep) override {
        find_colours(links, ground, colours);
        deal_lanes(links, ground);
        turnings_.clear();
        driven_lanes_.clear();
        for (std::size_t index = 0; index < links.size(); ++index) {
            prefetch_link(heap, links, index);
            fill_lane(lanes_[index], links[index], heap, substep);
        }
    }

    void warm_start(HeapState& heap) override {
        run({batches_, rows_.data(), turnings_, heap.guesses.data()});
    }

    void solve(HeapState& heap, const Softness& softness,
               std::vector<std::uint32_t>& arrivals) override {
        run({batches_, rows_.data(), turnings_, heap.guesses.data(), heap.moves.data(), softness,
             contacts_.data(), &arrivals});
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
        for (Row<D, W>& row : rows_) scale_row(row);
        for (Turning<D, W>& turning : turnings_) scale_row(turning.row);
    }

    void unpack(HeapState& heap, std::span<const Link> links, double substep) const override {
        for (std::size_t index = 0; index < links.size(); ++index) {
            if (links[index].count > 0) read_lane(lanes_[index], links[index], heap, 1 / substep);
        }
    }

    [[nodiscard]] bool has_borne(std::size_t index) const override {
        const Batch<D, W>& batch = batches_[lanes_[index] / W];
        return std::ranges::any_of(
            std::span(rows_).subspan(batch.first_row, batch.row_count),
            [&](const Row<D, W>& row) { return row.total[lanes_[index] % W] > 0; });
    }

    void withdraw(HeapState& heap, std::size_t index, const Link& link, double substep) override {
        read_lane(lanes_[index], link, heap, 1 / substep);
        const int lane = static_cast<int>(lanes_[index] % W);
        const auto make_idle = [&](Row<D, W>& row) {
            row.normal_mass.set(lane, 0);
            row.tangent_mass.set(lane, 0);
            for (Lanes<W>& impulse : row.impulse) impulse.set(lane, 0);
        };
        const Batch<D, W>& batch = batches_[lanes_[index] / W];
        std::ranges::for_each(std::span(rows_).subspan(batch.first_row, batch.row_count),
                              make_idle);
        if (!turnings_.empty()) make_idle(turnings_[lanes_[index] / W].row);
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

    /// A section has only some of the heap's contacts, so those of later links are sent for early.
    static void prefetch_link(const HeapState& heap, std::span<const Link> links,
                              std::size_t index) {
        constexpr std::size_t ahead = 6;
        if (index + ahead >= links.size()) return;
        prefetch_all(heap.contacts[links[index + ahead].contact]);
        prefetch_all(*links[index + ahead].first);
    }

    /// Of the links of one contact, the first keeps its torque for the next warm start.
    static bool leads(const Link& link, const HeapContact& contact) {
        return link.first == contact.points.data();
    }

    /// Gives each link a key, which orders them by colour and then by falling number of points.
    void find_colours(std::span<const Link> links, std::uint32_t ground,
                      std::span<std::uint64_t> colours) {
        keys_.resize(links.size());
        counts_.clear();
        for (std::size_t index = 0; index < links.size(); ++index) {
            const Link& link = links[index];
            const int colour = std::countr_one(colours[link.a] | colours[link.b]);
            if (colour < colour_count) {
                colours[link.a] |= std::uint64_t{1} << colour;
                if (link.b != ground) colours[link.b] |= std::uint64_t{1} << colour;
            }
            keys_[index] = (colour + 1) * Manifold::capacity - link.count;
            if (keys_[index] >= counts_.size()) counts_.resize(keys_[index] + 1);
            ++counts_[keys_[index]];
        }
        for (const Link& link : links) colours[link.a] = colours[link.b] = 0;
    }

    /// Makes idle batches, and gives each link a lane of one in the order of their keys.
    void deal_lanes(std::span<const Link> links, std::uint32_t ground) {
        Batch<D, W> idle{};
        idle.is_central = true;
        idle.a.fill(ground);
        idle.b.fill(ground);
        batches_.clear();
        const auto spacing_of = [](std::uint32_t key) {
            return key / Manifold::capacity == colour_count ? W : 1;
        };
        std::uint32_t lanes = 0;
        for (std::uint32_t key = 0; key < counts_.size(); ++key) {
            if (key % Manifold::capacity == 0) lanes = batches_.size() * W;
            lanes += spacing_of(key) * std::exchange(counts_[key], lanes);
            idle.row_count = Manifold::capacity - key % Manifold::capacity;
            for (; batches_.size() * W < lanes; idle.first_row += idle.row_count)
                batches_.push_back(idle);
        }
        rows_.assign(idle.first_row, {});
        contacts_.resize(batches_.size() * W);
        lanes_.resize(links.size());
        for (std::size_t index = 0; index < links.size(); ++index) {
            lanes_[index] = counts_[keys_[index]];
            counts_[keys_[index]] += spacing_of(keys_[index]);
        }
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

    void fill_lane(std::uint32_t place, const Link& link, const HeapState& heap, double substep) {
        Batch<D, W>& batch = batches_[place / W];
        const int lane = static_cast<int>(place % W);
        const HeapContact& contact = heap.contacts[link.contact];
        const Response& a = heap.responses[link.a];
        const Response& b = heap.responses[link.b];
        const std::array<Vec3, 3> axes = contact_axes(link.first->at.normal, D);
        if (heap.is_driven(link.b)) driven_lanes_.emplace_back(place / W, lane);
        contacts_[place] = link.contact;
        batch.is_central = batch.is_central && contact.is_central;
        batch.a[lane] = link.a;
        batch.b[lane] = link.b;
        batch.inverse_mass_a.set(lane, a.inverse_mass);
        batch.inverse_mass_b.set(lane, b.inverse_mass);
        batch.friction.set(lane, contact.friction);
        batch.impact_speed.set(lane, contact.impact_speed);
#pragma GCC unroll 9
        for (int k = 0; k < D * D; ++k)
            batch.directions[k / D][k % D].set(lane, axes[k / D][k % D]);

        Row<D, W>* row = &rows_[batch.first_row];
        for (const HeapPoint& point : link.points()) {
            fill_row(*row, lane, a, b, a.inverse_mass + b.inverse_mass, [&](int d) {
                if (d == 0 && contact.is_central) return std::pair(Vec3{}, Vec3{});
                return std::pair(cross(point.at.arm_a, axes[d]), cross(point.at.arm_b, axes[d]));
            });
            row->gap.set(lane, point.at.gap);
            row->total.set(lane, point.impulse);
            row->impulse[0].set(lane, substep * point.force);
            for (int d = 1; d < D; ++d)
                row->impulse[d].set(lane, substep * dot(point.friction, axes[d]));
            ++row;
        }
        if (contact.rolling_friction == 0 && contact.spinning_friction == 0) return;

        turnings_.resize(batches_.size());
        Turning<D, W>& turning = turnings_[place / W];
        const std::array<Vec3, 3> turns = D == 2 ? std::array{Vec3{}, unit_z, Vec3{}} : axes;
        fill_row(turning.row, lane, a, b, 0, [&](int d) { return std::pair(turns[d], turns[d]); });
        turning.rolling_friction.set(lane, contact.rolling_friction);
        turning.spinning_friction.set(lane, contact.spinning_friction);
        for (int d = 0; d < D && leads(link, contact); ++d)
            turning.row.impulse[d].set(lane, substep * dot(contact.torque, turns[d]));
    }

    void read_lane(std::uint32_t place, const Link& link, HeapState& heap, double rate) const {
        const Batch<D, W>& batch = batches_[place / W];
        const int lane = static_cast<int>(place % W);
        const auto vector_of = [&](const Row<D, W>& row, int first_direction) {
            Vec3 sum;
            for (int d = first_direction; d < D; ++d) {
                const auto& along = batch.directions[d];
                sum += rate * row.impulse[d][lane] *
                       Vec3{along[0][lane], along[1][lane], D == 3 ? along[D - 1][lane] : 0};
            }
            return sum;
        };
        const Row<D, W>* row = &rows_[batch.first_row];
        for (HeapPoint& point : link.points()) {
            point.force = rate * row->impulse[0][lane];
            point.friction = vector_of(*row, 1);
            point.impulse = row++->total[lane];
        }
        HeapContact& contact = heap.contacts[link.contact];
        if (turnings_.empty() || !leads(link, contact)) return;
        const Row<D, W>& turning = turnings_[place / W].row;
        contact.torque = D == 2 ? rate * turning.impulse[1][lane] * unit_z : vector_of(turning, 0);
    }

    bool wide_ = vectors_enabled();
    std::vector<std::uint32_t> lanes_;     ///< by link, counted through all batches
    std::vector<std::uint32_t> contacts_;  ///< by lane, likewise
    std::vector<Batch<D, W>> batches_;
    std::vector<Row<D, W>> rows_;
    std::vector<Turning<D, W>> turnings_;
    std::vector<std::pair<std::size_t, int>> driven_lanes_;  ///< and their batches

    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> counts_;  ///< by key; while lanes are dealt, its next lane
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
