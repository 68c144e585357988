#pragma once

#include <cstddef>
#include <cstdint>

/// What a scenario may ask for. Past one of these it is refused before any work is done.
namespace carom::limits {

inline constexpr std::uint64_t bodies = 50'000'000;

/// Contact times multiply up to eight lengths and speeds, and a double ends at 1e308. Every number
/// stays within the larger of these, and sizes, masses and steps above the smaller.
inline constexpr double largest_magnitude = 1e30;
inline constexpr double smallest_size = 1e-30;

/// A body may lie this many of its radii from the origin. There a position is rounded to about
/// 1e-4 of the radius, and contact has little meaning left.
inline constexpr double radii_from_origin = 1e12;

/// Frames, and steps of the step solver, in one run.
inline constexpr double frames = 1e12;

/// Checking stops once it has found this many problems.
inline constexpr std::size_t reported_problems = 1000;

}  // namespace carom::limits
