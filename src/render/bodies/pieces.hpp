#pragma once

#include <variant>
#include <vector>

#include "carom/render/bodies/painter.hpp"

namespace carom::render {

/// A convex piece of a body, which therefore hides nothing of itself: the whole body, a part of a
/// compound, or one face.
class Piece {
public:
    /// Appends the pieces of a body that may show. Its painter must outlive them.
    static void add_those_of(const BodyPainter& body, std::vector<Piece>& pieces);

    [[nodiscard]] const BodyPainter& body() const { return *body_; }
    [[nodiscard]] bool is_face() const { return std::holds_alternative<Face>(shape_); }
    [[nodiscard]] Relief relief() const;
    void paint(Marks& marks) const;

private:
    struct Face {
        std::vector<Spot> corners;
        Color color;
        Path edges;
    };

    Piece(const BodyPainter& body, std::variant<BodyPainter, Face> shape)
        : body_(&body), shape_(std::move(shape)) {}

    static void add_faces(const BodyPainter& body, const TriangleMesh& mesh,
                          std::vector<Piece>& pieces);

    const BodyPainter* body_;
    std::variant<BodyPainter, Face> shape_;
};

}  // namespace carom::render
