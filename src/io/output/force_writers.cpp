#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "carom/io/output/run_writers.hpp"
#include "carom/io/output/table_writer.hpp"
#include "carom/io/text/escape.hpp"

// The tables of --contacts and --loads.
namespace carom {
namespace {

class ContactWriter final : public TableWriter {
public:
    ContactWriter(const Scene& scene, OutputFile& file, Format format,
                  std::vector<BodyIndex> bodies)
        : TableWriter(file, format, contact_force_columns(scene.dimensions())),
          chosen_(std::move(bodies)) {}

    [[nodiscard]] Interests interests() const override {
        return {.frames = true, .contact_forces = true};
    }

    void on_frame(const Snapshot& state) override {
        const Scene& scene = state.scene();
        const std::string time = frame_time_text(state.time());
        std::vector<ContactForce> contacts = state.contact_forces();
        std::ranges::stable_sort(contacts, {}, [](const ContactForce& contact) {
            return std::tuple(contact.a, contact.kind, contact.b);
        });
        for (const ContactForce& contact : contacts) {
            if (!is_either_chosen(chosen_, contact)) continue;
            rows_.spelt(time);
            rows_.text(scene.bodies.ids[contact.a]);
            rows_.text(partner_id(scene, contact));
            write_numbers(numbers_of(contact, scene.dimensions()));
            rows_.end_row();
        }
    }

private:
    std::vector<BodyIndex> chosen_;
};

/// A mean force is the impulse between two frames over the time between them.
class LoadWriter final : public TableWriter {
public:
    LoadWriter(const Scene& scene, OutputFile& file, Format format)
        : TableWriter(file, format, load_columns(scene.dimensions())) {
        std::map<std::string_view, std::size_t> places;  // the pieces of a cushion share an id
        for (WallIndex wall = 0; wall < scene.walls.size(); ++wall) {
            if (scene.walls[wall].is_nominal()) continue;
            const auto [place, is_new] = places.emplace(scene.walls[wall].id, bearers_.size());
            if (is_new) bearers_.push_back({scene.walls[wall].id});
            bearers_[place->second].walls.push_back(wall);
        }
        for (BodyIndex body = 0; body < scene.body_count(); ++body) {
            if (scene.kind_of(body).is_static)
                bearers_.push_back({scene.bodies.ids[body], {}, body});
        }
    }

    [[nodiscard]] Interests interests() const override { return {.frames = true, .loads = true}; }

    /// The first frame has no rows, so an impact at the very start counts towards the second.
    void on_frame(const Snapshot& state) override {
        const std::optional<double> since = std::exchange(last_time_, state.time());
        if (!since) return;
        const std::string time = frame_time_text(state.time());
        for (Bearer& bearer : bearers_) {
            Vec3 impulse = bearer.body ? state.impulse_on_static_body(*bearer.body) : Vec3{};
            for (const WallIndex wall : bearer.walls) impulse += state.impulse_on_wall(wall);
            const Load load{(impulse - std::exchange(bearer.impulse, impulse)) /
                            (state.time() - *since)};
            rows_.spelt(time);
            rows_.text(bearer.id);
            write_numbers(numbers_of(load, state.scene().dimensions()));
            rows_.end_row();
        }
    }

private:
    /// The walls that have one id, or a static body.
    struct Bearer {
        std::string id;
        std::vector<WallIndex> walls{};
        std::optional<BodyIndex> body{};
        Vec3 impulse{};  ///< up to the last row
    };

    std::vector<Bearer> bearers_;
    std::optional<double> last_time_;
};

}  // namespace

std::unique_ptr<Observer> contact_writer(const Scene& scene, OutputFile& file, Format format,
                                         std::vector<BodyIndex> bodies) {
    return std::make_unique<ContactWriter>(scene, file, format, std::move(bodies));
}

std::unique_ptr<Observer> load_writer(const Scene& scene, OutputFile& file, Format format) {
    return std::make_unique<LoadWriter>(scene, file, format);
}

}  // namespace carom
