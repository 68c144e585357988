#include "carom/analysis/check/baseline_check.hpp"

namespace carom {

BaselineCheck::BaselineCheck(BaselineReader& baseline, const Tolerances& tolerances)
    : baseline_(baseline),
      frames_({baseline.header().frame_columns(), tolerances}),
      collisions_({baseline.header().log_columns(), tolerances}) {}

void BaselineCheck::catch_up(double time) {
    for (Comparison* comparison : {&frames_, &collisions_}) comparison->reach(Side::got, time);
    while (baseline_.time() <= time && baseline_.time() < infinity) {
        baseline_.take(
            [&](const TableRow& body) { frames_.add(Side::expected, body); },
            [&](const TableRow& collision) { collisions_.add(Side::expected, collision); });
    }
    for (Comparison* comparison : {&frames_, &collisions_})
        comparison->reach(Side::expected, baseline_.time());
}

void BaselineCheck::on_frame(const Snapshot& state) {
    catch_up(state.time());
    const Scene& scene = state.scene();
    for (const BodyIndex body : state.present()) {
        const BodyState now = state.body(body);
        TableRow row{.time = state.time(), .id = scene.bodies.ids[body]};
        for (const Field field : baseline_.header().fields) {
            const Numbers numbers = numbers_of(field, scene, body, now);
            row.cells.insert(row.cells.end(), numbers.begin(), numbers.end());
        }
        frames_.add(Side::got, std::move(row));
    }
}

void BaselineCheck::on_impact(std::span<const Collision> collisions, const Snapshot& state) {
    const Scene& scene = state.scene();
    for (const Collision& collision : collisions) {
        catch_up(collision.time);
        TableRow row{collision.time, scene.bodies.ids[collision.a], partner_id(scene, collision)};
        row.cells.emplace_back(std::string(name_of(collision.kind)));
        const Numbers numbers = numbers_of(collision, scene.dimensions());
        row.cells.insert(row.cells.end(), numbers.begin(), numbers.end());
        row.cells.emplace_back(static_cast<double>(collision.impact));
        collisions_.add(Side::got, std::move(row));
    }
}

std::vector<std::string> BaselineCheck::failures() {
    catch_up(infinity);
    const Findings frames = frames_.finish();
    const Findings log = collisions_.finish();

    std::vector<std::string> lines;
    if (frames.first) lines.push_back("first divergence: " + frames.first->text);
    if (log.first) lines.push_back("first collision that differs: " + log.first->text);
    if (const auto& largest = frames.largest ? frames.largest : log.largest) {
        lines.push_back(largest_error_text(*largest));
    }
    if (const std::uint64_t numerics = baseline_.header().numerics;
        !lines.empty() && numerics != numerics_revision) {
        lines.push_back("likely cause: the baseline has numerics revision " +
                        std::to_string(numerics) + " and this carom " +
                        std::to_string(numerics_revision) +
                        ", so their results differ in the last bits; if that is all, run --update");
    }
    return lines;
}

}  // namespace carom
