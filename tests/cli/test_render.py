"""carom render, through the SVG that it writes. The other formats paint the same drawing."""
import base64
import csv
import io
import json
import math
import re
from xml.etree import ElementTree

import pytest

ONE_PIXEL_PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8"
                                 "z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==")

# The ball meets xmax at t = 2.5, between two frames, with its centre at (9.5, 4.5).
BOUNCE = {"simulation": {"duration": 4, "timestep": 1},
          "bounds": {"min": [0, 0], "max": [10, 10]},
          "bodies": [{"id": "ball", "position": [2, 2], "velocity": [3, 1]}]}


class Svg:
    """A picture of the region from (0, 0) to (size, size), read back in the scene's units."""

    def __init__(self, text, size=10):
        self.root = ElementTree.fromstring(text)
        window = self.root.find(".//{*}clipPath[@id='window']/{*}rect")
        self.left, self.top, width = (float(window.get(name)) for name in ("x", "y", "width"))
        self.scale = width / size
        self.size = size

    def groups(self, role, title=None):
        return [group for group in self.root.iterfind(f".//{{*}}g[@class='{role}']")
                if title in (None, group.findtext("{*}title"))]

    def titles(self, role):
        return [group.findtext("{*}title") for group in self.groups(role)]

    def texts(self):
        return [text.text for text in self.root.iterfind(".//{*}text")]

    def place(self, x, y):
        return ((float(x) - self.left) / self.scale, self.size - (float(y) - self.top) / self.scale)

    def center(self, role, title):
        circle = self.groups(role, title)[0].find("{*}circle")
        return self.place(circle.get("cx"), circle.get("cy"))

    def path(self, role, title=None):
        """The verbs of the group's first path, and all its points."""
        data = self.groups(role, title)[0].find("{*}path").get("d")
        numbers = re.findall(r"-?[\d.]+", data)
        return (re.sub(r"[^A-Z]", "", data),
                [self.place(x, y) for x, y in zip(numbers[::2], numbers[1::2])])


def near(*points, within=1e-3):
    return [pytest.approx(point, abs=within) for point in points]


@pytest.fixture
def draw(carom):
    def render(scenario, *options, size=None):
        path = carom.write(scenario) if isinstance(scenario, dict) else scenario
        region = ["--region", f"0,0,{size},{size}"] if size else []
        done = carom("render", *filter(None, [path]), "-o", "-", *region, *options)
        picture = Svg(done.stdout, size or 1)
        picture.warnings = done.stderr
        return picture
    return render


def test_a_corner_between_frames_is_drawn_where_it_is(draw):
    picture = draw(BOUNCE, size=10)
    assert picture.path("path", "ball") == ("MLL", near((2, 2), (9.5, 4.5), (5, 6)))
    assert [picture.center("start", "ball"), picture.center("body", "ball")] == near((2, 2), (5, 6))
    spark = picture.path("collisions")[1]
    assert [tuple(sum(axis) / len(spark) for axis in zip(*spark))] == near((10, 4.5))
    assert picture.warnings == ""


def test_the_scale_bar_is_as_long_as_it_says(draw):
    picture = draw(BOUNCE, size=10)
    left, right = picture.path("captions")[1][:2]
    stated = picture.groups("captions")[0].find("{*}text").text
    assert right[0] - left[0] == pytest.approx(float(stated), abs=1e-3)


def test_a_flight_is_one_parabola(draw):
    picture = draw({"gravity": [0, -10], "simulation": {"duration": 2, "timestep": 0.7},
                    "bodies": [{"position": [1, 1], "velocity": [4, 10]}]}, size=12)
    assert picture.path("path") == ("MQ", near((1, 1), (5, 11), (9, 1)))


