"""The step solver through the real binary: closed forms first, then invariants, then the bits."""
import csv
import io
import json
import math
import random

import pytest
from pytest import approx

G = 10
SHAPES = [{"type": "sphere", "radius": 0.35}, {"type": "box", "size": [0.7, 0.5, 0.4]},
          {"type": "capsule", "radius": 0.2, "length": 0.5},
          {"type": "tapered_capsule", "radii": [0.15, 0.25], "length": 0.4},
          {"type": "cylinder", "radius": 0.3, "length": 0.5},
          {"type": "cone", "radius": 0.35, "length": 0.6},
          {"type": "ellipsoid", "radii": [0.45, 0.3, 0.25]}, {"type": "tetrahedron", "edge": 0.8}]


def box(*size):
    return {"type": "box", "size": list(size)}


def on_floor(bodies, duration, dimensions=2, **defaults):
    level = [0] * (dimensions - 1)
    return {"simulation": {"solver": "step", "duration": duration}, "gravity": level + [-G],
            "walls": [{"id": "floor", "type": "plane", "point": level + [0],
                       "normal": level + [1]}],
            "defaults": {"restitution": 0, **defaults}, "bodies": bodies}


def pour(per_side, layers, duration):
    draw = random.Random(1)
    bodies = [{"position": [x + 0.55, y + 0.55, z + 0.55], "shape": draw.choice(SHAPES),
               "orientation": {"axis": [1, draw.random(), draw.random()],
                               "angle_deg": 360 * draw.random()}}
              for z in range(0, 2 * layers, 2) for y in range(per_side) for x in range(per_side)]
    for body in bodies:
        body["position"] = [1.1 * value for value in body["position"]]
    return {"simulation": {"duration": duration}, "gravity": [0, 0, -G], "bodies": bodies,
            "bounds": {"min": [0, 0, 0], "max": [1.1 * per_side + 0.1] * 2 + [3 * layers]},
            "defaults": {"restitution": 0.2, "friction": 0.5}}


def log_of(carom, scenario, *options):
    done = carom("run", carom.write(scenario), "--collisions", "-", *options)
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_free_flight_under_drag_is_exact_at_any_timestep(carom):
    scenario = {"simulation": {"duration": 2.5, "timestep": 0.7}, "gravity": [0, -G], "drag": 0.5,
                "bodies": [{"position": [0, 0], "velocity": [3, 0], "shape": box(1, 2)}]}
    coast = (1 - math.exp(-1.25)) / 0.5
    assert carom.simulate(scenario)[1]["b0"]["position"] == approx(
        [3 * coast, -G * (2.5 - coast) / 0.5], rel=1e-12)


def test_blocks_count_the_digits_of_pi(carom):
    scenario = {"simulation": {"duration": 100, "timestep": 1}, "defaults": {"shape": box(1, 1)},
                "walls": [{"type": "plane", "point": [0, 0], "normal": [1, 0]}],
                "bodies": [{"position": [2, 0]},
                           {"position": [5, 0], "velocity": [-1, 0], "mass": 1e4}]}
    assert carom.simulate(scenario)[0]["collisions"] == 314


@pytest.mark.parametrize("name", ["two-hit-one-45", "newtons-cradle", "triangle-rack", "bernoulli"])
def test_impacts_within_a_step_are_the_event_solvers(carom, name):
    scenario = json.loads((carom.gallery / f"{name}.json").read_text(encoding="utf-8"))
    scenario.setdefault("defaults", {})["restitution"] = 0.9  # so that the steps do the work
    _, truth = carom.simulate(scenario, "--solver", "event")
    _, stepped = carom.simulate(scenario, "--solver", "step", "--timestep", 0.37)
    for key, body in truth.items():
        assert stepped[key]["position"] == approx(body["position"], rel=1e-7, abs=1e-7)


def test_a_cradle_that_sleeps_on_a_floor_passes_the_pulse(carom):
    bodies = [{"position": [-4, 0.5], "velocity": [1, 0]}]
    bodies += [{"position": [x, 0.5]} for x in range(4)]
    _, end = carom.simulate(on_floor(bodies, 5, restitution=1))
    assert [body["velocity"][0] for body in end.values()] == approx([0, 0, 0, 0, 1], abs=1e-8)


def test_a_sliding_box_stops_where_coulomb_says_and_is_logged_once(carom):
    scenario = on_floor([{"position": [0, 0, 0.25], "velocity": [3, 4, 0]}], "rest", 3,
                        shape=box(1, 1, 0.5), friction=0.5)
    summary, end = carom.simulate(scenario)
    assert end["b0"]["position"] == approx([1.5, 2, 0.25], abs=1e-3)
    assert (summary["stopped"], summary["collisions"]) == ("rest", 1)


