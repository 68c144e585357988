"""`carom fit` recovers the values that made a track."""
import csv
import io
import json
import math
import random

import pytest

SPEED, ANGLE = "actions[0].speed", "actions[0].angle_deg"
STROKE = ["--free", f"{SPEED}=0.5:5", "--free", f"{ANGLE}=0:360"]
VX, VY = "bodies.a.velocity[0]", "bodies.a.velocity[1]"
THROW = ["--free", f"{VX}=-5:5", "--free", f"{VY}=-5:5"]
GLIDER = {"bodies": [{"id": "a", "position": [1, 2], "velocity": [0, 0]}]}


def shot(speed=1, angle=0, **more):
    return {"table": "pool-9ft", "simulation": {"duration": 3},
            "bodies": [{"id": "cue", "position": [0.6, 0.4]}, {"id": "1", "position": [1.3, 0.8]}],
            "actions": [{"type": "strike", "body": "cue", "speed": speed, "angle_deg": angle}],
            **more}


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def tracked(carom, scenario, *options, noise=0.001, interval="1/30"):
    """The rows of a camera that sees the scenario: [t, id, x, y]."""
    path = carom.write(scenario, "truth.json")
    done = carom("run", path, "--sample-interval", interval, *options)
    blur = random.Random(1)
    return [[float(row["t"]), row["id"], *(blur.gauss(float(row[axis]), noise) for axis in "xy")]
            for row in table(done.stdout)]


def write_track(carom, rows, name="track.csv", header="t,id,x,y"):
    return carom.write("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n", name)


def line(times=(0.1, 0.25, 0.7, 1.3, 12)):
    return [[t, "a", 1 + 3 * t, 2 - 0.5 * t] for t in times]


def fit(carom, scenario, rows, *options, header="t,id,x,y", status=0):
    track = write_track(carom, rows, header=header)
    return carom("fit", carom.write(scenario), "--observed", track, *options, status=status)


def test_a_straight_track_gives_the_least_squares_line(carom):
    rows = [[t, "a", x + 0.01 * (-1) ** k, y] for k, (t, _, x, y) in enumerate(line())]
    slope = sum(t * (x - 1) for t, _, x, _ in rows) / sum(t * t for t, *_ in rows)
    rms = math.sqrt(sum((x - 1 - slope * t) ** 2 for t, _, x, _ in rows) / len(rows))
    [got] = table(fit(carom, GLIDER, rows, *THROW).stdout)  # the last time is past the duration
    assert float(got[VX]) == pytest.approx(slope, abs=1e-7)
    assert float(got[VY]) == pytest.approx(-0.5, abs=1e-7)
    assert float(got["rms"]) == pytest.approx(rms, rel=1e-6)
    assert (got["points"], got["outliers"]) == ("5", "0")


def test_a_track_as_people_have_it(carom):
    """One ball only, uneven times in no order, a long gap, lost frames and wild points."""
    chance = random.Random(2)
    rows = [row for row in tracked(carom, shot(2.2, 31), interval="0.005")
            if row[1] == "cue" and not 1 < row[0] < 1.5 and chance.random() < 0.25]
    for row in rows[3::25]:
        row[2:] = [2.5 - row[2], 5]
    wild = len(rows[3::25])
    lost = [[1.1, "cue", "", ""], [1.2, "cue", "NaN", "nan"]]
    seen = rows + lost
    chance.shuffle(seen)
    [got] = table(fit(carom, shot(), seen, *STROKE).stdout)
    assert float(got[SPEED]) == pytest.approx(2.2, rel=0.01)
    assert float(got[ANGLE]) == pytest.approx(31, abs=0.1)
    assert (int(got["points"]), int(got["outliers"])) == (len(rows), wild)
    assert float(got["rms"]) == pytest.approx(0.001 * math.sqrt(2), rel=0.2)


