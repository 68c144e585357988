#include <algorithm>
#include <utility>

#include "carom/model/assembly/layouts.hpp"

// The layout `source`. Its bodies are made here; engine/feeder.hpp lets them in.
namespace carom::assembly {
namespace {

/// The number in an id, and that from which a body's time follows, must be exact as a double.
constexpr std::uint64_t highest_number = 1'000'000'000'000'000;

void check_numbering(const LayoutJob& job, std::optional<std::uint64_t> number, const char* key) {
    if (number > highest_number)
        job.draft.check.fail(job.path / key, "is past the limit of " + number_text(highest_number));
}

/// Unlike other regions, a source's may be flat: a line, or a sheet.
void check_source_region(const LayoutJob& job, const RegionSpec& region) {
    Checker& check = job.draft.check;
    const bool has_min = check.required(region.min, job.path / "region.min");
    if (!check.required(region.max, job.path / "region.max") || !has_min) return;
    for (int axis = 0; axis < job.draft.scene.dimensions(); ++axis) {
        if (region.min.value()[axis] <= region.max.value()[axis]) continue;
        check.fail(job.path / "region.max",
                   std::string("must not be below min along ") + "xyz"[axis]);
        return;
    }
}

Source source_from(const LayoutJob& job, const SourceSpec& spec, const Body& body) {
    Source source{.first = job.made().first,
                  .count = static_cast<BodyIndex>(*spec.count - spec.spent.value_or(0)),
                  .spent = spec.spent.value_or(0),
                  .rate = *spec.rate,
                  .start_time = spec.start_time.value_or(job.draft.scene.settings.start_time),
                  .min = (spec.region ? spec.region->min : spec.position).value(),
                  .max = (spec.region ? spec.region->max : spec.position).value(),
                  .has_region = spec.region.has_value(),
                  .id_prefix = job.spec().id_prefix,
                  .first_number = job.made().first_number,
                  .random_turn = body.random_turn};
    if (!spec.radius) return source;

    // A ball keeps no scale of its own.
    const auto [x, y, z] = job.keys.scale(job.draft.scene.dimensions());
    const double factor = x == y && x == z ? std::abs(x) : 1;
    source.radii = {factor * spec.radius->min, factor * spec.radius->max};
    const BodySpec& weight = job.keys.topmost(&BodySpec::mass, &BodySpec::density);
    if (weight.density) source.density = *weight.density;
    return source;
}

}  // namespace

bool check_layout(const LayoutJob& job, const SourceSpec& source) {
    Checker& check = job.draft.check;
    const std::size_t problems_before = check.problem_count();
    if (job.check_count(source.count, "count") && source.spent >= source.count)
        check.fail(job.path / "spent", "must be below the count, " + std::to_string(*source.count));
    check_numbering(job, source.count, "count");
    check_numbering(job, source.first_number, "first_number");
    check.required(source.rate, Range::positive, job.path / "rate");
    check.if_given(source.start_time, Range::any, job.path / "start_time");
    check.vector(source.position, job.path / "position");
    if (source.region) check_source_region(job, *source.region);
    if (source.position && source.region)
        check.fail(job.path / "region", "give position or region, not both");
    if (!source.position && !source.region)
        check.fail(job.path / "position", "a source needs a position or a region");
    if (source.radius) check_radii(job, *source.radius);

    if (job.draft.on_table()) check.fail(job.path / "type", "a source is not supported on a table");
    if (job.keys.find(&BodySpec::is_static).value_or(false))
        check.fail(job.path / "body.static", "a source's bodies cannot be static");
    if (!job.keys.find(&BodySpec::pocketed).value_or("").empty())
        check.fail(job.path / "body.pocketed", "a source's bodies cannot start in a pocket");
    return check.problem_count() == problems_before;
}

void add_layout(const LayoutJob& job, const SourceSpec& spec, const Body& body) {
    Draft& draft = job.draft;
    Source source = source_from(job, spec, body);
    const std::uint64_t seed = draft.scene.settings.seed;
    const std::size_t problems_before = draft.check.problem_count();

    Body next = body;
    next.random_turn = RandomTurn::none;
    BodySpec sized;
    const BodyKeys keys = job.keys.under(sized);
    for (BodyIndex index = source.first; index < source.end(); ++index) {
        if (spec.radius && draft.check.problem_count() == problems_before) {
            sized.radius = source.random(seed, index, Source::Choice::size)
                               .uniform(spec.radius->min, spec.radius->max);
            next.kind = add_kind(draft, keys, job.path / "body");
        }
        if (source.random_turn != RandomTurn::none) {
            Random random = source.random(seed, index, Source::Choice::turn);
            next.orientation = draw_turn(source.random_turn, random);
        }
        job.add(next, (source.min + source.max) / 2);
        draft.absent.set(index, true);
    }
    draft.scene.sources.push_back(std::move(source));
}

void single_out(Draft& draft, BodyIndex body, const BodySpec& change, const KeyPath& path) {
    Scene& scene = draft.scene;
    if (scene.kind_of(body).is_static)
        draft.check.fail(path / "static", "a source's bodies cannot be static");
    if (scene.bodies.pocketed.contains(body))
        draft.check.fail(path / "pocketed", "a source's bodies cannot start in a pocket");
    draft.absent.set(body, true);

    const auto place = scene.sources.begin() + (scene.source_of(body) - scene.sources.data());
    const auto part = [&](BodyIndex first, BodyIndex end) {
        Source made = *place;
        made.first = first;
        made.count = end - first;
        made.spent += first - place->first;
        made.first_number += first - place->first;
        return made;
    };
    Source own = part(body, body + 1);
    own.random_turn = RandomTurn::none;
    own.radii.reset();
    own.density.reset();
    if (change.position) {
        own.min = own.max = scene.bodies.positions[body];
        own.has_region = false;
    }
    std::vector<Source> parts{part(place->first, body), own, part(body + 1, place->end())};
    std::erase_if(parts, [](const Source& each) { return each.count == 0; });
    scene.sources.insert(scene.sources.erase(place), parts.begin(), parts.end());
}

}  // namespace carom::assembly
