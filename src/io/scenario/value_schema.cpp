#include "carom/io/scenario/value_schema.hpp"

#include <array>
#include <limits>

#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/text/spelling.hpp"

namespace carom::schema {
namespace {

bool spells(const Input& input, std::string_view word) {
    return input.json().text() != nullptr && same_word(*input.json().text(), word);
}

/// A number, where the other choice is a keyword that the caller has looked for.
std::optional<double> number_or(const Input& input, std::string_view word) {
    const std::string* text = input.json().text();
    if (text != nullptr && !typed_number(*text)) {
        return input.expected("a number or " + in_quotes(word));
    }
    return input.number();
}

class NumberSchema : public Schema<double> {
public:
    /// `range` is a schema with the limits.
    NumberSchema(std::string_view name, std::string_view range) : name_(name), range_(range) {}

    void read(const Input& input, double& value) const override {
        value = input.number().value_or(value);
    }

    [[nodiscard]] Json write(const double& value, int /*dimensions*/) const override {
        return {value};
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        const Json fraction = defined(definitions, "fraction", literal(R"json({
            "description": "A number or a fraction in quotes, such as \"1/60\".",
            "type": "string",
            "pattern": "^ *[-+]?[0-9.]+([eE][-+]?[0-9]+)? *(/ *[-+]?[0-9.]+([eE][-+]?[0-9]+)? *)?$"
        })json"));
        const Json plain = literal(range_).add("type", {"number"});
        return defined(definitions, name_, any_of({plain, fraction}));
    }

private:
    std::string_view name_;
    std::string_view range_;
};

template <class Whole>
SchemaOf<Whole> whole_schema() {
    return simple<Whole>({
        [](const Input& input) -> std::optional<Whole> {
            return input.whole(std::numeric_limits<Whole>::max());
        },
        [](const Whole& value, int) { return whole_json(value); },
        [](Json&) { return literal(R"({"type": "integer", "minimum": 0})"); },
    });
}

Json text_json(const std::string& text, int /*dimensions*/) {
    return text.empty() ? Json{} : Json{text};
}

class VectorSchema : public Schema<VectorSpec> {
public:
    explicit VectorSchema(bool takes_number) : takes_number_(takes_number) {}

    void read(const Input& input, VectorSpec& vector) const override {
        if (takes_number_ && input.json().array() == nullptr && input.json().object() == nullptr) {
            if (const std::optional<double> lone = input.number()) vector = *lone;
        } else {
            vector = input.vector_as_written().value_or(vector);
        }
    }

    [[nodiscard]] Json write(const VectorSpec& vector, int dimensions) const override {
        if (!vector) return {};
        if (vector.count() == 1) return {vector.value().z};
        return vector_json(vector.value(), vector.count() > 0 ? vector.count() : dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        const Json part = number()->json_schema(definitions);
        JsonSchemaBuilder polar;
        polar.add({"speed", "The length of a velocity."}, part, {});
        polar.add({"distance", "The length of a position."}, part, {});
        polar.add({"angle_deg", "In the xy plane, from +x towards +y."}, part, {0.0});
        const Json one_length = literal(R"([{"required": ["speed"]}, {"required": ["distance"]}])");
        const Json either = defined(
            definitions, "vector",
            any_of({list_json_schema(part, 2, 3), polar.finish().add("oneOf", one_length)}));
        return takes_number_ ? any_of({part, either}) : either;
    }

protected:
    void set_part(const Route& route, const Input& input, VectorSpec& vector) const override {
        static constexpr std::array<std::string_view, 6> parts{"x",         "y",     "z",
                                                               "angle_deg", "speed", "distance"};
        constexpr std::size_t angle = 3;
        std::optional<std::size_t> part = index_of(route.step());
        if (part >= angle) return refuse_item(input, route.step(), angle, {});
        if (!part) part = find_key(input, route.step(), parts);
        if (!part) return;

        const Input inner = input.member(parts[*part], input.json());
        double value = 0;
        number_->set({route.onward().steps}, inner, value);
        if (*part < angle) {
            vector.set_component(static_cast<int>(*part), value);
        } else {
            *part == angle ? vector.set_angle_deg(value) : vector.set_length(value);
        }
    }

private:
    bool takes_number_;
    SchemaOf<double> number_ = number();
};

/// Keeps an axis and an angle as they were written, so that `--set` can change either.
class OrientationSchema : public Schema<OrientationSpec> {
public:
    void read(const Input& input, OrientationSpec& orientation) const override {
        if (input.json().object() != nullptr) {
            axis_angle_->read(input, orientation.emplace<AxisAngle>());
        } else if (spells(input, "random")) {
            orientation = RandomOrientation{};
        } else if (input.json().array() == nullptr) {
            input.expected(
                "[w, x, y, z], \"random\", or axis and angle_deg (in 2D, use the key angle_deg)");
        } else if (const auto q = input.numbers(4, 4)) {
            orientation = Quaternion{(*q)[0], (*q)[1], (*q)[2], (*q)[3]};
        }
    }

