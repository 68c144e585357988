#include <algorithm>
#include <utility>

#include "carom/analysis/check/baseline.hpp"
#include "carom/io/output/run_writers.hpp"
#include "carom/io/text/escape.hpp"

namespace carom {
namespace {

/// A larger frame goes on in further lines with the same time, so that no line is unwieldy.
constexpr std::size_t bodies_to_a_line = 1000;

bool anything_can_spin(const Scene& scene) {
    const auto sets_spin = [](const Action& action) {
        const auto* set = std::get_if<actions::Set>(&action.what);
        return set == nullptr ? std::holds_alternative<actions::Strike>(action.what)
                              : set->spin.has_value();
    };
    const auto has_rough_pair = [](const NamedMaterial& material) {
        return std::ranges::any_of(material.rules, [](const PairRule& rule) {
            return rule.values.friction && rule.values.friction->acts();
        });
    };
    return (scene.materials && std::ranges::any_of(*scene.materials, has_rough_pair)) ||
           !scene.bodies.spins.empty() || std::ranges::any_of(scene.actions, sets_spin) ||
           std::ranges::any_of(
               scene.kinds, [](const BodyKind& kind) { return kind.material.friction.acts(); }) ||
           std::ranges::any_of(scene.walls, [](const Wall& wall) {
               return wall.friction && wall.friction->acts();
           });
}

std::string header_line(const BaselineHeader& header) {
    std::string line = "{\"baseline\":" + std::to_string(baseline_version) +
                       ",\"numerics\":" + std::to_string(header.numerics) +
                       ",\"dimensions\":" + std::to_string(header.dimensions) + ",\"fields\":[";
    for (const Field field : header.fields)
        line += json_text(field_names[static_cast<std::size_t>(field)]) + ',';
    line.back() = ']';
    if (header.sample_interval)
        append_number(line += ",\"sample_interval\":", *header.sample_interval);
    return line + "}\n";
}

class BaselineWriter final : public Observer {
public:
    BaselineWriter(const Scene& scene, OutputFile& file, BaselineHeader header)
        : scene_(scene),
          file_(file),
          header_(std::move(header)),
          log_(collision_writer(scene, file, Format::jsonl)),
          width_(columns_of(header_.fields, header_.dimensions).size()),
          last_(width_ * scene.body_count(), std::numeric_limits<double>::quiet_NaN()) {
        file_.write(header_line(header_));
    }

    [[nodiscard]] Interests interests() const override { return header_.interests(); }

    void on_frame(const Snapshot& state) override {
        start_line(state.time());
        const BodyList before = std::exchange(present_, state.present());
        for (const BodyIndex body : present_) {
            if (has_changed(body, state.body(body))) list_body(body, state.time());
        }
        std::size_t place = 0;
        for (const BodyIndex body : before) {
            while (place < present_.size() && present_[place] < body) ++place;
            if (place == present_.size() || present_[place] != body)
                list_as_gone(body, state.time());
        }
        file_.write(line_ += "}}\n");
    }

    void on_impact(std::span<const Collision> collisions, const Snapshot& state) override {
        log_->on_impact(collisions, state);
    }

    void on_end(const Summary& /*summary*/, const Snapshot& /*state*/) override {
        file_.write("{\"end\":true}\n");
    }

private:
    void start_line(double time) {
        append_number(line_ = "{\"t\":", time);
        line_ += ",\"bodies\":{";
        listed_ = 0;
    }

    /// Also brings `last_` up to date.
    bool has_changed(BodyIndex body, const BodyState& state) {
        bool changed = false;
        std::size_t at = body * width_;
        for (const Field field : header_.fields) {
            for (const double number : numbers_of(field, scene_, body, state)) {
                changed = changed || last_[at] != number;
                last_[at++] = number;
            }
        }
        return changed;
    }

    void start_entry(BodyIndex body, double time) {
        if (listed_ == bodies_to_a_line) {
            file_.write(line_ += "}}\n");
            start_line(time);
        }
        if (listed_++ > 0) line_ += ',';
        append_json_text(line_, scene_.bodies.ids[body]);
    }

    void list_as_gone(BodyIndex body, double time) {
        start_entry(body, time);
        line_ += ":null";
        last_[body * width_] = std::numeric_limits<double>::quiet_NaN();  // it may be put back
    }

    void list_body(BodyIndex body, double time) {
        start_entry(body, time);
        for (std::size_t at = 0; at < width_; ++at) {
            append_json_number(line_ += at == 0 ? ":[" : ",", last_[body * width_ + at]);
        }
        line_ += ']';
    }

    const Scene& scene_;
    OutputFile& file_;
    BaselineHeader header_;
    std::unique_ptr<Observer> log_;
    std::size_t width_;         ///< numbers to a body
    std::vector<double> last_;  ///< as last written
    BodyList present_{0};       ///< in the last frame
    std::string line_;
    std::size_t listed_ = 0;  ///< bodies in `line_`
};

}  // namespace

std::unique_ptr<Observer> baseline_writer(const Scene& scene, OutputFile& file,
                                          std::optional<double> sample_interval) {
    BaselineHeader header{.dimensions = scene.dimensions(),
                          .fields = default_fields(scene),
                          .sample_interval = sample_interval};
    if (std::ranges::count(header.fields, Field::spin) == 0 && anything_can_spin(scene)) {
        header.fields.push_back(Field::spin);
    }
    return std::make_unique<BaselineWriter>(scene, file, std::move(header));
}

}  // namespace carom