@pytest.mark.threaded
def test_the_answer_follows_from_the_seed_alone(carom):
    rows = tracked(carom, shot(2.2, 31, table={"preset": "pool-9ft", "cloth": {"rolling": 0.02}}))
    options = [*STROKE, "--runs", "600"]  # the cloth is wrong, so that every stage is used
    first = fit(carom, shot(), rows, *options, "--jobs", "1").stdout
    assert fit(carom, shot(), rows, *options, "--jobs", "5").stdout == first
    assert fit(carom, shot(), rows, *options, "--seed", "2").stdout != first


def test_the_step_solver_and_a_box(carom):
    def toss(speed):
        return {"gravity": [0, -9.8], "simulation": {"duration": 1.2},
                "walls": [{"type": "plane", "point": [0, 0], "normal": [0, 1]}],
                "bodies": [{"id": "a", "shape": {"type": "box", "size": [0.4, 0.2]},
                            "friction": 0.3, "restitution": 0.4, "position": [0, 1],
                            "angle_deg": 20, "velocity": [speed, 0]}]}
    rows = [[t, x, y] for t, _, x, y in tracked(carom, toss(1.7))]
    done = fit(carom, toss(0), rows, "--free", f"{VX}=0:4", "--runs", "300", header="t,x,y")
    assert float(table(done.stdout)[0][VX]) == pytest.approx(1.7, rel=0.01)


def test_invalid_values_are_only_bad_runs(carom):
    """Most of the range puts the ball outside the box, or has a restitution above 1."""
    def boxed(x, restitution):
        return {"bounds": {"min": [0, 0], "max": [4, 4], "restitution": restitution},
                "bodies": [{"id": "a", "position": [x, 2], "velocity": [1, 0]}]}
    rows = tracked(carom, boxed(1.25, 0.7), noise=0, interval="0.5")
    done = fit(carom, boxed(99, 1), rows, "--free", "bodies.a.position.x=-5:9",
               "--free", "bounds.restitution=0:2", "--format", "jsonl")
    got = json.loads(done.stdout)
    assert [got["bodies.a.position.x"], got["bounds.restitution"]] == pytest.approx([1.25, 0.7])


def test_a_periodic_track_is_compared_by_the_nearest_image(carom):
    ring = {**GLIDER, "bounds": {"min": [0, 0], "max": [4, 4], "periodic": True}}
    [got] = table(fit(carom, ring, line((0.1, 0.3, 0.9, 2.2, 3.7)), *THROW).stdout)
    assert [float(got[VX]), float(got[VY])] == pytest.approx([3, -0.5])


@pytest.mark.parametrize("more, path", [
    ({"expect": {"summary": {"stopped": "duration", "energy": {"final": {"min": 0}}}}}, VX),
    ({"layouts": [{"type": "row", "count": 2, "start": [1, 9]}]}, "bodies.2.velocity.x"),
    ({"layouts": [{"type": "file", "path": "more.csv"}]}, VX),
    ({"bodies": [{"id": "a", "position": [1, 2]}], "defaults": {"velocity": [0, 1]}}, VX),
], ids=["expect", "layout", "file", "defaults"])
def test_the_written_scenario_gives_the_fitted_run_anywhere(carom, more, path):
    carom.write("id,x,y\nfar,50,50\n", "more.csv")
    (carom.folder / "elsewhere").mkdir()
    scenario = {**GLIDER, **more}
    rows = tracked(carom, scenario, "--set", f"{path}=3", noise=0, interval="1")
    done = fit(carom, scenario, rows, "--free", f"{path}=0:5", "-o", "elsewhere/fitted.json")
    value = table(done.stdout)[0][path]
    assert float(value) == pytest.approx(3)
    assert (carom("run", "elsewhere/fitted.json").stdout ==
            carom("run", "scenario.json", "--set", f"{path}={value}").stdout)
    if "expect" in more:
        carom("check", "elsewhere/fitted.json")
        carom("check", "elsewhere/fitted.json", "--set", "gravity=[0,99]",
              "--set", f"{VX}=0", status=1)


