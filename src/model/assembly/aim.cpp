#include "carom/model/assembly/aim.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom::assembly {
namespace {

/// The circle of a table's pocket lies behind the rails, so a ball that is sent at its centre from
/// the side meets a jaw. A player aims between the points of the jaws.
Vec3 pot_target(const Scene& scene, const Wall& pocket) {
    const Vec3 center = std::get<walls::Pocket>(pocket.shape).center;
    if (pocket.source != WallSource::table) return center;
    const Table& table = *scene.table;
    const bool is_corner = pocket.id.starts_with("corner");
    const double inset = is_corner ? table.pockets->corner.mouth / (2 * std::numbers::sqrt2) : 0;
    return {!is_corner                    ? center.x
            : center.x < table.length / 2 ? inset
                                          : table.length - inset,
            center.y < table.width / 2 ? inset : table.width - inset, 0};
}

std::optional<actions::Pot> pot_into(Draft& draft, const std::string& id, const KeyPath& path) {
    const std::vector<Wall>& walls = draft.scene.walls;
    std::string known;
    for (WallIndex wall = 0; wall < walls.size(); ++wall) {
        if (!std::holds_alternative<walls::Pocket>(walls[wall].shape)) continue;
        if (walls[wall].id == id) return actions::Pot{wall, pot_target(draft.scene, walls[wall])};
        constexpr std::size_t longest_list = 200;
        if (known.size() < longest_list)
            known += (known.empty() ? "; there are " : ", ") + quoted_id(walls[wall].id);
    }
    draft.check.fail(path, "there is no pocket " + quoted_id(id) + known);
    return std::nullopt;
}

void check_one_aim(Checker& check, const StrikeSpec& spec, const KeyPath& path) {
    const bool aims_at = !spec.aim_at.empty() || spec.aim_point;
    if (aims_at && spec.angle_deg)
        check.fail(path / "aim_at", "give angle_deg or aim_at, not both");
    if (!spec.aim_at.empty() && spec.aim_point)
        check.fail(path / "aim_at", "give a body or a point, not both");
    if (spec.pot && (aims_at || spec.angle_deg)) {
        check.fail(path / "pot",
                   std::string("give ") + (aims_at ? "aim_at" : "angle_deg") + " or pot, not both");
    }
    if (spec.cut_deg && spec.aim_at.empty()) {
        check.fail(path / "cut_deg", "needs aim_at, the ball to cut");
    } else if (!(std::abs(spec.cut_deg.value_or(0)) <= 90)) {
        check.fail(path / "cut_deg", "must be between -90 and 90");
    }
}

}  // namespace

void set_aim(Draft& draft, const StrikeSpec& spec, const KeyPath& path, actions::Strike& strike) {
    Checker& check = draft.check;
    check.if_given(spec.angle_deg, Range::any, path / "angle_deg");
    check.number(spec.aim_error_deg, Range::any, path / "aim_error_deg");
    check_one_aim(check, spec, path);
    strike.angle_deg = spec.angle_deg.value_or(0);
    strike.cut_deg = spec.cut_deg.value_or(0);
    strike.aim_error_deg = spec.aim_error_deg;

    if (spec.aim_point && check.vector(spec.aim_point, path / "aim_at")) {
        strike.aim_point = spec.aim_point.value();
    }
    if (spec.pot) strike.pot = pot_into(draft, spec.pot->pocket, path / "pot.pocket");
    if (!spec.pot && spec.aim_at.empty()) return;

    const std::string& ball = spec.pot ? spec.pot->ball : spec.aim_at;
    const KeyPath ball_path = path / (spec.pot ? "pot.ball" : "aim_at");
    if (ball == spec.body) check.fail(ball_path, "a ball cannot be aimed at itself");
    strike.aim_at = draft.find_body(ball, ball_path);
}

}  // namespace carom::assembly
