"""`carom search` finds what a scenario expects, where closed forms say that it is."""
import csv
import io
import json
import math

import pytest

VX, VY = "bodies.a.velocity[0]", "bodies.a.velocity[1]"
ANGLE = "actions[0].angle_deg"


def table(text):
    return [{key: float(cell) for key, cell in row.items()}
            for row in csv.DictReader(io.StringIO(text))]


def search(carom, scenario, *options, status=0):
    return carom("search", carom.write(scenario), *options, status=status)


def glider(**expected):
    """It ends where its velocity points."""
    return {"simulation": {"duration": 1},
            "bodies": [{"id": "a", "position": [0, 0], "velocity": [0, 0]}],
            "expect": {"bodies": {"a": expected}}}


WINDOW = glider(position=[{"min": 3, "max": 4}, None])


def within(deviations):
    return math.erf(deviations / math.sqrt(2))


@pytest.mark.parametrize("solver", ["event", "step"])
def test_an_exact_goal_is_met_to_its_tolerance(carom, solver):
    """A throw that passes (6, 2) after 1.5 s."""
    throw = {"gravity": [0, -10], "simulation": {"solver": solver, "duration": 2, "timestep": 0.25},
             "bodies": [{"id": "a", "position": [0, 0], "velocity": [0, 0]}],
             "expect": {"at": [{"t": 1.5, "bodies": {"a": {"position": [6, 2]}}}]}}
    done = search(carom, throw, "--free", f"{VX}=-20:20", "--free", f"{VY}=-20:20",
                  "-o", "got.json")
    [got] = table(done.stdout)
    assert [got[VX], got[VY]] == pytest.approx([4, 2 / 1.5 + 7.5], abs=1e-8)
    assert (got["chance"], got["standard_error"]) == (1, 0)
    carom("check", "got.json")


@pytest.mark.parametrize("more", [
    {"bodies": [{"id": "far", "position": [3e4, 4e4]}],
     "expect": {"collisions": [{"between": ["far", "a"]}]}},
    {"bodies": [{"id": "far", "position": [3e4, 4e4]}],
     "expect": {"summary": {"shot.first_hit": "far"}}},
    {"walls": [{"id": "far", "type": "polyline", "points": [[3e4, 4e4], [3e4 + 1, 4e4]]}],
     "expect": {"collisions": [{"between": ["a", "far"]}]}},
    {"walls": [{"id": "far", "type": "pocket", "center": [3e4, 4e4], "radius": 1}],
     "expect": {"bodies": {"a": {"pocketed": True}}}},
    {"walls": [{"id": "far", "type": "pocket", "center": [3e4, 4e4], "radius": 1}],
     "expect": {"summary": {"pocketed": ["a"]}}},
], ids=["ball", "first_hit", "wall", "pocket", "summary"])
def test_near_misses_lead_to_what_chance_would_not_find(carom, more):
    """One aim in 150,000 succeeds."""
    scenario = {**more, "simulation": {"duration": 1e5},
                "bodies": [{"id": "a", "position": [0, 0]}, *more.get("bodies", [])],
                "actions": [{"type": "strike", "body": "a", "speed": 1}]}
    [got] = table(search(carom, scenario, "--free", f"{ANGLE}=0:360", "--runs", "2000").stdout)
    assert got[ANGLE] == pytest.approx(math.degrees(math.atan2(4, 3)), abs=0.002)


def test_a_lob_finds_a_small_basket(carom):
    lob = {"gravity": [0, -10], "simulation": {"duration": 5},
           "walls": [{"type": "pocket", "center": [10, 0], "radius": 0.001}],
           "bodies": [{"id": "a", "radius": 0.001, "position": [0, 0], "velocity": [5, 0]}],
           "expect": {"bodies": {"a": {"pocketed": True}}}}
    [got] = table(search(carom, lob, "--free", f"{VY}=-100:100", "--runs", "2000").stdout)
    assert got[VY] == pytest.approx(10, abs=0.002)


def test_without_noise_the_first_answer_is_inside_its_window_and_the_others_differ(carom):
    rows = table(search(carom, WINDOW, "--free", f"{VX}=0:10", "--best", "3").stdout)
    assert len({row[VX] for row in rows}) == 3
    assert all(3 <= row[VX] <= 4 for row in rows)
    assert 3.1 < rows[0][VX] < 3.9


def test_noise_finds_the_middle_and_its_chance(carom):
    done = search(carom, WINDOW, "--free", f"{VX}=0:10", "--noise", "bodies[0].velocity.x=0.5",
                  "--runs", "12000", "--format", "jsonl")
    got = json.loads(done.stdout)
    assert got[VX] == pytest.approx(3.5, abs=0.15)
    chance = (within((4 - got[VX]) / 0.5) + within((got[VX] - 3) / 0.5)) / 2
    assert 0.005 < got["standard_error"] < 0.02
    assert got["chance"] == pytest.approx(chance, abs=3 * got["standard_error"])


