#include "carom/io/assets/data_address.hpp"
#include "carom/render/formats/replay_json.hpp"

namespace carom::render::replay {
namespace {

/// In units of `size`.
std::string shape_json(const BodyStyle& style, double size) {
    constexpr std::array shadings{"flat", "faceted", "smooth", "ball", "concave"};
    const auto point_json = [size](Vec3 point) { return json_of(point / size); };
    const auto lobe_json = [&](const Ellipsoid& lobe) {
        return json_array(std::array{lobe.center, lobe.radii}, point_json);
    };
    const auto facet_json = [&](const Facet& facet) {
        return json_array({json_of(facet.normal), json_array(facet.corners, point_json)});
    };
    const auto part_json = [&](const BodyPart& part) {
        return json_object({{"shape", shape_json(part.style, size)},
                            {"position", point_json(part.pose.position)},
                            {"rotation", json_of(part.pose.rotation)}});
    };
    return json_object({
        {"finish", json_text(shadings[static_cast<std::size_t>(style.shading)])},
        {"lobes", json_array(style.ellipsoids, lobe_json)},
        {"facets", json_array(style.facets, facet_json)},
        {"pips", json_array(style.pips, facet_json)},
        {"parts", json_array(style.parts, part_json)},
        {"meshes",
         json_array(style.meshes, [size](auto& mesh) { return mesh_json(*mesh, {}, size); })},
    });
}

/// Bodies that differ only in size and colour share a model, and the page draws them at once.
class Cast {
public:
    explicit Cast(const PageLayout& layout) : layout_(layout) {}

    std::string json() {
        const std::string looks =
            json_array(layout_.styles().distinct, [this](auto& style) { return look(style); });
        std::vector<std::string> bodies;
        bodies.reserve(layout_.recording().bodies.size());
        for (std::size_t slot = 0; slot < layout_.recording().bodies.size(); ++slot)
            bodies.push_back(body(slot));
        const auto address = [](const Image* image) {
            return json_text(data_address(image->media_type(), image->bytes));
        };
        return json_object({{"images", json_array(images_, address)},
                            {"models", models_.json()},
                            {"looks", looks},
                            {"bodies", json_array(bodies)}});
    }

private:
    std::string image_index(const Image* image) {
        if (image == nullptr) return "null";
        const auto index = std::find(images_.begin(), images_.end(), image) - images_.begin();
        if (index == std::ssize(images_)) images_.push_back(image);
        return std::to_string(index);
    }

    std::string look(const BodyStyle& style) {
        const auto decal_json = [](const Decal& decal) {
            return json_array({json_of(decal.axis), json_of(decal.cosine), json_of(decal.color)});
        };
        const std::string model =
            json_object({{"shape", shape_json(style, style.radius > 0 ? style.radius : 1)},
                         {"decals", json_array(style.decals, decal_json)},
                         {"number", json_text(style.number)},
                         {"image", image_index(style.image.get())}});
        return json_object({{"model", models_.index_of(model)},
                            {"radius", json_of(style.radius)},
                            {"color", json_of(style.color)},
                            {"pathColor", json_of(layout_.path_color(style))}});
    }

    [[nodiscard]] std::string body(std::size_t slot) const {
        const BodyKind& kind = layout_.kind_of(slot);
        const bool has_mass = layout_.options().knows_masses && !kind.is_static;
        return json_object({{"id", json_text(layout_.id_of(slot))},
                            {"label", json_text(layout_.styles().labels[slot])},
                            {"look", std::to_string(layout_.styles().indices[slot])},
                            {"isStatic", json_flag(kind.is_static)},
                            {"center", json_of(center_of(kind, BodyState{}))},
                            {"mass", has_mass ? json_of(kind.mass) : "null"}});
    }

    const PageLayout& layout_;
    JsonPool models_;
    std::vector<const Image*> images_;
};

}  // namespace

std::string cast_json(const PageLayout& layout) { return Cast(layout).json(); }

}  // namespace carom::render::replay
