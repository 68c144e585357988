"""Scenarios that are well formed but unsound are refused with the cause and the place."""
import pytest

BALL = {"position": [0, 0]}
CUE = {"id": "cue", "position": [0.5, 0.5]}
BOX = {"min": [-5, -5], "max": [5, 5]}
SQUARE = {"type": "box", "size": [1, 1]}
FLOOR = {"id": "floor", "type": "plane", "point": [0, -1], "normal": [0, 1]}


def ball(**keys):
    return {"bodies": [{**BALL, **keys}]}


def world(**keys):
    return {"bodies": [BALL], **keys}


def layout(**keys):
    return {"bounds": BOX, "layouts": [keys]}


def pool(**keys):
    return {"table": "pool-9ft", "bodies": [CUE], **keys}


def strike(**keys):
    return pool(actions=[{"type": "strike", "body": "cue", "speed": 1, **keys}])


REFUSED = [
    ({"bodies": []}, "no bodies"),
    ({"bodies": [{}]}, "bodies[0].position: is required"),
    (ball(radius=0), "bodies[0].radius: must be positive, not 0"),
    (ball(mass=-1), "bodies[0].mass: must be positive, not -1"),
    (ball(restitution=1.5), "bodies[0].restitution: must be between 0 and 1"),
    (ball(friction=-1), "bodies[0].friction"),
    (ball(velocity=[1e31, 0]), "bodies[0].velocity: must be within the limit"),
    (ball(position=[1e15, 0]), "too far from the origin"),
    (ball(velocity=[1, 0, 0]), "velocity: has 3 numbers, but the scenario is 2D (from bodies[0]"),
    (ball(spin=[1, 0, 0]), "bodies[0].spin: is a vector, not one number"),
    (ball(mass=1, density=1), "mass or density"),
    (ball(radius=1, shape=SQUARE), "radius or shape"),
    (ball(static=True, velocity=[1, 0]), "a static body never moves"),
    (ball(shape={"type": "point"}, density=1), "bodies[0].density"),
    (ball(pocketed="hole"), 'there is no pocket "hole"'),
    (world(defaults={"radius": -1}), "defaults.radius"),
    (world(dimensions=4), "dimensions"),
    (world(simulation={"timestep": 0}), "simulation.timestep: must be positive"),
    (world(simulation={"timestep": 1e-20}), "past the limit"),
    (world(simulation={"duration": -1}), "simulation.duration"),
    (world(simulation={"max_iterations": 0}), "simulation.max_iterations"),
    ({"bodies": [{"id": 1, **BALL}, {"id": "1", "position": [3, 0]}]},
     'bodies[1].id: duplicate id "1": bodies[0] has it too'),
    ({**ball(id="2"), "layouts": [{"type": "row", "count": 3, "start": [5, 0]}]}, "id_prefix"),
    ({**ball(id="floor"), "walls": [FLOOR]}, 'walls[0].id: duplicate id "floor"'),
    ({**ball(id="xmin"), "bounds": BOX}, 'duplicate id "xmin"'),
    # Placement.
    ({"bodies": [BALL, {"position": [0.98, 0]}]}, '"b1" overlaps "b0" by 0.02; move it, or set'),
    ({"bodies": [BALL, {"position": [0.9, 0.3], "shape": SQUARE}]}, 'overlaps "b0" by 0.1;'),
    ({"bounds": {**BOX, "periodic": True},
      "bodies": [{"position": [-4.8, 0]}, {"position": [4.8, 0]}]}, "by 0.6"),
    ({**ball(position=[6, 0]), "bounds": BOX}, "outside the bounds, beyond xmax"),
    ({**ball(position=[4.7, 0]), "bounds": BOX}, '"xmax" by 0.2'),
    ({**ball(position=[0, -3]), "walls": [FLOOR]}, 'behind the plane "floor"'),
    (world(walls=[{"type": "circle", "center": [5, 0], "radius": 2}]), "outside the circle"),
    (world(walls=[{"type": "circle", "center": [0, 0], "radius": 0.5}]), "smaller than the circle"),
    (world(walls=[{"type": "polyline", "points": [[0.4, 0], [3, 0]]}]), '"wall0" by 0.1'),
    ({**ball(shape=SQUARE), "walls": [{"type": "polyline", "points": [[0.4, -3], [0.4, 3]]}]},
     '"wall0" by 0.1'),
    (world(bounds={"min": [0, 0], "max": [1.5, 9], "periodic": True}), "box is too small"),
    ({"simulation": {"overlaps": "separate"}, "bounds": {"min": [-1, -1], "max": [1, 1]},
      "bodies": [BALL] * 6}, "no room to separate"),
    # Walls.
    (world(bounds={"min": [1, 1], "max": [2, 1]}), "bounds.max: must be above min along y"),
    (world(walls=[{**FLOOR, "normal": [0, 0]}]), "walls[0].normal: must not be zero"),
    (world(walls=[FLOOR], bounds={**BOX, "periodic": True}), "cut across a periodic axis"),
    (world(walls=[{"type": "polyline", "points": [[3, 3], [3, 3]]}]), "two different points"),
    # Layouts.
    (layout(type="random", count=200), "a packing of 1.571"),
    (layout(type="random", count=101), "a packing of 0.7933"),
    (layout(type="random", count=10 ** 9), "past the limit of 50000000"),
    (layout(type="random", count=5, radius=[2, 1]), "layouts[0].radius"),
    (layout(type="random", count=1, temperature=1), "at least two bodies"),
    (layout(type="lattice", cells=[11, 11]), "use fewer cells"),
    (layout(type="lattice", cells=[2, 2], pattern="fcc"), "layouts[0].pattern"),
    (layout(type="lattice", cells=[10 ** 9, 10 ** 9]), "past the limit"),
    (layout(type="rack", pattern="diamond", rows=4), "odd number of rows"),
    (layout(type="rack", pattern="nine-ball", rows=3), "has 5 rows"),
    (layout(type="row", count=2, body=BALL), "the layout places its bodies"),
    ({"layouts": [{"type": "random", "count": 5}]}, "layouts[0].region: is required"),
    # Combinations.
    (world(simulation={"duration": "rest"}, bounds=BOX), "nothing here could ever stop"),
    (world(simulation={"duration": "rest"}, drag=1), "rest_speed"),
    (world(simulation={"duration": "rest"}, gravity=[0, -1], walls=[FLOOR]), "takes energy away"),
    (world(actions=[{"type": "scale_speed", "factor": 2, "at": "rest"}]), "actions[0].at"),
    (world(simulation={"solver": "event"}, gravity=[0, -1], drag=1), "gravity together with drag"),
    ({**ball(shape=SQUARE), "simulation": {"solver": "event"}}, "event solver takes only balls"),
    ({**ball(shape=SQUARE), "simulation": {"impact": "hertz"}}, "hertz law takes only balls"),
    (pool(simulation={"solver": "step"}), "step solver does not support a table"),
    (pool(drag=1), "drag: is not supported on a table"),
    (pool(bounds=BOX), "cannot have bounds"),
    (pool(gravity=[1, 0, -9]), "straight down"),
    # Tables and actions.
    (pool(bodies=[{"position": [3, 0.5]}]), "off the table"),
    (pool(bodies=[{"position": [0.5, -0.04]}]), "off the table"),
    (pool(bodies=[{"position": [0.5, 0.02]}]), 'the cushion "ymin" by 0.008575'),
    (pool(bodies=[{"position": [0.5, 0.5, 0]}]), "z must be its radius"),
    (pool(bodies=[{**CUE, "velocity": [0, 0, 1]}]), "do not leave the cloth"),
    (pool(defaults={"radius": 0.01}), "under the cushion's nose"),
    (pool(table={"size": [0.2, 0.1]}), "no room for the cushions"),
    (pool(table={"cloth": {"rolling": 0}}), "nothing here could ever stop"),
    (strike(body="8"), 'actions[0].body: there is no body "8"'),
    (strike(aim_at="cue"), "aimed at itself"),
    (strike(cut_deg=10), "needs aim_at"),
    (strike(tip={"left": 0.8, "up": 0.8}), "misses the ball"),
    (strike(elevation_deg=95), "between 0 and 90"),
    (strike(at=-1), "before the start_time"),
    (pool(actions=[{"type": "set", "body": "cue", "position": [9, 9]}]), "off the table"),
    (pool(actions=[{"type": "set", "body": "cue"}]), "sets nothing"),
]


