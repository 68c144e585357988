#include "carom/math/processor.hpp"

#include <cstdlib>
#include <string_view>

namespace carom {

namespace {

/// The doubles in the widest vector that may be used.
int vector_width() {
#if CAROM_HAS_AVX2
    static const int width = [] {
        const char* variable = std::getenv("CAROM_VECTORS");
        const std::string_view choice = variable != nullptr ? variable : "";
        __builtin_cpu_init();
        if (choice == "off" || !__builtin_cpu_supports("avx2")) return 1;
        return choice == "avx2" || !__builtin_cpu_supports("avx512f") ? 4 : 8;
    }();
    return width;
#else
    return 1;
#endif
}

}  // namespace

bool vectors_enabled() { return vector_width() >= 4; }

bool widest_vectors_enabled() { return vector_width() >= 8; }

}  // namespace carom
