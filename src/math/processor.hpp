#pragma once

/// Vector code is compiled beside a plain twin that gives the same bits, and chosen at run time:
///
///     #if CAROM_HAS_AVX2
///     CAROM_AVX2 double wide(...) { ... }
///     #endif
///
/// The attribute enables AVX2 without FMA, whose single rounding would change results.
/// AVX-512 always comes with FMA; there the build's -ffp-contract=off keeps it out of vector code.
#if defined(__x86_64__)
#define CAROM_HAS_AVX2 1
#define CAROM_AVX2 __attribute__((target("avx2")))
#define CAROM_AVX512 __attribute__((target("avx512f")))
#else
#define CAROM_HAS_AVX2 0
#endif

namespace carom {

/// True if the processor has AVX2, unless the environment has CAROM_VECTORS=off.
[[nodiscard]] bool vectors_enabled();

/// True if it has AVX-512 too, unless CAROM_VECTORS is off or avx2.
[[nodiscard]] bool widest_vectors_enabled();

}  // namespace carom