@pytest.mark.parametrize("scenario, message", REFUSED, ids=[message for _, message in REFUSED])
def test_refused(carom, scenario, message):
    assert message in carom("validate", carom.write(scenario), status=2).stderr


@pytest.mark.parametrize("scenario", [
    {"bodies": [BALL, {"position": [0.995, 0]}, {"position": [0.4975, 0.866]}]},
    {"bodies": [{**BALL, "shape": SQUARE}, {"position": [0.9, 0.9]}]},
    {"bodies": [{**BALL, "static": True}, {"position": [0.1, 0], "static": True}]},
    {**ball(position=[5, 0], static=True), "bounds": BOX},
    {**ball(position=[17, 0]), "bounds": {**BOX, "periodic": [True, False]}},
    {"simulation": {"overlaps": "keep"}, "bodies": [BALL, BALL]},
    pool(bodies=[{"position": [1.27, -0.002]}]),
    pool(bodies=[CUE, {"position": [0.5, 0.5], "pocketed": "side-ymin"}]),
])
def test_accepted(carom, scenario):
    carom("validate", carom.write(scenario))


@pytest.mark.parametrize("scenario, message", [
    (world(simulation={"rest_speed": 1}), "no effect without drag"),
    (world(simulation={"solver": "event", "continuous": False}), "always continuous"),
    (world(actions=[{"type": "scale_speed", "factor": 2, "at": 11}]), "will not happen"),
    (strike(tip={"left": 0.6}), "miscue"),
])
def test_what_has_no_effect_or_is_doubtful_is_warned_of(carom, scenario, message):
    assert message in carom("run", carom.write(scenario), "--summary", "-").stderr


def test_every_problem_is_reported_at_once(carom):
    scenario = {"simulation": {"timestep": -1}, "bounds": BOX,
                "bodies": [{**BALL, "mass": 0}, BALL, {"position": [0.5, 0]},
                           {"position": [9, 0]}],
                "actions": [{"type": "set", "body": "nobody", "velocity": [0, 0]}]}
    errors = carom("validate", carom.write(scenario), status=2).stderr
    for place in ["simulation.timestep", "bodies[0].mass", "bodies[2].position",
                  "bodies[3].position", "actions[0].body"]:
        assert errors.count(place) == 1


def test_checking_stops_when_everything_overlaps(carom):
    errors = carom("validate", carom.write({"bodies": [BALL] * 20000}), status=2).stderr
    assert "more problems" in errors
