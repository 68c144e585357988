#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/json/input.hpp"
#include "carom/io/scenario/override.hpp"

/// The scenario format is described once, as a tree of schemas. Reading a file, `--set`, the JSON
/// Schema and the final state are four walks of that tree.
namespace carom::schema {

/// What is left of an override's path.
struct Route {
    std::span<const PathStep> steps{};
    std::string* destination = nullptr;  ///< where wanted, gets the path as messages spell it
    int dimensions = 3;                  ///< of the scenario

    [[nodiscard]] bool arrived() const { return steps.empty(); }
    [[nodiscard]] const PathStep& step() const { return steps.front(); }
    [[nodiscard]] Route onward() const { return {steps.subspan(1), destination, dimensions}; }

    void record(const Input& input) const {
        if (destination != nullptr) *destination = input.path();
    }
};

/// `whole` with the value at the end of `route` replaced by `input`'s; null if there is no such
/// place, which is noted.
[[nodiscard]] Json patched(Json whole, const Route& route, const Input& input);

/// How values of one type are written in a scenario.
template <class Value>
class Schema {
public:
    virtual ~Schema() = default;

    /// Replaces `value`, or notes why it cannot.
    virtual void read(const Input& input, Value& value) const = 0;

    /// Null for a value that is left out.
    [[nodiscard]] virtual Json write(const Value& value, int dimensions) const = 0;

    /// Draft-07 JSON Schema. Schemas that it refers to are added to `definitions`.
    [[nodiscard]] virtual Json json_schema(Json& definitions) const = 0;

    /// Changes the value, or the part of it that `route` leads to.
    void set(const Route& route, const Input& input, Value& value) const {
        route.record(input);
        route.arrived() ? read(input, value) : set_part(route, input, value);
    }

protected:
    /// Small values need no code for this: they are written, changed as JSON, and read again.
    virtual void set_part(const Route& route, const Input& input, Value& value) const {
        const Json whole = patched(write(value, route.dimensions), route, input);
        if (!whole.is_null()) read(input.replaced_by(whole), value);
    }
};

template <class Value>
using SchemaOf = std::shared_ptr<const Schema<Value>>;

/// Takes charge of a new schema.
template <class Value>
SchemaOf<Value> adopt(const Schema<Value>* schema) {
    return SchemaOf<Value>(schema);
}

/// Schemas are mostly constant, and read best as JSON.
[[nodiscard]] Json literal(std::string_view json);

/// A reference to the schema called `name`, which is defined if it is new.
[[nodiscard]] Json defined(Json& definitions, std::string_view name, Json schema);

/// A schema made of three functions.
template <class Value>
struct Simple {
    std::optional<Value> (*read)(const Input&);
    Json (*write)(const Value&, int dimensions);
    Json (*json_schema)(Json& definitions);
};

template <class Value>
class SimpleSchema : public Schema<Value> {
public:
    explicit SimpleSchema(Simple<Value> functions) : functions_(functions) {}

    void read(const Input& input, Value& value) const override {
        if (std::optional<Value> read = functions_.read(input)) value = std::move(*read);
    }

    [[nodiscard]] Json write(const Value& value, int dimensions) const override {
        return functions_.write(value, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return functions_.json_schema(definitions);
    }

private:
    Simple<Value> functions_;
};

template <class Value>
SchemaOf<Value> simple(Simple<Value> functions) {
    return adopt<Value>(new SimpleSchema<Value>(functions));
}

[[nodiscard]] Json keywords_json_schema(std::span<const std::string_view> words);

/// The words stand in the order of the enumeration.
template <class Enum>
class KeywordSchema : public Schema<Enum> {
public:
    explicit KeywordSchema(std::vector<std::string_view> words) : words_(std::move(words)) {}

    void read(const Input& input, Enum& value) const override {
        if (const auto index = input.keyword(words_)) value = static_cast<Enum>(*index);
    }

    [[nodiscard]] Json write(const Enum& value, int /*dimensions*/) const override {
        return {std::string(words_.at(static_cast<std::size_t>(value)))};
    }

    [[nodiscard]] Json json_schema(Json& /*definitions*/) const override {
        return keywords_json_schema(words_);
    }

private:
    std::vector<std::string_view> words_;
};

template <class Enum>
SchemaOf<Enum> keywords(std::vector<std::string_view> words) {
    return adopt<Enum>(new KeywordSchema<Enum>(std::move(words)));
}

/// For an enumeration whose `name_of` gives its words.
template <class Enum>
SchemaOf<Enum> keywords() {
    std::vector<std::string_view> words;
    while (!name_of(static_cast<Enum>(words.size())).empty())
        words.push_back(name_of(static_cast<Enum>(words.size())));
    return keywords<Enum>(std::move(words));
}

/// Passes everything on to another schema. A schema that differs in one respect derives from it.
template <class Value>
class LikeSchema : public Schema<Value> {
public:
    explicit LikeSchema(SchemaOf<Value> inner) : inner_(std::move(inner)) {}

