"""The replay page in headless Chromium, by keys and clicks."""
import base64
import io
import os
import shutil

import pytest

pytestmark = pytest.mark.external

LEFT, UP, RIGHT, DOWN, END = "\ue012", "\ue013", "\ue014", "\ue015", "\ue010"

# At t = 1 the upper pair collides with an impulse of 4, and the lower with one of 1.
PAIRS = {"name": "two pairs", "simulation": {"duration": 20, "timestep": 0.1},
         "defaults": {"color": "blue"}, "bounds": {"min": [0, 0], "max": [10, 10]},
         "bodies": [{"id": "fast", "position": [1, 7], "velocity": [4, 0]},
                    {"id": "slow", "position": [4, 3], "velocity": [1, 0]},
                    {"id": "upper", "position": [6, 7]},
                    {"id": "lower", "position": [6, 3]}]}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update",
             "--window-size=1100,900", f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]
    for flag in flags + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


class Page:
    def __init__(self, driver, path):
        self.driver = driver
        driver.get(path.as_uri())
        self.wait(lambda: driver.find_elements("css selector", "[data-ready]"))

    def __getitem__(self, name):
        return self.driver.find_element("id", name)

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def act(self):
        from selenium.webdriver import ActionChains
        return ActionChains(self.driver, duration=0)

    def press(self, keys):
        self.act().send_keys(keys).perform()

    def rewind(self):
        self.press(LEFT + "r")

    def frame(self):
        return int(self["frame"].text.split()[1])

    def offset_of(self, x, y):
        """Where a point of the scene is on the canvas."""
        return self.driver.execute_script("""
            const { zoom, corner } = new SceneView(document.getElementById("scene")).layout();
            return add(corner, times(zoom, project(arguments[0])));""", [x, y, 0])

    def click(self, name, x, y):
        """At an offset from the element's corner."""
        size = self[name].size
        self.act().move_to_element_with_offset(self[name], x - size["width"] / 2,
                                               y - size["height"] / 2).click().perform()

    def pixels(self, name="scene"):
        from PIL import Image
        address = self.driver.execute_script("return arguments[0].toDataURL()", self[name])
        return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    def state(self):
        cells = [cell.text for cell in self["state"].find_elements("css selector", "dt, dd")]
        return dict(zip(cells[::2], cells[1::2]))


@pytest.fixture
def replay(carom, browser):
    def open_page(scenario, *options):
        carom("render", carom.write(scenario), "-o", "page.html", *options)
        return Page(browser, carom.folder / "page.html")
    yield open_page
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_keys(replay):
    page = replay(PAIRS, "--speed", 0.25)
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
    page.press(RIGHT + "R" + LEFT)
    assert page.frame() == 0


def test_buttons_and_the_timeline(replay):
    page = replay(PAIRS, "--speed", 0.01)
    for name in ("play", "restart", "forward", "forward", "forward", "back", "faster"):
        page[name].click()
    assert (page.frame(), page["play"].text, page["speed"].text) == (2, "Play", "0.02\u00d7")
    page.press(" ")  # the focus is on a button, which must not act as well
    assert (page["play"].text, page["speed"].text) == ("Pause", "0.02\u00d7")
    page.press(" ")
    page["slider"].click()
    middle = page.frame()
    page.press(RIGHT)
    assert middle in (99, 100) and page.frame() == middle + 1

    ticks = page.pixels("collisions").getchannel("A")
    assert ticks.getbbox()[0] == pytest.approx(ticks.width / 20, abs=2)
    page.click("collisions", ticks.width * 0.2525, 5)
    assert page.frame() == 50
    assert page["kinetic"].text == "kinetic energy 8.5 (peak 8.5)"
    assert page.pixels("energy").getchannel("A").getpixel((20, 40)) > 0


