#include "carom/engine/step/contact_rows.hpp"

#include <bit>

#include "carom/engine/step/contact_batch.hpp"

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
    using Lanes = step::Lanes<W>;

public:
    void build(const World& world, std::span<const Link> links, std::span<const Response> responses,
               std::uint32_t ground, std::span<std::uint64_t> colours,
               const Describe& describe) override {
        world_ = &world;
        sort_by_colour(links, ground, colours);
        pack(ground);
        LinkLoad load;
        for (Batch<D, W>& batch : batches_) {
            std::fill_n(rows_.begin() + batch.first_row, batch.row_count, Row<D, W>{});
            for (std::uint32_t lane = 0; lane < batch.link_count; ++lane) {
                const Link& link = link_at(batch.first_link + lane);
                describe(link, load);
                fill_lane(batch, lane, link, load, responses);
            }
        }
    }

    void apply(std::span<Twist> velocities) override {
        run({Job::apply, batches_, rows_.data(), velocities.data()});
    }

    void substep(std::span<Twist> velocities, std::span<const Twist> moves,
                 const Softness& softness) override {
        run({Job::substep, batches_, rows_.data(), velocities.data(), moves.data(), softness});
    }

    /// Nonsmooth nonlinear conjugate gradients (Silcowitz-Hansen, Niebe and Erleben): the change
    /// that a pass makes serves as the gradient. It needs about the square root of the passes.
    double converge(std::span<Twist> velocities, double tolerance, int most_passes) override {
        const std::span<Row<D, W>> rows(rows_.data(), row_count_);
        impulse_trends_.assign(rows.size() * D, {});
        velocity_trends_.assign(velocities.size(), {});
        double last_progress = 0;
        for (int pass = 1;; ++pass) {
            for (std::size_t k = 0; k < impulse_trends_.size(); ++k) {
                impulse_trends_[k].before = rows[k / D].impulse[k % D];
            }
            for (std::size_t k = 0; k < velocities.size(); ++k) {
                velocity_trends_[k].before = velocities[k];
            }
            run({Job::iterate, batches_, rows_.data(), velocities.data()});

            const auto [progress, change] = measure_pass(rows);
            if (!(change > tolerance) || pass >= most_passes) return change;
            const double carry = progress < last_progress ? progress / last_progress : 0;
            last_progress = progress;
            for (std::size_t k = 0; k < impulse_trends_.size(); ++k) {
                impulse_trends_[k].follow(rows[k / D].impulse[k % D], Lanes::all(carry));
            }
            for (std::size_t k = 0; k < velocities.size(); ++k) {
                velocity_trends_[k].follow(velocities[k], carry);
            }
        }
    }

    void collect(const Report& report) override {
        LinkLoad load;
        for (const Batch<D, W>& batch : batches_) {
            for (std::uint32_t lane = 0; lane < batch.link_count; ++lane) {
                const Link& link = link_at(batch.first_link + lane);
                Row<D, W>* row = &rows_[batch.first_row];
                for (std::uint32_t left = link.points; left != 0; left &= left - 1, ++row) {
                    PointLoad& point = load.points[std::countr_zero(left)];
                    point.impulse = row->impulse[0][lane];
                    point.total = row->extra[lane];
                    point.friction = {};
                    for (int tangent = 1; tangent < D; ++tangent) {
                        for (int k = 0; k < D; ++k) {
                            point.friction[k] +=
                                row->impulse[tangent][lane] * batch.directions[tangent][k][lane];
                        }
                    }
                    row->extra.set(lane, 0);
                }
                report(link, load);
            }
        }
    }

