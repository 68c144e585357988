"""The replay page in headless Chromium, by keys, mouse and touch."""
import base64
import io
import math
import os
import shutil

import pytest

pytestmark = pytest.mark.external

LEFT, UP, RIGHT, DOWN, END = "\ue012", "\ue013", "\ue014", "\ue015", "\ue010"
SHIFT, ESCAPE = "\ue008", "\ue00c"
DESKTOP, UPRIGHT_PHONE, LEVEL_PHONE = (900, 640), (390, 720), (667, 375)

# At t = 1 the upper pair collides with an impulse of 4, and the lower with one of 1.
PAIRS = {"name": "two pairs", "simulation": {"duration": 20, "timestep": 0.1},
         "defaults": {"color": "blue"}, "bounds": {"min": [0, 0], "max": [10, 10]},
         "bodies": [{"id": "fast", "position": [1, 7], "velocity": [4, 0]},
                    {"id": "slow", "position": [4, 3], "velocity": [1, 0]},
                    {"id": "upper", "position": [6, 7]},
                    {"id": "lower", "position": [6, 3]}]}

# It lands at t = 0.6, between two frames, at a speed of 6.
DROP = {"gravity": [0, -10], "simulation": {"duration": 1, "timestep": 0.25},
        "walls": [{"id": "floor", "type": "plane", "point": [0, 0], "normal": [0, 1]}],
        "bodies": [{"id": "ball", "position": [0, 2.3], "color": "white"}]}

STACK = {"gravity": [0, -10], "simulation": {"duration": 0.2, "solver": "step"},
         "walls": DROP["walls"], "defaults": {"restitution": 0, "color": "white"},
         "bodies": [{"position": [0, 0.5]}, {"position": [0, 1.5]}]}


def start_browser(profile, *flags):
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags += ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
              "--disable-background-networking", "--disable-component-update",
              f"--user-data-dir={profile}")
    for flag in flags + (("--no-sandbox",) if os.geteuid() == 0 else ()):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_browser(tmp_path_factory.mktemp("profile")) as driver:
        yield driver


