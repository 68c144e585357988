"""Moving walls, sources, materials and concave shapes pass through --final and check --engine."""
import csv
import io
import json

import jsonschema
import pytest

BOX = {"min": [0, 0], "max": [8, 8]}
GAS = {"type": "random", "count": 5, "radius": [0.3, 0.5], "temperature": 1,
       "region": {"min": [1, 1], "max": [6, 6]}}
SHAKE = {"amplitude": [0, 0.2], "frequency": 0.7, "phase_deg": 40}
CURVE = {"speeds": [0.5, 2], "values": [0.9, 0.4]}
SINK = {"id": "out", "type": "sink", "point": [3, 0], "normal": [-1, 0]}
STREAM = {"type": "source", "count": 9, "rate": 3.1, "position": [0, 0],
          "body": {"radius": 0.1, "velocity": [4, 0]}}
ELL = {"type": "polygon", "points": [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]}
TETRAHEDRON = {"type": "mesh", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
               "triangles": [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]}
DUMBBELL = {"type": "compound", "parts": [
    {"shape": {"type": "sphere", "radius": 0.3}, "position": [-0.5, 0, 0], "density": 5},
    {"shape": {"type": "box", "size": [0.4, 0.4, 0.4]}, "position": [0.5, 0, 0]}]}

# Either solver takes these.
PLAIN = {
    "piston": {"bounds": BOX, "layouts": [GAS], "walls": [
        {"type": "plane", "point": [6.2, 0], "normal": [-1, 0], "motion": {"velocity": [-1, 0]}},
        {"type": "plane", "point": [0, 0.7], "normal": [0, 1], "motion": {"oscillation": SHAKE}}]},
    "thermal": {"bounds": {**BOX, "temperature": 9}, "layouts": [{**GAS, "temperature": 9}]},
    "stream": {"walls": [SINK], "layouts": [STREAM]},
    "late source": {"layouts": [{**STREAM, "start_time": 1.2, "id_prefix": "p"}]},
    "shower": {"walls": [{**SINK, "point": [5, 0, 0], "normal": [-1, 0, 0],
                          "motion": {"velocity": [-1, 0, 0]}}],
               "layouts": [{"type": "source", "count": 9, "rate": 3.1, "radius": [0.05, 0.1],
                            "region": {"min": [0, 0, 0], "max": [0, 3, 3]}, "first_number": 40,
                            "body": {"density": 3, "scale": 2, "velocity": [4, 0, 0]}}]},
    "materials": {
        "bounds": {**BOX, "material": "glass"}, "defaults": {"material": "unused"},
        "pairs": [{"between": ["steel", "glass"], "restitution": CURVE},
                  {"between": ["ghost", "steel"], "collide": False},
                  {"between": ["steel", "steel"], "friction": 0.3},
                  {"between": ["unused", "steel"], "friction": 1}],
        "layouts": [{**GAS, "temperature": 6, "body": {"material": "steel"}},
                    {**GAS, "temperature": 6, "body": {"material": "ghost"}}]},
    "arc": {"bodies": [{"position": [0, 0.5], "velocity": [4, 1], "radius": 0.2}],
            "walls": [{"type": "arc", "center": [0, 0], "radius": 2, "from_deg": 200,
                       "to_deg": 170, "restitution": CURVE}]},
}
STEPPED = {
    "paddle": {"bodies": [{"position": [-1, 1], "radius": 0.2}], "walls": [
        {"type": "polyline", "points": [[0, 0], [2, 0]], "friction": 0.5,
         "surface_velocity": [1, 0],
         "motion": {"spin": 1.5, "center": [0, 0], "velocity": [0.1, 0], "oscillation": SHAKE}}]},
    "turning arc": {"bodies": [{"position": [0, 0], "velocity": [1.2, 0], "radius": 0.2}],
                    "walls": [{"type": "arc", "center": [0, 0], "radius": 2, "from_deg": 180,
                               "to_deg": 270, "motion": {"spin": 1.5}}]},
    "round a periodic box": {
        "bounds": {**BOX, "periodic": True},
        "walls": [{"type": "polyline", "points": [[6, 1], [6, 2]],
                   "motion": {"velocity": [5, 0], "spin": 0.1}}],
        "bodies": [{"position": [7, 6], "static": True, "shape": {"type": "box", "size": [1, 1]},
                    "motion": {"velocity": [5, 0], "spin": 0.3, "center": [7, 5.5]}},
                   {"position": [5, 6], "radius": 0.2}, {"position": [5, 1.5], "radius": 0.2}]},
    "boxes from a source": {"layouts": [{
        "type": "source", "count": 9, "rate": 3.1, "position": [0, 0, 0],
        "body": {"shape": {"type": "box", "size": [0.1, 0.2, 0.3]}, "orientation": "random",
                 "velocity": [4, 0, 0], "spin": [0, 0, 0]}}]},
    "mesh wall": {"bodies": [{"position": [3, 0.3, 0.3], "radius": 0.2}], "walls": [
        {**TETRAHEDRON, "scale": [1, 2, 2], "orientation": {"axis": [1, 0, 0], "angle_deg": 5},
         "motion": {"velocity": [1.5, 0, 0], "spin": [0, 0.1, 0]}}]},
    "polygons": {"bodies": [
        {"position": [0, 0], "shape": ELL, "spin": 1}, {"position": [9, 0], "radius": 1},
        {"position": [0, 9], "shape": ELL, "scale": [-1, 2], "spin": 2},
        {"position": [9, 9], "shape": ELL, "angle_deg": "random"}]},
    "solids": {"defaults": {"spin": [0, 0, 1], "density": 2}, "bodies": [
        {"position": [0, 0, 0], "shape": DUMBBELL}, {"position": [9, 0, 0], "shape": TETRAHEDRON}]},
}
SCENES = {f"{name}, {solver}": {**scene, "simulation": {"solver": solver, "duration": 2}}
          for solver, scenes in [("event", PLAIN), ("step", {**PLAIN, **STEPPED})]
          for name, scene in scenes.items()}


