#include "carom/io/scenario/mesh_schema.hpp"

#include <algorithm>
#include <limits>

#include "carom/io/assets/mesh_reader.hpp"
#include "carom/io/scenario/value_schema.hpp"

namespace carom::schema {
namespace {

std::optional<shapes::Mesh> read_mesh_file(const Input& input) {
    if (input.json().is_null()) return shapes::Mesh();
    const std::optional<std::string> path = input.text();
    if (!path) return std::nullopt;
    Reading& reading = input.reading();
    const std::string file = reading.find_file(*path);
    for (const shapes::Mesh& mesh : reading.meshes) {
        if (mesh.file() == file) return mesh;
    }
    try {
        return reading.meshes.emplace_back(read_surface(file));
    } catch (const InputError& error) {
        return input.fail(error.what());
    }
}

/// Like a hull's, the file is never written, since its points and triangles are.
SchemaOf<shapes::Mesh> surface_file() {
    return simple<shapes::Mesh>({
        read_mesh_file,
        [](const shapes::Mesh& /*mesh*/, int /*dimensions*/) { return Json{}; },
        [](Json&) { return literal(R"({"type": "string"})"); },
    });
}

SchemaOf<Vec3> mesh_point() {
    return simple<Vec3>({
        [](const Input& input) -> std::optional<Vec3> {
            const std::optional<std::vector<double>> numbers = input.numbers(3, 3);
            if (!numbers) return std::nullopt;
            return Vec3{(*numbers)[0], (*numbers)[1], (*numbers)[2]};
        },
        [](const Vec3& point, int /*dimensions*/) { return vector_json(point, 3); },
        [](Json& definitions) {
            return list_json_schema(number()->json_schema(definitions), 3, 3);
        },
    });
}

std::optional<shapes::Mesh::Triangle> read_triangle(const Input& input) {
    const Json::Array* corners = input.json().array();
    if (corners == nullptr || corners->size() != 3)
        return input.expected("three numbers of points");
    shapes::Mesh::Triangle triangle{};
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Input number = input.element(corner, (*corners)[corner]);
        triangle[corner] = number.whole(std::numeric_limits<std::uint32_t>::max()).value_or(0);
    }
    return triangle;
}

SchemaOf<shapes::Mesh::Triangle> mesh_triangle() {
    return simple<shapes::Mesh::Triangle>({
        read_triangle,
        [](const shapes::Mesh::Triangle& corners, int /*dimensions*/) {
            return Json{Json::Array{whole_json(corners[0]), whole_json(corners[1]),
                                    whole_json(corners[2])}};
        },
        [](Json& definitions) { return list_json_schema(count()->json_schema(definitions), 3, 3); },
    });
}

/// One of a mesh's two lists. A mesh never changes, so a new one takes the other list over.
template <class Item>
class MeshListSchema : public Schema<shapes::Mesh> {
public:
    explicit MeshListSchema(SchemaOf<Item> item) : list_(list(std::move(item))) {}

    void read(const Input& input, shapes::Mesh& mesh) const override {
        if (!mesh.file().empty()) {
            input.fail("give a file, or points and triangles, not both");
        } else {
            set_part({}, input, mesh);
        }
    }

    [[nodiscard]] Json write(const shapes::Mesh& mesh, int dimensions) const override {
        const std::vector<Item>& items = items_of(mesh);
        if (items.size() < Json::fewest_triples) return list_->write(items, dimensions);
        Json::Triples triples(items.size());
        for (std::size_t index = 0; index < items.size(); ++index) {
            for (int place = 0; place < 3; ++place)
                triples[index].numbers[place] = items[index][place];
        }
        return {std::move(triples)};
    }

    [[nodiscard]] Json json_schema(Json& definitions) const override {
        return list_->json_schema(definitions);
    }

protected:
    void set_part(const Route& route, const Input& input, shapes::Mesh& mesh) const override {
        std::vector<Item> items = items_of(mesh);
        list_->set(route, input, items);
        if constexpr (are_points) {
            mesh = shapes::Mesh(std::move(items), mesh.triangles());
        } else {
            mesh = shapes::Mesh(mesh.points(), std::move(items));
        }
    }

private:
    static constexpr bool are_points = std::same_as<Item, Vec3>;

    static const std::vector<Item>& items_of(const shapes::Mesh& mesh) {
        if constexpr (are_points) {
            return mesh.points();
        } else {
            return mesh.triangles();
        }
    }

    SchemaOf<std::vector<Item>> list_;
};

}  // namespace

void share_with_earlier(shapes::Mesh& mesh, Reading& reading) {
    // As with kinds of bodies, a short look back finds nearly all, and keeps reading linear.
    constexpr std::ptrdiff_t look_back = 32;
    if (!mesh.file().empty()) return;
    std::vector<shapes::Mesh>& earlier = reading.meshes;
    const auto last = earlier.rbegin() + std::min(look_back, std::ssize(earlier));
    const auto twin = std::find(earlier.rbegin(), last, mesh);
    mesh = twin != last ? *twin : earlier.emplace_back(mesh);
}

Keys<shapes::Mesh> mesh_keys() {
    return {{{"file", "An STL or OBJ file, relative to the scenario."}, surface_file()},
            {{"points", "In place of a file: the corners."},
             adopt<shapes::Mesh>(new MeshListSchema(mesh_point()))},
            {{"triangles", "Three points each, counted from 0, in either winding."},
             adopt<shapes::Mesh>(new MeshListSchema(mesh_triangle()))}};
}

}  // namespace carom::schema
