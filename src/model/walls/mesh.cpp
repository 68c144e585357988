#include <stdexcept>

#include "carom/model/walls/wall_types.hpp"

namespace carom::walls {

void cut(const Mesh& mesh, const AddCollider& add) { add(mesh); }

Mesh moved(const Mesh& mesh, const Drive& drive, double t) {
    const Quaternion orientation = drive.turn_at(t) * mesh.orientation;
    return {mesh.mesh, {drive.place(mesh.pose.position, t), to_matrix(orientation)}, orientation};
}

WallTypeSpec spec_of(const Mesh& /*mesh*/, int /*dimensions*/) {
    throw std::logic_error("no scenario writes a mesh wall");
}

}  // namespace carom::walls