def test_a_swerve_is_a_parabola_until_the_ball_rolls(carom, draw):
    shot = {"table": "pool-9ft", "simulation": {"duration": 1.5},
            "bodies": [{"id": "cue", "position": [0.3, 0.3], "velocity": [1, 0],
                        "spin": [-40, 0, 0]}]}
    verbs, (start, control, rolling, end) = draw(shot, size=2).path("path", "cue")
    slip = (1, 40 * -0.028575)
    sliding_time = 2 * math.hypot(*slip) / (7 * 0.2 * 9.81)
    assert verbs == "MQL"
    assert [control, rolling] == near(
        (0.3 + sliding_time / 2, 0.3),
        (0.3 + sliding_time * (1 - slip[0] / 7), 0.3 - sliding_time * slip[1] / 7), within=1e-4)
    assert [end] == near(tuple(carom.simulate(shot)[1]["cue"]["position"][:2]), within=1e-4)


def test_a_path_under_drag_does_not_overshoot(draw):
    verbs, points = draw({"drag": 2, "simulation": {"duration": 20},
                          "bodies": [{"position": [1, 5], "velocity": [12, 0]}]},
                         "--sample-interval", 5, size=10).path("path")
    assert set(verbs) == {"M", "L"} and [max(points)] == near((7, 5))


def test_a_path_parts_where_it_wraps(draw):
    picture = draw({**BOUNCE, "bounds": {**BOUNCE["bounds"], "periodic": True}}, size=10)
    assert picture.path("path") == ("MLML", near((2, 2), (10, 14 / 3), (0, 14 / 3), (4, 6)))


def test_a_path_parts_where_a_body_is_moved(draw):
    carry = {"type": "set", "at": 1, "body": "ball", "position": [1, 5], "velocity": [1, 0]}
    verbs, points = draw({**BOUNCE, "actions": [carry]}, size=10).path("path")
    assert (verbs, points) == ("MLML", near((2, 2), (5, 3), (1, 5), (4, 5), within=0.02))


def test_one_instant_falls_between_frames(draw):
    picture = draw(BOUNCE, "--at", "11/4", size=10)
    assert [picture.center("body", "ball")] == near((8.75, 4.75))
    assert "t = 2.75" in picture.texts() and not picture.groups("start")
    assert [draw(BOUNCE, "--at", 0, size=10).center("body", "ball")] == near((2, 2))


def test_simulation_options_apply(draw):
    picture = draw(BOUNCE, "--duration", 1, "--set", "bodies.ball.velocity=[0,2]", size=10)
    assert [picture.center("body", "ball")] == near((2, 4))


@pytest.mark.parametrize("view, place", [("top", (1, 2)), ("front", (1, 3)), ("side", (2, 3)),
                                         ("xz", (1, 3)), ("180,0", (8, 3)), ("screen", (1, 8))])
def test_views(draw, view, place):
    picture = draw({"bodies": [{"position": [1, 2, 3]}]}, "--view", view,
                   "--region", "0,0,0,10,10,10")
    picture.scale, picture.size = picture.scale / 10, 10
    assert [picture.center("body", "b0")] == near(place)


def test_a_cube_shows_three_faces_and_is_painted_after_the_slab_under_it(draw):
    """The slab's centre is nearer than the cube's."""
    picture = draw({"simulation": {"duration": 0.01}, "bodies": [
        {"id": "cube", "position": [0, 4, 1], "shape": {"type": "box", "size": [1, 1, 1]}},
        {"id": "slab", "position": [0, 0, 0], "shape": {"type": "box", "size": [12, 12, 1]},
         "static": True}]})
    assert picture.titles("body") == ["slab", "cube"]
    assert len({face.get("fill") for face in picture.groups("body", "cube")[0][1:]}) == 3


@pytest.mark.parametrize("shape, width, height", [
    ({"type": "capsule", "radius": 1, "length": 4}, 2, 6),
    ({"type": "tapered_capsule", "radii": [2, 1], "length": 4}, 4, 7),
    ({"type": "cylinder", "radius": 1, "length": 4}, 2, 4),
    ({"type": "cone", "radius": 1.5, "length": 4}, 3, 4),
    ({"type": "ellipsoid", "radii": [1, 2, 3]}, 2, 6)])
def test_round_shapes_have_their_own_silhouettes(draw, shape, width, height):
    picture = draw({"simulation": {"duration": 0.01},
                    "bodies": [{"position": [5, 5, 5], "shape": shape}]},
                   "--view", "front", "--region", "0,0,0,10,10,10")
    sizes = [10 * (max(axis) - min(axis)) for axis in zip(*picture.path("body")[1])]
    assert sizes == pytest.approx([width, height], abs=0.02)


