#include "carom/model/warnings.hpp"

#include "support/catch.hpp"

namespace carom {

TEST_CASE("warnings that differ only in numbers and quotations become one, with a count") {
    std::vector<std::string> warnings{"actions[9].tip: is 0.6 radii out",
                                      R"(column "a\" b" is idle)",
                                      "actions[10].tip: is 7e-1 radii out",
                                      "actions[3].at: is late",
                                      R"(column "c" is idle)",
                                      "actions[11].tip: is 1 radii out"};
    merge_like_warnings(warnings);
    CHECK(warnings ==
          std::vector<std::string>{"actions[9].tip: is 0.6 radii out (the first of 3 like this)",
                                   R"(column "a\" b" is idle (the first of 2 like this))",
                                   "actions[3].at: is late"});
}

}  // namespace carom
