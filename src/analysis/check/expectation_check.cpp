#include "carom/analysis/check/expectation_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "carom/io/output/columns.hpp"
#include "carom/io/output/summary_values.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// A miss of this many of a body's radii counts as half of the worst: on a pool table, 29 cm.
constexpr double fair_miss_radii = 10;

constexpr double fair_miss_degrees = 45;

/// Stands for any pocket where an id is wanted.
const std::string any_pocket;

std::string value_text(const Value& value) {
    std::string text;
    append_json(text, value);
    return text;
}

/// Empty for what is not a number or a vector.
std::vector<double> numbers_in_value(const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) return {*number};
    if (const auto* count = std::get_if<std::uint64_t>(&value))
        return {static_cast<double>(*count)};
    const auto* vector = std::get_if<std::vector<double>>(&value);
    return vector == nullptr ? std::vector<double>{} : *vector;
}

std::pair<std::string, std::string> ids_in_order(std::string a, std::string b) {
    if (b < a) a.swap(b);
    return {std::move(a), std::move(b)};
}

/// The angle that is `got` but for whole turns, and nearest to what is wanted.
double nearest_turn(const ExpectedNumber& want, double got) {
    const auto* range = std::get_if<ExpectedRange>(&want);
    const double middle =
        range != nullptr ? range->min / 2 + range->max / 2 : std::get<double>(want);
    return std::isfinite(middle) ? got + 360 * std::round((middle - got) / 360) : got;
}

/// Calls `visit` for what is expected of each body, at any time.
template <class Visit>
void for_each_expected_body(const Expectation& expect, Visit visit) {
    for (const ExpectedBody& body : expect.bodies) visit(body);
    for (const ExpectedMoment& moment : expect.at) {
        for (const ExpectedBody& body : moment.bodies) visit(body);
    }
}

/// Whether more is asked of a body than whether it is in a pocket.
bool speaks_of_motion(const ExpectedBody& body) {
    return !body.position.empty() || !body.velocity.empty() || !body.spin.empty() || body.near ||
           body.orientation || !accepts_anything(body.speed) || !accepts_anything(body.angle_deg);
}

/// The pocket that a body should be in, which may be any; absent if there is none.
std::optional<std::string> wanted_pocket(const ExpectedBody& body) {
    if (const auto* which = std::get_if<std::string>(&body.pocketed)) return *which;
    const bool* whether = std::get_if<bool>(&body.pocketed);
    return whether != nullptr && *whether ? std::optional(any_pocket) : std::nullopt;
}

/// The bodies that a value of the summary names: they must drop, or else be hit by the struck ball.
std::vector<std::string> bodies_named_by(const ExpectedSummaryValue& value) {
    if (value.path == "shot.first_hit") return {std::get<std::string>(value.value)};
    const auto* ids = std::get_if<std::vector<std::string>>(&value.value);
    return ids != nullptr ? *ids : std::vector<std::string>{};
}

}  // namespace

ExpectationCheck::ExpectationCheck(const Expectation& expect, const Scene& scene,
                                   Tolerance tolerance)
    : expect_(expect), scene_(scene), verdicts_(tolerance), near_misses_(scene) {
    for (const ExpectedMoment& moment : expect.at) moments_.push_back(&moment);
    std::ranges::stable_sort(moments_, {}, &ExpectedMoment::t);
    std::ranges::reverse(moments_);
    if (!expect.collisions) return;
    for (const ExpectedCollision& wanted : *expect.collisions) {
        sought_.emplace(ids_in_order(wanted.a, wanted.b), Sought{&wanted});
    }
}

