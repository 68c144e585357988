#include <algorithm>
#include <map>
#include <set>

#include "carom/model/assembly/layouts.hpp"
#include "carom/model/limits.hpp"

namespace carom::assembly {
namespace {

/// Adds the listed bodies, then each layout's, then applies the overrides.
class BodyAssembler {
public:
    explicit BodyAssembler(Draft& draft)
        : draft_(draft),
          scenario_(draft.scenario),
          defaults_(BodyKeys().under(draft.preset).under(scenario_.defaults)),
          defaults_sound_(sound(scenario_.defaults, "defaults")) {}

    void run() {
        if (!scenario_.defaults.id.empty()) {
            draft_.check.fail("defaults.id", "ids must be unique, so they have no default");
        }
        reserve();
        add_listed();
        for (std::size_t i = 0; i < scenario_.layouts.size(); ++i) add_layout(i);
        finish_bodies(draft_.scene.bodies);

        // Random layouts go last, to fill the room that all the others leave.
        for (std::size_t i = 0; i < scenario_.layouts.size(); ++i) {
            const auto* random = std::get_if<RandomSpec>(&scenario_.layouts[i].type);
            if (random != nullptr && draft_.layouts[i].count > 0) scatter(job_of(i), *random);
        }
        apply_overrides();
        finish_bodies(draft_.scene.bodies);
    }

private:
    bool sound(const BodySpec& spec, const KeyPath& path) {
        return check_keys(draft_.check, spec, draft_.scene.dimensions(), path);
    }

    LayoutJob job_of(std::size_t index) {
        return {draft_, index, {"layouts", index}, defaults_.under(scenario_.layouts[index].body)};
    }

    void reserve() {
        double total = scenario_.bodies.size();
        for (std::size_t i = 0; i < scenario_.layouts.size(); ++i) {
            total += layout_size(scenario_.layouts[i], draft_.scene.free_axes());
            if (total > limits::bodies) refuse_count({"layouts", i}, total);
        }
        if (total > limits::bodies) refuse_count("bodies", total);
        if (scenario_.bodies.empty() && scenario_.layouts.empty()) {
            draft_.check.fail("bodies", "there are no bodies; give bodies or layouts");
        }
        Bodies& bodies = draft_.scene.bodies;
        bodies.kinds.reserve(total);
        bodies.positions.reserve(total);
        bodies.velocities.reserve(total);
    }

    void refuse_count(const KeyPath& path, double total) {
        draft_.check.fail(path, "makes " + number_text(total) + " bodies, past the limit of " +
                                    std::to_string(limits::bodies));
        draft_.check.throw_problems();
    }

    void report_clash(std::optional<BodyIndex> owner, const KeyPath& path,
                      const char* remedy = "") {
        if (!owner) return;
        draft_.check.fail(path, "duplicate id " + draft_.name_of(*owner) + ": " +
                                    draft_.path_of(*owner).text() + " has it too" + remedy);
    }

    void add_one(const BodySpec& spec, const BodyKeys& below, const KeyPath& path) {
        const BodyKeys keys = below.under(spec);
        bool usable = sound(spec, path) && defaults_sound_;
        if (!keys.find(&BodySpec::position)) {
            usable = draft_.check.fail(path / "position", "is required");
        }
        store_body(draft_, draft_.scene.body_count(),
                   usable ? make_body(draft_, keys, path) : make_placeholder(draft_));
    }

    void add_listed() {
        const std::vector<BodySpec>& listed = scenario_.bodies;
        BodyIds& ids = draft_.scene.bodies.ids;
        const bool any_named = std::any_of(listed.begin(), listed.end(),
                                           [](const BodySpec& body) { return !body.id.empty(); });
        if (!any_named) ids.add_numbered("b", 0, listed.size());
        for (std::size_t i = 0; i < listed.size(); ++i) {
            const KeyPath path("bodies", i);
            add_one(listed[i], defaults_, path);
            if (!any_named) continue;
            const std::string& id = listed[i].id;
            report_clash(ids.add(id.empty() ? "b" + std::to_string(i) : id), path / "id");
        }
    }

    void add_layout(std::size_t index) {
        const LayoutSpec& layout = scenario_.layouts[index];
        const LayoutJob job = job_of(index);
        draft_.layouts.push_back(
            {.first = draft_.scene.body_count(), .first_number = first_number_of(layout)});

        const bool usable = check_shared_keys(layout.body, job.path / "body") && defaults_sound_;
        const auto* file = std::get_if<FileSpec>(&layout.type);
        if (file == nullptr) {
            lay_out(job, usable);
        } else if (usable) {
            add_rows(*file, job);
        }

        LayoutBodies& made = draft_.layouts.back();
        made.count = draft_.scene.body_count() - made.first;
        if (made.count == 0) draft_.all_layouts_built = false;
        name_layout(layout, made, job.path);
    }

