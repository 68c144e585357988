#include <stdexcept>

#include "carom/model/presets.hpp"
#include "carom/model/walls/wall_types.hpp"

// The walls that have a centre and a radius: circles, pockets and jaws.
namespace carom::walls {
namespace {

template <class RoundSpec>
bool check_round(const RoundSpec& round, Draft& draft, const KeyPath& path) {
    const bool has_center = draft.check.required(round.center, path / "center");
    return draft.check.required(round.radius, assembly::Range::positive, path / "radius") &&
           has_center;
}

}  // namespace

std::optional<WallShape> build(const CircleSpec& circle, Draft& draft, const KeyPath& path) {
    if (!check_round(circle, draft, path)) return std::nullopt;
    Vec3 center = circle.center.value();
    if (draft.on_table() && circle.center.count() != 3) {
        const double preset = equipment_of(draft.scenario.table->preset).ball_radius;
        center.z = draft.scenario.defaults.radius.value_or(preset);  // level with the balls
    }
    return Circle{center, *circle.radius};
}

void cut(const Circle& circle, const AddCollider& add) { add(circle); }

Circle moved(const Circle& circle, const Drive& drive, double t) {
    return {drive.place(circle.center, t), circle.radius};
}

WallTypeSpec spec_of(const Circle& circle, int dimensions) {
    return CircleSpec{VectorSpec::of(circle.center, dimensions), circle.radius};
}

DimensionHint dimension_hint(const CircleSpec& circle) { return {"center", circle.center.count()}; }

std::optional<WallShape> build(const PocketSpec& pocket, Draft& draft, const KeyPath& path) {
    if (!check_round(pocket, draft, path)) return std::nullopt;
    return Pocket{pocket.center.value(), *pocket.radius};
}

void cut(const Pocket& pocket, const AddCollider& add) { add(pocket); }

Pocket moved(const Pocket& pocket, const Drive& drive, double t) {
    return {drive.place(pocket.center, t), pocket.radius};
}

WallTypeSpec spec_of(const Pocket& pocket, int dimensions) {
    return PocketSpec{VectorSpec::of(pocket.center, dimensions), pocket.radius};
}

DimensionHint dimension_hint(const PocketSpec& pocket) { return {"center", pocket.center.count()}; }

void cut(const Jaw& jaw, const AddCollider& add) { add(jaw); }

Jaw moved(const Jaw& jaw, const Drive& drive, double t) {
    return {drive.place(jaw.center, t), jaw.radius};
}

WallTypeSpec spec_of(const Jaw& /*jaw*/, int /*dimensions*/) {
    throw std::logic_error("a jaw is written as part of its table");
}

}  // namespace carom::walls
