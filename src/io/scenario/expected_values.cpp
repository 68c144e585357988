#include "carom/io/scenario/expected_values.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "carom/io/output/summary_values.hpp"
#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

std::optional<ExpectedNumber> read_expected_number(const Input& input) {
    if (input.json().is_null()) return ExpectedNumber();
    if (input.json().object() == nullptr) return input.number();

    const Members ends(input, {"min", "max"});
    ExpectedRange range;
    if (const auto min = ends["min"]) range.min = min->number().value_or(range.min);
    if (const auto max = ends["max"]) range.max = max->number().value_or(range.max);
    if (input.json().object()->empty()) return input.fail("a range needs min, max or both");
    if (range.min > range.max) return input.fail("min is above max, so nothing could hold");
    return range;
}

Json expected_number_json(const ExpectedNumber& expected, int /*dimensions*/) {
    Json json;
    if (const auto* exact = std::get_if<double>(&expected)) json = {*exact};
    if (const auto* range = std::get_if<ExpectedRange>(&expected)) {
        if (range->min > -infinity) json.add("min", {range->min});
        if (range->max < infinity) json.add("max", {range->max});
    }
    return json;
}

Json expected_number_json_schema(Json& definitions) {
    const Json exact = number()->json_schema(definitions);
    JsonSchemaBuilder range;
    range.add({"min", "The least value that holds."}, exact, {});
    range.add({"max", "The greatest value that holds."}, exact, {});
    return defined(definitions, "expected_number",
                   any_of({exact, range.finish(), literal(R"({"type": "null"})")}));
}

bool is_range(const Json& json) {
    return json.object() != nullptr && std::ranges::any_of(*json.object(), [](const auto& member) {
               return same_word(member.key, "min") || same_word(member.key, "max");
           });
}

std::optional<ExpectedVector> read_expected_vector(const Input& input) {
    const Json::Array* array = input.json().array();
    if (input.json().object() != nullptr && !is_range(input.json())) {
        const std::optional<VectorSpec> polar = input.vector_as_written();
        if (!polar) return std::nullopt;
        ExpectedVector vector{polar->value().x, polar->value().y};
        vector.resize(std::max(2, input.reading().dimensions));  // a ball on a table has a height
        return vector;
    }
    if (array == nullptr) return ExpectedVector{read_expected_number(input).value_or(0.0)};
    if (array->size() < 2 || array->size() > 3) return input.expected("a vector of two or three");

    ExpectedVector vector;
    for (const Json& element : *array) {
        vector.push_back(read_expected_number(input.element(vector.size(), element)).value_or(0.0));
    }
    return vector;
}

Json expected_vector_json(const ExpectedVector& vector, int dimensions) {
    Json::Array array;
    for (const ExpectedNumber& part : vector)
        array.push_back(expected_number_json(part, dimensions));
    return array.empty() ? Json{} : array.size() == 1 ? array.front() : Json{array};
}

Json expected_vector_json_schema(Json& definitions) {
    const Json part = expected_number_json_schema(definitions);
    return defined(
        definitions, "expected_vector",
        any_of({list_json_schema(part, 2, 3), vector()->json_schema(definitions), part}));
}

enum class SummaryType : std::uint8_t { number, vector, text, ids, flag };

SummaryType summary_type(std::string_view path) {
    if (path.ends_with("pocketed") || path == "shot.balls_hit") return SummaryType::ids;
    if (path == "shot.rail_after_contact") return SummaryType::flag;
    if (path.find("momentum") != std::string_view::npos) return SummaryType::vector;
    const bool is_text = path == "name" || path == "solver" || path == "impact" ||
                         path == "stopped" || path == "digest" || path == "shot.first_hit";
    return is_text ? SummaryType::text : SummaryType::number;
}

/// `"energy": {"final": 1}` is `"energy.final"`.
class ExpectedSummarySchema : public Schema<std::vector<ExpectedSummaryValue>> {
public:
    using Values = std::vector<ExpectedSummaryValue>;

    ExpectedSummarySchema() {
        for (const SummaryField& field : summary_fields()) paths_.push_back(field.path);
    }

    void read(const Input& input, Values& values) const override {
        values.clear();
        read_members(input, "", values);
    }

