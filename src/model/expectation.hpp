#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/math/constants.hpp"

namespace carom {

struct ExpectedRange {
    double min = -infinity;
    double max = infinity;
};

/// Anything (null), a number within the tolerance, or a range.
using ExpectedNumber = std::variant<std::monostate, double, ExpectedRange>;

/// A number for each axis. Empty accepts anything.
using ExpectedVector = std::vector<ExpectedNumber>;

/// What a body should be doing at the end.
struct ExpectedBody {
    std::string id;
    ExpectedVector position;
    ExpectedVector velocity;
    ExpectedVector spin;  ///< one number in 2D
    ExpectedNumber speed;
    std::variant<std::monostate, bool, std::string> pocketed;  ///< whether, or in which pocket
};

/// A row that the collision log should hold.
struct ExpectedCollision {
    std::string a;  ///< `a` and `b` may be logged in either order
    std::string b;
    ExpectedNumber t;
    std::optional<std::string> kind;
    ExpectedNumber approach_speed;
    ExpectedNumber impulse;
};

/// One value of the summary.
struct ExpectedSummaryValue {
    std::string path;  ///< such as "energy.final"
    std::variant<ExpectedNumber, ExpectedVector, std::string, std::vector<std::string>> value;
};

/// The `expect` block of a scenario, which `carom check` enforces.
struct Expectation {
    /// A number holds when |got - want| <= tolerance * max(1, |want|). 1e-9 where absent.
    std::optional<double> tolerance;
    std::vector<ExpectedBody> bodies;
    std::optional<std::vector<ExpectedCollision>> collisions;
    std::vector<ExpectedSummaryValue> summary;
};

}  // namespace carom
