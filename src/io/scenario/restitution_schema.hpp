#pragma once

#include "carom/io/scenario/object_schema.hpp"
#include "carom/model/restitution.hpp"

namespace carom::schema {

/// A number, or a curve of the speed of approach.
[[nodiscard]] SchemaOf<Restitution> restitution();

/// That, in a spec's `restitution` and `restitution_curve`.
template <class Spec>
class HeldRestitutionSchema : public Schema<Spec> {
public:
    void read(const Input& input, Spec& spec) const override {
        if (!input.json().is_null()) return set_part({}, input, spec);
        spec.restitution.reset();
        spec.restitution_curve = nullptr;
    }

    [[nodiscard]] Json write(const Spec& spec, int dimensions) const override {
        if (!spec.restitution) return {};
        return schema_->write({*spec.restitution, spec.restitution_curve}, dimensions);
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return schema_->json_schema(definitions);
    }

protected:
    void set_part(const Route& route, const Input& input, Spec& spec) const override {
        Restitution value(spec.restitution.value_or(1), spec.restitution_curve);
        schema_->set(route, input, value);
        set_restitution(spec, value);
    }

private:
    SchemaOf<Restitution> schema_ = restitution();
};

template <class Spec>
Key<Spec> restitution_key(std::string_view description) {
    return {{"restitution", description, Need::optional},
            adopt<Spec>(new HeldRestitutionSchema<Spec>)};
}

}  // namespace carom::schema