def test_tracks_share_a_value_that_only_some_of_them_show(carom):
    """Only the faster ball reaches the wall."""
    def boxed(speed):
        return {"bounds": {"min": [0, 0], "max": [9, 4], "restitution": 0.6},
                "bodies": [{"id": "a", "position": [1, 2], "velocity": [speed, 0]}]}
    words = []
    for name, speed in {"slow": 0.5, "fast": 1.5}.items():
        track = write_track(carom, tracked(carom, boxed(speed), interval="0.2"), f"{name}.csv")
        words += [carom.write(boxed(0), f"{name}.json").name, "--observed", track]
    (carom.folder / "out").mkdir()
    done = carom("fit", *words, "--free", f"{VX}=0:3", "--shared", "bounds.restitution=0:1",
                 "--set", "bounds.restitution=0.1", "-o", "out")
    slow, fast = table(done.stdout)
    assert (slow["scenario"], fast["scenario"], done.stderr) == ("slow.json", "fast.json", "")
    assert [float(slow[VX]), float(fast[VX])] == pytest.approx([0.5, 1.5], rel=0.001)
    assert slow["bounds.restitution"] == fast["bounds.restitution"]
    written = json.loads((carom.folder / "out/slow.json").read_text())
    assert written["bounds"]["restitution"] == pytest.approx(0.6, rel=0.002)
    assert "one file for each" in carom("fit", *words, *THROW, "-o", "x.json", status=2).stderr


def test_doubtful_values_are_named(carom):
    done = fit(carom, GLIDER, line(), "--free", f"{VX}=0:2.9", "--free", f"{VY}=-5:5",
               "--free", "bodies.a.mass=1:2")
    assert f"{VX} is at the end of its range" in done.stderr
    assert "bodies.a.mass is not determined" in done.stderr
    assert VY not in done.stderr


@pytest.mark.parametrize("options, message", [
    ([], "name a value to find"),
    (["--free", "bodies.a.velocty[0]=0:1"], 'did you mean "velocity"'),
    (["--free", "bodies.b.mass=1:2"], 'there is no "b"'),
    (["--free", "bodies.a.mass=-2:-1"], "no values that were tried give a valid scene"),
    (["--free", "simulation.seed=1:9"], "whole number"),
    (["--free", "name=1:9"], "is not a number"),
    (["--free", "expect.tolerance=0:1"], "does not change the run"),
    (["--free", f"{VX}=0:1", "--shared", "bodies[0].velocity.x=0:1"], "takes its place"),
    (["--free", f"{VX}=2:2"], "is empty"),
    (["--free", f"{VX}=2:1"], "is empty"),
    (["--free", f"{VX}=0:1:0.1"], "a range is LOW:HIGH"),
    (["--free", f"{VX}=0:inf"], "a range is LOW:HIGH"),
    ([*THROW, "--runs", "99"], "--runs"),
    ([*THROW, "--observed", "track.csv"], "one track for each scenario"),
    ([*THROW, "-o", "track.csv"], "--observed"),
])
def test_what_cannot_work_is_refused(carom, options, message):
    assert message in fit(carom, GLIDER, line(), *options, status=2).stderr


@pytest.mark.parametrize("header, row, message", [
    ("t,id,x,y", [1, "A1", 0, 0], 'track.csv:2: id: the scenario has no body "A1"'),
    ("t,id,x,y", [-1, "a", 0, 0], "before the scenario's start_time"),
    ("t,id,x,y", [1, "a", "far", 0], "expected a finite number"),
    ("t,id,x,y", [1, "a", "", ""], "no position to fit"),
    ("t,id,x,z", [1, "a", 0, 0], 'no column "y"'),
    ("t,id,x,y,z", [1, "a", 0, 0, 1], "in 2D"),
])
def test_a_bad_track_is_refused(carom, header, row, message):
    assert message in fit(carom, GLIDER, [row], *THROW, header=header, status=2).stderr
