#include "carom/render/formats/replay_json.hpp"

namespace carom::render::replay {
namespace {

/// A force only sets the width and the ends of a line.
constexpr int force_digits = 3;

class MotionWriter {
public:
    explicit MotionWriter(const PageLayout& layout)
        : layout_(layout),
          scene_(layout.scene()),
          recording_(layout.recording()),
          digits_(place_digits(layout.camera())) {}

    std::string json() {
        const std::optional<Overlay>& overlay = layout_.overlay();
        const std::string first = film(recording_.frames, turns_of_first());
        const std::string second = overlay ? film(overlay->frames, overlay->changes) : "null";
        const auto sample_json = [](const EnergySample& sample) {
            return json_array({json_exact(sample.time), json_of(sample.kinetic)});
        };
        return json_object({{"first", first},
                            {"second", second},
                            {"conditions", conditions_.json()},
                            {"hasEveryTurn", json_flag(recording_.has_every_turn)},
                            {"hasDrag", json_flag(scene_.drag != 0)},
                            {"energies", json_array(recording_.energies, sample_json)}});
    }

private:
    /// Of a run that has too many, only those of the collisions that were kept.
    [[nodiscard]] std::vector<Change> turns_of_first() const {
        if (!recording_.changes.empty()) return recording_.changes;
        std::vector<Change> turns;
        for (const RecordedCollision& each : recording_.collisions) {
            const auto add = [&](BodyIndex body, const BodyState& state) {
                if (const auto slot = recording_.slot_of(body))
                    turns.push_back({each.time, {*slot, state}});
            };
            add(each.collision.a, each.a);
            if (each.collision.kind == CollisionKind::body) add(each.collision.b, each.b);
        }
        return turns;
    }

    std::string condition(const Sighting& body) {
        const BodyState& state = body.state;
        const std::string name(layout_.kind_of(body.slot).is_static ? "static"
                                                                    : name_of(state.motion));
        if (!is_present(scene_, state)) return conditions_.index_of("null");
        if (!state.pocket) return conditions_.index_of(json_object({{"name", json_text(name)}}));
        const Wall& wall = scene_.walls[*state.pocket];
        const PocketPlace* found = layout_.pocket_place(body.slot, state);
        const PocketPlace place = found != nullptr ? *found : PocketPlace{state.position};
        return conditions_.index_of(json_object({{"name", json_text(name + " in " + wall.id)},
                                                 {"place", json_of(place.position, digits_)},
                                                 {"size", json_of(place.size)},
                                                 {"drive", drive_json(wall.drive)}}));
    }

    std::string state(const Sighting& body) {
        const BodyState& now = body.state;
        std::string text = '[' + std::to_string(body.slot) + ',' + condition(body) + ',' +
                           components(now.position, digits_) + ',' + components(now.velocity);
        const auto [w, x, y, z] = now.orientation;
        if (now.spin != Vec3{} || now.orientation != Quaternion{})
            text += ',' + components(now.spin) + ',' + json_of(w) + ',' + components({x, y, z});
        return text + ']';
    }

    /// `before` has each body's state in the last frame, and is empty for one that was absent.
    std::string states(const Frame& frame, std::vector<std::string>& before) {
        std::vector<std::string> news;
        auto next = frame.bodies.begin();
        for (std::size_t slot = 0; slot < before.size(); ++slot) {
            if (next == frame.bodies.end() || next->slot != slot) {
                if (!before[slot].empty()) news.push_back('[' + std::to_string(slot) + ']');
                before[slot].clear();
                continue;
            }
            const Sighting& body = *next++;
            std::string text = state(body);
            const bool is_still = body.state.velocity == Vec3{} && body.state.spin == Vec3{};
            if (!is_still || text != before[slot]) news.push_back(text);
            before[slot] = std::move(text);
        }
        return json_array(news);
    }

    [[nodiscard]] std::string contact(const ContactForce& force, const Frame& frame) const {
        const std::size_t a = recording_.slot_of(force.a).value_or(0);
        const auto b =
            force.kind == CollisionKind::body ? recording_.slot_of(force.b) : std::nullopt;
        const BodyState* state = frame.find(a);
        const Vec3 arm =
            state != nullptr ? scene_.space.shortest(force.point - state->position) : Vec3{};
        return '[' + std::to_string(a) + ',' + (b ? std::to_string(*b) : "null") + ',' +
               json_of(length(force.force), force_digits) + ',' + components(arm, force_digits) +
               ']';
    }

    std::string film(const std::vector<Frame>& frames, const std::vector<Change>& turns) {
        std::vector<std::string> before(recording_.bodies.size());
        const auto frame_json = [&](const Frame& frame) {
            return json_array({json_exact(frame.time),
                               layout_.options().knows_masses ? json_of(frame.kinetic) : "null",
                               states(frame, before), json_array(frame.contacts, [&](auto& each) {
                                   return this->contact(each, frame);
                               })});
        };
        const auto turn_json = [this](const Change& turn) {
            return json_array({json_exact(turn.time), turn.is_leap ? "1" : "0", state(turn.body)});
        };
        const std::string frames_json = json_array(frames, frame_json);
        return json_object({{"frames", frames_json}, {"turns", json_array(turns, turn_json)}});
    }

    const PageLayout& layout_;
    const Scene& scene_;
    const Recording& recording_;
    int digits_;
    JsonPool conditions_;
};

}  // namespace

std::string motion_json(const PageLayout& layout) { return MotionWriter(layout).json(); }

}  // namespace carom::render::replay
