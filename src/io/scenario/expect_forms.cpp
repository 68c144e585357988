#include <algorithm>

#include "carom/io/output/summary_values.hpp"
#include "carom/io/scenario/object_form.hpp"
#include "carom/io/scenario/scenario_forms.hpp"
#include "carom/io/scenario/value_forms.hpp"

namespace carom::forms {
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

Json expected_number_schema(Json& definitions) {
    const Json exact = number()->schema(definitions);
    ObjectSchema range;
    range.add({"min", "The least value that holds."}, exact, {});
    range.add({"max", "The greatest value that holds."}, exact, {});
    return defined(definitions, "expected_number",
                   any_of({exact, range.finish(), literal(R"({"type": "null"})")}));
}

FormOf<ExpectedNumber> expected_number() {
    return simple<ExpectedNumber>(
        {read_expected_number, expected_number_json, expected_number_schema});
}

bool is_range(const Json& json) {
    return json.object() != nullptr && std::ranges::any_of(*json.object(), [](const auto& member) {
               return same_word(member.key, "min") || same_word(member.key, "max");
           });
}

/// A list with a number for each axis, or the polar form, or the lone number of a spin in 2D.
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

Json expected_vector_schema(Json& definitions) {
    const Json part = expected_number_schema(definitions);
    return defined(definitions, "expected_vector",
                   any_of({list_schema(part, 2, 3), vector()->schema(definitions), part}));
}

using Pocketed = decltype(ExpectedBody::pocketed);

FormOf<Pocketed> whether_or_where() {
    return simple<Pocketed>({
        [](const Input& input) -> std::optional<Pocketed> {
            if (const bool* flag = input.json().flag()) return *flag;
            const std::optional<std::string> pocket = input.text();
            if (pocket && (same_word(*pocket, "true") || same_word(*pocket, "false"))) {
                return input.flag();
            }
            return pocket;
        },
        [](const Pocketed& pocketed, int) {
            return std::visit([](const auto& value) { return Json{value}; }, pocketed);
        },
        [](Json&) { return literal(R"({"type": ["boolean", "string", "number", "null"]})"); },
    });
}

/// An object whose keys are ids.
class ExpectedBodiesForm : public Form<std::vector<ExpectedBody>> {
public:
    void read(const Input& input, std::vector<ExpectedBody>& bodies) const override {
        bodies.clear();
        if (input.json().object() == nullptr) {
            input.expected("an object whose keys are the ids of bodies");
            return;
        }
        for (const JsonMember& member : *input.json().object()) {
            if (member.value.is_null()) continue;
            body_->read(input.member(member.key, member.value), bodies.emplace_back());
            bodies.back().id = member.key;
        }
    }

    [[nodiscard]] Json write(const std::vector<ExpectedBody>& bodies,
                             int dimensions) const override {
        Json json;
        for (const ExpectedBody& body : bodies) json.add(body.id, body_->write(body, dimensions));
        return json;
    }

    [[nodiscard]] Json schema(Json& definitions) const override {
        return literal(R"({"type": "object"})")
            .add("additionalProperties", body_->schema(definitions));
    }

private:
    FormOf<ExpectedVector> vector_ = simple<ExpectedVector>(
        {read_expected_vector, expected_vector_json, expected_vector_schema});
    FormOf<ExpectedBody> body_ = object<ExpectedBody>({
        key("position", &ExpectedBody::position, vector_, "At the end."),
        key("velocity", &ExpectedBody::velocity, vector_, "At the end."),
        key("spin", &ExpectedBody::spin, vector_, "At the end; a number in 2D."),
        key("speed", &ExpectedBody::speed, expected_number(), "At the end."),
        key("pocketed", &ExpectedBody::pocketed, whether_or_where(),
            "Whether it ends in a pocket, or the id of that pocket."),
    });
};

std::vector<std::string> read_ids(const Input& input) {
    std::vector<std::string> ids;
    list(id())->read(input, ids);
    return ids;
}

class BetweenForm : public Form<ExpectedCollision> {
public:
    void read(const Input& input, ExpectedCollision& collision) const override {
        if (input.json().array() == nullptr || input.json().array()->size() != 2) {
            input.expected("a list of two ids");
            return;
        }
        const std::vector<std::string> pair = read_ids(input);
        collision.a = pair.front();
        collision.b = pair.back();
    }

    [[nodiscard]] Json write(const ExpectedCollision& collision,
                             int /*dimensions*/) const override {
        return {Json::Array{{collision.a}, {collision.b}}};
    }