class Page:
    """It starts paused, as for someone who asks for less motion, unless it `plays`."""

    def __init__(self, driver, path, size=DESKTOP, scheme="light", plays=False):
        self.driver = driver
        self.tell("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                  deviceScaleFactor=1, mobile=False)
        self.tell("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": scheme},
            {"name": "prefers-reduced-motion", "value": "no-preference" if plays else "reduce"}])
        driver.get(path.as_uri())
        self.wait(lambda: driver.find_elements("css selector", "[data-ready]"))

    def __getitem__(self, name):
        return self.driver.find_element("id", name)

    def tell(self, command, **parameters):
        self.driver.execute_cdp_cmd(command, parameters)

    def ask(self, expression, *arguments):
        """Its value, once the scene has been drawn."""
        return self.driver.execute_async_script(
            f"requestAnimationFrame(() => arguments[arguments.length - 1]({expression}))",
            *arguments)

    def wait(self, condition, message=""):
        from selenium.webdriver.support.wait import WebDriverWait
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition(), message)

    def act(self):
        from selenium.webdriver import ActionChains
        return ActionChains(self.driver, duration=0)

    def press(self, keys):
        self.act().send_keys(keys).perform()

    def frame(self):
        return int(self["frame"].get_attribute("value").split()[1])

    def offset_of(self, x, y, z=0):
        """Where a point of the scene is on the canvas."""
        return self.ask("thePlayer.view.camera.project(arguments[0])", [x, y, z])[:2]

    def in_window(self, name, x, y):
        corner = self[name].location
        return {"x": corner["x"] + x, "y": corner["y"] + y}

    def mouse(self, what, name, x, y, **more):
        self.tell("Input.dispatchMouseEvent", type=f"mouse{what}", **self.in_window(name, x, y),
                  **{"button": "left", "clickCount": 1, **more})

    def click(self, name, x, y):
        """At an offset from the element's corner."""
        for what in ("Pressed", "Released"):
            self.mouse(what, name, x, y)

    def drag(self, start, end, **more):
        for what, place in [("Pressed", start), ("Moved", end), ("Released", end)]:
            self.mouse(what, "scene", *place, **more)

    def touch(self, *moments):
        """Each moment has a place in the window for each finger."""
        for index, fingers in enumerate(moments):
            self.tell("Input.dispatchTouchEvent", type="touchMove" if index else "touchStart",
                      touchPoints=[{**finger, "id": i} for i, finger in enumerate(fingers)])
        self.tell("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def pixels(self, name="scene"):
        from PIL import Image
        address = self.ask("arguments[0].toDataURL()", self[name])
        return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    def color_at(self, *point):
        return self.pixels().getpixel(tuple(self.offset_of(*point)))

    def state(self):
        return dict(self.ask("""[...document.querySelectorAll("#state div")].map(
            (row) => [row.firstChild.innerText, row.lastChild.innerText.replace(/\\n/g, " ")])"""))

    def events(self):
        return self.ask("[...element('events').children].map((item) => item.lastChild.data)")


@pytest.fixture
def replay(carom, browser):
    def open_page(scenario, *options, **window):
        path = carom.write(scenario) if isinstance(scenario, dict) else carom.gallery / scenario
        carom("render", path, "-o", "page.html", *options)
        return Page(browser, carom.folder / "page.html", **window)
    yield open_page
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_keys(replay):
    page = replay(PAIRS, "--speed", 0.25, plays=True)
    page.wait(lambda: page.frame() > 0)
    assert page["rate"].text.endswith(" fps") and page["play"].text == "Pause"
    page.press("pr")
    assert (page.frame(), page["play"].text, page["rate"].text) == (0, "Play", "paused")
    page.press(RIGHT * 3 + LEFT)
    assert (page.frame(), page["time"].text) == (2, "t = 0.20")
    page.press(DOWN)
    assert page["speed"].text == "0.125\u00d7"
    page.press(UP * 9)
    assert (page["speed"].text, page.frame()) == ("64\u00d7", 2)
    page.press(" ")
    page.wait(lambda: page["rate"].text == "paused" and page.frame() == 200)
    page.press(DOWN * 12 + "R")
    assert page.frame() < 200 and page["play"].text == "Pause"

    for keys, chosen in [("b", "fast"), ("bb", "upper"), ("BBB", "lower"), (ESCAPE, None)]:
        page.press(keys)
        assert page.state().get("id") == chosen


def test_buttons_and_the_timeline(replay):
    page = replay(PAIRS, "--speed", 0.01)
    for name in ("forward", "restart", "forward", "forward", "forward", "back", "faster"):
        page[name].click()
    assert (page.frame(), page["play"].text, page["speed"].text) == (2, "Play", "0.02\u00d7")
    page["slider"].click()
    middle = page.frame()
    page.press(RIGHT)
    assert middle in (99, 100) and page.frame() == middle + 1

    ticks = page.pixels("ticks").getchannel("A")
    assert ticks.getbbox()[0] == pytest.approx(ticks.width / 20, abs=2)
    page.click("ticks", ticks.width / 20 - 5, 5)
    assert page["time"].text == "t = 1"
    page.click("energy", ticks.width * 0.2525, 5)
    assert page.frame() == 50
    assert page["kinetic"].text == "kinetic energy 8.5 (peak 8.5)"
    assert page.pixels("energy").getchannel("A").getpixel((20, 40)) > 0


def test_space_works_the_control_that_has_the_focus(replay):
    page = replay(PAIRS)
    page["forward"].send_keys("  ")
    page["vectors"].send_keys(" ")
    assert (page.frame(), page["vectors"].is_selected(), page["play"].text) == (2, True, "Play")


def test_time_holds_while_the_slider_is_held(replay):
    page = replay(PAIRS, plays=True)
    middle = page["slider"].size["width"] / 2
    page.mouse("Pressed", "slider", middle, 10)
    times = {page.ask("thePlayer.time") for _ in range(4)}
    assert list(times) == [pytest.approx(10, abs=0.1)]
    page.mouse("Released", "slider", middle, 10)
    page.wait(lambda: page.frame() > 101)


def test_a_click_shows_a_body_s_state(replay):
    page = replay(PAIRS)
    page.click("scene", *page.offset_of(6.2, 7))
    assert page.state().items() >= {"id": "upper", "position": "x 6 y 7", "speed": "0"}.items()
    page.press(RIGHT * 12)
    assert page.state().items() >= {"position": "x 6.8 y 7", "velocity": "x 4 y 0"}.items()
    page.click("scene", *page.offset_of(2, 5))
    assert page.state() == {}


def test_an_event_is_shown_at_its_own_instant(replay):
    page = replay(DROP)
    assert page.events() == ["ball hits floor"]
    page["events"].find_element("tag name", "button").click()
    page.press("b")
    assert page["time"].text == "t = 0.6"
    assert page.state().items() >= {"position": "x 0 y 0.5", "velocity": "x 0 y 6"}.items()
    assert page["kinetic"].text == "kinetic energy 18 (peak 18)"  # no frame has more than 12.5
    for time, height, speed in [(0.55, 0.7875, -5.5), (0.7, 1.05, 5)]:
        state = page.ask("films.first.stateAt(0, arguments[0])", time)
        assert [state["position"][1], state["velocity"][1]] == pytest.approx([height, speed])


def test_a_long_list_of_events_reaches_its_last(replay):
    page = replay({"simulation": {"duration": 64, "timestep": 1},
                   "bounds": {"min": [0, 0], "max": [2, 2]},
                   "bodies": [{"position": [1, 1], "velocity": [1, 0]}]})
    page.press(END)
    assert page["count"].text == "64 of 64"
    assert page.ask("element('events').lastChild.firstChild.innerText") == "63.5"


def test_balls_that_share_a_pocket_are_listed_and_can_be_clicked(replay):
    page = replay({"table": "pool-9ft", "simulation": {"duration": 3}, "bodies": [
        {"id": name, "position": [x, x], "velocity": [-1, -1]}
        for name, x in [("1", 0.2), ("2", 0.5)]]})
    page["kinds"].send_keys(DOWN)
    assert [text.split(" into")[0] for text in page.events()] == ["1 drops", "2 drops"]
    page.press("nn")
    for body, name in enumerate("12"):
        page.click("scene", *page.ask("thePlayer.view.actors[arguments[0]].center", body))
        assert page.state()["id"] == name and "pocketed in" in page.state()["state"]
    assert {"position (m)", "velocity (m/s)", "mass (kg)"} <= set(page.state())


def test_toggles(replay):
    page = replay(PAIRS)
    page.press(RIGHT * 11)
    for key, name in zip("lvtck", ("labels", "vectors", "trails", "flashes", "speeds")):
        before, was_on = page.pixels().tobytes(), page[name].is_selected()
        page[name].click()
        assert page.pixels().tobytes() != before, name
        page.press(key)
        assert (page.pixels().tobytes(), page[name].is_selected()) == (before, was_on)
    assert not page["forces"].is_displayed() and not page["second"].is_displayed()


def test_zoom_pan_follow_and_reset(replay):
    page = replay(PAIRS)

    def seen():
        """Where the middle of the box is, and the pixels to a unit."""
        (x, y), (right, _) = page.offset_of(5, 5), page.offset_of(6, 5)
        return pytest.approx((x, y, right - x), abs=1)
    x, y, scale = seen().expected
    page.mouse("Wheel", "scene", x + scale, y, deltaX=0, deltaY=-350)
    page.wait(lambda: seen() == (x - scale, y, 2 * scale))
    page.press("0")
    page.drag((100, 100), (140, 70))
    assert seen() == (x + 40, y - 30, scale) and page.state() == {}
    page.press("0d++")
    assert seen() == (x - 60, y, 2 * scale)
    page["reset"].click()
    page.touch(*([page.in_window("scene", x + side * gap, y) for side in (-1, 1)]
                 for gap in (30, 60, 90)))
    assert seen() == (x, y, 3 * scale)

    page.press("0bf" + RIGHT * 5)
    assert page.offset_of(3, 7) == pytest.approx([x, y])
    page["reset"].click()
    assert seen() == (x, y, scale) and not page["follow"].is_selected()


# A ball lies in an open box, which is one mesh.
CUP = {"simulation": {"duration": 0.01}, "bodies": [
    {"id": "ball", "position": [0, 0, 0.5], "radius": 0.3, "color": "red"},
    {"id": "cup", "position": [0, 0, 0], "static": True, "color": "blue", "shape": {
        "type": "mesh",
        "points": [[size * x, size * y, z] for size, z in [(1, 0), (1, 1), (0.9, 1), (0.9, 0.1)]
                   for x, y in [(1, 1), (-1, 1), (-1, -1), (1, -1)]],
        "triangles": [[0, 2, 1], [0, 3, 2], [12, 13, 14], [12, 14, 15]] + [
            triangle for i in range(12) for j in [i - i % 4 + (i + 1) % 4]
            for triangle in ([i, j, j + 4], [i, j + 4, i + 4])]}}]}


def test_orbiting_shows_what_a_mesh_hid(replay):
    page = replay(CUP, "--view", "front", "--hide", "labels")

    def body_seen():
        red, _, blue, _ = page.color_at(0, 0, 0.5)
        return "ball" if red > blue else "cup"
    assert body_seen() == "cup"
    page.drag((200, 50), (200, 300))
    assert body_seen() == "ball" and page.ask("thePlayer.view.camera.view[2][2]") > 0.999999
    page.press("0" + "w" * 5)
    assert body_seen() == "ball"
    page.press("0")
    page.touch(*([page.in_window("scene", x, 100)] for x in (100, 150, 200)))
    assert page.ask("thePlayer.view.camera.view[2]") == pytest.approx(
        [-math.sin(0.8), -math.cos(0.8), 0], abs=1e-6)

    x, y = page.offset_of(0, 0)
    page.drag((100, 100), (120, 100), modifiers=8)
    page.act().key_down(SHIFT).send_keys(UP).key_up(SHIFT).perform()
    assert page.offset_of(0, 0) == pytest.approx([x + 20, y + 30])


def test_forces_are_as_wide_as_they_are_strong(replay):
    page = replay(STACK, "--hide", "labels")
    page.press(END + "g")
    image = page.pixels()

    def width_at(height):
        x, y = page.offset_of(0, height)
        return sum(image.getpixel((x + step, y))[1] < 128 for step in range(-9, 10))
    assert [width_at(0.25), width_at(1.25)] == pytest.approx([7, 3.5], abs=1)


def test_a_second_trajectory_s_divergence_is_an_event(carom, replay):
    carom("run", carom.write(PAIRS), "--trajectory", "a.csv")
    carom("run", "scenario.json", "--set", "bodies.lower.mass=3", "--trajectory", "b.csv")
    page = replay(PAIRS, "--from", "a.csv", "--from", "b.csv", "--tolerance", 0.06)
    page.press("n")
    assert (page.events(), page["time"].text) == (["slow first diverges"], "t = 1.2")
    both = page.pixels().tobytes()
    page["second"].click()
    assert page.pixels().tobytes() != both


def test_walls_move_and_bodies_come_and_go(replay):
    page = replay({"simulation": {"duration": 4, "timestep": 1}, "walls": [
        {"type": "polyline", "points": [[0, 2], [0, 6]], "motion": {"velocity": [1, 0]}},
        {"type": "sink", "point": [3, 0], "normal": [-1, 0]}], "layouts": [
        {"type": "source", "count": 2, "rate": 0.5, "position": [0.5, 0],
         "body": {"velocity": [1, 0]}}]}, "--sample-interval", 1)
    for time, count in enumerate([1, 1, 2, 1]):
        assert page.ask("thePlayer.view.actors.length") == count
        assert [page.color_at(x, 5)[3] > 0 for x in range(3)] == [x == time for x in range(3)]
        page.press(RIGHT)


def test_bodies_light_up_in_proportion_to_the_impulse(replay):
    page = replay(PAIRS, "--hide", "labels,paths")
    page.press(RIGHT * 11)
    lit = page.pixels()
    page.press("c")
    plain = page.pixels()
    hard, soft = (lit.getpixel(place)[0] - plain.getpixel(place)[0]
                  for place in (tuple(page.offset_of(5, y)) for y in (7, 3)))
    assert soft > 10 and hard / soft == pytest.approx(4, rel=0.1)


def test_a_run_that_ends_on_a_collision_ends_in_true_colours(replay):
    page = replay(DROP, "--set", "simulation.max_collisions=1", "--hide", "labels,paths")
    page.press(END)
    assert min(page.color_at(0, 0.5)) > 240


def test_a_slow_body_s_vector_is_readable(replay):
    page = replay({"drag": 2, "simulation": {"duration": 4}, "bounds": PAIRS["bounds"],
                   "bodies": [{"position": [1, 5], "velocity": [6, 0]}]}, "--hide", "paths")
    page.press(END + "v")
    assert page.pixels().getpixel(tuple(
        at + step for at, step in zip(page.offset_of(4.5, 5), (20, 0))))[3] > 0


def test_labels_do_not_overprint(replay):
    page = replay("rigid/hopper.json", "--duration", 0.1, size=(900, 1100))
    page.press("l")
    boxes = page.ask("thePlayer.view.labels")
    assert len(boxes) > 50
    for index, box in enumerate(boxes):
        for other in boxes[:index]:
            assert any(abs(box["center"][i] - other["center"][i])
                       >= box["half"][i] + other["half"][i] for i in (0, 1))


def test_dice_play_smoothly_and_can_be_read(replay):
    page = replay({"name": "a die", "gravity": [0, 0, -10], "simulation": {"duration": 0.1},
                   "bodies": [{"position": [0, 0, 0], "shape": {"type": "box", "size": [1, 1, 1]},
                               "orientation": {"axis": [1, 0, 0], "angle_deg": 90}}]})
    page.press(END + "b")
    assert page.frame() >= 8 * 50 and page.state()["face up"] == "3"


def test_a_dark_scheme_gives_a_dark_page(replay):
    page = replay(DROP, scheme="dark")
    paper = page.ask("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    assert max(map(int, paper)) < 50
    assert min(page.color_at(1, 0)[:3]) > 120


@pytest.mark.parametrize("size", [UPRIGHT_PHONE, LEVEL_PHONE], ids=["upright", "level"])
def test_every_control_can_be_tapped_on_a_phone(carom, replay, size):
    scenario = {**STACK, "actions": [{"type": "scale_speed", "at": 0.1, "factor": 1}]}
    carom("run", carom.write(scenario), "--trajectory", "a.csv", "--contacts", "contacts.csv")
    carom.write("t,id,x,y\n0,b0,0,0.5\n0.2,b0,1,0.5\n", "b.csv")
    page = replay(scenario, "--from", "a.csv", "--from", "contacts.csv", "--from", "b.csv",
                  size=size)
    page.touch([page.in_window("scene", *page.offset_of(0, 1.5))])
    page.wait(lambda: page.state().get("id") == "b1")
    assert page.ask("element('state').getBoundingClientRect().bottom") <= size[1]
    assert page.ask("document.documentElement.scrollWidth") == size[0]

    controls = page.driver.find_elements(
        "css selector", "button, label, select, summary, #slider, #ticks, #energy")
    assert len(controls) == 26
    for control in controls:
        name, box, was_on = page.driver.execute_script("""
            const [control] = arguments;
            window.wasTapped = false;
            control.addEventListener(control.id === "slider" ? "change" : "click",
                                     () => { wasTapped = true; });
            control.scrollIntoView({ block: "nearest" });
            return [control.outerHTML, control.getBoundingClientRect(), control.control?.checked];
            """, control)
        assert min(box["width"], box["height"]) >= (18 if "<canvas" in name else 44), name
        page.touch([{"x": box["x"] + 0.6 * box["width"], "y": box["y"] + box["height"] / 2}])
        page.wait(lambda: page.driver.execute_script("return wasTapped"), name)
        if "<label" in name:
            assert control.find_element("tag name", "input").is_selected() != was_on, name
        if "<select" in name:
            page.press(ESCAPE)


def test_without_webgl_the_bodies_are_sketched(carom, tmp_path):
    carom("render", carom.write(PAIRS), "-o", "page.html", "--hide", "labels")
    with start_browser(tmp_path / "profile", "--disable-webgl") as driver:
        page = Page(driver, carom.folder / "page.html")
        page.click("scene", *page.offset_of(6.2, 7))
        assert (page.state()["id"], page.color_at(6, 7)) == ("upper", (0, 0, 255, 255))
        assert "no WebGL" in page["about"].text


def test_users_text_stays_text(replay):
    text = "</script><!--<script>document.title='x'</script><b>&amp;"
    page = replay({**DROP, "name": text, "description": text, "bodies": [
        {"id": text, "label": text, "color": text, "position": [0, 1]}]})
    page.click("scene", *page.offset_of(0, 1))
    shown = {page.driver.title, page["title"].text, page["description"].text, page.state()["id"],
             page.events()[0].removesuffix(" hits floor")}
    assert shown == {text} and page.driver.find_elements("tag name", "b") == []


TURNED = {"axis": [1, 2, 0.5], "angle_deg": 50}
DUMBBELL = {"type": "compound", "parts": [
    {"shape": {"type": "sphere", "radius": 0.3}, "position": [0, 0, 0.5]},
    {"shape": {"type": "box", "size": [0.2, 0.2, 1]}}]}
SOLIDS = {"gravity": [0, 0, -1], "simulation": {"duration": 0.1},
          "walls": [{"type": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}],
          "bodies": [{"position": [2 * (i % 3), 2 * (i // 3), 1.2], "orientation": TURNED, **keys}
                     for i, keys in enumerate([
                         {"shape": {"type": "box", "size": [1, 1, 1]}, "id": "die"},
                         {"shape": {"type": "cylinder", "radius": 0.5, "length": 1}},
                         {"shape": {"type": "cone", "radius": 0.5, "length": 1}},
                         {"shape": {"type": "tapered_capsule", "radii": [0.2, 0.4], "length": 0.8}},
                         {"spin": [1, 0, 0]},
                         {"image": "face.png"},
                         {"shape": DUMBBELL},
                         {"shape": CUP["bodies"][1]["shape"], "scale": 0.5}])]}
STRIPES = {"table": "pool-9ft", "layouts": [{"type": "rack", "pattern": "nine-ball"}]}


@pytest.mark.parametrize("scenario, options", [
    (SOLIDS, []), (STRIPES, ["--region", "1.8,0.5,2.2,0.8"]), (PAIRS, ["--color-by", "speed"])],
    ids=["solids", "stripes", "speeds"])
def test_the_page_paints_what_a_png_shows(carom, replay, scenario, options):
    from PIL import Image, ImageChops, ImageFilter
    Image.linear_gradient("L").save(carom.folder / "face.png")
    options = [*options, "--hide", "labels,paths,arrows,starts,collisions,scale,legend,title"]
    page = replay(scenario, *options, size=(1100, 900))
    page.press(END)
    canvas = page.pixels()
    canvas = Image.alpha_composite(Image.new("RGBA", canvas.size, "white"), canvas).convert("RGB")
    size, room, zoom = page.ask("""[stage.size, thePlayer.view.camera.size,
                                    thePlayer.view.camera.scale / stage.scale]""")
    carom("render", "scenario.json", "-o", "a.png", *options)
    wanted = Image.open(carom.folder / "a.png").convert("RGB")

    def window_of(image, middle, scale):
        box = [middle[i] + side * scale * size[i] / 2 for side in (-1, 1) for i in (0, 1)]
        blur = ImageFilter.BoxBlur(3)  # forgives the edges, which the two smooth differently
        return image.transform(tuple(size), Image.EXTENT, box, Image.BILINEAR).filter(blur)
    difference = ImageChops.difference(window_of(canvas, [side / 2 for side in room], zoom),
                                       window_of(wanted, [side / 2 for side in wanted.size], 2))
    assert max(high for _, high in difference.getextrema()) < 40
