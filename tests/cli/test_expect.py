"""`expect` at other times than the end, and of zones and turns."""
import math

import pytest

GLIDER = {"simulation": {"duration": 4},
          "bodies": [{"id": "a", "position": [0, 0], "velocity": [1, 0], "spin": math.pi / 2},
                     {"id": "b", "position": [3, 0]}]}
TOP = {"simulation": {"duration": 3},
       "bodies": [{"id": "a", "position": [0, 0, 0], "spin": [math.pi / 2, 0, 0]}]}
TABLE = {"table": "carom", "bodies": [{"id": "a", "position": [1, 1]}]}
RING = {"bounds": {"min": [0, 0], "max": [8, 8], "periodic": True},
        "bodies": [{"id": "a", "position": [0.25, 4]}]}


def at(time, **expected):
    return {"at": [{"t": time, "bodies": {"a": expected}}]}


def end(**expected):
    return {"bodies": {"a": expected}}


def check(carom, scenario, expect, status, *options):
    path = carom.write({**scenario, "expect": expect})
    return carom("check", path, *options, status=status).stdout


@pytest.mark.parametrize("solver", ["event", "step"])
def test_moments_in_any_order_and_between_frames(carom, solver):
    moments = [at(t, position=[min(t, 2), 0], speed=int(t < 2))["at"][0]
               for t in (4, 0.0137, 0, 2.5)]
    check(carom, GLIDER, {"at": moments, "tolerance": 1e-6}, 0, "--solver", solver)


@pytest.mark.parametrize("scenario, expect, failure", [
    (GLIDER, at(2, velocity=[0, 0]), None),  # after the impact at that time
    (GLIDER, at(1, position=[2, 0]), 't = 1, body "a", position.x: expected 2, got 1'),
    (GLIDER, at(4.01, speed=0), "t = 4.01: the run ends earlier, at t = 4"),
    (TABLE, at(100, position=[1, 1]), None),  # what is at rest stays
    (GLIDER, end(near={"point": [5, 4], "within": 5}), None),
    (GLIDER, end(near={"point": [5, 4], "within": 4.999}), "expected at most 4.999, got 5"),
    (TABLE, end(near={"point": [1, 1], "within": 0}), None),
    (TABLE, end(near={"point": [1, 1, 0], "within": 0.03}), "got 0.03075"),
    (RING, end(near={"point": [7.75, 4], "within": 0.5}), None),
    (GLIDER, at(3, angle_deg=270), None),
    (GLIDER, at(3, angle_deg=-450), None),
    (GLIDER, at(2, angle_deg={"min": 179, "max": 181}), None),
    (GLIDER, at(1, angle_deg={"min": -10, "max": 10}), "angle_deg: expected -10 to 10, got"),
    (TOP, end(orientation={"axis": [1, 0, 0], "angle_deg": -90}), None),
    (TOP, end(orientation=[-1, 1, 0, 0]), None),
    (TOP, end(orientation=[1, 1, 0, 0]), "orientation."),
])
def test_what_holds_and_what_does_not(carom, scenario, expect, failure):
    assert (failure or "ok") in check(carom, scenario, expect, 1 if failure else 0)


@pytest.mark.parametrize("scenario, expect, message", [
    (GLIDER, at(-1, speed=0), "expect.at[0].t: is before the start_time"),
    (GLIDER, {"at": [{"t": 1, "bodies": {"c": {"speed": 0}}}]}, 'there is no body "c"'),
    (GLIDER, {"at": [{"bodies": {}}]}, "expect.at[0].t"),
    (GLIDER, end(orientation=[1, 0, 0, 0]), "in 2D, use angle_deg"),
    (TOP, end(angle_deg=0), "in 3D, use orientation"),
    (TOP, end(near={"point": [0, 0], "within": 1}), "has 2 numbers"),
    (GLIDER, end(near={"point": [0, 0]}), "near.within"),
    (GLIDER, end(near={"point": [0, 0], "within": -1}), "near.within"),
    (GLIDER, {"summary": {"shot.first_hit": "b"}}, "the scenario has no strike"),
])
def test_what_cannot_be_meant_is_refused(carom, scenario, expect, message):
    assert message in check(carom, scenario, expect, 2)
