#include "carom/analysis/check/expectation_check.hpp"

#include <algorithm>

#include "carom/io/output/columns.hpp"
#include "carom/io/output/summary_values.hpp"
#include "carom/io/text/escape.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

bool accepts_anything(const ExpectedNumber& want) {
    return std::holds_alternative<std::monostate>(want);
}

/// How far `got` is from the number or the range.
double miss_of(const ExpectedNumber& want, double got) {
    if (const double* number = std::get_if<double>(&want)) return std::abs(got - *number);
    const auto* range = std::get_if<ExpectedRange>(&want);
    return range == nullptr ? 0 : std::max({range->min - got, got - range->max, 0.0});
}

std::string expected_text(const ExpectedNumber& want) {
    if (const double* number = std::get_if<double>(&want)) return number_text(*number);
    const auto* range = std::get_if<ExpectedRange>(&want);
    if (range == nullptr) return "anything";
    if (range->max == infinity) return "at least " + number_text(range->min);
    if (range->min == -infinity) return "at most " + number_text(range->max);
    return number_text(range->min) + " to " + number_text(range->max);
}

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

}  // namespace

ExpectationCheck::ExpectationCheck(const Expectation& expect, const Scene& scene,
                                   Tolerance tolerance)
    : expect_(expect), scene_(scene), tolerance_(tolerance) {
    if (!expect.collisions) return;
    for (const ExpectedCollision& wanted : *expect.collisions) {
        sought_.emplace(ids_in_order(wanted.a, wanted.b), Sought{&wanted});
    }
}

/// A range is exact: its ends are the tolerance.
bool ExpectationCheck::holds(const ExpectedNumber& want, double got) const {
    if (const double* number = std::get_if<double>(&want)) {
        return tolerance_.allows(miss_of(want, got), std::abs(*number));
    }
    return miss_of(want, got) == 0;
}

bool ExpectationCheck::matches(const ExpectedCollision& want, const Collision& got) const {
    return holds(want.t, got.time) && holds(want.approach_speed, got.approach_speed) &&
           holds(want.impulse, got.impulse) && (!want.kind || *want.kind == name_of(got.kind));
}

void ExpectationCheck::on_impact(std::span<const Collision> collisions, const Snapshot& /*state*/) {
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
    for (const auto& [ids, sought] : sought_) judge_collision(sought, summary.time);
    for (const ExpectedBody& body : expect_.bodies) judge_body(body, state);
    for (const ExpectedSummaryValue& value : expect_.summary) judge_summary(value, summary);
    std::ranges::stable_sort(differences_, {}, &Difference::time);
}

void ExpectationCheck::judge_collision(const Sought& sought, double end_time) {
    const ExpectedCollision& want = *sought.wanted;
    const std::string subject = collision_subject(want.a, want.b);
    ++checked_;
    if (!sought.nearest) {
        const double* time = std::get_if<double>(&want.t);
        differences_.push_back(
            difference_at(time ? *time : end_time, subject, "", "expected, but they never meet"));
        return;
    }
    const Collision& got = *sought.nearest;
    const Place place{got.time, subject};
    judge(place, "t", want.t, got.time);
    judge(place, "approach_speed", want.approach_speed, got.approach_speed);
    judge(place, "impulse", want.impulse, got.impulse);
    if (want.kind) judge_text(place, "kind", json_text(*want.kind), json_text(name_of(got.kind)));
}

