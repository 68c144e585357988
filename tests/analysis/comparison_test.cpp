#include "carom/analysis/comparison.hpp"

#include <algorithm>
#include <set>

#include "carom/math/random.hpp"
#include "support/catch.hpp"

namespace carom {
namespace {

using Rows = std::vector<TableRow>;
using LinePairs = std::set<std::pair<std::size_t, std::size_t>>;

/// A body "a" with one value at each of some times.
Rows track(std::initializer_list<std::pair<double, TableRow::Cell>> points) {
    Rows rows;
    for (const auto& [time, cell] : points) rows.push_back({time, "a", "", {cell}});
    return rows;
}

/// In order of time, as two files are read.
template <class Sink>
void feed(Sink& sink, const Rows& expected, const Rows& got) {
    for (auto a = expected.begin(), b = got.begin(); a != expected.end() || b != got.end();) {
        const bool takes_a = b == got.end() || (a != expected.end() && a->time <= b->time);
        takes_a ? sink.add(Side::expected, *a++) : sink.add(Side::got, *b++);
    }
    sink.reach(Side::expected, infinity);
    sink.reach(Side::got, infinity);
}

Findings compared(const Rows& expected, const Rows& got, Comparison::Rules rules) {
    rules.columns = {"x"};
    Comparison comparison(std::move(rules));
    feed(comparison, expected, got);
    return comparison.finish();
}

Comparison::Rules within(double absolute) { return {.tolerances = {{absolute, 0}}}; }

/// Each subject has a row at some of the times k / 8, which are exact, so that there are ties.
Rows random_rows(Random& random, std::uint64_t subjects, int times) {
    Rows rows;
    for (int time = 0; time < times; ++time) {
        for (std::uint64_t subject = 0; subject < subjects; ++subject) {
            if (random.below(4) > 0) continue;
            const auto value = static_cast<double>(random.below(2)) / 4;
            rows.push_back({time / 8.0, std::to_string(subject), "", {value}, rows.size() + 1});
        }
    }
    return rows;
}

struct PairRecorder final : RowPairing::Judge {
    void on_pair(const TableRow& expected, TableRow& got) override {
        pairs.emplace(expected.line, got.line);
    }
    void on_stray(Side /*side*/, TableRow& /*row*/) override { ++strays; }

    LinePairs pairs;
    std::size_t strays = 0;
};

/// The slow obvious twin of RowPairing.
LinePairs mutually_nearest(const Rows& expected, const Rows& got, double tolerance) {
    const auto nearest = [](const TableRow& row, const Rows& others) {
        return &*std::ranges::min_element(others, {}, [&](const TableRow& other) {
            return other.id == row.id ? std::abs(other.time - row.time) : infinity;
        });
    };
    LinePairs pairs;
    for (const TableRow& row : expected) {
        const TableRow* partner = nearest(row, got);
        if (partner->id == row.id && nearest(*partner, expected) == &row &&
            std::abs(partner->time - row.time) <= tolerance) {
            pairs.emplace(row.line, partner->line);
        }
    }
    return pairs;
}

}  // namespace

TEST_CASE("a ball at half the speed differs, however loose the tolerance on times") {
    const Rows fast = track({{0, 0.0}, {1, 100.0}, {2, 200.0}});
    const Rows slow = track({{0, 0.0}, {2, 100.0}, {4, 200.0}});
    const Findings findings = compared(fast, slow, within(2));
    CHECK(findings.differing_rows == 3);
    CHECK(findings.first.value_or(Difference{}).time == 1);
    CHECK(findings.largest.value_or(Difference{}).text ==
          "t = 2, body \"a\", x: expected 200, got 100");
}

TEST_CASE("a missing frame is one difference, and shifts no later frame") {
    const Rows whole = track({{0, 0.0}, {1, 10.0}, {2, 20.0}, {3, 30.0}});
    const Findings findings = compared(whole, track({{0, 0.0}, {2, 20.0}, {3, 30.0}}), within(5));
    CHECK(findings.differing_rows == 1);
    CHECK_FALSE(findings.largest);
}

TEST_CASE("streamed rows pair with their nearest, as a search of all rows finds them") {
    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
        const Rows expected = random_rows(random, 3, 40);
        const Rows got = random_rows(random, 3, 40);
        for (const double tolerance : {0.0, 0.125, 0.5, 100.0}) {
            PairRecorder recorder;
            RowPairing pairing({tolerance, 0}, recorder);
            feed(pairing, expected, got);
            REQUIRE(recorder.pairs == mutually_nearest(expected, got, tolerance));
            REQUIRE(2 * recorder.pairs.size() + recorder.strays == expected.size() + got.size());
        }
    }
}

TEST_CASE("forgetting idle subjects changes no pair") {
    Random random(2);
    const Rows expected = random_rows(random, 1200, 8);
    const Rows got = random_rows(random, 1200, 8);
    PairRecorder recorder;
    RowPairing pairing({0.125, 0}, recorder);
    feed(pairing, expected, got);
    CHECK(recorder.pairs == mutually_nearest(expected, got, 0.125));
}

TEST_CASE("a looser tolerance never finds more differences") {
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        const Rows expected = random_rows(random, 2, 30);
        const Rows got = random_rows(random, 2, 30);
        std::uint64_t before = UINT64_MAX;
        for (const double tolerance : {0.0, 0.125, 0.2, 0.25, 1.0, 100.0}) {
            Comparison::Rules rules = within(tolerance);
            rules.until = trial % 2 == 0 ? 2 : infinity;
            rules.common_times = trial % 3 == 0;
            const std::uint64_t now = compared(expected, got, rules).differing_rows;
            REQUIRE(now <= std::exchange(before, now));
        }
    }
}

TEST_CASE("the rows of one instant pair up in order, whatever the rounding of their times") {
    const double next = std::nextafter(1.0, 2.0);
    const Rows expected = track({{1, 5.0}, {1, 6.0}, {next, 7.0}});
    CHECK_FALSE(compared(expected, track({{next, 5.0}, {next, 6.0}, {next, 7.0}}), {}).first);
    CHECK_FALSE(compared(expected, track({{1.5, 5.0}, {1.5, 6.0}, {1.5, 7.0}}), within(0.5)).first);
}

TEST_CASE("a blank agrees with a blank and with nothing else") {
    const Rows blank = track({{0, std::string()}});
    CHECK_FALSE(compared(blank, blank, {}).first);
    CHECK(compared(blank, track({{0, 0.0}}), {}).first.value_or(Difference{}).text ==
          "t = 0, body \"a\", x: expected blank, got 0");
}

TEST_CASE("a column's own bound beats its group's, which beats the general one") {
    const Tolerances tolerances{{1, 2}, {{"Y", 3}, {"position", 4}}, {{"spin", 5}}};
    CHECK(tolerances.of("y").absolute == 3);
    CHECK(tolerances.of("x").absolute == 4);
    CHECK(tolerances.of("x").relative == 2);
    CHECK(tolerances.of("vx").absolute == 1);
    CHECK(tolerances.of("omega").relative == 5);
}

}  // namespace carom
