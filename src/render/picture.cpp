#include "carom/render/picture.hpp"

#include <numeric>

#include "carom/model/problem.hpp"
#include "carom/render/compose.hpp"
#include "carom/render/digits.hpp"
#include "carom/render/formats/gif.hpp"
#include "carom/render/formats/replay.hpp"
#include "carom/render/formats/svg.hpp"
#include "carom/render/run/divergence.hpp"
#include "carom/render/run/survey.hpp"

namespace carom::render {
namespace {

/// `most` of the bodies, or all there are, evenly spread.
std::vector<BodyIndex> sample_of(const std::vector<BodyIndex>& bodies, std::size_t most) {
    std::vector<BodyIndex> sample(std::min(most, bodies.size()));
    for (std::size_t i = 0; i < sample.size(); ++i) {
        sample[i] = bodies[(2 * i + 1) * bodies.size() / (2 * sample.size())];
    }
    return sample;
}

std::string share_text(std::size_t part, std::size_t whole) {
    return count_text(part) + " of " + count_text(whole) + " bodies";
}

bool anything_turns(const Scene& scene) {
    const auto has_friction = [](const Wall& wall) {
        return wall.friction && wall.friction->acts();
    };
    const auto turns = [](const BodyKind& kind) {
        return !kind.is_ball() || kind.material.friction.acts() || kind.drive;
    };
    return !scene.bodies.spins.empty() ||
           std::any_of(scene.walls.begin(), scene.walls.end(), has_friction) ||
           std::any_of(scene.kinds.begin(), scene.kinds.end(), turns);
}

/// Real time suits a run of some seconds. Any other is played in eight.
double default_speed(double duration) {
    return duration <= 0 || (duration >= 1 && duration <= 30) ? 1 : duration / 8;
}

/// Resamples: after each kept frame, keeps the one nearest to `interval` later. The last is kept
/// too.
void keep_gif_frames(std::vector<Frame>& frames, double interval) {
    std::vector<Frame> kept;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i == 0 || i + 1 == frames.size() ||
            (frames[i].time + frames[i + 1].time) / 2 >= kept.back().time + interval) {
            kept.push_back(std::move(frames[i]));
        }
    }
    frames = std::move(kept);
}

/// How long each frame shows. The first and the last are held longer, so that the loop has a clear
/// start.
std::vector<double> gif_seconds(const std::vector<Frame>& frames, double speed) {
    std::vector<double> seconds(frames.size(), 1.5);
    for (std::size_t i = 1; i < frames.size(); ++i) {
        seconds[i - 1] = (frames[i].time - frames[i - 1].time) / speed;
    }
    seconds[0] += 0.5;
    return seconds;
}

void end_at(Settings& settings, double time) {
    const double end = settings.start_time + *settings.duration;
    if (time < settings.start_time || time > end + 4 * epsilon * std::abs(end)) {
        throw InputError(Problem{"",
                                 number_text(time) + " is outside the run, which goes from " +
                                     number_text(settings.start_time) + " to " +
                                     (end == until_rest ? "rest" : number_text(end)),
                                 "--at"});
    }
    settings.duration = time - settings.start_time;
}

}  // namespace

Renderer::Renderer(PictureOptions options) : options_(std::move(options)) {
    if (options_.format == PictureFormat::png || options_.format == PictureFormat::gif) {
        rasterizer_ = make_rasterizer();
    }
    if (options_.format == PictureFormat::gif) require_gif_library();
}

/// A replay page draws its trails from its frames, and in any other animation a sample of paths
/// would only distract.
std::vector<BodyIndex> Renderer::choose_traced(const Scene& scene,
                                               const std::vector<BodyIndex>& present) {
    std::vector<BodyIndex> wanted;
    std::copy_if(present.begin(), present.end(), std::back_inserter(wanted), [&](BodyIndex body) {
        const auto& named = options_.traced;
        return !scene.kind_of(body).is_static &&
               (!named || std::binary_search(named->begin(), named->end(), body));
    });
    if (options_.traced) return sample_of(wanted, budget::bodies);
    if (options_.format == PictureFormat::html) return {};
    if (wanted.size() <= budget::paths) return wanted;
    if (options_.is_animation() || options_.at || !options_.shows(Part::paths)) return {};
    notes_.push_back("paths and collisions of " + share_text(budget::sample_paths, wanted.size()) +
                     "; see --paths");
    return sample_of(wanted, budget::sample_paths);
}

