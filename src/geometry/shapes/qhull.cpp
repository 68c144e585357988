#include "carom/geometry/shapes/qhull.hpp"

#include <libqhull_r/libqhull_r.h>

#include <array>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

namespace carom {

namespace {

/// One run of Qhull, whose complaints go to a buffer rather than to standard error.
class QhullRun {
public:
    QhullRun(std::vector<double>& coordinates, std::string command)
        : complaints_(fmemopen(nullptr, 256, "w+")) {
        qh_zero(state_.get(), complaints_);
        succeeded_ = qh_new_qhull(state_.get(), 3, static_cast<int>(coordinates.size() / 3),
                                  coordinates.data(), 0, command.data(), nullptr, complaints_) == 0;
    }

    QhullRun(const QhullRun&) = delete;
    QhullRun& operator=(const QhullRun&) = delete;

    ~QhullRun() {
        int blocks_left = 0;
        int bytes_left = 0;
        qh_freeqhull(state_.get(), 0);
        qh_memfreeshort(state_.get(), &blocks_left, &bytes_left);
        if (complaints_ != nullptr) std::fclose(complaints_);
    }

    [[nodiscard]] bool succeeded() const { return succeeded_; }

    /// Qhull's list of facets ends with a sentinel, and its sets with a null.
    [[nodiscard]] std::vector<HullFacet> facets() const {
        std::vector<std::uint32_t> place_of(state_->facet_id);
        std::uint32_t count = 0;
        for (facetT* facet = state_->facet_list; facet->next != nullptr; facet = facet->next) {
            place_of[facet->id] = count++;
        }
        std::vector<HullFacet> result(count);
        for (facetT* facet = state_->facet_list; facet->next != nullptr; facet = facet->next) {
            HullFacet& copy = result[place_of[facet->id]];
            for (auto** vertex = SETaddr_(facet->vertices, vertexT); *vertex != nullptr; ++vertex) {
                copy.points.push_back(qh_pointid(state_.get(), (*vertex)->point));
            }
            for (auto** next = SETaddr_(facet->neighbors, facetT); *next != nullptr; ++next) {
                copy.neighbours.push_back(place_of[(*next)->id]);
            }
        }
        return result;
    }

private:
    std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
    std::FILE* complaints_;
    bool succeeded_ = false;
};

}  // namespace

std::vector<HullFacet> hull_facets(std::span<const Vec3> points) {
    std::vector<double> coordinates;
    coordinates.reserve(3 * points.size());
    for (const auto& [x, y, z] : points) coordinates.insert(coordinates.end(), {x, y, z});

    // Qhull merges coplanar facets, which can fail on clusters of nearly equal points, and takes
    // quadratic time on a fine prism. With QJ it instead joggles the points, by a fixed sequence of
    // about 1e-11 of the hull's size, so a point that sticks out by less may be lost.
    constexpr std::size_t most_merged_points = 2000;
    std::array commands{"qhull", "qhull QJ"};
    if (points.size() > most_merged_points) std::swap(commands[0], commands[1]);
    for (const char* command : commands) {
        const QhullRun run(coordinates, command);
        if (run.succeeded()) return run.facets();
    }
    throw std::runtime_error("Qhull could not find the hull of " + std::to_string(points.size()) +
                             " points");
}

}  // namespace carom
