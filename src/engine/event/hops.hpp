#pragma once

/// The event solver parts a contact that a force keeps closed by giving it a small hop. The energy
/// of a hop comes from nowhere, so the bound on the energy error reads these constants too.
namespace carom::event {

/// In radii. Hops are invisible at this height, yet far above the contact tolerance; a lower one
/// would cost more events.
inline constexpr double hop_height = 2e-6;

/// On cloth, in m/s. A hop then lasts 5 ms, so the hardest topspin is spent in a few hundred, and
/// the speed alone would roll a ball 0.06 mm.
inline constexpr double cloth_hop_speed = 0.005;

}  // namespace carom::event
