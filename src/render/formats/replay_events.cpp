#include "carom/model/overloaded.hpp"
#include "carom/render/formats/replay_json.hpp"

namespace carom::render::replay {
namespace {

/// One line of the page's list.
struct Event {
    double time = 0;
    std::string_view kind;
    std::string text;
    std::vector<BodyIndex> bodies;
    std::optional<Vec3> point;
    double impulse = 0;
};

Event event_of(const Collision& collision, const Scene& scene) {
    const std::string a = scene.bodies.ids[collision.a];
    Event event{collision.time, "impact", "", {collision.a}, collision.point, collision.impulse};
    if (collision.kind == CollisionKind::body) {
        event.text = a + " and " + scene.bodies.ids[collision.b] + " collide";
        event.bodies.push_back(collision.b);
        return event;
    }
    const Wall* wall = collision.b < scene.walls.size() ? &scene.walls[collision.b] : nullptr;
    const std::string b = wall != nullptr ? wall->id : "a wall";
    if (collision.kind == CollisionKind::cloth) {
        event.kind = "landing";
        event.text = a + " lands";
    } else if (collision.kind == CollisionKind::pocket) {
        event.kind = "pocket";
        event.text = wall != nullptr && wall->is_nominal() ? a + " leaves the table"
                                                           : a + " drops into " + b;
    } else {
        event.text = a + " hits " + b;
    }
    return event;
}

Event event_of(const Action& action, double time, const Scene& scene) {
    const auto on_body = [&](BodyIndex body, const char* what) {
        return Event{time, "action", scene.bodies.ids[body] + what, {body}};
    };
    return std::visit(
        Overloaded{
            [&](const actions::Strike& strike) { return on_body(strike.body, " is struck"); },
            [&](const actions::Set& set) { return on_body(set.body, " is set"); },
            [&](const actions::ScaleSpeed& scale) {
                return Event{time, "action",
                             "speeds are scaled by " + significant(scale.factor, 6)};
            }},
        action.what);
}

/// In order of time. At one time the actions come first, since they cause what follows.
std::vector<Event> events_of(const PageLayout& layout) {
    const Scene& scene = layout.scene();
    std::vector<Event> events;
    for (const auto& [time, what] : layout.recording().milestones) {
        const auto* action = std::get_if<Action>(&what);
        events.push_back(action != nullptr ? event_of(*action, time, scene)
                                           : event_of(std::get<Collision>(what), scene));
    }
    for (const RecordedCollision& each : layout.recording().collisions) {
        if (each.collision.kind != CollisionKind::pocket)
            events.push_back(event_of(each.collision, scene));
    }
    if (const std::optional<Overlay>& overlay = layout.overlay(); overlay && overlay->divergence) {
        const auto& [time, id, first, second] = *overlay->divergence;
        events.push_back({time, "divergence", id + " first diverges", {}, first});
    }
    std::ranges::stable_sort(events, {}, &Event::time);
    return events;
}

}  // namespace

std::string events_json(const PageLayout& layout) {
    const int digits = place_digits(layout.camera());
    return json_array(events_of(layout), [&](const Event& event) {
        std::vector<std::string> slots;
        for (const BodyIndex body : event.bodies) {
            if (const auto slot = layout.recording().slot_of(body))
                slots.push_back(std::to_string(*slot));
        }
        return json_array({json_exact(event.time), json_text(event.kind), json_text(event.text),
                           json_array(slots), event.point ? json_of(*event.point, digits) : "null",
                           json_of(event.impulse)});
    });
}

}  // namespace carom::render::replay