    [[nodiscard]] Json write(const Values& values, int dimensions) const override {
        Json json;
        for (const auto& [path, value] : values) {
            if (const auto* number = std::get_if<ExpectedNumber>(&value)) {
                json.add(path, expected_number_json(*number, dimensions));
            } else if (const auto* vector = std::get_if<ExpectedVector>(&value)) {
                json.add(path, expected_vector_json(*vector, dimensions));
            } else if (const auto* words = std::get_if<std::string>(&value)) {
                json.add(path, {*words});
            } else if (const auto* whether = std::get_if<bool>(&value)) {
                json.add(path, {*whether});
            } else {
                Json::Array ids;
                for (const std::string& id : std::get<std::vector<std::string>>(value))
                    ids.push_back({id});
                json.add(path, {std::move(ids)});
            }
        }
        return json;
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        const std::array by_type{
            expected_number_json_schema(definitions), expected_vector_json_schema(definitions),
            text()->json_schema(definitions), list(id())->json_schema(definitions),
            flag()->json_schema(definitions)};
        constexpr std::string_view about = "As in the summary.";
        JsonSchemaBuilder schema;
        JsonSchemaBuilder group;
        const std::span<const SummaryField> fields = summary_fields();
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const SummaryField& field = fields[i];
            const Json& value = by_type.at(static_cast<std::size_t>(summary_type(field.path)));
            schema.add({field.path, about}, value, {});
            if (field.group().empty()) continue;
            group.add({field.key(), about}, value, {});
            if (i + 1 < fields.size() && fields[i + 1].group() == field.group()) continue;
            schema.add({field.group(), about}, std::exchange(group, {}).finish(), {});
        }
        return schema.finish();
    }

protected:
    void set_part(const Route& route, const Input& input, Values& values) const override {
        const Json changes = patched({}, route, input);
        if (!changes.is_null()) read_members(input.replaced_by(changes), "", values);
    }

private:
    [[nodiscard]] static bool is_group(std::string_view name) {
        return !name.empty() &&
               std::ranges::any_of(summary_fields(), [&](const SummaryField& field) {
                   return same_word(field.group(), name);
               });
    }

    void read_members(const Input& input, const std::string& lead, Values& values) const {
        if (input.json().object() == nullptr) {
            input.expected("an object");
            return;
        }
        for (const JsonMember& member : *input.json().object()) {
            const std::string path = lead + member.key;
            const Input value = input.member(member.key, member.value);
            if (const auto index = find_word(path, paths_)) {
                read_value(value, std::string(paths_[*index]), values);
            } else if (is_group(path)) {
                if (!member.value.is_null()) read_members(value, path + '.', values);
            } else {
                value.fail("unknown key; " + suggestion(path, paths_));
            }
        }
    }

    static void read_value(const Input& input, const std::string& path, Values& values) {
        std::erase_if(values, [&](const ExpectedSummaryValue& old) { return old.path == path; });
        if (input.json().is_null()) return;
        auto& value = values.emplace_back(ExpectedSummaryValue{path, {}}).value;
        switch (summary_type(path)) {
            case SummaryType::number: value = read_expected_number(input).value_or(0.0); break;
            case SummaryType::text: value = input.text().value_or(""); break;
            case SummaryType::flag: value = input.flag().value_or(false); break;
            case SummaryType::ids:
                list(id())->read(input, value.emplace<std::vector<std::string>>());
                break;
            case SummaryType::vector:
                const ExpectedVector vector =
                    read_expected_vector(input).value_or(ExpectedVector());
                vector.size() == 1 ? value = vector.front() : value = vector;
        }
    }

    std::vector<std::string_view> paths_;
};

}  // namespace

SchemaOf<ExpectedNumber> expected_number() {
    return simple<ExpectedNumber>(
        {read_expected_number, expected_number_json, expected_number_json_schema});
}

SchemaOf<ExpectedVector> expected_vector() {
    return simple<ExpectedVector>(
        {read_expected_vector, expected_vector_json, expected_vector_json_schema});
}

SchemaOf<std::vector<ExpectedSummaryValue>> expected_summary() {
    return adopt<std::vector<ExpectedSummaryValue>>(new ExpectedSummarySchema);
}

}  // namespace carom::schema
