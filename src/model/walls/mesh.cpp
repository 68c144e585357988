#include "carom/geometry/triangle_mesh.hpp"
#include "carom/model/assembly/body_keys.hpp"
#include "carom/model/walls/wall_types.hpp"

namespace carom::walls {

std::optional<WallShape> build(const MeshSpec& spec, Draft& draft, const KeyPath& path) {
    assembly::Checker& check = draft.check;
    if (draft.on_table()) {
        check.fail(path / "type", "a mesh needs the step solver, which does not support a table");
        return std::nullopt;
    }
    if (draft.scene.dimensions() == 2) {
        check.wrong_dimensions(path / "type", "a mesh is for 3D (in 2D, use a polyline)");
        return std::nullopt;
    }
    const std::size_t problems_before = check.problem_count();
    check.vector(spec.position, path / "position");
    if (spec.scale) {
        assembly::check_scale(check, spec.scale, 3, path / "scale", assembly::Mirroring::allowed);
    }
    const OrientationSpec written = spec.orientation.value_or(Quaternion{});
    assembly::check_orientation(check, written, 3, path / "orientation");
    if (std::holds_alternative<RandomOrientation>(written))
        check.fail(path / "orientation", "only a body can be turned at random");
    if (spec.mesh.fault()) check.fail(path, *spec.mesh.fault());
    if (check.problem_count() > problems_before) return std::nullopt;

    const Quaternion orientation = assembly::rotation_of(written);
    return Mesh{scaled(spec.mesh.surface(), assembly::scale_by_axis(spec.scale, 3)),
                {spec.position.value(), to_matrix(orientation)},
                orientation};
}

void cut(const Mesh& mesh, const AddCollider& add) { add(mesh); }

Mesh moved(const Mesh& mesh, const Drive& drive, double t) {
    const Quaternion orientation = drive.turn_at(t) * mesh.orientation;
    return {mesh.mesh, {drive.place(mesh.pose.position, t), to_matrix(orientation)}, orientation};
}

WallTypeSpec spec_of(const Mesh& mesh, int /*dimensions*/) {
    return MeshSpec{shapes::Mesh(*mesh.mesh), mesh.pose.position, mesh.orientation, {}};
}

DimensionHint dimension_hint(const MeshSpec& /*is for 3D alone*/) { return {"type", 3}; }

}  // namespace carom::walls
