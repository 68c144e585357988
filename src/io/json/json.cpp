#include "carom/io/json/json.hpp"

#include <cmath>
#include <utility>

#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

constexpr std::size_t json_line_width = 100;
constexpr std::size_t json_indent_step = 2;

/// Calls `write(lead, value)` for each element, with "" as its lead, or member, with its key.
template <class Write>
void for_each_part(const Json& json, Write write) {
    if (const Json::Array* array = json.array()) {
        for (const Json& element : *array) write("", element);
        return;
    }
    if (const Json::Triples* triples = json.triples()) {
        for (const Json::Triple& triple : *triples) write("", triple.unpacked());
        return;
    }
    for (const JsonMember& member : *json.object()) {
        write(json_text(std::string_view(member.key)) + ": ", member.value);
    }
}

}  // namespace

Json Json::Triple::unpacked() const {
    Array list;
    list.reserve(numbers.size());
    for (const double number : numbers) {
        const bool is_count = number >= 1 && number < 0x1p32 && number == std::floor(number);
        list.push_back(is_count ? whole_json(static_cast<std::uint64_t>(number)) : Json{number});
        list.back().position = position;
    }
    return {std::move(list), position};
}

const Json* Json::find(std::string_view key) const {
    if (object() == nullptr) return nullptr;
    for (const JsonMember& member : *object()) {
        if (member.key == key) return &member.value;
    }
    return nullptr;
}

Json& Json::add(std::string key, Json member) {
    if (object() == nullptr) value = Object{};
    std::get<Object>(value).push_back({std::move(key), std::move(member)});
    return *this;
}

Json whole_json(std::uint64_t number) {
    // Above this a double's shortest form may be 1e+05, which no one expects of a count.
    constexpr std::uint64_t always_plain = 99'999;
    return number <= always_plain ? Json{static_cast<double>(number)} : Json{number};
}

void append_json(std::string& text, const Json& json) {
    if (json.is_null()) {
        text += "null";
    } else if (const bool* flag = json.flag()) {
        text += *flag ? "true" : "false";
    } else if (const double* number = json.number()) {
        append_json_number(text, *number);
    } else if (const std::uint64_t* large = json.large()) {
        text += std::to_string(*large);
    } else if (const std::string* words = json.text()) {
        append_json_text(text, *words);
    } else {
        const char* separator = "";
        text += json.object() ? '{' : '[';
        for_each_part(json, [&](std::string_view lead, const Json& part) {
            text.append(std::exchange(separator, ", ")).append(lead);
            append_json(text, part);
        });
        text += json.object() ? '}' : ']';
    }
}

std::string json_text(const Json& json) {
    std::string text;
    append_json(text, json);
    return text;
}

std::string indented_json_text(const Json& json, std::size_t indent) {
    std::string text = json_text(json);
    const bool has_parts = json.array() || json.object() || json.triples();
    if (!has_parts || indent + text.size() <= json_line_width) return text;

    const std::string brackets{text.front(), text.back()};
    const std::size_t inner = indent + json_indent_step;
    const char* separator = "\n";
    text = brackets.front();
    for_each_part(json, [&](std::string_view lead, const Json& part) {
        text.append(std::exchange(separator, ",\n")).append(inner, ' ').append(lead);
        text += indented_json_text(part, inner);
    });
    return text + '\n' + std::string(indent, ' ') + brackets.back();
}

}  // namespace carom
