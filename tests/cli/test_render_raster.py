"""PNG and GIF pictures, decoded with Pillow."""
import subprocess

import pytest

pytestmark = pytest.mark.external

RED, BLUE, LIME, WHITE = (255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 255)
SQUARE = {"type": "box", "size": [2, 2]}
CROSSING = {"simulation": {"duration": 2}, "bodies": [
    {"position": [2, 7], "velocity": [3, 0], "shape": SQUARE, "color": "red"},
    {"position": [5, 2], "shape": SQUARE, "color": "blue"}]}

# The window is 600 wide, within margins of 14.
BARE = ["--region", "0,0,10,10", "--hide", "labels,scale,legend,paths,starts,arrows"]


@pytest.fixture
def picture(carom):
    from PIL import Image

    def render(scenario, name, *options):
        carom("render", carom.write(scenario), "-o", name, *options)
        return Image.open(carom.folder / name)
    return render


def color_at(image, x, y):
    zoom = image.width / 628
    return image.convert("RGB").getpixel((zoom * (14 + 60 * x), zoom * (614 - 60 * y)))


def test_png_shows_the_bodies_where_they_end(picture):
    image = picture(CROSSING, "a.png", *BARE)
    assert (image.format, image.size) == ("PNG", (1256, 1256))
    assert [color_at(image, *place) for place in [(8, 7), (5, 2), (2, 7)]] == [RED, BLUE, WHITE]
    assert picture(CROSSING, "b.png", *BARE, "--width", 300).size == (300, 300)


def test_png_and_svg_show_the_same(carom, picture):
    from PIL import Image, ImageChops, ImageStat
    shot = (carom.gallery / "pool" / "nine-ball-break.json").read_text(encoding="utf-8")
    ours = picture(shot, "a.png", "--hide", "title,legend,scale").convert("RGB")
    carom("render", "scenario.json", "-o", "a.svg", "--hide", "title,legend,scale")
    subprocess.run(["rsvg-convert", "-z", "2", "a.svg", "-o", "b.png"], cwd=carom.folder,
                   check=True)
    theirs = Image.open(carom.folder / "b.png").convert("RGB")
    assert max(ImageStat.Stat(ImageChops.difference(ours, theirs)).rms) < 2


def test_gif_plays_the_run_in_real_time(picture):
    from PIL import ImageSequence
    image = picture(CROSSING, "a.gif", *BARE, "--fps", 10, "--width", 157)
    assert (image.format, image.n_frames, image.info["loop"]) == ("GIF", 21, 0)
    delays = []
    for index, frame in enumerate(ImageSequence.Iterator(image)):
        delays.append(frame.info["duration"])
        x = 2 + 0.3 * index
        assert [color_at(frame, x + offset, 7) for offset in (-1.2, -0.8, 0.8, 1.2)] == [
            WHITE, RED, RED, WHITE]
        assert color_at(frame, 5, 2) == BLUE
    assert delays == [600] + [100] * 19 + [1500]


def test_gif_of_a_saved_run_keeps_its_speed(carom, picture):
    carom("run", carom.write(CROSSING), "--trajectory", "run.csv")
    image = picture(CROSSING, "a.gif", *BARE, "--from", "run.csv", "--speed", 4, "--fps", 10,
                    "--width", 157)
    image.seek(2)
    assert (image.n_frames, image.info["duration"], color_at(image, 4.4, 7)) == (6, 100, RED)


@pytest.mark.parametrize("name", ["face.png", "face.jpg"])
def test_an_image_turns_with_its_body(carom, picture, name):
    from PIL import Image
    face = Image.new("RGB", (64, 64), BLUE)
    face.paste(LIME, (0, 0, 64, 32))
    face.save(carom.folder / name)
    scenario = {"bodies": [{"position": [5, 5], "radius": 3, "angle_deg": 90, "image": name}]}
    image = picture(scenario, "a.png", *BARE)
    assert [color_at(image, *place) for place in [(3.5, 5), (6.5, 5), (2.3, 2.3)]] == [
        pytest.approx(color, abs=4) for color in (LIME, BLUE, WHITE)]

    carom.write((carom.folder / name).read_bytes()[:60], name)
    assert "is damaged" in carom("render", "scenario.json", "-o", "b.png", status=2).stderr


def quartered():
    from PIL import Image
    face = Image.new("RGB", (64, 32), BLUE)
    face.paste(LIME, (0, 0, 32, 16))
    face.paste(RED, (32, 0, 64, 16))
    return face


def quarters_of(image):
    return [color_at(image, x, y) for y in (7, 3) for x in (3, 7)]


def poster(name):
    return {"bodies": [{"position": [5, 5], "shape": {"type": "box", "size": [8, 8]},
                        "image": name}]}


def svg_as_rsvg_shows_it(carom):
    from PIL import Image
    done = carom("render", "scenario.json", "-o", "a.svg", *BARE)
    subprocess.run(["rsvg-convert", "a.svg", "-o", "b.png"], cwd=carom.folder, check=True)
    return Image.open(carom.folder / "b.png"), done.stderr


@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_jpeg_is_turned_as_its_exif_says(carom, picture, orientation):
    from PIL import Image, ImageOps
    exif = Image.Exif()
    exif[0x112] = orientation
    exif.endian = "<>"[orientation % 2]
    quartered().save(carom.folder / "face.jpg", exif=exif, quality=95)
    upright = ImageOps.exif_transpose(Image.open(carom.folder / "face.jpg")).resize((40, 40))
    wanted = [pytest.approx(upright.getpixel((x, y)), abs=6) for y in (10, 30) for x in (10, 30)]
    assert quarters_of(picture(poster("face.jpg"), "a.png", *BARE)) == wanted
    assert quarters_of(svg_as_rsvg_shows_it(carom)[0]) == wanted


@pytest.mark.parametrize("mode, stray", [("CMYK", b""), ("RGB", b"stray")])
def test_a_jpeg_that_a_browser_shows_is_drawn(carom, picture, mode, stray):
    quartered().convert(mode).save(carom.folder / "face.jpg", quality=95)
    content = (carom.folder / "face.jpg").read_bytes()
    carom.write(content.replace(b"\xff\xdb", stray + b"\xff\xdb", 1), "face.jpg")
    assert quarters_of(picture(poster("face.jpg"), "a.png", *BARE)) == [
        pytest.approx(color, abs=6) for color in (LIME, RED, BLUE, BLUE)]


def test_an_svg_with_two_large_images_opens(carom):
    for name in "ab":
        quartered().resize((1400, 1400)).save(carom.folder / f"{name}.png", compress_level=0)
    carom.write({"bodies": [*poster("a.png")["bodies"],
                            {"position": [9.6, 9.6], "image": "b.png"}]})
    image, warnings = svg_as_rsvg_shows_it(carom)
    assert (quarters_of(image), warnings) == ([LIME, RED, BLUE, BLUE], "")


def test_an_svg_with_a_huge_image_opens(carom):
    quartered().resize((1650, 1600)).save(carom.folder / "face.png", compress_level=0)
    assert (carom.folder / "face.png").stat().st_size > 7_900_000
    carom.write(poster("face.png"))
    image, warnings = svg_as_rsvg_shows_it(carom)
    assert quarters_of(image) == [LIME, RED, BLUE, BLUE] and "is reduced" in warnings
