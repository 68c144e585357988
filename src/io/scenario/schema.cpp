#include "carom/io/scenario/schema.hpp"

#include <charconv>
#include <utility>

#include "carom/io/json/parser.hpp"
#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom::schema {
namespace {

/// The part of `whole` that `step` names. An object gains the key if it is new.
Json* part_of(Json& whole, const PathStep& step) {
    if (auto* array = std::get_if<Json::Array>(&whole.value)) {
        std::size_t index = index_of(step).value_or(array->size());
        if (step.name.size() == 1 && step.name >= "x" && step.name <= "z")
            index = step.name[0] - 'x';
        return index < array->size() ? &(*array)[index] : nullptr;
    }
    if (step.index || !(whole.is_null() || whole.object() != nullptr)) return nullptr;
    if (whole.find(step.name) == nullptr) {
        if (auto* members = std::get_if<Json::Object>(&whole.value)) {
            for (JsonMember& member : *members) {
                if (same_word(member.key, step.name)) return &member.value;
            }
        }
        whole.add(step.name, {});
    }
    return const_cast<Json*>(whole.find(step.name));
}

std::string step_in_words(const PathStep& step) {
    return step.index ? '[' + std::to_string(*step.index) + ']' : in_quotes(step.name);
}

}  // namespace

Json patched(Json whole, const Route& route, const Input& input) {
    Json* place = &whole;
    for (const PathStep& step : route.steps) {
        place = part_of(*place, step);
        if (place == nullptr) {
            input.fail("this value has no part " + step_in_words(step));
            return {};
        }
    }
    *place = input.json();
    return whole;
}

Json literal(std::string_view json) { return parse_json(json, "the schema", 0); }

Json defined(Json& definitions, std::string_view name, Json schema) {
    if (definitions.find(name) == nullptr) definitions.add(std::string(name), std::move(schema));
    return Json{}.add("$ref", {"#/definitions/" + std::string(name)});
}

Json keywords_json_schema(std::span<const std::string_view> words) {
    Json::Array choices;
    for (const std::string_view word : words) choices.push_back({std::string(word)});
    return Json{}.add("enum", {std::move(choices)});
}

std::optional<std::size_t> index_of(const PathStep& step) {
    if (step.index) return step.index;
    std::size_t index = 0;
    const char* const end = step.name.data() + step.name.size();
    const auto [read_to, error] = std::from_chars(step.name.data(), end, index);
    if (error != std::errc() || read_to != end) return std::nullopt;
    return index;
}

void refuse_item(const Input& list, const PathStep& step, std::size_t count,
                 const std::vector<std::string>& ids) {
    const std::string lead = "there is no " + step_in_words(step) + "; ";
    if (count == 0) {
        list.fail(lead + "the list is empty");
    } else if (step.index || ids.empty()) {
        list.fail(lead + "the list runs from [0] to [" + std::to_string(count - 1) + "]");
    } else {
        list.fail(lead +
                  suggestion(step.name, std::vector<std::string_view>(ids.begin(), ids.end())));
    }
}

std::optional<std::size_t> find_key(const Input& object, const PathStep& step,
                                    std::span<const std::string_view> names) {
    if (step.index) return object.fail("this is not a list, so it has no " + step_in_words(step));
    if (const auto index = find_word(step.name, names)) return index;
    return object.member(step.name, object.json())
        .fail("unknown key; " + suggestion(step.name, names));
}

void JsonSchemaBuilder::add(const KeyLabel& label, Json schema, Json usual) {
    Json property = Json{}.add("description", {std::string(label.description)});
    if (label.need == Need::required) {
        required_.push_back({std::string(label.name)});
    } else if (!usual.is_null() && usual.object() == nullptr) {
        property.add("default", std::move(usual));
    }
    if (schema.find("$ref") != nullptr) {  // draft 7 ignores whatever stands beside a reference
        schema = Json{}.add("allOf", {Json::Array{schema}});
    }
    for (const JsonMember& member : *schema.object()) property.add(member.key, member.value);
    properties_.add(std::string(label.name), std::move(property));
}

Json JsonSchemaBuilder::finish() {
    Json schema = literal(R"({"type": "object", "additionalProperties": false})");
    if (!required_.empty()) schema.add("required", {std::move(required_)});
    return schema.add("properties", std::move(properties_));
}

std::optional<std::size_t> read_type(const Input& object, std::span<const std::string_view> names) {
    if (object.json().object() == nullptr) return object.expected("an object with a type");
    for (const JsonMember& member : *object.json().object()) {
        if (same_word(member.key, "type") && !member.value.is_null()) {
            return object.member("type", member.value).keyword(names);
        }
    }
    return object.member("type", object.json())
        .fail("this key is required; " + suggestion("", names));
}

Json typed_json_schema(std::span<const std::string_view> names, Json::Array schemas) {
    const auto with_type_among = [](std::span<const std::string_view> choices) {
        return literal(R"({"type": "object", "required": ["type"]})")
            .add("properties", Json{}.add("type", keywords_json_schema(choices)));
    };
    for (std::size_t index = 0; index < names.size(); ++index) {
        schemas[index] =
            Json{}.add("if", with_type_among(names.subspan(index, 1))).add("then", schemas[index]);
    }
    return with_type_among(names).add("allOf", {std::move(schemas)});
}

}  // namespace carom::schema
