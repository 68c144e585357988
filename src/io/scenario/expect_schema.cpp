#include <array>

#include "carom/io/scenario/expected_values.hpp"
#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

using Pocketed = decltype(ExpectedBody::pocketed);

SchemaOf<Pocketed> whether_or_where() {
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

SchemaOf<ExpectedZone> expected_zone() {
    return object<ExpectedZone>({
        key("point", &ExpectedZone::point, vector(), "Its centre.", Need::required),
        key("within", &ExpectedZone::within, checked_not_negative(), "Its radius.", Need::required),
    });
}

SchemaOf<Quaternion> expected_orientation() {
    return simple<Quaternion>({
        [](const Input& input) -> std::optional<Quaternion> {
            const std::optional<Quaternion> turn = input.orientation();
            return turn ? std::optional(unit(*turn)) : std::nullopt;
        },
        [](const Quaternion& q, int) {
            return numbers_json(std::array{q.w, q.x, q.y, q.z});
        },
        [](Json& definitions) {
            const Json part = number()->json_schema(definitions);
            JsonSchemaBuilder turn;
            turn.add({"axis", "Of any length.", Need::required}, vector()->json_schema(definitions),
                     {});
            turn.add({"angle_deg", "By the right hand.", Need::required}, part, {});
            return any_of({list_json_schema(part, 4, 4), turn.finish()});
        },
    });
}

/// An object whose keys are ids.
class ExpectedBodiesSchema : public Schema<std::vector<ExpectedBody>> {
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

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return literal(R"({"type": "object"})")
            .add("additionalProperties", body_->json_schema(definitions));
    }

private:
    SchemaOf<ExpectedBody> body_ = object<ExpectedBody>({
        key("position", &ExpectedBody::position, expected_vector(), "Of the shape's origin."),
        key("near", &ExpectedBody::near, expected_zone(), "A round zone that holds its position."),
        key("velocity", &ExpectedBody::velocity, expected_vector(), "Of the centre of mass."),
        key("spin", &ExpectedBody::spin, expected_vector(), "A number in 2D."),
        key("speed", &ExpectedBody::speed, expected_number(), "The length of its velocity."),
        key("angle_deg", &ExpectedBody::angle_deg, expected_number(),
            "How far it is turned, in 2D, give or take whole turns."),
        key("orientation", &ExpectedBody::orientation, expected_orientation(),
            "How it is turned, in 3D: [w, x, y, z], or an axis and an angle."),
        key("pocketed", &ExpectedBody::pocketed, whether_or_where(),
            "Whether it is in a pocket, or the id of that pocket."),
    });
};

SchemaOf<std::vector<ExpectedBody>> expected_bodies() {
    return named("expected_bodies", adopt<std::vector<ExpectedBody>>(new ExpectedBodiesSchema));
}

class BetweenSchema : public Schema<ExpectedCollision> {
public:
    void read(const Input& input, ExpectedCollision& collision) const override {
        if (input.json().array() == nullptr || input.json().array()->size() != 2) {
            input.expected("a list of two ids");
            return;
        }
        std::vector<std::string> pair;
        list(id())->read(input, pair);
        collision.a = pair.front();
        collision.b = pair.back();
    }

    [[nodiscard]] Json write(const ExpectedCollision& collision,
                             int /*dimensions*/) const override {
        return {Json::Array{{collision.a}, {collision.b}}};
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return list_json_schema(id()->json_schema(definitions), 2, 2);
    }
};

constexpr std::array<std::string_view, 4> collision_kinds{"body", "wall", "cushion", "pocket"};

SchemaOf<ExpectedCollision> expected_collision() {
    const SchemaOf<std::string> kind = simple<std::string>({
        [](const Input& input) -> std::optional<std::string> {
            const std::optional<std::size_t> index = input.keyword(collision_kinds);
            return std::string(collision_kinds.at(index.value_or(0)));
        },
        [](const std::string& name, int) { return Json{name}; },
        [](Json&) { return keywords_json_schema(collision_kinds); },
    });
    return object<ExpectedCollision>({
        {{"between", "Two ids, of bodies or walls, in either order.", Need::required},
         adopt<ExpectedCollision>(new BetweenSchema)},
        key("t", &ExpectedCollision::t, expected_number(), "When it happens."),
        key("kind", &ExpectedCollision::kind, kind, "As in the collision log."),
        key("approach_speed", &ExpectedCollision::approach_speed, expected_number(),
            "As in the collision log."),
        key("impulse", &ExpectedCollision::impulse, expected_number(), "As in the collision log."),
    });
}

class ExpectedCollisionsSchema : public LikeSchema<std::vector<ExpectedCollision>> {
public:
    ExpectedCollisionsSchema() : LikeSchema(list(expected_collision())) {}

    void read(const Input& input, std::vector<ExpectedCollision>& collisions) const override {
        LikeSchema::read(input, collisions);
        if (input.json().array() == nullptr || !collisions.empty()) return;
        input.fail(R"(an empty list checks nothing; for no collisions, write "summary": )"
                   R"({"collisions": 0})");
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return LikeSchema::json_schema(definitions).add("minItems", {1.0});
    }
};

SchemaOf<ExpectedMoment> expected_moment() {
    return object<ExpectedMoment>({
        key("t", &ExpectedMoment::t, number(), "A time of the run.", Need::required),
        key("bodies", &ExpectedMoment::bodies, expected_bodies(), "Their state then, by id.",
            Need::required),
    });
}

}  // namespace

const SchemaOf<Expectation>& expectation() {
    static const SchemaOf<Expectation> schema = object<Expectation>({
        key("tolerance", &Expectation::tolerance, checked_not_negative(),
            "A number holds when |got - want| <= tolerance * max(1, |want|); 1e-9 by default."),
        key("bodies", &Expectation::bodies, expected_bodies(), "The end state of bodies, by id."),
        key("at", &Expectation::at, list(expected_moment()), "The state of bodies at other times."),
        key("collisions", &Expectation::collisions,
            adopt<std::vector<ExpectedCollision>>(new ExpectedCollisionsSchema),
            "Collisions that must be in the log."),
        key("summary", &Expectation::summary, expected_summary(),
            "Values of the summary, by path."),
    });
    return schema;
}

}  // namespace carom::schema
