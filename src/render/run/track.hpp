#pragma once

#include <optional>
#include <vector>

#include "carom/geometry/space.hpp"

namespace carom::render {

/// A stretch of motion at constant acceleration, which is a quadratic Bézier curve whose parameter
/// runs evenly with time. A parallel projection keeps it one.
struct Arc {
    double start = 0;  ///< times
    double end = 0;
    Vec3 from;
    Vec3 control;
    Vec3 to;

    /// The place at a share of its time.
    [[nodiscard]] Vec3 at(double share) const { return blossom(share, share); }

    [[nodiscard]] double speed_at(double share) const {
        return 2 * length(blossom(share, 1) - blossom(share, 0)) / (end - start);
    }

    /// The part between two shares of its time.
    [[nodiscard]] Arc part(double first, double last) const {
        return {start + first * (end - start), start + last * (end - start), at(first),
                blossom(first, last), at(last)};
    }

private:
    /// De Casteljau's construction, with a share of its own for each of the two rounds.
    [[nodiscard]] Vec3 blossom(double a, double b) const {
        const Vec3 early = from + a * (control - from);
        const Vec3 late = control + a * (to - control);
        return early + b * (late - early);
    }
};

/// The arcs moved into a periodic box, and cut where they cross its sides: the first `most` of
/// them.
[[nodiscard]] std::vector<Arc> wrap_arcs(const std::vector<Arc>& arcs, const Space& space,
                                         std::size_t most);

/// Fits arcs to the places at which a body is seen, as they come. Between two of its impacts or
/// changes of motion a ball has a constant acceleration, so one arc holds that whole stretch
/// exactly, however few frames fall on it. Any other motion takes as many as the tolerance needs.
class TrackFitter {
public:
    struct Sample {
        double time = 0;
        Vec3 position;
        std::optional<Vec3> velocity;  ///< from now on; without it the next arc is straight
    };

    TrackFitter(const Sample& first, double tolerance)
        : tolerance_(tolerance), anchor_(first), latest_(first) {}

    /// The body has moved on to here.
    void extend(const Sample& sample);

    /// The same, and the arc ends here, at a corner.
    void turn(const Sample& sample) {
        extend(sample);
        restart(sample);
    }

    /// The arc ends at the last sample, and the next begins at this one.
    void restart(const Sample& sample);

    [[nodiscard]] std::size_t size() const { return arcs_.size(); }
    [[nodiscard]] std::vector<Arc> finish();

private:
    double tolerance_;
    Sample anchor_;  ///< where the open arc begins
    Sample latest_;
    Vec3 velocity_;  ///< with `half_acceleration_`, the open arc as its first two samples give it
    Vec3 half_acceleration_;
    std::vector<Arc> arcs_;
};

}  // namespace carom::render
