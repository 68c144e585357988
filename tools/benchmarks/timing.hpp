#pragma once

#include <algorithm>
#include <ctime>
#include <vector>

namespace carom::benchmark {

/// The processor time that `work` takes, over all threads. Unlike the clock on the wall, it leaves
/// out the time given to other programs.
template <class Work>
double cpu_seconds(Work&& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

}  // namespace carom::benchmark
