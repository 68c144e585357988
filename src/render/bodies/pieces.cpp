#include "carom/render/bodies/pieces.hpp"

#include "carom/render/meshes/contours.hpp"

namespace carom::render {
namespace {

/// In page units. A face's outline, in its own colour, closes the seams between faces and covers
/// those that are too thin to hold a pixel.
constexpr double seam_width = 0.6;

}  // namespace

void Piece::add_faces(const BodyPainter& body, const TriangleMesh& mesh,
                      std::vector<Piece>& pieces) {
    const std::vector<Point> places = body.places(mesh.points());
    for (const std::uint32_t triangle : triangles_facing_viewer(mesh, places)) {
        Face face{.color = body.shade(mesh.normal(triangle))};
        for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const std::uint32_t start = mesh.edge_start(edge);
            face.corners.push_back(body.spot(mesh.points()[start]));
            if (is_contour(mesh, edge, places))
                face.edges.add_line(places[start], places[mesh.edge_end(edge)]);
        }
        pieces.push_back({body, std::move(face)});
    }
}

void Piece::add_those_of(const BodyPainter& body, std::vector<Piece>& pieces) {
    if (body.is_one_piece()) return pieces.push_back({body, body});
    const BodyStyle& style = body.style();
    for (const BodyPart& part : style.parts) pieces.push_back({body, body.part(part)});
    for (const auto& mesh : style.meshes) add_faces(body, *mesh, pieces);
    for (const Facet& pip : style.pips) {
        if (!body.shows(pip)) continue;
        Face face{.color = body.pip_color()};
        for (const Vec3 corner : pip.corners) face.corners.push_back(body.spot(corner));
        pieces.push_back({body, std::move(face)});
    }
}

Relief Piece::relief() const {
    if (!is_face()) return std::get<BodyPainter>(shape_).relief();
    Relief relief;
    relief.add_polygon(std::get<Face>(shape_).corners);
    return relief;
}

void Piece::paint(Marks& marks) const {
    if (const auto* convex = std::get_if<BodyPainter>(&shape_)) {
        convex->paint(marks);
        if (!body_->is_one_piece()) body_->paint_image(marks, convex->silhouette());
        return;
    }
    const auto& [corners, color, edges] = std::get<Face>(shape_);
    std::vector<Point> points;
    points.reserve(corners.size());
    for (const Spot& corner : corners) points.push_back(corner.at);
    const Color seam = color.opacity == 1 ? color : Color{};
    marks.emplace_back(Figure{polygon(points), {color, seam, seam_width}});
    body_->paint_image(marks, polygon(points));
    if (!edges.steps.empty()) marks.emplace_back(Figure{edges, body_->edge_style()});
}

}  // namespace carom::render
