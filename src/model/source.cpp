#include "carom/model/source.hpp"

#include "carom/math/hash.hpp"

namespace carom {

/// Four normal numbers point uniformly over the sphere of unit quaternions, which covers every
/// rotation twice.
Quaternion draw_turn(RandomTurn freedom, Random& random) {
    if (freedom == RandomTurn::none) return {};
    if (freedom == RandomTurn::about_z) return rotation_degrees(unit_z, random.uniform(-180, 180));
    Quaternion turn;
    for (double* part : {&turn.w, &turn.x, &turn.y, &turn.z}) *part = random.normal();
    return unit(turn);
}

Random Source::random(std::uint64_t seed, BodyIndex body, Choice choice) const {
    Digest stream;
    for (const char letter : id_prefix)
        stream.add(std::uint64_t{static_cast<unsigned char>(letter)});
    stream.add(first_number + (body - first));
    stream.add(static_cast<std::uint64_t>(choice));
    return Random(seed, stream.value());
}

}  // namespace carom