def test_a_click_shows_a_body_s_state(replay):
    page = replay(PAIRS)
    page.rewind()
    page.click("scene", *page.offset_of(6.2, 7))
    assert page.state().items() >= {"id": "upper", "position": "6\n7", "speed": "0"}.items()
    page.press(RIGHT * 12)
    assert page.state().items() >= {"position": "6.8\n7", "velocity": "4\n0"}.items()
    page.click("scene", *page.offset_of(2, 5))
    assert page.state() == {}


def test_toggles(replay):
    page = replay(PAIRS)
    page.rewind()
    page.press(RIGHT * 11)
    for key, name in zip("lvtc", ("labels", "vectors", "trails", "flashes")):
        before, was_on = page.pixels().tobytes(), page[name].is_selected()
        page[name].click()
        assert page.pixels().tobytes() != before, name
        page.press(key)
        assert (page.pixels().tobytes(), page[name].is_selected()) == (before, was_on)


def test_bodies_light_up_in_proportion_to_the_impulse(replay):
    page = replay(PAIRS, "--hide", "labels,paths")
    page.rewind()
    page.press(RIGHT * 11)
    lit = page.pixels()
    page.press("c")
    plain = page.pixels()
    hard, soft = (lit.getpixel(place)[0] - plain.getpixel(place)[0]
                  for place in (tuple(page.offset_of(5, y)) for y in (7, 3)))
    assert soft > 10 and hard / soft == pytest.approx(4, rel=0.1)


def test_users_text_stays_text(replay):
    text = "</script><!--<script>document.title='x'</script><b>&amp;"
    page = replay({"name": text, "description": text, "bodies": [
        {"id": text, "label": text, "color": text, "position": [0, 0]}]})
    page.rewind()
    page.click("scene", *page.offset_of(0, 0))
    shown = {page.driver.title, page["title"].text, page["description"].text, page.state()["id"]}
    assert shown == {text} and page.driver.find_elements("tag name", "b") == []


TURNED = {"axis": [1, 2, 0.5], "angle_deg": 50}
SOLIDS = {"gravity": [0, 0, -1], "simulation": {"duration": 0.1},
          "walls": [{"type": "plane", "point": [0, 0, 0], "normal": [0, 0, 1]}],
          "bodies": [{"position": [2 * (i % 3), 2 * (i // 3), 1.2], "orientation": TURNED, **keys}
                     for i, keys in enumerate([
                         {"shape": {"type": "box", "size": [1, 1.2, 0.8]}},
                         {"shape": {"type": "cylinder", "radius": 0.5, "length": 1}},
                         {"shape": {"type": "cone", "radius": 0.5, "length": 1}},
                         {"shape": {"type": "tapered_capsule", "radii": [0.2, 0.4], "length": 0.8}},
                         {"spin": [1, 0, 0]},
                         {"image": "face.png"}])]}
STRIPES = {"table": "pool-9ft", "layouts": [{"type": "rack", "pattern": "nine-ball"}]}


@pytest.mark.parametrize("scenario, options", [
    (SOLIDS, []), (STRIPES, ["--region", "1.8,0.5,2.2,0.8"])], ids=["solids", "stripes"])
def test_the_page_paints_what_a_png_shows(carom, replay, scenario, options):
    from PIL import Image, ImageChops, ImageFilter
    Image.linear_gradient("L").save(carom.folder / "face.png")
    options = [*options, "--hide", "labels,paths,arrows,starts,scale,legend,title"]
    page = replay(scenario, *options)
    page.press(END)
    canvas = page.pixels()
    shown = canvas.crop(canvas.getchannel("A").getbbox()).convert("RGB")
    carom("render", "scenario.json", "-o", "a.png", "--width", shown.width, *options)
    wanted = Image.open(carom.folder / "a.png").convert("RGB").resize(shown.size)

    blur = ImageFilter.BoxBlur(3)  # forgives the edges, which the two smooth differently
    difference = ImageChops.difference(shown.filter(blur), wanted.filter(blur))
    assert max(high for _, high in difference.getextrema()) < 40
