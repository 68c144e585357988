#pragma once

#include "support/catch.hpp"

// Catch2 3 moved Approx into a header and a namespace of its own.
#if CAROM_CATCH_VERSION >= 3
#include <catch2/catch_approx.hpp>

namespace carom::test {
using Catch::Approx;
}
#endif