void ExpectationCheck::watch_near_misses() {
    for (const Action& action : scene_.actions) {
        const auto* strike = std::get_if<actions::Strike>(&action.what);
        if (strike != nullptr) struck_ = scene_.bodies.ids[strike->body];
    }
    for (const auto& [ids, sought] : sought_) watch(ids.first, ids.second);
    for_each_expected_body(expect_, [&](const ExpectedBody& body) {
        watch_body(body.id);
        if (const auto pocket = wanted_pocket(body)) watch(body.id, *pocket);
    });
    for (const ExpectedSummaryValue& value : expect_.summary) {
        for (const std::string& id : bodies_named_by(value)) {
            watch_body(id);
            if (value.path.ends_with("pocketed")) watch(id, any_pocket);
        }
    }
}

/// Either may be the wall.
void ExpectationCheck::watch(const std::string& a, const std::string& b) {
    if (const auto body = scene_.bodies.ids.find(a)) return near_misses_.watch(*body, b);
    if (const auto body = scene_.bodies.ids.find(b)) near_misses_.watch(*body, a);
}

void ExpectationCheck::watch_body(const std::string& id) {
    if (!struck_.empty() && id != struck_) watch(id, struck_);
}

double ExpectationCheck::passed_by(const std::string& a, const std::string& b) const {
    const std::optional<BodyIndex> first = scene_.bodies.ids.find(a);
    const std::optional<BodyIndex> body = first ? first : scene_.bodies.ids.find(b);
    return body ? shortfall_of(near_misses_.gap(*body, first ? b : a), length_scale(*body)) : 1;
}

/// A body that nothing has moved fails in the same way in every run. What tells such runs apart is
/// how near the struck ball came, and any run that does move it is better.
double ExpectationCheck::left_untouched(BodyIndex body, const Snapshot& state) const {
    if (state.body(body).position != scene_.bodies.positions[body]) return 0;
    return 1 + (struck_.empty() ? 1 : passed_by(scene_.bodies.ids[body], struck_));
}

double ExpectationCheck::length_scale(BodyIndex body) const {
    return fair_miss_radii * scene_.kind_of(body).radius;
}

Interests ExpectationCheck::interests() const {
    Interests interests{.impacts = !sought_.empty() || near_misses_.interests().impacts};
    for_each_expected_body(expect_, [&](const ExpectedBody& body) {
        interests.ball_orientations |= body.orientation || !accepts_anything(body.angle_deg);
    });
    return interests;
}

double ExpectationCheck::next_moment() const {
    return std::min(moments_.empty() ? infinity : moments_.back()->t, near_misses_.next_moment());
}

void ExpectationCheck::on_moment(const Snapshot& state) {
    if (near_misses_.next_moment() <= state.time()) near_misses_.on_moment(state);
    judge_moments(state.time(), state);
}

bool ExpectationCheck::matches(const ExpectedCollision& want, const Collision& got) const {
    return verdicts_.holds(want.t, got.time) &&
           verdicts_.holds(want.approach_speed, got.approach_speed) &&
           verdicts_.holds(want.impulse, got.impulse) &&
           (!want.kind || *want.kind == name_of(got.kind));
}

void ExpectationCheck::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    near_misses_.on_impact(collisions, state);
    if (sought_.empty()) return;
    for (const Collision& collision : collisions) {
        const auto [first, last] = sought_.equal_range(
            ids_in_order(scene_.bodies.ids[collision.a], partner_id(scene_, collision)));
        for (auto entry = first; entry != last; ++entry) {
            Sought& sought = entry->second;
            if (sought.is_found) continue;
            const ExpectedNumber& time = sought.wanted->t;
            sought.is_found = matches(*sought.wanted, collision);
            if (sought.is_found || !sought.nearest ||
                miss_of(time, collision.time) < miss_of(time, sought.nearest->time)) {
                sought.nearest = collision;
            }
        }
    }
}

