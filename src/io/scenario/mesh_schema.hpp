#pragma once

#include "carom/geometry/mesh_shape.hpp"
#include "carom/io/scenario/object_schema.hpp"

namespace carom::schema {

/// The keys `file`, `points` and `triangles`. A mesh is written as the last two. Whether they make
/// a surface is for the reader's caller to ask: see `shapes::Mesh::fault`.
[[nodiscard]] Keys<shapes::Mesh> mesh_keys();

/// The same, as keys of what has a mesh for a member.
template <class Owner>
Keys<Owner> mesh_keys(shapes::Mesh Owner::*member) {
    Keys<Owner> keys;
    for (const Key<shapes::Mesh>& own : mesh_keys()) {
        keys.push_back(key(own.label.name, member, own.schema, own.label.description));
    }
    return keys;
}

/// Makes a mesh that was listed a copy of an earlier one that equals it, so that they have one
/// surface. A final state lists a mesh again for each body.
void share_with_earlier(shapes::Mesh& mesh, Reading& reading);

}  // namespace carom::schema
