#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "carom/io/scenario/schema.hpp"
#include "carom/io/text/spelling.hpp"

/// Schemas of JSON objects, which are tables of keys.
namespace carom::schema {

enum class Need : std::uint8_t { optional, required };

struct KeyLabel {
    std::string_view name;
    std::string_view description;
    Need need = Need::optional;
};

/// A key of an object that stands for an `Owner`. Its schema reads and writes the owner's share.
template <class Owner>
struct Key {
    KeyLabel label;
    SchemaOf<Owner> schema;
    std::vector<std::string_view> rivals;

    /// A file may give only one of two rival keys, but an option beats the file: setting this key
    /// takes those away.
    [[nodiscard]] Key instead_of(std::vector<std::string_view> keys) const {
        return {label, schema, std::move(keys)};
    }
};

template <class Owner>
using Keys = std::vector<Key<Owner>>;

/// One data member, which may hold its value in an optional. Null puts its default back.
template <class Owner, class Member, class Value>
class MemberSchema : public Schema<Owner> {
public:
    MemberSchema(Member Owner::*member, SchemaOf<Value> schema)
        : member_(member), schema_(std::move(schema)) {}

    void read(const Input& input, Owner& owner) const override {
        if (input.json().is_null()) {
            owner.*member_ = Owner().*member_;
        } else {
            schema_->read(input, value_in(owner));
        }
    }

    [[nodiscard]] Json write(const Owner& owner, int dimensions) const override {
        if constexpr (is_optional) {
            return owner.*member_ ? schema_->write(*(owner.*member_), dimensions) : Json{};
        } else {
            return schema_->write(owner.*member_, dimensions);
        }
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return schema_->json_schema(definitions);
    }

protected:
    void set_part(const Route& route, const Input& input, Owner& owner) const override {
        schema_->set(route, input, value_in(owner));
    }

private:
    static constexpr bool is_optional = !std::same_as<Member, Value>;

    Value& value_in(Owner& owner) const {
        if constexpr (is_optional) {
            return owner.*member_ ? *(owner.*member_) : (owner.*member_).emplace();
        } else {
            return owner.*member_;
        }
    }

    Member Owner::*member_;
    SchemaOf<Value> schema_;
};

template <class Owner, class Member, class Value>
Key<Owner> key(std::string_view name, Member Owner::*member, SchemaOf<Value> schema,
               std::string_view description, Need need = Need::optional) {
    return {{name, description, need},
            adopt<Owner>(new MemberSchema<Owner, Member, Value>(member, std::move(schema)))};
}

/// The index of the key that a step names, or else a note of the nearest.
[[nodiscard]] std::optional<std::size_t> find_key(const Input& object, const PathStep& step,
                                                  std::span<const std::string_view> names);

/// Builds the schema of an object, a key at a time.
class JsonSchemaBuilder {
public:
    /// `usual` is the key's default, or null.
    void add(const KeyLabel& label, Json schema, Json usual);
    [[nodiscard]] Json finish();

private:
    Json properties_{Json::Object{}};
    Json::Array required_;
};

template <class Owner>
class ObjectSchema : public Schema<Owner> {
public:
    /// `blank` is what an empty object stands for.
    explicit ObjectSchema(Keys<Owner> keys, Owner blank = {})
        : keys_(std::move(keys)), blank_(std::move(blank)) {
        for (const Key<Owner>& key : keys_) names_.push_back(key.label.name);
    }

    void read(const Input& input, Owner& owner) const override {
        owner = blank_;
        const Members members(input, names_);
        for (const Members::Found& member : members) {
            keys_[member.index].schema->read(input.member(member.key, *member.value), owner);
        }
        for (const Key<Owner>& key : keys_) {
            if (key.label.need == Need::required) (void)members.required(key.label.name);
        }
    }

    [[nodiscard]] Json write(const Owner& owner, int dimensions) const override {
        Json object{Json::Object{}};
        for (const Key<Owner>& key : keys_) {
            Json value = key.schema->write(owner, dimensions);
            if (!value.is_null()) object.add(std::string(key.label.name), std::move(value));
        }
        return object;
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        JsonSchemaBuilder schema;
        for (const Key<Owner>& key : keys_) {
            schema.add(key.label, key.schema->json_schema(definitions),
                       key.schema->write(blank_, 3));
        }
        return schema.finish();
    }

protected:
    void set_part(const Route& route, const Input& input, Owner& owner) const override {
        const std::optional<std::size_t> index = find_key(input, route.step(), names_);
        if (!index) return;
        const Key<Owner>& key = keys_[*index];
        key.schema->set(route.onward(), input.member(key.label.name, input.json()), owner);
        if (input.json().is_null()) return;
        for (const std::string_view rival : key.rivals) {
            keys_[*find_word(rival, names_)].schema->read(input.replaced_by({}), owner);
        }
    }

private:
    Keys<Owner> keys_;
    std::vector<std::string_view> names_;
    Owner blank_;
};

template <class Owner>
SchemaOf<Owner> object(Keys<Owner> keys) {
    return adopt<Owner>(new ObjectSchema<Owner>(std::move(keys)));
}

/// The variant that an object's `type` selects within: its member `type`, or the whole of it.
template <class Owner>
auto& variant_in(Owner& owner) {
    if constexpr (requires { owner.type; }) {
        return owner.type;
    } else {
        return owner;
    }
}

/// Makes a key of one alternative a key of the owner of the variant.
template <class Owner, class Alternative>
class AlternativeSchema : public Schema<Owner> {
public:
    explicit AlternativeSchema(SchemaOf<Alternative> schema) : schema_(std::move(schema)) {}

