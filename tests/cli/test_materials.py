"""Restitution curves wherever a restitution goes, and materials from a table of bodies."""
import pytest

CURVE = {"speeds": [1, 3], "values": [0.8, 0.4]}
FLOOR = {"type": "plane", "point": [0, 0], "normal": [0, 1]}
NAMED = {"defaults": {"material": "a"}, "pairs": [{"between": ["a", "b"], "restitution": CURVE}]}
PLACES = {
    "body": {"defaults": {"restitution": CURVE}, "walls": [FLOOR]},
    "wall": {"defaults": {"restitution": 0.1}, "walls": [{**FLOOR, "restitution": CURVE}]},
    "bounds": {"bounds": {"min": [-9, 0], "max": [9, 99], "restitution": CURVE}},
    "pair": {**NAMED, "walls": [{**FLOOR, "material": "b", "restitution": 0.1}]},
}


@pytest.mark.parametrize("solver", ["event", "step"])
@pytest.mark.parametrize("place", PLACES)
def test_a_curve_is_straight_between_its_points_and_level_beyond(carom, place, solver):
    speeds = [0.5, 2, 4]
    balls = [{"position": [2 * speed, 1], "velocity": [0, -speed]} for speed in speeds]
    _, bodies = carom.simulate({**PLACES[place], "bodies": balls}, "--solver", solver, "--verify")
    rebounds = [body["velocity"][1] / speed for body, speed in zip(bodies.values(), speeds)]
    assert rebounds == pytest.approx([0.8, 0.6, 0.4])


@pytest.mark.parametrize("solver", ["event", "step"])
def test_a_curve_goes_by_the_speed_relative_to_a_piston(carom, solver):
    piston = {**FLOOR, "restitution": CURVE, "motion": {"velocity": [0, 2]}}
    _, bodies = carom.simulate({"walls": [piston], "bodies": [{"position": [0, 1]}]},
                               "--solver", solver, "--verify")
    assert bodies["b0"]["velocity"] == pytest.approx([0, 2 * 1.6])


def test_a_cue_takes_a_curve_at_its_own_speed(carom):
    def struck(restitution):
        strike = {"type": "strike", "body": "b0", "speed": 2, "angle_deg": 0,
                  "cue": {"mass": 1, "restitution": restitution}}
        return {"bodies": [{"position": [0, 0]}], "actions": [strike]}

    assert carom.simulate(struck(CURVE))[1]["b0"]["velocity"] == pytest.approx([1.6, 0])
    done = carom("validate", carom.write(struck({"speeds": [], "values": []})), status=2)
    assert "actions[0].cue.restitution: a curve needs" in done.stderr


def test_a_table_of_bodies_may_name_their_materials(carom):
    carom.write("x,y,vx,vy,material\n-2,0,2,0,\n0,0,0,0,b\n", "balls.csv")
    _, bodies = carom.simulate({**NAMED, "layouts": [{"type": "file", "path": "balls.csv"}]})
    assert [body["material"] for body in bodies.values()] == ["a", "b"]
    assert bodies["2"]["velocity"] == pytest.approx([1.6, 0])
