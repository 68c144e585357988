#include "carom/model/material.hpp"

#include "carom/math/portable.hpp"

namespace carom {

double Friction::at(double slip_speed) const {
    // Alciatore's fit to measurements on pool balls (technical proof A.14).
    return fitted ? 0.009951 + 0.108 * portable::exp(-1.088 * slip_speed) : coefficient;
}

const PairRule* NamedMaterial::rule_for(const NamedMaterial* partner) const {
    const auto rule = std::ranges::find(rules, partner, &PairRule::partner);
    return rule == rules.end() ? nullptr : &*rule;
}

Material NamedMaterial::against(const NamedMaterial* partner, Material usual) const {
    usual.named = nullptr;
    const PairRule* rule = rule_for(partner);
    if (rule == nullptr) return usual;
    if (rule->values.restitution) {
        usual.second_curve = nullptr;
        usual.restitution_limit = 1;
    }
    usual.collides = rule->collide;
    return with_material(usual, rule->values);
}

}  // namespace carom
