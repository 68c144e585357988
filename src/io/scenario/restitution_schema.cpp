#include "carom/io/scenario/restitution_schema.hpp"

#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

class RestitutionSchema : public Schema<Restitution> {
public:
    void read(const Input& input, Restitution& value) const override {
        if (input.json().object() == nullptr) {
            double number = value.lowest;
            number_->read(input, number);
            value = number;
            return;
        }
        RestitutionCurve curve;
        curve_->read(input, curve);
        value = Restitution(std::move(curve));
    }

    [[nodiscard]] Json write(const Restitution& value, int dimensions) const override {
        return value.curve == nullptr ? number_->write(value.lowest, dimensions)
                                      : curve_->write(*value.curve, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return any_of({number_->json_schema(definitions), curve_->json_schema(definitions)});
    }

private:
    SchemaOf<double> number_ = zero_to_one();
    SchemaOf<RestitutionCurve> curve_ = object<RestitutionCurve>({
        key("speeds", &RestitutionCurve::speeds, list(not_negative()),
            "Speeds of approach, in rising order.", Need::required),
        key("values", &RestitutionCurve::values, list(zero_to_one()),
            "The restitution at each: straight between them, and level beyond.", Need::required),
    });
};

}  // namespace

SchemaOf<Restitution> restitution() {
    static const SchemaOf<Restitution> schema =
        named("restitution", adopt<Restitution>(new RestitutionSchema));
    return schema;
}

}  // namespace carom::schema
