#pragma once

#include "carom/model/scenario.hpp"

namespace carom {

/// Calls `visit(key, kinds.member...)` for each key of a body that a BodyKind keeps as it was
/// written, its material's aside. This one list carries them into a scene and back out to
/// `--final`.
template <class Visit, class... Kinds>
constexpr void for_each_kind_key(Visit visit, Kinds&... kinds) {
    visit(&BodySpec::is_static, kinds.is_static...);
    visit(&BodySpec::young_modulus, kinds.elasticity.young_modulus...);
    visit(&BodySpec::poisson_ratio, kinds.elasticity.poisson_ratio...);
}

}  // namespace carom
