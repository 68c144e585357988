#include "carom/io/json/input.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "carom/io/text/escape.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/io/text/text_source.hpp"
#include "carom/model/limits.hpp"

namespace carom {
namespace {

std::string value_in_words(const Json& json) {
    if (const std::string* text = json.text()) return in_quotes(*text);
    if (const double* number = json.number()) return number_text(*number);
    if (const Json::Array* array = json.array()) {
        return array->empty() ? "an empty list" : "a list of " + std::to_string(array->size());
    }
    if (json.triples() != nullptr) return "a list of " + std::to_string(json.triples()->size());
    return json.object() != nullptr ? "an object" : json_text(json);
}

std::optional<double> any_number(const Json& json) {
    if (const double* number = json.number()) return *number;
    if (const std::uint64_t* large = json.large()) return static_cast<double>(*large);
    if (const std::string* text = json.text()) return typed_number(*text);
    return std::nullopt;
}

/// Digits are read as they stand, since a double would round a large seed.
std::optional<std::uint64_t> exact_whole(const Json& json) {
    if (const std::uint64_t* large = json.large()) return *large;
    if (const std::string* text = json.text()) {
        std::uint64_t whole = 0;
        const char* const end = text->data() + text->size();
        const auto [read_to, error] = std::from_chars(text->data(), end, whole);
        if (error == std::errc() && read_to == end) return whole;
    }
    const std::optional<double> number = any_number(json);
    if (!number || !(*number >= 0 && *number < 0x1p64) || *number != std::floor(*number)) return {};
    return static_cast<std::uint64_t>(*number);
}

/// Reads every element, so that each bad one is reported. `numbers` has room for them all.
bool read_numbers(const Input& list, std::span<double> numbers) {
    bool whole = true;
    std::size_t index = 0;
    for (const Json& element : *list.json().array()) {
        const std::optional<double> number = list.element(index, element).number();
        numbers[index++] = number.value_or(0);
        whole = whole && number;
    }
    return whole;
}

std::optional<VectorSpec> read_polar(const Input& input) {
    const Members members(input, {"speed", "distance", "angle_deg"});
    const std::optional<Input> speed = members["speed"];
    const std::optional<Input> distance = members["distance"];
    if (speed.has_value() == distance.has_value()) {
        return input.fail("a polar vector has angle_deg and one of speed and distance");
    }
    const std::optional<double> length = (speed ? speed : distance)->number();
    const std::optional<Input> angle = members["angle_deg"];
    const std::optional<double> degrees = angle ? angle->number() : 0.0;
    if (!length || !degrees) return std::nullopt;
    return VectorSpec::polar(*length, *degrees);
}

/// Scaled so that its squares can neither overflow nor vanish.
std::optional<Quaternion> read_quaternion(const Input& input) {
    const std::optional<std::vector<double>> parts = input.numbers(4, 4);
    if (!parts) return std::nullopt;
    const std::vector<double>& q = *parts;
    const double largest = std::max(std::abs(q[0]), largest_magnitude({q[1], q[2], q[3]}));
    if (largest == 0) return input.fail("a quaternion cannot be all zeros");
    const int shift = -std::ilogb(largest);
    return unit(Quaternion{std::ldexp(q[0], shift), std::ldexp(q[1], shift),
                           std::ldexp(q[2], shift), std::ldexp(q[3], shift)});
}

}  // namespace

std::string Reading::path_of(const std::string& path) const {
    return path_beside(beside.empty() ? file : beside, path);
}

std::string Reading::find_file(const std::string& path) {
    return files.emplace_back(path_of(path));
}

void Reading::note(Problem problem) {
    problems.push_back(std::move(problem));
    if (problems.size() < limits::reported_problems) return;
    problems.push_back({.message = "there are too many problems to read on", .file = file});
    finish();
}

void Reading::finish() {
    if (!problems.empty()) throw InputError(std::exchange(problems, {}));
}

std::string path_to(std::string path, std::string_view key) {
    constexpr std::size_t longest_key = 200;
    if (key.empty() || key.size() > longest_key || key.find_first_of(".[]=\"") != key.npos) {
        return path + '[' + (key.size() > longest_key ? in_quotes(key) : json_text(key)) + ']';
    }
    if (!path.empty()) path += '.';
    return path + printable_text(key);
}

std::string duplicate_key_message(const JsonMember& earlier, const JsonMember& later) {
    std::string message = "duplicate key " + in_quotes(later.key);
    if (earlier.key != later.key) message += ", the same as " + in_quotes(earlier.key);
    if (earlier.position.line == 0) return message;
    return message + "; the first is on line " + std::to_string(earlier.position.line);
}

Input Input::member(std::string_view key, const Json& json) const {
    Input child(json, *reading_, key);
    child.parent_ = this;
    return child;
}

Input Input::element(std::size_t index, const Json& json) const {
    Input child = member({}, json);
    child.index_ = index;
    return child;
}

Input Input::replaced_by(const Json& json) const {
    Input other = *this;
    other.json_ = &json;
    return other;
}

std::string Input::path() const {
    if (parent_ == nullptr) return std::string(key_);
    if (index_) return parent_->path() + '[' + std::to_string(*index_) + ']';
    return path_to(parent_->path(), key_);
}

Problem Input::problem(std::string message) const {
    return {path(), std::move(message), reading_->file, json_->position.line,
            json_->position.column};
}

std::nullopt_t Input::fail(std::string message) const {
    reading_->note(problem(std::move(message)));
    return std::nullopt;
}

std::nullopt_t Input::expected(std::string_view what) const {
    return fail("expected " + std::string(what) + ", not " + value_in_words(*json_));
}

std::optional<double> Input::number() const {
    const std::optional<double> number = any_number(*json_);
    if (!number) {
        const bool has_comma = json_->text() && json_->text()->find(',') != std::string::npos;
        return expected(has_comma ? "a number with a decimal point and no commas" : "a number");
    }
    if (std::isnan(*number)) return expected("a finite number");
    if (std::isinf(*number)) return fail("the number is too large: it must be finite");
    return number;
}

std::optional<double> Input::positive() const {
    const std::optional<double> value = number();
    return value && *value <= 0 ? expected("a positive number") : value;
}

std::optional<double> Input::not_negative() const {
    const std::optional<double> value = number();
    return value && *value < 0 ? expected("a number that is not negative") : value;
}

std::optional<std::uint64_t> Input::whole(std::uint64_t most) const {
    const std::optional<std::uint64_t> value = exact_whole(*json_);
    if (value && *value <= most) return value;
    if (value || any_number(*json_) >= 0x1p64) {
        return expected("a whole number up to the limit of " + std::to_string(most));
    }
    return expected("a whole number that is not negative");
}

std::optional<bool> Input::flag() const {
    if (const bool* flag = json_->flag()) return *flag;
    if (const std::string* text = json_->text()) {
        if (same_word(*text, "true") || same_word(*text, "yes")) return true;
        if (same_word(*text, "false") || same_word(*text, "no")) return false;
    }
    const std::optional<double> number = any_number(*json_);
    if (number && (*number == 0 || *number == 1)) return *number == 1;
    return expected("true or false");
}

std::optional<std::string> Input::text() const {
    if (const std::string* text = json_->text()) return *text;
    if (const auto whole = exact_whole(*json_)) return std::to_string(*whole);
    if (json_->number() && std::isfinite(*json_->number())) return number_text(*json_->number());
    return expected("text in quotes");
}

std::optional<std::size_t> Input::keyword(std::span<const std::string_view> words) const {
    const std::optional<std::string> word = text();
    if (!word) return std::nullopt;
    if (const auto index = find_word(*word, words)) return index;
    return fail("unknown value " + in_quotes(*word) + "; " + suggestion(*word, words));
}

std::optional<std::vector<double>> Input::numbers(std::size_t least, std::size_t most) const {
    const Json::Array* array = json_->array();
    if (array == nullptr || array->size() < least || array->size() > most) {
        const std::string range = least == most ? "" : std::to_string(least) + " to ";
        return expected("a list of " + range + std::to_string(most) + " numbers");
    }
    std::vector<double> numbers(array->size());
    if (!read_numbers(*this, numbers)) return std::nullopt;
    return numbers;
}

std::optional<VectorSpec> Input::vector_as_written() const {
    if (json_->object() != nullptr) return read_polar(*this);
    const Json::Array* array = json_->array();
    if (array == nullptr || array->size() < 2 || array->size() > 3) {
        return expected("a vector of two or three numbers");
    }
    std::array<double, 3> parts{};
    if (!read_numbers(*this, parts)) return std::nullopt;
    return VectorSpec::of({parts[0], parts[1], parts[2]}, static_cast<int>(array->size()));
}

std::optional<Vec3> Input::vector() const {
    const std::optional<VectorSpec> written = vector_as_written();
    if (!written) return std::nullopt;
    reading_->dimensions = written->count();
    return written->value();
}

std::optional<Vec3> Input::scale() const {
    if (json_->array() == nullptr) {
        const std::optional<double> factor = number();
        if (!factor) return std::nullopt;
        return Vec3{*factor, *factor, *factor};
    }
    std::optional<Vec3> factors = vector();
    if (factors && reading_->dimensions == 2) factors->z = 1;
    return factors;
}

std::optional<Quaternion> Input::orientation() const {
    if (json_->array() != nullptr) return read_quaternion(*this);
    if (json_->object() == nullptr) return expected("[w, x, y, z], or axis and angle_deg");

    const Members members(*this, {"axis", "angle_deg"});
    const std::optional<Input> axis_input = members.required("axis");
    const std::optional<Input> angle_input = members.required("angle_deg");
    const auto axis = axis_input ? axis_input->vector_as_written() : std::nullopt;
    const auto degrees = angle_input ? angle_input->number() : std::nullopt;
    if (!axis || !degrees) return std::nullopt;
    const double size = length(axis->value());
    if (size == 0 || std::isinf(size)) return axis_input->fail("the axis has no direction");
    return rotation_degrees(axis->value(), *degrees);
}

Members::Members(const Input& object, std::span<const std::string_view> known) : object_(&object) {
    const Json::Object* members = object.json().object();
    if (members == nullptr) {
        object.expected("an object");
        return;
    }
    const auto refuse = [&](const JsonMember& member, std::string message) {
        const Json key{{}, member.position};
        object.member(member.key, key).fail(std::move(message));
    };
    found_.reserve(std::min(members->size(), known.size()));
    for (const JsonMember& member : *members) {
        const std::optional<std::size_t> index = find_word(member.key, known);
        if (!index) {
            refuse(member, "unknown key; " + suggestion(member.key, known));
            continue;
        }
        const auto place = std::find_if(found_.begin(), found_.end(),
                                        [&](const Found& other) { return other.index >= *index; });
        if (place == found_.end() || place->index != *index) {
            found_.insert(place, {*index, known[*index], &member.value});
            continue;
        }
        for (const JsonMember& earlier : *members) {
            if (&earlier.value == place->value) {
                refuse(member, duplicate_key_message(earlier, member));
            }
        }
    }
    std::erase_if(found_, [](const Found& member) { return member.value->is_null(); });
}

std::optional<Input> Members::operator[](std::string_view key) const {
    for (const Found& member : found_) {
        if (member.key == key) return object_->member(member.key, *member.value);
    }
    return std::nullopt;
}

std::optional<Input> Members::required(std::string_view key) const {
    std::optional<Input> member = (*this)[key];
    if (!member && object_->json().object() != nullptr) {
        object_->member(key, object_->json()).fail("this key is required");
    }
    return member;
}

}  // namespace carom