def assert_alike(got, want, path=""):
    if isinstance(want, dict):
        assert got.keys() == want.keys(), path
        for key, value in want.items():
            assert_alike(got[key], value, f"{path}.{key}")
    elif isinstance(want, list):
        assert len(got) == len(want), path
        for index, value in enumerate(want):
            assert_alike(got[index], value, f"{path}[{index}]")
    else:
        assert got == (want if isinstance(want, str) else pytest.approx(want, abs=1e-7)), path


def final_of(carom, path, *options):
    final = json.loads(carom("run", path, "--verify", "--final", "-", *options).stdout)
    del final["simulation"]
    return final


def assert_resumes(carom, scene, *options):
    """Breaks the run twice, and returns the final state of the unbroken one."""
    unbroken = final_of(carom, carom.write(scene), *options)
    carom("run", "scenario.json", *options, "--duration", 0.5, "--final", "first.json")
    carom("run", "first.json", "--final", "second.json")
    assert_alike(final_of(carom, "second.json", "--duration", 1), unbroken)
    return unbroken


@pytest.mark.parametrize("name", SCENES)
def test_running_on_agrees_with_an_unbroken_run(carom, name):
    assert_resumes(carom, SCENES[name])


@pytest.mark.parametrize("name", SCENES)
def test_a_flattened_scenario_is_the_same_scene(carom, name):
    keeper = carom.write(f'tee flat.json | "{carom.binary}" run -', "engine.sh")
    carom("check", carom.write(SCENES[name]), "--engine", f"sh {keeper}")
    assert_alike(final_of(carom, "flat.json"), final_of(carom, "scenario.json"))
    assert "defaults" not in json.loads((carom.folder / "flat.json").read_text())


def test_these_scenes_and_their_final_states_hold_to_the_schema(carom):
    validator = jsonschema.Draft7Validator(json.loads(carom("schema").stdout))
    for scene in {**PLAIN, **STEPPED}.values():
        validator.validate(scene)
        validator.validate(final_of(carom, carom.write(scene), "--duration", 0.5))


def test_a_wall_is_written_where_it_has_got_to(carom):
    motion = {"velocity": [1, 0], "spin": 3.141592653589793 / 4, "center": [0, 0],
              "oscillation": {"amplitude": [0, 3], "frequency": 0.125}}
    scene = {"simulation": {"duration": 2}, "bodies": [{"position": [50, 50]}],
             "walls": [{"type": "polyline", "points": [[1, 0], [2, 0]], "motion": motion}]}
    wall, = final_of(carom, carom.write(scene))["walls"]
    assert_alike(wall["points"], [[2, 4], [2, 5]])
    assert_alike(wall["motion"], {**motion, "center": [2, 3],
                                  "oscillation": {**motion["oscillation"], "phase_deg": 90}})


def test_the_sunk_are_listed_and_the_unborn_stay_in_their_source(carom):
    final = final_of(carom, carom.write(SCENES["stream, step"]))
    assert [body.get("pocketed") for body in final["bodies"]] == 4 * ["out"] + 3 * [None]
    source, = final["layouts"]
    assert (source["count"], source["spent"], source["start_time"]) == (9, 7, 0)
    assert "layouts" not in final_of(carom, "scenario.json", "--duration", 3)


def test_a_change_to_one_body_of_a_source_outlasts_a_break(carom):
    changes = ["--set", "bodies.6.mass=7", "--set", "bodies.7.position=[0,5,0]"]
    plain = final_of(carom, carom.write(SCENES["boxes from a source, step"]))["bodies"]
    changed = assert_resumes(carom, SCENES["boxes from a source, step"], *changes)["bodies"]
    plain[5]["mass"] = 7
    plain[6]["position"][1] = 5
    assert_alike(changed, plain)


def test_a_shape_of_many_pieces_is_written_once(carom):
    final = final_of(carom, carom.write(SCENES["polygons, step"]), "--duration", 0)
    assert final["defaults"]["shape"] == ELL
    assert not any("shape" in body for body in final["bodies"])
    table = carom("run", carom.write(final), "--duration", 0, "--fields", "radius").stdout
    assert list(csv.DictReader(io.StringIO(table)))[1]["radius"] == "1"