    void read(const Input& input, Owner& owner) const override { set_part({}, input, owner); }

    [[nodiscard]] Json write(const Owner& owner, int dimensions) const override {
        return schema_->write(std::get<Alternative>(variant_in(owner)), dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return schema_->json_schema(definitions);
    }

protected:
    void set_part(const Route& route, const Input& input, Owner& owner) const override {
        schema_->set(route, input, std::get<Alternative>(variant_in(owner)));
    }

private:
    SchemaOf<Alternative> schema_;
};

/// One value of `type`, and the keys that go with it.
template <class Owner>
struct Type {
    std::string_view name;
    std::string_view description;
    Keys<Owner> keys;
    Owner blank;
};

template <class Owner, class Alternative>
Type<Owner> type(std::string_view name, std::string_view description,
                 const Keys<Alternative>& keys) {
    Type<Owner> result{name, description, {}, {}};
    variant_in(result.blank).template emplace<Alternative>();
    for (const Key<Alternative>& key : keys) {
        result.keys.push_back({key.label,
                               adopt<Owner>(new AlternativeSchema<Owner, Alternative>(key.schema)),
                               key.rivals});
    }
    return result;
}

/// The index of the name that an object's `type` spells, or else a note of the fault.
[[nodiscard]] std::optional<std::size_t> read_type(const Input& object,
                                                   std::span<const std::string_view> names);

/// `schemas` holds the schema of each type's object.
[[nodiscard]] Json typed_json_schema(std::span<const std::string_view> names, Json::Array schemas);

/// The key `type` of an object whose type is settled.
template <class Owner>
class TypeKeySchema : public Schema<Owner> {
public:
    explicit TypeKeySchema(std::string_view name) : name_(name) {}

    void read(const Input& /*input*/, Owner& /*owner*/) const override {}

    [[nodiscard]] Json write(const Owner& /*owner*/, int /*dimensions*/) const override {
        return {std::string(name_)};
    }

    [[nodiscard]] Json json_schema(Json& /*definitions*/) const override {
        return keywords_json_schema({&name_, 1});
    }

private:
    std::string_view name_;
};

/// An object whose keys depend on its `type`. Where two types share an alternative, values are
/// written as the first.
template <class Owner>
class TypedSchema : public Schema<Owner> {
public:
    TypedSchema(std::vector<Type<Owner>> types, const Keys<Owner>& common) {
        for (Type<Owner>& type : types) {
            Keys<Owner> keys{{{"type", type.description, Need::required},
                              adopt<Owner>(new TypeKeySchema<Owner>(type.name))}};
            keys.insert(keys.end(), type.keys.begin(), type.keys.end());
            keys.insert(keys.end(), common.begin(), common.end());
            names_.push_back(type.name);
            alternatives_.push_back(variant_in(type.blank).index());
            objects_.emplace_back(std::move(keys), std::move(type.blank));
        }
    }

    void read(const Input& input, Owner& owner) const override {
        if (const auto index = read_type(input, names_)) objects_[*index].read(input, owner);
    }

    [[nodiscard]] Json write(const Owner& owner, int dimensions) const override {
        return object_of(owner).write(owner, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        Json::Array schemas;
        for (const auto& object : objects_) schemas.push_back(object.json_schema(definitions));
        return typed_json_schema(names_, std::move(schemas));
    }

protected:
    /// A change of type keeps the keys, which must suit the new one.
    void set_part(const Route& route, const Input& input, Owner& owner) const override {
        if (same_word(route.step().name, "type"))
            return Schema<Owner>::set_part(route, input, owner);
        object_of(owner).set(route, input, owner);
    }

private:
    [[nodiscard]] const ObjectSchema<Owner>& object_of(const Owner& owner) const {
        std::size_t index = 0;
        while (alternatives_.at(index) != variant_in(owner).index()) ++index;
        return objects_[index];
    }

    std::vector<std::string_view> names_;
    std::vector<std::size_t> alternatives_;
    std::vector<ObjectSchema<Owner>> objects_;
};

/// `synonyms` counts the types that share their alternative with an earlier one.
template <class Owner, std::size_t synonyms = 0, std::size_t count>
SchemaOf<Owner> typed(const Type<Owner> (&types)[count],  // NOLINT(*-avoid-c-arrays): to count them
                      const Keys<Owner>& common = {}) {
    using Variant = std::remove_reference_t<decltype(variant_in(std::declval<Owner&>()))>;
    static_assert(count - synonyms == std::variant_size_v<Variant>,
                  "each alternative needs a type");
    return adopt<Owner>(new TypedSchema<Owner>({std::begin(types), std::end(types)}, common));
}

}  // namespace carom::schema
