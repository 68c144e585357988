#include <algorithm>
#include <numeric>

#include "carom/cli/commands.hpp"
#include "carom/cli/run_progress.hpp"
#include "carom/cli/simulation_options.hpp"
#include "carom/io/text/spelling.hpp"
#include "carom/model/limits.hpp"
#include "carom/render/picture.hpp"

namespace carom::cli {
namespace {

using render::PictureFormat;
using render::PictureOptions;

constexpr std::uint64_t narrowest_picture = 100;
constexpr std::uint64_t widest_picture = 8000;
constexpr std::uint64_t widest_gif = 2000;

std::size_t picture_word(std::string_view option, std::string_view word,
                         std::span<const std::string_view> words) {
    const auto index = find_word(word, words);
    if (!index)
        refuse_option(option, in_quotes(word) + " is not known; " + suggestion(word, words));
    return *index;
}

PictureFormat picture_format(const Arguments& arguments, const std::string& path) {
    if (const auto name = arguments.text("--format")) {
        return static_cast<PictureFormat>(
            picture_word("--format", *name, render::picture_format_names));
    }
    if (path == "-") return PictureFormat::svg;
    const std::size_t dot = path.rfind('.');
    const std::string extension = dot == std::string::npos ? "" : path.substr(dot + 1);
    const auto index =
        find_word(same_word(extension, "htm") ? "html" : extension, render::picture_format_names);
    if (!index) {
        refuse_option("--output",
                      in_quotes(path) +
                          " does not end in .svg, .png, .gif or .html; rename it or give --format");
    }
    return static_cast<PictureFormat>(*index);
}

/// Refuses an option that would have no effect.
void refuse_idle_options(const Arguments& arguments, const PictureOptions& options) {
    const auto refuse_if = [&](bool is_idle, std::string_view option, const char* message) {
        if (is_idle && arguments.has(option)) refuse_option(option, message);
    };
    refuse_if(options.is_animation(), "--at", "draws one instant, as .svg or .png");
    refuse_if(!options.is_animation(), "--speed", "is for an animation, as .gif or .html");
    refuse_if(options.format != PictureFormat::gif, "--fps", "is for a .gif");
    refuse_if(options.format == PictureFormat::html, "--width",
              "is not for a page, which fits its window");
    for (const Option& option : with_simulation_options({})) {
        const bool shapes_scene = option.name == "--set" || option.name == "--seed";
        refuse_if(arguments.has("--from") && (!shapes_scene || arguments.operands.empty()),
                  option.name, "cannot change a saved run, which --from draws as it is");
    }
}

render::View picture_view(const Arguments& arguments, const Scene& scene) {
    const auto text = arguments.text("--view");
    if (!text) return render::default_view(scene);
    const auto view = render::find_view(*text, scene);
    if (!view) {
        refuse_option("--view",
                      in_quotes(*text) +
                          " is neither AZIMUTH,ELEVATION (within 360 and 90 degrees) nor a name; " +
                          suggestion(*text, render::view_names()));
    }
    if (scene.dimensions() == 2 && std::abs(view->z.z) != 1) {
        refuse_option("--view", "a 2D scene is seen from the top, or with y down as `screen`");
    }
    return *view;
}

Box picture_region(const Arguments& arguments, const Scene& scene) {
    const std::vector<std::string> items = arguments.list("--region");
    const int axes = static_cast<int>(items.size() / 2);
    if (items.size() % 2 != 0 || (axes != scene.dimensions() && !(scene.table && axes == 2))) {
        refuse_option("--region", scene.dimensions() == 2 || scene.table
                                      ? "must be XMIN,YMIN,XMAX,YMAX"
                                      : "must be XMIN,YMIN,ZMIN,XMAX,YMAX,ZMAX");
    }
    Box region;
    if (scene.table) region.max.z = 2 * scene.table->cushion.height;
    for (int axis = 0; axis < axes; ++axis) {
        const auto low = typed_number(items[axis]);
        const auto high = typed_number(items[axes + axis]);
        if (!low || !high || !(*high - *low >= limits::smallest_size) ||
            std::max(-*low, *high) > limits::largest_magnitude) {
            refuse_option("--region", in_quotes(items[axis]) + " and " +
                                          in_quotes(items[axes + axis]) +
                                          " must be finite numbers, the first below the second");
        }
        region.min[axis] = *low;
        region.max[axis] = *high;
    }
    return region;
}

std::vector<BodyIndex> bodies_with_paths(const Arguments& arguments, const Scene& scene) {
    std::vector<BodyIndex> bodies;
    for (const std::string& id : arguments.list("--paths")) {
        if (const auto body = scene.bodies.ids.find(id)) {
            bodies.push_back(*body);
        } else if (id == "all") {
            for (BodyIndex each = 0; each < scene.body_count(); ++each) bodies.push_back(each);
        } else {
            refuse_option("--paths", "there is no body " + in_quotes(id));
        }
    }
    std::sort(bodies.begin(), bodies.end());
    bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
    return bodies;
}

PictureOptions picture_options(const Arguments& arguments, PictureFormat format,
                               const Scene& scene) {
    PictureOptions options{.format = format,
                           .view = picture_view(arguments, scene),
                           .at = arguments.number("--at"),
                           .speed = arguments.number("--speed")};
    refuse_idle_options(arguments, options);
    if (arguments.has("--region")) options.region = picture_region(arguments, scene);
    if (arguments.has("--paths")) options.traced = bodies_with_paths(arguments, scene);
    for (const std::string& part : arguments.list("--hide")) {
        options.hidden.set(picture_word("--hide", part, render::part_names));
    }
    options.width = arguments.count("--width", narrowest_picture,
                                    format == PictureFormat::gif ? widest_gif : widest_picture);
    if (const auto coloring = arguments.text("--color-by")) {
        options.coloring = static_cast<render::Coloring>(
            picture_word("--color-by", *coloring, render::coloring_names));
    }
    options.forces = arguments.has("--forces");
    options.tolerance = arguments.number("--tolerance");
    if (options.tolerance && *options.tolerance < 0)
        refuse_option("--tolerance", "must not be negative");
    if (options.speed && *options.speed <= 0) refuse_option("--speed", "must be positive");
    if (const auto rate = arguments.count("--fps", 1, 50)) options.frames_per_second = *rate;
    return options;
}

void refuse_lone_tolerance(const Arguments& arguments) {
    if (arguments.has("--tolerance"))
        refuse_option("--tolerance", "is for two trajectories, each under --from");
}

render::Picture picture_of_saved(const Arguments& arguments, PictureFormat format,
                                 std::optional<Scene> scene) {
    std::vector<render::SavedTables> tables = render::open_saved_tables(arguments.all("--from"));
    std::optional<render::SavedRun> second;
    if (tables.size() > 1) second.emplace(std::move(tables[1]), scene);
    render::SavedRun run(std::move(tables[0]), std::move(scene));

    PictureOptions options = picture_options(arguments, format, run.scene());
    if (!second) refuse_lone_tolerance(arguments);
    if (options.forces && !run.has_contacts())
        refuse_option("--forces", "needs the run's table of --contacts, under another --from");
    options.forces = run.has_contacts();
    return render::Renderer(std::move(options)).draw(run, second ? &*second : nullptr);
}

render::Picture picture_of(const Arguments& arguments, PictureFormat format,
                           std::optional<Scene> scene) {
    if (arguments.has("--from")) return picture_of_saved(arguments, format, std::move(scene));
    refuse_lone_tolerance(arguments);
    if (arguments.has("--forces") && !render::has_contact_forces(*scene))
        refuse_option("--forces",
                      "there are no lasting contacts on a table or in the classic mode");
    render::Renderer renderer(picture_options(arguments, format, *scene));
    Simulation simulation(threads_of(arguments));
    RunProgress progress(*scene, !arguments.has("--quiet"));
    return renderer.draw(*scene, simulation, arguments.has("--sample-interval"),
                         progress.enabled() ? &progress : nullptr);
}

Status render_picture(const Arguments& arguments) {
    const auto path = arguments.text("--output");
    if (!path)
        refuse_option("--output", "is required: -o FILE, ending in .svg, .png, .gif or .html");
    if (arguments.operands.empty() && !arguments.has("--from")) {
        refuse_option("SCENARIO", "is required, unless --from gives a trajectory");
    }
    const PictureFormat format = picture_format(arguments, *path);

    std::optional<Scene> scene;
    std::vector<FileUse> inputs;
    std::vector<std::string> messages;
    if (!arguments.operands.empty()) {
        LoadedScenario loaded = load_scenario(arguments.operands[0], overrides_of(arguments));
        inputs = files_read_by(loaded);
        messages = loaded.scene.warnings;
        scene = std::move(loaded.scene);
        for (const Appearance& given : scene->appearances) {
            if (!given.image.empty()) inputs.push_back({"an image of the scenario", given.image});
        }
    }
    for (const std::string& saved : arguments.all("--from")) inputs.push_back({"--from", saved});
    refuse_clashes(inputs, std::array{FileUse{"--output", *path}});

    OutputFile output(*path);
    const render::Picture picture = picture_of(arguments, format, std::move(scene));
    output.write(picture.bytes);
    output.commit();

    messages.insert(messages.end(), picture.warnings.begin(), picture.warnings.end());
    messages.insert(messages.end(), picture.notes.begin(), picture.notes.end());
    if (!arguments.has("--quiet")) std::for_each(messages.begin(), messages.end(), warn);
    return Status::done;
}

template <typename Words>
std::vector<std::string_view> as_choices(const Words& words) {
    return {words.begin(), words.end()};
}

}  // namespace

Command render_command() {
    return {
        .name = "render",
        .summary = "Draw a run as a picture, an animation or a replay page",
        .description =
            "An .svg or .png shows the whole run: the walls or the table, where the bodies start "
            "and end, their paths and their collisions. A .gif plays it. An .html file replays it "
            "offline, with controls. A large run is thinned, with a note.\n"
            "PNG needs cairo, and GIF cairo and cgif; they are loaded only then.",
        .operands = {"[SCENARIO]",
                     "A JSON file, or - for standard input. With --from it only gives the walls "
                     "and the bodies' looks.",
                     0, 1},
        .options = with_simulation_options({
            {"--output", "FILE", "The picture: .svg, .png, .gif or .html; - is standard output.",
             "-o"},
            {"--format",
             "FORMAT",
             "Overrides the file's extension. Standard output defaults to SVG.",
             {},
             as_choices(render::picture_format_names)},
            {"--from",
             "FILE",
             "Draw a saved trajectory instead of simulating. Repeat it to add that run's collision "
             "log or contacts, or a second trajectory to draw over the first.",
             {},
             {},
             true},
            {"--tolerance", "DISTANCE",
             "How far apart two trajectories may be before they have diverged (default: a tenth of "
             "the body's radius)."},
            {"--at", "TIME", "Draw one instant."},
            {"--color-by",
             "WHAT",
             "What gives bodies and paths their colour (default: body).",
             {},
             as_choices(render::coloring_names)},
            {"--forces", "", "Draw the forces of lasting contact."},
            {"--view",
             "VIEW",
             "Where a 3D scene is seen from: a name, or AZIMUTH,ELEVATION in degrees. `screen` has "
             "y down.",
             {},
             as_choices(render::view_names())},
            {"--region", "MIN,MAX", "Show only this box, such as 0,0,2,1."},
            {"--paths",
             "LIST",
             "The ids of the bodies whose paths are drawn, or `all`.",
             {},
             {},
             true},
            {"--hide",
             "LIST",
             "The parts to leave out, separated by commas.",
             {},
             as_choices(render::part_names),
             true},
            {"--width", "PIXELS",
             "The width of the picture (default: at most 1600 for PNG, otherwise 800)."},
            {"--speed", "FACTOR",
             "The run's time that an animation plays in a second (default: 1 for a run of 1 to 30, "
             "and otherwise an eighth of the run)."},
            {"--fps", "N", "The frames in a second of a GIF (default 25)."},
            {"--quiet", "", "Show no progress bar and no warnings.", "-q"},
        }),
        .examples = {{"carom render two-hit-one-45.json -o paths.svg", "Draw the whole run."},
                     {"carom render two-hit-one-45.json --at 1.5 -o instant.svg",
                      "Draw one instant."},
                     {"carom render two-hit-one-45.json -o replay.html",
                      "Make a page that replays it."}},
        .run = render_picture,
    };
}

}  // namespace carom::cli
