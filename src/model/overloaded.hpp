#pragma once

namespace carom {

/// Joins lambdas into one visitor. With one for each alternative of a variant, and none that takes
/// `auto`, the compiler names every place that a new alternative must be added to.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace carom
