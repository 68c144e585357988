#include "carom/model/material.hpp"

#include "carom/math/portable.hpp"

namespace carom {

double Friction::at(double slip_speed) const {
    // Alciatore's fit to measurements on pool balls (technical proof A.14).
    return fitted ? 0.009951 + 0.108 * portable::exp(-1.088 * slip_speed) : coefficient;
}

}  // namespace carom
