"""The step solver through the real binary. Its physics is tested in tests/engine/step/."""
import json

import pytest
from pytest import approx


def on_floor(bodies, duration, **defaults):
    return {"simulation": {"solver": "step", "duration": duration}, "gravity": [0, -10],
            "walls": [{"id": "floor", "type": "plane", "point": [0, 0], "normal": [0, 1]}],
            "defaults": {"restitution": 0, "friction": 0.5, **defaults}, "bodies": bodies}


@pytest.mark.parametrize("name", ["two-hit-one-45", "newtons-cradle", "triangle-rack", "bernoulli"])
def test_impacts_within_a_step_are_the_event_solvers(carom, name):
    path = carom.gallery / f"{name}.json"
    scenario = json.loads(path.read_text(encoding="utf-8"))
    _, truth = carom.simulate(scenario, "--solver", "event")
    _, stepped = carom.simulate(scenario, "--solver", "step", "--timestep", 0.37)
    for key, body in truth.items():
        assert stepped[key]["position"] == approx(body["position"], rel=1e-7, abs=1e-7)


@pytest.mark.long
def test_a_run_that_can_never_rest_says_so(carom):
    scenario = on_floor([{"position": [0, 0.5], "velocity": [1, 0]}], "rest")
    done = carom("run", carom.write(scenario), "--summary", "-", status=3)
    assert "coming to rest" in done.stderr


def test_a_run_to_rest_that_has_to_brake_says_so(carom):
    scenario = on_floor([{"position": [1, -1]}], "rest")
    scenario["walls"] = [{"type": "circle", "center": [0, 0], "radius": 2}]
    done = carom("run", carom.write(scenario), "--summary", "-", "--verify")
    assert json.loads(done.stdout)["stopped"] == "rest"
    assert "1 body was braked" in done.stderr

    scenario["defaults"]["rolling_friction"] = 0.01
    assert carom("run", carom.write(scenario), "--summary", "-").stderr == ""


@pytest.mark.long
def test_vectors_change_no_bit_of_a_heap(carom):
    square = {"type": "box", "size": [1, 1]}
    rows = [{"type": "lattice", "cells": [30 - row, 1], "body": {"shape": square},
             "region": {"min": [row / 2, row], "max": [30 - row / 2, row + 1]}}
            for row in range(30)]
    ball = {"position": [-3, 9], "velocity": [30, 0], "mass": 20}
    path = carom.write({**on_floor([ball], 0.4, rolling_friction=0.001), "layouts": rows})
    summaries = {carom("run", path, "--summary", "-", env={"CAROM_VECTORS": vectors}).stdout
                 for vectors in ("off", "avx2", "")}
    assert len(summaries) == 1