private:
    using Job = typename Pass<D, W>::Job;

    /// A quantity before the last pass, and the direction in which the passes are taking it.
    template <class Value>
    struct Trend {
        Value before;
        Value direction;

        template <class Factor>
        void follow(Value& value, const Factor& carry) {
            value = value + carry * direction;
            direction = value - before;
        }
    };

    void run(const Pass<D, W>& pass) const {
#if CAROM_HAS_AVX2
        if (wide_) return run_wide(pass);
#endif
        if constexpr (W == 4) pass.run();  // eight lanes are made only where they run wide
    }

    /// The energy of the last pass's changes, and the largest change of a point's velocity.
    [[nodiscard]] std::pair<double, double> measure_pass(std::span<const Row<D, W>> rows) const {
        const Lanes tiny = Lanes::all(std::numeric_limits<double>::min());
        Lanes energy;
        Lanes largest;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const Row<D, W>& row = rows[index];
            const Lanes mobility = Lanes::all(1) / larger(row.normal_mass, tiny);
            for (int k = 0; k < D; ++k) {
                const Lanes impulse = row.impulse[k] - impulse_trends_[index * D + k].before;
                const Lanes speed = impulse * mobility;
                energy += impulse * speed;
                largest = larger(largest, larger(speed, -speed));
            }
        }
        std::pair<double, double> total{0, 0};
        for (int lane = 0; lane < W; ++lane) {
            total = {total.first + energy[lane], std::max(total.second, largest[lane])};
        }
        return total;
    }

    /// Colours put the pairs in no order in memory, so those of later links are sent for early.
    [[nodiscard]] const Link& link_at(std::size_t index) const {
        constexpr std::size_t ahead = 4;
        if (index + 2 * ahead < links_.size()) {
            prefetch_all(world_->pairs[links_[index + 2 * ahead].pair]);
            const Pair& pair = world_->pairs[links_[index + ahead].pair];
            prefetch_all(*pair.manifold);
            for (const BodyIndex body : {pair.a, pair.b}) {
                prefetch_all(world_->bodies[body].rotation);
                prefetch(&world_->bodies[body]);
            }
        }
        return links_[index];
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

    void pack(std::uint32_t ground) {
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

    /// L^T (arm x direction). In 2D only the first column of L is not zero.
    static Vec3 lever(const Response& response, Vec3 arm, Vec3 direction) {
        const Vec3 torque = cross(arm, direction);
        return D == 2 ? Vec3{response.root.z.x * torque.z} : transpose_times(response.root, torque);
    }

    void fill_lane(Batch<D, W>& batch, int lane, const Link& link, const LinkLoad& load,
                   std::span<const Response> responses) {
        const Response& a = responses[link.a];
        const Response& b = responses[link.b];
        const Vec3 normal = load.points[std::countr_zero(link.points)].touch.normal;
        const Vec3 tangent = D == 2 ? Vec3{-normal.y, normal.x, 0} : perpendicular(normal);
        const std::array<Vec3, 3> directions{normal, tangent, cross(normal, tangent)};
        batch.inverse_mass_a.set(lane, a.inverse_mass);
        batch.inverse_mass_b.set(lane, b.inverse_mass);
        batch.friction.set(lane, load.friction_coefficient);
#pragma GCC unroll 9
        for (int k = 0; k < D * D; ++k) {
            batch.directions[k / D][k % D].set(lane, directions[k / D][k % D]);
        }

        Row<D, W>* row = &rows_[batch.first_row];
        for (std::uint32_t left = link.points; left != 0; left &= left - 1, ++row) {
            const PointLoad& point = load.points[std::countr_zero(left)];
            std::array<Twist, 3> levers{};  // a's as the linear part, and b's as the angular
            std::array<double, 3> mobility{};
#pragma GCC unroll 3
            for (int d = 0; d < D; ++d) {
                const Vec3 of_a = levers[d].linear = lever(a, point.touch.arm_a, directions[d]);
                const Vec3 of_b = levers[d].angular = lever(b, point.touch.arm_b, directions[d]);
#pragma GCC unroll 3
                for (int k = 0; k < turn_axes<D>; ++k) {
                    row->lever_a[d][k].set(lane, of_a[k]);
                    row->lever_b[d][k].set(lane, of_b[k]);
                }
                mobility[d] = a.inverse_mass + b.inverse_mass + dot(of_a, of_a) + dot(of_b, of_b);
                row->impulse[d].set(lane,
                                    d == 0 ? point.impulse : dot(point.friction, directions[d]));
            }
            // Gershgorin's bound on the tangents' largest mobility, so that no pass overshoots.
            const double coupling = D == 2 ? 0
                                           : dot(levers[1].linear, levers[2].linear) +
                                                 dot(levers[1].angular, levers[2].angular);
            row->normal_mass.set(lane, 1 / mobility[0]);
            row->tangent_mass.set(lane,
                                  1 / (std::max(mobility[1], mobility[2]) + std::abs(coupling)));
            row->allowance.set(lane, point.allowance);
            row->extra.set(lane, point.least);
        }
    }

    const World* world_ = nullptr;
    bool wide_ = vectors_enabled();
    std::vector<Link> links_;
    std::vector<Batch<D, W>> batches_;
    std::vector<Row<D, W>> rows_;  ///< the first `row_count_` are in use
    std::uint32_t row_count_ = 0;

    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> starts_;

    std::vector<Trend<Lanes>> impulse_trends_;
    std::vector<Trend<Twist>> velocity_trends_;
};

template <int W>
std::unique_ptr<ContactRows> make_rows(int dimensions) {
    if (dimensions == 2) return std::make_unique<PackedRows<2, W>>();
    return std::make_unique<PackedRows<3, W>>();
}

}  // namespace

std::unique_ptr<ContactRows> ContactRows::for_islands(int dimensions) {
    return make_rows<4>(dimensions);
}

std::unique_ptr<ContactRows> ContactRows::for_piles(int dimensions) {
#if CAROM_HAS_AVX2
    if (widest_vectors_enabled()) return make_rows<8>(dimensions);
#endif
    return make_rows<4>(dimensions);
}

void describe_link(const World& world, const Link& link, LinkLoad& load) {
    const Pair& pair = world.pairs[link.pair];
    const Facing facing = world.facing(pair);
    for (std::uint32_t left = link.points; left != 0; left &= left - 1) {
        const int place = std::countr_zero(left);
        load.points[place].touch = touch_of(pair.manifold->points[place], facing, pair.normal);
    }
    const Friction friction = world.material_of(pair).friction;
    const Touch& first = load.points[std::countr_zero(link.points)].touch;
    load.friction_coefficient =
        friction.fitted ? friction.at(length(tangential(world.slip(pair, first), first.normal)))
                        : friction.coefficient;
}

void keep_forces(Pair& pair, const Link& link, const LinkLoad& load, double force_per_impulse) {
    for (std::uint32_t left = link.points; left != 0; left &= left - 1) {
        const int place = std::countr_zero(left);
        ContactPoint& point = pair.manifold->points[place];
        point.force = force_per_impulse * load.points[place].impulse;
        point.friction = force_per_impulse * load.points[place].friction;
    }
}

void add_links(const Pair& pair, const Link& link, std::vector<Link>& links) {
    if (!pair.hollow) {
        if (link.points != 0) links.push_back(link);
        return;
    }
    for (std::uint32_t left = link.points; left != 0; left &= left - 1) {
        links.push_back({link.pair, link.a, link.b, 1U << std::countr_zero(left)});
    }
}

}  // namespace carom::step
