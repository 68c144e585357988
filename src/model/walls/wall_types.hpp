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
WallTypeSpec spec_of(const Plane& plane, int dimensions);
DimensionHint dimension_hint(const PlaneSpec& plane);

std::optional<WallShape> build(const PolylineSpec& line, Draft& draft, const KeyPath& path);
void cut(const Polyline& line, const AddCollider& add);
WallTypeSpec spec_of(const Polyline& line, int dimensions);
DimensionHint dimension_hint(const PolylineSpec& line);

std::optional<WallShape> build(const CircleSpec& circle, Draft& draft, const KeyPath& path);
void cut(const Circle& circle, const AddCollider& add);
WallTypeSpec spec_of(const Circle& circle, int dimensions);
DimensionHint dimension_hint(const CircleSpec& circle);

std::optional<WallShape> build(const PocketSpec& pocket, Draft& draft, const KeyPath& path);
void cut(const Pocket& pocket, const AddCollider& add);
WallTypeSpec spec_of(const Pocket& pocket, int dimensions);
DimensionHint dimension_hint(const PocketSpec& pocket);

// Only a table makes jaws, so no scenario writes one.
void cut(const Jaw& jaw, const AddCollider& add);
WallTypeSpec spec_of(const Jaw& jaw, int dimensions);

}  // namespace carom::walls
