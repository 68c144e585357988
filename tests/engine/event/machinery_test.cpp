#include <algorithm>
#include <set>

#include "carom/engine/event/calendar.hpp"
#include "carom/engine/event/scan.hpp"
#include "carom/math/random.hpp"
#include "support/catch.hpp"

namespace carom::event {

TEST_CASE("the calendar yields events as a sorted set does, through ties and changes of pace") {
    const BodyIndex count = GENERATE(5, 700);
    Random random(count);
    Calendar calendar;
    calendar.reset(count);
    std::set<CalendarEntry> twin;
    double now = 0;
    const auto reschedule = [&](BodyIndex ball, double pace) {
        const std::uint64_t kind = random.below(20);
        const double wait = kind == 0 ? 0 : kind == 1 ? 1000 * pace : pace * random.uniform();
        twin.erase({calendar.event_of(ball).time, ball});
        twin.insert({now + wait, ball});
        calendar.schedule(ball, Event(now + wait));
    };
    for (BodyIndex ball = 0; ball < count; ++ball) reschedule(ball, 0);

    int wrong = 0;
    for (int step = 0; step < 30000; ++step) {
        const CalendarEntry next = calendar.next();
        wrong += next.time != twin.begin()->time || next.ball != twin.begin()->ball ? 1 : 0;
        twin.erase(twin.begin());
        now = calendar.take(next.ball).time;
        const double pace = step < 10000 ? 1 : step < 20000 ? 1e-6 : 1e4;
        reschedule(next.ball, pace);
        reschedule(static_cast<BodyIndex>(random.below(count)), pace);
    }
    CHECK(wrong == 0);
}

TEST_CASE("the vector scan and its plain twin give the same bits") {
    Random random(5);
    const std::vector<BallKind> kinds{{0.5, 1, 1, 1}, {0.3, 1, 1, 1}};
    int hits = 0;
    for (std::uint32_t trial = 0; trial < 2000; ++trial) {
        const ScanVariant variant{trial % 2 == 0, trial % 4 < 2, trial % 8 < 4};
        const std::uint32_t count = trial % 19;
        std::vector<Ball> balls;
        std::vector<BodyIndex> list(24, 0);
        for (std::uint32_t i = 0; i <= count; ++i) {
            balls.push_back({5 * random.in_ball(3), random.uniform(), random.in_ball(3), 0, i % 2});
            if (i > 0) list[i - 1] = i;
        }
        Ball& own = balls[0];
        own.clock = 1;
        const Scan scan{balls.data(),
                        kinds.data(),
                        {list.data(), count},
                        own.position,
                        own.velocity,
                        {0.1, -0.2, 0.3},
                        1,
                        0.5,
                        1e-9,
                        1e-14,
                        {6, 7, 0},
                        {1.0 / 6, 1.0 / 7, 0}};
        const ScanResult plain = choose_scan_plain(variant)(scan);
        const ScanResult wide = choose_scan(variant)(scan);
        REQUIRE((wide.time == plain.time && wide.place == plain.place &&
                 wide.set_aside == plain.set_aside));
        hits += plain.time < infinity ? 1 : 0;
    }
    CHECK(hits > 100);
}

}  // namespace carom::event
