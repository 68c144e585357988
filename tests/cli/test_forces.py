"""--contacts and --loads, against statics and the momentum of impacts."""
import csv
import io
import json
import math
from collections import defaultdict

import pytest

FLOOR = {"id": "floor", "type": "plane", "point": [0, 0], "normal": [0, 1]}
SOLVERS = ["event", "step"]


def table(carom, output, scenario, *options):
    text = carom("run", carom.write(scenario), output, "-", "--verify", *options).stdout
    return [{key: cell if key in ("id", "a", "b") else float(cell) for key, cell in row.items()}
            for row in csv.DictReader(io.StringIO(text))]


def at_rest(solver, walls, bodies, **more):
    return {"simulation": {"solver": solver, "duration": 1, "sample_interval": 0.5},
            "gravity": [0, -10], "defaults": {"restitution": 0}, "walls": walls, "bodies": bodies,
            **more}


def near(values):
    return pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_contact_of_a_stack_bears_what_is_above_it(carom, solver):
    stack = at_rest(solver, [FLOOR], [{"id": "top", "position": [0, 1.5], "mass": 2},
                                      {"id": "base", "position": [0, 0.5]}])
    rows = [row for row in table(carom, "--contacts", stack) if row["t"] == 1]
    assert [list(row) for row in rows] == [["t", "a", "b", "x", "y", "nx", "ny", "fx", "fy"]] * 2
    assert [list(row.values())[1:] for row in rows] == [
        near(["top", "base", 0, 1, 0, -1, 0, -20]), near(["base", "floor", 0, 0, 0, -1, 0, -30])]
    assert {row["b"] for row in table(carom, "--contacts", stack, "--bodies", "top")} == {"base"}
    assert table(carom, "--loads", stack) == [
        near({"t": t, "id": "floor", "fx": 0, "fy": -30}) for t in (0.5, 1)]


@pytest.mark.parametrize("solver", SOLVERS)
def test_static_bodies_bear_a_ball_that_lies_between_them(carom, solver):
    posts = [{"id": name, "position": [x, 0], "static": True}
             for name, x in (("left", -0.6), ("right", 0.6))]
    scene = at_rest(solver, [], [*posts, {"id": "ball", "position": [0, 0.8]}])
    assert table(carom, "--loads", scene)[-2:] == [
        near({"t": 1, "id": "left", "fx": -3.75, "fy": -5}),
        near({"t": 1, "id": "right", "fx": 3.75, "fy": -5})]
    row = table(carom, "--contacts", scene)[-1]
    assert (row["a"], row["b"], row["fx"], row["fy"]) == near(("right", "ball", -3.75, 5))


def test_a_contact_ends_when_an_action_lifts_the_ball_or_it_slides_off_a_ledge(carom):
    ledge = {"id": "ledge", "type": "polyline", "points": [[-3, 0], [3, 0]]}
    scene = at_rest("event", [ledge], [{"id": "a", "position": [-2, 0.5]},
                                       {"id": "b", "position": [0, 0.5], "velocity": [4, 0]}],
                    actions=[{"type": "set", "body": "a", "at": 0.25, "position": [-2, 9]}])
    assert [(row["t"], row["a"], row["x"]) for row in table(carom, "--contacts", scene)] == [
        (0, "a", -2), (0, "b", 0), (0.5, "b", 2)]
    assert [row["fy"] for row in table(carom, "--loads", scene)] == near([-15, -5])


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_loads_on_a_box_are_the_weight_less_the_gain_in_momentum(carom, solver, dimensions):
    scene = {"simulation": {"solver": solver, "duration": 3, "sample_interval": 0.25},
             "gravity": [0, -10, 0][:dimensions], "defaults": {"restitution": 0.3},
             "bounds": {"min": [0] * dimensions, "max": [6] * dimensions},
             "layouts": [{"type": "random", "count": 2, "temperature": 9}]}
    totals = table(carom, "--totals", scene)
    loads = defaultdict(float)
    for row in table(carom, "--loads", scene):
        loads[row["t"]] += row["fy"]
    assert list(loads.values()) == near([-20 - (after["py"] - before["py"]) / 0.25
                                         for before, after in zip(totals, totals[1:])])


def test_a_cushion_has_one_row_and_a_pocket_takes_up_momentum(carom):
    scene = {"table": "pool-9ft", "simulation": {"duration": 1, "sample_interval": 1},
             "bodies": [{"position": [0.6, 0.1], "velocity": [0, -1]},
                        {"position": [0.1, 0.1], "velocity": [-1, -1]}]}
    rows = table(carom, "--loads", scene)
    assert len({row["id"] for row in rows}) == len(rows) == 4 + 6
    log = json.loads(carom("run", "scenario.json", "--collisions", "-", "--format", "json").stdout)
    loaded = {row["id"]: row for row in rows if row["fy"] != 0}
    assert loaded.keys() == {row["b"] for row in log} and all(r["fy"] < 0 for r in loaded.values())
    drop = next(row for row in log if row["kind"] == "pocket")
    assert math.hypot(loaded[drop["b"]]["fx"], loaded[drop["b"]]["fy"]) == near(drop["impulse"])


@pytest.mark.parametrize("scene, cause", [({"table": "carom"}, "on a table"),
                                          ({"simulation": {"continuous": False}}, "continuous")])
def test_contacts_are_refused_where_none_can_last(carom, scene, cause):
    path = carom.write({**scene, "bodies": [{"position": [1, 1]}]})
    message = carom("run", path, "--contacts", "out.csv", status=2).stderr
    assert "--contacts" in message and cause in message
    assert not (carom.folder / "out.csv").exists()


def test_contacts_that_the_event_solver_hops_are_warned_of(carom):
    bowl = {"type": "circle", "center": [0, 0], "radius": 1.5}
    path = carom.write(at_rest("event", [bowl], [{"position": [0.6, -0.8]}]))
    assert "hops" in carom("run", path, "--contacts", "-").stderr
    assert carom("run", path, "--loads", "-").stderr == ""


def test_a_sweep_keeps_the_loads_of_each_run(carom):
    path = carom.write(at_rest("event", [FLOOR], [{"position": [0, 0.5]}]))
    carom("sweep", path, "--vary", "defaults.mass=1,2", "--loads", "{run}.csv")
    assert (carom.folder / "1.csv").read_text().endswith("1,floor,0,-20\n")