void ExpectationCheck::on_end(const Summary& summary, const Snapshot& state) {
    near_misses_.on_end(summary, state);
    // What is at rest stays as it is. Otherwise only rounding may put a moment after the end.
    judge_moments(summary.stopped == Stop::rest
                      ? infinity
                      : summary.time + 4 * epsilon * std::abs(summary.time),
                  state);
    for (const ExpectedMoment* moment : moments_) {
        verdicts_.fail({moment->t, ""},
                       "the run ends earlier, at t = " + number_text(summary.time));
    }
    for (const auto& [ids, sought] : sought_) judge_collision(sought, summary.time);
    for (const ExpectedBody& body : expect_.bodies) judge_body(body, state.time(), state);
    for (const ExpectedSummaryValue& value : expect_.summary) judge_summary(value, summary, state);
}

void ExpectationCheck::judge_moments(double until, const Snapshot& state) {
    for (; !moments_.empty() && moments_.back()->t <= until; moments_.pop_back()) {
        const ExpectedMoment& moment = *moments_.back();
        for (const ExpectedBody& body : moment.bodies) judge_body(body, moment.t, state);
    }
}

void ExpectationCheck::judge_collision(const Sought& sought, double end_time) {
    const ExpectedCollision& want = *sought.wanted;
    const std::string subject = collision_subject(want.a, want.b);
    if (!sought.nearest) {
        const double* time = std::get_if<double>(&want.t);
        verdicts_.fail({time ? *time : end_time, subject}, "expected, but they never meet");
        // Any meeting is better than none, however wrong its numbers are.
        const std::array numbers{want.t, want.approach_speed, want.impulse};
        const auto stated = std::ssize(numbers) - std::ranges::count_if(numbers, accepts_anything);
        return verdicts_.add_shortfall(
            static_cast<double>(stated) +
            passed_by(std::min(want.a, want.b), std::max(want.a, want.b)));
    }
    const Collision& got = *sought.nearest;
    const Place place{got.time, subject};
    verdicts_.text(place, "kind", json_text(want.kind.value_or(std::string(name_of(got.kind)))),
                   json_text(name_of(got.kind)));
    verdicts_.number(place, "t", want.t, got.time);
    verdicts_.number(place, "approach_speed", want.approach_speed, got.approach_speed);
    verdicts_.number(place, "impulse", want.impulse, got.impulse);
}

void ExpectationCheck::judge_body(const ExpectedBody& body, double time, const Snapshot& state) {
    const BodyIndex index = scene_.bodies.ids.find(body.id).value();
    const BodyState got = state.body(index);
    const Place place{time, body_subject(body.id)};
    if (got.motion == Motion::waiting && speaks_of_motion(body))
        return verdicts_.fail(place, "it still waits in its source");
    const std::size_t earlier_failures = verdicts_.differences().size();

    const auto judge_field = [&](Field field, const ExpectedVector& want, double scale) {
        const Numbers numbers = numbers_of(field, scene_, index, got);
        const std::string name(field_names[static_cast<std::size_t>(field)]);
        verdicts_.vector(place, name, want, {numbers.begin(), numbers.end()},
                         scene_.table.has_value(), scale);
    };
    judge_field(Field::position, body.position, length_scale(index));
    judge_field(Field::velocity, body.velocity, Verdicts::own_scale);
    judge_field(Field::spin, body.spin, Verdicts::own_scale);
    verdicts_.number(place, "speed", body.speed, length(got.velocity));
    if (body.near) {
        const VectorSpec& point = body.near->point;
        const Vec3 offset = scene_.space.shortest(got.position - point.value());
        const bool is_on_cloth = scene_.table && point.count() < 3;
        verdicts_.number(place, "distance from near.point", ExpectedRange{.max = body.near->within},
                         length(is_on_cloth ? horizontal(offset) : offset), length_scale(index));
    }
    judge_turn(body, place, got.orientation);
    judge_pocket(body, place, index, got.pocket);

    if (verdicts_.differences().size() > earlier_failures) {
        verdicts_.add_shortfall(left_untouched(index, state));
    }
}

