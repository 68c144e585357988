#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/math/constants.hpp"
#include "carom/math/rotation.hpp"
#include "carom/model/vector_spec.hpp"

namespace carom {

struct ExpectedRange {
    double min = -infinity;
    double max = infinity;
};

/// Anything (null), a number within the tolerance, or a range.
using ExpectedNumber = std::variant<std::monostate, double, ExpectedRange>;

/// A number for each axis. Empty accepts anything.
using ExpectedVector = std::vector<ExpectedNumber>;

/// A disc or a ball in which a body's position should lie.
struct ExpectedZone {
    VectorSpec point;  ///< on a table, two numbers are measured on the cloth
    double within = 0;
};

/// What a body should be doing.
struct ExpectedBody {
    std::string id;
    ExpectedVector position;
    ExpectedVector velocity;
    ExpectedVector spin;  ///< one number in 2D
    ExpectedNumber speed;
    std::variant<std::monostate, bool, std::string> pocketed;  ///< whether, or in which pocket
    std::optional<ExpectedZone> near{};
    ExpectedNumber angle_deg{};               ///< in 2D, give or take whole turns
    std::optional<Quaternion> orientation{};  ///< in 3D
};

/// What bodies should be doing at one time, after any impact or action at it.
struct ExpectedMoment {
    double t = 0;
    std::vector<ExpectedBody> bodies;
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
    std::variant<ExpectedNumber, ExpectedVector, std::string, std::vector<std::string>, bool> value;
};

/// The `expect` block of a scenario, which `carom check` enforces and `carom search` aims for.
struct Expectation {
    /// A number holds when |got - want| <= tolerance * max(1, |want|). 1e-9 where absent.
    std::optional<double> tolerance;
    std::vector<ExpectedBody> bodies;  ///< at the end
    std::optional<std::vector<ExpectedCollision>> collisions;
    std::vector<ExpectedSummaryValue> summary;
    std::vector<ExpectedMoment> at{};
};

}  // namespace carom