    bool check_shared_keys(const BodySpec& body, const KeyPath& path) {
        if (!body.id.empty()) draft_.check.fail(path / "id", "use the layout's id_prefix");
        if (body.position) draft_.check.fail(path / "position", "the layout places its bodies");
        return sound(body, path);
    }

    void add_rows(const FileSpec& file, const LayoutJob& job) {
        if (file.rows.empty()) draft_.check.fail(job.path / "path", "the file has no bodies");
        const std::string list = job.path.text() + ".rows";
        for (std::size_t i = 0; i < file.rows.size(); ++i) {
            add_one(file.rows[i], job.keys, {list.c_str(), i});
        }
    }

    /// Layouts with one prefix count on from each other.
    std::uint64_t first_number_of(const LayoutSpec& layout) {
        const std::uint64_t next = numbers_used_[layout.id_prefix] + 1;
        const auto* source = std::get_if<SourceSpec>(&layout.type);
        return source == nullptr ? next
                                 : source->first_number.value_or(next) + source->spent.value_or(0);
    }

    /// A file's rows keep any ids they have.
    void name_layout(const LayoutSpec& layout, const LayoutBodies& made, const KeyPath& path) {
        constexpr const char* remedy = "; give the layout an id_prefix";
        BodyIds& ids = draft_.scene.bodies.ids;
        const std::string& prefix = layout.id_prefix;
        const std::uint64_t first = made.first_number;
        const BodyIndex count = made.count;
        numbers_used_[prefix] = first + count - 1;

        const auto* file = std::get_if<FileSpec>(&layout.type);
        if (file == nullptr)
            return report_clash(ids.add_numbered(prefix, first, count), path, remedy);
        for (BodyIndex i = 0; i < count; ++i) {
            const std::string& id = file->rows[i].id;
            report_clash(ids.add(prefix + (id.empty() ? std::to_string(first + i) : id)), path,
                         remedy);
        }
    }

    void apply_overrides() {
        std::set<BodyIndex> changed;
        for (const BodySpec& change : scenario_.overrides) {
            const std::string name = "bodies." + change.id;
            const KeyPath path = name.c_str();
            const std::optional<BodyIndex> body = draft_.find_body(change.id, path);
            if (!body || !sound(change, path) || draft_.check.problem_count() > 0) continue;
            if (changed.insert(*body).second) {
                apply_override(*body, change, path);
            } else {
                draft_.check.fail(path, "has two overrides; put its changes in one");
            }
        }
    }

    void apply_override(BodyIndex body, const BodySpec& change, const KeyPath& path) {
        const auto store = [&](const BodyKeys& keys) {
            store_body(draft_, body, make_body(draft_, keys.under(change), path));
        };
        if (body < scenario_.bodies.size()) return store(defaults_.under(scenario_.bodies[body]));

        std::size_t index = 0;
        while (body >= draft_.layouts[index].end()) ++index;
        LayoutBodies& made = draft_.layouts[index];
        made.apart =
            made.apart && !(change.position || change.radius || change.shape || change.scale);

        const LayoutSpec& layout = scenario_.layouts[index];
        if (const auto* file = std::get_if<FileSpec>(&layout.type)) {
            return store(job_of(index).keys.under(file->rows[body - made.first]));
        }
        store(job_of(index).keys.under(as_laid_out(body, layout, change)));
        if (draft_.scene.source_of(body) != nullptr) single_out(draft_, body, change, path);
    }

    /// The keys that a layout chose for one of its bodies.
    [[nodiscard]] BodySpec as_laid_out(BodyIndex body, const LayoutSpec& layout,
                                       const BodySpec& change) const {
        const Scene& scene = draft_.scene;
        const bool stops = change.is_static.value_or(false) || change.pocketed;
        BodySpec spec{
            .position = VectorSpec::of(scene.bodies.positions[body], draft_.scene.free_axes()),
            .velocity = stops ? Vec3{} : scene.bodies.velocities[body]};
        if (radii_of(layout)) {
            spec.radius = scene.kind_of(body).radius;
            spec.scale = VectorSpec(1);
        }
        if (scene.source_of(body) != nullptr)
            spec.orientation = scene.entry_state(body).orientation;
        if (body < scene.bodies.appearances.size() && scene.bodies.appearances[body] != 0) {
            const Appearance& look = scene.appearances[scene.bodies.appearances[body]];
            spec.color = look.color;
            spec.label = look.label;
        }
        return spec;
    }

    Draft& draft_;
    const Scenario& scenario_;
    BodyKeys defaults_;
    bool defaults_sound_;
    std::map<std::string, std::uint64_t> numbers_used_;  ///< by prefix
};

}  // namespace

void add_bodies(Draft& draft) { BodyAssembler(draft).run(); }

}  // namespace carom::assembly