    [[nodiscard]] Json write(const OrientationSpec& orientation, int dimensions) const override {
        const auto* q = std::get_if<Quaternion>(&orientation);
        if (q != nullptr) return numbers_json(std::array{q->w, q->x, q->y, q->z});
        if (std::holds_alternative<RandomOrientation>(orientation)) return {"random"};
        return axis_angle_->write(std::get<AxisAngle>(orientation), dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return any_of({list_json_schema(number()->json_schema(definitions), 4, 4),
                       axis_angle_->json_schema(definitions), literal(R"({"enum": ["random"]})")});
    }

protected:
    void set_part(const Route& route, const Input& input,
                  OrientationSpec& orientation) const override {
        if (std::holds_alternative<RandomOrientation>(orientation)) {
            input.fail("this is \"random\", which has no parts");
            return;
        }
        const auto* q = std::get_if<Quaternion>(&orientation);
        if (q != nullptr && index_of(route.step()))
            return Schema::set_part(route, input, orientation);
        if (q != nullptr && *q != Quaternion{}) {
            input.fail("this is a quaternion, whose parts are [0] to [3]");
            return;
        }
        if (q != nullptr) orientation = AxisAngle{unit_z, 0};
        axis_angle_->set(route, input, std::get<AxisAngle>(orientation));
    }

private:
    SchemaOf<AxisAngle> axis_angle_ = object<AxisAngle>({
        key("axis", &AxisAngle::axis, vector(), "Of any length.", Need::required),
        key("angle_deg", &AxisAngle::angle_deg, number(), "By the right hand.", Need::required),
    });
};

template <class Item>
class PerAxisSchema : public Schema<std::vector<Item>> {
public:
    explicit PerAxisSchema(SchemaOf<Item> item) : item_(std::move(item)) {}

    void read(const Input& input, std::vector<Item>& items) const override {
        const auto add = [&](const Input& one) {
            Item item{};
            item_->read(one, item);
            items.push_back(item);
        };
        items.clear();
        const Json::Array* array = input.json().array();
        if (array == nullptr) return add(input);
        if (array->size() < 2 || array->size() > 3) {
            input.expected("one value, or a list with one for each axis");
            return;
        }
        for (const Json& element : *array) add(input.element(items.size(), element));
    }

