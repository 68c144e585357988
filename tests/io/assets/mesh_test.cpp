#include <array>
#include <bit>

#include "carom/io/assets/concavity.hpp"
#include "carom/io/assets/data_address.hpp"
#include "carom/io/assets/mesh_reader.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

namespace carom {
namespace {

using Triangles = std::vector<Mesh::Triangle>;

/// A square of side 2 whose top has a notch of the given depth, so that its area is 4 - depth.
std::vector<Vec3> notched_square(double depth) {
    return {{0, 0}, {2, 0}, {2, 2}, {1, 2 - depth}, {0, 2}};
}

/// The closed prism of height 1 over it, as OBJ.
std::string notched_prism(double depth) {
    std::string text;
    for (const char* z : {" 0\n", " 1\n"}) {
        for (const Vec3 corner : notched_square(depth)) {
            text += "v " + number_text(corner.x) + ' ' + number_text(corner.y) + z;
        }
    }
    return text +
           "f 5 4 3 2 1\nf 1 2 7 6\nf 2 3 8 7\nf 3 4 9 8\nf 4 5 10 9\nf 5 1 6 10\nf 6 7 8 9 10\n";
}

std::string as_binary_stl(const Mesh& mesh) {
    std::string bytes = "solid, but binary";
    bytes.resize(80);
    const auto append = [&](std::uint32_t word) {
        for (int place = 0; place < 4; ++place) bytes += static_cast<char>(word >> 8 * place);
    };
    append(mesh.triangles.size());
    for (const Mesh::Triangle& triangle : mesh.triangles) {
        bytes.append(12, '\0');
        for (const std::uint32_t corner : triangle) {
            for (int axis = 0; axis < 3; ++axis) {
                append(
                    std::bit_cast<std::uint32_t>(static_cast<float>(mesh.vertices[corner][axis])));
            }
        }
        bytes.append(2, '\0');
    }
    return bytes;
}

std::string without_advice(const std::optional<std::string>& warning) {
    return warning ? warning->substr(0, warning->rfind(';')) : "none";
}

std::string mesh_warning(const std::string& content) {
    return without_advice(concave_mesh_warning(parse_mesh(content, "m")));
}

std::string outline_warning(const std::vector<Vec3>& points) {
    return without_advice(concave_outline_warning(points));
}

/// The sum of the triangles' areas as seen from above; one that is wound the other way fails.
double area_from_above(const Mesh& mesh) {
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const std::vector<Vec3>& at = mesh.vertices;
        const double own = cross(at[b] - at[a], at[c] - at[a]).z / 2;
        CHECK(own >= 0);
        area += own;
    }
    return area;
}

}  // namespace

TEST_CASE("OBJ gives exact vertices, and triangles however its faces are written") {
    const Mesh mesh = parse_mesh(
        "f 1 2 4\nv 0.1 0.30000000000000004 1e-7\nv 1 0 0\nv 1 1 0\nvt 0 0\nf -3/1 -2//1 "
        "\\\n-1/1/1\n"
        "v 0 1 0\nf 1 2 3 4 # a quad\n",
        "m");
    CHECK(mesh.vertices.front() == Vec3{0.1, 0.1 + 0.2, 1e-7});
    CHECK(mesh.triangles == Triangles{{0, 1, 3}, {0, 1, 2}, {0, 1, 2}, {0, 2, 3}});
    CHECK_FALSE(mesh.bad_face);
}

TEST_CASE("a concave face is covered just once, wherever it starts and however it leans") {
    const double lean = GENERATE(0.0, 3.0, -3.0);
    std::string vertices;
    for (const Vec3 corner : std::vector<Vec3>{
             {0, 0}, {4, 0}, {4, 4}, {0, 4}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {2, 0}}) {
        vertices += "v " + number_text(corner.x) + ' ' + number_text(corner.y) + ' ' +
                    number_text(lean * corner.x) + '\n';
    }
    using Face = std::pair<std::string, double>;
    for (auto [corners, area] :
         {Face{"1254", 4}, Face{"192374", 12}, Face{"1223774", 12}, Face{"1234156785", 15}}) {
        for (std::size_t start = 0; start < corners.size(); ++start) {
            std::rotate(corners.begin(), corners.begin() + 1, corners.end());
            std::string face = "f";
            for (const char corner : corners) face += {' ', corner};
            CAPTURE(lean, face);
            CHECK(area_from_above(parse_mesh(face.append("\n").append(vertices), "m")) == area);
        }
    }
}

TEST_CASE("what would be missing from a surface is a bad face") {
    const auto fault = [](const std::string& text) {
        const std::optional<Problem> bad = parse_mesh(text, "m").bad_face;
        return bad ? std::to_string(bad->line) + ": " + bad->message : "none";
    };
    const std::string loop = "outer loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n";
    CHECK(fault("solid\n" + loop + "end loop\nend solid") == "none");
    CHECK(fault("solid\n" + loop + loop + "endloop\nendsolid") ==
          "6: the face before this has no \"endloop\"");
    CHECK(fault("solid\n" + loop + "endsolid") == "6: the face before this has no \"endloop\"");
    CHECK(fault("solid\n" + loop + "endloop\nvertex 0 0 1\nendsolid") ==
          "7: this vertex is in no \"outer loop\"");
    CHECK(fault("v 0 0 0\nsurf 0 1 0 1 1 1 1 1").starts_with("2: a free-form surface"));
}