@pytest.mark.threaded
def test_the_wider_of_two_windows_wins(carom):
    """The narrow pocket is the scenario's own aim."""
    pockets = {"walls": [{"type": "pocket", "center": [10, 0], "radius": 0.6},
                         {"type": "pocket", "center": [0, 10], "radius": 1.2}],
               "bodies": [{"id": "a", "position": [0, 0]}],
               "actions": [{"type": "strike", "body": "a", "speed": 2, "angle_deg": 0}],
               "expect": {"bodies": {"a": {"pocketed": True}}}}
    options = ["--free", f"{ANGLE}=-90:180", "--noise", f"{ANGLE}=5",
               "--best", "2", "--runs", "8000"]
    done = search(carom, pockets, *options, "--jobs", "1")
    best, second = table(done.stdout)
    assert best[ANGLE] == pytest.approx(90, abs=2)
    assert best["chance"] == pytest.approx(within(math.degrees(math.asin(0.12)) / 5), abs=0.07)
    assert second["chance"] < best["chance"]
    assert search(carom, pockets, *options, "--jobs", "5").stdout == done.stdout
    assert search(carom, pockets, *options, "--seed", "2").stdout != done.stdout


@pytest.mark.parametrize("more, path, expected", [
    ({"bodies": [{"id": "a", "position": [0, 0], "velocity": {"speed": 2, "angle_deg": 60}}]},
     "bodies.a.velocity.speed", {"speed": {"min": 1.9, "max": 2.1}}),
    ({"defaults": {"velocity": [2, 0]}, "bodies": [{"id": "a", "position": [0, 0]}]},
     VX, {"speed": {"min": 1.9, "max": 2.1}}),
], ids=["polar", "default"])
def test_noise_is_about_the_value_that_the_scene_has(carom, more, path, expected):
    done = search(carom, {**glider(**expected), **more}, "--free", "bodies.a.mass=1:2",
                  "--noise", f"{path}=0.1", "--runs", "5000")
    assert table(done.stdout)[0]["chance"] == pytest.approx(within(1), abs=0.08)


def test_invalid_values_and_draws_are_only_bad_runs(carom):
    """The wall returns the ball at the speed of its restitution, which cannot pass 1."""
    bounce = {**glider(velocity=[{"max": -0.999}, None]),
              "bodies": [{"id": "a", "position": [0, 0], "velocity": [1, 0]}],
              "bounds": {"min": [-9, -9], "max": [1, 9]}}
    done = search(carom, bounce, "--free", "bounds.restitution=0:5",
                  "--noise", "bounds.restitution=0.0005", "--runs", "6000")
    assert table(done.stdout)[0]["chance"] == pytest.approx(within(1), abs=0.1)


def test_finding_none_names_the_nearest_and_writes_nothing(carom):
    done = search(carom, WINDOW, "--free", f"{VX}=0:2", "--runs", "1500", "-o", "got.json",
                  status=1)
    assert done.stdout == f"{VX},chance,standard_error\n"
    assert "none of 1500 runs" in done.stderr
    assert "position.x: expected 3 to 4, got 1.99" in done.stderr or "got 2" in done.stderr
    assert not (carom.folder / "got.json").exists()


def test_the_fewest_runs_still_give_an_estimate(carom):
    done = search(carom, WINDOW, "--free", f"{VX}=3:4", "--noise", f"{VX}=0.1", "--runs", "10",
                  "--best", "50")
    assert all(0 <= row["chance"] <= 1 for row in table(done.stdout)) and table(done.stdout)


@pytest.mark.parametrize("scenario, options, message", [
    ({**WINDOW, "expect": None}, [], "nothing is expected"),
    (glider(position=[None, None]), [], "nothing is expected"),
    ({**WINDOW, "expect": {"bodies": {"b": {"speed": 1}}}}, [], 'there is no body "b"'),
    (WINDOW, ["--noise", f"{VX}=-1"], "standard deviation"),
    (WINDOW, ["--noise", f"{VX}=1", "--noise", f"{VX}=2"], "is given twice"),
    (WINDOW, ["--noise", "bodies.a.mas=1"], 'did you mean "mass"'),
    (WINDOW, ["--noise", "name=1"], "gives no number"),
    (WINDOW, ["--best", "0"], "--best"),
    (WINDOW, ["-o", "scenario.json"], "the scenario"),
])
def test_what_cannot_work_is_refused(carom, scenario, options, message):
    assert message in search(carom, scenario, "--free", f"{VX}=0:9", *options, status=2).stderr