RecordingPlan Renderer::plan_for(const Scene& scene, const std::vector<BodyIndex>& present) {
    const bool is_replay = options_.format == PictureFormat::html;
    const bool turns = anything_turns(scene);
    RecordingPlan plan{
        .traced = choose_traced(scene, present),
        .max_arcs = budget::path_pieces,
        .max_collisions = is_replay ? budget::replay_collisions : budget::collision_marks,
        .max_changes = is_replay ? budget::replay_changes : 0,
        .turning_balls = turns,
        .contacts = options_.forces || (is_replay && has_contact_forces(scene))};
    std::vector<BodyIndex> others;
    std::set_difference(present.begin(), present.end(), plan.traced.begin(), plan.traced.end(),
                        std::back_inserter(others));
    others = sample_of(others, budget::bodies - plan.traced.size());
    std::merge(others.begin(), others.end(), plan.traced.begin(), plan.traced.end(),
               std::back_inserter(plan.bodies));
    if (plan.bodies.size() < present.size()) {
        notes_.push_back("thinned to " + share_text(plan.bodies.size(), present.size()));
    }
    plan.marked = is_replay ? plan.bodies : plan.traced;

    if (options_.is_animation()) {
        const auto is_always_there = [&](BodyIndex body) { return !scene.source_of(body); };
        const std::size_t lasting = std::ranges::count_if(plan.bodies, is_always_there);
        plan.max_states = turns ? budget::states / 2 : budget::states;
        plan.max_frames = std::min(is_replay ? budget::replay_frames : budget::gif_frames,
                                   plan.max_states / std::max<std::size_t>(lasting, 1));
    }
    return plan;
}

/// Frames never change the motion, so a picture may have those that suit it. A GIF is sampled at
/// its frame rate. A still picture needs frames only to fit paths: at each step, or 1000 in all.
void Renderer::space_frames(Scene& scene, Simulation& simulation, std::size_t max_frames) {
    Settings& settings = scene.settings;
    const bool end_is_known = *settings.duration != until_rest && !settings.max_collisions;
    if (options_.format == PictureFormat::gif) {
        const double duration =
            end_is_known ? *settings.duration : simulation.run(scene).time - settings.start_time;
        options_.speed = options_.speed.value_or(default_speed(duration));
        const double wanted = *options_.speed / options_.frames_per_second;
        settings.sample_interval = std::max(wanted, duration / static_cast<double>(max_frames - 2));
        if (*settings.sample_interval > wanted) {
            notes_.push_back("thinned to " + count_text(max_frames) + " frames");
        }
    } else if (settings.solver == SolverKind::step) {
        settings.sample_interval = settings.timestep;
    } else if (end_is_known && *settings.duration > 0) {
        settings.sample_interval = *settings.duration / 1000;
    }
}

/// A page gets the energy on both sides of each event, if there are not too many. The step solver's
/// frames are subdivided until they play smoothly; between the event solver's, paths are parabolas.
void Renderer::prepare_replay(Scene& scene, Simulation& simulation, RecordingPlan& plan,
                              bool keep_frames) {
    constexpr double smooth_rate = 60;                 // frames in a second of playing
    constexpr std::size_t most_surveyed_bodies = 200;  // a survey doubles the time of the run
    Settings& settings = scene.settings;
    double duration = *settings.duration;
    if (scene.body_count() <= most_surveyed_bodies) {
        Survey survey = survey_run(scene, simulation, budget::replay_collisions / 2);
        duration = survey.duration;
        plan.energy_times = std::move(survey.before_events);
    }
    if (keep_frames || settings.solver != SolverKind::step || duration == until_rest) return;
    const double interval = settings.sample_interval.value_or(settings.timestep);
    const double wanted = interval * smooth_rate / options_.speed.value_or(default_speed(duration));
    const double allowed = interval * static_cast<double>(plan.max_frames - 2) / duration;
    settings.sample_interval =
        interval / std::max(std::min(std::round(wanted), std::floor(allowed)), 1.0);
}

Picture Renderer::draw(Scene& scene, Simulation& simulation, bool keep_frames, Observer* progress) {
    std::vector<BodyIndex> present(scene.body_count());
    std::iota(present.begin(), present.end(), 0);
    RecordingPlan plan = plan_for(scene, present);
    plan.curves = scene.drag == 0;
    if (options_.at) end_at(scene.settings, *options_.at);
    if (options_.format == PictureFormat::html) {
        prepare_replay(scene, simulation, plan, keep_frames);
    } else if (!keep_frames) {
        space_frames(scene, simulation, plan.max_frames);
    }

    Recorder recorder(std::move(plan));
    std::vector<Observer*> observers{&recorder};
    if (progress != nullptr) observers.push_back(progress);
    const Summary summary = simulation.run(scene, observers);
    if (options_.at && summary.stopped == Stop::max_collisions) {
        notes_.emplace_back("the run reached max_collisions before the time asked for");
    }
    if (options_.forces && summary.tally.hops > 0)
        notes_.emplace_back("contacts carried as hops show no force; use --solver step");
    return finish(scene, recorder.take());
}

