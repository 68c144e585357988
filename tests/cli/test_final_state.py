"""The final state loads, and runs on as if the run had not been broken."""
import base64
import json

import pytest

BOX = {"min": [0, 0], "max": [8, 8]}
GAS = {"type": "random", "count": 6, "radius": [0.3, 0.6], "temperature": 1}
SCENES = {
    "walls": {
        "gravity": [0, -1], "simulation": {"solver": "event"},
        "defaults": {"friction": 0.2, "restitution": 0.95},
        "bounds": {**BOX, "restitution": 0.9}, "layouts": [GAS],
        "walls": [{"type": "polyline", "points": [[1, 1], [2, 1], [2, 2]], "closed": True},
                  {"type": "plane", "point": [7, 0], "normal": [-1, 1], "friction": 0},
                  {"type": "circle", "center": [4, 4], "radius": 5}]},
    "periodic": {"drag": 0.1, "bounds": {**BOX, "periodic": [True, False]}, "layouts": [GAS]},
    "actions": {
        "bodies": [{"id": 'a "1"', "position": [0, 0], "velocity": [1, 0], "density": 2},
                   {"position": [2, 0.5], "static": True}],
        "actions": [{"type": "scale_speed", "factor": 2, "at": 0.5},
                    {"type": "scale_speed", "factor": 3, "at": 1},
                    {"type": "set", "body": 'a "1"', "spin": 4, "at": 1.5}]},
    "table": {
        "table": {"preset": "pool-7ft", "cloth": {"rolling": 0.1}},
        "bodies": [{"id": "potted", "position": [0.2, 0.2], "velocity": [-1, -1]},
                   {"id": "cue", "position": [1, 0.5]}, {"id": "red", "position": [1.3, 0.5]}],
        "actions": [{"type": "strike", "body": "cue", "speed": 0.5, "angle_deg": 90, "at": 0.9},
                    {"type": "strike", "body": "red", "speed": 1, "aim_at": "cue", "at": 1.5,
                     "cut_deg": 10, "tip": {"left": 0.2}}]},
    "flat shapes": {"bodies": [
        {"position": [0, 0], "spin": 2, "angle_deg": 30, "scale": [1, 2], "velocity": [1, 0],
         "shape": {"type": "hull", "points": [[0, 0], [1, 0], [0, 1], [0.1, 0.1]]}},
        {"position": [9, 0]}]},
    "solids": {
        "defaults": {"shape": {"type": "cone", "radius": 1, "length": 2}, "spin": [1, 2, 3]},
        "bodies": [{"position": [0, 0, 0]}, {"position": [9, 0, 0], "mass": 2}]},
}


@pytest.mark.parametrize("name", SCENES)
def test_running_on_agrees_with_an_unbroken_run(carom, name):
    _, unbroken = carom.simulate(SCENES[name], "--duration", 2)
    carom("run", "scenario.json", "--duration", 1, "--final", "half.json")
    summary, resumed = carom.simulate("half.json")
    assert summary["time"] == 2 and list(resumed) == list(unbroken)
    for body, expected in zip(resumed.values(), unbroken.values()):
        assert body.keys() == expected.keys()
        for key, value in expected.items():
            assert body[key] == (value if key == "shape" else pytest.approx(value, abs=1e-9)), key


def test_it_drops_what_is_spent(carom):
    scene = {**SCENES["actions"], "layouts": [{"type": "row", "count": 1, "start": [9, 9]}],
             "expect": {"summary": {"time": 1}}}
    final = json.loads(carom("run", carom.write(scene), "--duration", 1, "--final", "-").stdout)
    assert "layouts" not in final and "expect" not in final
    assert [action["at"] for action in final["actions"]] == [1.5]
    assert final["simulation"]["start_time"] == 1 and final["simulation"]["solver"] == "event"


def test_a_timed_action_behind_one_that_waits_for_rest_happens_once(carom):
    scene = {"drag": 1, "simulation": {"rest_speed": 0.1},
             "bodies": [{"id": "a", "position": [0, 0], "velocity": [1, 0]}],
             "actions": [{"type": "set", "body": "a", "velocity": [0, 1], "at": "rest"},
                         {"type": "scale_speed", "factor": 3, "at": 0.5}]}
    _, unbroken = carom.simulate(scene, "--duration", 9)
    carom("run", "scenario.json", "--duration", 1, "--final", "half.json")
    _, resumed = carom.simulate("half.json", "--duration", 8)
    assert resumed["a"]["position"] == pytest.approx(unbroken["a"]["position"])


def test_it_loads_with_bodies_in_mid_overlap(carom):
    scene = {"simulation": {"continuous": False, "timestep": 0.1, "duration": 0.1},
             "bounds": BOX, "bodies": [{"position": [1, 1], "velocity": [-20, 0]},
                                       {"position": [4, 4], "velocity": [9, 0]},
                                       {"position": [5.1, 4]}]}
    carom.simulate(scene)
    assert "ok" in carom("validate", "final.json").stdout


def test_it_holds_its_images_and_no_path(carom):
    png = ("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJ"
           "RU5ErkJggg==")
    carom.write(base64.b64decode(png), "scene/dot.png")
    path = carom.write({"bodies": [{"position": [0, 0], "image": "dot.png"},
                                   {"position": [2, 0], "image": "lost.png"}]}, "scene/s.json")
    images = [body["image"] for body in carom.simulate(path)[1].values()]
    assert images == ["data:image/png;base64," + png, "lost.png"]


def test_keys_of_lasting_contact_reach_the_final_state(carom):
    _, bodies = carom.simulate({
        "simulation": {"duration": 0, "sleep": False}, "defaults": {"spinning_friction": 0.02},
        "bounds": {**BOX, "spinning_friction": 0}, "bodies": [{"id": "a", "position": [4, 4]}],
        "walls": [{"type": "plane", "point": [0, 1], "normal": [0, 1], "rolling_friction": 0.03}],
    }, "--set", "bodies.a.rolling_friction=0.01", "--set", "simulation.overlap_tolerance=0.002")
    final = json.loads((carom.folder / "final.json").read_text())
    assert (bodies["a"]["rolling_friction"], bodies["a"]["spinning_friction"]) == (0.01, 0.02)
    assert final["walls"][0]["rolling_friction"] == 0.03
    assert final["bounds"]["spinning_friction"] == 0
    settings = {"solver": "step", "sleep": False, "overlap_tolerance": 0.002}
    assert settings.items() <= final["simulation"].items()
