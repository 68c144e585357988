#include "carom/engine/event/neighbour_lists.hpp"

#include <algorithm>
#include <numeric>

namespace carom::event {
namespace {

/// Up to this many barriers, a new shell is simply tested against them all.
constexpr std::size_t most_barriers_without_grid = 32;

/// Wider shells are renewed less often but make every prediction dearer. Measured on gases, the
/// best trade leaves a ball about this many neighbours, in 2D and in 3D.
constexpr std::array<double, 2> best_neighbour_count{9, 14};

/// The bounds on the first slack, in radii.
constexpr double least_slack = 0.3;
constexpr double most_first_slack = 8;

/// A ball with this many times the usual neighbours halves its slack; with that share, doubles it.
constexpr std::size_t crowding = 4;

/// A new anchor lies this share of the slack ahead of its ball, which keeps its course for a while.
constexpr double anchor_lead = 0.4;

/// The first guess at how many of the sources' balls are present at once.
constexpr std::size_t expected_from_sources = 1024;

/// The slack of a ball that is not in play.
constexpr float absent = -1;

}  // namespace

void NeighbourLists::reset(const Scene& scene, const Balls& balls,
                           std::span<const Barrier> barriers, std::span<const Collider> colliders) {
    scene_ = &scene;
    colliders_ = colliders;
    has_ghost_pairs_ = scene.has_ghost_pairs();
    balls_ = &balls;
    barriers_ = barriers;
    contact_tolerance_ = scene.settings.contact_tolerance;
    const BodyIndex count = balls.size();
    has_shells_ = count > 0 && (count > few_balls || scene.space.repeats() ||
                                barriers.size() > BarrierIndex::capacity);
    std::uint32_t capacity = count;
    usual_slack_ = std::numeric_limits<float>::infinity();
    if (has_shells_) {
        plan_shells(scene);
        capacity = std::min(count, static_cast<std::uint32_t>(usual_count_ * 3 / 2));
    }
    index_barriers();

    lists_.reset(count, capacity);
    marks_.assign(count, 0);
    shells_.resize(count);
    for (BodyIndex ball = 0; ball < count; ++ball)
        shells_[ball] = {{}, absent, lists_.create(capacity, ball)};
    balls.in_play().for_each([&](BodyIndex ball) { enter(ball, balls[ball].position); });
}

void NeighbourLists::plan_shells(const Scene& scene) {
    const Balls& balls = *balls_;
    const int dimensions = scene.dimensions();
    Grid::Plan plan{scene.space};
    double second_radius = 0;
    mean_radius_ = 0;
    for (BodyIndex ball = 0; ball < balls.size(); ++ball) {
        const double radius = balls.radius(ball);
        second_radius = std::max(second_radius, std::min(radius, plan.largest_radius));
        plan.include(balls[ball].position, radius);
        mean_radius_ += radius / balls.size();
    }

    // How many of the sources' balls will be present at once is not known. Shells adapt to
    // the crowd, and the grid grows as it fills.
    for (const Source& source : scene.sources) {
        for (const Vec3 corner : {source.min, source.max}) plan.include(corner, mean_radius_);
    }
    if (!scene.sources.empty()) {
        if (scene.bounds) plan.low = scene.bounds->min;
        if (scene.bounds) plan.high = scene.bounds->max;
        plan.count = std::min(plan.count, balls.in_play().size() + expected_from_sources);
    }

    // A ball's neighbours have their anchors within twice the radius of its shell.
    double volume_each = 1.0 / static_cast<double>(plan.count);
    double most_slack = std::numeric_limits<float>::max();
    for (int axis = 0; axis < dimensions; ++axis) {
        const double period = scene.space.period[axis];
        volume_each *= period > 0 ? period : plan.high[axis] - plan.low[axis] + 2 * mean_radius_;
        // Two balls that will meet within their shells are at most their radii and four slacks
        // apart. Below half a period, that is their nearest image.
        const double spare = period / 2 - plan.largest_radius - second_radius;
        if (period > 0) most_slack = std::min(most_slack, spare / 4.01);
    }
    const double neighbours = best_neighbour_count[dimensions - 2];
    const double range = dimensions == 2 ? std::sqrt(neighbours * volume_each / pi)
                                         : portable::cbrt(neighbours * volume_each * 0.75 / pi);
    const double slack = std::clamp(range / 2 - mean_radius_, least_slack * mean_radius_,
                                    most_first_slack * mean_radius_);
    usual_count_ = static_cast<std::size_t>(neighbours);
    most_slack_ = static_cast<float>(most_slack);
    usual_slack_ = std::min(static_cast<float>(slack), most_slack_);

    plan.largest_radius = plan.largest_radius * (1 + contact_tolerance_) + usual_slack_;
    grid_.reset(plan);
}

void NeighbourLists::index_barriers() {
    barrier_lists_.resize(has_shells_ && !barriers_.empty() ? balls_->size() : 0);
    has_barriers_.assign(barrier_lists_.size(), false);
    barrier_pool_.reset(barrier_lists_.size(), ListPool::group);
    for (ListPool::Handle& list : barrier_lists_) list = barrier_pool_.create(0, 0);

    if (barrier_lists_.empty()) {
        has_barrier_grid_ = false;
        if (barriers_.empty() || balls_->size() == 0) return;
        barrier_index_.reset(barriers_);
        flat_barriers_ = round_barriers_ = {};
        for (std::size_t index = 0; index < barriers_.size(); ++index) {
            (barriers_[index].is_flat() ? flat_barriers_ : round_barriers_).add(index);
        }
        return;
    }

    all_barriers_.clear();
    has_barrier_grid_ = barriers_.size() > most_barriers_without_grid;
    if (has_barrier_grid_) {
        Grid::Plan plan{{.dimensions = 2}};  // with cells to suit the shells that search it
        for (const Barrier& barrier : barriers_)
            plan.include(horizontal(barrier.point), mean_radius_ + usual_slack_);
        barrier_grid_.reset(plan);
    }
    for (std::uint32_t index = 0; index < barriers_.size(); ++index) {
        const Barrier& barrier = barriers_[index];
        if (!has_barrier_grid_ || !barrier.upright || barrier.type == Barrier::Type::circle) {
            all_barriers_.push_back(index);
        } else if (barrier.type == Barrier::Type::segment) {
            const Vec3 middle = barrier.point + barrier.size / 2 * barrier.along[0];
            barrier_grid_.insert(index, horizontal(middle), barrier.size / 2);
        } else {
            barrier_grid_.insert(index, horizontal(barrier.point), barrier.size);
        }
    }
}

double NeighbourLists::shell_radius(BodyIndex ball) const {
    return balls_->radius(ball) * (1 + contact_tolerance_) + shells_[ball].slack;
}

void NeighbourLists::enter(BodyIndex ball, Vec3 position) {
    shells_[ball].anchor = position;
    shells_[ball].slack = balls_->is_static(ball) ? 0 : usual_slack_;
    if (has_shells_) {
        find_neighbours(ball, position, {});
        return;
    }
    for (BodyIndex other = 0; other < shells_.size(); ++other) {
        if (other == ball || shells_[other].slack == absent || passes_ball(ball, other)) continue;
        lists_.add(shells_[ball].list, other, ball);
        lists_.add(shells_[other].list, ball, other);
    }
}

void NeighbourLists::leave(BodyIndex ball) {
    if (has_shells_) grid_.erase(ball, shells_[ball].anchor, shell_radius(ball));
    found_.clear();
    relink(ball);
    shells_[ball].slack = absent;
}

std::vector<BodyIndex> NeighbourLists::balls_within(Vec3 center, double radius) const {
    std::vector<BodyIndex> near;
    if (has_shells_) {
        grid_.find_near(center, radius, near);
    } else {
        balls_->in_play().for_each([&](BodyIndex ball) { near.push_back(ball); });
    }
    return near;
}

void NeighbourLists::prefetch_renewal(BodyIndex ball) const {
    grid_.prefetch_blocks(shells_[ball].anchor);
    for (const BodyIndex other : balls_near(ball)) {
        prefetch(&shells_[other]);
        prefetch(&marks_[other]);
    }
}

void NeighbourLists::renew(BodyIndex ball, const BallPath& path) {
    Shell& shell = shells_[ball];
    grid_.erase(ball, shell.anchor, shell_radius(ball));

    // A ball that flies off alone widens its shell, and so needs ever fewer renewals.
    const std::size_t neighbour_count =
        balls_near(ball).size() +
        (has_barrier_grid_ ? barrier_pool_[barrier_lists_[ball]].size() : 0);
    if (neighbour_count < usual_count_ / crowding) {
        shell.slack = std::min(2 * shell.slack, most_slack_);
    } else if (shell.slack > usual_slack_ && neighbour_count >= usual_count_) {
        shell.slack = std::max(shell.slack / 2, usual_slack_);
    } else if (shell.slack < usual_slack_ && neighbour_count < usual_count_) {
        shell.slack = std::min(2 * shell.slack, usual_slack_);
    }
    const bool keeps_course = !balls_->paths_curve() || balls_->fall_together();
    const double speed = keeps_course ? length(path.velocity) : 0;
    find_neighbours(ball, path.position,
                    speed > 0 ? (anchor_lead / speed) * path.velocity : Vec3{});
}

/// The anchor goes `lead` times the slack from `position`.
void NeighbourLists::find_neighbours(BodyIndex ball, Vec3 position, Vec3 lead) {
    Shell& shell = shells_[ball];
    const auto search = [&] {
        shell.anchor = position + shell.slack * lead;
        grid_.find_near(shell.anchor, shell_radius(ball), found_);
        if (has_ghost_pairs_)
            std::erase_if(found_, [&](BodyIndex other) { return passes_ball(ball, other); });
    };
    search();
    while (found_.size() > crowding * usual_count_ &&
           shell.slack / 2 > least_slack * std::min(balls_->radius(ball), mean_radius_)) {
        shell.slack /= 2;
        search();
    }
    grid_.insert(ball, shell.anchor, shell_radius(ball));
    relink(ball);
    if (!barrier_lists_.empty()) find_barriers(ball);
}

/// Makes `found_` the ball's list, and tells the neighbours that it has gained or lost.
void NeighbourLists::relink(BodyIndex ball) {
    const std::span<const BodyIndex> former = balls_near(ball);
    if (changed_.size() <= former.size() + found_.size())
        changed_.resize(former.size() + found_.size() + 1);
    std::uint8_t* const marks = marks_.data();
    std::uint32_t* const changed = changed_.data();

    for (const BodyIndex other : former) marks[other] = 1;
    std::size_t gained = 0;
    for (const BodyIndex other : found_) {
        changed[gained] = other;
        gained += 1 - std::exchange(marks[other], 0);
    }
    std::size_t all = gained;
    for (const BodyIndex other : former) {
        changed[all] = other;
        all += std::exchange(marks[other], 0);
    }

    for (std::size_t i = 0; i < all; ++i) prefetch(list_address(changed[i]));
    lists_.assign(shells_[ball].list, found_, ball);
    for (std::size_t i = 0; i < gained; ++i) lists_.add(shells_[changed[i]].list, ball, changed[i]);
    for (std::size_t i = gained; i < all; ++i)
        lists_.remove(shells_[changed[i]].list, ball, changed[i]);
}

void NeighbourLists::find_barriers(BodyIndex ball) {
    const Vec3 anchor = shells_[ball].anchor;
    const double radius = shell_radius(ball);
    found_.clear();
    if (has_barrier_grid_) barrier_grid_.find_near(horizontal(anchor), radius, found_);
    found_.insert(found_.end(), all_barriers_.begin(), all_barriers_.end());
    std::erase_if(found_, [&](std::uint32_t index) {
        return !barriers_[index].may_reach(anchor, radius) || passes_barrier(ball, index);
    });
    if (found_.empty() && !has_barriers_[ball]) return;
    has_barriers_[ball] = !found_.empty();
    barrier_pool_.assign(barrier_lists_[ball], found_, 0);
}

}  // namespace carom::event
