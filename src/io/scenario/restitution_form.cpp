#include "carom/io/scenario/restitution_form.hpp"

#include "carom/io/scenario/value_forms.hpp"

namespace carom::forms {
namespace {

class RestitutionForm : public Form<Restitution> {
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

    [[nodiscard]] Json schema(Json& definitions) const override {
        return any_of({number_->schema(definitions), curve_->schema(definitions)});
    }

private:
    FormOf<double> number_ = zero_to_one();
    FormOf<RestitutionCurve> curve_ = object<RestitutionCurve>({
        key("speeds", &RestitutionCurve::speeds, list(not_negative()),
            "Speeds of approach, in rising order.", Need::required),
        key("values", &RestitutionCurve::values, list(zero_to_one()),
            "The restitution at each: straight between them, and level beyond.", Need::required),
    });
};

}  // namespace

FormOf<Restitution> restitution() {
    static const FormOf<Restitution> form =
        named("restitution", adopt<Restitution>(new RestitutionForm));
    return form;
}

}  // namespace carom::forms
