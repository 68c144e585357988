#pragma once

#include <functional>
#include <optional>

#include "carom/model/assembly/draft.hpp"
#include "carom/model/collider.hpp"

/// All that the model knows of each type of wall, in the files beside this. Callers visit a variant
/// with these overloads, so a type that lacks one does not compile.
///
///  - `build` checks a wall as written, and gives its shape if it is sound.
///  - `cut` passes each of its colliders to `add`, in order along it.
///  - `center_of` is what it spins about, unless its `motion` names a centre.
///  - `moved` is where a drive has put it, a time `t` after the start.
///  - `spec_of` writes it again, for a final state.
///  - `dimension_hint` is a vector of it whose length tells 2D from 3D.
namespace carom::walls {

using assembly::Draft;
using assembly::KeyPath;
using AddCollider = std::function<void(ColliderShape)>;

struct DimensionHint {
    const char* key = "";
    int count = 0;
};

std::optional<WallShape> build(const PlaneSpec& plane, Draft& draft, const KeyPath& path);
void cut(const Plane& plane, const AddCollider& add);
inline Vec3 center_of(const Plane& plane) { return plane.point; }
Plane moved(const Plane& plane, const Drive& drive, double t);
WallTypeSpec spec_of(const Plane& plane, int dimensions);
DimensionHint dimension_hint(const PlaneSpec& plane);

std::optional<WallShape> build(const PolylineSpec& line, Draft& draft, const KeyPath& path);
void cut(const Polyline& line, const AddCollider& add);
Vec3 center_of(const Polyline& line);
Polyline moved(Polyline line, const Drive& drive, double t);
WallTypeSpec spec_of(const Polyline& line, int dimensions);
DimensionHint dimension_hint(const PolylineSpec& line);

std::optional<WallShape> build(const CircleSpec& circle, Draft& draft, const KeyPath& path);
void cut(const Circle& circle, const AddCollider& add);
inline Vec3 center_of(const Circle& circle) { return circle.center; }
Circle moved(const Circle& circle, const Drive& drive, double t);
WallTypeSpec spec_of(const Circle& circle, int dimensions);
DimensionHint dimension_hint(const CircleSpec& circle);

std::optional<WallShape> build(const PocketSpec& pocket, Draft& draft, const KeyPath& path);
void cut(const Pocket& pocket, const AddCollider& add);
inline Vec3 center_of(const Pocket& pocket) { return pocket.center; }
Pocket moved(const Pocket& pocket, const Drive& drive, double t);
WallTypeSpec spec_of(const Pocket& pocket, int dimensions);
DimensionHint dimension_hint(const PocketSpec& pocket);

std::optional<WallShape> build(const SinkSpec& sink, Draft& draft, const KeyPath& path);
void cut(const Sink& sink, const AddCollider& add);
inline Vec3 center_of(const Sink& sink) { return sink.point; }
Sink moved(const Sink& sink, const Drive& drive, double t);
WallTypeSpec spec_of(const Sink& sink, int dimensions);
DimensionHint dimension_hint(const SinkSpec& sink);

std::optional<WallShape> build(const ArcSpec& arc, Draft& draft, const KeyPath& path);
void cut(const Arc& arc, const AddCollider& add);
inline Vec3 center_of(const Arc& arc) { return arc.center; }
Arc moved(const Arc& arc, const Drive& drive, double t);
WallTypeSpec spec_of(const Arc& arc, int dimensions);
DimensionHint dimension_hint(const ArcSpec& arc);

std::optional<WallShape> build(const MeshSpec& spec, Draft& draft, const KeyPath& path);
void cut(const Mesh& mesh, const AddCollider& add);
inline Vec3 center_of(const Mesh& mesh) { return mesh.pose.position; }
Mesh moved(const Mesh& mesh, const Drive& drive, double t);
WallTypeSpec spec_of(const Mesh& mesh, int dimensions);
DimensionHint dimension_hint(const MeshSpec& mesh);

/// `shape`, moved without turning.
WallShape shifted(const WallShape& shape, Vec3 offset);

/// Where a wall is a time `t` after the start, less the whole periods of space that it has gone.
WallShape wrapped_shape_at(const Wall& wall, double t, const Space& space);

// Only a table makes jaws, so no scenario writes one.
void cut(const Jaw& jaw, const AddCollider& add);
inline Vec3 center_of(const Jaw& jaw) { return jaw.center; }
Jaw moved(const Jaw& jaw, const Drive& drive, double t);
WallTypeSpec spec_of(const Jaw& jaw, int dimensions);

}  // namespace carom::walls