def test_pool_balls_look_like_themselves(draw):
    picture = draw({"table": "pool-9ft", "layouts": [{"type": "rack", "pattern": "eight-ball"}]})

    def look(number):
        ball = picture.groups("body", str(number))[0]
        assert ball.findtext("{*}text") == str(number)
        return ball.find("{*}circle").get("fill"), len(ball.findall("{*}path"))
    assert len({look(number)[0] for number in range(1, 9)}) == 8
    for number in range(1, 8):  # a stripe is the solid's colour, with two white caps more
        assert look(number + 8) == (look(number)[0], look(number)[1] + 2)


def test_snooker_balls_have_no_numbers(draw):
    picture = draw({"table": "snooker", "layouts": [{"type": "rack", "pattern": "snooker"}]})
    balls = picture.groups("body")
    assert len(balls) == 21 and all(ball.find("{*}text") is None for ball in balls)
    assert len({ball.find("{*}circle").get("fill") for ball in balls}) == 7


@pytest.mark.parametrize("color, fill, opacity", [
    ("Dark Orange", "#ff8c00", None), ("#0aF", "#00aaff", None), ("#10203080", "#102030", "0.502"),
    ("rgb(1, 2, 3)", "#010203", None), ("rgb(100% 0% 0% / 0.25)", "#ff0000", "0.25"),
    ("hsl(120, 100%, 25%)", "#008000", None)])
def test_colours_are_written_as_in_css(draw, color, fill, opacity):
    picture = draw({"bodies": [{"position": [0, 0], "color": color}]})
    disc = picture.groups("body")[0].find("{*}circle")
    assert (disc.get("fill"), disc.get("fill-opacity"), picture.warnings) == (fill, opacity, "")


def test_users_text_stays_text(draw):
    text = "</text><script>alert('&\"')</script>"
    picture = draw({"name": text, "description": text, "bodies": [
        {"id": text, "position": [0, 0], "color": 'red" onload="alert(1)'},
        {"position": [2, 0], "label": "]]>\u7403"}]})
    assert picture.titles("body")[0] == text and {text, "]]>\u7403"} <= set(picture.texts())
    assert picture.root.find(".//{*}script") is None
    assert not any("onload" in element.attrib for element in picture.root.iter())
    assert "is not a colour" in picture.warnings


def test_an_image_beside_the_scenario_is_embedded_once(carom, draw):
    carom.write(ONE_PIXEL_PNG, "scenes/face.png")
    picture = draw(carom.write({"defaults": {"image": "face.png"},
                                "bodies": [{"position": [0, 0]}, {"position": [2, 0]}]},
                               "scenes/two.json"))
    [image] = picture.root.iterfind(".//{*}image")
    address = image.get("{http://www.w3.org/1999/xlink}href")
    assert base64.b64decode(address.removeprefix("data:image/png;base64,")) == ONE_PIXEL_PNG
    assert len(picture.root.findall(".//{*}use")) == 2
    again = draw({"bodies": [{"position": [0, 0], "image": address}]})
    assert again.root.find(".//{*}image").attrib == image.attrib


@pytest.mark.parametrize("name, cause", [("absent.png", "cannot be read"), (".", "is not a file"),
                                         ("scenario.json", "is neither a PNG nor a JPEG")])
def test_an_unusable_image_is_reported_and_left_out(draw, name, cause):
    picture = draw({"bodies": [{"position": [0, 0], "image": name}]})
    assert cause in picture.warnings and picture.root.find(".//{*}image") is None


def test_parts_can_be_hidden(draw):
    picture = draw({**BOUNCE, "name": "bounce"}, "--hide", "paths,starts,arrows,collisions",
                   "--hide", "labels,title,scale,legend")
    roles = {group.get("class") for group in picture.root.iterfind(".//{*}g[@class]") if len(group)}
    assert roles == {"walls", "body"} and picture.texts() == []


def test_a_late_run_s_times_are_told_apart(draw):
    late = {**BOUNCE, "simulation": {"start_time": 1e6, "duration": 4}}
    assert "t = 1000000 to 1000004" in draw(late).texts()