void ExpectationCheck::judge_turn(const ExpectedBody& body, const Place& place, Quaternion got) {
    if (!accepts_anything(body.angle_deg)) {
        verdicts_.number(place, "angle_deg", body.angle_deg,
                         nearest_turn(body.angle_deg, angle_about_z(got) / pi * 180),
                         fair_miss_degrees);
    }
    if (!body.orientation) return;
    // A quaternion and its negative are the same rotation.
    const auto [w, x, y, z] = *body.orientation;
    const double sign = w * got.w + x * got.x + y * got.y + z * got.z < 0 ? -1 : 1;
    verdicts_.vector(place, "orientation", {w, x, y, z},
                     std::array{sign * got.w, sign * got.x, sign * got.y, sign * got.z}, false, 1);
}

void ExpectationCheck::judge_pocket(const ExpectedBody& body, const Place& place, BodyIndex index,
                                    std::optional<WallIndex> got) {
    if (std::holds_alternative<std::monostate>(body.pocketed)) return;
    const std::optional<std::string> pocket = wanted_pocket(body);
    const bool is_any = pocket == any_pocket;
    const std::string want = !pocket ? "false" : is_any ? "true" : json_text(*pocket);
    const std::string found = !got ? "false" : is_any ? "true" : json_text(scene_.walls[*got].id);
    if (verdicts_.text(place, "pocketed", want, found) || !pocket) return;
    verdicts_.add_shortfall(passed_by(scene_.bodies.ids[index], *pocket));
}

void ExpectationCheck::judge_summary(const ExpectedSummaryValue& value, const Summary& summary,
                                     const Snapshot& state) {
    const SummaryField* field = find_summary_field(value.path);
    const Value got = field == nullptr ? Value() : field->read(scene_, summary);
    const Place place{summary.time, "summary"};
    const auto judge_whole = [&](const Value& want) {
        if (verdicts_.text(place, value.path, value_text(want), value_text(got))) return;
        for (const std::string& id : bodies_named_by(value)) {
            const std::optional<BodyIndex> body = scene_.bodies.ids.find(id);
            if (!body) continue;
            const bool must_drop = value.path.ends_with("pocketed");
            if (must_drop && state.body(*body).pocket) continue;
            verdicts_.add_shortfall(passed_by(id, must_drop ? any_pocket : struck_) +
                                    left_untouched(*body, state));
        }
    };
    if (const auto* text = std::get_if<std::string>(&value.value)) return judge_whole(*text);
    if (const auto* flag = std::get_if<bool>(&value.value)) return judge_whole(*flag);
    if (const auto* ids = std::get_if<std::vector<std::string>>(&value.value)) {
        return judge_whole(*ids);
    }
    const auto* one = std::get_if<ExpectedNumber>(&value.value);
    if (one != nullptr && accepts_anything(*one)) return;
    const ExpectedVector want =
        one != nullptr ? ExpectedVector{*one} : std::get<ExpectedVector>(value.value);
    const std::vector<double> numbers = numbers_in_value(got);
    if (numbers.empty()) {
        verdicts_.text(place, value.path, one != nullptr ? expected_text(*one) : "numbers",
                       value_text(got));
    } else {
        verdicts_.vector(place, value.path, want, numbers, scene_.table.has_value());
    }
}

std::vector<std::string> ExpectationCheck::failures() const {
    constexpr std::size_t most_listed = 8;
    std::vector<Difference> differences = verdicts_.differences();
    std::ranges::stable_sort(differences, {}, &Difference::time);
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < std::min(differences.size(), most_listed); ++at) {
        lines.push_back("expect: " + differences[at].text);
    }
    if (differences.size() > most_listed) {
        lines.push_back("expect: and " + std::to_string(differences.size() - most_listed) +
                        " more");
    }
    const auto largest = std::ranges::max_element(differences, {}, &Difference::error);
    if (largest != differences.end() && largest->error > 0)
        lines.push_back("expect: " + largest_error_text(*largest));
    return lines;
}

}  // namespace carom
