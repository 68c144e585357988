#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/model/scene.hpp"
#include "carom/render/bodies/painter.hpp"
#include "carom/render/camera.hpp"

/// All of a picture but its bodies, in the scene's own coordinates as at its start. So it serves
/// at every time, and in the replay page from every side. What has a `drive` moves by it.
namespace carom::render {

inline constexpr Color wall_ink = rgb(0x3d4552);
inline constexpr Color wall_tint = rgb(0x8794a8);
inline constexpr Color drive_ink = rgb(0xd9730d);
inline constexpr Style wall_edge{.stroke = wall_tint, .width = 0.9};
inline constexpr Style drive_line{.stroke = drive_ink, .width = 1.4};

/// A plane whose normal has a smaller cosine with the line of sight is seen as a line.
inline constexpr double edge_on_cosine = 1e-6;

using Polyline = std::vector<Vec3>;

/// One figure of the scenery. Its style is in page units.
struct Prop {
    std::vector<Polyline> lines;
    Style style;
    bool is_closed = false;
    double radius = 0;      ///< if positive, it is instead a sphere about its one point
    Vec3 facing;            ///< unless zero, it shows only from the side that this points to
    bool in_front = false;  ///< of the bodies
    bool is_wall = false;   ///< it is the wall itself, and not a detail
    std::shared_ptr<const Drive> drive;
};

/// A line on a sliding surface, along which chevrons run.
struct Belt {
    static constexpr double pitch = 8;  ///< from one chevron to the next, in arms

    Vec3 from;
    Vec3 to;
    Vec3 arm;          ///< from the line to one end of a chevron
    double speed = 0;  ///< towards `to`
    double phase = 0;  ///< how far `from` is past a place where a chevron starts
    std::shared_ptr<const Drive> drive;
};

/// A wall that stands around the bodies, and is drawn as if they could be seen through it.
struct Glass {
    // Its opacity where it faces the light and where it is across it.
    static constexpr double clearest = 0.07;
    static constexpr double dullest = 0.26;

    std::shared_ptr<const TriangleMesh> mesh;
    Pose pose;
    std::shared_ptr<const Drive> drive;
};

struct Scenery {
    std::vector<Prop> props;  ///< in the order of painting
    std::vector<Belt> belts;
    std::vector<Glass> glass;
    std::optional<Floor> floor;
    std::shared_ptr<const Drive> floor_drive;
    Color room;                  ///< behind a table that is not seen from above
    bool is_dark = false;        ///< what is drawn on it needs light ink
    bool is_simplified = false;  ///< some glass has fewer triangles than its wall
};

/// What the scenery is fitted to.
struct Setting {
    const Scene& scene;
    Box world_box;  ///< the part of space to show: endless walls are drawn as far as they are in it
    const Camera& camera;
    bool is_game = false;      ///< the bounds of a flat game are drawn as its table
    bool is_explored = false;  ///< the camera is only where the viewer starts

    /// Whether the viewer may see it from any side.
    [[nodiscard]] bool is_orbited() const { return is_explored && scene.dimensions() == 3; }
};

[[nodiscard]] Scenery build_scenery(const Setting& setting);

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `most`.
[[nodiscard]] double round_length(double most);

/// center + u cos a + v sin a, for a between the two angles, at every second degree or less.
[[nodiscard]] Polyline arc_points(Vec3 center, Vec3 u, Vec3 v, double from_deg = 0,
                                  double to_deg = 360);

[[nodiscard]] inline std::array<Vec3, 8> corners_of(const Box& box) {
    std::array<Vec3, 8> corners;
    for (int i = 0; i < 8; ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            corners[i][axis] = ((i >> axis & 1) != 0 ? box.max : box.min)[axis];
        }
    }
    return corners;
}

}  // namespace carom::render