def test_a_far_flight_does_not_shrink_the_collision_to_a_dot(draw):
    picture = draw({"bodies": [{"position": [0, 0], "velocity": [1e9, 0]}, {"position": [3, 0]}]})
    assert float(picture.groups("body", "b0")[0].find("{*}circle").get("r")) > 5
    assert "leave the picture" in picture.warnings


@pytest.mark.parametrize("extension", ["csv", "json", "jsonl"])
def test_a_saved_run_is_drawn_as_the_run_was(carom, draw, extension):
    rows, log = f"run.{extension}", f"log.{extension}"
    carom("run", carom.write(BOUNCE), "--frames-at-collisions", "--trajectory", rows,
          "--collisions", log)
    saved, live = draw(BOUNCE, "--from", log, "--from", rows), draw(BOUNCE)
    for role in ("path", "collisions", "walls"):
        assert saved.path(role) == live.path(role)
    assert saved.center("body", "ball") == live.center("body", "ball")


def test_another_engine_s_trajectory_needs_no_scenario(carom, draw):
    carom.write("\ufeffTime;ID;y;x\r\n0;a;1;1\r\n0;b;5;5\r\n1;a;1;2,5\r\n1;b;6;5\r\n", "run.csv")
    picture = draw(None, "--from", "run.csv", size=10)
    assert [picture.center("body", name) for name in "ab"] == near((2.5, 1), (5, 6))
    assert "radius 0.5" in picture.warnings
    earlier = draw(None, "--from", "run.csv", "--at", 0.5, size=10)
    assert [earlier.center("body", "a")] == near((1, 1)) and "last saved frame" in earlier.warnings


def test_a_body_whose_size_is_lost_to_rounding_is_still_drawn(carom, draw):
    assert draw(None, "--from", carom.write("t,id,x,y\n0,a,1e25,1e25\n", "run.csv")).groups("body")


def test_a_saved_run_can_come_through_a_pipe(carom):
    rows = carom("run", carom.write(BOUNCE), "--fields", "position,radius").stdout
    picture = Svg(carom("render", "--from", "-", "-o", "-", stdin=rows).stdout)
    assert picture.titles("body") == ["ball"]


@pytest.mark.parametrize("rows, message", [
    ("t,id,x,y\n", "has no rows"),
    ("t,id,x\n0,ball,1\n", '"y"'),
    ("t,id,x,y\n0,other,1,1\n", 'run.csv:2: id: "other" is not a body'),
    ("t,id,x,y\n1,ball,1,1\n0,ball,1,1\n", "time runs back"),
    ("t,id,x,y\n0,ball,nan,1\n", "run.csv:2"),
    ("t,id,x,y,z\n0,ball,1,1,1\n", "has 3 dimensions"),
    ("t,a,b,x,y,impulse\n0,ball,xmin,1,1,1\n", "give its trajectory")])
def test_a_bad_trajectory_is_refused(carom, rows, message):
    carom.write(rows, "run.csv")
    done = carom("render", carom.write(BOUNCE), "--from", "run.csv", "-o", "a.svg", status=2)
    assert message in done.stderr and not (carom.folder / "a.svg").exists()


@pytest.mark.parametrize("options, message", [
    ([], "--output: is required"),
    (["-o", "a.bmp"], "does not end in .svg"),
    (["-o", "scenario.json", "--format", "svg"], "the scenario"),
    (["--at", 5], "outside the run"),
    (["--at", 1, "--format", "html"], "--at: draws one instant"),
    (["--speed", 2], "--speed: is for an animation"),
    (["--speed", 0, "--format", "html"], "--speed: must be"),
    (["--view", "frnt"], 'did you mean "front"'),
    (["--view", "iso"], "a 2D scene"),
    (["--region", "0,0,1"], "XMIN,YMIN,XMAX,YMAX"),
    (["--region", "0,0,0,1"], "the first below the second"),
    (["--region", "0,0,1e-25,1e-25"], "--region: is too small"),
    (["--paths", "nobody"], 'no body "nobody"'),
    (["--hide", "path"], 'did you mean "paths"'),
    (["--width", 10], "--width"),
    (["--from", "old.svg"], "--from")])
