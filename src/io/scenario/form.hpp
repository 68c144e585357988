#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/io/json/input.hpp"
#include "carom/io/scenario/override.hpp"

/// The scenario format is described once, as a tree of forms. Reading a file, `--set`, the schema
/// and the final state are four walks of that tree.
namespace carom::forms {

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
class Form {
public:
    virtual ~Form() = default;

    /// Replaces `value`, or notes why it cannot.
    virtual void read(const Input& input, Value& value) const = 0;

    /// Null for a value that is left out.
    [[nodiscard]] virtual Json write(const Value& value, int dimensions) const = 0;

    /// Draft-07 JSON Schema. Schemas that it refers to are added to `definitions`.
    [[nodiscard]] virtual Json schema(Json& definitions) const = 0;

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
using FormOf = std::shared_ptr<const Form<Value>>;

/// Takes charge of a new form.
template <class Value>
FormOf<Value> adopt(const Form<Value>* form) {
    return FormOf<Value>(form);
}

/// Schemas are mostly constant, and read best as JSON.
[[nodiscard]] Json literal(std::string_view json);

/// A reference to the schema called `name`, which is defined if it is new.
[[nodiscard]] Json defined(Json& definitions, std::string_view name, Json schema);

/// A form made of three functions.
template <class Value>
struct Simple {
    std::optional<Value> (*read)(const Input&);
    Json (*write)(const Value&, int dimensions);
    Json (*schema)(Json& definitions);
};

template <class Value>
class SimpleForm : public Form<Value> {
public:
    explicit SimpleForm(Simple<Value> functions) : functions_(functions) {}

    void read(const Input& input, Value& value) const override {
        if (std::optional<Value> read = functions_.read(input)) value = std::move(*read);
    }

    [[nodiscard]] Json write(const Value& value, int dimensions) const override {
        return functions_.write(value, dimensions);
    }

    [[nodiscard]] Json schema(Json& definitions) const override {
        return functions_.schema(definitions);
    }

private:
    Simple<Value> functions_;
};

template <class Value>
FormOf<Value> simple(Simple<Value> functions) {
    return adopt<Value>(new SimpleForm<Value>(functions));
}

[[nodiscard]] Json keywords_schema(std::span<const std::string_view> words);

/// The words stand in the order of the enumeration.
template <class Enum>
class KeywordForm : public Form<Enum> {
public:
    explicit KeywordForm(std::vector<std::string_view> words) : words_(std::move(words)) {}

    void read(const Input& input, Enum& value) const override {
        if (const auto index = input.keyword(words_)) value = static_cast<Enum>(*index);
    }

    [[nodiscard]] Json write(const Enum& value, int /*dimensions*/) const override {
        return {std::string(words_.at(static_cast<std::size_t>(value)))};
    }

    [[nodiscard]] Json schema(Json& /*definitions*/) const override {
        return keywords_schema(words_);
    }

private:
    std::vector<std::string_view> words_;
};

template <class Enum>
FormOf<Enum> keywords(std::vector<std::string_view> words) {
    return adopt<Enum>(new KeywordForm<Enum>(std::move(words)));
}

/// For an enumeration whose `name_of` gives its words.
template <class Enum>
FormOf<Enum> keywords() {
    std::vector<std::string_view> words;
    while (!name_of(static_cast<Enum>(words.size())).empty())
        words.push_back(name_of(static_cast<Enum>(words.size())));
    return keywords<Enum>(std::move(words));
}

/// Passes everything on to another form. A form that differs in one respect derives from it.
template <class Value>
class LikeForm : public Form<Value> {
public:
    explicit LikeForm(FormOf<Value> inner) : inner_(std::move(inner)) {}

    void read(const Input& input, Value& value) const override { inner_->read(input, value); }

    [[nodiscard]] Json write(const Value& value, int dimensions) const override {
        return inner_->write(value, dimensions);
    }

    [[nodiscard]] Json schema(Json& definitions) const override {
        return inner_->schema(definitions);
    }

protected:
    void set_part(const Route& route, const Input& input, Value& value) const override {
        inner_->set(route, input, value);
    }

private:
    FormOf<Value> inner_;
};

/// A form that is used in several places, and stands once in the schema.
template <class Value>
class NamedForm : public LikeForm<Value> {
public:
    NamedForm(std::string_view name, FormOf<Value> inner)
        : LikeForm<Value>(std::move(inner)), name_(name) {}

    [[nodiscard]] Json schema(Json& definitions) const override {
        return defined(definitions, name_, LikeForm<Value>::schema(definitions));
    }

private:
    std::string_view name_;
};

template <class Value>
FormOf<Value> named(std::string_view name, FormOf<Value> form) {
    return adopt<Value>(new NamedForm<Value>(name, std::move(form)));
}

/// The index that a step gives, as `[2]` or as `.2`.
[[nodiscard]] std::optional<std::size_t> index_of(const PathStep& step);

/// Notes that `step` names none of the `count` items of a list, whose ids are `ids`.
void refuse_item(const Input& list, const PathStep& step, std::size_t count,
                 const std::vector<std::string>& ids);

template <class Item>
class ListForm : public Form<std::vector<Item>> {
public:
    /// The id of an item, for lists whose items have them.
    using IdOf = std::string (*)(const Item&, std::size_t index);

    explicit ListForm(FormOf<Item> item, IdOf id_of = nullptr)
        : item_(std::move(item)), id_of_(id_of) {}

    void read(const Input& input, std::vector<Item>& items) const override {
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

    [[nodiscard]] Json schema(Json& definitions) const override {
        return literal(R"({"type": "array"})").add("items", item_->schema(definitions));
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
    FormOf<Item> item_;
    IdOf id_of_;
};

template <class Item>
FormOf<std::vector<Item>> list(FormOf<Item> item, typename ListForm<Item>::IdOf id_of = nullptr) {
    return adopt<std::vector<Item>>(new ListForm<Item>(std::move(item), id_of));
}

}  // namespace carom::forms
