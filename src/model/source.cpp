#include "carom/model/source.hpp"

#include "carom/math/hash.hpp"
#include "carom/model/assembly/clearance.hpp"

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

Vec3 Source::draw_place(const BodyKind& kind, Quaternion orientation, const Space& space,
                        Random& random) const {
    if (!has_region) return space.wrap(min);
    const Box extent = assembly::extent_of(kind, orientation);
    Vec3 place;
    for (int axis = 0; axis < space.dimensions; ++axis) {
        const bool has_sides =
            max[axis] - min[axis] != space.period[axis] || min[axis] == max[axis];
        const double low = min[axis] - (has_sides ? extent.min[axis] : 0);
        const double high = max[axis] - (has_sides ? extent.max[axis] : 0);
        const double drawn = random.uniform(low, high);
        place[axis] = low < high ? drawn : (low + high) / 2;
    }
    return space.wrap(place);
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