TEST_CASE("text STL gives a triangle for each loop") {
    const std::string facet =
        "facet normal 0 0 1\nouter loop\nvertex 0.1 0 0\nvertex 1 0 0\nvertex 0 1 "
        "0\nendloop\nendfacet\n";
    const Mesh mesh = parse_mesh("solid a\n" + facet + facet + "endsolid a\n", "m");
    CHECK(mesh.vertices[3] == Vec3{0.1, 0, 0});
    CHECK(mesh.triangles == Triangles{{0, 1, 2}, {3, 4, 5}});
}

TEST_CASE("binary STL gives its triangles, and is refused when it is cut off") {
    const Mesh written = parse_mesh(notched_prism(1), "m");
    const std::string bytes = as_binary_stl(written);
    const Mesh mesh = parse_mesh(bytes, "m");
    REQUIRE(mesh.triangles.size() == 16);
    for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
        CHECK(mesh.vertices[mesh.triangles[corner / 3][corner % 3]] ==
              written.vertices[written.triangles[corner / 3][corner % 3]]);
    }
    CHECK(refusal_of([&] { return parse_mesh(bytes.substr(0, bytes.size() - 1), "m"); }) ==
          "m: this binary STL file promises 16 triangles but holds 15; export it again");
}

TEST_CASE("a bad face costs the triangles but not the vertices") {
    const std::string face = GENERATE("f 1 2 4", "f 0 1 2", "f -4 1 2", "f 1 2 x", "f 1 2");
    const Mesh mesh = parse_mesh("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" + face, "m");
    CHECK(mesh.vertices.size() == 3);
    CHECK(mesh.triangles.empty());
    CHECK(concave_mesh_warning(mesh).value_or("").starts_with("line 5: "));
}

TEST_CASE("a concave mesh is told the ratio of the volumes") {
    const std::string prism = notched_prism(1.5);
    CHECK(mesh_warning(prism).ends_with("has 1.6 times its volume"));
    CHECK(mesh_warning(as_binary_stl(parse_mesh(prism, "m"))) == mesh_warning(prism));
    CHECK(mesh_warning(notched_prism(0.0044)).ends_with("has 1.001 times its volume"));
    CHECK(mesh_warning(notched_prism(0.0036)) == "none");
}

TEST_CASE("an open mesh has no volume, and is told the depth of its hollow") {
    const auto without_lid = [](const std::string& text) {
        return text.substr(0, text.rfind('f'));
    };
    CHECK(mesh_warning(without_lid(notched_prism(1.5)))
              .ends_with("16.67% of its size inside the hull"));
    CHECK(mesh_warning(without_lid(notched_prism(0))) == "none");
}

TEST_CASE("a flat mesh is told the ratio of the areas") {
    const std::string prism = notched_prism(1.5);
    const std::string vertices = prism.substr(0, prism.find("v 0 0 1"));
    CHECK(mesh_warning(vertices + "f 1 2 3 4 5").ends_with("has 1.6 times its area"));
    CHECK(mesh_warning(vertices + "f 1 2 3 5") == "none");
    CHECK(mesh_warning(vertices) == "none");
}

TEST_CASE("a concave outline is told the ratio of the areas, at any scale and in either sense") {
    const double scale = GENERATE(1.0, -1e-200, 1e200);
    std::vector<Vec3> outline = notched_square(1.5);
    for (Vec3& corner : outline) corner = {scale * (corner.x + 7), std::abs(scale) * corner.y};
    CHECK(outline_warning(outline).ends_with("has 1.6 times its area"));
    outline.push_back(outline.front());
    CHECK(outline_warning(outline).ends_with("has 1.6 times its area"));
}

TEST_CASE("a convex outline and a cloud of points get no warning") {
    CHECK(outline_warning(notched_square(0)) == "none");
    CHECK(outline_warning({{0, 0}, {2, 0}, {0, 1}, {3, 2}}) == "none");
    CHECK(outline_warning({{0, 0}, {2, 0}, {2, 2}, {1, 0.5}, {0, 2, 1}}) == "none");
    CHECK(outline_warning({{1, 1}, {1, 1}}) == "none");
    CHECK(outline_warning({}) == "none");
}

TEST_CASE("data addresses agree with the examples of RFC 4648") {
    CHECK(data_address("a/b", "foob") == "data:a/b;base64,Zm9vYg==");
    CHECK(bytes_at_data_address("data:a/b;base64,Zm9vYmE=") == "fooba");
    CHECK_FALSE(bytes_at_data_address("data:a/b;base64,Zm9v!"));
}

}  // namespace carom