def test_bad_usage_is_refused_and_an_old_picture_survives(carom, options, message):
    old = carom.write("old", "old.svg")
    output = ["-o", old] if options and options[0] != "-o" else []
    assert message in carom("render", carom.write(BOUNCE), *output, *options, status=2).stderr
    assert old.read_text() == "old"


def test_a_saved_run_cannot_be_changed(carom):
    carom("run", carom.write(BOUNCE), "--trajectory", "run.csv")
    done = carom("render", "--from", "run.csv", "--duration", 1, "-o", "a.svg", status=2)
    assert "--duration: cannot change a saved run" in done.stderr


def test_a_crowd_is_thinned_with_a_note(draw):
    picture = draw({"simulation": {"duration": 0.1}, "bounds": {"min": [0, 0], "max": [220, 220]},
                    "layouts": [{"type": "lattice", "pattern": "square", "cells": [110, 110],
                                 "temperature": 1}]})
    assert len(picture.groups("body")) == 10_000
    for note in ("thinned to 10,000 of 12,100 bodies", "collisions of 5 of 12,100 bodies"):
        assert note in picture.warnings and any(note in text for text in picture.texts())


def recording_in(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_a_long_run_is_thinned_with_a_note(carom, draw):
    long_run = carom.write({**BOUNCE, "simulation": {"duration": 70_000, "timestep": 5}})
    assert "paths end at t = " in draw(long_run).warnings
    done = carom("render", long_run, "-o", "-", "--format", "html")
    run = recording_in(done.stdout)
    assert "1 in 4 of 14,001 frames" in done.stderr and "collisions" in done.stderr
    assert [frame[0] for frame in run["motion"]["first"]["frames"]] == list(range(0, 70_001, 20))
    assert 10_000 <= len(run["events"]) <= 20_000


def test_the_page_holds_the_run_and_refers_to_nothing(carom):
    page = carom("render", carom.write(BOUNCE), "-o", "-", "--format", "html").stdout
    rows = list(csv.reader(io.StringIO(carom("run", "scenario.json").stdout)))[1:]
    frames = recording_in(page)["motion"]["first"]["frames"]
    shown = [[time, *state[2:4], *state[5:7]] for time, _, [state], _ in frames]
    assert shown == [[float(cell) for cell in row if cell != "ball"] for row in rows]
    assert re.findall(r'(?:src|href)="(?!data:)|https?://', page) == []


def test_every_gallery_scenario_is_drawn_alike_twice(carom):
    for path in sorted(carom.gallery.rglob("*.json")):
        first, second = (carom("render", path, "-o", "-", "--duration", 0.05).stdout for _ in "12")
        assert first == second and Svg(first).groups("body"), path
        assert not re.search(r'="[^"]*\b(nan|inf)\b', first), path


# What a picture shows beside bodies and paths: speeds, forces, a second run, walls that move.

FLOOR = {"type": "plane", "point": [0, 1], "normal": [0, 1]}
STACK = {"gravity": [0, -10], "simulation": {"duration": 0.2, "solver": "step"}, "walls": [FLOOR],
         "defaults": {"restitution": 0}, "bodies": [{"position": [5, 1.5]}, {"position": [5, 2.5]}]}
SLOWEST, FASTEST = "#3a46b4", "#f3e02b"


def test_speed_colours_bodies_and_paths(draw):
    picture = draw({"gravity": [0, -10], "simulation": {"duration": 1},
                    "bodies": [{"position": [1, 1], "velocity": [0, 10]}]}, "--color-by", "speed")
    strokes = [figure.get("stroke") for figure in picture.groups("path")[0].iterfind("{*}path")]
    assert (strokes[0], strokes[-1], len(strokes)) == (SLOWEST, FASTEST, 25)
    assert picture.groups("body")[0].find("{*}circle").get("fill") == SLOWEST
    assert {"speed 0", "10"} <= set(picture.texts())


def test_forces_are_as_wide_as_they_are_strong(carom, draw):
    carom("run", carom.write(STACK), "--trajectory", "run.csv", "--contacts", "contacts.csv")
    for options in (["--forces"], ["--from", "run.csv", "--from", "contacts.csv"]):
        picture = draw(STACK, *options, size=10)
        widths = [float(line.get("stroke-width")) for line in picture.groups("forces")[0]]
        assert sorted(widths) == [3.5, 7] and "force 20" in picture.texts()
    assert not draw(STACK).groups("forces")


def test_a_second_trajectory_is_laid_over_the_first(carom, draw):
    """It has its own times, and misses the bounce at t = 2.5."""
    carom("run", carom.write(BOUNCE), "--frames-at-collisions", "--trajectory", "run.csv")
    carom.write("t,id,x,y\n" + "".join(f"{t},ball,{2 + 3 * t},{2 + t}\n"
                                       for t in (0.3, 1.7, 2.4, 2.6, 2.65)), "other.csv")
    both = ["--from", "run.csv", "--from", "other.csv"]
    for scenario in (BOUNCE, None):
        picture = draw(scenario, *both, size=10)
        assert 'first diverge at t = 2.6, where "ball" is off by 0.6' in picture.warnings
        assert [picture.center(role, "ball") for role in ("divergence", "second-body")] == near(
            (9.2, 4.6), (9.95, 4.65))
        assert picture.path("second-path")[1][:1] == near((2.9, 2.3))
    assert "at t = 2.65" in draw(BOUNCE, *both, "--tolerance", 0.7).warnings
    assert "do not diverge" in draw(BOUNCE, *both, "--at", 2).warnings
    assert "do not diverge" in draw(BOUNCE, "--from", "run.csv", "--from", "run.csv").warnings


@pytest.mark.parametrize("options, message", [
    (["--color-by", "sped"], 'did you mean "speed"'),
    (["--tolerance", 1], "--tolerance: is for two trajectories"),
    (["--from", "run.csv"] * 2 + ["--tolerance", -1], "must not be negative"),
    (["--from", "run.csv"] * 3, "is a third trajectory"),
    (["--from", "run.csv", "--forces"], "--forces: needs"),
    (["--forces", "--solver", "step", "--set", "simulation.continuous=false"], "the classic mode")])
def test_bad_usage_of_layers_is_refused(carom, options, message):
    carom("run", carom.write(BOUNCE), "--trajectory", "run.csv")
    assert message in carom("render", "scenario.json", "-o", "a.svg", *options, status=2).stderr


def test_a_path_over_a_slab_is_painted_after_it(draw):
    picture = draw({"gravity": [0, 0, -9.81], "simulation": {"duration": 0.5}, "bodies": [
        {"id": "slab", "static": True, "position": [0, 0, -0.05],
         "shape": {"type": "box", "size": [2, 2, 0.1]}},
        {"id": "ball", "radius": 0.04, "position": [-0.7, 0, 0.3], "velocity": [1.5, 0, 0]}]})
    roles = [group.get("class") for group in picture.root.iterfind(".//{*}g[@class]")]
    assert {"path", "start", "collisions"} <= set(roles[roles.index("body"):])


def test_paths_that_would_hide_a_gas_are_faded(draw):
    def opacity(duration):
        picture = draw({"simulation": {"duration": duration}, "bounds": BOUNCE["bounds"],
                        "layouts": [{"type": "random", "count": 50, "temperature": 1,
                                     "body": {"radius": 0.1}}]})
        return float(picture.groups("path")[0].find("{*}path").get("stroke-opacity"))
    assert opacity(5) == 0.95 and opacity(600) < 0.3


def test_a_large_pocket_does_not_set_the_frame(draw):
    def ball_size(radius):
        picture = draw({"simulation": {"duration": 9}, "bodies": [
            {"position": [0, 5], "velocity": [0, -1]}, {"id": "still", "position": [3, 5]}],
            "walls": [{"type": "pocket", "center": [0, -radius], "radius": radius}]})
        assert len(picture.groups("body")) == 2
        return float(picture.groups("body", "still")[0].find("{*}circle").get("r"))
    assert ball_size(1000) == pytest.approx(ball_size(0.5), rel=0.2)


def test_a_wall_is_drawn_where_it_is_and_where_it_started(draw):
    paddle = {"type": "polyline", "points": [[1, 5], [1, 8]], "motion": {"velocity": [1, 0]}}
    picture = draw({"simulation": {"duration": 3}, "walls": [paddle],
                    "bodies": [{"position": [8, 1]}]}, size=10)
    assert picture.path("walls")[1] == near((4, 5), (4, 8))
    assert picture.path("wall-starts")[1] == near((1, 5), (1, 8))


def test_a_belt_s_chevrons_point_its_way_and_run_with_it(draw):
    def first_chevron(time):
        picture = draw({"walls": [{**FLOOR, "surface_velocity": [0.1, 0]}],
                        "bodies": [{"position": [5, 5]}]}, "--at", time, size=10)
        picture.groups = lambda *_, groups=picture.groups: groups("walls")[-1:]
        points = picture.path("walls")[1]
        return min((points[i:i + 3] for i in range(0, len(points), 3)),
                   key=lambda chevron: abs(chevron[1][0] - 5))
    (arm, _), (tip, _), _ = first_chevron(0)
    assert tip > arm and first_chevron(0.1)[1][0] == pytest.approx(tip + 0.01, abs=1e-3)


def test_an_arc_is_drawn_between_its_ends(draw):
    arc = {"type": "arc", "center": [5, 5], "radius": 4, "from_deg": 180, "to_deg": 270}
    points = draw({"walls": [arc], "bodies": [{"position": [5, 5]}]}, size=10).path("walls")[1]
    assert [points[0], points[-1]] == near((1, 5), (5, 1))
    assert all(math.dist(point, (5, 5)) == pytest.approx(4, abs=1e-3) for point in points)


def test_a_polygon_keeps_its_notch(draw):
    corners = [(1, 1), (5, 1), (5, 2), (2, 2), (2, 5), (1, 5)]
    picture = draw({"bodies": [{"position": [0, 0], "static": True,
                                "shape": {"type": "polygon", "points": corners}}]}, size=10)
    verbs, points = picture.path("body")
    assert verbs.count("M") == 1 and {(round(x), round(y)) for x, y in points} == set(corners)


def test_bodies_show_from_their_source_to_their_sink(carom, draw):
    flow = {"simulation": {"duration": 4, "timestep": 0.5},
            "walls": [{"type": "sink", "point": [3.2, 0], "normal": [-1, 0]}],
            "layouts": [{"type": "source", "count": 3, "rate": 0.4, "position": [1, 1],
                         "body": {"velocity": [1, 0]}}]}
    carom("run", carom.write(flow), "--trajectory", "run.csv")
    for options in ([], ["--from", "run.csv"]):
        picture = draw(flow, *options, size=10)
        assert [picture.center("body", None)] == near((2.5, 1)) and len(picture.groups("body")) == 1
        assert len(picture.groups("path")) == 2


def test_labels_do_not_overprint(draw):
    picture = draw({"bounds": {"min": [0, 0], "max": [60, 60]}, "bodies": [
        {"position": [30 + i, 30], "label": f"long label {i}"} for i in range(4)]})
    places = {(float(text.get("x")), float(text.get("y"))) for text in picture.groups("labels")[0]}
    assert len(places) >= 3
    assert all(a == b or abs(a[0] - b[0]) > 60 or abs(a[1] - b[1]) > 10
               for a in places for b in places)


@pytest.mark.external
def test_a_large_mesh_wall_is_simplified_with_a_note(draw):
    side = 105
    grid = [(i, j) for i in range(side) for j in range(side)]
    wall = {"type": "mesh", "points": [[i, j, math.hypot(i - 50, j - 50) / 9] for i, j in grid],
            "triangles": [corners for i, j in grid if i and j for k in [i * side + j]
                          for corners in ([k, k - 1, k - side], [k - 1, k - side - 1, k - side])]}
    picture = draw({"simulation": {"duration": 0.01}, "walls": [wall],
                    "bodies": [{"position": [50, 50, 9]}]})
    assert "fewer triangles" in picture.warnings and picture.groups("walls")
