#include "carom/analysis/check/verdicts.hpp"

#include <algorithm>
#include <limits>

#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// The size of the number that is wanted, or of the end of the range that `got` is beyond.
double scale_of(const ExpectedNumber& want, double got) {
    const auto* range = std::get_if<ExpectedRange>(&want);
    const double size = std::abs(range != nullptr ? (got < range->min ? range->min : range->max)
                                                  : std::get<double>(want));
    return size > 0 ? size : 1;
}

}  // namespace

double shortfall_of(double miss, double scale) {
    return miss < infinity ? miss / (miss + scale) : 1;
}

double miss_of(const ExpectedNumber& want, double got) {
    if (const double* number = std::get_if<double>(&want)) return std::abs(got - *number);
    const auto* range = std::get_if<ExpectedRange>(&want);
    return range == nullptr ? 0 : std::max({range->min - got, got - range->max, 0.0});
}

bool accepts_anything(const ExpectedNumber& want) {
    return std::holds_alternative<std::monostate>(want);
}

std::string expected_text(const ExpectedNumber& want) {
    if (const double* number = std::get_if<double>(&want)) return number_text(*number);
    const auto* range = std::get_if<ExpectedRange>(&want);
    if (range == nullptr) return "anything";
    if (range->max == infinity) return "at least " + number_text(range->min);
    if (range->min == -infinity) return "at most " + number_text(range->max);
    return number_text(range->min) + " to " + number_text(range->max);
}

bool Verdicts::holds(const ExpectedNumber& want, double got) const {
    if (const double* number = std::get_if<double>(&want)) {
        return tolerance_.allows(miss_of(want, got), std::abs(*number));
    }
    return miss_of(want, got) == 0;
}

void Verdicts::number(const Place& place, const std::string& field, const ExpectedNumber& want,
                      double got, double scale) {
    if (accepts_anything(want)) return;
    ++checked_;
    largest_error_ = std::max(miss_of(want, got), largest_error_.value_or(0));
    if (holds(want, got)) return;
    const std::string account =
        "expected " + expected_text(want) + ", got " + number_text(got + 0.0);
    const double miss = miss_of(want, got);
    differences_.push_back(difference_at(place.time, place.subject, field, account, miss));
    shortfall_ += std::max(shortfall_of(miss, scale == own_scale ? scale_of(want, got) : scale),
                           std::numeric_limits<double>::min());
}

void Verdicts::vector(const Place& place, const std::string& field, const ExpectedVector& want,
                      std::span<const double> got, bool may_lack_z, double scale) {
    if (want.empty()) return;
    if (want.size() != got.size() && !(may_lack_z && want.size() == 2 && got.size() == 3)) {
        const auto count = [](std::size_t size) {
            return size == 1 ? "a number" : std::to_string(size) + " numbers";
        };
        text(place, field, count(want.size()), count(got.size()));
        return;
    }
    const std::string_view axes = got.size() == 4 ? "wxyz" : "xyz";
    for (std::size_t axis = 0; axis < want.size(); ++axis) {
        number(place, got.size() == 1 ? field : field + '.' + axes[axis], want[axis], got[axis],
               scale);
    }
}

bool Verdicts::text(const Place& place, const std::string& field, const std::string& want,
                    const std::string& got) {
    ++checked_;
    if (want == got) return true;
    differences_.push_back(
        difference_at(place.time, place.subject, field, "expected " + want + ", got " + got));
    shortfall_ += 1;
    return false;
}

void Verdicts::fail(const Place& place, const std::string& account) {
    ++checked_;
    differences_.push_back(difference_at(place.time, place.subject, "", account));
    shortfall_ += 1;
}

}  // namespace carom
