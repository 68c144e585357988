#include "carom/model/assembly/checker.hpp"

#include <utility>

#include "carom/model/limits.hpp"

namespace carom::assembly {
namespace {

bool within(double value, Range range) {
    switch (range) {
        case Range::positive: return value >= limits::smallest_size;
        case Range::not_negative: return value >= 0;
        case Range::fraction: return value >= 0 && value <= 1;
        case Range::any: break;
    }
    return true;
}

std::string demand_of(double value, Range range) {
    if (!std::isfinite(value)) return "must be a finite number";
    if (within(value, range)) {
        return "must be within the limit of " + number_text(limits::largest_magnitude) + " in size";
    }
    if (range == Range::fraction) return "must be between 0 and 1";
    if (range == Range::not_negative) return "must be zero or positive";
    return value > 0 ? "must be at least the limit of " + number_text(limits::smallest_size)
                     : "must be positive";
}

}  // namespace

std::string KeyPath::text() const {
    std::string text = list_;
    if (index_) text += "[" + std::to_string(*index_) + "]";
    for (const char* key : {key_, inner_key_}) {
        if (key != nullptr) text.append(".").append(key);
    }
    return text;
}

bool Checker::fail(const KeyPath& path, std::string message) {
    if (problems_.size() == limits::reported_problems) {
        problems_.push_back({"", "there are more problems; checking stopped here"});
        throw_problems();
    }
    problems_.push_back({path.text(), std::move(message)});
    return false;
}

void Checker::throw_problems() {
    if (!problems_.empty()) throw InputError(std::move(problems_));
}

bool Checker::number(double value, Range range, const KeyPath& path) {
    if (std::abs(value) <= limits::largest_magnitude && within(value, range)) return true;
    return fail(path, demand_of(value, range) + ", not " + number_text(value));
}

bool Checker::required(const std::optional<double>& value, Range range, const KeyPath& path) {
    return value ? number(*value, range, path) : fail(path, "is required");
}

bool Checker::restitution(const Restitution& given, const KeyPath& path) {
    const RestitutionCurve* curve = given.curve;
    if (curve == nullptr) return number(given.lowest, Range::fraction, path);
    const auto& [speeds, values] = *curve;
    if (speeds.empty() || speeds.size() != values.size()) {
        return fail(path, "a curve needs one value for each speed, and at least one, but has " +
                              std::to_string(speeds.size()) + " speeds and " +
                              std::to_string(values.size()) + " values");
    }
    for (std::size_t i = 0; i < speeds.size(); ++i) {
        if (!number(speeds[i], Range::not_negative, path / "speeds") ||
            !number(values[i], Range::fraction, path / "values")) {
            return false;
        }
        if (i > 0 && speeds[i] <= speeds[i - 1]) {
            return fail(path / "speeds", "must rise, but " + number_text(speeds[i]) + " follows " +
                                             number_text(speeds[i - 1]));
        }
    }
    return true;
}

void Checker::material(const WallMaterial& given, const KeyPath& path) {
    if (given.restitution)
        restitution({*given.restitution, given.restitution_curve}, path / "restitution");
    if (given.friction) number(given.friction->coefficient, Range::not_negative, path / "friction");
    for (const auto& [key, value] : {std::pair{"rolling_friction", given.rolling_friction},
                                     std::pair{"spinning_friction", given.spinning_friction}}) {
        if (if_given(value, Range::not_negative, path / key) && on_table_ && value > 0) {
            fail(path / key, "is not supported on a table, whose cloth has rolling and spin_decay");
        }
    }
}

bool Checker::vector(const VectorSpec& vector, const KeyPath& path) {
    if (!vector) return true;
    const int count = vector.count();
    if (count == 0 || count == dimensions_ || (on_table_ && count == 2)) {
        return magnitude(vector, path);
    }
    if (count == 1) return fail(path, "must be a vector, not one number");
    return wrong_dimensions(path, "has " + std::to_string(count) + " numbers");
}

bool Checker::required(const VectorSpec& vector, const KeyPath& path) {
    return vector ? this->vector(vector, path) : fail(path, "is required");
}

bool Checker::spin(const VectorSpec& spin, const KeyPath& path) {
    if (!spin) return true;
    if (spin.count() == 1) {
        if (dimensions_ == 2 || on_table_ || spin.value() == Vec3{}) return magnitude(spin, path);
        return wrong_dimensions(path, "is one number, as in 2D");
    }
    return dimensions_ == 3 ? vector(spin, path)
                            : wrong_dimensions(path, "is a vector, not one number");
}

bool Checker::wrong_dimensions(const KeyPath& path, const std::string& what) {
    const std::string source = source_.text();
    return fail(path, what + ", but the scenario is " + std::to_string(dimensions_) + "D" +
                          (source.empty() ? "" : " (from " + source + ")") +
                          "; 2D and 3D cannot be mixed");
}

bool Checker::magnitude(const VectorSpec& vector, const KeyPath& path) {
    const Vec3 parts =
        vector.is_polar() ? Vec3{vector.length(), vector.angle_deg(), 0} : vector.value();
    return number(parts.x, Range::any, path) && number(parts.y, Range::any, path) &&
           number(parts.z, Range::any, path);
}

std::string quoted_id(std::string_view id) { return std::string("\"").append(id).append("\""); }

}  // namespace carom::assembly
