// Any bytes must be read as a mesh or be refused with an InputError. What is read must be mended
// into a surface, and what is closed must be a solid that can be asked about.
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "carom/geometry/composite_query.hpp"
#include "carom/io/assets/concavity.hpp"
#include "carom/io/assets/mesh_reader.hpp"

namespace {

void require_surface(const carom::shapes::Mesh& mesh) {
    if (mesh.fault()) return;
    const carom::TriangleMesh& surface = *mesh.surface();
    for (const auto& [a, b, c] : surface.triangles()) {
        if (a == b || b == c || c == a) std::abort();
    }
    if (!surface.is_closed()) return;
    const carom::Composite solid(mesh);
    const carom::Composite ball(carom::shapes::Sphere{1});
    if (!std::isfinite(solid.mass_properties().volume) ||
        !std::isfinite(signed_distance(solid, {}, ball, {}).distance)) {
        std::abort();
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const carom::Mesh mesh = carom::parse_mesh({data, data + size}, "fuzzed");
        (void)concave_mesh_warning(mesh);
        require_surface({mesh.vertices, mesh.triangles});
    } catch (const carom::InputError& error) {
        if (error.problems().empty()) std::abort();
    }
    return 0;
}
