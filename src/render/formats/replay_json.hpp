#pragma once

#include <map>

#include "carom/io/text/escape.hpp"
#include "carom/render/digits.hpp"
#include "carom/render/page_layout.hpp"

/// The data of the replay page, as JSON. replay/run.js says what each part means.
namespace carom::render::replay {

inline constexpr int page_digits = 6;

inline std::string json_of(double value, int digits = page_digits) {
    return std::isfinite(value) ? significant(value, digits) : "null";
}

inline std::string json_exact(double value) {
    std::string text;
    append_json_number(text, value);
    return text;
}

inline std::string components(Vec3 v, int digits = page_digits) {
    return json_of(v.x, digits) + ',' + json_of(v.y, digits) + ',' + json_of(v.z, digits);
}

inline std::string json_of(Vec3 v, int digits = page_digits) {
    return '[' + components(v, digits) + ']';
}
inline std::string json_of(Point p) { return '[' + json_of(p.x) + ',' + json_of(p.y) + ']'; }
inline std::string json_flag(bool flag) { return flag ? "true" : "false"; }

inline std::string json_of(const Mat3& m) {
    return '[' + json_of(m.x) + ',' + json_of(m.y) + ',' + json_of(m.z) + ']';
}

inline std::string json_of(Color color) {
    return '[' + components({1.0 * color.red, 1.0 * color.green, 1.0 * color.blue}) + ',' +
           json_of(color.opacity) + ']';
}

template <typename Items, typename Write>
std::string json_array(const Items& items, const Write& write) {
    std::string text = "[";
    for (const auto& item : items) text += (text.size() > 1 ? "," : "") + write(item);
    return text + ']';
}

/// Of items that are JSON already.
inline std::string json_array(const std::vector<std::string>& items) {
    return json_array(items, std::identity{});
}

inline std::string json_object(
    std::initializer_list<std::pair<std::string_view, std::string>> members) {
    std::string text = json_array(members, [](const auto& member) {
        return '"' + std::string(member.first) + "\":" + member.second;
    });
    text.front() = '{';
    text.back() = '}';
    return text;
}

/// An array in which each item stands once, and is referred to by its index.
class JsonPool {
public:
    std::string index_of(const std::string& json) {
        const auto [place, is_new] = indices_.try_emplace(json, items_.size());
        if (is_new) items_.push_back(json);
        return std::to_string(place->second);
    }

    [[nodiscard]] std::string json() const { return json_array(items_); }

private:
    std::map<std::string, std::size_t> indices_;
    std::vector<std::string> items_;
};

/// The digits that place a body within a pixel: a small scene far from the origin needs more.
[[nodiscard]] int place_digits(const Camera& camera);

/// Null for no drive.
[[nodiscard]] std::string drive_json(const std::shared_ptr<const Drive>& drive);

/// Its points are placed, and then divided by `size`.
[[nodiscard]] std::string mesh_json(const TriangleMesh& mesh, const Pose& pose, double size);

[[nodiscard]] std::string stage_json(const PageLayout& layout);
[[nodiscard]] std::string cast_json(const PageLayout& layout);
[[nodiscard]] std::string motion_json(const PageLayout& layout);
[[nodiscard]] std::string events_json(const PageLayout& layout);

}  // namespace carom::render::replay