def test_a_skidding_sphere_rolls_at_five_sevenths(carom):
    scenario = on_floor([{"position": [0, 0, 0.5], "velocity": [7, 0, 0]}], 2, 3, friction=0.3)
    assert carom.simulate(scenario)[1]["b0"]["velocity"] == approx([5, 0, 0], abs=1e-6)


def test_a_bead_in_a_circle_keeps_its_energy_and_period(carom):
    period = 2 * math.pi * math.sqrt(2 / G) * 1.0731820071  # a pendulum that swings 60 degrees
    scenario = {"simulation": {"solver": "step", "duration": 3 * period}, "gravity": [0, -G],
                "walls": [{"type": "circle", "center": [0, 0], "radius": 2.5}],
                "bodies": [{"position": [math.sqrt(3), -1], "restitution": 0}]}
    assert carom.simulate(scenario)[1]["b0"]["position"] == approx([math.sqrt(3), -1], abs=2e-3)


def test_a_box_slides_over_flush_tiles_without_a_bump(carom):
    bodies = [{"position": [0, 1.5], "velocity": [3, 0], "shape": box(1, 1)}]
    bodies += [{"position": [x, 0.5], "shape": box(2, 1), "static": True} for x in (0, 2, 4, 6)]
    end = carom.simulate(on_floor(bodies, 2))[1]["b0"]
    assert end["position"] + end["velocity"] == approx([6, 1.5, 3, 0], abs=1e-3)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("places, velocity, ends", [
    ([[-2, 0], [0, 1]], [1, 0], {0: [1, 0]}),
    ([[-2, 0], [0, 0], [0, -1], [0, 1]], [1, 0], {1: [1, 0]}),
    ([[-2, 0], [0, 0], [1, 0], [0, 1], [1, 1]], [1, 0], {2: [1, 0]}),
    ([[-2, -2], [0, 0], [1, 1]], [1, 1], {2: [1, 1]})],
    ids=["past a corner", "through a wall", "along a double row", "corner into corner"])
def test_corners_collide_only_if_one_is_headed_into_the_other(carom, dimensions, places, velocity,
                                                              ends):
    depth = [0] * (dimensions - 2)
    bodies = [{"position": place + depth} for place in places]
    bodies[0]["velocity"] = velocity + depth
    final = carom.simulate({"simulation": {"duration": 3}, "bodies": bodies,
                            "defaults": {"shape": box(*[1] * dimensions)}})[1]
    for index in range(len(places)):
        assert final[f"b{index}"]["velocity"] == approx(ends.get(index, [0, 0]) + depth, abs=1e-9)


def test_a_pulse_passes_under_the_upper_storey_of_a_stack(carom):
    bodies = [{"position": [-2, 0.5], "velocity": [1, 0]}]
    bodies += [{"position": [x, y]} for y in (0.5, 1.5) for x in (0, 1)]
    scenario = on_floor(bodies, 1.1, shape=box(1, 1), restitution=1)
    speeds = [body["velocity"][0] for body in carom.simulate(scenario)[1].values()]
    assert speeds == approx([0, 0, 1, 0, 0], abs=1e-3)
    assert len(log_of(carom, scenario, "--duration", 0.9)) == 5  # one for what each stands on


def test_a_stack_wakes_when_its_support_is_moved(carom):
    scenario = on_floor([{"position": [0, y + 0.5]} for y in range(2)], 4, shape=box(1, 1))
    scenario["actions"] = [{"type": "set", "at": 2.005, "body": "b0", "position": [5, 0.5]}]
    landing = [row for row in log_of(carom, scenario) if (row["a"], row["b"]) == ("b1", "floor")]
    assert [float(row["t"]) for row in landing] == approx([2.005 + math.sqrt(2 / G)], abs=1e-6)


def test_drag_and_rest_speed_end_the_run_on_time(carom):
    scenario = {"simulation": {"duration": "rest", "rest_speed": 0.1}, "drag": 2,
                "bodies": [{"position": [0, 0], "velocity": [1, 0], "shape": box(1, 1)}]}
    summary, end = carom.simulate(scenario)
    assert (summary["time"], end["b0"]["position"][0]) == approx((math.log(10) / 2, 0.45))


