#include "carom/engine/simulation.hpp"

#include <algorithm>

#include "carom/engine/agenda.hpp"
#include "carom/engine/energy_audit.hpp"
#include "carom/engine/feeder.hpp"
#include "carom/engine/frame_clock.hpp"
#include "carom/engine/observer_list.hpp"
#include "carom/engine/shot_recorder.hpp"
#include "carom/engine/stroke_check.hpp"
#include "carom/engine/teleport_check.hpp"
#include "carom/engine/totals.hpp"
#include "carom/model/limits.hpp"
#include "carom/model/problem.hpp"

namespace carom {
namespace {

/// By the virial theorem, d P V = 2 <K> + (1/T) sum of impulse . offset over all collisions.
std::optional<double> virial_pressure(const Scene& scene, const Tally& tally, double elapsed) {
    double volume = 1;
    for (int axis = 0; axis < scene.dimensions(); ++axis) volume *= scene.space.period[axis];
    if (volume == 0 || elapsed == 0) return std::nullopt;
    return (2 * tally.kinetic_integral + tally.virial) / (scene.dimensions() * volume * elapsed);
}

/// One run: it merges the solver's progress with the sources, the actions and the frames.
class Timeline {
public:
    Timeline(const Scene& scene, Solver& solver, ObserverList& observers, const Shot* shot)
        : scene_(scene),
          solver_(solver),
          observers_(observers),
          shot_(shot),
          agenda_(scene.actions),
          feeder_(solver, &observers),
          start_(scene.settings.start_time),
          end_(*scene.settings.duration == until_rest
                   ? until_rest
                   : FrameClock(start_, *scene.settings.duration)[1]) {
        if (observers.interests().frames) frames_.emplace(start_, *scene.settings.sample_interval);
    }

    Summary run() {
        Summary summary;
        while (agenda_.next_time() <= start_ || (agenda_.awaits_rest() && starts_at_rest())) {
            act(agenda_.next_time() > start_);
        }
        summary.initial = totals_of(solver_);
        has_started_ = true;
        observers_.on_start(solver_);

        summary.stopped = advance_to_end();
        solver_.finish();
        if (frames_ && last_frame_ != solver_.time()) observers_.on_frame(solver_);

        summary.time = solver_.time();
        summary.tally = solver_.tally();
        summary.final = totals_of(solver_);
        const EnergyAudit audit(scene_, summary.initial);
        summary.energy_error = audit.error(summary.final, summary.tally);
        summary.energy_error_bound = audit.bound(summary.final, summary.tally);
        summary.pressure = virial_pressure(scene_, summary.tally, summary.time - start_);
        summary.digest = digest_of(solver_);
        summary.actions_done = agenda_.first_pending();
        if (shot_ != nullptr) summary.shot = *shot_;
        summary.warnings = std::move(warnings_);
        require_finite(summary);
        observers_.on_end(summary, solver_);
        return summary;
    }

private:
    [[nodiscard]] bool starts_at_rest() const {
        if ((!scene_.table && scene_.gravity != Vec3{}) || feeder_.expects_more()) return false;
        for (BodyIndex index = 0; index < scene_.body_count(); ++index) {
            const BodyState body = solver_.body(index);
            if (body.velocity != Vec3{} || body.spin != Vec3{}) return false;
        }
        return true;
    }

    void act(bool at_rest) {
        const Action& action = agenda_.take(at_rest);
        teleports_.note(action, solver_);
        const double work = apply_unbooked(action, solver_);
        if (has_started_) solver_.book_work(work);
        if (const auto* strike = std::get_if<actions::Strike>(&action.what))
            warn_of_stroke(*strike, solver_, warnings_);
        observers_.on_action(action, solver_);
        feeder_.look_again();
        if (agenda_.next_time() > solver_.time()) teleports_.require_room(solver_);
    }

    Stop advance_to_end() {
        while (true) {
            const double frame = frames_ ? (*frames_)[frame_count_] : infinity;
            const double action = agenda_.next_time();
            const double moment = std::max(observers_.next_moment(), solver_.time());
            const double entry = feeder_.next_time();
            const double target = std::min({frame, action, moment, entry, end_});
            const bool wants_rest = agenda_.is_empty() ? end_ == until_rest : agenda_.awaits_rest();

            const Stop stop = solver_.advance_to(target, wants_rest && !feeder_.expects_more());
            if (stop == Stop::max_collisions) return stop;
            if (stop == Stop::rest && feeder_.feed_at_rest()) continue;
            if (stop == Stop::rest && agenda_.is_empty()) {
                for (std::string& warning : feeder_.blockage_warnings())
                    warnings_.push_back(std::move(warning));
                return stop;
            }
            if (stop != Stop::rest && target == entry && entry < infinity) {
                feeder_.feed();
            } else if (stop == Stop::rest || target == action) {
                act(stop == Stop::rest);
            } else if (target == moment && moment < infinity) {
                observers_.on_moment(solver_);
            } else if (target == end_) {
                return Stop::duration;
            } else {
                show_frame();
            }
        }
    }

    void show_frame() {
        if (static_cast<double>(++frame_count_) > limits::frames) {
            throw RunError("the run has not come to rest within " + number_text(limits::frames) +
                           " frames; give it a duration");
        }
        // A frame that only rounding puts before the end is the last frame.
        const double time = solver_.time();
        if (time == last_frame_ || end_ - time <= 4 * epsilon * std::abs(time)) return;
        last_frame_ = time;
        observers_.on_frame(solver_);
    }

    static void require_finite(const Summary& summary) {
        if (std::isfinite(summary.final.energy()) && is_finite(summary.final.angular_momentum))
            return;
        throw RunError("by t = " + number_text(summary.time) +
                       " the state has grown past what floating-point numbers can hold");
    }

    const Scene& scene_;
    Solver& solver_;
    ObserverList& observers_;
    const Shot* shot_;  ///< kept up by one of the observers; null without a strike
    Agenda agenda_;
    Feeder feeder_;
    double start_;
    double end_;
    std::optional<FrameClock> frames_;
    std::uint64_t frame_count_ = 0;
    std::optional<double> last_frame_;
    bool has_started_ = false;
    TeleportCheck teleports_;
    std::vector<std::string> warnings_;
};

}  // namespace

Summary Simulation::run(const Scene& scene, std::span<Observer* const> observers) {
    if (solver_ == nullptr || kind_ != scene.settings.solver) {
        solver_ = make_solver(scene.settings.solver, threads_);
        kind_ = scene.settings.solver;
    }
    ObserverList audience(observers);
    std::optional<ShotRecorder> recorder;
    if (ShotRecorder::applies_to(scene)) audience.add(recorder.emplace());
    solver_->drop_roll();
    solver_->reset(scene, audience.is_empty() ? nullptr : &audience);
    solver_->start_roll();
    return Timeline(scene, *solver_, audience, recorder ? &recorder->shot() : nullptr).run();
}

}  // namespace carom