    [[nodiscard]] Json schema(Json& definitions) const override {
        return list_schema(id()->schema(definitions), 2, 2);
    }
};

constexpr std::array<std::string_view, 4> collision_kinds{"body", "wall", "cushion", "pocket"};

FormOf<ExpectedCollision> expected_collision() {
    const FormOf<std::string> kind = simple<std::string>({
        [](const Input& input) -> std::optional<std::string> {
            const std::optional<std::size_t> index = input.keyword(collision_kinds);
            return std::string(collision_kinds.at(index.value_or(0)));
        },
        [](const std::string& name, int) { return Json{name}; },
        [](Json&) { return keywords_schema(collision_kinds); },
    });
    return object<ExpectedCollision>({
        {{"between", "Two ids, of bodies or walls, in either order.", Need::required},
         adopt<ExpectedCollision>(new BetweenForm)},
        key("t", &ExpectedCollision::t, expected_number(), "When it happens."),
        key("kind", &ExpectedCollision::kind, kind, "As in the collision log."),
        key("approach_speed", &ExpectedCollision::approach_speed, expected_number(),
            "As in the collision log."),
        key("impulse", &ExpectedCollision::impulse, expected_number(), "As in the collision log."),
    });
}

class ExpectedCollisionsForm : public LikeForm<std::vector<ExpectedCollision>> {
public:
    ExpectedCollisionsForm() : LikeForm(list(expected_collision())) {}

    void read(const Input& input, std::vector<ExpectedCollision>& collisions) const override {
        LikeForm::read(input, collisions);
        if (input.json().array() == nullptr || !collisions.empty()) return;
        input.fail(R"(an empty list checks nothing; for no collisions, write "summary": )"
                   R"({"collisions": 0})");
    }

    [[nodiscard]] Json schema(Json& definitions) const override {
        return LikeForm::schema(definitions).add("minItems", {1.0});
    }
};

enum class SummaryType : std::uint8_t { number, vector, text, ids };

SummaryType summary_type(std::string_view path) {
    if (path == "pocketed") return SummaryType::ids;
    if (path.find("momentum") != std::string_view::npos) return SummaryType::vector;
    const bool is_text = path == "name" || path == "solver" || path == "impact" ||
                         path == "stopped" || path == "digest";
    return is_text ? SummaryType::text : SummaryType::number;
}

/// An object whose keys are paths into the summary. `"energy": {"final": 1}` is `"energy.final"`.
class ExpectedSummaryForm : public Form<std::vector<ExpectedSummaryValue>> {
public:
    using Values = std::vector<ExpectedSummaryValue>;

    ExpectedSummaryForm() {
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
            } else {
                Json::Array ids;
                for (const std::string& id : std::get<std::vector<std::string>>(value))
                    ids.push_back({id});
                json.add(path, {std::move(ids)});
            }
        }
        return json;
    }

    [[nodiscard]] Json schema(Json& definitions) const override {
        const std::array by_type{expected_number_schema(definitions),
                                 expected_vector_schema(definitions), text()->schema(definitions),
                                 list(id())->schema(definitions)};
        constexpr std::string_view about = "As in the summary.";
        ObjectSchema schema;
        ObjectSchema group;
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
    void read_members(const Input& input, const std::string& lead, Values& values) const {
        if (input.json().object() == nullptr) {
            input.expected(lead.empty() ? "an object" : "an object with initial or final");
            return;
        }
        for (const JsonMember& member : *input.json().object()) {
            const std::string path = lead + member.key;
            const Input value = input.member(member.key, member.value);
            if (const auto index = find_word(path, paths_)) {
                read_value(value, std::string(paths_[*index]), values);
            } else if (find_word(path + ".final", paths_)) {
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
            case SummaryType::ids: value = read_ids(input); break;
            case SummaryType::vector:
                const ExpectedVector vector =
                    read_expected_vector(input).value_or(ExpectedVector());
                vector.size() == 1 ? value = vector.front() : value = vector;
        }
    }

    std::vector<std::string_view> paths_;
};

}  // namespace

const FormOf<Expectation>& expectation() {
    static const FormOf<Expectation> form = object<Expectation>({
        key("tolerance", &Expectation::tolerance, checked_not_negative(),
            "A number holds when |got - want| <= tolerance * max(1, |want|); 1e-9 by default."),
        key("bodies", &Expectation::bodies,
            adopt<std::vector<ExpectedBody>>(new ExpectedBodiesForm),
            "The end state of bodies, by id."),
        key("collisions", &Expectation::collisions,
            adopt<std::vector<ExpectedCollision>>(new ExpectedCollisionsForm),
            "Collisions that must be in the log."),
        key("summary", &Expectation::summary,
            adopt<std::vector<ExpectedSummaryValue>>(new ExpectedSummaryForm),
            "Values of the summary, by path."),
    });
    return form;
}

}  // namespace carom::forms
