"""--set reaches every value, and has the effect of editing the file."""
import json

import pytest

SCENE = {
    "simulation": {"duration": 0},
    "defaults": {"velocity": [0, 2]},
    "bounds": {"min": [-50, -50], "max": [50, 50]},
    "walls": [{"id": "rail", "type": "polyline", "points": [[20, 0], [20, 5]]}],
    "bodies": [{"id": "cue", "position": [-5, 0], "velocity": [3, 4]},
               {"id": "a.b=c", "position": {"distance": 9, "angle_deg": 90}},
               {"position": [0, -9]}],
    "layouts": [{"type": "row", "count": 3, "start": [0, 0], "gap": 1}],
    "actions": [{"type": "scale_speed", "factor": 2, "at": 5}],
}


def changed(carom, *assignments, scene=SCENE, status=0):
    options = [word for assignment in assignments for word in ("--set", assignment)]
    carom.write(scene, "s.json")
    done = carom("run", "s.json", "--final", "-", "--quiet", *options, status=status)
    return json.loads(done.stdout) if status == 0 else done.stderr


@pytest.mark.parametrize("assignment, where, value", [
    ("bodies.cue.mass=1/4", ("bodies", 0, "mass"), 0.25),
    ("Bodies[0].Mass = 2", ("bodies", 0, "mass"), 2),
    ("bodies.cue.velocity.speed=10", ("bodies", 0, "velocity"), pytest.approx([6, 8])),
    ("bodies.cue.velocity.angle_deg=180", ("bodies", 0, "velocity"), [-5, 0]),
    ("bodies.cue.velocity[1]=-1", ("bodies", 0, "velocity"), [3, -1]),
    ("bodies.cue.velocity=null", ("bodies", 0, "velocity"), [0, 2]),
    ('bodies["a.b=c"].position.x=1', ("bodies", 1, "position"), [1, 9]),
    ("bodies['a.b=c'].position.distance=7", ("bodies", 1, "position"), [0, 7]),
    ("bodies.b2.velocity.speed=7", ("bodies", 2, "velocity"), [0, 7]),
    ("bodies.2.radius=0.75", ("bodies", 4, "radius"), 0.75),
    ("bodies[5].position.y=3", ("bodies", 5, "position"), [4, 3]),
    ('bodies.cue={"position": [-7, 0]}', ("bodies", 0, "id"), "cue"),
    ('bodies[3]={"id": "new", "position": [9, 9]}', ("bodies", 3, "id"), "new"),
    ("bodies.cue=null", ("bodies", 0, "id"), "a.b=c"),
    ("bodies.cue.label=the cue ball", ("bodies", 0, "label"), "the cue ball"),
    ("bodies.cue.color=#fff", ("bodies", 0, "color"), "#fff"),
    ("layouts[0].count=4", ("bodies", 6, "id"), "4"),
    ("layouts[0].body.mass=3", ("bodies", 3, "mass"), 3),
    ("walls.rail.points[1][0]=25", ("walls", 0, "points", 1), [25, 5]),
    ("bounds.periodic[1]=true", ("bounds", "periodic"), [False, True]),
    ("actions[0].at=1/2", ("actions", 0, "at"), 0.5),
    ("simulation.impact=sequential", ("simulation", "impact"), "sequential"),
])
def test_a_value_is_changed(carom, assignment, where, value):
    final = changed(carom, assignment)
    for step in where:
        final = final[step]
    assert final == value


def test_speed_and_angle_combine_in_either_order(carom):
    both = ["bodies.1.velocity.speed=3", "bodies.1.velocity.angle_deg=180"]
    for assignments in (both, both[::-1]):
        assert changed(carom, *assignments)["bodies"][3]["velocity"] == [-3, 0]


def test_the_parts_of_shapes_and_orientations_are_reached(carom):
    scene = {"simulation": {"duration": 0}, "bodies": [
        {"position": [0, 0, 0], "shape": {"type": "box", "size": [1, 1, 1]},
         "orientation": {"axis": [1, 0, 0], "angle_deg": 10}},
        {"position": [9, 0, 0], "shape": {"type": "cylinder", "radius": 1, "length": 2}},
        {"position": [0, 9, 0], "shape": {"type": "tetrahedron", "edge": 1}}]}
    box, cone, regular = changed(
        carom, "bodies[0].shape.size[2]=3", "bodies[0].orientation.angle_deg=180",
        "bodies[1].shape.type=cone", "bodies[2].shape.edge=2", scene=scene)["bodies"]
    assert box["shape"]["size"] == [1, 1, 3] and box["orientation"] == [0, 1, 0, 0]
    assert cone["shape"] == {"type": "cone", "radius": 1, "length": 2}
    corners = regular["shape"]["points"]
    edges = [sum((p - q) ** 2 for p, q in zip(a, b)) for a in corners for b in corners if a < b]
    assert edges == pytest.approx([4] * 6)
    assert [sum(axis) for axis in zip(*corners)] == pytest.approx([0, 0, 0])


def test_a_key_takes_the_place_of_its_rival(carom):
    scene = {"simulation": {"duration": 0},
             "bodies": [{"position": [0, 0], "density": 9,
                         "shape": {"type": "box", "size": [1, 1]}},
                        {"position": [5, 0]}],
             "actions": [{"type": "strike", "body": "b0", "speed": 1, "aim_at": "b1",
                          "cut_deg": 5}]}
    body = changed(carom, "bodies.b0.mass=2", "bodies.b0.radius=1", "actions[0].angle_deg=90",
                   scene=scene)["bodies"][0]
    assert (body["mass"], body["radius"], body["velocity"][0]) == (2, 1, 0)


def test_a_placeholder_in_the_file_is_no_fault_once_it_is_replaced(carom):
    carom.write("x,y\n1,2\n", "real.csv")
    scene = {"defaults": {"mass": "?"}, "layouts": [{"type": "file", "path": "?"}]}
    body = changed(carom, "defaults.mass=2", "layouts[0].path=real.csv", scene=scene)["bodies"][0]
    assert (body["mass"], body["position"]) == (2, [1, 2])


def test_a_table_named_by_its_preset_has_parts(carom):
    scene = {"table": "snooker", "bodies": [{"position": [1, 1]}]}
    table = changed(carom, "table.cloth.sliding=0.3", scene=scene)["table"]
    assert table["preset"] == "snooker" and table["cloth"]["sliding"] == 0.3


@pytest.mark.parametrize("assignment, message", [
    ("bodies.cue.mass", "expected PATH=VALUE"),
    ("bodies..mass=1", "is not a path"),
    ("bodies[x]=1", "is not a path"),
    ("bodies.cue.mass=", "the value is missing"),
    ("gravity=[0,", "is not JSON"),
    ("simulation.timstep=1", '--set: simulation.timstep: unknown key; did you mean "timestep"?'),
    ("bodies.cue.mass=-1", "--set: bodies[0].mass: must be positive"),
    ("bodies.cue.mass=heavy", "--set: bodies[0].mass: expected a number"),
    ("bodies.cue.mass.x=1", 'has no part "x"'),
    ("bodies.nobody.mass=1", "nobody"),
    ("bodies[6].mass=1", "from [0] to [5]"),
    ("walls.rial.friction=1", 'did you mean "rail"?'),
    ("table.cloth.sliding=1", "the scenario has no table"),
    ("bodies.cue.shape.radius=1", "no shape of its own"),
])
def test_a_bad_assignment_is_named(carom, assignment, message):
    errors = changed(carom, assignment, status=2)
    assert message in errors and "--set" in errors