RecordingPlan Renderer::plan_for(const SavedRun& run) {
    const std::vector<BodyIndex> bodies = run.bodies();
    RecordingPlan plan = plan_for(run.scene(), bodies);
    plan.curves = false;
    plan.contacts = run.has_contacts();
    if (run.trajectory().makes_balls()) {
        const bool traces_all = !options_.traced && plan.traced.size() == bodies.size();
        plan.first_newcomer = run.scene().body_count();
        plan.max_bodies = budget::bodies;
        plan.max_traced = traces_all ? budget::paths : 0;
    }
    return plan;
}

Picture Renderer::draw(SavedRun& run, SavedRun* second) {
    const double start = run.time();
    const double until = options_.at.value_or(infinity);
    const RecordingPlan plan = plan_for(run);
    Recorder recorder(plan);
    Playback playback(run, recorder);
    Recording recording;
    std::optional<Overlay> overlay;
    if (second == nullptr) {
        while (playback.has_more(until)) playback.step();
        recording = playback.finish();
    } else {
        Recorder second_recorder(plan_like(plan, run, *second));
        Playback second_playback(*second, second_recorder);
        DivergenceFinder finder(run, *second, options_.tolerance);
        finder.play(playback, second_playback, until);
        recording = playback.finish();
        overlay = overlay_of(second_playback.finish(), *second, recording, run);
        overlay->divergence = finder.divergence();
        notes_.push_back(finder.note());
    }

    const bool reaches = run.time() >= until || run.next_time() < infinity;
    std::ranges::move(run.trajectory().notes(), std::back_inserter(notes_));
    if (!run.trajectory().knows_masses() && options_.format == PictureFormat::html) {
        options_.knows_masses = false;
        notes_.emplace_back(
            "no kinetic energy is shown: it needs a scenario, or the columns mass and radius");
    }
    if (options_.at && (!reaches || *options_.at < start)) {
        throw InputError(Problem{"",
                                 number_text(*options_.at) + " is outside the saved run, which " +
                                     (reaches ? "starts" : "ends") + " at " +
                                     number_text(run.time()),
                                 "--at"});
    }
    if (options_.at && run.time() != *options_.at) {
        notes_.push_back("the last saved frame before t = " + number_text(*options_.at));
    }
    return finish(run.scene(), std::move(recording), std::move(overlay));
}

/// An image that would make an SVG unreadable is written smaller.
Image Renderer::image_for_format(const std::string& source) {
    constexpr int reduced_side = 1024;  // 4 MiB at the worst
    Image image = load_image(source);
    if (options_.format != PictureFormat::svg || image.bytes.size() <= max_svg_image_bytes)
        return image;
    if (!has_rasterizer())
        image.refuse("is too large for an SVG, and carom lacks cairo to reduce it");
    warnings_.push_back("the image " + image.name + " is too large for an SVG, and is reduced");
    return make_rasterizer()->reduced(std::move(image), reduced_side);
}

Picture Renderer::finish(const Scene& scene, Recording recording, std::optional<Overlay> overlay) {
    recording.notes.insert(recording.notes.begin(), notes_.begin(), notes_.end());
    const double duration = recording.frames.back().time - recording.frames.front().time;
    const double speed = options_.speed.value_or(default_speed(duration));
    if (options_.format == PictureFormat::gif) {
        keep_gif_frames(recording.frames, speed / options_.frames_per_second);
    }
    if (options_.at) recording.frames.erase(recording.frames.begin(), recording.frames.end() - 1);

    const PageLayout layout(scene, std::move(recording), std::move(overlay), options_,
                            [this](const std::string& source) { return image_for_format(source); });
    const std::vector<Frame>& frames = layout.recording().frames;
    const double natural_zoom = options_.format == PictureFormat::png ? 2 : 1;
    const double zoom = options_.width ? *options_.width / layout.size().x : natural_zoom;
    const auto still = [&] {
        return options_.at ? draw_instant(layout, frames[0]) : draw_overview(layout);
    };
    const auto paint = [&](std::size_t i) {
        return rasterizer_->paint(draw_instant(layout, frames[i]), zoom);
    };

    Picture picture{"", layout.recording().notes, layout.styles().warnings};
    picture.warnings.insert(picture.warnings.end(), warnings_.begin(), warnings_.end());
    switch (options_.format) {
        case PictureFormat::svg: picture.bytes = svg_text(still(), zoom); break;
        case PictureFormat::png: picture.bytes = rasterizer_->png(still(), zoom); break;
        case PictureFormat::gif:
            picture.bytes = gif_bytes(paint, gif_seconds(frames, speed));
            break;
        case PictureFormat::html: picture.bytes = replay_page(layout, speed); break;
    }
    return picture;
}

}  // namespace carom::render