void ExpectationCheck::judge_body(const ExpectedBody& body, const Snapshot& state) {
    const BodyIndex index = scene_.bodies.ids.find(body.id).value();
    const BodyState got = state.body(index);
    const Place place{state.time(), body_subject(body.id)};
    const auto judge_field = [&](Field field, const ExpectedVector& want) {
        const Numbers numbers = numbers_of(field, scene_, index, got);
        const std::string name(field_names[static_cast<std::size_t>(field)]);
        judge_vector(place, name, want, {numbers.begin(), numbers.end()});
    };
    judge_field(Field::position, body.position);
    judge_field(Field::velocity, body.velocity);
    judge_field(Field::spin, body.spin);
    judge(place, "speed", body.speed, length(got.velocity));

    const std::string pocket = got.pocket ? json_text(scene_.walls[*got.pocket].id) : "false";
    if (const bool* whether = std::get_if<bool>(&body.pocketed)) {
        judge_text(place, "pocketed", value_text(*whether),
                   *whether && got.pocket ? "true" : pocket);
    } else if (const auto* which = std::get_if<std::string>(&body.pocketed)) {
        judge_text(place, "pocketed", json_text(*which), pocket);
    }
}

void ExpectationCheck::judge_summary(const ExpectedSummaryValue& value, const Summary& summary) {
    const SummaryField* field = find_summary_field(value.path);
    const Value got = field == nullptr ? Value() : field->read(scene_, summary);
    const Place place{summary.time, "summary"};
    if (const auto* text = std::get_if<std::string>(&value.value)) {
        return judge_text(place, value.path, json_text(*text), value_text(got));
    }
    if (const auto* ids = std::get_if<std::vector<std::string>>(&value.value)) {
        return judge_text(place, value.path, value_text(*ids), value_text(got));
    }
    const auto* one = std::get_if<ExpectedNumber>(&value.value);
    if (one != nullptr && accepts_anything(*one)) return;
    const ExpectedVector want =
        one != nullptr ? ExpectedVector{*one} : std::get<ExpectedVector>(value.value);
    const std::vector<double> numbers = numbers_in_value(got);
    if (numbers.empty()) {
        return judge_text(place, value.path, one != nullptr ? expected_text(*one) : "numbers",
                          value_text(got));
    }
    judge_vector(place, value.path, want, numbers);
}

void ExpectationCheck::judge(const Place& place, const std::string& field,
                             const ExpectedNumber& want, double got) {
    if (accepts_anything(want)) return;
    ++checked_;
    if (holds(want, got)) return;
    const std::string account =
        "expected " + expected_text(want) + ", got " + number_text(got + 0.0);
    differences_.push_back(
        difference_at(place.time, place.subject, field, account, miss_of(want, got)));
}

/// On a table a vector may leave out its z.
void ExpectationCheck::judge_vector(const Place& place, const std::string& field,
                                    const ExpectedVector& want, std::span<const double> got) {
    if (want.empty()) return;
    if (want.size() != got.size() && !(scene_.table && want.size() == 2 && got.size() == 3)) {
        const auto count = [](std::size_t size) {
            return size == 1 ? "a number" : std::to_string(size) + " numbers";
        };
        return judge_text(place, field, count(want.size()), count(got.size()));
    }
    for (std::size_t axis = 0; axis < want.size(); ++axis) {
        judge(place, got.size() == 1 ? field : field + '.' + "xyz"[axis], want[axis], got[axis]);
    }
}

void ExpectationCheck::judge_text(const Place& place, const std::string& field,
                                  const std::string& want, const std::string& got) {
    ++checked_;
    if (want == got) return;
    differences_.push_back(
        difference_at(place.time, place.subject, field, "expected " + want + ", got " + got));
}

std::vector<std::string> ExpectationCheck::failures() const {
    constexpr std::size_t most_listed = 8;
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < std::min(differences_.size(), most_listed); ++at) {
        lines.push_back("expect: " + differences_[at].text);
    }
    if (differences_.size() > most_listed) {
        lines.push_back("expect: and " + std::to_string(differences_.size() - most_listed) +
                        " more");
    }
    const auto largest = std::ranges::max_element(differences_, {}, &Difference::error);
    if (largest != differences_.end() && largest->error > 0)
        lines.push_back("expect: " + largest_error_text(*largest));
    return lines;
}

}  // namespace carom
