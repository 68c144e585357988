#include "carom/math/thread_pool.hpp"

#include <stdexcept>

#include "support/catch.hpp"

namespace carom {

TEST_CASE("a pool runs every index once, loop after loop") {
    for (const int threads : {1, 4}) {
        ThreadPool pool(threads);
        std::vector<int> visits(1000);
        for (int loop = 0; loop < 100; ++loop) {
            pool.for_each(visits.size(), 7, [&](std::size_t index, int) { ++visits[index]; });
        }
        CHECK(visits == std::vector<int>(1000, 100));
    }
}

TEST_CASE("a task's exception reaches the caller, and the pool goes on") {
    ThreadPool pool(3);
    const auto fail_at_the_end = [](std::size_t task, int) {
        if (task == 49) throw std::runtime_error("the last task");
    };
    CHECK_THROWS_AS(pool.run(50, fail_at_the_end), std::runtime_error);
    CHECK_NOTHROW(pool.run(49, fail_at_the_end));
}

}  // namespace carom