def test_boxes_meet_across_a_periodic_edge_and_drop_into_a_pocket(carom):
    scenario = {"simulation": {"duration": 6}, "defaults": {"shape": box(1, 1)},
                "bounds": {"min": [0, 0], "max": [10, 10], "periodic": True},
                "walls": [{"id": "hole", "type": "pocket", "center": [5, 5], "radius": 1}],
                "bodies": [{"position": [1, 5], "velocity": [-1, 0]}, {"position": [8.5, 5]}]}
    log = log_of(carom, scenario)
    assert [(row["kind"], float(row["t"])) for row in log] == [("body", approx(1.5)),
                                                               ("pocket", approx(4))]
    assert len(log_of(carom, scenario, "--set", "simulation.max_collisions=1")) == 1


def test_a_run_that_can_never_rest_says_so(carom):
    scenario = on_floor([{"position": [0, 0.5], "velocity": [1, 0]}], "rest", friction=0.5)
    done = carom("run", carom.write(scenario), "--summary", "-", status=3)
    assert "coming to rest" in done.stderr


@pytest.mark.parametrize("shape", [{"type": "sphere", "radius": 0.5}, box(1, 1)])
def test_the_classic_mode_is_late_pushes_by_mass_and_tunnels(carom, shape):
    scenario = {"simulation": {"duration": 0.75, "timestep": 0.25, "continuous": False},
                "defaults": {"shape": shape},
                "bodies": [{"position": [-1.6, 0], "velocity": [1, 0]},
                           {"position": [0, 0], "mass": 2}]}
    _, end = carom.simulate(scenario)
    assert [body["position"][0] for body in end.values()] == approx([-0.95, 0.05])
    assert [body["velocity"][0] for body in end.values()] == approx([-1 / 3, 2 / 3])
    assert log_of(carom, scenario, "--set", "bodies[0].velocity=[20,0]") == []


@pytest.mark.parametrize("scale, origin, heavy",
                         [(1e-6, 0, 1), (1e6, 0, 1), (1, 1e8, 1), (1, 0, 1e6)])
def test_a_dropped_stack_stands_at_any_scale_place_and_mass(carom, scale, origin, heavy):
    bodies = [{"position": [origin, (1.2 * y + 0.7) * scale], "mass": heavy if y == 2 else 1}
              for y in range(3)]
    scenario = on_floor(bodies, 3 * math.sqrt(scale), shape=box(scale, scale), friction=0.5)
    _, end = carom.simulate(scenario, "--verify", "--timestep", 0.01 * math.sqrt(scale))
    assert end["b2"]["position"][1] / scale == approx(2.5, abs=2e-3)


def test_a_gas_of_boxes_keeps_its_energy(carom):
    scenario = {"simulation": {"duration": 1000, "max_collisions": 2000},
                "bounds": {"min": [0, 0], "max": [16, 16]},
                "layouts": [{"type": "lattice", "cells": [8, 8], "temperature": 1,
                             "body": {"shape": box(1, 0.6)}}]}
    summary, _ = carom.simulate(scenario, "--verify")
    assert summary["energy"]["final"] == approx(summary["energy"]["initial"], rel=1e-5)


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape["type"])
def test_a_shape_that_tumbles_in_a_bowl_does_not_sink_into_it(carom, shape):
    scenario = {"simulation": {"solver": "step", "duration": 2}, "gravity": [0, 0, -G],
                "walls": [{"type": "circle", "center": [0, 0, 0], "radius": 3}],
                "bodies": [{"position": [1.5, 0, 0], "spin": [4, 3, 2], "shape": shape,
                            "restitution": 0}]}
    assert carom.simulate(scenario, "--verify")[0]["max_overlap"] < 0.007


def test_a_pour_comes_to_rest(carom):
    summary, _ = carom.simulate(pour(3, 6, "rest"), "--verify", "--sample-interval", 0.1)
    assert summary["max_overlap"] < 0.007  # 1% of the smallest width
    assert summary["time"] < 60


def test_threads_vectors_and_sampling_change_no_bit(carom):
    rows = [{"type": "lattice", "cells": [30 - row, 1], "body": {"shape": box(1, 1)},
             "region": {"min": [row / 2, row], "max": [30 - row / 2, row + 1]}}
            for row in range(30)]
    ball = {"position": [-3, 9], "velocity": [30, 0], "mass": 20}
    for scenario in [{**on_floor([ball], 0.4, friction=0.5), "layouts": rows}, pour(12, 3, 1)]:
        path = carom.write(scenario)
        runs = [(["--threads", 1], {}), (["--threads", 3], {"CAROM_VECTORS": "off"}),
                (["--threads", 2, "--totals", "totals.csv", "--sample-interval", 0.0037], {})]
        summaries = {carom("run", path, "--summary", "-", *options, env=env).stdout
                     for options, env in runs}
        assert len(summaries) == 1