    void read(const Input& input, Value& value) const override { inner_->read(input, value); }

    [[nodiscard]] Json write(const Value& value, int dimensions) const override {
        return inner_->write(value, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return inner_->json_schema(definitions);
    }

protected:
    void set_part(const Route& route, const Input& input, Value& value) const override {
        inner_->set(route, input, value);
    }

private:
    SchemaOf<Value> inner_;
};

/// A schema that is used in several places, and stands once in the JSON Schema.
template <class Value>
class NamedSchema : public LikeSchema<Value> {
public:
    NamedSchema(std::string_view name, SchemaOf<Value> inner)
        : LikeSchema<Value>(std::move(inner)), name_(name) {}

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return defined(definitions, name_, LikeSchema<Value>::json_schema(definitions));
    }

private:
    std::string_view name_;
};

template <class Value>
SchemaOf<Value> named(std::string_view name, SchemaOf<Value> schema) {
    return adopt<Value>(new NamedSchema<Value>(name, std::move(schema)));
}

/// The index that a step gives, as `[2]` or as `.2`.
[[nodiscard]] std::optional<std::size_t> index_of(const PathStep& step);

/// Notes that `step` names none of the `count` items of a list, whose ids are `ids`.
void refuse_item(const Input& list, const PathStep& step, std::size_t count,
                 const std::vector<std::string>& ids);

template <class Item>
class ListSchema : public Schema<std::vector<Item>> {
public:
    /// The id of an item, for lists whose items have them.
    using IdOf = std::string (*)(const Item&, std::size_t index);

    explicit ListSchema(SchemaOf<Item> item, IdOf id_of = nullptr)
        : item_(std::move(item)), id_of_(id_of) {}

    void read(const Input& input, std::vector<Item>& items) const override {
        if (const Json::Triples* triples = input.json().triples()) {
            items.assign(triples->size(), Item{});
            for (std::size_t index = 0; index < items.size(); ++index) {
                item_->read(input.element(index, (*triples)[index].unpacked()), items[index]);
            }
            return;
        }
        const Json::Array* array = input.json().array();
        if (array == nullptr) {
            input.expected("a list");
            return;
        }
        items.assign(array->size(), Item{});
        for (std::size_t index = 0; index < items.size(); ++index) {
            item_->read(input.element(index, (*array)[index]), items[index]);
        }
    }

    [[nodiscard]] Json write(const std::vector<Item>& items, int dimensions) const override {
        Json::Array array;
        array.reserve(items.size());
        for (const Item& item : items) array.push_back(item_->write(item, dimensions));
        return items.empty() ? Json{} : Json{std::move(array)};
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return literal(R"({"type": "array"})").add("items", item_->json_schema(definitions));
    }

    [[nodiscard]] std::optional<std::size_t> find(const PathStep& step,
                                                  const std::vector<Item>& items) const {
        if (step.index || id_of_ == nullptr) return index_of(step);
        for (std::size_t index = 0; index < items.size(); ++index) {
            if (id_of_(items[index], index) == step.name) return index;
        }
        return std::nullopt;
    }

protected:
    /// A whole item may also be added just past the end, or removed with null.
    void set_part(const Route& route, const Input& input, std::vector<Item>& items) const override {
        const std::optional<std::size_t> index = find(route.step(), items);
        const bool whole = route.onward().arrived();
        if (whole && index == items.size()) items.emplace_back();
        if (!index || *index >= items.size()) {
            std::vector<std::string> ids;
            for (std::size_t at = 0; id_of_ != nullptr && at < items.size(); ++at) {
                ids.push_back(id_of_(items[at], at));
            }
            return refuse_item(input, route.step(), items.size(), ids);
        }
        if (whole && input.json().is_null()) {
            items.erase(items.begin() + *index);
            return;
        }
        Item& item = items[*index];
        item_->set(route.onward(), input.element(*index, input.json()), item);
        if constexpr (requires { item.id; }) {
            if (whole && item.id.empty() && !route.step().index) item.id = route.step().name;
        }
    }

private:
    SchemaOf<Item> item_;
    IdOf id_of_;
};

template <class Item>
SchemaOf<std::vector<Item>> list(SchemaOf<Item> item,
                                 typename ListSchema<Item>::IdOf id_of = nullptr) {
    return adopt<std::vector<Item>>(new ListSchema<Item>(std::move(item), id_of));
}

}  // namespace carom::schema
