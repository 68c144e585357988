#include "carom/math/processor.hpp"

#include <cstdlib>
#include <string_view>

namespace carom {

bool vectors_enabled() {
#if CAROM_HAS_AVX2
    static const bool enabled = [] {
        const char* choice = std::getenv("CAROM_VECTORS");
        if (choice != nullptr && std::string_view(choice) == "off") return false;
        __builtin_cpu_init();
        return static_cast<bool>(__builtin_cpu_supports("avx2"));
    }();
    return enabled;
#else
    return false;
#endif
}

}  // namespace carom
