#include "carom/render/run/track.hpp"

#include "support/catch.hpp"

namespace carom::render {

TEST_CASE("a flight under gravity is one exact arc, however many frames fall on it") {
    const auto flight = [](double t) {
        return TrackFitter::Sample{t, {3 * t, 10 * t - 5 * t * t}, Vec3{3, 10 - 10 * t}};
    };
    const int frames = GENERATE(1, 100);
    TrackFitter fitter(flight(0), 1e-9);
    for (int frame = 1; frame <= frames; ++frame) fitter.extend(flight(2.0 * frame / frames));
    const std::vector<Arc> arcs = fitter.finish();
    REQUIRE(arcs.size() == 1);
    CHECK_THAT(length(arcs[0].at(0.5) - Vec3{3, 5}), WithinAbs(0, 1e-12));
    CHECK_THAT(length(arcs[0].part(0.25, 0.5).at(0.5) - flight(0.75).position),
               WithinAbs(0, 1e-12));
}

TEST_CASE("a circle is followed to twice the tolerance") {
    constexpr double tolerance = 1e-3;
    const auto orbit = [](double t) {
        return TrackFitter::Sample{t, {std::cos(t), std::sin(t)}, Vec3{-std::sin(t), std::cos(t)}};
    };
    TrackFitter fitter(orbit(0), tolerance);
    for (int frame = 1; frame <= 600; ++frame) fitter.extend(orbit(0.01 * frame));
    const std::vector<Arc> arcs = fitter.finish();
    REQUIRE((arcs.size() > 1 && arcs.size() < 60));
    for (const Arc& arc : arcs) CHECK_THAT(length(arc.at(0.5)), WithinAbs(1, 2 * tolerance));
}

TEST_CASE("an impact is a corner, and rest adds no arc") {
    TrackFitter fitter({0, {0, 0}, Vec3{1, 0}}, 1e-9);
    fitter.turn({1, {1, 0}, Vec3{0, 1}});
    fitter.turn({2, {1, 1}, Vec3{}});
    fitter.extend({3, {1, 1}, Vec3{}});
    const std::vector<Arc> arcs = fitter.finish();
    REQUIRE(arcs.size() == 2);
    CHECK(arcs[0].to == Vec3{1, 0});
    CHECK(arcs[1].control == Vec3{1, 0.5});
}

TEST_CASE("a path is cut at periodic sides, and goes on from the opposite one") {
    Space space;
    space.period = {10, 0, 0};
    const std::vector<Arc> line{{0, 2, {5, 0}, {15, 0}, {25, 0}}};
    const std::vector<Arc> pieces = wrap_arcs(line, space, 100);
    REQUIRE(pieces.size() == 3);
    CHECK_THAT(pieces[1].start, WithinAbs(0.5, 1e-9));
    CHECK_THAT(pieces[1].from.x, WithinAbs(0, 1e-9));
    CHECK_THAT(pieces[1].to.x, WithinAbs(10, 1e-9));
    CHECK_THAT(pieces[2].to.x, WithinAbs(5, 1e-9));
    CHECK(wrap_arcs(line, space, 2).size() == 2);
}

}  // namespace carom::render