    [[nodiscard]] Json write(const std::vector<Item>& items, int dimensions) const override {
        if (items.empty()) return {};
        Json::Array array;
        for (const Item item : items) array.push_back(item_->write(item, dimensions));
        array.resize(items.size() == 1 ? dimensions : items.size(), Json(array.front()));
        return {std::move(array)};
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        const Json item = item_->json_schema(definitions);
        return any_of({item, list_json_schema(item, 2, 3)});
    }

protected:
    void set_part(const Route& route, const Input& input, std::vector<Item>& items) const override {
        if (items.empty()) items.emplace_back();
        Schema<std::vector<Item>>::set_part(route, input, items);
    }

private:
    SchemaOf<Item> item_;
};

}  // namespace

SchemaOf<double> number() { return adopt<double>(new NumberSchema("number", "{}")); }

SchemaOf<double> positive() {
    return adopt<double>(new NumberSchema("positive", R"({"exclusiveMinimum": 0})"));
}

SchemaOf<double> not_negative() {
    return adopt<double>(new NumberSchema("not_negative", R"({"minimum": 0})"));
}

SchemaOf<double> zero_to_one() {
    return adopt<double>(new NumberSchema("zero_to_one", R"({"minimum": 0, "maximum": 1})"));
}

SchemaOf<double> checked_not_negative() {
    return simple<double>({
        [](const Input& input) { return input.not_negative(); },
        [](const double& value, int) { return Json{value}; },
        [](Json& definitions) { return not_negative()->json_schema(definitions); },
    });
}

SchemaOf<double> time_or_rest() {
    return simple<double>({
        [](const Input& input) {
            return spells(input, "rest") ? until_rest : number_or(input, "rest");
        },
        [](const double& time, int) { return time == until_rest ? Json{"rest"} : Json{time}; },
        [](Json& definitions) {
            return any_of({number()->json_schema(definitions), literal(R"({"enum": ["rest"]})")});
        },
    });
}

SchemaOf<double> angle_or_random() {
    return simple<double>({
        [](const Input& input) {
            return spells(input, "random") ? random_angle : number_or(input, "random");
        },
        [](const double& angle, int) {
            return angle == random_angle ? Json{"random"} : Json{angle};
        },
        [](Json& definitions) {
            return any_of({number()->json_schema(definitions), literal(R"({"enum": ["random"]})")});
        },
    });
}

SchemaOf<OrientationSpec> orientation() { return adopt<OrientationSpec>(new OrientationSchema); }

SchemaOf<std::uint64_t> count() { return whole_schema<std::uint64_t>(); }
SchemaOf<std::uint32_t> small_count() { return whole_schema<std::uint32_t>(); }

SchemaOf<bool> flag() {
    return simple<bool>({
        [](const Input& input) { return input.flag(); },
        [](const bool& value, int) { return Json{value}; },
        [](Json&) { return literal(R"({"type": "boolean"})"); },
    });
}

SchemaOf<std::string> text() {
    return simple<std::string>({
        [](const Input& input) { return input.text(); },
        text_json,
        [](Json&) { return literal(R"({"type": ["string", "number"]})"); },
    });
}

SchemaOf<std::string> id() {
    return simple<std::string>({
        [](const Input& input) {
            std::optional<std::string> id = input.text();
            return id == "" ? input.fail("an id cannot be empty") : id;
        },
        text_json,
        [](Json&) { return literal(R"({"type": ["string", "number"], "minLength": 1})"); },
    });
}

SchemaOf<Friction> friction() {
    return simple<Friction>({
        [](const Input& input) -> std::optional<Friction> {
            if (spells(input, "fitted")) return Friction{.fitted = true};
            return Friction{number_or(input, "fitted").value_or(0)};
        },
        [](const Friction& value, int) {
            return value.fitted ? Json{"fitted"} : Json{value.coefficient};
        },
        [](Json& definitions) {
            return any_of(
                {not_negative()->json_schema(definitions), literal(R"({"enum": ["fitted"]})")});
        },
    });
}

SchemaOf<VectorSpec> vector() { return adopt<VectorSpec>(new VectorSchema(false)); }
SchemaOf<VectorSpec> vector_or_number() { return adopt<VectorSpec>(new VectorSchema(true)); }

SchemaOf<std::vector<bool>> flag_per_axis() {
    return adopt<std::vector<bool>>(new PerAxisSchema<bool>(flag()));
}

SchemaOf<std::vector<std::uint64_t>> count_per_axis() {
    return adopt<std::vector<std::uint64_t>>(new PerAxisSchema<std::uint64_t>(count()));
}

Json any_of(std::initializer_list<Json> schemas) {
    return Json{}.add("anyOf", {Json::Array(schemas)});
}

Json list_json_schema(Json item, std::size_t least, std::size_t most) {
    return literal(R"({"type": "array"})")
        .add("items", std::move(item))
        .add("minItems", whole_json(least))
        .add("maxItems", whole_json(most));
}

Json numbers_json(std::span<const double> numbers) {
    Json::Array array;
    array.reserve(numbers.size());
    for (const double number : numbers) array.push_back({number});
    return {std::move(array)};
}

Json vector_json(Vec3 vector, int dimensions) {
    const std::array parts{vector.x, vector.y, vector.z};
    return numbers_json(std::span(parts).first(dimensions));
}

}  // namespace carom::schema
