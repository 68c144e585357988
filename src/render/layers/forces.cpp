#include "carom/render/layers/forces.hpp"

namespace carom::render {

double strongest_force(const Frame& frame) {
    double strongest = 0;
    for (const ContactForce& contact : frame.contacts)
        strongest = std::max(strongest, length(contact.force));
    return strongest;
}

Marks draw_forces(const PageLayout& layout, const Frame& frame) {
    const Camera& camera = layout.camera();
    const double strongest = strongest_force(frame);
    Marks marks;
    for (const ContactForce& contact : frame.contacts) {
        Path path;
        const auto add_side = [&](BodyIndex body) {
            const BodyKind& kind = layout.scene().kind_of(body);
            const auto slot = layout.recording().slot_of(body);
            const BodyState* state = slot ? frame.find(*slot) : nullptr;
            if (state == nullptr || kind.is_static) return;
            const Vec3 center = center_of(kind, *state);
            if (!camera.window.reaches(camera.project(center), camera.scale * kind.radius)) return;
            const Vec3 arm = layout.scene().space.shortest(contact.point - center);
            path.add_line(camera.project(center), camera.project(center + arm));
        };
        add_side(contact.a);
        if (contact.kind == CollisionKind::body) add_side(contact.b);
        const double width =
            std::max(layout.widest_force() * length(contact.force) / strongest, forces::thinnest);
        if (!path.steps.empty())
            marks.emplace_back(Figure{std::move(path), {.stroke = forces::ink, .width = width}});
    }
    return marks;
}

}  // namespace carom::render
