#include "carom/io/query/pair_answer.hpp"

namespace carom {

namespace {

/// Reading a pair takes longer than answering it, so curved shapes get nearly every digit.
constexpr double answer_tolerance = 1e-13;

Json point_json(Vec3 point, int dimensions) {
    Json::Array coordinates;
    for (int axis = 0; axis < dimensions; ++axis) coordinates.push_back({point[axis] + 0.0});
    return {std::move(coordinates)};
}

Json step_json(const PairAnswer::Step& step, int dimensions) {
    Json::Array simplex;
    Json::Array on_a;
    Json::Array on_b;
    for (std::size_t corner = 0; corner < step.on_a.size(); ++corner) {
        simplex.push_back(point_json(step.on_a[corner] - step.on_b[corner], dimensions));
        on_a.push_back(point_json(step.on_a[corner], dimensions));
        on_b.push_back(point_json(step.on_b[corner], dimensions));
    }
    Json json;
    json.add("phase", {std::string(step.expanding ? "epa" : "gjk")});
    json.add("simplex", {std::move(simplex)});
    json.add("on_a", {std::move(on_a)});
    json.add("on_b", {std::move(on_b)});
    return json;
}

void add_touch(Json& json, const std::optional<FirstTouch>& touch, int dimensions) {
    json.add("time_of_impact", touch ? Json{touch->time} : Json{});
    json.add("impact_point", touch ? point_json(touch->separation.point_a, dimensions) : Json{});
    json.add("impact_normal", touch ? point_json(touch->separation.normal, dimensions) : Json{});
}

}  // namespace

PairAnswer answer_pair(const ShapePair& pair) {
    const auto& [a, b, duration] = pair;
    PairAnswer answer;
    const std::function<void(const TraceStep&)> keep = [&](const TraceStep& step) {
        answer.steps.push_back({step.expanding,
                                {step.on_a.begin(), step.on_a.end()},
                                {step.on_b.begin(), step.on_b.end()}});
    };
    answer.separation = signed_distance(a.shape, a.motion.start, b.shape, b.motion.start,
                                        {.tolerance = answer_tolerance, .trace = &keep});
    if (duration) answer.touch = time_of_impact(a.shape, a.motion, b.shape, b.motion, *duration);
    return answer;
}

std::string answer_line(const Json& id, const ShapePair& pair, const PairAnswer& answer,
                        bool with_trace) {
    const int dimensions = pair.a.shape.dimensions();
    const Separation& separation = answer.separation;
    Json json;
    json.add("id", id);
    json.add("intersects", {separation.distance <= 0});
    json.add("distance", {separation.distance});
    json.add("point_a", point_json(separation.point_a, dimensions));
    json.add("point_b", point_json(separation.point_b, dimensions));
    json.add("normal", point_json(separation.normal, dimensions));
    json.add("iterations", whole_json(separation.iterations));
    json.add("converged", {separation.converged && (!answer.touch || answer.touch->converged)});
    if (pair.duration) add_touch(json, answer.touch, dimensions);
    if (with_trace) {
        Json::Array trace;
        for (const auto& step : answer.steps) trace.push_back(step_json(step, dimensions));
        json.add("trace", {std::move(trace)});
    }
    return json_text(json) + '\n';
}

std::string error_line(const Json& id, std::size_t line, const std::vector<Problem>& problems) {
    std::string message;
    for (const Problem& problem : problems) {
        message += (message.empty() ? "" : "; ") + describe({problem.path, problem.message});
    }
    Json json;
    json.add("id", id);
    json.add("line", whole_json(line));
    json.add("error", {std::move(message)});
    return json_text(json) + '\n';
}

}  // namespace carom
