#include "carom/analysis/inverse/goal.hpp"

#include <algorithm>
#include <cmath>

#include "carom/analysis/check/expectation_check.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom::inversion {
namespace {

/// Whether a run is to say how near its misses were, or only whether there were any.
enum class Grading : std::uint8_t { graded, pass_or_fail };

/// Absent for a bad run. It is valid until the runner's next.
std::optional<ExpectationCheck> checked_run(const ParametricScenario& scenario,
                                            std::span<const double> values, Grading grading,
                                            Runner& runner) {
    std::optional<ExpectationCheck> check;
    const Scene* scene = runner.build(scenario, values);
    if (scene == nullptr) return check;
    const Expectation& expect = *scenario.reference().expect;
    const double tolerance = expect.tolerance.value_or(default_tolerance);
    check.emplace(expect, *scene, Tolerance{tolerance, tolerance});
    if (grading == Grading::graded) check->watch_near_misses();
    if (!runner.simulate(*check)) check.reset();
    return check;
}

bool states_anything(const ExpectedVector& vector) {
    return !std::ranges::all_of(vector, accepts_anything);
}

bool states_anything(const std::vector<ExpectedBody>& bodies) {
    return std::ranges::any_of(bodies, [](const ExpectedBody& body) {
        return states_anything(body.position) || states_anything(body.velocity) ||
               states_anything(body.spin) || states_anything({body.speed, body.angle_deg}) ||
               body.orientation || body.near || body.pocketed.index() != 0;
    });
}

bool states_anything(const Expectation& expect) {
    return expect.collisions || !expect.summary.empty() || states_anything(expect.bodies) ||
           std::ranges::any_of(expect.at, [](const ExpectedMoment& moment) {
               return states_anything(moment.bodies);
           });
}

}  // namespace

Noise parse_noise(std::string_view assignment, const std::string& option) {
    const auto [path, text] = split_assignment(assignment, option);
    const std::optional<double> sigma = typed_number(text);
    if (!sigma || !(*sigma >= 0) || !std::isfinite(*sigma)) {
        throw InputError(Problem{std::string(path),
                                 "expected a standard deviation, 0 or more, not " + in_quotes(text),
                                 option});
    }
    return {{option, std::string(path), parse_path(path, option), {}}, *sigma};
}

Goal::Goal(const ScenarioFile& file, const std::vector<Unknown>& free,
           const std::vector<Noise>& noise)
    : size_(free.size()), scenario_(file, add_noise(file, free, noise)) {
    const std::optional<Expectation>& expect = scenario_.reference().expect;
    if (expect && states_anything(*expect)) return;
    throw InputError(Problem{"expect", "nothing is expected, so there is nothing to search for",
                             file.source.file});
}

/// Returns `free`, followed by an unknown for each other value that has noise.
std::vector<Unknown> Goal::add_noise(const ScenarioFile& file, std::vector<Unknown> free,
                                     const std::vector<Noise>& noise) {
    for (const Noise& each : noise) {
        const auto refuse = [&](const std::string& message) {
            throw InputError(Problem{each.change.path, message, each.change.origin});
        };
        const auto known = std::ranges::find_if(free, [&](const Unknown& unknown) {
            return is_same_number(file, unknown.change, each.change);
        });
        const auto unknown = static_cast<std::size_t>(known - free.begin());
        if (std::ranges::count(scatters_, unknown, &Scatter::unknown) > 0) refuse("is given twice");
        if (known == free.end()) {
            std::optional<double> value = written_value(file, each.change);
            if (!value) value = ParametricScenario(file, free).default_value(each.change);
            if (!value) refuse("the scenario gives no number here; give one with --set");
            if (each.sigma == 0) continue;
            fixed_values_.push_back(*value);
            free.push_back({each.change, *value - each.sigma, *value + each.sigma});
        }
        if (each.sigma > 0) scatters_.push_back({unknown, each.sigma});
    }
    return free;
}

double Goal::relative_noise(std::size_t unknown) const {
    const auto scatter = std::ranges::find(scatters_, unknown, &Scatter::unknown);
    const Unknown& range = scenario_.unknowns()[unknown];
    return scatter == scatters_.end() ? 0 : scatter->sigma / (range.high - range.low);
}

std::vector<double> Goal::noisy_values(const Point& point, Random draw) const {
    std::vector<double> values = values_at(scenario_.unknowns(), point);
    values.insert(values.end(), fixed_values_.begin(), fixed_values_.end());
    for (const auto& [unknown, sigma] : scatters_) values[unknown] += sigma * draw.normal();
    return values;
}

double Goal::shortfall(const Point& point, Runner& runner) const {
    const auto check =
        checked_run(scenario_, values_at(scenario_.unknowns(), point), Grading::graded, runner);
    return check ? check->shortfall() : infinity;
}

double Goal::noisy_shortfall(const Point& point, Random draw, Runner& runner) const {
    const auto check = checked_run(scenario_, noisy_values(point, draw), Grading::graded, runner);
    return check ? check->shortfall() : infinity;
}

bool Goal::holds_under_noise(const Point& point, Random draw, Runner& runner) const {
    const auto check =
        checked_run(scenario_, noisy_values(point, draw), Grading::pass_or_fail, runner);
    return check && check->shortfall() == 0;
}

std::vector<std::string> Goal::failures(const Point& point, Runner& runner) const {
    const auto check = checked_run(scenario_, values_at(scenario_.unknowns(), point),
                                   Grading::pass_or_fail, runner);
    return check ? check->failures() : std::vector<std::string>{};
}

}  // namespace carom::inversion
