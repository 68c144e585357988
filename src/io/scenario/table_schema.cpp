#include "carom/io/scenario/object_schema.hpp"
#include "carom/io/scenario/restitution_schema.hpp"
#include "carom/io/scenario/scenario_schema.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

/// An object for which the value of its one main member may stand alone.
template <class Owner, class Main>
class ShorthandSchema : public LikeSchema<Owner> {
public:
    ShorthandSchema(Main Owner::*member, SchemaOf<Main> main, SchemaOf<Owner> whole)
        : LikeSchema<Owner>(std::move(whole)), member_(member), main_(std::move(main)) {}

    void read(const Input& input, Owner& owner) const override {
        if (input.json().object() != nullptr) return LikeSchema<Owner>::read(input, owner);
        owner = {};
        main_->read(input, owner.*member_);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return any_of(
            {main_->json_schema(definitions), LikeSchema<Owner>::json_schema(definitions)});
    }

private:
    Main Owner::*member_;
    SchemaOf<Main> main_;
};

SchemaOf<PocketShapeSpec> pocket_shape() {
    using Spec = PocketShapeSpec;
    const SchemaOf<Spec> schema = object<Spec>({
        key("mouth", &Spec::mouth, positive(), "Between the sharp points of the two jaws."),
        key("jaw_turn_deg", &Spec::jaw_turn_deg, number(), "From the rail to the facing."),
        key("jaw_radius", &Spec::jaw_radius, not_negative(),
            "Of the rounding between rail and facing."),
        key("depth", &Spec::depth, number(),
            "Of the pocket's centre outside the corner or the rail line."),
        key("radius", &Spec::radius, positive(), "Of the circle in which a ball's centre drops."),
    });
    return named("pocket_shape", schema);
}

class PocketsSchema : public ShorthandSchema<PocketsSpec, bool> {
public:
    PocketsSchema()
        : ShorthandSchema(&PocketsSpec::present, flag(),
                          object<PocketsSpec>({
                              key("corner", &PocketsSpec::corner, pocket_shape(), "All four."),
                              key("side", &PocketsSpec::side, pocket_shape(), "Both."),
                          })) {}

    [[nodiscard]] Json write(const PocketsSpec& pockets, int dimensions) const override {
        return pockets.present ? ShorthandSchema::write(pockets, dimensions) : Json{false};
    }

protected:
    void set_part(const Route& route, const Input& input, PocketsSpec& pockets) const override {
        pockets.present = true;
        ShorthandSchema::set_part(route, input, pockets);
    }
};

SchemaOf<ClothSpec> cloth() {
    return object<ClothSpec>({
        key("sliding", &ClothSpec::sliding, not_negative(), "The coefficient of sliding friction."),
        key("rolling", &ClothSpec::rolling, not_negative(), "That of rolling resistance."),
        key("spin_decay", &ClothSpec::spin_decay, not_negative(),
            "How fast spin about the vertical dies, in rad/s^2."),
        key("restitution", &ClothSpec::restitution, restitution(), "Of a landing on a full table."),
    });
}

SchemaOf<CushionSpec> cushion() {
    return object<CushionSpec>({
        key("model", &CushionSpec::model,
            keywords<CushionModel>({"rigid", "compliant", "mathavan"}), "The law of the rebound."),
        restitution_key<CushionSpec>("Between ball and cushion."),
        key("friction", &CushionSpec::friction, not_negative(), "Between ball and cushion."),
        key("height", &CushionSpec::height, positive(), "Of the nose above the cloth."),
    });
}

}  // namespace

SchemaOf<TableSpec> table() {
    const SchemaOf<TablePreset> preset =
        keywords<TablePreset>({"pool-7ft", "pool-8ft", "pool-9ft", "snooker", "carom"});
    const SchemaOf<TableSpec> whole = object<TableSpec>({
        key("preset", &TableSpec::preset, preset, "Supplies whatever the other keys leave out."),
        key("model", &TableSpec::model, keywords<TableModel>({"flat", "full"}),
            "flat, the default: balls stay on the cloth. full: they fly, have real stiffness, and "
            "meet calibrated cushions."),
        key("size", &TableSpec::size, vector(), "[length, width] between the cushion noses."),
        key("pockets", &TableSpec::pockets, adopt<PocketsSpec>(new PocketsSchema),
            "False for none, or their dimensions."),
        key("cloth", &TableSpec::cloth, cloth(), "The friction of the cloth."),
        key("cushion", &TableSpec::cushion, cushion(), "The cushions."),
    });
    return adopt<TableSpec>(new ShorthandSchema(&TableSpec::preset, preset, whole));
}

}  // namespace carom::schema
